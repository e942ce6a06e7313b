//! Builds probes with a room, which has many states, and one corridor from it to the exit. Every
//! state in the corridor is necessary for the answer.

use std::iter;

use itertools::Itertools;

use crate::diagnosis::probe::build_case_from_open_cells;
use crate::puzzle::case::{Case, Cell, MAX_LENGTH, MAX_SIDE, Move};

/// The head starts here, where the levels of the search grow widest.
const CENTRE: Cell = Cell::new(11, 11);
/// A room of this radius fills the space inside the corridor.
pub const MAX_ROOM_RADIUS: u8 = 10;

/// Builds a case whose corridor first leads away from the exit: down to the last row, and then
/// along the last column and the first row. Its room extends `radius` cells around the head.
pub fn build_outward_case(radius: u8) -> Case {
    build_case(radius, Move::Up, |Cell { row, col }| {
        let is_spoke = col == CENTRE.col && row > CENTRE.row;
        is_spoke || (row == MAX_SIDE && col > CENTRE.col) || col == MAX_SIDE || row == 1
    })
}

/// Builds a room of `radius` with a corridor that leads straight towards the exit, and its
/// transpose. No state of a level is nearer to the exit than the one in the corridor.
pub fn build_inward_cases(radius: u8) -> [Case; 2] {
    let case = build_case(radius, Move::Down, |Cell { row, col }| {
        (col == CENTRE.col && row < CENTRE.row) || (row == 1 && col < CENTRE.col)
    });
    [case.to_transposed(), case]
}

/// Builds a room of `radius` around a straight snake whose body extends in `body_direction`.
fn build_case(radius: u8, body_direction: Move, is_corridor: fn(Cell) -> bool) -> Case {
    let body_cells = iter::successors(Some(CENTRE), |cell| Some(cell.step(body_direction)));
    let snake = body_cells.take(MAX_LENGTH.into()).collect_vec();
    build_case_from_open_cells(MAX_SIDE, MAX_SIDE, &snake, |cell| {
        let is_inside_walls = (3..MAX_SIDE - 1).contains(&cell.row) && cell.col < MAX_SIDE - 1;
        let distance = cell.row.abs_diff(CENTRE.row).max(cell.col.abs_diff(CENTRE.col));
        is_corridor(cell) || (is_inside_walls && distance <= radius)
    })
}
