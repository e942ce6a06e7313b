//! Implements the shrinker's predicate by running the solver, and tracks the simplest failure.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::iter;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::reproducer::{Reproducer, Reproduction};
use super::shrinker::{Predicate, ShrinkCandidate};
use super::{CaseFailure, FailureKey, ShrinkStatus};
use crate::judge::{
    FailedRun, SMALL_SEARCH_MAX_STATES, Verdict, find_mismatched_indices, get_max_state_count,
    has_large_search,
};
use crate::puzzle::case::Case;
use crate::puzzle::format::parse_aligned_answers;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel::{self, lock_mutex};

/// The default time budget for shrinking one failure.
const TIME_BUDGET: Duration = Duration::from_secs(20);
/// The time budget where every attempt is slow, as for a hang or a large search. It also limits
/// the probing of a solver that hangs.
pub const SHORT_TIME_BUDGET: Duration = Duration::from_millis(1500);
/// Candidates share a process in batches, whose size doubles while none of them fails.
const INITIAL_BATCH_SIZE: usize = 8;
const MAX_BATCH_SIZE: usize = 128;
/// A batch of up to this many candidates saves too little, so they run individually.
const MAX_UNBATCHED_COUNT: usize = 2;
/// A large-search candidate is worth a run only if it keeps at most this fraction of the states.
const MAX_STATE_RATIO: f64 = 0.85;
/// Peak memory varies between runs, so a candidate must exceed the limit by a margin: the limit
/// divided by this.
const MEMORY_MARGIN_DIVISOR: u64 = 64;

/// A candidate that reproduced the failure.
struct FailingCandidate {
    /// The candidate's [`ShrinkCandidate::index`].
    index: usize,
    failure: CaseFailure,
}

/// A [`Predicate`] that accepts the inputs on which the solver reproduces a failure.
pub struct SolverPredicate<'a> {
    reproducer: Reproducer<'a>,
    /// The start of the time budget.
    started_at: Duration,
    /// The failure on the input that was accepted last.
    best_failure: CaseFailure,
    /// The state count of the largest search in `best_failure`.
    failing_state_count: u64,
    /// The state count of the largest search that is assumed not to fail.
    passing_state_count: u64,
    is_batching_enabled: bool,
    /// Hashes of the inputs that do not reproduce the failure.
    rejected_hashes: Mutex<FxHashSet<u64>>,
    /// Whether a candidate one step simpler than `best_failure` was skipped or had no clear result.
    has_undecided_candidate: AtomicBool,
}

impl<'a> SolverPredicate<'a> {
    pub fn new(reproducer: Reproducer<'a>, initial: CaseFailure, started_at: Duration) -> Self {
        SolverPredicate {
            reproducer,
            started_at,
            failing_state_count: get_max_state_count(&initial.failed.cases),
            passing_state_count: SMALL_SEARCH_MAX_STATES,
            best_failure: initial,
            is_batching_enabled: false,
            rejected_hashes: Mutex::default(),
            has_undecided_candidate: AtomicBool::new(false),
        }
    }

    pub fn best_failure(&self) -> &CaseFailure {
        &self.best_failure
    }

    pub fn into_best_failure(self) -> CaseFailure {
        self.best_failure
    }

    pub fn set_best_failure(&mut self, failure: CaseFailure) {
        self.failing_state_count = get_max_state_count(&failure.failed.cases);
        self.best_failure = failure;
        self.has_undecided_candidate.store(false, Relaxed);
    }

    /// Returns how shrinking ended, once the shrinker has returned.
    pub fn get_status(&self) -> ShrinkStatus {
        let is_exhausted = self.is_exhausted();
        if !is_exhausted && !self.has_undecided_candidate.load(Relaxed) {
            ShrinkStatus::Complete
        } else if self.reproducer.triage.cancellation.is_cancelled() {
            ShrinkStatus::Interrupted
        } else if self.is_large_search() {
            ShrinkStatus::LargeSearch
        } else if is_exhausted {
            ShrinkStatus::TimedOut
        } else {
            ShrinkStatus::Inconclusive
        }
    }

