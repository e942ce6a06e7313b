//! Runs a solver on cases and decides the verdict; no other module runs a solver.
//!
//! Most runs share the machine and have an adaptive timeout far below the time limit. A time or
//! memory failure is therefore provisional until [`Judge::confirm_failure`] has reproduced it.

mod batch;
mod estimator;
mod interference;
mod sanitized;
mod scheduler;
pub mod suite;
#[cfg(test)]
mod tests;
mod timeout;
pub mod timing;
mod verdict;

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

pub use batch::{BatchResult, MAX_STANDARD_FILE_CASES};
use estimator::RuntimeEstimator;
pub use estimator::{
    SMALL_SEARCH_MAX_STATES, count_bfs_states, get_max_state_count, has_large_search,
};
use interference::RunLock;
use itertools::Itertools;
pub use scheduler::Scheduler;
pub use verdict::{Verdict, find_mismatched_indices};

use crate::executor::{ExecutionError, ExecutionResult, Executor, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;
use crate::util::log::{enter_span, log_event};
use crate::util::parallel::lock_mutex;

/// A batch exceeds a per-case time limit only if it takes more than this many times as long as its
/// two halves do in separate runs, which shows that its cases slow each other down.
const MAX_BATCH_SLOWDOWN: u32 = 4;

/// The cases of one run and their expected answers.
pub type TestInput<'a> = (&'a [Case], &'a [i32]);

/// The result of one test, or an error that leaves its verdict unknown.
pub type JudgeResult = Result<TestResult, ExecutionError>;

/// A run whose output has been compared with the expected answers.
pub enum TestResult {
    Passed(ExecutionResult),
    Failed(FailedRun),
}

impl TestResult {
    /// Returns the failed run, or `None` if the test passed.
    pub fn into_failure(self) -> Option<FailedRun> {
        match self {
            TestResult::Passed(_) => None,
            TestResult::Failed(failed) => Some(failed),
        }
    }
}

/// The unit that the time and memory limits apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitScope {
    /// Each case. Cases share a run only to save time, so the batch may be split.
    Case,
    /// Each case, but the cases share one run because they may fail only in sequence.
    Sequence,
    /// The whole file, as on an online judge.
    File,
}

/// A run that failed, with its input and its expected answers.
#[derive(Clone, Debug)]
pub struct FailedRun {
    pub verdict: Verdict,
    pub cases: Vec<Case>,
    pub expected: Vec<i32>,
    pub execution: ExecutionResult,
}

impl FailedRun {
    fn new(verdict: Verdict, test: TestInput, execution: ExecutionResult) -> FailedRun {
        let (cases, expected) = test;
        FailedRun { verdict, cases: cases.into(), expected: expected.into(), execution }
    }

    /// Returns the input that repeats this run.
    pub fn as_test(&self) -> TestInput<'_> {
        (&self.cases, &self.expected)
    }
}

/// Runs one solver under its limits, and estimates the solver's speed from those runs.
pub struct Judge<'a> {
    pub executor: &'a dyn Executor,
    pub limits: Limits,
    pub scheduler: &'a Scheduler<'a>,
    estimator: Mutex<RuntimeEstimator>,
    build_wait_time: Mutex<Duration>,
    run_lock: RunLock,
}

impl<'a> Judge<'a> {
    pub fn new(executor: &'a dyn Executor, limits: Limits, scheduler: &'a Scheduler<'a>) -> Self {
        Judge {
            executor,
            limits,
            scheduler,
            estimator: Mutex::default(),
            build_wait_time: Mutex::default(),
            run_lock: RunLock::default(),
        }
    }

    /// Runs the solver once on `cases`, for at most `timeout`, without checking its output.
    pub fn run_cases(
        &self,
        cases: &[Case],
        timeout: Duration,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        self.run_lock.run_shared(|| self.execute_solver(cases, timeout, cancellation)).0
    }

    fn execute_solver(
        &self,
        cases: &[Case],
        timeout: Duration,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        if cancellation.is_cancelled() {
            return Err(ExecutionError::Cancelled);
        }
        let execution = self.executor.run_cases(cases, self.get_limits(timeout), cancellation)?;
        log_event!(
            case_count = cases.len(),
            ?timeout,
            exit_kind = ?execution.exit_kind,
            time = ?execution.time,
            "solver run"
        );
        if execution.exit_kind == ExitKind::Success {
            self.lock_estimator().record_overhead(cases.len(), execution.time);
        }
        Ok(execution)
    }

    /// Runs the solver once on `text`, which need not be a valid input, for at most `timeout`.
    /// Returns `None` if the executor does not accept raw text, or if the run could not be made.
    pub fn run_on_text(
        &self,
        text: &str,
        timeout: Duration,
        cancellation: CancellationToken,
    ) -> Option<ExecutionResult> {
        let execution = self.executor.run_on_text(text, self.get_limits(timeout), cancellation)?;
        log_event!(
            byte_count = text.len(),
            ?timeout,
            exit_kind = ?execution.exit_kind,
            time = ?execution.time,
            "solver run on raw text"
        );
        Some(execution)
    }

