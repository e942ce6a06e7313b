//! Generates cases in which the snake can turn round in two very different ways, whose routes differ by
//! only 2 moves. The longer route is the *alternative*.
//!
//! A search that stops at its first complete route, or that expands states in a slightly incorrect
//! order, often finds the alternative first.

use super::longest::build_start_case;
use crate::generate::builder::{CaseBuilder, FULL_LENGTH};
use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, MAX_SIDE};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::DistanceField;

/// The number of random boards that are searched for one case.
const BOARD_COUNT: usize = 8;
/// The search on a board ends after this many stones in a row that cannot be added.
const MAX_REJECTED_STONES: usize = 12;
/// A stone may also be this many moves past the turn, where the snake has yet to pass its own tail.
const MOVES_PAST_TURN: usize = 4;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    let sides = 6..=builder.random.choose_item(&[8, 11, 14, MAX_SIDE]);
    let length = if builder.random.sample_one_in(2) { FULL_LENGTH } else { 4..=MAX_LENGTH };
    builder.choose_size(sides.clone(), sides, length);
    let candidates = (0..BOARD_COUNT).map(|_| {
        let cells_per_stone = builder.random.choose_item(&[3, 5, 10]);
        let open_cells = builder.scatter_stones(builder.get_board_cells().len() / cells_per_stone);
        let start_case = build_start_case(builder, open_cells);
        find_best_alternative(builder, start_case)
    });
    let (_, case) = candidates.max_by_key(|&(score, _)| score).expect("BOARD_COUNT is positive");
    builder.build_case(case.snake(), *case.open_cells())
}

/// Blocks the turn of the shortest route again and again. If a stone adds 2 moves, the case without it
/// has an alternative. Returns the case whose two turns differ in the most cells, and that number.
fn find_best_alternative(builder: &mut CaseBuilder, mut case: Case) -> (usize, Case) {
    let mut best = (0, case.clone());
    let Some(mut route) = Route::from_case(&case) else { return best };
    let mut rejected_count = 0;
    while route.turn_length > 0 && rejected_count < MAX_REJECTED_STONES {
        let cell_count = route.cells.len().min(route.turn_length + MOVES_PAST_TURN);
        let mut blocked_case = case.clone();
        blocked_case.toggle_stone(builder.random.choose_item(&route.cells[..cell_count]));
        // With the same distance around the stones, every additional move is due to the body.
        let next_route = Route::from_case(&blocked_case)
            .filter(|next| blocked_case != case && next.head_distance == route.head_distance);
        let Some(next_route) = next_route else {
            rejected_count += 1;
            continue;
        };
        let score =
            route.count_own_turn_cells(&next_route) + next_route.count_own_turn_cells(&route);
        if next_route.cells.len() == route.cells.len() + 2 && score >= best.0 {
            best = (score, case);
        }
        case = blocked_case;
        route = next_route;
        rejected_count = 0;
    }
    best
}

/// A shortest route of a case.
struct Route {
    /// The cells that the head enters.
    cells: Vec<Cell>,
    /// The number of moves up to the last one that leads away from the exit.
    turn_length: usize,
    /// The head's initial distance from the exit around the stones.
    head_distance: u16,
}

impl Route {
    fn from_case(case: &Case) -> Option<Route> {
        let distances = DistanceField::from_case(case)?;
        let cells: Vec<Cell> = case.head().trace_route(&astar::route(case)?).collect();
        let mut distance = distances.head_distance;
        let mut turn_length = 0;
        for (move_count, &cell) in (1..).zip(&cells) {
            let (is_nearer, next_distance) = distances.step_to(cell, distance);
            distance = next_distance;
            if !is_nearer {
                turn_length = move_count;
            }
        }
        Some(Route { cells, turn_length, head_distance: distances.head_distance })
    }

    /// Returns the number of cells of this route's turn that `other` does not enter.
    fn count_own_turn_cells(&self, other: &Route) -> usize {
        let mut other_cells = CellSet::default();
        other_cells.extend(other.cells.iter().copied());
        self.cells[..self.turn_length].iter().filter(|&&cell| !other_cells.contains(cell)).count()
    }
}