    /// Lets candidates share a process, if a preceding case does not change the failure. The best
    /// failure must have a single case.
    pub fn enable_batching_if_sound(&mut self) {
        self.is_batching_enabled = self.is_batching_sound();
    }

    fn is_batching_sound(&self) -> bool {
        // A preceding case cannot prevent a hang or an out-of-memory failure.
        if self.reproducer.verdict.is_resource_limit() {
            return true;
        }
        let triage = self.reproducer.triage;
        if self.is_large_search() || triage.get_profile(triage.cancellation).carries_state() {
            return false;
        }
        let cases = [Case::create_minimal(), self.best_failure.failed.cases[0].clone()];
        self.reproducer.try_reproduce(&cases, triage.cancellation).into_failure().is_some()
    }

    fn is_large_search(&self) -> bool {
        self.failing_state_count > SMALL_SEARCH_MAX_STATES
    }

    /// Runs `candidate` in a process of its own.
    fn test_candidate(
        &self,
        candidate: &ShrinkCandidate,
        cancellation: CancellationToken,
    ) -> Option<FailingCandidate> {
        match self.reproducer.try_reproduce(&candidate.cases, cancellation) {
            Reproduction::Reproduced(failure) if !self.is_within_memory_margin(&failure.failed) => {
                return Some(FailingCandidate { index: candidate.index, failure: *failure });
            }
            Reproduction::NotReproduced => self.reject_candidate(candidate),
            _ => self.has_undecided_candidate.store(true, Relaxed),
        }
        None
    }

    /// Returns whether `failed` exceeded the memory limit so narrowly that a rerun might pass.
    fn is_within_memory_margin(&self, failed: &FailedRun) -> bool {
        let limit = self.reproducer.triage.judge.limits.memory;
        let is_within_margin = |peak| peak <= limit + limit / MEMORY_MARGIN_DIVISOR;
        self.reproducer.verdict == Verdict::MemoryLimit
            && failed.execution.peak_memory.is_some_and(is_within_margin)
    }

    /// Returns the first failing candidate in `batch`. One shared run rejects all candidates that
    /// it answers correctly, and only the others run individually.
    fn test_batch(
        &self,
        batch: &[ShrinkCandidate],
        cancellation: CancellationToken,
    ) -> Option<FailingCandidate> {
        if batch.len() <= MAX_UNBATCHED_COUNT {
            return batch.iter().find_map(|candidate| self.test_candidate(candidate, cancellation));
        }
        let cases = batch.iter().map(|candidate| candidate.cases[0].clone()).collect_vec();
        let mismatched_indices = match self.reproducer.run_cases(&cases, cancellation) {
            Ok(None) => Vec::new(),
            Ok(Some(failed)) if self.can_attribute_failure(&failed) => {
                find_mismatched_indices(&failed.execution.stdout, &failed.expected)
            }
            _ => {
                let mut halves = batch.chunks(batch.len().div_ceil(2));
                return halves.find_map(|half| self.test_batch(half, cancellation));
            }
        };
        for (index, candidate) in batch.iter().enumerate() {
            if !mismatched_indices.contains(&index) {
                self.reject_candidate(candidate);
            } else if let Some(failing) = self.test_candidate(candidate, cancellation) {
                return Some(failing);
            }
        }
        None
    }

    /// Returns whether the output of `failed`, a run on a batch, shows which candidates may fail.
    /// That requires the target failure to be a wrong number, and a parsable answer for every case.
    fn can_attribute_failure(&self, failed: &FailedRun) -> bool {
        let case_count = failed.cases.len();
        failed.verdict == Verdict::WrongAnswer
            && self.reproducer.verdict == Verdict::WrongAnswer
            && self.best_failure.signature.key != FailureKey::Answer(Ordering::Equal)
            && parse_aligned_answers(&failed.execution.stdout, case_count).len() == case_count
    }

