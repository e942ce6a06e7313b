//! A deliberately incorrect BFS whose visited set keys a state by the snake's first cells only.
//!
//! A wrong answer shows that the remaining cells affect the result, and the `guided` family searches
//! for such cases. Released case IDs depend on the exact answers.

use rustc_hash::FxHashSet;

use crate::puzzle::case::{Case, Cell, Move, UNREACHABLE};
use crate::puzzle::solvers::shape::{Links, body_covers, encode_links, truncate_links};

/// Solves `case` with the first `key_length` cells as the key, trying moves in `move_order`.
pub fn solve(case: &Case, key_length: usize, move_order: [Move; 4]) -> i32 {
    if case.head() == Cell::EXIT {
        return 0;
    }
    let length = case.snake().len();
    let start_links = encode_links(case.snake());
    let get_key =
        |head: Cell, links| (head.index() as u16, truncate_links(links, key_length.min(length)));
    let mut visited = FxHashSet::with_capacity_and_hasher(200, Default::default());
    let mut queue = Vec::with_capacity(200);
    visited.insert(get_key(case.head(), start_links));
    queue.push((case.head(), start_links, 0));
    let mut front_index = 0;
    while let Some(&(head, links, move_count)) = queue.get(front_index) {
        front_index += 1;
        for direction in move_order {
            let next_head = head.step(direction);
            if !case.open_cells().contains(next_head) || body_covers(head, links, length, next_head)
            {
                continue;
            }
            if next_head == Cell::EXIT {
                return move_count + 1;
            }
            let next_links = truncate_links(links << 2 | direction.opposite() as Links, length);
            if visited.insert(get_key(next_head, next_links)) {
                queue.push((next_head, next_links, move_count + 1));
            }
        }
    }
    UNREACHABLE
}
