//! Measures how much slower a solver is than a baseline, also on a busy machine.
//!
//! The two run alternately on each file, so that load affects both alike. A round runs every file once,
//! and the result is the round with the median ratio.

use std::time::Duration;

use itertools::Itertools;

use super::{Judge, Scheduler, TestInput, Verdict};
use crate::executor::{ExecutionError, Executor, Limits};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;

/// Rounds continue until the baseline has run this long, which evens out the noise of short runs.
const MIN_TOTAL_TIME: Duration = Duration::from_millis(300);
const MAX_ROUND_COUNT: usize = 51;
/// A slowdown is reported only after this many rounds.
const CONFIRMATION_ROUND_COUNT: usize = 3;
/// The number of rounds for a ratio that is within [`CLOSE_CALL_FACTOR`] of the threshold.
const CLOSE_CALL_ROUND_COUNT: usize = 7;
const CLOSE_CALL_FACTOR: f64 = 1.2;

/// Starting a process takes equally long for both, which dilutes a slowdown. So the cases are repeated
/// until a round takes this many times as long as its starts alone, or [`ENOUGH_ROUND_TIME`].
const MIN_TIME_TO_STARTUP_RATIO: u32 = 10;
const ENOUGH_ROUND_TIME: Duration = Duration::from_millis(2500);
/// A shorter round is too noisy, even for a solver that needs no process.
const MIN_ROUND_TIME: Duration = Duration::from_millis(10);
const REPEAT_COUNT_FACTOR: usize = 3;
/// The answers to more cases could exceed the output limit.
const MAX_CASES_PER_RUN: usize = 100_000;
/// Both solvers have passed each file, so the limits only stop a hang.
const LIMIT_FACTOR: u32 = 4;

/// The times of both solvers in one round.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub solver_time: Duration,
    pub baseline_time: Duration,
    /// How often each file's cases were repeated within their run.
    pub repeat_count: usize,
}

impl Timing {
    pub fn get_ratio(&self) -> f64 {
        self.solver_time.div_duration_f64(self.baseline_time.max(Duration::from_nanos(1)))
    }
}

pub struct TimingRunner<'a> {
    pub solver: &'a dyn Executor,
    pub baseline: &'a dyn Executor,
    /// The tests that both pass.
    pub tests: &'a [TestInput<'a>],
    pub limits: Limits,
    /// The ratio that the result will be compared with.
    pub threshold: f64,
    pub cancellation: CancellationToken<'a>,
}

