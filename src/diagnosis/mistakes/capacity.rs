//! Detects searches that exceed a solver's capacity: revisited states, or a small pool or queue.

use itertools::Itertools;

use super::bottleneck::{MAX_ROOM_RADIUS, build_inward_cases};
use super::detected::{DetectedMistake, Experiment};
use super::fault::{Fault, Limit};
use super::model::FaultModel;
use super::route_tester::{RouteTester, restrict_to_route};
use crate::diagnosis::probe::{AnsweredCase, Prober, build_case_from_open_cells, to_cells};
use crate::executor::DiagnosticMessage;
use crate::judge::count_bfs_states;
use crate::puzzle::case::{Case, Cell, MAX_LENGTH, MAX_SIDE};
use crate::puzzle::solvers::astar;
use crate::util::parallel;

/// The factor by which a solver's state count may exceed the model's. A solver that tests for the
/// exit later than the model does stores up to one more level of the search.
const STATE_COUNT_TOLERANCE: f64 = 1.2;

/// An array that is this many times as large as a plain search requires is not too small. If it
/// overflows, the solver stores more states than exist.
const SUFFICIENT_CAPACITY_FACTOR: u32 = 2;

/// The corridor widths for [`build_serpentine_case`].
const CORRIDOR_WIDTHS: [u8; 3] = [2, 3, 4];
/// The side length of the square in [`build_ring_case`].
const RING_SIZE: u8 = 18;

/// Builds a case whose corridor runs around a square. Inside the square, the cells that satisfy
/// `is_open_inside` are open too.
fn build_ring_case(is_open_inside: fn(Cell) -> bool) -> Case {
    let snake = to_cells(&[(RING_SIZE - 1, RING_SIZE), (RING_SIZE, RING_SIZE)]);
    build_case_from_open_cells(RING_SIZE + 1, RING_SIZE + 1, &snake, |cell| {
        let Cell { row, col } = cell;
        let is_on_ring = row.min(col) == 1 || row.max(col) == RING_SIZE;
        row.max(col) <= RING_SIZE && (is_on_ring || is_open_inside(cell))
    })
}

/// Builds a ring with an open 4x4 room, which has few states but very many paths to each.
fn build_room_case() -> Case {
    build_ring_case(|Cell { row, col }| row.min(col) > RING_SIZE - 4)
}

/// Builds a ring with dead ends, which has more states than the room but few paths to each.
fn build_dead_end_case() -> Case {
    build_ring_case(|Cell { row, col }| row % 2 == 1 && row < RING_SIZE - 1 && col > 2)
}

/// Detects a solver that revisits states. Such a solver fails on the room case, but passes control
/// cases that have more states and few paths to each.
pub fn detect_revisits(prober: &Prober) -> Option<DetectedMistake> {
    let room_result = prober.run_and_parse(&[build_room_case()]);
    if room_result.exit_kind.is_none() || !room_result.printed_answers.is_empty() {
        return None;
    }
    let controls = [build_open_case(9, 9, Cell::new(5, 5)), build_dead_end_case()];
    let answers = prober.run_isolated(&controls);
    let passes_controls =
        answers.len() == controls.len() && answers.iter().all(AnsweredCase::is_correct);
    passes_controls
        .then(|| DetectedMistake::from_experiment(Fault::Revisits, Experiment::RoomVersusCorridor))
}

/// Builds a nearly empty board with a snake of maximum length coiled around `head`.
pub fn build_open_case(rows: u8, cols: u8, head: Cell) -> Case {
    let offsets = [(0, 0), (0, 1), (1, 1), (1, 0), (1, -1), (1, -2), (0, -2), (-1, -2)];
    let snake = offsets.map(|(row_offset, col_offset)| {
        Cell::new(
            head.row.wrapping_add_signed(row_offset),
            head.col.wrapping_add_signed(col_offset),
        )
    });
    // One stone prevents `Fault::Shortcut` from ending the search immediately.
    build_case_from_open_cells(rows, cols, &snake, |cell| cell != Cell::new(2, 2))
}