    /// Tests `candidates` sequentially, for a failure in a large search.
    ///
    /// Such a failure mostly depends on the state count, so this bisects on that count: a large
    /// candidate runs only if it drops cases, or has at least the geometric mean of the passing and
    /// failing counts and at most [`MAX_STATE_RATIO`] of the failing count.
    fn bisect_by_state_count(
        &mut self,
        candidates: impl Iterator<Item = ShrinkCandidate>,
    ) -> Option<FailingCandidate> {
        for candidate in candidates {
            let state_count = get_max_state_count(&candidate.cases);
            if self.is_exhausted() {
                break;
            }
            let min_state_count = (self.passing_state_count * self.failing_state_count).isqrt();
            let max_state_count = (self.failing_state_count as f64 * MAX_STATE_RATIO) as u64;
            let drops_cases = candidate.cases.len() < self.best_failure.failed.cases.len();
            let should_run = drops_cases
                || state_count <= SMALL_SEARCH_MAX_STATES
                || (min_state_count..=max_state_count).contains(&state_count);
            if !should_run {
                self.has_undecided_candidate.store(true, Relaxed);
                continue;
            }
            let failing =
                self.test_candidate(&candidate, CancellationToken(&|| self.is_exhausted()));
            if failing.is_some() {
                return failing;
            }
            if !drops_cases {
                self.passing_state_count = self.passing_state_count.max(state_count);
            }
        }
        None
    }

    /// Tests `candidates` in parallel, for a failure in a small search.
    fn test_in_parallel(
        &self,
        candidates: impl Iterator<Item = ShrinkCandidate> + Send,
    ) -> Option<FailingCandidate> {
        // A hang in a small search must not shrink into a large search that is only slow.
        let mut candidates = candidates.filter(|candidate| {
            let is_too_large =
                self.reproducer.verdict.is_resource_limit() && has_large_search(&candidate.cases);
            self.has_undecided_candidate.fetch_or(is_too_large, Relaxed);
            !is_too_large
        });
        let mut batch_size = if self.is_batching_enabled { INITIAL_BATCH_SIZE } else { 1 };
        let batches = iter::from_fn(|| {
            let batch = candidates.by_ref().take(batch_size).collect_vec();
            if self.is_batching_enabled {
                batch_size = (2 * batch_size).min(MAX_BATCH_SIZE);
            }
            (!batch.is_empty() && !self.is_exhausted()).then_some(batch)
        });
        let jobs = self.reproducer.triage.options.jobs;
        parallel::find_map_first(jobs, batches, |batch, is_superseded| {
            self.test_batch(&batch, CancellationToken(&|| is_superseded() || self.is_exhausted()))
        })
    }

    fn reject_candidate(&self, candidate: &ShrinkCandidate) {
        lock_mutex(&self.rejected_hashes).insert(hash_cases(&candidate.cases));
    }
}

impl Predicate for SolverPredicate<'_> {
    fn find_first_failing(
        &mut self,
        candidates: &mut (dyn Iterator<Item = ShrinkCandidate> + Send),
    ) -> Option<ShrinkCandidate> {
        let mut known_hashes = lock_mutex(&self.rejected_hashes).clone();
        let untested =
            candidates.filter(|candidate| known_hashes.insert(hash_cases(&candidate.cases)));
        let FailingCandidate { index, failure } = if self.is_large_search() {
            self.bisect_by_state_count(untested)?
        } else {
            self.test_in_parallel(untested)?
        };
        self.set_best_failure(failure);
        Some(ShrinkCandidate { index, cases: self.best_failure.failed.cases.clone() })
    }

    fn is_exhausted(&self) -> bool {
        let triage = self.reproducer.triage;
        let are_runs_slow = self.reproducer.verdict.is_resource_limit() || self.is_large_search();
        let default_budget = if are_runs_slow { SHORT_TIME_BUDGET } else { TIME_BUDGET };
        let budget = triage.options.shrink_time.unwrap_or(default_budget);
        triage.cancellation.is_cancelled()
            || triage.judge.scheduler.now() >= self.started_at + budget
    }
}

fn hash_cases(cases: &[Case]) -> u64 {
    FxBuildHasher.hash_one(cases)
}
