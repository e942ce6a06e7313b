//! Applies the limits to programs that run on an interpreter, a virtual machine or a sanitizer.

use std::io;

use itertools::Itertools;

use crate::executor::process::ProcessSpec;
use crate::executor::{ExecutionError, ExecutionResult, ExitKind};
use crate::util::cancellation::CancellationToken;

/// The number of lines of stderr that a startup error includes.
const MAX_EXCERPT_LINES: usize = 3;

/// An execution environment whose own resource usage must not be charged to the solver.
pub trait Runtime: Send + Sync {
    /// Runs `spec`, with its command and limits adjusted for this runtime.
    fn run_program(
        &self,
        spec: ProcessSpec,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError>;
}

/// Returns an error with `hint` if `result` is a failure with empty stdout and one of
/// `startup_errors` in stderr. Such a failure is not a bug in the solver.
pub fn check_startup(
    result: &ExecutionResult,
    startup_errors: &[&str],
    hint: &str,
) -> io::Result<()> {
    let has_failed = matches!(result.exit_kind, ExitKind::ExitCode(_) | ExitKind::Signal(_));
    if !has_failed || !result.stdout.is_empty() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&result.stderr);
    if !startup_errors.iter().any(|message| stderr.contains(message)) {
        return Ok(());
    }
    let excerpt = stderr.trim().lines().take(MAX_EXCERPT_LINES).join("\n");
    Err(io::Error::other(format!("the program did not start ({hint}): {excerpt}")))
}