impl TimingRunner<'_> {
    /// Returns the timing of the files as they are, or with their cases repeated, whichever has the
    /// higher ratio. Returns `None` if a solver fails a file that it passed before.
    pub fn measure_slowdown(&self) -> Result<Option<Timing>, ExecutionError> {
        let Some(first_round) = self.run_round(1, 0)? else { return Ok(None) };
        let Some(plain) = self.find_median_round(first_round)? else { return Ok(None) };

        let target_time = (MIN_TIME_TO_STARTUP_RATIO * self.measure_startup_time()?)
            .clamp(MIN_ROUND_TIME, ENOUGH_ROUND_TIME);
        let max_case_count = self.tests.iter().map(|(cases, _)| cases.len()).max().unwrap_or(0);
        let mut round = plain;
        while round.baseline_time < target_time {
            let repeat_count = REPEAT_COUNT_FACTOR * round.repeat_count;
            if repeat_count * max_case_count > MAX_CASES_PER_RUN {
                break;
            }
            // A correct solver may be unable to take more cases than a file has.
            let Some(longer_round) = self.run_round(repeat_count, 0)? else { break };
            round = longer_round;
        }
        let repeated = if round.repeat_count > 1 { self.find_median_round(round)? } else { None };
        Ok(Some(repeated.filter(|timing| timing.get_ratio() > plain.get_ratio()).unwrap_or(plain)))
    }

    /// Returns how long the baseline takes to start once for each file.
    fn measure_startup_time(&self) -> Result<Duration, ExecutionError> {
        let run_empty_input = |_| self.baseline.run_cases(&[], self.limits, self.cancellation);
        let results: Vec<_> = (0..CONFIRMATION_ROUND_COUNT).map(run_empty_input).try_collect()?;
        let time = results.iter().map(|result| result.time).min().unwrap_or_default();
        Ok(time * self.tests.len() as u32)
    }

    /// Repeats `first_round` until the median is reliable, and returns that.
    fn find_median_round(&self, first_round: Timing) -> Result<Option<Timing>, ExecutionError> {
        let mut rounds = vec![first_round];
        loop {
            rounds.sort_by(|left, right| left.get_ratio().total_cmp(&right.get_ratio()));
            let median = rounds[rounds.len() / 2];
            let total_time: Duration = rounds.iter().map(|round| round.baseline_time).sum();
            let is_long_enough = total_time >= MIN_TOTAL_TIME || rounds.len() >= MAX_ROUND_COUNT;
            if is_long_enough && rounds.len() >= self.count_required_rounds(median.get_ratio()) {
                return Ok(Some(median));
            }
            let Some(round) = self.run_round(first_round.repeat_count, rounds.len())? else {
                return Ok(None);
            };
            rounds.push(round);
        }
    }

    fn count_required_rounds(&self, ratio: f64) -> usize {
        if ratio < self.threshold / CLOSE_CALL_FACTOR {
            1
        } else if ratio <= self.threshold * CLOSE_CALL_FACTOR {
            CLOSE_CALL_ROUND_COUNT
        } else {
            CONFIRMATION_ROUND_COUNT
        }
    }

    /// Runs both solvers on each test, repeated `repeat_count` times. Returns `None` if one fails.
    fn run_round(
        &self,
        repeat_count: usize,
        round_index: usize,
    ) -> Result<Option<Timing>, ExecutionError> {
        let limits = Limits {
            time: self.limits.time * LIMIT_FACTOR,
            memory: self.limits.memory * u64::from(LIMIT_FACTOR),
        };
        let scheduler = Scheduler::default();
        let judges =
            [self.solver, self.baseline].map(|executor| Judge::new(executor, limits, &scheduler));
        let mut times = [Duration::ZERO; 2];
        for (test_index, (cases, expected)) in self.tests.iter().enumerate() {
            let cases: Vec<Case> =
                std::iter::repeat_n(*cases, repeat_count).flatten().cloned().collect();
            let expected = expected.repeat(repeat_count);
            // The second run finds warm caches, so the two take turns to go first.
            let first_index = (test_index + round_index) % 2;
            for index in [first_index, 1 - first_index] {
                let execution = judges[index].run_cases(&cases, limits.time, self.cancellation)?;
                if Verdict::from_execution(&execution, &expected).is_some() {
                    return Ok(None);
                }
                times[index] += execution.time;
            }
        }
        let [solver_time, baseline_time] = times;
        Ok(Some(Timing { solver_time, baseline_time, repeat_count }))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::executor::testing::{MockExecutor, result_with_answers, result_with_time};
    use crate::puzzle::case::testing::parse_board;

    /// Returns a solver that takes `startup` milliseconds, and `per_case` more for each case.
    fn create_solver(startup: u64, per_case: u64) -> MockExecutor<'static> {
        MockExecutor::new(move |cases| {
            result_with_time(startup + per_case * cases.len() as u64, cases)
        })
    }

    fn measure_ratio(solver: &MockExecutor, baseline: &MockExecutor) -> f64 {
        let tests: &[TestInput] = &[(&[parse_board("12")], &[0])];
        let runner = TimingRunner {
            solver,
            baseline,
            tests,
            limits: Limits::JUDGE,
            threshold: 1.5,
            cancellation: CancellationToken::NEVER,
        };
        runner.measure_slowdown().unwrap().unwrap().get_ratio()
    }

    #[test]
    fn slowdown_of_the_search_or_of_the_startup_is_not_diluted_by_the_other() {
        let baseline = create_solver(100, 1);
        assert!(measure_ratio(&create_solver(100, 2), &baseline) > 1.9);
        assert!(measure_ratio(&create_solver(200, 1), &baseline) > 1.9);
        assert_eq!(measure_ratio(&create_solver(100, 1), &baseline), 1.0);
    }

    #[test]
    fn one_slow_run_is_no_slowdown() {
        let extra_time = AtomicU64::new(3000);
        let solver = MockExecutor::new(|cases| {
            result_with_time(1000 * cases.len() as u64 + extra_time.swap(0, Relaxed), cases)
        });
        assert_eq!(measure_ratio(&solver, &create_solver(0, 1000)), 1.0);
    }

    #[test]
    fn solver_that_takes_few_cases_is_timed_on_those() {
        let solver = MockExecutor::new(|cases| match cases.len() {
            ..10 => result_with_time(101, cases),
            _ => result_with_answers([]),
        });
        assert_eq!(measure_ratio(&solver, &create_solver(100, 1)), 1.0);
    }
}
