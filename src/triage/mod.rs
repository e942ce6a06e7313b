//! Turns a failed run into a finding in four steps: isolate, shrink, confirm and diagnose.

mod confirm;
mod diagnose;
mod finding;
mod isolate;
mod oracle_check;
mod predicate;
mod reproducer;
mod shrink;
mod shrinker;
mod signature;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use confirm::Confirmation;
pub use finding::{CaseOrigin, Finding, Severity, ShrinkStatus};
use rustc_hash::FxHashSet;
pub use signature::{CaseFailure, FailureKey, Signature};

use crate::diagnosis::{Prober, SolverProfile, diagnose_solver};
use crate::executor::ExecutionError;
use crate::judge::{FailedRun, Judge, LimitScope, TestResult};
use crate::puzzle::case::Case;
use crate::puzzle::solvers::astar;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel::{self, lock_mutex};

#[derive(Clone, Copy)]
pub struct TriageOptions {
    /// Computes the expected answers.
    pub oracle: fn(&Case) -> i32,
    /// Whether the solver under test is one of holedox's correct built-in solvers.
    pub is_builtin_solver: bool,
    /// Whether a failure is only confirmed, and neither shrunk nor diagnosed.
    pub verdict_only: bool,
    /// Overrides the default time budgets for shrinking.
    pub shrink_time: Option<Duration>,
    pub jobs: NonZeroUsize,
    /// Whether cases with the snake on the exit are forbidden.
    pub exit_free: bool,
}

impl Default for TriageOptions {
    fn default() -> TriageOptions {
        TriageOptions {
            oracle: astar::solve,
            is_builtin_solver: false,
            verdict_only: false,
            shrink_time: None,
            jobs: parallel::get_core_count(),
            exit_free: false,
        }
    }
}

/// A provisional failure to triage.
pub struct TriageRequest<'a> {
    pub failure: CaseFailure,
    pub scope: LimitScope,
    /// Returns the origin of the case at the given index in the failed run.
    pub origin: &'a dyn Fn(usize) -> CaseOrigin,
}

pub enum TriageResult {
    Confirmed {
        /// `None` if the bug already has a finding, or if there is too little evidence for one.
        finding: Option<Box<Finding>>,
        /// The index in the original run of the case that fails alone, if there is one.
        failing_case_index: Option<usize>,
    },
    /// The failure did not recur. Holds the result of the confirmation run instead.
    NotReproduced(Box<TestResult>),
}

/// The properties of a wrong answer that are known without another run. Only one wrong answer of
/// each class is triaged.
#[derive(PartialEq, Eq, Hash)]
struct MismatchClass {
    signature: Signature,
    starts_on_exit: bool,
    /// The known mistake that the case would trigger alone, which stale state from earlier cases
    /// may mask.
    predicted_mistake: Option<&'static str>,
}

/// Triages the failures of one solver, and remembers them to avoid duplicate findings.
pub struct Triage<'a> {
    judge: &'a Judge<'a>,
    options: TriageOptions,
    cancellation: CancellationToken<'a>,
    cached_profile: Mutex<Option<Arc<SolverProfile>>>,
    /// The signatures of all findings so far, with the severity of each.
    reported_signatures: Vec<(Signature, Severity)>,
    /// The classes that [`Triage::find_new_failures`] has already returned.
    seen_mismatch_classes: FxHashSet<MismatchClass>,
}

