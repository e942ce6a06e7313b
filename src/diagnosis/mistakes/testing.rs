//! A solver for tests whose visited key has a gap, which no fault models.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use crate::judge::has_large_search;
use crate::puzzle::case::{Case, Cell, MAX_LENGTH, Move, UNREACHABLE};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::shape::{Links, encode_links};

type Snake = ArrayVec<Cell, { MAX_LENGTH as usize }>;

/// The part of a state that the visited key omits. Indices count from 0 at the head.
#[derive(Clone, Copy, Debug)]
pub enum KeyGap {
    /// The key is the list of the other cells.
    Cell(usize),
    /// The key is the head and the other links.
    Link(usize),
}

impl KeyGap {
    fn compute_key(self, snake: &Snake) -> (Snake, Links) {
        let mut cells = snake.clone();
        match self {
            KeyGap::Cell(index) => {
                cells.pop_at(index);
                (cells, 0)
            }
            KeyGap::Link(index) => {
                cells.truncate(1);
                (cells, encode_links(snake) & !(3 << (2 * index)))
            }
        }
    }
}

/// Solves `case` by a breadth-first search whose key has `gap`. A large search gets the expected
/// answer instead, to keep tests fast.
pub fn solve_with_key_gap(case: &Case, gap: KeyGap, move_order: [Move; 4]) -> i32 {
    if has_large_search(std::slice::from_ref(case)) {
        return astar::solve(case);
    }
    let start: Snake = case.snake().iter().copied().collect();
    let mut visited = FxHashSet::from_iter([gap.compute_key(&start)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((snake, move_count)) = queue.pop_front() {
        if snake[0] == Cell::EXIT {
            return move_count;
        }
        for head in move_order.map(|direction| snake[0].step(direction)) {
            let mut successor = snake.clone();
            successor.rotate_right(1);
            successor[0] = head;
            if case.is_open(head)
                && !snake.contains(&head)
                && visited.insert(gap.compute_key(&successor))
            {
                queue.push_back((successor, move_count + 1));
            }
        }
    }
    UNREACHABLE
}
