//! Detects systematic errors, which occur even on trivial cases.

use crate::diagnosis::probe::Prober;
use crate::puzzle::case::{Case, Cell, UNREACHABLE};
use crate::puzzle::solvers::astar;

/// The heads of the trivial cases. Each has a different distance from the exit.
const HEADS: [Cell; 4] = [Cell::new(2, 2), Cell::new(2, 3), Cell::new(4, 3), Cell::new(4, 5)];
/// Stones that make the exit unreachable.
const EXIT_BLOCKING_STONES: [Cell; 2] = [Cell::new(1, 2), Cell::new(2, 1)];

/// A rule that predicts both an incorrect answer and the solver's answers to the trivial cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerPattern {
    /// The solver prints this answer for every case.
    Constant(i32),
    /// The solver prints this answer when the exit is unreachable.
    NoRoute(i32),
    /// The solver's answer exceeds the expected answer by this amount.
    Offset(i64),
}

/// Builds a case with a short snake on an empty board for each of [`HEADS`], followed by the same
/// cases with the exit blocked.
fn build_trivial_cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for stones in [&[][..], &EXIT_BLOCKING_STONES] {
        for head in HEADS {
            let tail = Cell::new(head.row, head.col + 1);
            cases.extend(Case::new(7, 7, &[head, tail], stones).ok());
        }
    }
    cases
}

/// Returns the pattern that explains why the solver printed `actual` instead of `expected`.
pub fn detect_pattern(prober: &Prober, actual: i32, expected: i32) -> Option<AnswerPattern> {
    let cases = build_trivial_cases();
    let result = prober.run_and_parse(&cases);
    let answers: Vec<i32> =
        (0..cases.len()).map(|index| result.get_answer(index)).collect::<Option<_>>()?;
    if actual == UNREACHABLE {
        return None;
    }
    if answers.iter().all(|&answer| answer == actual) {
        return Some(AnswerPattern::Constant(actual));
    }
    let (reachable_answers, unreachable_answers) = answers.split_at(HEADS.len());
    if expected == UNREACHABLE {
        let is_consistent = unreachable_answers.iter().all(|&answer| answer == actual);
        return is_consistent.then_some(AnswerPattern::NoRoute(actual));
    }
    let offset = i64::from(actual) - i64::from(expected);
    let is_consistent = reachable_answers
        .iter()
        .zip(&cases)
        .all(|(&answer, case)| i64::from(answer) - i64::from(astar::solve(case)) == offset);
    is_consistent.then_some(AnswerPattern::Offset(offset))
}

/// Returns whether the solver prints only whitespace for the trivial cases.
pub fn prints_nothing(prober: &Prober) -> bool {
    let execution = prober.run_cases(&build_trivial_cases());
    execution.is_some_and(|execution| execution.stdout.trim_ascii().is_empty())
}
