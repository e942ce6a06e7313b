//! Runs one process under resource limits, which requires Unix.

mod sandbox;

use std::ffi::OsString;
use std::path::Path;

pub use sandbox::{Isolation, Sandbox, is_sandbox_supported};

use super::Limits;

cfg_select! {
    unix => {
        mod capture;
        mod launcher;
        mod monitor;
        mod request;
        mod unix;

        pub use launcher::run_launcher_if_requested;
        pub use unix::run_process;
    }
    _ => {
        mod unsupported;

        pub use unsupported::{run_launcher_if_requested, run_process};
    }
}

/// The description of a process to run.
pub struct ProcessSpec<'a> {
    /// The program, followed by its arguments.
    pub command: &'a [OsString],
    /// Environment variables to set. An empty value removes the variable.
    pub env: &'a [(&'a str, &'a str)],
    /// The absolute path that the process gets as `TMPDIR`.
    pub temp_directory: &'a Path,
    /// Defaults to `temp_directory`.
    pub working_directory: Option<&'a Path>,
    pub stdin: &'a [u8],
    pub limits: Limits,
    /// In bytes. Each further thread reserves as much address space.
    pub stack_size: u64,
    pub sandbox: &'a Sandbox,
}
