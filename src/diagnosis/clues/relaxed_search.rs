//! Finds routes of a given length that become possible when one rule of the puzzle is relaxed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::discriminant;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::puzzle::case::{Case, Cell, Move, Snake};
use crate::puzzle::solvers::astar;

/// The number of states at which a search aborts. Shrunk cases need a few hundred states, and this
/// many take milliseconds.
const MAX_STATES: usize = 50_000;

/// The reason why a step is illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Tail,
    /// A snake cell other than the tail, by its index from the head.
    Body(usize),
    Stone,
    /// The edge of the board in this direction.
    Edge(Move),
}

/// A route to the exit, and its first illegal step.
#[derive(Clone, Debug)]
pub struct IllegalRoute {
    pub route: Vec<Move>,
    /// The number of moves before the illegal step.
    pub legal_move_count: usize,
    /// The cell that the illegal step enters.
    pub blocked_cell: Cell,
    pub obstacle: Obstacle,
}

/// Returns routes that reach the exit in exactly `length` moves by ignoring one kind of obstacle.
/// No two of them have the same blocked cell and kind of obstacle.
pub fn find_illegal_routes(case: &Case, length: usize) -> Vec<IllegalRoute> {
    let find_route = |is_ignored: &dyn Fn(Obstacle) -> bool| {
        let shortest = search_route(case, length, is_ignored, Objective::MinMoves)?;
        if shortest.len() < length {
            // A solver that ignores the obstacle only sometimes may take a longer route.
            return search_route(case, length, is_ignored, Objective::MinViolations);
        }
        Some(shortest)
    };

    let mut routes = Vec::new();
    routes.extend(find_route(&|obstacle| obstacle == Obstacle::Tail));
    for index in 1..case.snake().len() - 1 {
        routes.extend(find_route(&|obstacle| obstacle == Obstacle::Body(index)));
    }
    routes.extend(find_route(&|obstacle| matches!(obstacle, Obstacle::Body(_) | Obstacle::Tail)));
    for &stone in case.stones() {
        let mut without_stone = case.clone();
        without_stone.toggle_stone(stone);
        routes.extend(astar::route(&without_stone).filter(|route| route.len() == length));
    }
    routes.extend(find_route(&|obstacle| obstacle == Obstacle::Stone));
    for side in Move::ALL {
        routes.extend(find_route(&|obstacle| obstacle == Obstacle::Edge(side)));
    }

    routes
        .into_iter()
        .filter_map(|route| locate_illegal_step(case, route))
        .unique_by(|route| (route.blocked_cell, discriminant(&route.obstacle)))
        .collect()
}

/// Returns `route` with its first illegal step, or `None` if `route` is legal.
fn locate_illegal_step(case: &Case, route: Vec<Move>) -> Option<IllegalRoute> {
    let mut snake: Snake = case.snake().iter().copied().collect();
    for (legal_move_count, &direction) in route.iter().enumerate() {
        let next_head = snake[0].step(direction);
        if let Some(obstacle) = find_obstacle(case, &snake, next_head) {
            return Some(IllegalRoute {
                route,
                legal_move_count,
                blocked_cell: next_head,
                obstacle,
            });
        }
        snake = advance_snake(&snake, next_head);
    }
    None
}

/// Returns the obstacle that prevents the head of `snake` from entering `cell`, if any.
fn find_obstacle(case: &Case, snake: &[Cell], cell: Cell) -> Option<Obstacle> {
    match snake.iter().position(|&segment| segment == cell) {
        Some(index) if index + 1 == snake.len() => Some(Obstacle::Tail),
        Some(index) => Some(Obstacle::Body(index)),
        None if case.is_open(cell) => None,
        None => Some(iter_crossed_edges(case, cell).next().map_or(Obstacle::Stone, Obstacle::Edge)),
    }
}

/// Iterates over the edges of the board beyond which `cell` lies.
fn iter_crossed_edges(case: &Case, cell: Cell) -> impl Iterator<Item = Move> {
    Move::ALL.into_iter().filter(move |side| match side {
        Move::Up => cell.row == 0,
        Move::Down => cell.row > case.rows(),
        Move::Left => cell.col == 0,
        Move::Right => cell.col > case.cols(),
    })
}

/// Returns whether `cell` is on the board or shares a side with a cell that is.
fn is_on_or_adjacent_to_board(case: &Case, cell: Cell) -> bool {
    cell.row <= case.rows() + 1
        && cell.col <= case.cols() + 1
        && iter_crossed_edges(case, cell).count() <= 1
}

