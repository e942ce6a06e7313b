//! Uses hill climbing to find cases whose answer depends on the snake's body.
//!
//! Each case runs an independent search for one property, so replaying its ID takes only about a
//! millisecond.

use super::{GenerateFn, corridor};
use crate::generate::builder::{CaseBuilder, FULL_LENGTH, SnakeLayout};
use crate::generate::hill_climb::maximize_score;
use crate::generate::{truncated_key_bfs, weighted_astar};
use crate::puzzle::case::{Case, MAX_LENGTH, Move};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::DistanceField;

/// On a larger board, the search uses only the top left square of this size. The rest is stones.
const MAX_SEARCH_SIDE: u8 = 10;
const MAX_CLIMB_STEPS: u64 = 1000;
const MAX_CORRIDOR_SAMPLES: usize = 600;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    let (sides, length, search): (_, _, GenerateFn) = match builder.random.sample_below(9) {
        0 => (4..=7, 3..=MAX_LENGTH, find_long_detour),
        1 => (4..=8, FULL_LENGTH, find_long_detour),
        2 => (4..=7, 5..=MAX_LENGTH, find_hard_astar_case),
        3 => (7..=10, FULL_LENGTH, find_hard_astar_case),
        4 => (4..=7, 6..=MAX_LENGTH, find_tail_dependent_case),
        5 => (7..=9, FULL_LENGTH, find_misleading_case),
        _ => (7..=9, FULL_LENGTH, find_tail_dependent_corridor),
    };
    builder.choose_size(sides.clone(), sides, length);
    let CaseBuilder { rows, cols, .. } = *builder;
    builder.rows = rows.min(MAX_SEARCH_SIDE);
    builder.cols = cols.min(MAX_SEARCH_SIDE);
    let case = search(builder);
    builder.rows = rows;
    builder.cols = cols;
    builder.build_case(case.snake(), *case.open_cells())
}

/// Generates a random case with stones on up to a fifth of the board.
fn generate_start_case(builder: &mut CaseBuilder) -> Case {
    let snake = builder.generate_snake(SnakeLayout::RandomWalk);
    let open_cells = builder.scatter_stones(builder.get_board_cells().len() / 5);
    builder.build_case(&snake, open_cells)
}

/// Returns the number of extra moves that the body causes: `answer` minus the head's distance around
/// the stones. Returns -1 if the exit is unreachable.
fn measure_detour(case: &Case, answer: i32) -> i32 {
    match DistanceField::from_case(case) {
        Some(distances) if answer >= 0 => answer - i32::from(distances.head_distance),
        _ => -1,
    }
}

fn find_long_detour(builder: &mut CaseBuilder) -> Case {
    let start_case = generate_start_case(builder);
    let score_case = |case: &Case, _| measure_detour(case, astar::solve(case));
    let case = maximize_score(builder, start_case, MAX_CLIMB_STEPS, i32::MAX, score_case);
    block_alternative_routes(case)
}

/// Adds a stone wherever another optimal route branches off the route of [`astar::route`]. A solver
/// that prunes incorrectly then cannot reach the correct answer by an alternative route.
fn block_alternative_routes(mut case: Case) -> Case {
    let route = astar::route(&case).unwrap_or_default();
    for move_index in 0..route.len() {
        // Replay from the start, because the stones added so far change the cost of other routes.
        let Some(state) = case.follow_route(route.iter().copied()).nth(move_index) else {
            continue;
        };
        let remaining_move_count = (route.len() - move_index - 1) as i32;
        for successor in Move::ALL.into_iter().filter_map(|direction| state.after(direction)) {
            if astar::solve(&successor) == remaining_move_count {
                let mut blocked = case.clone();
                blocked.toggle_stone(successor.head());
                if blocked.is_solved_by(&route) && !blocked.is_open(successor.head()) {
                    case = blocked;
                }
            }
        }
    }
    case
}

/// Maximizes the number of states that A* expands on a solvable case. The result has many states with
/// the same head cell and the same bound.
fn find_hard_astar_case(builder: &mut CaseBuilder) -> Case {
    let start_case = generate_start_case(builder);
    let score_case = |case: &Case, _| {
        if astar::solve(case) < 0 { -1 } else { astar::count_expansions(case) as i32 }
    };
    maximize_score(builder, start_case, MAX_CLIMB_STEPS, i32::MAX, score_case)
}

