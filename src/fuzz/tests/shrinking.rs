//! Tests of how far a failure is shrunk, and of the status that shrinking reports.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::helpers::{
    configure_triage, crash_if, create_keep_going_options, create_solver, expect_single_finding,
    fuzz_solver, fuzz_with_options, parse_boards, replay_to_finding, run_with_bug,
};
use crate::corpus::curated;
use crate::diagnosis::{KeyGap, MISTAKES, solve_with_key_gap};
use crate::executor::testing::{MockExecutor, correct_result, result_with_time};
use crate::executor::{ExecutionError, ExecutionResult, MIB};
use crate::fuzz::testing::{create_file_batch, create_options, replay_with_mock, run_with_mock};
use crate::fuzz::{Event, run_with_scheduler};
use crate::judge::{LimitScope, SMALL_SEARCH_MAX_STATES, Scheduler, get_max_state_count};
use crate::puzzle::case::testing::parse_board;
use crate::puzzle::case::{Case, Move, UNREACHABLE};
use crate::puzzle::solvers::astar;
use crate::triage::{Severity, ShrinkStatus};
use crate::util::cancellation::CancellationToken;

/// A board with more than [`SMALL_SEARCH_MAX_STATES`] states.
const LARGE_SEARCH_BOARD: &str =
    ".......... .......... .......... .......... .......... .......... ......8765 ......1234";

/// Returns a correct solver whose peak memory is `get_mebibytes(cases)`.
fn create_solver_with_memory<'a>(
    get_mebibytes: impl Fn(&[Case]) -> u64 + Sync + 'a,
) -> MockExecutor<'a> {
    MockExecutor::new(move |cases| ExecutionResult {
        peak_memory: Some(get_mebibytes(cases) * MIB),
        ..correct_result(cases)
    })
}

#[test]
fn status_reports_whether_the_time_budget_ran_out() {
    let solver = MockExecutor::new(run_with_bug);
    let options = configure_triage(|triage| triage.shrink_time = Some(Duration::ZERO));
    let finding = expect_single_finding(fuzz_with_options(&solver, options));
    assert_eq!(finding.shrink_status, ShrinkStatus::TimedOut);

    let finding = expect_single_finding(fuzz_solver(&solver));
    assert_eq!(finding.shrink_status, ShrinkStatus::Complete);
    assert_eq!(finding.failed.expected, [3]);
    assert_eq!(astar::solve(&finding.id().unwrap().case()), 3);
}

#[test]
fn interrupt_during_shrinking_keeps_the_finding() {
    let is_interrupted = AtomicBool::new(false);
    let mut interrupt_on_confirmation = |event: Event| {
        if matches!(event, Event::Confirmed(..)) {
            is_interrupted.store(true, Relaxed);
        }
    };
    let finding = expect_single_finding(run_with_scheduler(
        &Scheduler::with_clock(|| Duration::ZERO),
        &[&MockExecutor::new(run_with_bug)],
        create_file_batch(parse_boards(&[".12", "...12 ....."]), LimitScope::File),
        &create_options(),
        CancellationToken(&|| is_interrupted.load(Relaxed)),
        &mut interrupt_on_confirmation,
    ));
    assert_eq!(finding.shrink_status, ShrinkStatus::Interrupted);
    assert_eq!(finding.failed.expected, [3]);
}

#[test]
fn shrinking_preserves_whether_the_answer_is_too_high_or_too_low() {
    let solver = create_solver(|_, answer| if answer > 5 { UNREACHABLE } else { 0 });
    assert_eq!(replay_to_finding(&solver, &["........12"]).failed.expected, [6]);
}

