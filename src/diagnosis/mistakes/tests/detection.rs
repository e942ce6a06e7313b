//! Tests which mistakes are detected in a solver.

use std::assert_matches;
use std::num::NonZeroUsize;

use itertools::chain;

use super::*;
use crate::diagnosis::mistakes::fit::ModelFit;
use crate::diagnosis::probe::{AnsweredCase, Prober};
use crate::diagnosis::{KeyGap, solve_with_key_gap};
use crate::executor::testing::correct_result;
use crate::executor::{DiagnosticMessage, FunctionExecutor};
use crate::judge::get_max_state_count;
use crate::puzzle::case::{Cell, CellSet};

const NO_MISTAKES: [&str; 0] = [];
const SEGFAULT: ExitKind = ExitKind::Signal(11);

fn get_mistake_names(profile: &SolverProfile) -> Vec<&'static str> {
    profile.detected.iter().map(|detected| detected.mistake.name).collect()
}

/// Returns the names of the mistakes that are detected in `solver`.
fn detect_in_solver(solver: &dyn Executor) -> Vec<&'static str> {
    get_mistake_names(&with_prober(solver, diagnose_solver))
}

/// Returns the names of the mistakes that are detected in a simulated solver with `faults`.
fn detect_in_model(faults: &[Fault]) -> Vec<&'static str> {
    get_mistake_names(&diagnose_faults(faults))
}

fn get_fault_name(fault: Fault) -> &'static str {
    Mistake::from_fault(fault).unwrap().name
}

#[test]
fn every_variant_of_every_mistake_is_detected_under_its_name() {
    for fault in iter_named_faults() {
        let profile = diagnose_faults(&[fault]);
        let model = &profile.model;
        assert_eq!(get_mistake_names(&profile), [get_fault_name(fault)], "{fault:?}: {model:?}");
    }
}

#[test]
fn bool_step_counter_is_detected_whether_or_not_minus_one_is_preserved() {
    let preserving_solver = FunctionExecutor(|case: &Case| astar::solve(case).min(1));
    let converting_solver = FunctionExecutor(|case: &Case| i32::from(astar::solve(case) != 0));
    assert_eq!(detect_in_solver(&preserving_solver), ["steps-bool"]);
    assert_eq!(detect_in_solver(&converting_solver), ["steps-bool"]);
}

#[test]
fn long_key_is_detected_under_every_move_order() {
    for model in build_model(&[KeyCells(7)]).permute_move_order() {
        let solver = FunctionExecutor(|case: &Case| model.solve(case).unwrap());
        assert_eq!(detect_in_solver(&solver), ["key-7"], "{model:?}");
    }
}

#[test]
fn key_with_inner_gap_is_not_reported_as_prefix_of_snake() {
    let detect_with_gap = |gap, move_order| {
        let solver = FunctionExecutor(|case: &Case| solve_with_key_gap(case, gap, move_order));
        let profile = with_prober(&solver, diagnose_solver);
        // `lost_states` takes a solver that passes every probe to have a complete key.
        assert!(!profile.failed_probes.is_empty(), "{gap:?} {move_order:?}");
        get_mistake_names(&profile)
    };
    // These keys fail where two states tie, and the reverse order breaks every tie the other way.
    for move_order in [Move::ALL, [Move::Right, Move::Left, Move::Down, Move::Up]] {
        for gap in chain((0..7).map(KeyGap::Cell), (0..6).map(KeyGap::Link)) {
            assert_eq!(detect_with_gap(gap, move_order), NO_MISTAKES, "{gap:?} {move_order:?}");
        }
        for gap in [KeyGap::Cell(7), KeyGap::Link(6)] {
            assert_eq!(detect_with_gap(gap, move_order), ["key-7"], "{gap:?} {move_order:?}");
        }
    }
}

#[test]
fn correct_solver_has_no_mistakes_and_needs_few_runs() {
    let solver = MockExecutor::new(correct_result);
    let profile = with_prober(&solver, diagnose_solver);
    assert!(profile.detected.is_empty() && !profile.carries_state());
    assert!(solver.recorded_case_counts().len() < 10);
}

