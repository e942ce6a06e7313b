//! Runs many cases per process, without failing a solver for a batch size that holedox chose.

use std::time::Duration;

use super::{FailedRun, Judge, LimitScope, TestInput, TestResult, Verdict};
use crate::executor::ExecutionError;
use crate::util::cancellation::CancellationToken;
use crate::util::log::log_event;

/// The maximum number of cases in a standard file. A failure that needs more independent cases in
/// one run is not a verdict.
pub const MAX_STANDARD_FILE_CASES: usize = 300;
/// A correct program may read its whole input first, at 100 bytes or more per line. That is a small
/// share of the memory limit only if the limit has at least this many bytes per input line.
const MIN_MEMORY_PER_LINE: u64 = 2048;

/// The progress of a batch up to its first failure.
pub struct BatchResult {
    /// The number of leading cases that are complete. A failed run starts at this index.
    pub completed_count: usize,
    /// The number of completed cases that the sanitized build could not finish.
    pub unsanitized_count: usize,
    /// The total time of the runs that passed.
    pub time: Duration,
    /// The first failed run. An error leaves the result of the remaining cases unknown.
    pub failure: Result<Option<FailedRun>, ExecutionError>,
}

impl Default for BatchResult {
    fn default() -> BatchResult {
        BatchResult {
            completed_count: 0,
            unsanitized_count: 0,
            time: Duration::ZERO,
            failure: Ok(None),
        }
    }
}

impl Judge<'_> {
    /// Runs `batch`, split into several runs if necessary, up to its first provisional failure.
    ///
    /// `cancellation` aborts the current run. `shutdown` prevents new runs, but lets the current
    /// one reach its timeout, so that a hang is not missed.
    pub fn run_batch(
        &self,
        batch: TestInput,
        mut scope: LimitScope,
        cancellation: CancellationToken,
        shutdown: CancellationToken,
    ) -> BatchResult {
        let (cases, expected) = batch;
        let mut result = BatchResult::default();
        while result.completed_count < cases.len() {
            let start = result.completed_count;
            let mut case_count = cases.len() - start;
            if scope == LimitScope::Case {
                case_count = case_count.min(self.lock_estimator().get_run_size());
            }
            let end = start + case_count;
            let test = (&cases[start..end], &expected[start..end]);
            let timeout = self.compute_scoped_timeout(&cases[start..end], scope);
            if shutdown.is_cancelled() {
                return BatchResult { failure: Err(ExecutionError::Cancelled), ..result };
            }

            // A shutdown does not wait for a run that may outlast the time limit.
            let may_outlast_limit = timeout > self.limits.time;
            let should_abort =
                || cancellation.is_cancelled() || may_outlast_limit && shutdown.is_cancelled();
            match self.run_test(test, timeout, CancellationToken(&should_abort)) {
                Ok(TestResult::Passed(execution)) => {
                    result.completed_count = end;
                    result.time += execution.time;
                    if scope == LimitScope::Case && self.executor.has_limits() {
                        let mut estimator = self.lock_estimator();
                        estimator.adjust_run_size(case_count, execution.time, self.limits.time);
                    }
                }
                Ok(TestResult::Failed(failed)) if self.may_be_too_long(&failed, scope, timeout) => {
                    log_event!(
                        case_count,
                        verdict = ?failed.verdict,
                        ?scope,
                        "splitting a batch that may be too long"
                    );
                    self.lock_estimator().reduce_run_size(case_count);
                    scope = LimitScope::Case;
                }
                failure => {
                    result.failure = failure.map(TestResult::into_failure);
                    break;
                }
            }
        }
        result
    }

    /// Returns whether the number of cases alone may have caused `failed`, a run with `timeout`.
    fn may_be_too_long(&self, failed: &FailedRun, scope: LimitScope, timeout: Duration) -> bool {
        let cases = &failed.cases;
        if scope == LimitScope::File || cases.len() == 1 {
            return false;
        }
        let exceeds_standard_file = cases.len() > MAX_STANDARD_FILE_CASES;
        match failed.verdict {
            Verdict::TimeLimit => timeout == self.limits.time,
            Verdict::MemoryLimit => {
                let line_count: usize =
                    cases.iter().map(|case| case.snake().len() + case.stones().len()).sum();
                exceeds_standard_file
                    || line_count as u64 * MIN_MEMORY_PER_LINE > self.limits.memory
            }
            _ => exceeds_standard_file && scope == LimitScope::Case,
        }
    }

    /// Runs `batch` in the sanitized build, up to the first undefined behaviour.
    pub fn run_sanitized_batch(
        &self,
        batch: TestInput,
        scope: LimitScope,
        cancellation: CancellationToken,
    ) -> BatchResult {
        let (cases, expected) = batch;
        let run_size = match scope {
            LimitScope::Case => self.lock_estimator().get_run_size().min(MAX_STANDARD_FILE_CASES),
            LimitScope::Sequence | LimitScope::File => usize::MAX,
        };
        let mut result = BatchResult::default();
        for (run_cases, run_expected) in cases.chunks(run_size).zip(expected.chunks(run_size)) {
            match self.run_sanitized_test((run_cases, run_expected), cancellation) {
                Ok(None) => {}
                Ok(Some(failed)) if failed.verdict.is_resource_limit() => {
                    result.unsanitized_count += run_cases.len();
                }
                failure => return BatchResult { failure, ..result },
            }
            result.completed_count += run_cases.len();
        }
        result
    }
}
