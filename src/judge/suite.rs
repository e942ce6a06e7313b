//! Runs solvers on test files as an online judge does: one run per file, under the full limits.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;

use super::{Judge, Scheduler, TestInput, Verdict, find_mismatched_indices};
use crate::executor::{ExecutionError, ExecutionResult, Executor, Limits};
use crate::util::cancellation::CancellationToken;
use crate::util::parallel;

/// The result of one solver on one file.
pub struct FileResult {
    /// `None` if the solver passed.
    pub verdict: Option<Verdict>,
    /// The index of the first case with a wrong answer.
    pub failing_case_index: Option<usize>,
    pub time: Duration,
    pub peak_memory: Option<u64>,
    /// Whether the solver failed, and its error shows an access that the sandbox denied.
    pub is_access_denied: bool,
}

impl FileResult {
    fn from_execution(execution: &ExecutionResult, expected: &[i32]) -> FileResult {
        let verdict = Verdict::from_execution(execution, expected);
        let failing_case_index = if verdict == Some(Verdict::WrongAnswer) {
            find_mismatched_indices(&execution.stdout, expected).first().copied()
        } else {
            None
        };
        FileResult {
            verdict,
            failing_case_index,
            time: execution.time,
            peak_memory: execution.peak_memory,
            is_access_denied: verdict.is_some() && execution.is_access_denied,
        }
    }
}

/// Runs several solvers on the same test files, on `jobs` threads.
pub struct TestSuiteRunner<'a> {
    pub tests: &'a [TestInput<'a>],
    pub limits: Limits,
    pub jobs: NonZeroUsize,
    pub cancellation: CancellationToken<'a>,
    /// Called once for each final result.
    pub on_result: &'a (dyn Fn() + Sync),
}

impl TestSuiteRunner<'_> {
    /// Returns, for each of `solvers`, its result on each test.
    pub fn run_solvers(
        &self,
        solvers: &[&dyn Executor],
    ) -> Vec<Result<Vec<FileResult>, ExecutionError>> {
        let scheduler = Scheduler::default();
        let judges =
            solvers.iter().map(|&solver| Judge::new(solver, self.limits, &scheduler)).collect_vec();
        // Ordered by test, so that the runs of a solver that hangs are spread over the whole time.
        let tasks = self.tests.iter().copied().cartesian_product(0..judges.len()).collect_vec();
        // A timeout is slow and must be repeated, so after one, a solver's files run only alone.
        let has_timed_out = judges.iter().map(|_| AtomicBool::new(false)).collect_vec();
        let task_results = parallel::map_slice(self.jobs, &tasks, |&(test, solver_index)| {
            let has_timed_out = &has_timed_out[solver_index];
            if has_timed_out.load(Relaxed) {
                return None;
            }
            let result = self.run_file(&judges[solver_index], test).ok()?;
            has_timed_out.fetch_or(result.verdict == Some(Verdict::TimeLimit), Relaxed);
            if result.verdict.is_some() {
                return None;
            }
            (self.on_result)();
            Some(result)
        });

        let mut passes_by_solver = solvers.iter().map(|_| Vec::new()).collect_vec();
        for (&(_, solver_index), pass) in tasks.iter().zip(task_results) {
            passes_by_solver[solver_index].push(pass);
        }
        let solver_passes = judges.iter().zip(passes_by_solver);
        solver_passes.map(|(judge, passes)| self.run_remaining_files(judge, passes)).collect()
    }

    fn run_file(&self, judge: &Judge, test: TestInput) -> Result<FileResult, ExecutionError> {
        let (cases, expected) = test;
        let execution = judge.run_cases(cases, self.limits.time, self.cancellation)?;
        Ok(FileResult::from_execution(&execution, expected))
    }

    /// Runs each test that has no result in `passes` with nothing else running, so that neither load nor
    /// another run causes a verdict.
    fn run_remaining_files(
        &self,
        judge: &Judge,
        passes: Vec<Option<FileResult>>,
    ) -> Result<Vec<FileResult>, ExecutionError> {
        let run_alone = |test| self.run_file(judge, test).inspect(|_| (self.on_result)());
        let results = passes.into_iter().zip(self.tests);
        results.map(|(pass, &test)| pass.map_or_else(|| run_alone(test), Ok)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::executor::ExitKind::{ExitCode, Success, Timeout};
    use crate::executor::testing::{MockExecutor, crash_result, result_with_answers};

    fn run_suite(solver: &MockExecutor, tests: &[TestInput]) -> Vec<FileResult> {
        let runner = TestSuiteRunner {
            tests,
            limits: Limits::JUDGE,
            jobs: NonZeroUsize::MIN,
            cancellation: CancellationToken::NEVER,
            on_result: &|| {},
        };
        runner.run_solvers(&[solver]).remove(0).unwrap()
    }

    #[test]
    fn wrong_answer_reports_first_failing_case() {
        let solver = MockExecutor::new(|_| result_with_answers([1, 7, 7]));
        let results = run_suite(&solver, &[(&[], &[1, 2, 3])]);
        assert_eq!(results[0].failing_case_index, Some(1));
    }

    #[test]
    fn every_failure_is_rerun_and_files_after_a_timeout_run_only_alone() {
        // The shared runs come first, in reverse order.
        let shared_runs = [ExitCode(1), ExitCode(1), Timeout];
        let exit_kinds = shared_runs.into_iter().chain([Timeout, Success, ExitCode(1), Success]);
        let exit_kinds = Mutex::new(exit_kinds);
        let solver =
            MockExecutor::new(|_| crash_result(exit_kinds.lock().unwrap().next().unwrap(), None));
        let empty_test: TestInput = (&[], &[]);
        let results = run_suite(&solver, &[empty_test; 4]);
        let verdicts = results.iter().map(|result| result.verdict).collect_vec();
        assert_eq!(verdicts, [Some(Verdict::TimeLimit), None, Some(Verdict::RuntimeError), None]);
        assert_eq!(solver.recorded_case_counts().len(), 7);
    }
}
