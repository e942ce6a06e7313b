//! Measures whether test data is valid, and which known mistakes and extreme cases it misses.

use std::collections::HashSet;
use std::path::Path;

use super::{
    DiscoveredFiles, TestFile, ValidationError, find_first_failing_files, find_missing_extremes,
};
use crate::diagnosis::Mistake;
use crate::puzzle::case::Case;
use crate::puzzle::solvers::bfs;
use crate::util::parallel::{get_core_count, map_slice};

/// The validity of a set of test files.
pub struct DataAudit {
    pub input_count: usize,
    /// The inputs that are valid, the cheapest to solve first.
    pub valid_files: Vec<TestFile>,
    /// The number of valid inputs that have an answer file, correct or not.
    pub answered_count: usize,
    /// The number of inputs that are not in the judge's exact format.
    pub inexact_count: usize,
    pub errors: Vec<ValidationError>,
    /// Whether the statement forbids a snake on the exit.
    pub exit_free: bool,
}

/// What the valid files fail to test.
pub struct CoverageGaps {
    /// The number of known mistakes that were tried.
    pub mistake_count: usize,
    /// The known mistakes that pass every file.
    pub accepted_mistakes: Vec<&'static Mistake>,
    /// A description of each extreme that no file reaches.
    pub missing_extremes: Vec<&'static str>,
    /// Whether no snake starts on the exit, although the statement is assumed to allow it.
    pub may_be_exit_free: bool,
    pub case_properties: Vec<CaseProperties>,
}

/// The properties of a case that the report shows as histograms.
pub struct CaseProperties {
    pub area: u32,
    pub snake_length: usize,
    pub answer: i32,
    pub state_count: u32,
}

impl DataAudit {
    /// Validates the `discovered` files, whose names are made relative to `root`.
    pub fn new(discovered: DiscoveredFiles, root: &Path, exit_free: bool) -> DataAudit {
        let inputs = discovered.inputs;
        let mut valid_files = Vec::new();
        let mut errors = Vec::new();
        for result in
            map_slice(get_core_count(), &inputs, |input| TestFile::read(input, root, exit_free))
        {
            match result {
                Ok((file, answer_error)) => {
                    valid_files.push(file);
                    errors.extend(answer_error);
                }
                Err(error) => errors.push(error),
            }
        }
        errors
            .extend(discovered.unpaired_answers.into_iter().map(ValidationError::UnpairedAnswers));
        // A mistake that fails a cheap file then never runs on the expensive ones.
        valid_files
            .sort_by_cached_key(|file| file.cases.iter().map(estimate_state_count).sum::<u64>());

        let valid_paths: HashSet<_> = valid_files.iter().map(|file| &file.path).collect();
        let valid_inputs = inputs.iter().filter(|input| valid_paths.contains(&input.path));
        DataAudit {
            input_count: inputs.len(),
            answered_count: valid_inputs.filter(|input| !input.answer_files.is_empty()).count(),
            inexact_count: inputs.iter().filter(|input| !input.has_exact_layout()).count(),
            valid_files,
            errors,
            exit_free,
        }
    }

    /// Returns the properties of every case of the valid files.
    fn measure_cases(&self) -> Vec<CaseProperties> {
        let cases: Vec<&Case> = self.valid_files.iter().flat_map(|file| &file.cases).collect();
        map_slice(get_core_count(), &cases, |case| {
            let bfs::SearchResult { answer, state_count } = bfs::search_all(case);
            CaseProperties {
                area: case.area(),
                snake_length: case.snake().len(),
                answer,
                state_count,
            }
        })
    }

    /// Runs every known mistake on the valid files, and calls `on_mistake` after each. Returns `None` if
    /// no file is valid.
    pub fn find_coverage_gaps(&self, on_mistake: &(dyn Fn() + Sync)) -> Option<CoverageGaps> {
        let files = &self.valid_files;
        if files.is_empty() {
            return None;
        }
        let first_failures = find_first_failing_files(files, self.exit_free, on_mistake);
        let accepted = first_failures.iter().filter(|(_, file_index)| file_index.is_none());
        let has_snake_on_exit = files.iter().flat_map(|file| &file.cases).any(Case::starts_on_exit);
        Some(CoverageGaps {
            mistake_count: first_failures.len(),
            accepted_mistakes: accepted.map(|&(mistake, _)| mistake).collect(),
            missing_extremes: find_missing_extremes(files),
            may_be_exit_free: !self.exit_free && !has_snake_on_exit,
            case_properties: self.measure_cases(),
        })
    }
}

impl CoverageGaps {
    pub fn is_empty(&self) -> bool {
        self.accepted_mistakes.is_empty() && self.missing_extremes.is_empty()
    }
}

/// Estimates the BFS states of `case` without searching: the head is on any open cell, and each further
/// segment has up to three positions, fewer among stones.
fn estimate_state_count(case: &Case) -> u64 {
    let open_count = case.open_cells().len() as f64;
    let branching_factor = (3.0 * open_count / f64::from(case.area())).max(1.0);
    (open_count * branching_factor.powi(case.snake().len() as i32 - 1)) as u64
}
