//! Defines failure signatures, which constrain shrinking and deduplicate findings.

use std::cmp::Ordering;

use crate::diagnosis::SolverProfile;
use crate::executor::{ExitKind, SourceLocation};
use crate::judge::{FailedRun, Verdict, find_mismatched_indices};
use crate::puzzle::case::UNREACHABLE;
use crate::puzzle::format::parse_aligned_answers;

/// Identifies a bug: two failures with equal signatures are assumed to have the same cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub verdict: Verdict,
    pub key: FailureKey,
}

/// The most specific known property of a failure, besides its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FailureKey {
    /// The name of a known mistake.
    Cause(&'static str),
    /// The source line that a diagnostic points to.
    Location(SourceLocation),
    /// How the actual answer compares with the expected one, with -1 as the largest value. `Equal`
    /// means that the answer is badly formatted or cannot be parsed.
    Answer(Ordering),
    /// How the process ended, including its signal or exit code.
    Exit(ExitKind),
}

/// A failed run, with the case that the failure is attributed to.
#[derive(Clone, Debug)]
pub struct CaseFailure {
    pub failed: FailedRun,
    /// An index into `failed.cases`.
    pub case_index: usize,
    pub signature: Signature,
}

impl CaseFailure {
    /// Attributes `failed` to its last case. The output cannot identify the case, because an
    /// abnormal exit loses buffered output.
    pub fn from_abnormal_exit(failed: FailedRun) -> CaseFailure {
        let verdict = failed.verdict;
        let key = if !verdict.is_resource_limit()
            && let Some(diagnostic) = &failed.execution.diagnostic
            && let Some(location) = &diagnostic.location
        {
            FailureKey::Location(location.clone())
        } else {
            FailureKey::Exit(failed.execution.exit_kind)
        };
        let case_index = failed.cases.len() - 1;
        CaseFailure { failed, case_index, signature: Signature { verdict, key } }
    }

    pub(super) fn from_mismatch(failed: FailedRun, mismatch: Mismatch) -> CaseFailure {
        CaseFailure { failed, case_index: mismatch.case_index, signature: mismatch.signature }
    }
}

/// A case with incorrect output in a run that exited normally.
pub(super) struct Mismatch {
    pub case_index: usize,
    pub signature: Signature,
}

/// Returns the mismatches in `failed`, in case order. A mismatch is keyed by its known mistake if
/// `profile` identifies one, and otherwise by its answer.
pub(super) fn find_mismatches(failed: &FailedRun, profile: &SolverProfile) -> Vec<Mismatch> {
    let stdout = &failed.execution.stdout;
    let actual_answers = parse_aligned_answers(stdout, failed.expected.len());
    let mismatched_indices = find_mismatched_indices(stdout, &failed.expected);

    let mut mismatches = Vec::new();
    for (case_index, cause) in profile.find_causes(failed).into_iter().enumerate() {
        let key = if let Some(cause) = cause {
            FailureKey::Cause(cause.mistake.name)
        } else if mismatched_indices.binary_search(&case_index).is_err() {
            continue;
        } else if let Some(actual) = actual_answers.get(case_index) {
            FailureKey::Answer(compare_answers(actual.answer, failed.expected[case_index]))
        } else {
            FailureKey::Answer(Ordering::Equal)
        };
        let signature = Signature { verdict: failed.verdict, key };
        mismatches.push(Mismatch { case_index, signature });
    }
    mismatches
}

/// Compares two answers, with [`UNREACHABLE`] greater than any move count.
fn compare_answers(actual: i32, expected: i32) -> Ordering {
    let to_sort_key = |answer: i32| (answer == UNREACHABLE, answer);
    to_sort_key(actual).cmp(&to_sort_key(expected))
}