/// Builds two series of cases with increasing state counts. At equal state counts, the second
/// series needs twice the queue length of the first.
fn build_size_series() -> [Vec<Case>; 2] {
    let build_corner_case =
        |rows| build_open_case(rows, MAX_SIDE, Cell::new(rows - 1, MAX_SIDE - 1));
    // A wall puts the exit beyond the widest levels of the search, so the point at which a solver
    // tests for the exit has little effect.
    let build_centre_case = |size| {
        let open_case = build_open_case(size, size, Cell::new(size / 2 + 1, size / 2 + 2));
        build_case_from_open_cells(size, size, open_case.snake(), |cell| {
            cell.col != 2 || cell.row == size
        })
    };
    [
        (3..=MAX_SIDE).map(build_corner_case).collect(),
        (6..=MAX_SIDE).map(build_centre_case).collect(),
    ]
}

/// Builds a serpentine corridor of `width` cells, which has many states but a short queue. It
/// distinguishes a pool from a queue at capacities that are too small for the size series to do so.
fn build_serpentine_case(width: u8) -> Case {
    let period = width + 1;
    let rows = (MAX_SIDE + 1) / period * period - 1;
    let is_gap = |Cell { row, col }| match row / period % 2 {
        0 => col <= width,
        _ => col > MAX_SIDE - width,
    };
    let snake = (1..=MAX_LENGTH).map(|col| Cell::new(rows, col)).collect_vec();
    build_case_from_open_cells(rows, MAX_SIDE, &snake, |cell| {
        cell.row % period != 0 || is_gap(cell)
    })
}

/// Measures the solver's pool or queue, if large searches fail because one of them is too small.
/// `model` has the solver's other faults.
pub fn measure_capacity(prober: &Prober, model: &FaultModel) -> Option<DetectedMistake> {
    // These faults multiply the state count, so the search may overflow a sufficient capacity.
    let enlarges_search =
        |&fault: &Fault| fault.ignores_body() || fault == Fault::DirectionNotReversed;
    if model.faults.iter().any(enlarges_search) {
        return None;
    }
    let samples = collect_samples(prober, model)?;
    let bounds = select_exceeded_limit(model, &samples)?;
    let min_capacity = bounds.max_passed.min(bounds.min_failed);
    let max_capacity = bounds.max_passed.max(bounds.min_failed);
    let sufficient_capacity = i64::from(SUFFICIENT_CAPACITY_FACTOR * max_capacity);
    let overflow_index = find_out_of_bounds_index(prober, &samples.failed[0]);
    if overflow_index.is_some_and(|index| index > sufficient_capacity)
        || fails_within_capacity(&RouteTester { prober, model }, &samples, bounds)
    {
        return None;
    }
    let min_limit = (f64::from(min_capacity) / STATE_COUNT_TOLERANCE) as u32;
    let fault = Fault::Limited(bounds.limit, min_limit);
    let detected = DetectedMistake::from_experiment(fault, Experiment::BoardSizeSeries);
    Some(detected.with_measured_limit(bounds.limit, min_capacity..=max_capacity))
}

/// Cases on both sides of the solver's capacity.
#[derive(Default)]
struct CapacitySamples {
    passed: Vec<Case>,
    failed: Vec<Case>,
}

/// Finds cases on both sides of the solver's capacity. Returns `None` if no case fails, if a run is
/// inconclusive, or if something other than the state count causes the failures.
fn collect_samples(prober: &Prober, model: &FaultModel) -> Option<CapacitySamples> {
    let mut samples = CapacitySamples::default();
    let all_series = build_size_series();
    let pass_counts = parallel::map_slice(prober.jobs, &all_series, |series| {
        bisect_series(prober, model, series)
    });
    for (series, pass_count) in all_series.iter().zip(pass_counts) {
        let (passed, failed) = series.split_at(pass_count?);
        samples.passed.extend(passed.last().cloned());
        samples.failed.extend(failed.first().cloned());
    }
    if samples.failed.is_empty() {
        return None;
    }
    for case in &samples.failed {
        if !passes_case(prober, model, &restrict_to_route(case))? {
            return None;
        }
    }
    // An out-of-bounds index for some snake shapes causes failures only in a search that has many
    // shapes, and so resembles a small capacity. A sanitizer detects it in a small search too.
    if prober.detect_undefined_behaviour(&[build_open_case(8, 8, Cell::new(6, 6))]).is_some() {
        return None;
    }
    for case in CORRIDOR_WIDTHS.map(build_serpentine_case) {
        if passes_case(prober, model, &case)? {
            samples.passed.push(case);
        } else if passes_case(prober, model, &restrict_to_route(&case))? {
            // The restricted case rules out the route length as the cause.
            samples.failed.push(case);
        }
    }
    // A search that prunes its levels fails the second series as a full queue does, but keeps the
    // states that are nearest to the exit.
    let inward_cases = build_inward_cases(MAX_ROOM_RADIUS);
    if inward_cases.iter().all(|case| passes_case(prober, model, case) == Some(true)) {
        samples.passed.extend(inward_cases);
    }
    Some(samples)
}

