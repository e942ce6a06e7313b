//! Tests of batch splitting, adaptive timeouts, confirmation and sanitized runs.

use std::assert_matches;
use std::time::Duration;

use super::{FailedRun, Judge, LimitScope, MAX_STANDARD_FILE_CASES, Scheduler, Verdict};
use crate::executor::testing::{
    MockExecutor, correct_result, crash_result, result_with_answers, result_with_time,
};
use crate::executor::{ExecutionError, ExecutionResult, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::puzzle::case::testing::parse_board;
use crate::puzzle::solvers::astar;
use crate::util::cancellation::CancellationToken;

const NEVER: CancellationToken = CancellationToken::NEVER;

/// Returns 1000 cases with the answer 0. The one at index 700 is marked by having four columns.
fn create_cases() -> Vec<Case> {
    (0..1000).map(|index| parse_board(if index == 700 { "12.." } else { "12" })).collect()
}

fn count_marked_cases(cases: &[Case]) -> u64 {
    cases.iter().filter(|case| case.cols() == 4).count() as u64
}

/// Returns a correct solver whose runs take `get_milliseconds(cases)`.
fn create_timed_solver(get_milliseconds: fn(&[Case]) -> u64) -> MockExecutor<'static> {
    MockExecutor::new(move |cases| result_with_time(get_milliseconds(cases), cases))
}

fn solve_cases(cases: &[Case]) -> Vec<i32> {
    cases.iter().map(astar::solve).collect()
}

/// Calls `action` with a new judge for `solver`, on the solver's mock clock.
fn with_judge<T>(solver: &MockExecutor, action: impl FnOnce(&Judge) -> T) -> T {
    let scheduler = Scheduler::with_clock(|| solver.elapsed());
    action(&Judge::new(solver, Limits::JUDGE, &scheduler))
}

/// Runs `cases` as a batch `repeat_count` times on one judge, and returns the last batch's failure.
fn find_batch_failure(
    solver: &MockExecutor,
    cases: &[Case],
    scope: LimitScope,
    repeat_count: usize,
) -> Option<FailedRun> {
    let expected = solve_cases(cases);
    let result = with_judge(solver, |judge| {
        for _ in 1..repeat_count {
            judge.run_batch((cases, &expected), scope, NEVER, NEVER);
        }
        judge.run_batch((cases, &expected), scope, NEVER, NEVER)
    });
    let failure = result.failure.unwrap();
    assert!(failure.is_some() || result.completed_count == cases.len());
    failure
}

/// Confirms a timeout on `cases`, and returns the verdict and case count of the run that failed.
fn confirm_timeout(
    solver: &MockExecutor,
    cases: &[Case],
    scope: LimitScope,
) -> Option<(Verdict, usize)> {
    let expected = solve_cases(cases);
    let result = with_judge(solver, |judge| {
        judge.confirm_failure(Verdict::TimeLimit, (cases, &expected), scope, NEVER)
    });
    let failed = result.unwrap().into_failure()?;
    Some((failed.verdict, failed.cases.len()))
}

#[test]
fn slow_solver_passes_and_run_size_converges_quickly() {
    let without_startup = create_timed_solver(|cases| 10 * cases.len() as u64);
    let with_startup = create_timed_solver(|cases| 50 + 10 * cases.len() as u64);
    for solver in [without_startup, with_startup] {
        assert_matches!(find_batch_failure(&solver, &create_cases(), LimitScope::Case, 10), None);
        assert!(solver.elapsed().as_secs() < 116, "{:?}", solver.elapsed());
    }
}

#[test]
fn fast_solver_runs_each_batch_in_one_process() {
    let solver = create_timed_solver(|cases| 100 + cases.len() as u64 / 4);
    assert_matches!(find_batch_failure(&solver, &create_cases(), LimitScope::Case, 3), None);
    assert_eq!(solver.elapsed(), 3 * Duration::from_millis(350));
}

