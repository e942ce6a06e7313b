//! Generates a case of another family, and modifies it until it meets the criteria.
//!
//! Unmodified samples come first, for variety. If none matches, their answers are adjusted by
//! construction, and hill climbing tunes the closest one.

use std::cmp::{max_by_key, min_by_key};

use super::{GenerateFn, bottleneck, coiled, corridor, edges, longest, maze, open, scatter, vast};
use crate::generate::bounds::{Bounds, SizeRange};
use crate::generate::builder::{ANY_LENGTH, CaseBuilder, FULL_LENGTH};
use crate::generate::criteria::{AnswerCriterion, CountRange, Measurement};
use crate::generate::hill_climb::mutate_case;
use crate::generate::rejection::Candidate;
use crate::puzzle::case::{Case, MAX_SIDE, UNREACHABLE};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::find_reachable_cells;

/// Only the last source has both many moves and many states, so it is listed three times.
const SOURCES: [GenerateFn; 10] = [
    scatter::generate_case,
    open::generate_case,
    maze::generate_case,
    corridor::generate_case,
    coiled::generate_case,
    edges::generate_case,
    vast::generate_case,
    sample_bottleneck,
    sample_bottleneck,
    sample_bottleneck,
];

/// The minimum size of a sample grows with its index, since high criteria need a large board.
const SAMPLE_COUNT: u8 = 64;
/// A bottleneck sample is the board with the largest answer among this many.
const BOTTLENECK_BOARD_COUNT: usize = 12;
/// Hill climbing ends after this many steps that do not halve the distance. New samples are then better.
const MAX_STALLED_STEPS: usize = 200;
/// A route is blocked within this many moves of the exit, so that most states stay reachable.
const MAX_BLOCK_DISTANCE: usize = 8;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    let mut samples = Vec::new();
    for sample_index in 0..SAMPLE_COUNT {
        let sides = (1 + sample_index / 2).min(MAX_SIDE)..=MAX_SIDE;
        let length = if builder.random.sample_one_in(2) { FULL_LENGTH } else { ANY_LENGTH };
        builder.choose_size(sides.clone(), sides, length);
        let sample = Candidate::new(generate_with_chosen_size(builder), builder);
        if sample.distance == 0 {
            return sample.case;
        }
        samples.push(sample);
    }

    samples = samples.into_iter().map(|sample| adjust_answer(builder, sample)).collect();
    if samples.iter().all(|sample| builder.criteria.needs_more_moves(sample.measurement)) {
        builder.charge_search_steps();
        let longest_sample = Candidate::new(longest::generate_case(builder), builder);
        samples.push(adjust_answer(builder, longest_sample));
    }
    let closest = samples.into_iter().min_by_key(|sample| sample.distance);
    climb_toward_criteria(builder, closest.expect("SAMPLE_COUNT is positive"))
}

fn sample_bottleneck(builder: &mut CaseBuilder) -> Case {
    let layout = bottleneck::Layout::new(builder);
    let boards = (0..BOTTLENECK_BOARD_COUNT).map(|_| layout.sample_case(builder));
    boards.max_by_key(astar::solve).expect("BOTTLENECK_BOARD_COUNT is positive")
}

/// Calls a random source with bounds that allow only the size that `builder` has chosen.
fn generate_with_chosen_size(builder: &mut CaseBuilder) -> Case {
    let bounds = builder.bounds;
    let [rows, cols, length] =
        [builder.rows, builder.cols, builder.length].map(|size| SizeRange { min: size, max: size });
    builder.bounds = Bounds { rows, cols, length, ..bounds };
    let case = builder.random.choose_item(&SOURCES)(builder);
    builder.bounds = bounds;
    case
}

