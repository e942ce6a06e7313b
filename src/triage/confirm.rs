//! Triage step 3: confirms a time or memory failure under the full limits.

use super::shrink::ShrunkFailure;
use super::{CaseFailure, ShrinkStatus, Triage, TriageRequest};
use crate::executor::ExecutionError;
use crate::judge::{TestResult, Verdict};
use crate::util::log::enter_span;

pub enum Confirmation {
    Confirmed(Box<ShrunkFailure>),
    /// The shrunk input did not fail, and a larger one could only repeat an earlier finding.
    Duplicate,
    /// Even the original input did not fail with the same verdict. Holds its result.
    NotReproduced(Box<TestResult>),
}

impl Triage<'_> {
    /// Confirms `shrunk`. Only a time or memory failure needs a run for that.
    ///
    /// A smaller input may be within the limit while a larger one exceeds it, so this falls back to
    /// `isolated` and then to the original input of `request`.
    pub(super) fn confirm_failure(
        &self,
        request: &TriageRequest,
        isolated: &CaseFailure,
        shrunk: ShrunkFailure,
    ) -> Result<Confirmation, ExecutionError> {
        let original = &request.failure;
        let verdict = original.signature.verdict;
        let _span = enter_span!("confirm", ?verdict);
        if !verdict.is_resource_limit() {
            return Ok(Confirmation::Confirmed(Box::new(shrunk)));
        }

        let mut current = &shrunk.failure.failed;
        let mut status = shrunk.status;
        loop {
            let test = current.as_test();
            match self.judge.confirm_failure(verdict, test, request.scope, self.cancellation)? {
                TestResult::Failed(failed) if failed.verdict == verdict => {
                    let failure = CaseFailure::from_abnormal_exit(failed);
                    let confirmed = ShrunkFailure { failure, status };
                    return Ok(Confirmation::Confirmed(Box::new(confirmed)));
                }
                result if current.cases == original.failed.cases => {
                    return Ok(Confirmation::NotReproduced(Box::new(result)));
                }
                _ => {}
            }
            if self.find_reported_severity(&isolated.signature).is_some() {
                return Ok(Confirmation::Duplicate);
            }
            current = if current.cases == isolated.failed.cases {
                &original.failed
            } else {
                &isolated.failed
            };
            let is_slow_file = verdict == Verdict::TimeLimit && current.cases.len() > 1;
            status = if is_slow_file { ShrinkStatus::Skipped } else { ShrinkStatus::Inconclusive };
        }
    }
}
