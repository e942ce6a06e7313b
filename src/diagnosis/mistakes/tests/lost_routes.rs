//! Tests the diagnosis of solvers that lose states.

use itertools::iproduct;

use super::*;
use crate::diagnosis::explain_failure;
use crate::diagnosis::mistakes::bottleneck::{MAX_ROOM_RADIUS, build_outward_case};
use crate::diagnosis::{KeyGap, solve_with_key_gap};
use crate::executor::FunctionExecutor;
use crate::generate::{Family, GenerationPlan};
use crate::judge::{FailedRun, Verdict};
use crate::puzzle::case::Cell;
use crate::puzzle::case::testing::draw_largest_open_board;

/// Returns the first of `cases` that `solve` fails, explained: the names of all detected mistakes,
/// and that of the cause.
fn explain_first_failure(
    solve: impl Fn(&Case) -> i32 + Sync,
    mut cases: impl Iterator<Item = Case>,
) -> (Vec<&'static str>, Option<&'static str>) {
    let case = cases.find(|case| solve(case) != astar::solve(case)).expect("no case fails");
    let failed_run = FailedRun {
        verdict: Verdict::WrongAnswer,
        expected: vec![astar::solve(&case)],
        execution: result_with_answers([solve(&case)]),
        cases: vec![case],
    };
    let explanation = with_prober(&FunctionExecutor(&solve), |prober| {
        explain_failure(prober, &diagnose_solver(prober), &failed_run, 0)
    });
    let names = explanation.causes.iter().map(|detected| detected.mistake.name).collect();
    (names, explanation.cause.map(|detected| detected.mistake.name))
}

/// Iterates over generated cases of the `bottleneck` family.
fn iter_bottleneck_cases() -> impl Iterator<Item = Case> {
    let mut plan = GenerationPlan::new(1);
    plan.families = vec![Family::from_name("bottleneck").unwrap()];
    (0..2000).map(move |index| plan.get_case_id(index).case())
}

/// Asserts that each of `faults` fails a generated case, with `name` as the only diagnosis.
fn assert_diagnosed_as(name: &'static str, faults: &[Fault]) {
    for &fault in faults {
        let model = build_model(&[fault]);
        let actual =
            explain_first_failure(|case| model.solve(case).unwrap(), iter_bottleneck_cases());
        assert_eq!(actual, (vec![name], Some(name)), "{fault:?}");
    }
}

fn get_builtin_fault(name: &str) -> Fault {
    MISTAKES.iter().find(|mistake| mistake.name == name).unwrap().faults[0]
}

#[test]
fn new_cases_of_a_short_run_trigger_each_mistake_that_loses_states() {
    for (seed, mistake) in (1..).zip(MISTAKES.iter().filter(|mistake| mistake.loses_states())) {
        let plan = GenerationPlan::new(seed);
        let mut solver = mistake.create_solver();
        let mut cases = (0..2000).map(|index| plan.get_case_id(index).case());
        let is_caught = cases.any(|case| solver.solve_next(&case) != Some(astar::solve(&case)));
        assert!(is_caught, "{}", mistake.name);
    }
}

#[test]
fn hash_of_any_width_is_reported_as_key_hash() {
    assert_diagnosed_as("key-hash", &[get_builtin_fault("key-hash"), KeyHash(16)]);
}

#[test]
fn modulus_is_reported_as_key_hash_since_probes_cannot_distinguish_them() {
    let faults = [get_builtin_fault("key-modulo"), KeyModulo(1_000_003), KeyModulo(100_003)];
    assert_diagnosed_as("key-hash", &faults);
}

#[test]
fn level_of_any_width_is_reported_as_prune_level() {
    assert_diagnosed_as("prune-level", &[get_builtin_fault("prune-level"), LevelWidth(100)]);
}

#[test]
fn builtin_modulus_collides_only_between_top_and_bottom_rows() {
    let model = build_model(&[get_builtin_fault("key-modulo")]);
    let loses_states = |board: &str| {
        let case = parse_board(board);
        let count_states = |model: &FaultModel| model.compute_required_capacity(Pool, &case);
        count_states(&model) < count_states(&build_model(&[]))
    };
    let board = draw_largest_open_board();
    assert!(loses_states(&board));
    assert!(!loses_states(&board.split_whitespace().skip(2).join(" ")));
}

#[test]
fn search_that_avoids_shared_slots_gives_same_answer_as_full_search() {
    let cases = [build_outward_case(MAX_ROOM_RADIUS), parse_board(&draw_largest_open_board())];
    let mut outcomes = Vec::new();
    for (fault, case) in iproduct!([KeyHash(22), KeyHash(26)], &cases) {
        let model = build_model(&[fault]);
        let answer = model.solve(case);
        // A second fault disables pruning.
        assert_eq!(answer, model.with_fault(NoNewline).solve(case), "{fault:?}");
        outcomes.push(answer == Some(astar::solve(case)));
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn other_faults_that_lose_routes_get_no_name() {
    let unnamed = (Vec::new(), None);
    let key_with_gap = |case: &Case| solve_with_key_gap(case, KeyGap::Cell(4), Move::ALL);
    assert_eq!(explain_first_failure(key_with_gap, curated::PROBES.cases().into_iter()), unnamed);

    let tiny_pool = build_model(&[Limited(Pool, 1000)]);
    let solve = |case: &Case| tiny_pool.solve(case).unwrap();
    assert_eq!(explain_first_failure(solve, iter_bottleneck_cases()), unnamed);

    // This fault depends on a cell beside the route and on the orientation, as a collision does.
    let has_open_corner = |case: &Case| case.cols() > 15 && case.is_open(Cell::new(case.rows(), 1));
    let solve = |case: &Case| astar::solve(case) + 2 * i32::from(has_open_corner(case));
    assert_eq!(explain_first_failure(solve, iter_bottleneck_cases()), unnamed);
}