    /// Runs the solver once on `test`, for at most `timeout`, and checks its output.
    pub fn run_test(
        &self,
        test: TestInput,
        timeout: Duration,
        cancellation: CancellationToken,
    ) -> JudgeResult {
        let (cases, expected) = test;
        let execute = || self.execute_solver(cases, timeout, cancellation);
        let (result, has_overlapped) = self.run_lock.run_shared(execute);
        let mut execution = result?;
        let mut verdict = Verdict::from_execution(&execution, expected);
        // A time or memory failure is confirmed alone in any case.
        let is_final = verdict.is_some_and(|verdict| !verdict.is_resource_limit());
        if is_final && has_overlapped && self.executor.may_interfere() {
            execution = self.run_lock.run_alone(execute)?;
            verdict = Verdict::from_execution(&execution, expected);
            if verdict.is_none() {
                self.run_lock.forbid_overlap();
            }
        }
        if let Some(verdict) = verdict {
            return Ok(TestResult::Failed(FailedRun::new(verdict, test, execution)));
        }
        let state_count = self.count_total_states(cases);
        self.lock_estimator().record_passed_run(cases.len(), state_count, &execution);
        Ok(TestResult::Passed(execution))
    }

    /// Reruns `test` exclusively and under the full time limit, and returns the final result.
    ///
    /// A time or memory `verdict` always needs this, because it depends on the machine's load.
    pub fn confirm_failure(
        &self,
        verdict: Verdict,
        test: TestInput,
        scope: LimitScope,
        cancellation: CancellationToken,
    ) -> JudgeResult {
        let _span = enter_span!("confirmation_run", ?verdict, ?scope);
        self.scheduler.run_exclusive(|| {
            if verdict != Verdict::TimeLimit || scope == LimitScope::File {
                return self.run_test(test, self.limits.time, cancellation);
            }
            // Bisection waits for the whole limit at each level, so the likeliest case runs first.
            let (cases, expected) = test;
            if cases.len() > 1
                && let Some(index) = cases.iter().map(count_bfs_states).position_max()
            {
                let largest = (&cases[index..=index], &expected[index..=index]);
                let result = self.run_test(largest, self.limits.time, cancellation)?;
                if matches!(result, TestResult::Failed(_)) {
                    return Ok(result);
                }
            }
            self.run_with_per_case_limit(test, cancellation)
        })
    }

    /// Runs `test` with the time limit applied to each case rather than to their total.
    ///
    /// Runs each half first, bisecting a half that times out. The whole then times out only if it
    /// exceeds both the limit and [`MAX_BATCH_SLOWDOWN`] times the total time of its halves.
    fn run_with_per_case_limit(
        &self,
        test: TestInput,
        cancellation: CancellationToken,
    ) -> JudgeResult {
        let (cases, expected) = test;
        let mut halves_time = Duration::ZERO;
        if cases.len() > 1 {
            let middle = cases.len() / 2;
            for range in [0..middle, middle..cases.len()] {
                let half = (&cases[range.clone()], &expected[range]);
                let mut result = self.run_test(half, self.limits.time, cancellation)?;
                if let TestResult::Failed(failed) = &result
                    && failed.verdict == Verdict::TimeLimit
                    && failed.cases.len() > 1
                {
                    result = self.run_with_per_case_limit(half, cancellation)?;
                }
                let TestResult::Passed(execution) = result else { return Ok(result) };
                halves_time += execution.time;
            }
        }
        let timeout = self.limits.time.max(MAX_BATCH_SLOWDOWN * halves_time);
        log_event!(case_count = cases.len(), ?halves_time, ?timeout, "confirmation timeout");
        self.run_test(test, timeout, cancellation)
    }

    /// Returns whether a test failed beside another run and passed alone, so that runs no longer overlap.
    pub fn has_interfered(&self) -> bool {
        self.run_lock.is_overlap_forbidden()
    }

    /// Returns the highest peak memory, in bytes, among the runs that passed.
    pub fn peak_memory(&self) -> Option<u64> {
        self.lock_estimator().peak_memory
    }

    /// Returns how long exclusive work, such as triage, has waited for the sanitized build.
    pub fn build_wait_time(&self) -> Duration {
        *lock_mutex(&self.build_wait_time)
    }

    /// Returns the solver's limits with `timeout` in place of the time limit.
    fn get_limits(&self, timeout: Duration) -> Limits {
        Limits { time: timeout, ..self.limits }
    }

    fn lock_estimator(&self) -> MutexGuard<'_, RuntimeEstimator> {
        lock_mutex(&self.estimator)
    }
}
