//! Tests of when a run passes, fails or stays undecided.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{io, iter};

use super::helpers::{
    configure_triage, create_solver, expect_single_finding, fuzz_solver, fuzz_with_options,
    parse_boards, replay_to_finding, run_with_bug,
};
use crate::executor::ExecutionError;
use crate::executor::testing::{MockExecutor, correct_result};
use crate::fuzz::testing::{create_file_batch, create_options, replay_with_mock, run_with_mock};
use crate::fuzz::{FuzzOptions, FuzzOutcome, FuzzSummary, TimeBudget, UndecidedReason};
use crate::judge::LimitScope;

#[track_caller]
fn assert_undecided(summary: FuzzSummary, expected_reason: UndecidedReason) {
    assert_eq!(summary.outcome(), FuzzOutcome::Undecided(expected_reason));
}

#[test]
fn pass_requires_every_required_case_and_some_new_cases() {
    let solver = MockExecutor::new(correct_result);
    let create_stored_batch = || create_file_batch(parse_boards(&[".12"]), LimitScope::Case);
    assert_eq!(fuzz_solver(&solver).outcome(), FuzzOutcome::Passed);
    assert_eq!(replay_with_mock(&solver, create_stored_batch()).outcome(), FuzzOutcome::Passed);

    let summary = run_with_mock(&solver, create_stored_batch(), create_options());
    assert_undecided(summary, UndecidedReason::NoNewCases);

    let summary = replay_with_mock(&solver, Box::new(iter::empty()));
    assert_undecided(summary, UndecidedReason::NoCases);

    let batches = create_stored_batch().chain([Err("damaged".into())]);
    let summary = replay_with_mock(&solver, Box::new(batches));
    assert_undecided(summary, UndecidedReason::Unreadable("damaged".into()));

    let options = FuzzOptions { budget: TimeBudget::Hard(Duration::ZERO), ..create_options() };
    assert_undecided(fuzz_with_options(&solver, options), UndecidedReason::TimeBudgetExceeded(0));
}

#[test]
fn solver_that_cannot_start_leaves_the_run_undecided() {
    let solver = MockExecutor::from_fallible(|_| Err(io::Error::other("no fork").into()));
    assert_undecided(fuzz_solver(&solver), UndecidedReason::ExecutionFailed("no fork".into()));
}

#[test]
fn soft_time_budget_extends_until_a_pass_is_possible() {
    let options = FuzzOptions { budget: TimeBudget::Soft(Duration::ZERO), ..create_options() };
    let summary = fuzz_with_options(&MockExecutor::new(correct_result), options);
    assert_eq!(summary.outcome(), FuzzOutcome::Passed);
    assert_eq!(summary.statistics.new.count, 332);
    assert!(!summary.is_complete);
}

#[test]
fn observed_failure_survives_later_execution_errors() {
    for successful_run_count in [1, 2, 30] {
        let run_count = AtomicUsize::new(0);
        let solver = MockExecutor::from_fallible(|cases| {
            if run_count.fetch_add(1, Relaxed) < successful_run_count {
                Ok(run_with_bug(cases))
            } else {
                Err(ExecutionError::Io(io::Error::other("no fork")))
            }
        });
        let finding = replay_to_finding(&solver, &[".12", "...12 ....."]);
        assert!(finding.failed.expected.contains(&3));
    }
}

#[test]
fn verdict_only_needs_no_run_after_the_failing_one() {
    let solver = create_solver(|_, _| 99);
    let batches = create_file_batch(parse_boards(&["...12"; 5]), LimitScope::File);
    let options = configure_triage(|triage| triage.verdict_only = true);
    expect_single_finding(run_with_mock(&solver, batches, options));
    assert_eq!(solver.recorded_case_counts().len(), 1);
}