#[test]
fn hang_among_cases_of_known_cost_times_out_long_before_the_limit() {
    let solver = create_timed_solver(|cases| 1 + 9999 * count_marked_cases(cases));
    let cases = create_cases();
    with_judge(&solver, |judge| {
        let run_file = |cases| {
            judge.run_batch((cases, &[0; 300]), LimitScope::File, NEVER, NEVER).failure.unwrap()
        };
        assert_matches!(run_file(&cases[..300]), None);
        assert_eq!(run_file(&cases[700..]).unwrap().verdict, Verdict::TimeLimit);
    });
    assert!(solver.elapsed() < Duration::from_millis(500), "{:?}", solver.elapsed());
}

#[test]
fn slow_case_that_passes_raises_later_timeouts() {
    let solver = create_timed_solver(|_| 900);
    let cases = [parse_board("...12")];
    with_judge(&solver, |judge| {
        assert!(judge.compute_hang_timeout(&cases) < Some(Duration::from_millis(900)));
        judge.confirm_failure(Verdict::TimeLimit, (&cases, &[3]), LimitScope::Case, NEVER).unwrap();
        assert!(judge.compute_hang_timeout(&cases) > Some(Duration::from_millis(900)));
        assert_eq!(judge.compute_hang_timeout(&create_cases()[..10]), None);
    });
}

#[test]
fn time_limit_applies_to_the_total_only_in_file_scope() {
    let solver = create_timed_solver(|cases| 60 * cases.len() as u64);
    let cases = &create_cases()[..300];
    assert_eq!(confirm_timeout(&solver, cases, LimitScope::File), Some((Verdict::TimeLimit, 300)));
    assert_eq!(confirm_timeout(&solver, cases, LimitScope::Case), None);
    assert_eq!(confirm_timeout(&solver, cases, LimitScope::Sequence), None);
}

#[test]
fn single_case_over_the_time_limit_is_confirmed() {
    let solver = create_timed_solver(|cases| 1 + 5000 * count_marked_cases(cases));
    let cases = create_cases();
    assert_eq!(
        confirm_timeout(&solver, &cases[700..701], LimitScope::Case),
        Some((Verdict::TimeLimit, 1))
    );
    assert!(confirm_timeout(&solver, &cases[600..900], LimitScope::Case).is_some());
}

#[test]
fn cases_that_hang_only_together_are_confirmed() {
    let solver = create_timed_solver(|cases| if cases.len() > 1 { 99_999 } else { 1 });
    assert_eq!(
        confirm_timeout(&solver, &create_cases()[..2], LimitScope::Case),
        Some((Verdict::TimeLimit, 2))
    );
}

#[test]
fn failure_that_needs_more_cases_than_a_standard_file_is_ignored_in_case_scope() {
    let fails_with_capacity = |max_case_count: usize, scope| {
        let solver = MockExecutor::new(|cases| {
            if cases.len() <= max_case_count {
                correct_result(cases)
            } else {
                result_with_answers([])
            }
        });
        find_batch_failure(&solver, &create_cases(), scope, 1).is_some()
    };
    assert!(!fails_with_capacity(MAX_STANDARD_FILE_CASES, LimitScope::Case));
    assert!(fails_with_capacity(MAX_STANDARD_FILE_CASES - 1, LimitScope::Case));
    assert!(fails_with_capacity(999, LimitScope::File));
    assert!(fails_with_capacity(999, LimitScope::Sequence));
}

#[test]
fn shutdown_starts_no_new_run_but_keeps_the_result_of_the_current_run() {
    let run_with_shutdown = |solver: &MockExecutor| {
        let cases = &create_cases()[700..];
        let has_run = || !solver.elapsed().is_zero();
        let shutdown = CancellationToken(&has_run);
        with_judge(solver, |judge| {
            judge.run_batch((cases, &[0; 300]), LimitScope::Case, NEVER, shutdown).failure
        })
    };
    let incorrect_solver = MockExecutor::new(|_| result_with_answers([]));
    assert_matches!(run_with_shutdown(&incorrect_solver), Ok(Some(_)));
    let slow_solver = create_timed_solver(|cases| 20 * cases.len() as u64);
    assert_matches!(run_with_shutdown(&slow_solver), Err(ExecutionError::Cancelled));
}

