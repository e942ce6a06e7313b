//! Stubs for platforms other than Unix, where external programs cannot be run.

use std::io;
use std::process::ExitCode;

use super::ProcessSpec;
use crate::executor::{ExecutionError, ExecutionResult};
use crate::util::cancellation::CancellationToken;

/// Always fails with [`io::ErrorKind::Unsupported`].
pub fn run_process(
    _spec: &ProcessSpec,
    _cancellation: CancellationToken,
) -> Result<ExecutionResult, ExecutionError> {
    let message = "external programs require Linux or macOS; on Windows, run holedox inside WSL";
    Err(io::Error::new(io::ErrorKind::Unsupported, message).into())
}

/// Always returns `None`, because no process is started as a launcher.
pub fn run_launcher_if_requested() -> Option<ExitCode> {
    None
}
