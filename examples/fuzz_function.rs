//! Fuzzes a Rust function that ignores the snake's body, and prints the resulting failure report.

use std::collections::{HashSet, VecDeque};

use holedox::{Case, Cell, Failure, Fuzzer, UNREACHABLE};

/// Returns the length of the head's shortest path to the exit. The bug: only stones block the path.
fn count_min_moves(case: &Case) -> i32 {
    let mut visited = HashSet::from([case.head()]);
    let mut queue = VecDeque::from([(case.head(), 0)]);
    while let Some((cell, move_count)) = queue.pop_front() {
        if cell == Cell::EXIT {
            return move_count;
        }
        for neighbour in cell.neighbours() {
            if case.is_open(neighbour) && visited.insert(neighbour) {
                queue.push_back((neighbour, move_count + 1));
            }
        }
    }
    UNREACHABLE
}

fn main() -> Result<(), Failure> {
    Fuzzer::new().check(count_min_moves)
}
