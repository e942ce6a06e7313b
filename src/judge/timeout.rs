//! Computes adaptive timeouts from the predicted duration of a run.

use std::time::Duration;

use super::estimator::JITTER;
use super::{Judge, LimitScope, MAX_STANDARD_FILE_CASES, count_bfs_states, has_large_search};
use crate::puzzle::case::Case;
use crate::util::log::log_event;

/// The predicted duration of a run, and the number of search states that it is based on.
#[derive(Clone, Copy)]
struct Prediction {
    state_count: u64,
    time: Duration,
}

impl Prediction {
    /// Returns a generous timeout, because a false timeout triggers several confirmation runs.
    fn to_timeout(self) -> Duration {
        4 * self.time + 8 * JITTER
    }

    /// Returns a tight timeout, because shrinking a hang waits this long at every step.
    fn to_hang_timeout(self) -> Duration {
        2 * self.time + JITTER
    }
}

impl Judge<'_> {
    /// Returns a generous timeout for a run on `cases`, at most the time limit.
    pub fn compute_timeout(&self, cases: &[Case]) -> Duration {
        self.compute_scoped_timeout(cases, LimitScope::Case)
    }

    /// Returns a generous timeout for a run on `cases`. It exceeds the time limit only for a
    /// sequence of several cases, which has a limit per case but must not be split.
    pub(super) fn compute_scoped_timeout(&self, cases: &[Case], scope: LimitScope) -> Duration {
        let prediction = self.predict_run(cases);
        let may_exceed_limit = scope == LimitScope::Sequence && cases.len() > 1;
        let timeout = match prediction {
            Some(prediction) if may_exceed_limit => prediction.to_timeout(),
            Some(prediction) => prediction.to_timeout().min(self.limits.time),
            None => self.limits.time,
        };
        log_event!(
            case_count = cases.len(),
            state_count = prediction.map(|prediction| prediction.state_count),
            predicted_time = ?prediction.map(|prediction| prediction.time),
            ?timeout,
            "timeout"
        );
        timeout
    }

    /// Returns a short timeout after which a run on `cases` has probably hung. Returns `None` if
    /// there is no prediction, or if the run may use much of the time limit without hanging.
    pub fn compute_hang_timeout(&self, cases: &[Case]) -> Option<Duration> {
        let prediction = self.predict_run(cases)?;
        let uncapped_timeout = prediction.to_hang_timeout();
        let is_single_small_search = cases.len() == 1 && !has_large_search(cases);
        let can_detect_hang = uncapped_timeout < self.limits.time / 2 || is_single_small_search;
        let timeout = can_detect_hang.then(|| uncapped_timeout.min(self.limits.time));
        log_event!(
            case_count = cases.len(),
            state_count = prediction.state_count,
            predicted_time = ?prediction.time,
            ?timeout,
            "hang timeout"
        );
        timeout
    }

    fn predict_run(&self, cases: &[Case]) -> Option<Prediction> {
        let state_count = self.count_total_states(cases)?;
        let time = self.lock_estimator().predict_time(cases.len(), state_count);
        Some(Prediction { state_count, time })
    }

    /// Returns the total number of BFS states in `cases`. Returns `None` where counting would slow
    /// down a fast solver: for an executor without limits, and for a long batch.
    pub(super) fn count_total_states(&self, cases: &[Case]) -> Option<u64> {
        let should_count = self.executor.has_limits() && cases.len() <= MAX_STANDARD_FILE_CASES;
        should_count.then(|| cases.iter().map(count_bfs_states).sum())
    }
}
