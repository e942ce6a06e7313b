//! Detects state that a solver fails to clear between cases.

use itertools::Itertools;

use super::detected::{DetectedMistake, Experiment};
use super::fault::Fault;
use super::model::FaultModel;
use crate::diagnosis::probe::{AnsweredCase, Prober, build_case_from_open_cells, to_cells};
use crate::puzzle::case::{Case, Cell};
use crate::puzzle::format::is_longer_route;

/// The number of cases to test for stale stones, which may survive in only a part of the board.
const MAX_TARGET_CASES: usize = 3;

/// Reruns the cases of `answers` in reverse order, and returns those whose answer changes, sorted
/// by area. Runs nothing if all `answers` are correct.
pub fn find_order_dependent_cases(prober: &Prober, answers: &[AnsweredCase]) -> Vec<Case> {
    if answers.iter().all(AnsweredCase::is_correct) {
        return Vec::new();
    }
    let reversed_cases = answers.iter().rev().map(|answered| answered.case.clone()).collect_vec();
    let reversed_answers = prober.run_and_parse(&reversed_cases).printed_answers;
    let mut changed_cases = Vec::new();
    for (original, rerun) in answers.iter().rev().zip(reversed_answers) {
        if original.answer != rerun.answer {
            changed_cases.push(original.case.clone());
        }
    }
    changed_cases.sort_by_key(Case::area);
    changed_cases
}

/// Determines which kinds of stale state affect `order_dependent_cases`.
pub fn detect_mistakes(
    prober: &Prober,
    model: &FaultModel,
    order_dependent_cases: &[Case],
) -> Vec<DetectedMistake> {
    let mut detected = Vec::new();
    if order_dependent_cases.is_empty() {
        return detected;
    }
    let mut add_mistake =
        |fault, experiment| detected.push(DetectedMistake::from_experiment(fault, experiment));
    let holds_in_both_orientations = |experiment: fn(&Prober, Orientation) -> bool| {
        experiment(prober, Orientation::FirstRow) && experiment(prober, Orientation::FirstColumn)
    };

    let mut target_cases = order_dependent_cases.iter().take(MAX_TARGET_CASES);
    let has_stale_stones = target_cases.any(|case| is_blocked_by_stale_stones(prober, case));
    if has_stale_stones {
        add_mistake(Fault::StaleStones, Experiment::PrecedingStones);
    }
    if holds_in_both_orientations(fails_when_repeated) {
        // If the key is only the head, no probe distinguishes a stale visited set from a stale body
        // on the board. But if the board is cleared, the visited set must be the cause.
        let has_stale_head_keys = model.faults.contains(&Fault::KeyCells(1)) && !has_stale_stones;
        if holds_in_both_orientations(is_blocked_by_stale_flood_fill) {
            add_mistake(Fault::StaleFloodFill, Experiment::PrecedingFloodFill);
        } else if has_stale_head_keys || holds_in_both_orientations(can_cross_previous_body) {
            add_mistake(Fault::StaleVisited, Experiment::ImmediateRepeat);
        }
    }
    detected
}

/// Returns whether both answers exist and `test_answer` is longer than `control_answer`.
fn is_route_lost(control_answer: Option<i32>, test_answer: Option<i32>) -> bool {
    control_answer.zip(test_answer).is_some_and(|(control, test)| is_longer_route(test, control))
}

/// Runs `target_case` once after `control_case` and once after `test_case`, and returns whether
/// the second answer is longer.
fn loses_route_after(
    prober: &Prober,
    control_case: Case,
    test_case: Case,
    target_case: &Case,
) -> bool {
    let control_batch = [control_case, target_case.clone()];
    let test_batch = [test_case, target_case.clone()];
    let [control_answer, test_answer] = prober.collect_last_answers([&control_batch, &test_batch]);
    is_route_lost(control_answer, test_answer)
}

