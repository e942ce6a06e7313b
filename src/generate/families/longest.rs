//! Searches for the case with the largest answer.
//!
//! The answer is largest when the snake starts at the exit and faces away from it, along the longest
//! corridor that fits on the board, with a room to turn round in at the far end. A beam search
//! builds that corridor from the room to the exit, and hill climbing then improves the case.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::corridor::generate_long_corridor;
use crate::generate::builder::{CaseBuilder, SnakeLayout};
use crate::generate::hill_climb::maximize_score;
use crate::puzzle::case::{Case, Cell, CellSet};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::find_reachable_cells;

/// A wider beam finds no longer corridors, so further steps go to more rounds, each with a new room.
const MAX_BEAM_WIDTH: u64 = 250;
/// Hill climbing gets one step in this many, and the beam search gets the rest.
const CLIMB_STEP_DIVISOR: u64 = 10;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_max_size();
    // Each path in the beam costs about one step per cell of the board.
    let steps_per_path = builder.get_board_cells().len() as u64;
    let steps_per_round = builder.steps.min(MAX_BEAM_WIDTH * steps_per_path);
    let climb_steps = steps_per_round / CLIMB_STEP_DIVISOR;
    let beam_width = (steps_per_round - climb_steps) / steps_per_path + 1;
    let mut best_case = generate_long_corridor(builder);
    for _ in 0..builder.steps / steps_per_round {
        let open_cells = run_beam_search(builder, beam_width as usize);
        let start_case = build_start_case(builder, open_cells);
        let score_case = |case: &Case, _| astar::solve(case);
        let candidate = maximize_score(builder, start_case, climb_steps, i32::MAX, score_case);
        best_case = std::cmp::max_by_key(best_case, candidate, astar::solve);
        if !(builder.on_progress)(steps_per_round) {
            break;
        }
    }
    best_case
}

/// A room and the corridor that has been built from it so far.
#[derive(Clone, Copy)]
struct PartialCorridor {
    end: Cell,
    open_cells: CellSet,
    /// The cells that can still extend the corridor without making it adjacent to itself.
    available_cells: CellSet,
}

/// Returns the open cells of a room and of the longest corridor found from it to the exit. Returns
/// the whole board if no corridor reaches the exit.
fn run_beam_search(builder: &mut CaseBuilder, beam_width: usize) -> CellSet {
    let mut beam = create_initial_beam(builder);
    let mut best_open_cells = builder.get_board_cells();
    let mut candidates = Vec::new();
    while !beam.is_empty() {
        for corridor in &beam {
            let neighbours = corridor.end.neighbours();
            let mut remaining_cells = corridor.available_cells;
            for cell in neighbours {
                remaining_cells.remove(cell);
            }
            for end in neighbours.into_iter().filter(|&end| corridor.available_cells.contains(end))
            {
                let mut open_cells = corridor.open_cells;
                open_cells.insert(end);
                if end == Cell::EXIT {
                    best_open_cells = open_cells;
                    continue;
                }
                let available_cells = find_reachable_cells(end, &remaining_cells);
                if available_cells.contains(Cell::EXIT) {
                    // All candidates are equally long, so the one with most available cells is best.
                    let tie_breaker = builder.random.sample_below(1 << 30);
                    let rank = (Reverse(available_cells.len()), tie_breaker);
                    candidates.push((rank, PartialCorridor { end, open_cells, available_cells }));
                }
            }
        }
        beam = select_best_distinct(&candidates, beam_width);
        candidates.clear();
    }
    best_open_cells
}

/// Builds a case on `open_cells` with the tail on the exit, or next to it if the exit must be free.
pub fn build_start_case(builder: &mut CaseBuilder, open_cells: CellSet) -> Case {
    let tail_cells: &[Cell] =
        if builder.bounds.exit_free { &Cell::EXIT.neighbours() } else { &[Cell::EXIT] };
    let mut snake = tail_cells
        .iter()
        .find_map(|&tail| builder.generate_snake_at(tail, &open_cells, SnakeLayout::RandomWalk))
        .unwrap_or_else(|| builder.generate_snake_within(&open_cells));
    snake.reverse();
    builder.build_case(&snake, open_cells)
}

/// Returns up to `max_count` of `candidates`, lowest rank first. Corridors with the same end and the
/// same available cells have the same extensions, so only the first of them is kept.
fn select_best_distinct(
    candidates: &[(impl Ord, PartialCorridor)],
    max_count: usize,
) -> Vec<PartialCorridor> {
    let mut selected_keys = FxHashSet::default();
    candidates
        .iter()
        .sorted_by_key(|(rank, _)| rank)
        .map(|(_, corridor)| corridor)
        .filter(|corridor| selected_keys.insert((corridor.end, &corridor.available_cells)))
        .take(max_count)
        .copied()
        .collect()
}

/// Chooses a room, just large enough to turn round in, in a corner other than the exit's. Returns one
/// corridor for each cell through which the room could be left.
fn create_initial_beam(builder: &mut CaseBuilder) -> Vec<PartialCorridor> {
    let [height, width] = builder.random.shuffle_array([2, builder.length / 2 + 1]);
    let CaseBuilder { rows, cols, .. } = *builder;
    let (last_row, last_col) = builder.random.choose_item(&[
        (rows, cols),
        (height.min(rows), cols),
        (rows, width.min(cols)),
    ]);
    let mut room_cells = CellSet::from_board_size(last_row, last_col).to_vec();
    room_cells.retain(|cell| cell.row + height > last_row && cell.col + width > last_col);
    let mut open_cells = CellSet::default();
    open_cells.extend(room_cells.iter().copied());

    let mut beam = Vec::with_capacity(room_cells.len());
    for &end in &room_cells {
        let mut available_cells = builder.get_board_cells().subtract(&open_cells);
        let other_room_cells = room_cells.iter().filter(|&&cell| cell != end);
        for neighbour in other_room_cells.flat_map(|cell| cell.neighbours()) {
            available_cells.remove(neighbour);
        }
        beam.push(PartialCorridor { end, open_cells, available_cells });
    }
    beam
}
