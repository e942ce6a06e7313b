//! Hill climbing: applies random mutations to a case, and keeps those that do not lower its score.

use super::builder::{CaseBuilder, SnakeLayout};
use crate::puzzle::case::{Case, Move, Snake};

/// Tries up to `max_steps` mutations of `start_case`, and returns the case with the highest score.
/// Stops early once the score reaches `target_score`.
///
/// `score_case` also receives the best score so far, so it may return early for a worse case.
pub fn maximize_score(
    builder: &mut CaseBuilder,
    start_case: Case,
    max_steps: u64,
    target_score: i32,
    mut score_case: impl FnMut(&Case, i32) -> i32,
) -> Case {
    let mut best_case = start_case;
    let mut best_score = score_case(&best_case, i32::MIN);
    for _ in 0..max_steps {
        if best_score >= target_score {
            break;
        }
        let Some(candidate) = mutate_case(builder, &best_case) else { continue };
        let score = score_case(&candidate, best_score);
        if score >= best_score {
            best_case = candidate;
            best_score = score;
        }
    }
    best_case
}

/// Returns a random mutation of `case`, or `None` if the chosen one violates the rules or the bounds.
pub fn mutate_case(builder: &mut CaseBuilder, case: &Case) -> Option<Case> {
    let layout = SnakeLayout::RandomWalk;
    let mutant = match builder.random.sample_below(10) {
        // Replace the snake.
        0 => case.with_snake(&builder.generate_snake(layout)),
        // Replace the body and keep the head.
        1 => case.with_snake(&builder.generate_snake_at(case.head(), case.open_cells(), layout)?),
        // Move forwards.
        2 => case.after(builder.random.choose_item(&Move::ALL)),
        // Move backwards.
        3 => {
            let reversed = reverse_snake(case)?;
            reverse_snake(&reversed.after(builder.random.choose_item(&Move::ALL))?)
        }
        4 => reverse_snake(case),
        // Toggle one or two stones.
        _ => {
            let mut mutant = case.clone();
            for _ in 0..1 + builder.random.sample_below(2) {
                mutant.toggle_stone(builder.choose_cell());
            }
            Some(mutant)
        }
    };
    mutant.filter(|mutant| !(builder.bounds.exit_free && mutant.starts_on_exit()))
}

/// Returns `case` with the head and the tail swapped.
fn reverse_snake(case: &Case) -> Option<Case> {
    let snake: Snake = case.snake().iter().rev().copied().collect();
    case.with_snake(&snake)
}
