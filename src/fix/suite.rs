//! The tests that screen a patch before it is worth a validation, and their scores.

use std::time::Duration;

use anyhow::Result;
use itertools::{Itertools, izip};

use super::RepairContext;
use super::failure::Failure;
use crate::corpus::curated;
use crate::executor::Limits;
use crate::generate::GenerationPlan;
use crate::judge::{Verdict, count_bfs_states};
use crate::puzzle::case::Case;
use crate::puzzle::format::{format_answers, parse_integers, split_output_lines};
use crate::puzzle::solvers::astar;
use crate::toolchain::{BuildProfile, MutantRun};

/// The number of cases in a quick test. A longer one would delay the rejection of most mutants.
pub const QUICK_TEST_LENGTH: usize = 12;
/// A breadth-first search of a quick case visits at most this many states.
pub const MAX_QUICK_STATE_COUNT: u64 = 400;

/// One input file.
pub struct Test {
    pub cases: Vec<Case>,
    pub expected: Vec<i32>,
    pub state_count: u64,
    /// The build that runs it.
    pub profile: BuildProfile,
}

/// For each case of a test: 1 for a wrong answer, 1 for wrong text around it, or 2 for both. So a patch
/// gains by repairing either one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score(pub Vec<u8>);

impl Score {
    /// Returns the score of a run in which every case has both errors.
    pub fn create_failed(case_count: usize) -> Score {
        Score(vec![2; case_count])
    }

    /// A crash fails every case of its test, so a long test counts no more than a short one.
    pub fn count_errors(&self) -> usize {
        let error_count: usize = self.0.iter().copied().map(usize::from).sum();
        error_count.min(2 * QUICK_TEST_LENGTH)
    }

    pub fn list_failed_indices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().positions(|error_count| *error_count > 0)
    }

    /// Returns the number of cases that it fails and `old` passes.
    pub fn count_regressions(&self, old: &Score) -> usize {
        self.list_failed_indices().filter(|index| old.0[*index] == 0).count()
    }
}

pub fn count_total_errors(scores: &[Score]) -> usize {
    scores.iter().map(Score::count_errors).sum()
}

pub fn has_passed_all(scores: &[Score]) -> bool {
    count_total_errors(scores) == 0
}

impl Test {
    pub fn new(cases: Vec<Case>, profile: BuildProfile) -> Test {
        let expected = cases.iter().map(astar::solve).collect();
        let state_count = cases.iter().map(count_bfs_states).sum();
        Test { cases, expected, state_count, profile }
    }

    /// Runs the user's own program under the user's limits, and returns its failure with the lines that
    /// its tools name.
    pub fn run_program(&self, context: &RepairContext) -> Result<Option<Failure>> {
        let RepairContext { program, interruption, .. } = *context;
        let limits = context.options.fuzz.limits;
        let execution = program.run_cases(&self.cases, limits, interruption)?;
        let Some(verdict) = Verdict::from_execution(&execution, &self.expected) else {
            return Ok(None);
        };
        let mut failure =
            Failure::from_run((&self.cases, &self.expected), verdict, &execution.stdout);
        failure.add_diagnostics(&execution.diagnostic);
        if let Some(sanitized) = program.wait_for_sanitized_build(interruption) {
            // The sanitized build adds its own allowance, which is enough to reach a report.
            let limits = Limits { time: Duration::ZERO, ..limits };
            failure.add_diagnostics(
                &sanitized.run_cases(&self.cases, limits, interruption)?.diagnostic,
            );
        }
        let warnings = program.collect_warnings(interruption);
        failure.add_diagnostics(warnings.iter().map(|warning| &warning.diagnostic));
        Ok(Some(failure))
    }

    pub fn score_run(&self, run: &MutantRun) -> Score {
        let case_count = self.cases.len();
        if !run.has_succeeded {
            return Score::create_failed(case_count);
        }
        if Verdict::from_output(&run.stdout, &self.expected).is_none() {
            return Score(vec![0; case_count]);
        }
        let expected_output = format_answers(&self.expected);
        let actual_lines = split_output_lines(&run.stdout).pad_using(case_count, |_| b"");
        let count_line_errors = |(actual, expected): (&[u8], &[u8])| {
            let get_label = |line: &[u8]| {
                line.iter()
                    .rposition(|byte| !b"-0123456789".contains(byte))
                    .map(|end| line[..=end].to_vec())
            };
            let is_answer_wrong = parse_integers(actual).last() != parse_integers(expected).last();
            u8::from(is_answer_wrong) + u8::from(get_label(actual) != get_label(expected))
        };
        let mut errors = izip!(actual_lines, split_output_lines(&expected_output))
            .map(count_line_errors)
            .collect_vec();
        // The output has extra lines.
        if errors.iter().all(|error_count| *error_count == 0) {
            errors.fill(1);
        }
        Score(errors)
    }
}

/// Returns tests of the small curated cases, which expose mistakes that few random cases do.
pub fn create_curated_tests(exit_free: bool, profile: BuildProfile) -> [Test; 2] {
    [&curated::MINIMAL, &curated::DISTINGUISHING].map(|file| {
        let cases = file
            .get_allowed_cases(exit_free)
            .into_iter()
            .filter(|case| count_bfs_states(case) <= MAX_QUICK_STATE_COUNT);
        Test::new(cases.take(4 * QUICK_TEST_LENGTH).collect(), profile)
    })
}

/// Returns `test_count` tests of small cases of every family, within the bounds of `plan`.
pub fn create_quick_tests(
    plan: GenerationPlan,
    test_count: usize,
    profile: BuildProfile,
) -> Vec<Test> {
    let case_count = test_count * QUICK_TEST_LENGTH;
    let plan = GenerationPlan { families: Vec::new(), ..plan };
    // Narrow bounds may allow few small cases.
    let ids = (0..).take(4 * case_count).map(|index| plan.get_case_id(index));
    let cases =
        ids.filter(|id| !id.is_expensive() || id.family.name == "guided").map(|id| id.case());
    let cases = cases
        .filter(|case| count_bfs_states(case) <= MAX_QUICK_STATE_COUNT)
        .take(case_count)
        .collect_vec();
    cases.chunks(QUICK_TEST_LENGTH).map(|cases| Test::new(cases.into(), profile)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answer_and_format_count_separately() {
        let test = Test::new(vec![Case::create_minimal(); 2], BuildProfile::Quick);
        for (stdout, has_succeeded, expected) in [
            ("Case 1: 1\nCase 2: 1", true, [0, 0]),
            ("Case 1: 1\nCase 2: -1\n", true, [0, 1]),
            ("Case #1: 1\nCase #2: 7\n", true, [1, 2]),
            ("Case 1: 1\n", true, [0, 2]),
            ("Case 1: 1\nCase 2: 1\nbye\n", true, [1, 1]),
            ("Case 1: 1\nCase 2: 1\n", false, [2, 2]),
        ] {
            let run = MutantRun { has_succeeded, stdout: stdout.into(), ..MutantRun::default() };
            assert_eq!(test.score_run(&run).0, expected, "{stdout:?}");
        }
    }
}