#[test]
fn unknown_and_unnamed_faults_are_not_reported() {
    let injected_bugs: [fn(&Case, i32) -> i32; 13] = [
        |_, answer| answer + 1,
        |_, answer| answer.max(0),
        |_, _| UNREACHABLE,
        |_, _| 0,
        |_, answer| if answer == 13 { 15 } else { answer },
        |_, answer| answer.min(100),
        |case, answer| if case.rows() == 1 { UNREACHABLE } else { answer },
        |case, answer| if case.rows() > 15 { UNREACHABLE } else { answer },
        |case, answer| if case.area() == 400 { UNREACHABLE } else { answer },
        |case, answer| if case.snake().len() == 8 { UNREACHABLE } else { answer },
        |case, answer| if case.stones().len() > 127 { UNREACHABLE } else { answer },
        |case, answer| if case.stones().is_empty() { UNREACHABLE } else { answer },
        |case, answer| {
            if answer == UNREACHABLE { case.head().distance_to(Cell::EXIT) as i32 } else { answer }
        },
    ];
    for (index, injected_bug) in injected_bugs.into_iter().enumerate() {
        let solver = FunctionExecutor(|case: &Case| injected_bug(case, astar::solve(case)));
        assert_eq!(detect_in_solver(&solver), NO_MISTAKES, "injected bug {index}");
    }
    for &fault in catalogue::UNNAMED_FAULTS {
        assert_eq!(detect_in_model(&[fault]), NO_MISTAKES, "{fault:?}");
    }
}

#[test]
fn multiple_mistakes_are_sorted_with_on_exit_mistakes_last_for_any_job_count() {
    let faults = [StartUntested { exit_before_visited: true }, StaleStones, TailFree, NoNewline];
    let solver = MockExecutor::new(|cases| simulate_run(&faults, cases));
    for jobs in [1, 3].map(|jobs| NonZeroUsize::new(jobs).unwrap()) {
        let profile = with_prober(&solver, |prober| diagnose_solver(&Prober { jobs, ..*prober }));
        assert_eq!(
            get_mistake_names(&profile),
            ["tail-free", "stale-stones", "no-newline", "start-on-exit"]
        );
        assert!(profile.carries_state());
    }
    let exit_free_profile =
        with_prober(&solver, |prober| diagnose_solver(&Prober { exit_free: true, ..*prober }));
    assert_eq!(get_mistake_names(&exit_free_profile), ["tail-free", "stale-stones", "no-newline"]);
}

#[test]
fn mistake_is_detected_despite_extra_output_crashes_timeouts_and_unknown_faults() {
    let fail_on_long_routes = |exit_kind| {
        MockExecutor::new(move |cases| {
            if cases.iter().any(|case| astar::solve(case) > 30) {
                crash_result(exit_kind, None)
            } else {
                simulate_run(&[TailFree], cases)
            }
        })
    };
    let replace_in_output = |pattern: &'static str, replacement: &'static str| {
        MockExecutor::new(move |cases| {
            let text = String::from_utf8(simulate_run(&[TailFree], cases).stdout).unwrap();
            let stdout = text.replace(pattern, replacement).into_bytes();
            ExecutionResult { stdout, ..crash_result(ExitKind::ExitCode(1), None) }
        })
    };
    let incorrect_on_wide_boards = FunctionExecutor(|case: &Case| {
        if case.cols() > 12 { UNREACHABLE } else { build_model(&[TailFree]).solve(case).unwrap() }
    });
    let solvers: [&dyn Executor; 7] = [
        &fail_on_long_routes(SEGFAULT),
        &fail_on_long_routes(ExitKind::Timeout),
        &replace_in_output("Case", "n=5, a case of 3 by 4\nCase"),
        &replace_in_output("Case ", "case #"),
        &replace_in_output(": ", ":\r\n"),
        &replace_in_output("\n", "\n\n"),
        &incorrect_on_wide_boards,
    ];
    for (index, solver) in solvers.into_iter().enumerate() {
        assert_eq!(detect_in_solver(solver), ["tail-free"], "solver {index}");
    }
}

#[test]
fn crash_on_room_case_does_not_imply_revisits_if_controls_are_incorrect() {
    const ROOM_CASE_OPEN_CELL_COUNT: usize = 77;
    let solver = MockExecutor::new(|cases| match cases {
        [case] if case.open_cells().len() != ROOM_CASE_OPEN_CELL_COUNT => {
            result_with_answers([65_536])
        }
        _ => crash_result(SEGFAULT, None),
    });
    assert_eq!(detect_in_solver(&solver), NO_MISTAKES);
}

#[test]
fn revisits_with_stale_stones_are_not_reported_as_small_pool() {
    assert_eq!(detect_in_model(&[Revisits, StaleStones]), ["states-revisited", "stale-stones"]);
}

