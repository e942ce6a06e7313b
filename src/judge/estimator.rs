//! Estimates a solver's speed from its earlier runs, to predict and size the next run.

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::MAX_STANDARD_FILE_CASES;
use crate::executor::ExecutionResult;
use crate::puzzle::case::Case;
use crate::puzzle::solvers::bfs;
use crate::util::log::log_event;
use crate::util::parallel::lock_mutex;

/// A BFS of up to this many states takes milliseconds in any language, and is a *small search*.
/// Any other is a *large search*.
pub const SMALL_SEARCH_MAX_STATES: u64 = 10_000;
/// The random variation in the duration of a short run.
pub const JITTER: Duration = Duration::from_millis(25);
/// The working time that runs are sized for: long enough to amortize the process startup, and short
/// enough that results arrive often.
const TARGET_WORK_TIME: Duration = Duration::from_millis(500);
/// A run is sized to work for at most the time limit divided by this, since cases vary in cost.
const TIME_LIMIT_SAFETY_FACTOR: u32 = 4;
/// The initial time per state: that of compiled code that keeps its visited states in a set.
const INITIAL_TIME_PER_STATE: Duration = Duration::from_nanos(500);
/// The overhead assumed until the solver finishes a run: about that of a slow Java program.
const INITIAL_OVERHEAD: Overhead =
    Overhead { startup: Duration::from_millis(150), per_case: Duration::from_millis(5) };

/// More than the large searches in the stored cases of a run.
const MAX_CACHED_COUNTS: usize = 1024;

/// Returns the number of states that a plain BFS visits on `case`.
pub fn count_bfs_states(case: &Case) -> u64 {
    // Timeouts, filters and statistics each ask for the count, and a large search takes milliseconds.
    static LARGE_COUNTS: LazyLock<Mutex<FxHashMap<Case, u64>>> = LazyLock::new(Mutex::default);
    if let Some(state_count) = lock_mutex(&LARGE_COUNTS).get(case) {
        return *state_count;
    }
    let state_count = bfs::search_all(case).state_count.into();
    if state_count > SMALL_SEARCH_MAX_STATES {
        let mut counts = lock_mutex(&LARGE_COUNTS);
        if counts.len() == MAX_CACHED_COUNTS {
            counts.clear();
        }
        counts.insert(case.clone(), state_count);
    }
    state_count
}

/// Returns the maximum of [`count_bfs_states`] over `cases`, or 0 if there are none.
pub fn get_max_state_count(cases: &[Case]) -> u64 {
    cases.iter().map(count_bfs_states).max().unwrap_or(0)
}

/// Returns whether any of `cases` has more than [`SMALL_SEARCH_MAX_STATES`] states.
pub fn has_large_search(cases: &[Case]) -> bool {
    cases.iter().any(|case| count_bfs_states(case) > SMALL_SEARCH_MAX_STATES)
}

/// Upper bounds on the time that a solver spends outside its search.
#[derive(Clone, Copy)]
struct Overhead {
    /// The duration of the fastest run so far.
    startup: Duration,
    /// The lowest mean time per case of any run so far.
    per_case: Duration,
}

/// Models the duration of a run as a startup time, plus a time per case, plus a time per state.
pub struct RuntimeEstimator {
    /// `None` until the solver has finished a run.
    overhead: Option<Overhead>,
    /// The highest time per state observed so far.
    time_per_state: Duration,
    /// The number of cases in the next run, if its batch may be split.
    run_size: usize,
    /// Whether a run longer than a standard file has failed, so that no later run may be as long.
    is_run_size_capped: bool,
    /// The highest peak memory, in bytes, among the runs that passed.
    pub peak_memory: Option<u64>,
}

impl Default for RuntimeEstimator {
    fn default() -> RuntimeEstimator {
        RuntimeEstimator {
            overhead: None,
            time_per_state: INITIAL_TIME_PER_STATE,
            run_size: usize::MAX,
            is_run_size_capped: false,
            peak_memory: None,
        }
    }
}

impl RuntimeEstimator {
    /// Predicts the duration of a run on `case_count` cases with `state_count` states in total.
    pub fn predict_time(&self, case_count: usize, state_count: u64) -> Duration {
        let Overhead { startup, per_case } = self.overhead.unwrap_or(INITIAL_OVERHEAD);
        // `startup` is the duration of a whole run, so it includes the first case.
        let case_time = per_case * case_count.saturating_sub(1) as u32;
        startup + case_time + self.time_per_state.mul_f64(state_count as f64)
    }

    /// Records a run on `case_count` cases that exited normally after `time`, whatever its output.
    pub fn record_overhead(&mut self, case_count: usize, time: Duration) {
        let Some(per_case) = time.checked_div(case_count as u32) else { return };
        let overhead = self.overhead.get_or_insert(Overhead { startup: time, per_case });
        overhead.startup = overhead.startup.min(time);
        overhead.per_case = overhead.per_case.min(per_case);
    }

    /// Records a run with correct answers. The time that the overhead does not explain is
    /// attributed to its `state_count` states, if those were counted.
    pub fn record_passed_run(
        &mut self,
        case_count: usize,
        state_count: Option<u64>,
        execution: &ExecutionResult,
    ) {
        self.peak_memory = self.peak_memory.max(execution.peak_memory);
        if let Some(state_count @ 1..) = state_count {
            let overhead_time = self.predict_time(case_count, 0) + JITTER;
            let search_time = execution.time.saturating_sub(overhead_time);
            self.time_per_state = self.time_per_state.max(search_time.div_f64(state_count as f64));
        }
    }

    /// Sizes the next run to stay well within `time_limit`, given that the last run passed
    /// `case_count` cases in `time`.
    pub fn adjust_run_size(&mut self, case_count: usize, time: Duration, time_limit: Duration) {
        let startup = self.overhead.unwrap_or(INITIAL_OVERHEAD).startup;
        let max_work_time = time_limit.saturating_sub(startup) / TIME_LIMIT_SAFETY_FACTOR;
        let target_time = startup + (TARGET_WORK_TIME + startup).min(max_work_time);
        let ideal_size = (case_count as f64 * target_time.div_duration_f64(time)) as usize;
        let run_size = if time > target_time {
            ideal_size.clamp(1, case_count)
        } else {
            // Cases vary in cost, so a fast run at most doubles its size. It never lowers the size,
            // because it may have had few cases.
            ideal_size.clamp(self.run_size, self.run_size.max(2 * case_count))
        };
        self.set_run_size(run_size);
    }

    /// Makes the next runs shorter than a failed run of `case_count` cases.
    pub fn reduce_run_size(&mut self, case_count: usize) {
        if case_count > MAX_STANDARD_FILE_CASES {
            self.is_run_size_capped = true;
            self.set_run_size(MAX_STANDARD_FILE_CASES);
        } else {
            self.set_run_size(case_count / 2);
        }
    }

    /// Returns the maximum number of cases in the next run of a batch that may be split.
    pub fn get_run_size(&self) -> usize {
        if self.is_run_size_capped {
            self.run_size.min(MAX_STANDARD_FILE_CASES)
        } else {
            self.run_size
        }
    }

    fn set_run_size(&mut self, run_size: usize) {
        if run_size != self.run_size {
            log_event!(
                old_size = self.run_size,
                new_size = run_size,
                is_capped = self.is_run_size_capped,
                "run size changed"
            );
            self.run_size = run_size;
        }
    }
}
