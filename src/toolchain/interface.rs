//! The trait that each language implements, and helpers that the implementations share.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::build::{BuildContext, BuildPlan};
use super::debugger::{DebugTarget, create_native_command};
use super::diagnostics::{CrashReport, SourceLocator};
use super::runtime::Runtime;

/// Names and values of environment variables. An empty value removes the variable.
pub type Environment = &'static [(&'static str, &'static str)];

/// How programs in one language are built and run, and how their crash reports are parsed.
pub trait Toolchain: Sync {
    /// Returns what the user must install to build this language, for error messages.
    fn get_required_tools(&self) -> &'static str;

    /// Returns whether the build produces code. If not, it only checks the syntax.
    fn is_compiled(&self) -> bool {
        true
    }

    /// Returns the plans to try in order: the default first, then more permissive fallbacks.
    fn create_build_plans(&self, context: &BuildContext) -> Result<Vec<BuildPlan>>;

    /// Returns paths within the installation, for an isolated program. The files among them are the
    /// real programs behind any wrapper, since a wrapper may need the user's home directory.
    fn locate_installation(&self) -> Vec<PathBuf>;

    /// Returns the environment variables for the compiler and for the built programs.
    fn get_environment(&self) -> Environment {
        &[]
    }

    /// Returns the compiler flags of an unoptimized build with symbols.
    fn get_debug_flags(&self) -> &'static str;

    /// Returns the compiler flags of [`super::BuildProfile::Quick`].
    fn get_quick_flags(&self) -> &'static str {
        ""
    }

    /// Returns a command that starts a debugger on `target`.
    fn create_debug_command(&self, target: &DebugTarget) -> Result<Vec<OsString>> {
        Ok(create_native_command(target.run_command, target.input_path))
    }

    /// Returns a runtime if `command` starts a program of this language that needs one.
    fn detect_runtime(&self, _command: &[OsString]) -> Option<Box<dyn Runtime>> {
        None
    }

    /// Parses a crash report of this language from a program's `stderr`.
    fn parse_crash_report(&self, stderr: &str, locator: &SourceLocator) -> Option<CrashReport>;
}

/// Returns the file name of `program`, such as `python3` for `/usr/bin/python3`.
pub fn get_program_name(program: &OsStr) -> &str {
    Path::new(program).file_name().and_then(OsStr::to_str).unwrap_or_default()
}

/// Reads up to `max_length` bytes from the start of `program`. The result is empty if `program` is
/// not the absolute path of a file, as for a name that is looked up in `PATH`.
pub fn read_program_prefix(program: &Path, max_length: u64) -> Vec<u8> {
    let mut prefix = Vec::new();
    if program.is_absolute() && program.is_file() {
        _ = File::open(program).and_then(|file| file.take(max_length).read_to_end(&mut prefix));
    }
    prefix
}

/// Runs `command`, which asks a tool about itself, and returns its stdout followed by its stderr. The
/// result is empty if the tool is missing.
pub fn query_tool(command: &[impl AsRef<OsStr>]) -> String {
    let output = Command::new(&command[0]).args(&command[1..]).env("LC_ALL", "C").output();
    let bytes = output.map(|output| [output.stdout, output.stderr].concat());
    String::from_utf8_lossy_owned(bytes.unwrap_or_default())
}

/// Returns the file that a shell would run for `program`.
pub fn find_program(program: impl AsRef<Path>) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH")?;
    let mut paths = std::env::split_paths(&search_path).map(|directory| directory.join(&program));
    paths.find(|path| path.is_absolute() && path.is_file())
}
