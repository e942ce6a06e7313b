//! The result of a fuzzing run. Only this module decides whether a run passed.

use std::path::PathBuf;
use std::time::Duration;

use super::batch::{Batch, BatchSource};
use super::statistics::{CaseStatistics, Coverage};
use crate::triage::Finding;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FuzzOutcome {
    Passed,
    Failed,
    Undecided(UndecidedReason),
}

/// Why a run without findings does not count as a pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UndecidedReason {
    #[error("the run was interrupted")]
    Interrupted,
    /// The solver could not be built or started.
    #[error("{0}")]
    ExecutionFailed(String),
    /// An input file could not be used. Holds the first such error.
    #[error("not all of the input could be used; fix or remove the invalid file: {0}")]
    Unreadable(String),
    /// Holds the number of cases that ran.
    #[error(
        "--time ended the run after {0} cases, before all required checks were done; raise --time, or omit it"
    )]
    TimeBudgetExceeded(u64),
    #[error("there was no case to run")]
    NoCases,
    #[error("no new case ran; raise --cases, so that each shard gets some")]
    NoNewCases,
}

impl FuzzOutcome {
    pub fn name(&self) -> &'static str {
        match self {
            FuzzOutcome::Passed => "passed",
            FuzzOutcome::Failed => "failed",
            FuzzOutcome::Undecided(_) => "undecided",
        }
    }
}

#[derive(Default)]
pub struct FuzzSummary {
    pub statistics: CaseStatistics,
    /// One finding for each fault, the most severe first.
    pub findings: Vec<Finding>,
    /// The first error that left a case without a verdict.
    pub undecided_reason: Option<UndecidedReason>,
    /// The number of input files that could not be used.
    pub unreadable_count: usize,
    /// Whether every batch ran to completion.
    pub is_complete: bool,
    pub has_skipped_required_batch: bool,
    /// Whether the run replayed stored cases, so that it can pass without generating any.
    pub is_replay: bool,
    /// The files that were too long for one run, so that no limit applied to them as a whole.
    pub split_files: Vec<PathBuf>,
    /// The number of cases on which the sanitized build ran out of time or memory.
    pub unsanitized_count: usize,
    /// Whether a run failed beside another and passed alone.
    pub has_interfered: bool,
    /// The time of each file that passed as a whole.
    pub file_times: Vec<(PathBuf, Duration)>,
    pub peak_memory: Option<u64>,
    /// The time from the start to the first failure, before any shrinking.
    pub time_to_first_failure: Option<Duration>,
    /// The time that triage spent waiting for the sanitized build.
    pub build_wait_time: Duration,
    pub elapsed: Duration,
}

impl FuzzSummary {
    /// Adds the completed cases of `batch`.
    pub(super) fn record_batch(
        &mut self,
        batch: &Batch,
        statistics: CaseStatistics,
        unsanitized_count: usize,
    ) {
        self.statistics.merge_with(statistics);
        self.unsanitized_count += unsanitized_count;
        if let BatchSource::Stored { path, case_offset: 1.., .. } = &batch.source
            && !self.split_files.contains(path)
        {
            self.split_files.push(path.clone());
        }
    }

    /// Inserts `finding`, replacing less severe findings of the same fault. Returns false, and changes
    /// nothing, if the fault already has a finding that is at least as severe.
    pub(super) fn insert_finding(&mut self, finding: &Finding) -> bool {
        let precedes = |other: &Finding| other.severity() <= finding.severity();
        if self.findings.iter().any(|other| other.is_same_fault(finding) && precedes(other)) {
            return false;
        }
        self.findings.retain(|other| !other.is_same_fault(finding));
        self.findings.insert(self.findings.partition_point(precedes), finding.clone());
        true
    }

    /// Returns the coverage of the new cases, or of all cases of a replay.
    pub fn get_coverage(&self) -> Coverage {
        let mut coverage = self.statistics.new.clone();
        if self.is_replay {
            coverage.merge_with(&self.statistics.stored);
        }
        coverage
    }

    pub fn outcome(&self) -> FuzzOutcome {
        if !self.findings.is_empty() {
            return FuzzOutcome::Failed;
        }
        let case_count = self.statistics.case_count();
        let reason = match &self.undecided_reason {
            Some(reason) => reason.clone(),
            None if self.has_skipped_required_batch => {
                UndecidedReason::TimeBudgetExceeded(case_count)
            }
            None if self.statistics.new.count == 0 && !self.is_replay => {
                UndecidedReason::NoNewCases
            }
            None if case_count == 0 => UndecidedReason::NoCases,
            None => return FuzzOutcome::Passed,
        };
        FuzzOutcome::Undecided(reason)
    }
}
