//! Triage step 4: explains a confirmed failure and builds its finding.

use super::isolate::IsolatedFailure;
use super::reproducer::Reproducer;
use super::shrink::ShrunkFailure;
use super::shrinker::shift_away_from_exit;
use super::{CaseFailure, Finding, Triage, TriageRequest};
use crate::corpus::curated;
use crate::diagnosis::{Explanation, SolverProfile, explain_failure};
use crate::util::log::enter_span;

impl Triage<'_> {
    /// Explains `confirmed` with the help of `profile`, and returns its finding.
    pub(super) fn diagnose_failure(
        &self,
        request: &TriageRequest,
        isolated: &IsolatedFailure,
        confirmed: ShrunkFailure,
        profile: &SolverProfile,
    ) -> Finding {
        let _span = enter_span!("diagnose", shrink_status = ?confirmed.status);
        let failure = confirmed.failure;
        let explanation = if self.options.verdict_only {
            Explanation::default()
        } else {
            let prober = self.create_prober(self.cancellation);
            explain_failure(&prober, profile, &failure.failed, failure.case_index)
        };
        Finding {
            solver: self.judge.executor.name(),
            build_command: self.judge.executor.build_command().map(String::from),
            limits: self.judge.limits,
            scope: request.scope,
            origin: (request.origin)(isolated.original_index),
            fails_alone: isolated.get_single_case_index().is_some()
                && failure.failed.cases.len() == 1,
            shrink_status: confirmed.status,
            needs_snake_on_exit: self.needs_snake_on_exit(&failure, &explanation),
            explanation,
            is_internal_error: self.options.is_builtin_solver,
            signature: failure.signature,
            failing_case_index: failure.case_index,
            failed: failure.failed,
        }
    }

    /// Returns whether `failure` occurs only when the snake starts on the exit.
    ///
    /// A known mistake in `explanation` decides this. Otherwise the failure must disappear when its
    /// case is shifted off the exit, and must not occur on the curated cases with a free exit.
    fn needs_snake_on_exit(&self, failure: &CaseFailure, explanation: &Explanation) -> bool {
        if let Some(cause) = &explanation.cause {
            return cause.mistake.needs_snake_on_exit();
        }
        let [case] = &failure.failed.cases[..] else { return false };
        if !case.starts_on_exit() || self.options.verdict_only {
            return false;
        }
        let mut inputs: Vec<_> = shift_away_from_exit(case).map(|shifted| vec![shifted]).collect();
        inputs.push(curated::DISTINGUISHING.get_allowed_cases(true));
        let reproducer = Reproducer::for_signature(self, &failure.signature);
        reproducer.find_first_failure(inputs).is_none() && !self.cancellation.is_cancelled()
    }
}
