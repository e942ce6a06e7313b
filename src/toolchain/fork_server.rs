//! Runs many mutants of one program, each in a child that is forked from a single process.
//!
//! The server gets one input file as its stdin, and this request in the variable `HOLEDOX_MUTANTS`:
//! `MAX_STEP_COUNT TIMEOUT_MICROSECONDS MAX_OUTPUT_LENGTH ID...`. For each ID it prints the line
//! `HAS_FAILED STEP_COUNT MICROSECONDS OUTPUT_LENGTH`, followed by the child's output.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use tempfile::TempDir;

use super::build::{BuildContext, BuildProfile};
use super::languages::{get_toolchain, prepare_python_fork_server};
use super::{Language, Program};
use crate::executor::process::{ProcessSpec, Sandbox, run_process};
use crate::executor::{ExecutionError, ExitKind, Limits, MIB};
use crate::util::cancellation::CancellationToken;
use crate::util::files::create_temp_directory;

/// The C variable that holds the ID of the running mutant.
pub const MUTANT_VARIABLE: &str = "holedox_mutant";

/// Unoptimized and sanitized builds need this many times the stack and memory of the judge build.
const MEMORY_FACTOR: u64 = 4;
/// The memory and time that the server needs besides its children.
const SERVER_OVERHEAD: Limits = Limits { time: Duration::from_secs(2), memory: 256 * MIB };

/// The limits of one run of a mutant.
#[derive(Clone, Copy, Debug)]
pub struct MutantLimits {
    /// A step is a basic block of C or C++.
    pub max_step_count: u64,
    /// `time` ends a hang that takes no steps, as in a library call.
    pub resources: Limits,
    pub max_output_length: usize,
}

impl MutantLimits {
    /// Returns whether `run` was ended for its steps or its time.
    pub fn is_exceeded_by(&self, run: &MutantRun) -> bool {
        run.step_count > self.max_step_count || run.time >= self.resources.time
    }
}

/// The result of one run of a mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MutantRun {
    /// Whether it exited with status 0, within its limits.
    pub has_succeeded: bool,
    pub step_count: u64,
    pub time: Duration,
    pub stdout: Vec<u8>,
}

pub struct ForkServer {
    command: Vec<OsString>,
    language: Language,
    sandbox: Sandbox,
    _build_directory: TempDir,
}

impl Program {
    /// Builds `bytes`, a version of this C or C++ program that may test [`MUTANT_VARIABLE`]. The first
    /// build of each `profile` must compile, since it selects the flags.
    pub fn compile_fork_server(
        &self,
        bytes: Vec<u8>,
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<ForkServer> {
        let original = self.get_build_state()?;
        let c_toolchain = original.record.c_toolchain.as_ref().context("expected C or C++")?;
        let (language, options) = (original.language, &original.options);
        let directory = options.create_build_directory()?;
        let source = original.source.create_patched_copy(bytes, language, directory.path())?;
        let context = BuildContext::new(&source, language, options, directory.path(), cancellation);
        let executable = directory.path().join("fork-server");
        let result = c_toolchain.compile_fork_server(&context, profile, &executable)?;
        if result.exit_kind != ExitKind::Success {
            bail!(context.create_compile_error(context.check_compiler_failure(&result)?));
        }
        let (command, sandbox) = (vec![executable.into()], context.sandbox);
        Ok(ForkServer { command, language, sandbox, _build_directory: directory })
    }

    /// Returns a server for `sources`, which are versions of this Python program. IDs are indices.
    pub fn create_python_fork_server(&self, sources: &[String]) -> Result<ForkServer> {
        let original = self.get_build_state()?;
        let directory = original.options.create_build_directory()?;
        let run_command = &self.runner.command;
        Ok(ForkServer {
            command: prepare_python_fork_server(run_command, sources, directory.path())?,
            language: original.language,
            sandbox: self.runner.sandbox.clone(),
            _build_directory: directory,
        })
    }
}

impl ForkServer {
    /// Runs each of `mutant_ids` on `input`, and returns the runs in the same order.
    pub fn run_mutants(
        &self,
        mutant_ids: &[usize],
        input: &str,
        limits: MutantLimits,
        cancellation: CancellationToken,
    ) -> Result<Vec<MutantRun>, ExecutionError> {
        let mut runs = Vec::new();
        while runs.len() < mutant_ids.len() {
            let stdout = self.run_server(&mutant_ids[runs.len()..], input, limits, cancellation)?;
            let mut records = &stdout[..];
            runs.extend(std::iter::from_fn(|| parse_record(&mut records)));
            // The launcher kills the whole server if one mutant takes too much memory or sleeps.
            runs.push(MutantRun::default());
        }
        runs.truncate(mutant_ids.len());
        Ok(runs)
    }

    fn run_server(
        &self,
        mutant_ids: &[usize],
        input: &str,
        limits: MutantLimits,
        cancellation: CancellationToken,
    ) -> Result<Vec<u8>, ExecutionError> {
        let MutantLimits { max_step_count, resources, max_output_length } = limits;
        let timeout = resources.time.as_micros();
        let ids = mutant_ids.iter().join(" ");
        let request = format!("{max_step_count} {timeout} {max_output_length} {ids}");
        let mut env = get_toolchain(self.language).get_environment().to_vec();
        env.push(("HOLEDOX_MUTANTS", &request));
        let directory = create_temp_directory()?;
        let spec = ProcessSpec {
            command: &self.command,
            env: &env,
            temp_directory: directory.path(),
            working_directory: None,
            stdin: input.as_bytes(),
            limits: Limits {
                time: resources.time * mutant_ids.len() as u32 + SERVER_OVERHEAD.time,
                memory: resources.memory * MEMORY_FACTOR + SERVER_OVERHEAD.memory,
            },
            stack_size: resources.memory * MEMORY_FACTOR,
            sandbox: &self.sandbox,
        };
        Ok(run_process(&spec, cancellation)?.stdout)
    }
}

/// Removes the first record from `records` and returns its run, or `None` if it is incomplete.
fn parse_record(records: &mut &[u8]) -> Option<MutantRun> {
    let header_length = records.iter().position(|&byte| byte == b'\n')? + 1;
    let header = str::from_utf8(records.split_off(..header_length)?).ok()?;
    let numbers = header.split_whitespace().map_while(|word| word.parse::<u64>().ok());
    let [has_failed, step_count, microseconds, output_length] = numbers.collect_array()?;
    Some(MutantRun {
        has_succeeded: has_failed == 0,
        step_count,
        time: Duration::from_micros(microseconds),
        stdout: records.split_off(..output_length as usize)?.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_parsed_up_to_an_incomplete_one() {
        let mut records = &b"0 7 1000 4\na\nb\n1 9 0 0\n0 1 1 5\nab"[..];
        let runs = std::iter::from_fn(|| parse_record(&mut records)).collect_vec();
        let time = Duration::from_millis(1);
        let first = MutantRun { has_succeeded: true, step_count: 7, time, stdout: "a\nb\n".into() };
        assert_eq!(runs, [first, MutantRun { step_count: 9, ..MutantRun::default() }]);
    }
}
