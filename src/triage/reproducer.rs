//! Checks whether the solver fails in the same way on another input.

use itertools::Itertools;

use super::signature::find_mismatches;
use super::{CaseFailure, FailureKey, Signature, Triage};
use crate::diagnosis::find_sanitizer_diagnostic;
use crate::executor::ExecutionError;
use crate::judge::{FailedRun, Verdict};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel;

/// Runs the solver on inputs and compares each result with a target failure.
#[derive(Clone, Copy)]
pub struct Reproducer<'a> {
    pub triage: &'a Triage<'a>,
    pub verdict: Verdict,
    /// The key that a failure must have, or `None` to accept any key.
    key: Option<&'a FailureKey>,
    /// Whether a wrong answer without a known mistake also matches, unless it has a finding.
    accepts_unnamed_answer: bool,
}

/// The result of one attempt to reproduce a failure.
pub enum Reproduction {
    Reproduced(Box<CaseFailure>),
    /// The solver passed, or failed in another way.
    NotReproduced,
    /// The run did not start, was cancelled or timed out.
    Unknown,
}

impl Reproduction {
    pub fn into_failure(self) -> Option<CaseFailure> {
        match self {
            Reproduction::Reproduced(failure) => Some(*failure),
            Reproduction::NotReproduced | Reproduction::Unknown => None,
        }
    }
}

impl<'a> Reproducer<'a> {
    /// Creates a reproducer that accepts any failure with `verdict`.
    pub fn for_verdict(triage: &'a Triage, verdict: Verdict) -> Self {
        Reproducer { triage, verdict, key: None, accepts_unnamed_answer: false }
    }

    /// Creates a reproducer that accepts only failures with `signature`.
    pub fn for_signature(triage: &'a Triage, signature: &'a Signature) -> Self {
        Reproducer {
            key: Some(&signature.key),
            ..Reproducer::for_verdict(triage, signature.verdict)
        }
    }

    /// Creates a reproducer for shrinking a failure with `signature`.
    ///
    /// The model of a known mistake may reproduce only some of the solver's wrong answers. So its
    /// name excludes a smaller case only if that case has another name or an earlier finding.
    pub fn for_shrinking(triage: &'a Triage, signature: &'a Signature) -> Self {
        let accepts_unnamed_answer = matches!(signature.key, FailureKey::Cause(_));
        Reproducer { accepts_unnamed_answer, ..Reproducer::for_signature(triage, signature) }
    }

    /// Runs `cases` in the build that can show the target verdict, and returns the run if it fails
    /// in any way. A hang gets a short timeout, because it is confirmed later.
    pub fn run_cases(
        &self,
        cases: &[Case],
        cancellation: CancellationToken,
    ) -> Result<Option<FailedRun>, ExecutionError> {
        let judge = self.triage.judge;
        let expected = cases.iter().map(self.triage.options.oracle).collect_vec();
        let test = (cases, &expected[..]);
        let timeout = match self.verdict {
            Verdict::UndefinedBehaviour => return judge.run_sanitized_test(test, cancellation),
            Verdict::TimeLimit => {
                judge.compute_hang_timeout(cases).ok_or(ExecutionError::Cancelled)?
            }
            _ => judge.compute_timeout(cases),
        };
        Ok(judge.run_test(test, timeout, cancellation)?.into_failure())
    }

    /// Runs `cases` and compares the result with the target failure.
    pub fn try_reproduce(&self, cases: &[Case], cancellation: CancellationToken) -> Reproduction {
        match self.run_cases(cases, cancellation) {
            Ok(Some(failed)) if failed.verdict == self.verdict => match self.match_key(failed) {
                Some(failure) => Reproduction::Reproduced(Box::new(failure)),
                None => Reproduction::NotReproduced,
            },
            Ok(Some(FailedRun { verdict: Verdict::TimeLimit, .. })) | Err(_) => {
                Reproduction::Unknown
            }
            Ok(_) => Reproduction::NotReproduced,
        }
    }

    /// Runs `cases`, and returns whether the run definitely did not show the target failure.
    pub fn is_refuted_by(&self, cases: &[Case]) -> bool {
        matches!(self.try_reproduce(cases, self.triage.cancellation), Reproduction::NotReproduced)
    }

    /// Runs `inputs` in parallel, and returns the index and failure of the first that reproduces
    /// the target failure.
    pub fn find_first_failure(&self, inputs: Vec<Vec<Case>>) -> Option<(usize, CaseFailure)> {
        let jobs = self.triage.options.jobs;
        let inputs = inputs.into_iter().enumerate();
        parallel::find_map_first(jobs, inputs, |(index, cases), is_superseded| {
            let should_stop = || self.triage.cancellation.is_cancelled() || is_superseded();
            let reproduction = self.try_reproduce(&cases, CancellationToken(&should_stop));
            Some((index, reproduction.into_failure()?))
        })
    }

    /// Returns whether a failure with `signature`, which has the target verdict, is the target.
    fn accepts_signature(&self, signature: &Signature) -> bool {
        let is_new_unnamed_answer = || {
            matches!(signature.key, FailureKey::Answer(ordering) if ordering.is_ne())
                && self.triage.find_reported_severity(signature).is_none()
        };
        self.key.is_none_or(|key| *key == signature.key)
            || self.accepts_unnamed_answer && is_new_unnamed_answer()
    }

    /// Returns the first failure in `failed` that has an accepted signature.
    fn match_key(&self, failed: FailedRun) -> Option<CaseFailure> {
        if self.verdict.is_output_mismatch() {
            let profile = self.triage.get_profile(self.triage.cancellation);
            let mismatch = find_mismatches(&failed, &profile)
                .into_iter()
                .find(|mismatch| self.accepts_signature(&mismatch.signature))?;
            return Some(CaseFailure::from_mismatch(failed, mismatch));
        }
        let mut failure = CaseFailure::from_abnormal_exit(failed);
        if let Some(FailureKey::Location(_)) = self.key {
            self.triage.add_crash_location(&mut failure);
        }
        self.accepts_signature(&failure.signature).then_some(failure)
    }
}

impl Triage<'_> {
    /// If `failure` is a crash without a source location, reruns it in the sanitized build and keys
    /// it by the location that this build reports.
    pub(super) fn add_crash_location(&self, failure: &mut CaseFailure) {
        let Signature { verdict: Verdict::RuntimeError, key: FailureKey::Exit(_) } =
            failure.signature
        else {
            return;
        };
        let prober = self.create_prober(self.cancellation);
        let profile = self.get_profile(self.cancellation);
        if let Some(diagnostic) = find_sanitizer_diagnostic(&prober, &profile, &failure.failed)
            && let Some(location) = diagnostic.location
        {
            failure.signature.key = FailureKey::Location(location);
        }
    }
}