#[test]
fn measured_range_is_narrow_and_contains_actual_limit() {
    let test_cases = [
        (Depth, 150, 1.0),
        (Depth, 333, 1.0),
        (Distance, 7, 1.5),
        (Visits, 12, 1.5),
        (BodyTest, 12, 1.5),
        (Pool, 550_000, 1.1),
        (Pool, 50_000, 1.6),
        (Queue, 20_000, 1.3),
        (Queue, 8_000, 1.6),
        (Pool, 10_005, 2.6),
        (Queue, 1024, 3.3),
    ];
    for (limit, value, max_ratio) in test_cases {
        let fault = Limited(limit, value);
        let detected = diagnose_faults(&[fault]).detected.into_iter().exactly_one().unwrap();
        assert_eq!(detected.mistake.name, get_fault_name(fault));
        let (_, range) = detected.measured_limit.unwrap();
        let (min, max) = range.into_inner();
        // Reports round a range of state counts outward.
        let reported_max = if value > 1000 { max.next_multiple_of(1000) } else { max };
        assert!((min..=reported_max).contains(&value), "{value}: {min}..={max}");
        assert!(f64::from(max) <= f64::from(min) * max_ratio, "{value}: {min}..={max}");
    }
}

#[test]
fn evidence_counts_probes_whose_answer_changes() {
    let model = build_model(&[TailFree]);
    let probes = curated::PROBES.cases();
    let changed_count =
        probes.iter().filter(|case| !model.predicts_answer(case, astar::solve(case))).count();
    assert_matches!(
        diagnose_faults(&[TailFree]).detected[0].evidence,
        MistakeEvidence::Probes { matching_count, relevant_count }
            if matching_count == changed_count && relevant_count == changed_count
    );
}

#[test]
fn array_that_suffices_for_plain_search_is_not_reported_as_too_small() {
    let overflow_at_index = |index: i64| {
        let overflows = |cases: &[Case]| get_max_state_count(cases) > 9000;
        let run_judge_build = move |cases: &[Case]| {
            if overflows(cases) { crash_result(SEGFAULT, None) } else { correct_result(cases) }
        };
        MockExecutor::new(run_judge_build).with_sanitized(move |cases| {
            if !overflows(cases) {
                return correct_result(cases);
            }
            let mut execution = crash_result(ExitKind::UndefinedBehaviour, Some(7));
            execution.diagnostic.as_mut().unwrap().message =
                DiagnosticMessage::IndexOutOfBounds { index, length: None, exception: None };
            execution
        })
    };
    assert_eq!(detect_in_solver(&overflow_at_index(9000)), ["small-pool"]);
    assert_eq!(detect_in_solver(&overflow_at_index(107_777)), NO_MISTAKES);
}

#[test]
fn failure_on_large_boards_is_capacity_mistake_only_without_other_explanation() {
    let fail_when = |exit_kind, should_fail: fn(&[Case]) -> bool| {
        MockExecutor::new(move |cases| {
            if should_fail(cases) { crash_result(exit_kind, None) } else { correct_result(cases) }
        })
    };
    let is_large = |cases: &[Case]| get_max_state_count(cases) > 100_000;
    let small_pool_solver = fail_when(SEGFAULT, is_large).with_sanitized(correct_result);
    assert_eq!(detect_in_solver(&small_pool_solver), ["small-pool"]);

    let other_solvers = [
        fail_when(SEGFAULT, is_large)
            .with_sanitized(|_| crash_result(ExitKind::UndefinedBehaviour, Some(7))),
        fail_when(ExitKind::Timeout, is_large),
        fail_when(ExitKind::OutOfMemory, is_large),
        fail_when(SEGFAULT, |cases| matches!(cases, [case] if case.area() > 200)),
        // The timeouts make the bisection inconclusive.
        MockExecutor::new(|cases| match get_max_state_count(cases) {
            ..300_000 => correct_result(cases),
            550_000.. => crash_result(SEGFAULT, None),
            _ => crash_result(ExitKind::Timeout, None),
        }),
    ];
    for (index, solver) in other_solvers.iter().enumerate() {
        assert_eq!(detect_in_solver(solver), NO_MISTAKES, "solver {index}");
    }
}

#[test]
fn capacity_mistake_is_not_reported_with_fault_that_may_enlarge_search() {
    for fault in [DirectionNotReversed, BodyTestLimitedByLength(2)] {
        assert_eq!(detect_in_model(&[fault, Limited(Pool, 100_000)]), [get_fault_name(fault)]);
    }
    let unknown_fault_solver = MockExecutor::new(|cases| match get_max_state_count(cases) {
        100_000.. => crash_result(SEGFAULT, None),
        _ => result_with_answers(
            cases.iter().map(|case| astar::solve(case) + i32::from(case.rows() == 3)),
        ),
    });
    assert_eq!(detect_in_solver(&unknown_fault_solver), NO_MISTAKES);
}

