//! Tests of how time and memory failures are confirmed or dismissed.

use std::assert_matches;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::helpers::{
    configure_triage, contains_answer, expect_single_finding, fail_once, fuzz_solver, parse_boards,
    replay_boards, replay_files, replay_to_finding, run_with_bug,
};
use crate::executor::testing::{MockExecutor, crash_result, result_with_answers, result_with_time};
use crate::executor::{ExecutionResult, ExitKind, Limits, MIB};
use crate::fuzz::campaign::Campaign;
use crate::fuzz::testing::{create_file_batch, create_options, run_with_mock};
use crate::fuzz::{FuzzOptions, FuzzOutcome, FuzzSummary, Shard, TimeBudget};
use crate::generate::GenerationPlan;
use crate::judge::{LimitScope, Verdict, count_bfs_states};
use crate::puzzle::case::Case;
use crate::triage::{CaseOrigin, Severity};

/// Returns a correct solver whose runs take `get_milliseconds(cases)`.
fn create_timed_solver<'a>(
    get_milliseconds: impl Fn(&[Case]) -> u64 + Sync + 'a,
) -> MockExecutor<'a> {
    MockExecutor::new(move |cases| result_with_time(get_milliseconds(cases), cases))
}

/// Runs a whole campaign, which includes the standard files.
fn run_campaign(solver: &MockExecutor, budget: TimeBudget) -> FuzzSummary {
    let plan = GenerationPlan::new(1);
    let campaign =
        Campaign { plan: &plan, cases: 1000, shard: Shard::WHOLE, fresh: false, corpus: None };
    run_with_mock(solver, campaign.create_batches(), FuzzOptions { budget, ..create_options() })
}

#[test]
fn hang_is_shrunk_and_then_confirmed_under_the_full_limit() {
    let solver = create_timed_solver(|cases| if contains_answer(cases, 9) { 9999 } else { 1 });
    let finding = expect_single_finding(fuzz_solver(&solver));
    assert_eq!(finding.verdict(), Verdict::TimeLimit);
    assert_eq!(finding.failed.expected, [9]);
    assert_eq!(finding.severity(), Severity::Rejected);
    assert!(finding.failed.execution.time > Limits::JUDGE.time);
    assert!(finding.id().is_some());
}

#[test]
fn slow_solver_within_the_limit_passes() {
    let slow_case = create_timed_solver(|cases| if contains_answer(cases, 13) { 4900 } else { 1 });
    let slow_startup = create_timed_solver(|_| 3000);
    for solver in [slow_case, slow_startup] {
        let summary = fuzz_solver(&solver);
        assert_eq!(summary.outcome(), FuzzOutcome::Passed);
        assert_eq!(summary.statistics.new.count, 1000);
    }
}

#[test]
fn timeout_that_does_not_recur_passes() {
    let run_count = AtomicUsize::new(0);
    let solver =
        create_timed_solver(|_| if run_count.fetch_add(1, Relaxed) == 0 { 9999 } else { 1 });
    let summary = replay_boards(&solver, &[".12"; 9]);
    assert_eq!(summary.outcome(), FuzzOutcome::Passed);
    assert_eq!(summary.statistics.stored.count, 9);
}

#[test]
fn memory_failure_that_does_not_recur_passes() {
    let solver = MockExecutor::new(fail_once(crash_result(ExitKind::OutOfMemory, None)));
    assert_eq!(replay_boards(&solver, &[".12"; 2]).outcome(), FuzzOutcome::Passed);
}

#[test]
fn false_timeout_does_not_mask_a_bug_that_needs_two_cases() {
    let solver = MockExecutor::new(|cases| ExecutionResult {
        time: Duration::from_secs(2),
        ..result_with_answers([1, 7].into_iter().take(cases.len()))
    });
    let summary = replay_files(&solver, &[&[".12"; 2]], LimitScope::Sequence);
    assert_eq!(expect_single_finding(summary).verdict(), Verdict::WrongAnswer);
}

#[test]
fn slow_file_is_not_shrunk_and_is_reported_after_a_wrong_answer() {
    let solver = MockExecutor::new(|cases| ExecutionResult {
        time: Duration::from_millis(100 * cases.len() as u64),
        ..run_with_bug(cases)
    });
    let findings = replay_files(&solver, &[&[".12"; 80], &["...12"]], LimitScope::File).findings;
    let [wrong_answer, slow_file] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(wrong_answer.verdict(), Verdict::WrongAnswer);
    assert_eq!(slow_file.verdict(), Verdict::TimeLimit);
    assert_eq!(slow_file.failed.expected.len(), 80);
    assert!(slow_file.has_file_scope());
}

#[test]
fn file_over_the_limit_is_reported_although_its_slowest_case_passes() {
    let get_milliseconds = |case: &Case| if case.cols() == 5 { 3000 } else { 1 };
    let solver = create_timed_solver(|cases| cases.iter().map(get_milliseconds).sum());
    let finding = replay_to_finding(&solver, &["...12", ".12", "...12", ".12"]);
    assert_eq!(finding.verdict(), Verdict::TimeLimit);
    assert!(finding.has_file_scope());
    assert!(!finding.fails_alone);
}

#[test]
fn standard_file_over_the_limit_is_reported_promptly() {
    let slow_per_case = create_timed_solver(|cases| 20 * cases.len() as u64);
    let slow_per_state =
        create_timed_solver(|cases| cases.iter().map(count_bfs_states).sum::<u64>() / 400);
    for (solver, file_name) in
        [(slow_per_case, "standard:many-cases"), (slow_per_state, "standard:vast")]
    {
        let summary = run_campaign(&solver, TimeBudget::Soft(Duration::from_secs(10)));
        let finding = expect_single_finding(summary);
        assert_matches!(&finding.origin, CaseOrigin::Stored(path, _) if path == file_name);
        assert_eq!(finding.verdict(), Verdict::TimeLimit);
        assert!(finding.has_file_scope());
        // The mock clock sums all runs, including those of a worker that ran ahead.
        assert!(solver.elapsed().as_secs() < 60, "{:?}", solver.elapsed());
    }
}

#[test]
fn every_run_respects_the_limits_and_the_exit_free_option() {
    let run_with_free_exit = |cases: &[Case]| {
        assert!(!cases.iter().any(Case::starts_on_exit));
        run_with_bug(cases)
    };
    let solver = MockExecutor::new(run_with_free_exit).with_sanitized(run_with_free_exit);
    let limits = Limits { time: Duration::from_secs(60), memory: 9 * MIB };
    let options = FuzzOptions { limits, ..configure_triage(|triage| triage.exit_free = true) };
    let batches = create_file_batch(parse_boards(&["...12"]), LimitScope::File);
    expect_single_finding(run_with_mock(&solver, batches, options));
    for actual_limits in solver.recorded_limits() {
        assert_eq!(actual_limits.memory, limits.memory);
        assert!(actual_limits.time <= limits.time);
    }
}
