//! The sanitized build of a source, which is compiled in the background while fuzzing continues.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use signal_hook::consts::SIGABRT;

use super::build::{BuildContext, BuildProfile, CToolchain, SanitizedExecutable};
use super::runner::Runner;
use crate::executor::{ExecutionError, ExecutionResult, Executor, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;
use crate::util::log::{enter_span, log_event};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The limits of the run that checks whether the program starts. A timeout counts as a success.
const STARTUP_CHECK_LIMITS: Limits = Limits { time: Duration::from_millis(500), ..Limits::JUDGE };
/// Added to every time limit, because a sanitized program is slow to start and to overflow its
/// larger stack.
const EXTRA_TIME: Duration = Duration::from_secs(1);

/// A sanitized build whose compiler may still be running. Dropping it cancels the compiler.
pub struct SanitizedBuild {
    state: Arc<CompilerState>,
    compiler_thread: Option<JoinHandle<()>>,
    /// The program or an error message. It is set by [`SanitizedBuild::wait_for_program`].
    program: OnceLock<Result<SanitizedProgram, String>>,
}

/// The state that is shared with the compiler thread.
#[derive(Default)]
struct CompilerState {
    result: OnceLock<Result<SanitizedExecutable, String>>,
    is_cancelled: AtomicBool,
}

impl SanitizedBuild {
    /// Starts a thread that compiles the source of `context` with `c_toolchain`.
    pub fn spawn(c_toolchain: Arc<dyn CToolchain>, context: &BuildContext) -> SanitizedBuild {
        let state = Arc::new(CompilerState::default());
        let thread_state = state.clone();
        let source = context.source.clone();
        let language = context.language;
        let compiler_thread = thread::spawn(move || {
            let profile = BuildProfile::Sanitized;
            let _span = enter_span!("build", source = ?source.path, %language, ?profile);
            let is_cancelled = || thread_state.is_cancelled.load(Relaxed);
            let mut result = c_toolchain.compile_sanitized(CancellationToken(&is_cancelled));
            if source.has_changed() {
                result = Err(anyhow::anyhow!("the source changed during the sanitized build"));
            }
            _ = thread_state.result.set(result.map_err(|error| format!("{error:#}")));
        });
        SanitizedBuild { state, compiler_thread: Some(compiler_thread), program: OnceLock::new() }
    }

    /// Waits for the compiler and returns the program, or `None` on cancellation or if the program
    /// does not compile or start. `judge_runner` runs the judge build of the same source.
    pub fn wait_for_program(
        &self,
        judge_runner: &Arc<Runner>,
        cancellation: CancellationToken,
    ) -> Option<&SanitizedProgram> {
        while !self.compiler_thread.as_ref()?.is_finished() && !cancellation.is_cancelled() {
            thread::sleep(POLL_INTERVAL);
        }
        let result = self.state.result.get()?;
        let create_program = || SanitizedProgram::new(result.clone()?, judge_runner);
        self.program.get_or_init(create_program).as_ref().ok()
    }

    /// Returns the error message if [`SanitizedBuild::wait_for_program`] found that the build failed.
    pub fn get_error(&self) -> Option<&str> {
        self.program.get()?.as_ref().err().map(String::as_str)
    }
}

impl Drop for SanitizedBuild {
    fn drop(&mut self) {
        self.state.is_cancelled.store(true, Relaxed);
        if let Some(compiler_thread) = self.compiler_thread.take() {
            _ = compiler_thread.join();
        }
    }
}

/// An executor for a finished sanitized build.
pub struct SanitizedProgram {
    runner: Runner,
    judge_runner: Arc<Runner>,
    /// The compiler's stderr, which contains its warnings.
    pub compiler_output: String,
}

impl SanitizedProgram {
    /// Runs `executable` on zero cases, and returns an error message if it does not start.
    fn new(
        executable: SanitizedExecutable,
        judge_runner: &Arc<Runner>,
    ) -> Result<SanitizedProgram, String> {
        let SanitizedExecutable { path, compiler_output } = executable;
        let runner = judge_runner.with_command(vec![path.into()]);
        runner
            .run_cases(&[], STARTUP_CHECK_LIMITS, CancellationToken::NEVER)
            .map_err(|error| error.to_string())?;
        Ok(SanitizedProgram { runner, judge_runner: judge_runner.clone(), compiler_output })
    }
}

impl Executor for SanitizedProgram {
    fn name(&self) -> String {
        self.runner.name.clone()
    }

    fn run_cases(
        &self,
        cases: &[Case],
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let extended_limits = Limits { time: limits.time + EXTRA_TIME, ..limits };
        let mut result = self.runner.run_cases(cases, extended_limits, cancellation)?;
        log_event!(
            case_count = cases.len(),
            timeout = ?extended_limits.time,
            exit_kind = ?result.exit_kind,
            time = ?result.time,
            "sanitized run"
        );
        // An abort with a diagnostic comes from the solver. A sanitizer that runs out of memory
        // aborts without one.
        let is_solver_abort =
            result.exit_kind == ExitKind::Signal(SIGABRT) && result.diagnostic.is_some();
        if matches!(result.exit_kind, ExitKind::Signal(_)) && !is_solver_abort {
            // Sanitizers need far more stack and memory, and exhausting either raises a signal. So
            // the signal counts as a crash only if the judge build is killed by a signal too.
            let judge_result = self.judge_runner.run_cases(cases, limits, cancellation)?;
            if !matches!(judge_result.exit_kind, ExitKind::Signal(_)) {
                result.exit_kind = ExitKind::OutOfMemory;
                result.diagnostic = None;
            }
        }
        Ok(result)
    }
}
