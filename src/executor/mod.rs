//! The interface to a solver under test, which reads a file of cases and produces output.

mod diagnostic;
pub mod function;
#[cfg(feature = "cli")]
pub mod process;
#[cfg(test)]
pub mod testing;

use std::io;
use std::time::Duration;

pub use diagnostic::{CompilerWarning, Diagnostic, DiagnosticMessage, SourceLocation, Symptom};
pub use function::FunctionExecutor;

use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;

/// The number of bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// A sandboxed program is killed if it runs more processes at once.
pub const MAX_PROCESS_COUNT: usize = 256;

/// Explains a failure for which [`ExecutionResult::is_access_denied`] holds.
pub const DENIED_ACCESS_NOTE: &str = "Its error shows a denied access. The sandbox denies the network and \
    writing outside the program's own directory, and in a class also reading other files. \
    --no-sandbox turns it off.";

/// The resource limits of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub time: Duration,
    /// The memory limit in bytes.
    pub memory: u64,
}

impl Limits {
    /// The online judge's limits for one input file.
    pub const JUDGE: Limits = Limits { time: Duration::from_secs(5), memory: 64 * MIB };
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::JUDGE
    }
}

/// The reason why an operation produced no result. It never indicates a bug in the solver.
#[derive(Debug, thiserror::Error)]
pub enum ExecutionError {
    #[error("interrupted")]
    Cancelled,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// How a run terminated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitKind {
    Success,
    /// A nonzero exit code.
    ExitCode(i32),
    Signal(i32),
    /// A panic or an uncaught exception, on any thread.
    UncaughtException,
    /// A sanitizer or an assertion in the standard library reported undefined behaviour.
    UndefinedBehaviour,
    Timeout,
    OutOfMemory,
    OutputLimit,
    /// The program ran more than [`MAX_PROCESS_COUNT`] processes at once.
    ProcessLimit,
}

/// The output and resource usage of one run.
#[derive(Clone, Debug)]
pub struct ExecutionResult {
    pub exit_kind: ExitKind,
    pub stdout: Vec<u8>,
    /// The contents of stderr. If they are long, the middle is omitted.
    pub stderr: Vec<u8>,
    pub time: Duration,
    /// The peak memory in bytes, or `None` if the memory that the limit applies to is not measurable.
    pub peak_memory: Option<u64>,
    /// The cause of the failure, if `stderr` contains a recognized crash report.
    pub diagnostic: Option<Diagnostic>,
    /// Whether the program ran in the sandbox, and `stderr` reports a denied access.
    pub is_access_denied: bool,
}

/// A solver under test: an in-process function or an external program.
pub trait Executor: Sync {
    /// Returns the name of the solver in reports.
    fn name(&self) -> String;

    /// Runs the solver on `cases` as one input file, with no state left from earlier runs.
    fn run_cases(
        &self,
        cases: &[Case],
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError>;

    /// Runs the solver on `input`, which need not be valid. Returns `None` if the solver does not
    /// read text or could not be run.
    fn run_on_text(
        &self,
        _input: &str,
        _limits: Limits,
        _cancellation: CancellationToken,
    ) -> Option<ExecutionResult> {
        None
    }

    /// Returns whether the solver runs in a separate process, where [`Limits`] can be enforced.
    fn has_limits(&self) -> bool {
        true
    }

    /// Returns whether two runs of the solver can affect each other, as through a shared file.
    fn may_interfere(&self) -> bool {
        false
    }

    /// Returns the command that compiled the solver, if any.
    fn build_command(&self) -> Option<&str> {
        None
    }

    /// Returns a sentence on what an online judge must support to compile the source, or `None` if
    /// the default command compiled it.
    fn judge_requirement(&self) -> Option<&str> {
        None
    }

    /// Blocks until the sanitized build, which reports undefined behaviour, is ready and returns it.
    fn wait_for_sanitized_build(&self, _cancellation: CancellationToken) -> Option<&dyn Executor> {
        None
    }

    /// Returns the error message of the sanitized build, if that was attempted and failed.
    fn sanitizer_error(&self) -> Option<&str> {
        None
    }

    /// Returns the compiler warnings that can explain a failure. It blocks like
    /// [`Executor::wait_for_sanitized_build`].
    fn collect_warnings(&self, _cancellation: CancellationToken) -> Vec<CompilerWarning> {
        Vec::new()
    }
}