#[test]
fn key_without_fifth_cell_has_no_cause_and_shrinks_to_minimum() {
    let solver = create_solver(|case, _| solve_with_key_gap(case, KeyGap::Cell(4), Move::ALL));
    let batches = create_file_batch(curated::MINIMAL.cases(), LimitScope::Case);
    let finding = expect_single_finding(replay_with_mock(&solver, batches));
    assert!(finding.explanation.causes.is_empty());
    // The failing curated case is 5x9, and no single step makes it smaller.
    assert_eq!(finding.failed.cases, parse_boards(&[".21. 43.. 5#.. 6#.. 78#."]));
}

/// Returns `wrong:key-cell` with a second fault that has no name: it adds 1 to every positive answer
/// on a 1x3 board.
fn create_solver_with_unnamed_fault() -> MockExecutor<'static> {
    let mistake = MISTAKES.iter().find(|mistake| mistake.name == "key-cell").unwrap();
    create_solver(|case, _| {
        let answer = mistake.create_solver().solve_next(case).unwrap();
        answer + i32::from(answer > 0 && (case.rows(), case.cols()) == (1, 3))
    })
}

#[test]
fn named_failure_shrinks_to_unnamed_one_and_gets_its_own_finding_when_it_recurs() {
    let cases = parse_boards(&[".21.. ###.. ###.."]);
    let batches = (0..3).flat_map(|_| create_file_batch(cases.clone(), LimitScope::Case));
    let solver = create_solver_with_unnamed_fault();
    let findings = run_with_mock(&solver, Box::new(batches), create_keep_going_options()).findings;
    let [unnamed, named] = &findings[..] else { panic!("{} findings", findings.len()) };
    assert_eq!((unnamed.cause(), &unnamed.failed.cases), (None, &parse_boards(&[".12"])));
    let minimum = parse_boards(&[".21. .#.."]);
    assert_eq!((named.cause(), &named.failed.cases), (Some("key-cell"), &minimum));
}

#[test]
fn candidate_that_cannot_start_does_not_stop_shrinking_but_makes_it_inconclusive() {
    let solver = MockExecutor::from_fallible(|cases| {
        if cases.iter().any(|case| case.area() < 4) {
            Err(ExecutionError::Io(io::Error::other("127")))
        } else {
            Ok(run_with_bug(cases))
        }
    });
    let finding = replay_to_finding(&solver, &["...12 ....."]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Inconclusive);
    assert_eq!(finding.failed.cases[0].area(), 5);
}

#[test]
fn shrunk_input_that_fails_only_once_is_not_reported() {
    let original = parse_boards(&["......12"]);
    let flaky = parse_boards(&["..12"]);
    let flaky_run_count = AtomicUsize::new(0);
    let solver = MockExecutor::new(crash_if(|cases| {
        cases == original || cases == flaky && flaky_run_count.fetch_add(1, Relaxed) == 0
    }));
    let finding = replay_to_finding(&solver, &["......12"]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Inconclusive);
    assert_eq!(finding.failed.cases, original);
}

#[test]
fn hang_whose_shrunk_input_is_only_slow_keeps_its_original_input() {
    let original = parse_board("......12");
    let get_milliseconds = |case: &Case| {
        if *case == original { 9999 } else { 1 + 1000 * u64::from(case.cols() == 4) }
    };
    let solver = MockExecutor::new(|cases| {
        result_with_time(cases.iter().map(get_milliseconds).max().unwrap_or(1), cases)
    });
    let finding = replay_to_finding(&solver, &["......12"]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Inconclusive);
    assert_eq!(finding.failed.cases, parse_boards(&["......12"]));
}

#[test]
fn failure_only_in_the_first_case_shrinks_as_far_as_one_at_any_index() {
    let is_fatal = |case: &Case| astar::solve(case) == 5 && case.rows() == 2;
    let any_index = MockExecutor::new(crash_if(|cases| cases.iter().any(is_fatal)));
    let first_only = MockExecutor::new(crash_if(|cases| cases.first().is_some_and(is_fatal)));
    let boards = [".....12.# #.#.#.#.#"];
    assert_eq!(
        replay_to_finding(&any_index, &boards).failed.cases,
        replay_to_finding(&first_only, &boards).failed.cases
    );
}

