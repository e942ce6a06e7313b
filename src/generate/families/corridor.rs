//! Generates one long corridor from the exit to a room.
//!
//! The snake faces away from the exit, so it must move to the room, turn round if the room is large
//! enough, and move all the way back.

use crate::generate::builder::{ANY_SIDE, CaseBuilder, FULL_SIDE};
use crate::generate::random::Random;
use crate::puzzle::case::{Case, Cell, CellSet, Move};

/// The two side lengths of a rectangular loop, in either orientation.
type LoopSize = [u8; 2];

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    match builder.random.sample_below(8) {
        0 => builder.choose_size(FULL_SIDE, FULL_SIDE, 3..=8),
        1 | 2 => builder.choose_size(ANY_SIDE, ANY_SIDE, 3..=8),
        _ => builder.choose_typical_size(3, 3..=8),
    }
    generate_long_corridor(builder)
}

/// Generates a case with the size that `builder` has already chosen.
pub fn generate_long_corridor(builder: &mut CaseBuilder) -> Case {
    let shuffle_interval = builder.random.choose_item(&[4, 30, 1000]);
    let path = generate_path(builder, shuffle_interval, usize::MAX);
    let tail_index_bound = builder.random.choose_item(&[3, path.len()]);
    let tail_index = builder.random.sample_below(tail_index_bound);
    if builder.random.sample_one_in(4) {
        let loops = choose_small_loops(builder);
        return build_corridor_case(builder, &path, tail_index, &loops);
    }
    // A snake can turn round only on a loop that is longer than itself. One loop in 8 is too short.
    let loop_side = builder.length / 2 + u8::from(!builder.random.sample_one_in(8));
    build_corridor_case(builder, &path, tail_index, &[[2, loop_side]])
}

/// Generates a corridor slightly longer than the snake, with a room in which turning round is barely
/// possible. Uses the size that `builder` has already chosen.
pub fn generate_short_corridor(builder: &mut CaseBuilder) -> Case {
    let max_length = usize::from(builder.length) + 1 + builder.random.sample_below(3);
    let path = generate_path(builder, 1, max_length);
    let loops = choose_small_loops(builder);
    let tail_index = builder.random.sample_below(3);
    build_corridor_case(builder, &path, tail_index, &loops)
}

/// Chooses two loops that are each too short for the longest snake to turn round on. Whether it can
/// turn on both together depends on its whole body.
fn choose_small_loops(builder: &mut CaseBuilder) -> [LoopSize; 2] {
    let first_loop = builder.random.choose_item(&[[1, 2], [2, 2], [2, 2], [2, 3]]);
    let second_loop = builder.random.choose_item(&[[2, 3], [2, 4], [3, 3], [3, 3]]);
    [first_loop, second_loop]
}

/// Returns a path of at most `max_length` cells from the exit, in which only consecutive cells are
/// adjacent.
///
/// Trying directions in a fixed order packs the path tightly. The order is shuffled for one step in
/// `shuffle_interval` on average, which adds bends.
fn generate_path(
    builder: &mut CaseBuilder,
    shuffle_interval: usize,
    max_length: usize,
) -> Vec<Cell> {
    let default_order = builder.random.choose_item(&[
        [Move::Up, Move::Left, Move::Right, Move::Down],
        [Move::Left, Move::Up, Move::Down, Move::Right],
    ]);
    let mut available_cells = builder.get_board_cells();
    let mut path = Vec::with_capacity(available_cells.len());
    let mut next_cell = Some(Cell::EXIT);
    while let Some(cell) = next_cell
        && path.len() < max_length
    {
        path.push(cell);
        let move_order = if builder.random.sample_one_in(shuffle_interval) {
            builder.random.shuffle_array(default_order)
        } else {
            default_order
        };
        next_cell = move_order
            .into_iter()
            .map(|direction| cell.step(direction))
            .find(|&neighbour| available_cells.contains(neighbour));
        available_cells.remove(cell);
        for neighbour in cell.neighbours() {
            available_cells.remove(neighbour);
        }
    }
    path
}

/// Builds a case whose open cells are `path` and a chain of `loops` at its end. The snake lies along
/// `path` with its tail at `tail_index` if it fits there, and at a random position otherwise.
fn build_corridor_case(
    builder: &mut CaseBuilder,
    path: &[Cell],
    tail_index: usize,
    loops: &[LoopSize],
) -> Case {
    let mut open_cells = CellSet::default();
    open_cells.extend(path.iter().copied());
    let mut anchor = path[path.len() - 1];
    for &loop_size in loops {
        let [height, width] = builder.random.shuffle_array(loop_size);
        let edge_rows = choose_loop_edges(&mut builder.random, anchor.row, height, builder.rows);
        let edge_cols = choose_loop_edges(&mut builder.random, anchor.col, width, builder.cols);
        for row in edge_rows[0]..=edge_rows[1] {
            open_cells.extend(edge_cols.map(|col| Cell::new(row, col)));
        }
        for col in edge_cols[0]..=edge_cols[1] {
            open_cells.extend(edge_rows.map(|row| Cell::new(row, col)));
        }
        // The next loop is attached to a random corner of this one.
        let row = builder.random.choose_item(&edge_rows);
        let col = builder.random.choose_item(&edge_cols);
        anchor = Cell::new(row, col);
    }

    let tail_index = tail_index + usize::from(builder.bounds.exit_free);
    let snake = match path.get(tail_index..tail_index + usize::from(builder.length)) {
        Some(cells) => cells.iter().rev().copied().collect(),
        None => builder.generate_snake_within(&open_cells),
    };
    builder.build_case(&snake, open_cells)
}

/// Returns the first and last coordinate, on one axis, of a loop of `size` cells that starts or ends
/// at `anchor`. The loop is shifted or cropped to fit in `1..=board_side`.
fn choose_loop_edges(random: &mut Random, anchor: u8, size: u8, board_side: u8) -> [u8; 2] {
    let offset = random.choose_item(&[0, size - 1]);
    let last = (anchor + offset).max(size).min(board_side);
    let first = (last + 1).saturating_sub(size).max(1);
    [first, last]
}
