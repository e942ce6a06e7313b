//! Counts of the cases that a run has covered.

use std::cmp::{max_by_key, min_by_key};
use std::collections::BTreeMap;

use super::batch::BatchSource;
use crate::puzzle::case::{Case, MAX_LENGTH, MAX_SIDE, UNREACHABLE};
use crate::triage::CaseOrigin;

/// The row count and the column count of a board.
type BoardSize = (u8, u8);

#[derive(Clone, Debug, Default)]
pub struct CaseStatistics {
    /// The generated or enumerated cases.
    pub new: Coverage,
    /// The cases from the corpus, the curated files and other files.
    pub stored: Coverage,
}

/// Counts of one population of cases.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub count: u64,
    pub family_counts: BTreeMap<&'static str, u64>,
    /// The smallest board and the largest, by area.
    pub board_size_range: Option<[BoardSize; 2]>,
    /// The number of cases with the maximum board size and the maximum snake length.
    pub full_size_count: u64,
    pub unreachable_count: u64,
    pub longest_answer: i32,
}

impl CaseStatistics {
    pub fn case_count(&self) -> u64 {
        self.new.count + self.stored.count
    }

    /// Counts `case`, which is at `batch_index` in `source` and has the expected `answer`.
    pub(super) fn record_case(
        &mut self,
        case: &Case,
        answer: i32,
        source: &BatchSource,
        batch_index: usize,
    ) {
        let coverage = if source.is_new() { &mut self.new } else { &mut self.stored };
        if let BatchSource::Generated(..) = source
            && let CaseOrigin::Generated(id) = source.get_origin(batch_index)
        {
            *coverage.family_counts.entry(id.family.name).or_default() += 1;
        }
        coverage.count += 1;
        let size = (case.rows(), case.cols());
        coverage.extend_size_range([size, size]);
        if size == (MAX_SIDE, MAX_SIDE) && case.snake().len() == usize::from(MAX_LENGTH) {
            coverage.full_size_count += 1;
        }
        coverage.unreachable_count += u64::from(answer == UNREACHABLE);
        coverage.longest_answer = coverage.longest_answer.max(answer);
    }

    pub(super) fn merge_with(&mut self, other: CaseStatistics) {
        self.new.merge_with(&other.new);
        self.stored.merge_with(&other.stored);
    }
}

impl Coverage {
    pub(super) fn merge_with(&mut self, other: &Coverage) {
        self.count += other.count;
        for (family, count) in &other.family_counts {
            *self.family_counts.entry(family).or_default() += count;
        }
        if let Some(range) = other.board_size_range {
            self.extend_size_range(range);
        }
        self.full_size_count += other.full_size_count;
        self.unreachable_count += other.unreachable_count;
        self.longest_answer = self.longest_answer.max(other.longest_answer);
    }

    /// Of two boards with the same area, the one that was seen first stays.
    fn extend_size_range(&mut self, [new_min, new_max]: [BoardSize; 2]) {
        let area = |&(rows, cols): &BoardSize| u32::from(rows) * u32::from(cols);
        let [old_min, old_max] = self.board_size_range.unwrap_or([new_min, new_max]);
        self.board_size_range =
            Some([min_by_key(old_min, new_min, area), max_by_key(new_max, old_max, area)]);
    }
}