/// Moves the snake or adds stones, to bring the answer of `sample` toward the criteria.
fn adjust_answer(builder: &mut CaseBuilder, mut sample: Candidate) -> Candidate {
    if builder.criteria.needs_more_moves(sample.measurement) {
        // A snake that faces away from the exit passes through a corridor twice.
        builder.copy_size(&sample.case);
        let case = longest::build_start_case(builder, *sample.case.open_cells());
        sample =
            max_by_key(sample, Candidate::new(case, builder), |sample| sample.measurement.answer);
    }
    let answer = sample.measurement.answer;
    let case = match builder.criteria.answer {
        AnswerCriterion::Unreachable if answer != UNREACHABLE => block_routes(builder, sample.case),
        AnswerCriterion::Moves(range) if i64::from(answer) > i64::from(range.max) => {
            advance_snake(builder, sample.case, range)
        }
        _ => return sample,
    };
    Candidate::new(case, builder)
}

/// Adds a stone to a shortest route until there is no route, or until the snake covers the chosen cell.
fn block_routes(builder: &mut CaseBuilder, mut case: Case) -> Case {
    while let Some(route) = astar::route(&case)
        && route.len() > 1
    {
        let distance = 1 + builder.random.sample_below(MAX_BLOCK_DISTANCE.min(route.len() - 1));
        let cells = case.head().trace_route(&route[..route.len() - distance]);
        match cells.last() {
            Some(cell) if !case.snake().contains(&cell) => case.toggle_stone(cell),
            _ => break,
        }
    }
    case
}

/// Moves the snake along a shortest route until its answer, which exceeds `range`, is a random value in
/// `range`. Each move lowers the answer by 1.
fn advance_snake(builder: &mut CaseBuilder, case: Case, range: CountRange) -> Case {
    let route = astar::route(&case).unwrap_or_default();
    let offset = builder.random.sample_below((range.max - range.min + 1) as usize);
    let answer = (range.min as usize + offset).max(builder.bounds.exit_free.into());
    let moves = route[..route.len() - answer].iter().copied();
    case.follow_route(moves).last().unwrap_or(case)
}

/// Mutates `best` until it meets the criteria, and keeps each mutant that is no further from them.
fn climb_toward_criteria(builder: &mut CaseBuilder, mut best: Candidate) -> Case {
    builder.copy_size(&best.case);
    let mut stalled_steps = 0;
    let mut next_target = best.distance / 2;
    while best.distance > 0 && stalled_steps < MAX_STALLED_STEPS && builder.may_continue() {
        stalled_steps += 1;
        let mutant = if builder.random.sample_one_in(4) {
            mutate_case(builder, &best.case)
        } else {
            Some(resize_reachable_area(builder, &best))
        };
        let Some(mutant) = mutant.filter(|mutant| *mutant != best.case) else { continue };
        // Solving is far cheaper than counting states, and often suffices to reject the mutant.
        let answer_only = Measurement { answer: astar::solve(&mutant), state_count: None };
        if builder.criteria.compute_distance(answer_only) > best.distance {
            continue;
        }
        best = min_by_key(Candidate::new(mutant, builder), best, |candidate| candidate.distance);
        if best.distance <= next_target {
            next_target = best.distance / 2;
            stalled_steps = 0;
        }
    }
    best.case
}

/// Removes a stone next to the cells that the head can reach if `candidate` has too few states, and
/// otherwise adds one among those cells. Half of the time it does both, which is a finer change.
fn resize_reachable_area(builder: &mut CaseBuilder, candidate: &Candidate) -> Case {
    let mut case = candidate.case.clone();
    let reachable_cells = find_reachable_cells(case.head(), case.open_cells());
    let mut adjacent_stones = case.stones().to_vec();
    adjacent_stones
        .retain(|stone| stone.neighbours().iter().any(|&cell| reachable_cells.contains(cell)));
    let mut cell_lists = [reachable_cells.to_vec(), adjacent_stones];
    if builder.criteria.needs_more_states(candidate.measurement) {
        cell_lists.reverse();
    }
    let toggle_count = 1 + builder.random.sample_below(2);
    for cells in cell_lists[..toggle_count].iter().filter(|cells| !cells.is_empty()) {
        case.toggle_stone(builder.random.choose_item(cells));
    }
    case
}
