//! Identifies the illegal step behind an answer that is too small, or that should have been -1.

use std::mem::discriminant;

use itertools::Itertools;

use super::clue::Clue;
use super::relaxed_search::{IllegalRoute, Obstacle, find_illegal_routes};
use crate::diagnosis::probe::{Prober, build_case_from_open_cells, to_cells};
use crate::puzzle::case::{Case, Cell, MAX_SIDE, Move};

/// The maximum number of candidate routes to test, since each test costs a process.
const MAX_TESTED_ROUTES: usize = 10;

/// A probe, and the answer that the solver gives if it makes a certain illegal step.
struct Prediction {
    case: Case,
    answer: i32,
}

/// Returns the illegal step by which the solver gets the answer `actual` for `case`. Several
/// illegal routes may have that length, so probes determine which rule the solver violates.
pub fn find_illegal_step(prober: &Prober, case: &Case, actual: i32) -> Option<Clue> {
    let moves = usize::try_from(actual).ok()?;
    let candidates = find_illegal_routes(case, moves);
    let mut confirmed = filter_confirmed_routes(prober, &candidates, |route| {
        Some(Prediction { case: build_route_probe(case, route, &candidates), answer: actual })
    });
    let plausible = if confirmed.is_empty() { candidates } else { confirmed.clone() };
    if list_distinct_obstacles(&confirmed).len() != 1 {
        confirmed = filter_confirmed_routes(prober, &plausible, |route| {
            build_obstacle_probe(route.obstacle)
        });
    }
    if list_distinct_obstacles(&confirmed).len() == 1 {
        return Some(Clue::IllegalStep(confirmed));
    }
    let remaining = if confirmed.is_empty() { &plausible } else { &confirmed };
    let obstacles = list_distinct_obstacles(remaining);
    (!obstacles.is_empty()).then_some(Clue::AmbiguousIllegalStep { moves, obstacles })
}

/// Returns one obstacle for each rule that `routes` violate. All `Body` obstacles count as one
/// rule, and each edge as a separate rule.
fn list_distinct_obstacles(routes: &[IllegalRoute]) -> Vec<Obstacle> {
    let get_rule_key = |obstacle: &Obstacle| match *obstacle {
        Obstacle::Edge(side) => (discriminant(obstacle), Some(side as u8)),
        _ => (discriminant(obstacle), None),
    };
    routes.iter().map(|route| route.obstacle).unique_by(get_rule_key).collect()
}

/// Returns the `candidates` for which the solver gives the answer that `build_prediction` predicts.
fn filter_confirmed_routes(
    prober: &Prober,
    candidates: &[IllegalRoute],
    build_prediction: impl Fn(&IllegalRoute) -> Option<Prediction>,
) -> Vec<IllegalRoute> {
    let predictions = candidates
        .iter()
        .take(MAX_TESTED_ROUTES)
        .filter_map(|route| Some((route, build_prediction(route)?)))
        .collect_vec();
    let probes = predictions.iter().map(|(_, prediction)| prediction.case.clone());
    let answers = prober.run_isolated(&probes.unique().collect_vec());

    let mut confirmed = Vec::new();
    for (route, Prediction { case, answer }) in predictions {
        if answers.iter().any(|actual| actual.case == case && actual.answer == answer) {
            confirmed.push(route.clone());
        }
    }
    confirmed
}

/// Returns `case` with a stone on every cell that `route` does not enter. If only other
/// `candidates` cross the bottom or right edge, a line of stones is appended to block them.
fn build_route_probe(case: &Case, route: &IllegalRoute, candidates: &[IllegalRoute]) -> Case {
    let extend_size = |size: u8, side: Move| {
        let crosses_side = |candidate: &IllegalRoute| candidate.obstacle == Obstacle::Edge(side);
        let needs_wall = !crosses_side(route) && candidates.iter().any(crosses_side);
        size + u8::from(needs_wall && size < MAX_SIDE)
    };
    let rows = extend_size(case.rows(), Move::Down);
    let cols = extend_size(case.cols(), Move::Right);
    let route_cells: Vec<Cell> = case.head().trace_route(&route.route).collect();
    build_case_from_open_cells(rows, cols, case.snake(), |cell| {
        route_cells.contains(&cell) && case.is_open(cell)
    })
}

/// Returns a case whose exit is unreachable, with the answer that a solver gives only if it
/// ignores obstacles of the same kind as `obstacle`.
fn build_obstacle_probe(obstacle: Obstacle) -> Option<Prediction> {
    const COLS: u8 = 4;
    let build_prediction = |rows, snake: &[(u8, u8)], stones: &[(u8, u8)], answer| {
        let mut case = Case::new(rows, COLS, &to_cells(snake), &to_cells(stones)).ok()?;
        // The left and right edges use the transposed probes of the top and bottom edges.
        if matches!(obstacle, Obstacle::Edge(Move::Left | Move::Right)) {
            case = case.to_transposed();
        }
        Some(Prediction { case, answer })
    };
    match obstacle {
        Obstacle::Tail => {
            build_prediction(3, &[(1, 3), (1, 4), (2, 4), (2, 3)], &[(1, 2), (2, 2)], 6)
        }
        Obstacle::Body(_) => build_prediction(1, &[(1, 4), (1, 3), (1, 2)], &[], 3),
        Obstacle::Stone => build_prediction(1, &[(1, 3), (1, 4)], &[(1, 2)], 2),
        Obstacle::Edge(Move::Up | Move::Left) => {
            build_prediction(2, &[(1, 3), (1, 4)], &[(1, 2), (2, 2), (2, 3)], 4)
        }
        Obstacle::Edge(Move::Down | Move::Right) => {
            build_prediction(2, &[(2, 3), (2, 4)], &[(1, 2), (2, 2), (1, 3)], 5)
        }
    }
}