#[test]
fn memory_for_buffering_a_long_batch_passes_but_a_leak_or_one_large_case_fails() {
    let first_row = format!("12{}", "#".repeat(18));
    let other_rows = format!(" {}", "#".repeat(20)).repeat(19);
    let mut cases = vec![parse_board(&(first_row + &other_rows)); 2000];
    cases[1400] = parse_board("12");
    let exceeds_limit = |cases: &[Case], scope, get_bytes: fn(&[Case]) -> usize| {
        let solver = MockExecutor::new(|cases| ExecutionResult {
            peak_memory: Some(get_bytes(cases) as u64),
            ..correct_result(cases)
        });
        find_batch_failure(&solver, cases, scope, 1).is_some()
    };

    let buffer_input = |cases: &[Case]| cases.iter().map(|case| 1000 * case.stones().len()).sum();
    assert!(!exceeds_limit(&cases, LimitScope::Sequence, buffer_input));
    assert!(exceeds_limit(&cases, LimitScope::File, buffer_input));

    let leak_128_kib_per_case = |cases: &[Case]| cases.len() << 17;
    assert!(!exceeds_limit(&create_cases(), LimitScope::Case, leak_128_kib_per_case));
    let leak_2_mib_per_case = |cases: &[Case]| cases.len() << 21;
    assert!(exceeds_limit(&cases, LimitScope::Case, leak_2_mib_per_case));

    let use_1_gib_on_one_case =
        |cases: &[Case]| usize::from(cases.iter().any(|case| case.rows() == 1)) << 30;
    assert!(exceeds_limit(&cases, LimitScope::Case, use_1_gib_on_one_case));
}

#[test]
fn sanitized_build_fails_on_a_report_or_a_divergence_but_never_on_resource_use() {
    // Returns the verdict and the unsanitized count for one case whose expected answer is 1.
    let run_builds = |judge_build_answer: i32, sanitized_result: ExecutionResult| {
        let solver = MockExecutor::new(|_| result_with_answers([judge_build_answer]))
            .with_sanitized(|_| sanitized_result.clone());
        let result = with_judge(&solver, |judge| {
            judge.run_sanitized_batch((&[parse_board(".12")], &[1]), LimitScope::Case, NEVER)
        });
        (result.failure.unwrap().map(|failed| failed.verdict), result.unsanitized_count)
    };
    for sanitized_result in [
        crash_result(ExitKind::UndefinedBehaviour, None),
        crash_result(ExitKind::Signal(11), None),
        result_with_answers([2]),
    ] {
        assert_eq!(run_builds(1, sanitized_result), (Some(Verdict::UndefinedBehaviour), 0));
    }
    for exit_kind in [ExitKind::Timeout, ExitKind::OutOfMemory] {
        assert_eq!(run_builds(1, crash_result(exit_kind, None)), (None, 1));
    }
    assert_eq!(run_builds(2, result_with_answers([2])), (None, 0));
}

#[test]
fn timeout_on_the_largest_case_of_a_batch_is_confirmed_in_one_run() {
    let solver = create_timed_solver(|cases| {
        1 + 5000 * cases.iter().filter(|case| case.rows() > 1).count() as u64
    });
    let mut cases = create_cases()[..100].to_vec();
    cases[70] = parse_board("... .12");
    assert_eq!(confirm_timeout(&solver, &cases, LimitScope::Case), Some((Verdict::TimeLimit, 1)));
    assert_eq!(solver.recorded_case_counts(), [1]);
}
