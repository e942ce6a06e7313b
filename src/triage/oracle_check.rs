//! Cross-checks the oracle against `naive`, so that an oracle bug is not attributed to the solver.

use std::slice;

use super::{Finding, Triage, TriageOptions, TriageRequest, TriageResult};
use crate::executor::FunctionExecutor;
use crate::judge::{Judge, LimitScope, TestResult, Verdict};
use crate::puzzle::solvers::naive;
use crate::util::cancellation::CancellationToken;

impl Triage<'_> {
    /// Returns `finding` if `naive` agrees with the oracle on its failing case. Otherwise returns a
    /// finding against the oracle, `astar`.
    pub(super) fn cross_check_oracle(&self, finding: Finding) -> Finding {
        // These verdicts do not depend on the expected answer, and `naive` is slow on the large
        // boards that they often need.
        if finding.verdict().is_resource_limit() || finding.verdict() == Verdict::RuntimeError {
            return finding;
        }
        let case = &finding.failed.cases[finding.failing_case_index];
        let oracle = FunctionExecutor(self.options.oracle);
        let judge = Judge::new(&oracle, self.judge.limits, self.judge.scheduler);
        let expected = [naive::solve(case)];
        let test = (slice::from_ref(case), &expected[..]);
        let result = judge.run_test(test, judge.limits.time, CancellationToken::NEVER);
        let Ok(TestResult::Failed(failed)) = result else { return finding };

        let options =
            TriageOptions { oracle: naive::solve, is_builtin_solver: true, ..self.options };
        let mut triage = Triage::new(&judge, options, self.cancellation);
        let request = TriageRequest {
            failure: triage.find_new_failures(&failed).remove(0),
            scope: LimitScope::Case,
            origin: &|_| finding.origin.clone(),
        };
        match triage.triage_failure(request, &mut |_| {}) {
            Ok(TriageResult::Confirmed { finding: Some(oracle_finding), .. }) => {
                Finding { solver: "astar".into(), ..*oracle_finding }
            }
            _ => unreachable!("a new wrong answer always produces a finding"),
        }
    }
}
