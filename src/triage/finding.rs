//! Defines the finding, which is the result of triage for one bug.

use std::path::PathBuf;

use itertools::Itertools;

use super::{FailureKey, Signature};
use crate::diagnosis::Explanation;
use crate::executor::{Limits, SourceLocation};
use crate::generate::CaseId;
use crate::judge::{FailedRun, LimitScope, MAX_STANDARD_FILE_CASES, Verdict, has_large_search};
use crate::puzzle::case::Case;

/// The source of a case.
#[derive(Clone, Debug)]
pub enum CaseOrigin {
    Generated(CaseId),
    /// The number of the case in the enumeration of all cases up to a size.
    Exhaustive(u64),
    /// The path of a file, and the number of the case in that file.
    Stored(PathBuf, usize),
    /// The name of a curated file, and the number of the case in that file.
    Curated(&'static str, usize),
}

/// How shrinking ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShrinkStatus {
    /// No input that is one step simpler fails in the same way.
    Complete,
    /// The failure needs a large search, where small steps are not worth their runs.
    LargeSearch,
    /// The time budget ran out.
    TimedOut,
    /// Shrinking was cancelled.
    Interrupted,
    /// Simpler inputs failed too narrowly to count, or their runs had no clear result.
    Inconclusive,
    /// The failure did not recur, so the input is the original one.
    Flaky,
    /// Shrinking was not attempted, as for a file that is too slow as a whole.
    Skipped,
}

/// A confirmed failure, with its simplest known input and its explanation.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The name of the solver.
    pub solver: String,
    pub build_command: Option<String>,
    pub limits: Limits,
    /// The unit that `limits` applied to.
    pub scope: LimitScope,
    pub signature: Signature,
    /// The run on the simplest input that was observed to fail.
    pub failed: FailedRun,
    /// The index of the failing case in `failed.cases`.
    pub failing_case_index: usize,
    /// The source of the failing case before shrinking.
    pub origin: CaseOrigin,
    /// Whether the case failed without any preceding case.
    pub fails_alone: bool,
    pub shrink_status: ShrinkStatus,
    pub explanation: Explanation,
    /// Whether the failure occurs only when the snake starts on the exit.
    pub needs_snake_on_exit: bool,
    /// Whether two of holedox's built-in solvers disagree.
    pub is_internal_error: bool,
}

/// The severity of a finding. The most severe compares lowest and is reported first.
///
/// Any finding but a `Rejected` one may mask a more severe one, so fuzzing continues after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// An online judge would reject the solver on an ordinary case.
    Rejected,
    /// The solver needs too much time or memory on a large search or a whole file.
    ResourceLimit,
    /// Undefined behaviour, which may be harmless on an online judge.
    UndefinedBehaviour,
    /// The snake starts on the exit, which never happens in the original judge's data.
    SnakeOnExit,
}

impl Severity {
    /// Returns the severity of `failed`, a run whose limits applied to `scope`.
    pub fn from_run(failed: &FailedRun, scope: LimitScope) -> Severity {
        let FailedRun { verdict, cases, .. } = failed;
        let is_multi_case_file = scope == LimitScope::File && cases.len() > 1;
        if verdict.is_resource_limit() && (is_multi_case_file || has_large_search(cases)) {
            Severity::ResourceLimit
        } else if *verdict == Verdict::UndefinedBehaviour {
            Severity::UndefinedBehaviour
        } else if cases.last().is_some_and(Case::starts_on_exit) {
            Severity::SnakeOnExit
        } else {
            Severity::Rejected
        }
    }
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        self.signature.verdict
    }

    /// Returns the ID that replays the failure, if a single generated case causes it.
    pub fn id(&self) -> Option<CaseId> {
        match self.origin {
            CaseOrigin::Generated(id) if self.fails_alone => Some(id),
            _ => None,
        }
    }

    /// Returns the name of the known mistake that explains the failure.
    pub fn cause(&self) -> Option<&'static str> {
        self.explanation.cause.as_ref().map(|cause| cause.mistake.name)
    }

    /// Returns the source line that the explanation's diagnostic points to.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.explanation.diagnostic.as_ref()?.location.as_ref()
    }

    /// Returns whether the solver may be correct, and only needs too much for large searches or files.
    pub fn is_inefficiency(&self) -> bool {
        self.severity() == Severity::ResourceLimit
            && self.cause().is_none()
            && self.location().is_none()
    }

    /// Returns the severity. An internal error or a flaky failure is always the most severe.
    pub fn severity(&self) -> Severity {
        if self.is_internal_error || self.shrink_status == ShrinkStatus::Flaky {
            Severity::Rejected
        } else {
            Severity::from_run(&self.failed, self.scope)
        }
    }

    /// Returns whether the solver fails only because the file is judged as a whole.
    pub fn has_file_scope(&self) -> bool {
        let max_case_count =
            if self.verdict().is_resource_limit() { 1 } else { MAX_STANDARD_FILE_CASES };
        self.scope == LimitScope::File && self.failed.cases.len() > max_case_count
    }

    /// Returns the source line whose undefined behaviour this finding already covers.
    ///
    /// One out-of-bounds index can cause a wrong answer, a crash or no symptom, and needs only one
    /// finding. A flaky or unshrunk finding covers a line only if it is a crash at that line.
    pub fn undefined_behaviour_location(&self) -> Option<&SourceLocation> {
        let is_shrunk = !matches!(self.shrink_status, ShrinkStatus::Flaky | ShrinkStatus::TimedOut);
        let is_keyed_by_location = matches!(self.signature.key, FailureKey::Location(_));
        self.location().filter(|_| is_shrunk || is_keyed_by_location)
    }

    /// Returns the signatures that this finding covers: that of undefined behaviour at
    /// [`Finding::undefined_behaviour_location`], if any, and `self.signature`.
    pub fn signatures(&self) -> impl Iterator<Item = Signature> {
        let undefined_behaviour = self.undefined_behaviour_location().map(|location| Signature {
            verdict: Verdict::UndefinedBehaviour,
            key: FailureKey::Location(location.clone()),
        });
        undefined_behaviour.into_iter().chain([self.signature.clone()])
    }

    /// Returns whether `other` reports the same bug in the same solver. Two findings that both have
    /// a known mistake as their cause match only by that or by `signature`, never by a shared source line.
    pub fn is_same_fault(&self, other: &Finding) -> bool {
        if self.solver != other.solver {
            return false;
        }
        if self.cause().is_some() && other.cause().is_some() {
            return self.cause() == other.cause() || self.signature == other.signature;
        }
        self.signatures().any(|signature| other.signatures().contains(&signature))
    }
}
