//! The fastest solver: A* search, with the head's distance around the stones as its heuristic.
//!
//! The bound of a state is the number of moves made plus the heuristic. A move changes the distance
//! by exactly 1, so it increases the bound by 0 or 2. Two stacks, for the current bound and the
//! next, therefore replace the priority queue.
//!
//! The search stops as soon as no body cell is nearer to the exit than the head. From such a state
//! every move along a shortest path enters a cell that is nearer than the whole body, so no body
//! collision is possible and the bound is the answer.

use std::cell::RefCell;

use super::flood::DistanceField;
use super::shape::{self, COLLISION, SHAPE_COUNT, Shape};
use crate::puzzle::case::{Case, Cell, MAX_LENGTH, Move, UNREACHABLE};

/// Returns the minimum number of moves that bring the head to the exit, or [`UNREACHABLE`].
pub fn solve(case: &Case) -> i32 {
    let Some(distances) = DistanceField::from_case(case) else { return UNREACHABLE };
    let solution = SEARCH.with_borrow_mut(|search| search.find_solution(case, &distances));
    solution.map_or(UNREACHABLE, |solution| solution.move_count)
}

/// Returns a shortest route to the exit, or `None` if the exit is unreachable.
pub fn route(case: &Case) -> Option<Vec<Move>> {
    let distances = DistanceField::from_case(case)?;
    SEARCH.with_borrow_mut(|search| {
        let Solution { move_count, final_node } = search.find_solution(case, &distances)?;
        let mut route = Vec::with_capacity(move_count as usize);

        // The moves up to `final_node` come from the parent links.
        let mut node = final_node;
        while let Some(&parent) = search.expanded.get(node.parent_index as usize) {
            route.push(parent.head.direction_to(node.head));
            node = parent;
        }
        route.reverse();

        // The remaining moves follow the distance field.
        let mut head = final_node.head;
        for distance in (1..=final_node.distance).rev() {
            let next_head = head
                .neighbours()
                .into_iter()
                .find(|&cell| {
                    case.open_cells().contains(cell) && distances.is_nearer(cell, distance)
                })
                .expect("every reachable cell except the exit has a nearer neighbour");
            route.push(head.direction_to(next_head));
            head = next_head;
        }
        Some(route)
    })
}

/// Returns the number of states that the search expands on `case`.
pub fn count_expansions(case: &Case) -> usize {
    let Some(distances) = DistanceField::from_case(case) else { return 0 };
    SEARCH.with_borrow_mut(|search| {
        search.find_solution(case, &distances);
        search.expanded.len()
    })
}

#[derive(Clone, Copy)]
struct Node {
    head: Cell,
    shape: Shape,
    /// The distance from the head to the exit.
    distance: u16,
    /// Bit `i` is set if cell `i + 1` of the snake is nearer to the exit than cell `i`.
    gradient_bits: u8,
    /// An index into [`Search::expanded`]. It is out of range for the start node.
    parent_index: u32,
}

impl Node {
    /// Returns the word index and the bit mask of this state in [`Search::visited`].
    fn locate_visited_bit(&self) -> (usize, u64) {
        let index = self.head.index() * SHAPE_COUNT + usize::from(shape::get_class(self.shape));
        (index / 64, 1 << (index % 64))
    }
}

const MAX_LINK_COUNT: u32 = MAX_LENGTH as u32 - 1;

/// For each value of [`Node::gradient_bits`], whether no body cell is nearer to the exit than the
/// head. That holds if, in every prefix of the links, at most half lead toward the exit.
const IS_HEAD_NEAREST: [bool; 1 << MAX_LINK_COUNT] = {
    let mut table = [true; 1 << MAX_LINK_COUNT];
    let mut gradient_bits = 0;
    while gradient_bits < table.len() {
        let mut link_count = 1;
        while link_count <= MAX_LINK_COUNT {
            let nearer_count = (gradient_bits & ((1 << link_count) - 1)).count_ones();
            table[gradient_bits] &= 2 * nearer_count <= link_count;
            link_count += 1;
        }
        gradient_bits += 1;
    }
    table
};

struct Solution {
    move_count: i32,
    /// The state at which the search stopped, from which the body cannot block the head.
    final_node: Node,
}

/// The search buffers. They are reused between cases to avoid allocation.
struct Search {
    /// A bit set, indexed by head cell and shape class.
    visited: Vec<u64>,
    expanded: Vec<Node>,
    /// The open nodes at the current bound.
    current_stack: Vec<Node>,
    /// The open nodes at the current bound plus 2.
    next_stack: Vec<Node>,
}

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::new(Search {
        visited: vec![0; (Cell::INDEX_COUNT * SHAPE_COUNT).div_ceil(64)],
        expanded: Vec::new(),
        current_stack: Vec::new(),
        next_stack: Vec::new(),
    });
}

impl Search {
    /// Runs the search on `case`. Returns `None` if the exit is unreachable.
    fn find_solution(&mut self, case: &Case, distances: &DistanceField) -> Option<Solution> {
        let Search { visited, expanded, current_stack, next_stack } = self;
        // Only the words that the previous search modified need clearing.
        expanded.drain(..).for_each(|node| visited[node.locate_visited_bit().0] = 0);
        current_stack.clear();
        next_stack.clear();

        current_stack.push(create_start_node(case, distances));
        let link_mask = (1 << (case.snake().len() - 1)) - 1;
        let mut bound = i32::from(distances.head_distance);
        while !current_stack.is_empty() {
            while let Some(node) = current_stack.pop() {
                if IS_HEAD_NEAREST[usize::from(node.gradient_bits)] {
                    return Some(Solution { move_count: bound, final_node: node });
                }
                let (word_index, bit_mask) = node.locate_visited_bit();
                if visited[word_index] & bit_mask != 0 {
                    continue;
                }
                visited[word_index] |= bit_mask;
                let parent_index = expanded.len() as u32;
                expanded.push(node);
                for (head, shape) in
                    node.head.neighbours().into_iter().zip(shape::get_successors(node.shape))
                {
                    if (shape != COLLISION) & case.open_cells().contains(head) {
                        let (is_nearer, distance) = distances.step_to(head, node.distance);
                        let gradient_bits =
                            (node.gradient_bits << 1 | u8::from(!is_nearer)) & link_mask;
                        let stack = if is_nearer { &mut *current_stack } else { &mut *next_stack };
                        stack.push(Node { head, shape, distance, gradient_bits, parent_index });
                    }
                }
            }
            std::mem::swap(current_stack, next_stack);
            bound += 2;
        }
        None
    }
}

fn create_start_node(case: &Case, distances: &DistanceField) -> Node {
    let mut gradient_bits = 0;
    let mut distance = distances.head_distance;
    for (link_index, &cell) in case.snake()[1..].iter().enumerate() {
        let (is_nearer, cell_distance) = distances.step_to(cell, distance);
        gradient_bits |= u8::from(is_nearer) << link_index;
        distance = cell_distance;
    }
    Node {
        head: case.head(),
        shape: shape::from_snake(case.snake()),
        distance: distances.head_distance,
        gradient_bits,
        parent_index: u32::MAX,
    }
}
