//! Triage step 2: shrinks a failure, and meanwhile probes the solver for known mistakes.

use std::sync::Arc;
use std::time::Duration;

use super::isolate::IsolatedFailure;
use super::predicate::{SHORT_TIME_BUDGET, SolverPredicate};
use super::reproducer::Reproducer;
use super::shrinker::Shrinker;
use super::{CaseFailure, ShrinkStatus, Triage};
use crate::diagnosis::SolverProfile;
use crate::judge::{Verdict, has_large_search};
use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;
use crate::util::parallel;

/// The number of extra runs in which a shrunk input must fail, to rule out a chance failure.
const VERIFICATION_RUN_COUNT: usize = 2;

/// The simplest known form of a failure, and how shrinking ended.
pub struct ShrunkFailure {
    pub failure: CaseFailure,
    pub status: ShrinkStatus,
}

impl Triage<'_> {
    /// Shrinks `isolated` and concurrently obtains the solver's profile.
    pub(super) fn shrink_failure(
        &self,
        isolated: &IsolatedFailure,
        triage_started_at: Duration,
    ) -> (ShrunkFailure, Arc<SolverProfile>) {
        let failure = &isolated.failure;
        let _span = enter_span!("shrink", case_count = failure.failed.cases.len());
        // For a hang, the timeouts during isolation count against the time budget.
        let started_at = if failure.signature.verdict == Verdict::TimeLimit {
            triage_started_at
        } else {
            self.judge.scheduler.now()
        };
        let probe_solver = || self.get_profile_within_budget(failure, started_at);
        let shrink_input = || {
            if isolated.is_flaky {
                ShrunkFailure { failure: failure.clone(), status: ShrinkStatus::Flaky }
            } else {
                self.run_shrinker(failure, started_at)
            }
        };
        let (profile, shrunk) = parallel::join_tasks(self.options.jobs, probe_solver, shrink_input);
        (shrunk, profile)
    }

    /// Returns the solver's profile. If `failure` is a timeout, probing has a time budget from
    /// `started_at`: a short one for a solver that hangs, and zero for one that is only slow.
    fn get_profile_within_budget(
        &self,
        failure: &CaseFailure,
        started_at: Duration,
    ) -> Arc<SolverProfile> {
        let is_timeout = failure.failed.verdict == Verdict::TimeLimit;
        let budget =
            if self.may_be_only_slow(failure) { Duration::ZERO } else { SHORT_TIME_BUDGET };
        let should_stop = || {
            self.cancellation.is_cancelled()
                || is_timeout && self.judge.scheduler.now() >= started_at + budget
        };
        self.get_profile(CancellationToken(&should_stop))
    }

    /// Returns whether `failure` is a timeout on cases that may need the whole time limit even if
    /// the solver does not hang.
    fn may_be_only_slow(&self, failure: &CaseFailure) -> bool {
        let cases = &failure.failed.cases;
        failure.failed.verdict == Verdict::TimeLimit
            && (self.judge.compute_hang_timeout(cases).is_none()
                || cases.len() > 1 && has_large_search(cases))
    }

    /// Shrinks the input of `initial`, within a time budget that counts from `started_at`.
    fn run_shrinker(&self, initial: &CaseFailure, started_at: Duration) -> ShrunkFailure {
        if self.options.verdict_only || self.may_be_only_slow(initial) {
            return ShrunkFailure { failure: initial.clone(), status: ShrinkStatus::Skipped };
        }
        let reproducer = Reproducer::for_shrinking(self, &initial.signature);
        let mut predicate = SolverPredicate::new(reproducer, initial.clone(), started_at);
        let shrinker = Shrinker::new();

        let input = shrinker.drop_cases(initial.failed.cases.clone(), &mut predicate);
        if input.len() == 1 {
            predicate.enable_batching_if_sound();
        }
        let before_tiny_cases = predicate.best_failure().clone();
        let input = shrinker.try_tiny_cases(input, &mut predicate);
        // The predicate may have accepted tiny cases that the shrinker then found to be no simpler.
        if input == before_tiny_cases.failed.cases {
            predicate.set_best_failure(before_tiny_cases);
        }
        let input = shrinker.shrink_input(input, &mut predicate);
        if reproducer.verdict == Verdict::WrongAnswer && input.len() == 1 {
            let profile = self.get_profile(self.cancellation);
            shrinker.restart_from_cases(input, &profile.failed_probes, &mut predicate);
        }

        let status = predicate.get_status();
        let failure = predicate.into_best_failure();
        // A time or memory failure is rerun in the confirmation step instead.
        let is_flaky = !reproducer.verdict.is_resource_limit()
            && (0..VERIFICATION_RUN_COUNT).any(|_| reproducer.is_refuted_by(&failure.failed.cases));
        if is_flaky {
            ShrunkFailure { failure: initial.clone(), status: ShrinkStatus::Inconclusive }
        } else {
            ShrunkFailure { failure, status }
        }
    }
}
