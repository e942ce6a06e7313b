//! Counts the critical states of a case: those that lie on every shortest route.
//!
//! A solver that loses a critical state gives an incorrect answer, whereas any other state has a
//! substitute.

use rustc_hash::FxHashSet;

use super::astar;
use super::flood::DistanceField;
use super::shape::{self, COLLISION, Shape};
use crate::puzzle::case::{Case, Cell};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    head: Cell,
    shape: Shape,
    /// The distance from the head to the exit.
    distance: u16,
}

/// Returns the number of critical states after the start, or 0 if the exit is unreachable.
pub fn count_critical_states(case: &Case) -> usize {
    let Some(distances) = DistanceField::from_case(case) else { return 0 };
    let Ok(answer) = u16::try_from(astar::solve(case)) else { return 0 };
    let iter_successors = |state: State| {
        let moves = state.head.neighbours().into_iter().zip(shape::get_successors(state.shape));
        let distances = &distances;
        moves.filter(|&(head, shape)| shape != COLLISION && case.open_cells().contains(head)).map(
            move |(head, shape)| {
                let (_, distance) = distances.step_to(head, state.distance);
                State { head, shape, distance }
            },
        )
    };

    // Search forwards, keeping only the states whose head can still reach the exit in time.
    let start_shape = shape::from_snake(case.snake());
    let start = State { head: case.head(), shape: start_shape, distance: distances.head_distance };
    let mut visited = FxHashSet::from_iter([start]);
    let mut levels = vec![vec![start]];
    for remaining_moves in (0..answer).rev() {
        let successors = levels[levels.len() - 1].iter().flat_map(|&state| iter_successors(state));
        let level =
            successors.filter(|state| state.distance <= remaining_moves && visited.insert(*state));
        levels.push(level.collect());
    }

    // Search backwards for the states of each level that lie on a shortest route.
    let mut critical_count = 0;
    let mut optimal_states = FxHashSet::default();
    for level in levels[1..].iter().rev() {
        let is_optimal = |state: &State| {
            state.distance == 0
                || iter_successors(*state).any(|successor| optimal_states.contains(&successor))
        };
        optimal_states = level.iter().copied().filter(is_optimal).collect();
        critical_count += usize::from(optimal_states.len() == 1);
    }
    critical_count
}