/// Returns whether the stones of the preceding case block the route of `target_case`. The two
/// preceding cases differ only in their stones, and their snake is enclosed far from the exit.
fn is_blocked_by_stale_stones(prober: &Prober, target_case: &Case) -> bool {
    let size = target_case.rows().max(target_case.cols()).max(13);
    let snake = to_cells(&[(11, 12), (12, 12)]);
    let is_enclosure = |cell: Cell| (10..=13).contains(&cell.row) && (10..=13).contains(&cell.col);
    let few_stones = build_case_from_open_cells(size, size, &snake, |cell| !is_enclosure(cell));
    let all_stones = build_case_from_open_cells(size, size, &snake, |_| false);
    loses_route_after(prober, few_stones, all_stones, target_case)
}

/// The edge along which a probe lies. Both are tested, since a solver may clear only one of them.
#[derive(Clone, Copy)]
enum Orientation {
    FirstRow,
    FirstColumn,
}

impl Orientation {
    /// Maps `cell` from the `FirstRow` orientation to this one.
    fn transform_cell(self, cell: Cell) -> Cell {
        match self {
            Orientation::FirstRow => cell,
            Orientation::FirstColumn => cell.to_transposed(),
        }
    }

    /// Builds a small case with `snake` in this orientation. `stones` are mirrored across the
    /// diagonal, so that swapping rows and columns does not move them.
    fn build_probe(self, snake: &[(u8, u8)], stones: &[(u8, u8)]) -> Case {
        let snake = to_cells(snake).into_iter().map(|cell| self.transform_cell(cell)).collect_vec();
        build_case_from_open_cells(6, 6, &snake, |Cell { row, col }| {
            !stones.contains(&(row, col)) && !stones.contains(&(col, row))
        })
    }
}

/// Returns whether the solver loses the route of a case that immediately repeats.
fn fails_when_repeated(prober: &Prober, orientation: Orientation) -> bool {
    let case = orientation.build_probe(&[(1, 5), (1, 6)], &[]);
    let result = prober.run_and_parse(&[case.clone(), case]);
    is_route_lost(result.get_answer(0), result.get_answer(1))
}

/// Returns whether a snake can cross the initial cells of the previous case's snake, in states that
/// the previous search never visited. A stale visited set allows that, but a stale body on the
/// board does not.
fn can_cross_previous_body(prober: &Prober, orientation: Orientation) -> bool {
    let stones = [(2, 2), (2, 4), (2, 5), (2, 6)];
    let previous_case = orientation.build_probe(&[(1, 2), (1, 3), (1, 4)], &stones);
    // A stone on (1, 2) forces a detour through (2, 1), so its mirror image there is removed.
    let detour_stones = [&stones[..], &[(1, 2)]].concat();
    let mut target_case = orientation.build_probe(&[(1, 5), (1, 6)], &detour_stones);
    target_case.toggle_stone(orientation.transform_cell(Cell::new(2, 1)));
    let batch = [previous_case, target_case];
    let [isolated_answer, batched_answer] = prober.collect_last_answers([&batch[1..], &batch]);
    isolated_answer.is_some() && isolated_answer == batched_answer
}

/// Returns whether a flood fill in the preceding case blocks a route. The preceding snake is
/// trapped by its own body, so only a search that ignores the body visits any other cell.
fn is_blocked_by_stale_flood_fill(prober: &Prober, orientation: Orientation) -> bool {
    let trapped_snake = [(6, 6), (5, 6), (5, 5), (6, 5), (6, 4), (5, 4), (4, 4)];
    let open_case = orientation.build_probe(&trapped_snake, &[]);
    // The control encloses the snake, and also the exit, since a flood fill may start at either.
    let snake_enclosure = [(3, 4), (4, 5), (4, 6), (3, 5), (3, 6)];
    let mut enclosed_case = orientation.build_probe(&trapped_snake, &snake_enclosure);
    enclosed_case.toggle_stone(Cell::new(2, 1));
    enclosed_case.toggle_stone(Cell::new(1, 2));
    let target_case = orientation.build_probe(&[(1, 4), (1, 5)], &[]);
    loses_route_after(prober, enclosed_case, open_case, &target_case)
}