impl<'a> Triage<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        options: TriageOptions,
        cancellation: CancellationToken<'a>,
    ) -> Self {
        Triage {
            judge,
            options,
            cancellation,
            cached_profile: Mutex::default(),
            reported_signatures: Vec::new(),
            seen_mismatch_classes: FxHashSet::default(),
        }
    }

    /// Isolates, shrinks, confirms and diagnoses the failure in `request`.
    ///
    /// Calls `on_new_failure` before shrinking, unless the failure is a duplicate or still needs
    /// confirmation.
    pub fn triage_failure(
        &mut self,
        request: TriageRequest,
        on_new_failure: &mut dyn FnMut(&CaseOrigin),
    ) -> Result<TriageResult, ExecutionError> {
        let started_at = self.judge.scheduler.now();
        let isolated = self.isolate_failure(&request.failure);
        let failing_case_index = isolated.get_single_case_index();
        let no_finding = TriageResult::Confirmed { finding: None, failing_case_index };
        if self.is_duplicate(&isolated.failure, request.scope) || isolated.is_spurious() {
            return Ok(no_finding);
        }
        if !request.failure.signature.verdict.is_resource_limit() {
            on_new_failure(&(request.origin)(isolated.original_index));
        }

        let (shrunk, profile) = self.shrink_failure(&isolated, started_at);
        let confirmed = match self.confirm_failure(&request, &isolated.failure, shrunk)? {
            Confirmation::Confirmed(confirmed) => *confirmed,
            Confirmation::Duplicate => return Ok(no_finding),
            Confirmation::NotReproduced(result) => return Ok(TriageResult::NotReproduced(result)),
        };
        let finding = self.diagnose_failure(&request, &isolated, confirmed, &profile);

        self.record_signatures(&finding);
        // Shrinking dropped the name of a known mistake, which may still need a finding of its own.
        if finding.signature != isolated.failure.signature {
            self.seen_mismatch_classes
                .retain(|class| class.signature != isolated.failure.signature);
        }
        Ok(TriageResult::Confirmed {
            failing_case_index: failing_case_index.filter(|_| finding.fails_alone),
            finding: Some(Box::new(self.cross_check_oracle(finding))),
        })
    }

    /// Returns the failures in `failed` that need triage.
    ///
    /// An abnormal exit is one failure. Incorrect output gives one for each new [`MismatchClass`],
    /// and those with the snake on the exit come last.
    pub fn find_new_failures(&mut self, failed: &FailedRun) -> Vec<CaseFailure> {
        if !failed.verdict.is_output_mismatch() {
            return vec![CaseFailure::from_abnormal_exit(failed.clone())];
        }
        let profile = self.get_profile(self.cancellation);
        let mut mismatches = signature::find_mismatches(failed, &profile);
        mismatches.sort_by_key(|mismatch| failed.cases[mismatch.case_index].starts_on_exit());

        let mut new_failures = Vec::new();
        for mismatch in mismatches {
            let case = &failed.cases[mismatch.case_index];
            let class = MismatchClass {
                signature: mismatch.signature.clone(),
                starts_on_exit: case.starts_on_exit(),
                predicted_mistake: profile.predict_mistake(case).map(|cause| cause.mistake.name),
            };
            if self.seen_mismatch_classes.insert(class) {
                new_failures.push(CaseFailure::from_mismatch(failed.clone(), mismatch));
            }
        }
        new_failures
    }

    /// Returns whether an earlier finding has the signature of `failure` and is at least as severe.
    fn is_duplicate(&self, failure: &CaseFailure, scope: LimitScope) -> bool {
        self.find_reported_severity(&failure.signature)
            .is_some_and(|reported| reported <= Severity::from_run(&failure.failed, scope))
    }

    /// Returns the severity of the most severe earlier finding with `signature`.
    fn find_reported_severity(&self, signature: &Signature) -> Option<Severity> {
        self.reported_signatures
            .iter()
            .filter(|(reported, _)| reported == signature)
            .map(|&(_, severity)| severity)
            .min()
    }

    fn record_signatures(&mut self, finding: &Finding) {
        for signature in finding.signatures() {
            self.reported_signatures.push((signature, finding.severity()));
        }
    }

    fn create_prober<'b>(&'b self, cancellation: CancellationToken<'b>) -> Prober<'b> {
        let TriageOptions { jobs, exit_free, .. } = self.options;
        Prober { judge: self.judge, jobs, exit_free, cancellation }
    }

    /// Returns the solver's profile, probing the solver on the first call. A profile that
    /// `cancellation` left incomplete is not cached.
    fn get_profile(&self, cancellation: CancellationToken) -> Arc<SolverProfile> {
        if self.options.is_builtin_solver || self.options.verdict_only {
            return Arc::default();
        }
        let mut cached_profile = lock_mutex(&self.cached_profile);
        if let Some(profile) = &*cached_profile {
            return Arc::clone(profile);
        }
        let prober = self.create_prober(cancellation);
        let profile = Arc::new(self.judge.scheduler.run_exclusive(|| diagnose_solver(&prober)));
        if !cancellation.is_cancelled() {
            *cached_profile = Some(Arc::clone(&profile));
        }
        profile
    }
}