#[test]
fn capacity_mistake_is_detected_despite_other_faults_and_crashes() {
    assert_eq!(detect_in_model(&[TailFree, Limited(Pool, 100_000)]), ["tail-free", "small-pool"]);
    let crashes_on_long_routes = MockExecutor::new(|cases| match cases {
        [case] if astar::solve(case) > 90 => crash_result(SEGFAULT, None),
        _ => simulate_run(&[Limited(Queue, 20_000)], cases),
    });
    assert_eq!(detect_in_solver(&crashes_on_long_routes), ["small-queue"]);
}

#[test]
fn stale_body_and_route_on_board_are_not_reported_as_stale_visited_set() {
    let solver = MockExecutor::new(|cases| {
        let mut stale_cells = CellSet::default();
        result_with_answers(cases.iter().map(|case| {
            let mut blocked_case = case.clone();
            for cell in stale_cells.to_vec() {
                if case.is_open(cell) {
                    blocked_case.toggle_stone(cell);
                }
            }
            let route = astar::route(&blocked_case).unwrap_or_default();
            stale_cells.extend(case.head().trace_route(&route));
            stale_cells.extend(case.snake().iter().copied());
            astar::solve(&blocked_case)
        }))
    });
    let profile = with_prober(&solver, diagnose_solver);
    assert_eq!(get_mistake_names(&profile), NO_MISTAKES);
    assert!(profile.carries_state());
}

#[test]
fn stale_visited_set_must_show_in_both_orientations() {
    let solver = MockExecutor::new(|cases| match cases {
        [first, second] if first == second && first.head().row == 1 => {
            result_with_answers([4, UNREACHABLE])
        }
        _ => correct_result(cases),
    });
    let detected = with_prober(&solver, |prober| {
        stale_state::detect_mistakes(prober, &build_model(&[]), &[parse_board("..12")])
    });
    assert!(detected.is_empty());
}

#[test]
fn stale_visited_set_is_detected_with_head_only_key() {
    assert_eq!(detect_in_model(&[KeyCells(1), StaleVisited]), ["key-cell", "stale-visited"]);
}

#[test]
fn mistake_is_detected_from_probes_that_do_not_crash_solver() {
    let solver = MockExecutor::new(|cases| {
        if cases.iter().any(|case| case.area() % 37 == 5) {
            crash_result(SEGFAULT, None)
        } else {
            simulate_run(&[KeyCells(4)], cases)
        }
    });
    assert_eq!(detect_in_solver(&solver), ["key-4"]);
}

/// Builds answers from `(board, answer, repeat_count)` rows.
fn build_answers(rows: &[(&str, i32, usize)]) -> Vec<AnsweredCase> {
    let mut answers = Vec::new();
    for &(board, answer, repeat_count) in rows {
        answers.extend(vec![AnsweredCase { case: parse_board(board), answer }; repeat_count]);
    }
    answers
}

#[test]
fn fault_needs_three_supporting_answers_ten_routes_and_few_similar_mismatches() {
    let is_supported = |supporting_count, other_route_count, mismatch_count| {
        let answers = build_answers(&[
            ("21", 1, supporting_count),
            (".12", 1, other_route_count),
            ("...12", 1, mismatch_count),
            ("12", 0, 99),
        ]);
        let fit = ModelFit::new(build_model(&[TailFree]), &answers).remove_unsupported_faults();
        !fit.model.faults.is_empty()
    };
    assert!(is_supported(3, 7, 0));
    assert!(!is_supported(2, 99, 0));
    assert!(!is_supported(3, 6, 0));
    assert!(is_supported(8, 32, 2));
    assert!(!is_supported(7, 99, 2));
    assert!(!is_supported(8, 31, 2));
}

#[test]
fn evidence_classifies_answers_that_fault_changes() {
    let answers = build_answers(&[("21", 1, 4), ("21", -1, 3), ("21", 7, 2), (".12", 7, 1)]);
    let evidence = ModelFit::new(build_model(&[TailFree]), &answers).collect_evidence(TailFree);
    assert_eq!(evidence.supporting.len(), 4);
    assert_eq!(evidence.contradicting_count, 3);
    assert_eq!(evidence.inconclusive_count, 2);
}

#[test]
fn fault_is_ambiguous_if_another_mistake_fits_equally_well() {
    let is_ambiguous =
        |rows| ModelFit::new(build_model(&[TailFree]), &build_answers(rows)).is_ambiguous(TailFree);
    assert!(is_ambiguous(&[("21", 1, 3), (".12", 7, 1)]));
    assert!(!is_ambiguous(&[("21", 1, 3), (".21", 2, 3), (".321", -1, 3)]));
}
