//! The reference solver: breadth-first search over explicit lists of body cells.
//!
//! It deliberately shares no move code with the other solvers, so that it can cross-check them.
//! Keep it simple enough to verify by reading.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::puzzle::case::{Case, Cell, MAX_LENGTH, UNREACHABLE};

/// Returns the minimum number of moves that bring the head to the exit, or [`UNREACHABLE`].
pub fn solve(case: &Case) -> i32 {
    // A body is an array of cells, head first, each encoded as 100 * row + column. The elements
    // after the tail are 0.
    let encode_cell = |cell: Cell| 100 * u16::from(cell.row) + u16::from(cell.col);
    let is_open = |cell: u16| case.is_open(Cell::new((cell / 100) as u8, (cell % 100) as u8));
    let length = case.snake().len();
    let mut start_body = [0; MAX_LENGTH as usize];
    for (index, &cell) in case.snake().iter().enumerate() {
        start_body[index] = encode_cell(cell);
    }

    let mut visited = FxHashSet::with_capacity_and_hasher(400, Default::default());
    let mut queue = VecDeque::with_capacity(50);
    visited.insert(start_body);
    queue.push_back((start_body, 0));
    while let Some((body, move_count)) = queue.pop_front() {
        if body[0] == encode_cell(Cell::EXIT) {
            return move_count;
        }
        for head in [body[0] - 100, body[0] + 100, body[0] - 1, body[0] + 1] {
            if is_open(head) && !body.contains(&head) {
                let next_body = std::array::from_fn(|index| match index {
                    0 => head,
                    _ if index < length => body[index - 1],
                    _ => 0,
                });
                if visited.insert(next_body) {
                    queue.push_back((next_body, move_count + 1));
                }
            }
        }
    }
    UNREACHABLE
}