#[test]
fn memory_failure_is_reported_as_minimal_only_if_no_simpler_input_exceeds_the_limit() {
    let static_table = create_solver_with_memory(|_| 66);
    let finding = replay_to_finding(&static_table, &["...... ....12"]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Complete);
    assert_eq!(finding.failed.cases, parse_boards(&[".12"]));

    let large_leak = create_solver_with_memory(|cases| 7 + 4 * cases.len() as u64);
    let finding = replay_to_finding(&large_leak, &[".12"; 32]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Complete);
    assert_eq!(finding.failed.cases.len(), 15);

    // 58 cases exceed the limit so narrowly that a rerun might pass.
    let small_leak = create_solver_with_memory(|cases| 7 + cases.len() as u64);
    let finding = replay_to_finding(&small_leak, &[".12"; 64]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Inconclusive);
    assert_eq!(finding.failed.cases.len(), 59);
}

#[test]
fn memory_failure_in_a_small_search_is_never_shrunk_into_a_large_search() {
    let large_case = parse_board(LARGE_SEARCH_BOARD);
    let solver = create_solver_with_memory(|cases| {
        if cases.iter().any(|case| case.snake() == large_case.snake()) { 99 } else { 0 }
    });
    let small_search_board = LARGE_SEARCH_BOARD.replacen(" ..........", " #########.", 5);
    let finding = replay_to_finding(&solver, &[&small_search_board]);
    assert!(get_max_state_count(&finding.failed.cases) <= SMALL_SEARCH_MAX_STATES);
    assert_eq!(finding.severity(), Severity::Rejected);
    assert_ne!(finding.shrink_status, ShrinkStatus::Complete);
}

#[test]
fn large_search_failure_drops_unneeded_cases() {
    let large_case = parse_board(LARGE_SEARCH_BOARD);
    let solver =
        MockExecutor::new(crash_if(|cases| cases.len() > 1 && cases.contains(&large_case)));
    let finding = replay_to_finding(&solver, &[".12", ".12", ".12", LARGE_SEARCH_BOARD]);
    assert_eq!(finding.failed.cases.len(), 2);
    assert_eq!(finding.shrink_status, ShrinkStatus::LargeSearch);
}

#[test]
fn large_search_failure_that_depends_only_on_board_size_shrinks_completely() {
    let is_fatal = |case: &Case| case.rows() == 8 && case.cols() == 10;
    let solver = MockExecutor::new(crash_if(|cases| cases.iter().any(is_fatal)));
    let finding = replay_to_finding(&solver, &[LARGE_SEARCH_BOARD]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Complete);
}

#[test]
fn large_search_failure_is_bisected_by_state_count_in_few_large_runs() {
    const BYTES_PER_STATE: u64 = 400;
    let large_run_count = AtomicUsize::new(0);
    let solver = MockExecutor::new(|cases| {
        let state_count = get_max_state_count(cases);
        if state_count > SMALL_SEARCH_MAX_STATES && cases.len() == 1 {
            large_run_count.fetch_add(1, Relaxed);
        }
        ExecutionResult {
            peak_memory: Some(BYTES_PER_STATE * state_count),
            ..correct_result(cases)
        }
    });
    let batches = create_file_batch(curated::HARD.cases(), LimitScope::Case);
    let finding = expect_single_finding(replay_with_mock(&solver, batches));
    let state_count = get_max_state_count(&finding.failed.cases);
    assert!(state_count < 300_000, "{state_count}");
    assert!(BYTES_PER_STATE * state_count > 64 * MIB, "{state_count}");
    assert!(large_run_count.load(Relaxed) < 14, "{large_run_count:?}");
    assert_eq!(finding.shrink_status, ShrinkStatus::LargeSearch);
    assert_eq!(finding.severity(), Severity::ResourceLimit);
}
