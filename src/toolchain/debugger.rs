//! Describes a program to debug, and starts gdb or lldb on a native one.

use std::ffi::OsString;
use std::path::Path;

use super::interface::find_program;

/// A debug build, and the input to run it on.
pub struct DebugTarget<'a> {
    pub run_command: &'a [OsString],
    pub source_path: &'a Path,
    pub build_directory: &'a Path,
    /// An absolute path.
    pub input_path: &'a Path,
}

/// Returns a command that runs `run_command` on the file at `input_path` up to its `main` function.
pub fn create_native_command(run_command: &[OsString], input_path: &Path) -> Vec<OsString> {
    let input_path = input_path.to_string_lossy();
    let mut command: Vec<OsString> =
        if find_program("gdb").is_none() && find_program("lldb").is_some() {
            let redirection = format!("settings set target.input-path {input_path:?}");
            ["lldb", "-o", &redirection, "-o", "breakpoint set -n main", "-o", "run"]
                .map(Into::into)
                .into()
        } else {
            // gdb passes the arguments to a shell, in later runs too.
            let redirection = format!("set args < {}", shell_words::quote(&input_path));
            ["gdb", "-q", "-ex", &redirection, "-ex", "start"].map(Into::into).into()
        };
    command.extend_from_slice(run_command);
    command
}