fn advance_snake(snake: &[Cell], next_head: Cell) -> Snake {
    [next_head].iter().chain(snake).take(snake.len()).copied().collect()
}

/// The quantity that [`search_route`] minimises.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Objective {
    /// The number of moves, among the routes of at most the given length.
    MinMoves,
    /// The number of illegal steps, among the routes of exactly the given length.
    MinViolations,
}

struct State {
    snake: Snake,
    violation_count: usize,
    parent_index: usize,
}

/// An entry of the priority queue. The order of the fields defines the priority.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    cost: Reverse<usize>,
    move_count: usize,
    state_index: usize,
}

/// Runs a best-first search for a route of at most `length` moves that may cross the obstacles
/// that satisfy `is_ignored`.
fn search_route(
    case: &Case,
    length: usize,
    is_ignored: &dyn Fn(Obstacle) -> bool,
    objective: Objective,
) -> Option<Vec<Move>> {
    let needs_exact_length = objective == Objective::MinViolations;
    let initial_snake = case.snake().iter().copied().collect();
    let mut states = vec![State { snake: initial_snake, violation_count: 0, parent_index: 0 }];
    let mut queue =
        BinaryHeap::from([QueueEntry { cost: Reverse(0), move_count: 0, state_index: 0 }]);
    let mut visited = FxHashSet::default();
    while states.len() < MAX_STATES
        && let Some(QueueEntry { move_count, state_index, .. }) = queue.pop()
    {
        let snake = states[state_index].snake.clone();
        if snake[0] == Cell::EXIT {
            if !needs_exact_length || move_count == length {
                return Some(reconstruct_route(&states, state_index, move_count));
            }
            continue;
        }
        if !visited.insert((snake.clone(), needs_exact_length.then_some(move_count))) {
            continue;
        }
        for next_head in snake[0].neighbours() {
            if !is_on_or_adjacent_to_board(case, next_head) {
                continue;
            }
            let obstacle = find_obstacle(case, &snake, next_head);
            let min_length = move_count + 1 + next_head.distance_to(Cell::EXIT) as usize;
            if min_length > length || !obstacle.is_none_or(is_ignored) {
                continue;
            }
            let violation_count =
                states[state_index].violation_count + usize::from(obstacle.is_some());
            let cost = match objective {
                Objective::MinMoves => min_length,
                Objective::MinViolations => violation_count,
            };
            queue.push(QueueEntry {
                cost: Reverse(cost),
                move_count: move_count + 1,
                state_index: states.len(),
            });
            let snake = advance_snake(&snake, next_head);
            states.push(State { snake, violation_count, parent_index: state_index });
        }
    }
    None
}

/// Returns the `move_count` moves that lead from the initial state to `states[final_index]`.
fn reconstruct_route(states: &[State], final_index: usize, move_count: usize) -> Vec<Move> {
    let mut route = Vec::with_capacity(move_count);
    let mut state = &states[final_index];
    for _ in 0..move_count {
        route.push(state.snake[1].direction_to(state.snake[0]));
        state = &states[state.parent_index];
    }
    route.reverse();
    route
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::case::testing::parse_board;

    /// Returns the length, blocked cell and obstacle of each illegal route on `board`.
    fn summarize_routes(board: &str, length: usize) -> Vec<(usize, Cell, Obstacle)> {
        find_illegal_routes(&parse_board(board), length)
            .into_iter()
            .map(|route| (route.route.len(), route.blocked_cell, route.obstacle))
            .collect()
    }

    #[test]
    fn illegal_route_has_requested_length_and_reports_blocked_cell() {
        assert!(summarize_routes(".321 #4##", 3).contains(&(
            3,
            Cell::new(1, 3),
            Obstacle::Body(1)
        )));
        let stone_routes = summarize_routes(".#12 .#..", 4);
        assert!(stone_routes.contains(&(4, Cell::new(2, 2), Obstacle::Stone)));
        assert!(stone_routes.iter().all(|&(length, ..)| length == 4));
        assert!(summarize_routes("21.", 3).contains(&(3, Cell::new(1, 2), Obstacle::Tail)));
        let open_routes = summarize_routes(".21 ...", 4);
        assert!(open_routes.iter().all(|&(.., obstacle)| obstacle != Obstacle::Tail));
        assert!(summarize_routes(".#12 ####", 4).iter().all(|&(_, cell, _)| cell.row <= 2));
    }
}