/// Returns whether the solver loses the route of a failed sample even in a search that needs far
/// less than `bounds` allow. A collision in the visited set does so, but a full array does not.
fn fails_within_capacity(
    tester: &RouteTester,
    samples: &CapacitySamples,
    bounds: CapacityBounds,
) -> bool {
    let compute_capacity = |case: &Case| tester.model.compute_required_capacity(bounds.limit, case);
    let smallest_case = samples.failed.iter().min_by_key(|case| count_bfs_states(case));
    smallest_case.filter(|case| tester.loses_route(case)).is_some_and(|case| {
        SUFFICIENT_CAPACITY_FACTOR * compute_capacity(&tester.narrow_search(case))
            < bounds.max_passed
    })
}

/// Returns whether the solver gives the expected answer or that of `model` for `case`. Any other
/// outcome can result from an overflow, except that a time or memory limit is inconclusive and
/// gives `None`.
fn passes_case(prober: &Prober, model: &FaultModel, case: &Case) -> Option<bool> {
    let result = prober.run_and_parse(std::slice::from_ref(case));
    if result.exit_kind.is_none() || result.is_resource_limit() {
        return None;
    }
    let answer = result.get_answer(0);
    Some(answer == Some(astar::solve(case)) || answer == model.solve(case))
}

/// Returns the number of leading cases of `series` that the solver passes, or `None` if any run is
/// inconclusive.
fn bisect_series(prober: &Prober, model: &FaultModel, series: &[Case]) -> Option<usize> {
    let (largest_case, smaller_cases) = series.split_last()?;
    if passes_case(prober, model, largest_case)? {
        return Some(series.len());
    }
    let mut is_conclusive = true;
    let pass_count = smaller_cases.partition_point(|case| {
        let outcome = passes_case(prober, model, case);
        is_conclusive &= outcome.is_some();
        outcome == Some(true)
    });
    is_conclusive.then_some(pass_count)
}

/// The capacity of `limit` that the passed and the failed samples require.
#[derive(Clone, Copy)]
struct CapacityBounds {
    limit: Limit,
    max_passed: u32,
    min_failed: u32,
}

/// Returns the bounds of the pool or of the queue, if exactly one of them separates the passed from
/// the failed `samples`. An exact separation is tried before [`STATE_COUNT_TOLERANCE`].
fn select_exceeded_limit(model: &FaultModel, samples: &CapacitySamples) -> Option<CapacityBounds> {
    let compute_bounds = |limit| {
        let compute_capacity = |case| model.compute_required_capacity(limit, case);
        let max_passed = samples.passed.iter().map(compute_capacity).max()?;
        let min_failed = samples.failed.iter().map(compute_capacity).min()?;
        Some(CapacityBounds { limit, max_passed, min_failed })
    };
    let candidates = [compute_bounds(Limit::Pool)?, compute_bounds(Limit::Queue)?];
    [1.0, STATE_COUNT_TOLERANCE].into_iter().find_map(|tolerance| {
        let separates_samples = |bounds: &CapacityBounds| {
            f64::from(bounds.max_passed) < f64::from(bounds.min_failed) * tolerance
        };
        candidates.into_iter().filter(separates_samples).exactly_one().ok()
    })
}

/// Returns the out-of-bounds array index that a sanitizer reports on `case`, if any.
fn find_out_of_bounds_index(prober: &Prober, case: &Case) -> Option<i64> {
    match prober.detect_undefined_behaviour(std::slice::from_ref(case))?.message {
        DiagnosticMessage::IndexOutOfBounds { index, .. } => Some(index),
        DiagnosticMessage::Text(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_case_has_fewer_states_than_control_and_equal_route_length() {
        let room_case = build_room_case();
        let control_case = build_dead_end_case();
        assert!(count_bfs_states(&room_case) < count_bfs_states(&control_case));
        assert_eq!([&room_case, &control_case].map(astar::solve), [33; 2]);
        assert_eq!(room_case.open_cells().len(), 4 * usize::from(RING_SIZE - 1) + 3 * 3);
    }
}
