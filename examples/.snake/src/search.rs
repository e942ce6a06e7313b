//! Searches for the shortest route to the exit.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use crate::case::{CELL_COUNT, Case, ROW_STRIDE};

const EXIT: usize = ROW_STRIDE + 1;

/// Returns the fewest moves that bring the head to the exit, or `None` if it is unreachable.
pub fn count_min_moves(case: &Case) -> Option<u32> {
    let distances = compute_distances(case);
    let start_distance = distances[case.snake[0]]?;
    let mut queue =
        BinaryHeap::from([Reverse((start_distance, start_distance, case.snake.clone()))]);
    let mut expanded = HashSet::new();
    while let Some(Reverse((bound, distance, snake))) = queue.pop() {
        if distance == 0 {
            return Some(bound);
        }
        if !expanded.insert(snake.clone()) {
            continue;
        }
        for head in list_neighbours(snake[0]) {
            if let Some(next_distance) = distances[head]
                && !snake.contains(&head)
            {
                let next_snake = [&[head], &snake[..snake.len() - 1]].concat();
                let next_bound = bound - distance + 1 + next_distance;
                queue.push(Reverse((next_bound, next_distance, next_snake)));
            }
        }
    }
    None
}

/// Returns the distance from each cell to the exit, ignoring the snake.
fn compute_distances(case: &Case) -> [Option<u32>; CELL_COUNT] {
    let mut distances = [None; CELL_COUNT];
    let mut queue = VecDeque::from([(EXIT, 0)]);
    while let Some((cell, distance)) = queue.pop_front() {
        if case.is_open[cell] && distances[cell].is_none() {
            distances[cell] = Some(distance);
            queue.extend(list_neighbours(cell).map(|neighbour| (neighbour, distance + 1)));
        }
    }
    distances
}

fn list_neighbours(cell: usize) -> [usize; 4] {
    [cell - ROW_STRIDE, cell + ROW_STRIDE, cell - 1, cell + 1]
}
