//! A deliberately incorrect A* search whose heuristic overestimates the distance to the exit.
//!
//! A wrong answer shows that a route toward the exit looks better than the optimal route, and the
//! `guided` family searches for such cases. Released case IDs depend on the exact answers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::puzzle::case::{Case, Cell, UNREACHABLE};
use crate::puzzle::solvers::flood::DistanceField;
use crate::puzzle::solvers::shape::{self, COLLISION, Shape};

/// The weight of one move. With this weight for the heuristic too, the search is correct.
pub const UNIT_WEIGHT: u16 = 8;

/// The order of the fields breaks ties in the heap, so the answers depend on it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    estimated_cost: u16,
    /// The distance from the head to the exit.
    distance: u16,
    move_count: u16,
    head: Cell,
    shape: Shape,
}

/// Returns the length of the first route found when the heuristic is scaled by
/// `weight / UNIT_WEIGHT`, or [`UNREACHABLE`].
pub fn solve(case: &Case, weight: u16) -> i32 {
    let Some(distances) = DistanceField::from_case(case) else { return UNREACHABLE };
    let start = Node {
        estimated_cost: 0,
        distance: distances.head_distance,
        move_count: 0,
        head: case.head(),
        shape: shape::from_snake(case.snake()),
    };
    let mut heap = BinaryHeap::from([Reverse(start)]);
    let mut visited = FxHashSet::default();
    while let Some(Reverse(node)) = heap.pop() {
        if node.distance == 0 {
            return node.move_count.into();
        }
        if !visited.insert((node.head, node.shape)) {
            continue;
        }
        let successors = shape::get_successors(node.shape);
        for (head, shape) in node.head.neighbours().into_iter().zip(successors) {
            if shape != COLLISION && case.open_cells().contains(head) {
                let (_, distance) = distances.step_to(head, node.distance);
                let move_count = node.move_count + 1;
                let estimated_cost = UNIT_WEIGHT * move_count + weight * distance;
                heap.push(Reverse(Node { estimated_cost, distance, move_count, head, shape }));
            }
        }
    }
    UNREACHABLE
}
