//! Runs the sanitized build of a solver to detect undefined behaviour.

use std::time::Duration;

use super::{FailedRun, Judge, TestInput, Verdict};
use crate::executor::{ExecutionError, ExecutionResult, Executor, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel::lock_mutex;

impl Judge<'_> {
    /// Waits for the sanitized build. Returns `None` if there is none or the wait is cancelled.
    pub fn wait_for_sanitized_build(
        &self,
        cancellation: CancellationToken,
    ) -> Option<&dyn Executor> {
        let started_at = self.scheduler.now();
        let build = self.executor.wait_for_sanitized_build(cancellation);
        if self.scheduler.is_paused() {
            *lock_mutex(&self.build_wait_time) += self.scheduler.now() - started_at;
        }
        build
    }

    /// Runs the sanitized build once on `cases`, for at most `timeout`. Returns `None` if there is
    /// no sanitized build.
    pub fn run_sanitized(
        &self,
        cases: &[Case],
        timeout: Duration,
        cancellation: CancellationToken,
    ) -> Result<Option<ExecutionResult>, ExecutionError> {
        let build = self.wait_for_sanitized_build(cancellation);
        if cancellation.is_cancelled() {
            return Err(ExecutionError::Cancelled);
        }
        let Some(build) = build else { return Ok(None) };
        build.run_cases(cases, self.get_limits(timeout), cancellation).map(Some)
    }

    /// Checks `test` for undefined behaviour: either a sanitizer report, or a failure of the
    /// sanitized build where the judge build passes.
    ///
    /// A time or memory verdict in the result means only that the sanitized build could not finish.
    pub fn run_sanitized_test(
        &self,
        test: TestInput,
        cancellation: CancellationToken,
    ) -> Result<Option<FailedRun>, ExecutionError> {
        let (cases, expected) = test;
        // Sanitizers are slow, so a strict user-defined time limit does not apply to them.
        let timeout = self.limits.time.max(Limits::JUDGE.time);
        let Some(execution) = self.run_sanitized(cases, timeout, cancellation)? else {
            return Ok(None);
        };
        let Some(verdict) = Verdict::from_execution(&execution, expected) else { return Ok(None) };
        if verdict.is_resource_limit() {
            return Ok(Some(FailedRun::new(verdict, test, execution)));
        }
        let has_report = execution.exit_kind == ExitKind::UndefinedBehaviour;
        if !has_report && self.run_test(test, timeout, cancellation)?.into_failure().is_some() {
            return Ok(None);
        }
        Ok(Some(FailedRun::new(Verdict::UndefinedBehaviour, test, execution)))
    }
}
