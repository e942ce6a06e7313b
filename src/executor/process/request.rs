//! Passes a process's description to the launcher, and starts the process there.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result};
use rustix::process::{self as sys, Resource, Rlimit};

use super::ProcessSpec;
use super::sandbox::confine_thread;
use crate::executor::{Limits, MIB};
use crate::util::files::get_parent_directory;

/// The first argument of a process that is started as the launcher.
const LAUNCHER_FLAG: &str = "--launcher";
/// The limit on file sizes, unless the memory limit is higher, as it is for compilers.
const FILE_SIZE_LIMIT: u64 = 256 * MIB;
/// Too small for a core file. Unlike 0, it also stops Linux from piping a core to a crash handler.
const CORE_SIZE_LIMIT: u64 = 1;
/// How many threads a sandboxed program may add to the system's before the launcher kills it. The
/// kernel counts all threads of the user, so this leaves room for the other workers.
const MAX_ADDED_THREAD_COUNT: u64 = 8192;

/// What the launcher's arguments tell it to run.
pub struct LaunchRequest {
    pub limits: Limits,
    stack_size: u64,
    /// Empty if the program runs without a sandbox.
    readable_paths: Vec<PathBuf>,
    /// A file in the program's temporary directory.
    input_path: PathBuf,
    command: Command,
}

/// Returns the launcher's arguments for `spec`, whose stdin is in the file at `input_path`.
pub fn format_arguments(spec: &ProcessSpec, input_path: PathBuf) -> Vec<OsString> {
    let readable_paths = spec.sandbox.list_readable_paths();
    let Limits { time, memory } = spec.limits;
    let numbers = [time.as_micros() as u64, memory, spec.stack_size, readable_paths.len() as u64];
    let mut arguments = vec![LAUNCHER_FLAG.into()];
    arguments.extend(numbers.map(|number| number.to_string().into()));
    arguments.extend(readable_paths.into_iter().chain([input_path]).map(OsString::from));
    arguments.extend_from_slice(spec.command);
    arguments
}

/// The inverse of [`format_arguments`].
pub fn parse_arguments(mut arguments: impl Iterator<Item = OsString>) -> Option<LaunchRequest> {
    arguments.next().filter(|flag| flag == LAUNCHER_FLAG)?;
    let mut parse_number = || arguments.next()?.to_str()?.parse().ok();
    let limits = Limits { time: Duration::from_micros(parse_number()?), memory: parse_number()? };
    let stack_size = parse_number()?;
    let path_count = parse_number()? as usize;
    let readable_paths = arguments.by_ref().take(path_count).map(PathBuf::from).collect();
    let input_path = arguments.next()?.into();
    let mut command = Command::new(arguments.next()?);
    command.args(arguments);
    Some(LaunchRequest { limits, stack_size, readable_paths, input_path, command })
}

impl LaunchRequest {
    pub fn is_sandboxed(&self) -> bool {
        !self.readable_paths.is_empty()
    }

    /// Starts the program in a new process group. It inherits resource limits from this process.
    pub fn spawn_program(mut self) -> Result<Child> {
        set_soft_limit(Resource::Stack, self.stack_size)?;
        set_soft_limit(Resource::Core, CORE_SIZE_LIMIT)?;
        set_soft_limit(Resource::Fsize, FILE_SIZE_LIMIT.max(self.limits.memory))?;
        self.command.stdin(File::open(&self.input_path)?).process_group(0);
        if !self.is_sandboxed() {
            return self.spawn_command();
        }
        limit_thread_count()?;
        // Landlock confines one thread. That thread then ends, so the program cannot signal the launcher.
        let spawner = thread::spawn(move || {
            confine_thread(&self.readable_paths, get_parent_directory(&self.input_path))
                .context("cannot start the sandbox; --no-sandbox turns it off")?;
            self.spawn_command()
        });
        spawner.join().expect("starting a process does not panic")
    }

    fn spawn_command(&mut self) -> Result<Child> {
        let result = self.command.spawn();
        result.with_context(|| format!("cannot run {}", self.command.get_program().display()))
    }
}

/// Keeps a fork bomb from filling the process table between two samples. It does not apply to root.
fn limit_thread_count() -> io::Result<()> {
    // The fourth field is `RUNNING/TOTAL`.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let total_field = load.split(['/', ' ']).nth(4);
    // In a container, the file may show a count of 0.
    let thread_count: u64 = total_field.and_then(|field| field.parse().ok()).unwrap_or(0);
    let current_limit = sys::getrlimit(Resource::Nproc).current.unwrap_or(u64::MAX);
    let limit = Some(current_limit.min(thread_count + MAX_ADDED_THREAD_COUNT));
    Ok(sys::setrlimit(Resource::Nproc, Rlimit { current: limit, maximum: limit })?)
}

/// Sets the soft limit of `resource` to `limit`, capped at the hard limit.
fn set_soft_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let hard_limit = sys::getrlimit(resource).maximum;
    let soft_limit = limit.min(hard_limit.unwrap_or(u64::MAX));
    Ok(sys::setrlimit(resource, Rlimit { current: Some(soft_limit), maximum: hard_limit })?)
}