/// Searches for a case that weighted A* answers incorrectly: the optimal route first leads far from
/// the exit, while a slightly longer route stays near it.
fn find_misleading_case(builder: &mut CaseBuilder) -> Case {
    // Heuristic weights in eighths, least accurate first. No known case defeats a weight below 12.
    const WEIGHTS: [u16; 6] = [64, 32, 24, 16, 14, 12];
    // A case that defeats no weight scores its detour, up to this. Each defeated weight adds 1 to it.
    const MAX_DETOUR_SCORE: i32 = 14;
    let start_case = corridor::generate_long_corridor(builder);
    let score_case = |case: &Case, best_score: i32| {
        let answer = astar::solve(case);
        let detour = measure_detour(case, answer);
        let is_incorrect = |weight| detour > 0 && weighted_astar::solve(case, weight) != answer;
        let min_count = best_score.saturating_sub(MAX_DETOUR_SCORE);
        match count_incorrect_searches(WEIGHTS, min_count, is_incorrect) {
            0 => detour.min(MAX_DETOUR_SCORE),
            incorrect_count => MAX_DETOUR_SCORE + incorrect_count,
        }
    };
    let target_score = MAX_DETOUR_SCORE + WEIGHTS.len() as i32;
    maximize_score(builder, start_case, MAX_CLIMB_STEPS, target_score, score_case)
}

/// Returns how many leading `searches` give an incorrect answer, or 0 if fewer than `min_count` do.
///
/// `searches` must be ordered from least to most accurate. When one is incorrect, the less accurate
/// ones nearly always are too, so the first `min_count - 1` are counted without being run.
fn count_incorrect_searches<Search>(
    searches: impl IntoIterator<Item = Search>,
    min_count: i32,
    is_incorrect: impl FnMut(Search) -> bool,
) -> i32 {
    let skipped_count = (min_count.max(1) - 1) as usize;
    let results = searches.into_iter().skip(skipped_count).map(is_incorrect);
    match results.take_while(|&is_incorrect| is_incorrect).count() {
        0 => 0,
        incorrect_count => (skipped_count + incorrect_count) as i32,
    }
}

/// Returns a function that scores a case by the longest key, in cells, with which
/// [`truncated_key_bfs`] is incorrect. The score is negative for a case without a detour, and 0 if the
/// key length is below the function's second argument.
fn create_key_length_scorer(builder: &mut CaseBuilder) -> impl FnMut(&Case, i32) -> i32 + use<> {
    let move_order = builder.random.shuffle_array(Move::ALL);
    let length = usize::from(builder.length);
    move |case, min_score| {
        let answer = astar::solve(case);
        let detour = measure_detour(case, answer);
        if detour <= 0 {
            return detour - 1;
        }
        let is_incorrect =
            |key_length| truncated_key_bfs::solve(case, key_length, move_order) != answer;
        count_incorrect_searches(1..length, min_score, is_incorrect)
    }
}

/// Searches for a case that is answered incorrectly unless the visited key includes the tail.
fn find_tail_dependent_case(builder: &mut CaseBuilder) -> Case {
    let start_case = generate_start_case(builder);
    let score_case = create_key_length_scorer(builder);
    let target_score = i32::from(builder.length) - 1;
    maximize_score(builder, start_case, MAX_CLIMB_STEPS, target_score, score_case)
}

/// Has the goal of [`find_tail_dependent_case`], but samples corridors with small loops. The tail
/// matters only where the head closes a loop exactly as long as the snake, and sampling finds such a
/// loop much sooner than mutating single stones does.
fn find_tail_dependent_corridor(builder: &mut CaseBuilder) -> Case {
    let mut score_case = create_key_length_scorer(builder);
    let target_score = i32::from(builder.length) - 1;
    let mut best_case = corridor::generate_short_corridor(builder);
    let mut best_score = score_case(&best_case, 0);
    for _ in 0..MAX_CORRIDOR_SAMPLES {
        if best_score == target_score {
            break;
        }
        let candidate = corridor::generate_short_corridor(builder);
        let score = score_case(&candidate, best_score + 1);
        if score > best_score {
            best_case = candidate;
            best_score = score;
        }
    }
    best_case
}
