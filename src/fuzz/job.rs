//! A job: the cases of one batch that one solver still has to run.

use std::sync::Arc;

use itertools::{Itertools, izip};

use super::batch::{Batch, BuildSelection};
use super::statistics::CaseStatistics;
use crate::judge::{LimitScope, TestInput};
use crate::puzzle::case::Case;

/// The build that a job runs next. A job moves to `SanitizedBuild` when it passes `JudgeBuild`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    JudgeBuild,
    SanitizedBuild,
}

#[derive(Clone)]
pub struct Job<'a> {
    pub batch: Arc<Batch<'a>>,
    pub solver_index: usize,
    pub scope: LimitScope,
    pub stage: Stage,
    pub cases: Vec<Case>,
    pub expected_answers: Vec<i32>,
    /// The index of each case in `batch`.
    pub batch_indices: Vec<usize>,
    /// The cases before this batch index are in the statistics already, although they may run again.
    pub first_uncounted_index: usize,
}

impl<'a> Job<'a> {
    /// Returns a job without cases, for the first solver.
    pub fn new(batch: Arc<Batch<'a>>) -> Job<'a> {
        let stage = match batch.builds {
            BuildSelection::Sanitized => Stage::SanitizedBuild,
            _ => Stage::JudgeBuild,
        };
        Job {
            scope: batch.scope,
            batch,
            solver_index: 0,
            stage,
            cases: Vec::new(),
            expected_answers: Vec::new(),
            batch_indices: Vec::new(),
            first_uncounted_index: 0,
        }
    }

    pub fn as_test(&self) -> TestInput<'_> {
        (&self.cases, &self.expected_answers)
    }

    /// Keeps the cases for which `predicate`, given the index in this job and the case, returns true.
    pub fn retain_cases(&mut self, predicate: impl Fn(usize, &Case) -> bool) {
        let rows = izip!(
            self.cases.drain(..),
            self.expected_answers.drain(..),
            self.batch_indices.drain(..)
        );
        let retained = rows.enumerate().filter(|(index, (case, ..))| predicate(*index, case));
        (self.cases, self.expected_answers, self.batch_indices) =
            retained.map(|(_, row)| row).multiunzip();
    }

    /// Returns the statistics of the first `case_count` cases. A case counts only once, however many
    /// solvers and builds run it.
    pub fn collect_statistics(&self, case_count: usize) -> CaseStatistics {
        let mut statistics = CaseStatistics::default();
        if self.solver_index > 0 || self.stage == Stage::SanitizedBuild {
            return statistics;
        }
        let rows = izip!(&self.cases, &self.expected_answers, &self.batch_indices);
        for (case, &answer, &batch_index) in rows.take(case_count) {
            if batch_index >= self.first_uncounted_index {
                statistics.record_case(case, answer, &self.batch.source, batch_index);
            }
        }
        statistics
    }
}
