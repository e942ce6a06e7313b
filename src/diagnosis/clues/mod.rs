//! Collects observations about a failure, whether or not a known mistake explains it.

mod answer_pattern;
mod clue;
mod illegal_step;
mod input_line;
mod relaxed_search;

pub use answer_pattern::AnswerPattern;
pub use clue::Clue;
pub use relaxed_search::{IllegalRoute, Obstacle};

use super::mistakes::{MissingMoves, SolverProfile};
use super::probe::Prober;
use crate::judge::{FailedRun, Verdict, count_bfs_states, get_max_state_count};
use crate::puzzle::case::Case;
use crate::puzzle::format::{is_longer_route, parse_all_answers};
use crate::puzzle::solvers::astar;

/// Returns the clues for `failed_run`, which failed on the case at `failing_case_index`.
pub(super) fn collect_clues(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
    failing_case_index: usize,
) -> Vec<Clue> {
    let cases = &failed_run.cases;
    let mut clues = Vec::new();
    match failed_run.verdict {
        Verdict::WrongAnswer | Verdict::Presentation => {
            clues.extend(find_output_clue(prober, profile, failed_run, failing_case_index));
        }
        Verdict::TimeLimit => {
            clues.push(Clue::StateCount(cases.iter().map(count_bfs_states).sum()))
        }
        Verdict::MemoryLimit => {
            let idle_memory = prober.run_cases(&[]).and_then(|execution| execution.peak_memory);
            clues.extend(idle_memory.map(Clue::IdleMemory));
            clues.push(Clue::StateCount(get_max_state_count(cases)));
        }
        Verdict::RuntimeError => clues.extend(input_line::find_failing_line(prober, failed_run)),
        _ => {}
    }
    clues
}

/// Returns the clue for a run whose output differs from the expected output.
fn find_output_clue(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
    failing_case_index: usize,
) -> Option<Clue> {
    let FailedRun { cases, expected, execution, .. } = failed_run;
    let printed_answers = parse_all_answers(&execution.stdout, cases.len());
    // One extra answer is for the terminating `0 0 0`. Any other difference in the count means that
    // the answers cannot be matched to the cases.
    if !(cases.len()..=cases.len() + 1).contains(&printed_answers.len()) {
        if execution.stdout.trim_ascii().is_empty() && answer_pattern::prints_nothing(prober) {
            return Some(Clue::NoOutput);
        }
        return Some(Clue::AnswerCount(printed_answers.len()));
    }

    let has_known_cause = |index: usize| profile.find_causes(failed_run)[index].is_some();
    let is_incorrect = |&index: &usize| printed_answers[index].answer != expected[index];
    let mut candidate_indices = std::iter::once(failing_case_index).chain(0..cases.len());
    let Some(index) = candidate_indices.find(is_incorrect) else {
        return (!has_known_cause(failing_case_index)).then_some(Clue::OutputFormat);
    };
    if !printed_answers[index].is_unambiguous {
        return None;
    }

    let actual = printed_answers[index].answer;
    if let Some(clue) = find_stale_state(prober, &cases[..=index], actual) {
        return Some(clue);
    }
    if !has_known_cause(index)
        && let Some(pattern) = answer_pattern::detect_pattern(prober, actual, expected[index])
    {
        return Some(Clue::AnswerPattern(pattern));
    }
    if is_longer_route(actual, expected[index]) {
        find_missed_move(profile, &cases[index], actual)
    } else {
        illegal_step::find_illegal_step(prober, &cases[index], actual)
    }
}

/// Returns a [`Clue::StaleState`] if the last of `cases`, for which the solver printed `actual`, is
/// answered correctly in isolation.
fn find_stale_state(prober: &Prober, cases: &[Case], actual: i32) -> Option<Clue> {
    let [earlier_cases @ .., previous_case, case] = cases else { return None };
    let without_stones = [earlier_cases, &[previous_case.with_stones(&[])?, case.clone()]].concat();
    let [isolated_answer, answer_without_stones] =
        prober.collect_last_answers([std::slice::from_ref(case), &without_stones]);
    let expected = Some(astar::solve(case));
    if isolated_answer != expected {
        return None;
    }
    let stones = if answer_without_stones == expected { previous_case.stones() } else { &[] };
    Some(Clue::StaleState { case_index: cases.len() - 1, actual, stones: stones.to_vec() })
}

/// Returns the first move on the shortest route of `case` that the solver never makes, if such
/// missing moves explain the answer `actual`.
fn find_missed_move(profile: &SolverProfile, case: &Case, actual: i32) -> Option<Clue> {
    let kind = profile.find_missing_moves(case, actual)?;
    let mut head = case.head();
    for (move_number, direction) in (1..).zip(astar::route(case)?) {
        let next_head = head.step(direction);
        let is_missed = match kind {
            MissingMoves::LastRow => next_head.row == case.rows(),
            MissingMoves::LastColumn => next_head.col == case.cols(),
            MissingMoves::Direction(missing_direction) => direction == missing_direction,
        };
        if is_missed {
            return Some(Clue::MissedMove { kind, move_number, from: head, direction });
        }
        head = next_head;
    }
    None
}
