//! Tests of the findings and source lines that come from the sanitized build.

use std::time::Duration;

use itertools::Itertools;

use super::helpers::{
    SIGABRT, SIGSEGV, contains_answer, create_keep_going_options, create_solver,
    expect_single_finding, fail_once, fuzz_solver, fuzz_with_options, get_line_number,
    parse_boards, replay_boards, replay_files, replay_to_finding, run_with_bug,
};
use crate::executor::testing::{
    MockExecutor, correct_result, crash_result, result_with_answers, result_with_time,
};
use crate::executor::{ExecutionResult, ExitKind};
use crate::fuzz::batch::{Batch, BuildSelection};
use crate::fuzz::testing::{create_file_batch, create_options, run_with_mock};
use crate::fuzz::{FuzzOptions, FuzzOutcome, TimeBudget, UndecidedReason};
use crate::judge::{LimitScope, Verdict};
use crate::puzzle::case::Case;
use crate::puzzle::solvers::astar;
use crate::triage::Finding;

/// The source line that the mock sanitizer reports.
const REPORTED_LINE: u32 = 7;

fn create_sanitizer_report() -> ExecutionResult {
    crash_result(ExitKind::UndefinedBehaviour, Some(REPORTED_LINE))
}

/// Returns a mock script that reports undefined behaviour if any case `is_undefined`.
fn report_if(is_undefined: fn(&Case) -> bool) -> impl Fn(&[Case]) -> ExecutionResult + Sync {
    move |cases| {
        if cases.iter().any(is_undefined) {
            create_sanitizer_report()
        } else {
            correct_result(cases)
        }
    }
}

#[test]
fn undefined_behaviour_with_correct_answers_is_reported_after_a_wrong_answer() {
    let is_undefined = |case: &Case| astar::solve(case) == 4;
    let board = "...... ...12.";
    let solver = MockExecutor::new(correct_result).with_sanitized(report_if(is_undefined));
    let finding = replay_to_finding(&solver, &[board]);
    assert_eq!(finding.verdict(), Verdict::UndefinedBehaviour);
    assert_eq!(finding.failed.expected, [4]);
    assert_eq!(get_line_number(&finding), Some(REPORTED_LINE));

    let solver = MockExecutor::new(run_with_bug).with_sanitized(report_if(is_undefined));
    let findings = replay_files(&solver, &[&[board], &["...12"]], LimitScope::File).findings;
    assert_eq!(
        findings.iter().map(Finding::verdict).collect_vec(),
        [Verdict::WrongAnswer, Verdict::UndefinedBehaviour]
    );
}

#[test]
fn incorrect_sanitized_output_is_undefined_behaviour_only_if_the_judge_build_is_correct() {
    let solver = MockExecutor::new(correct_result).with_sanitized(run_with_bug);
    assert_eq!(replay_to_finding(&solver, &["...12"]).verdict(), Verdict::UndefinedBehaviour);

    let solver = MockExecutor::new(run_with_bug).with_sanitized(run_with_bug);
    let summary = fuzz_with_options(&solver, create_keep_going_options());
    assert_eq!(expect_single_finding(summary).verdict(), Verdict::WrongAnswer);
}

#[test]
fn failure_without_a_report_shrinks_only_to_inputs_that_the_judge_build_passes() {
    let solver = create_solver(|case, answer| if case.cols() < 6 { -5 } else { answer })
        .with_sanitized(|cases| result_with_answers(cases.iter().map(|_| -5)));
    assert_eq!(replay_to_finding(&solver, &["......12"]).failed.cases[0].cols(), 6);
}

#[test]
fn failure_that_does_not_recur_is_a_finding_only_with_a_sanitizer_report() {
    let count_findings = |first_result| {
        let solver = MockExecutor::new(correct_result).with_sanitized(fail_once(first_result));
        replay_boards(&solver, &[".12"]).findings.len()
    };
    assert_eq!(count_findings(result_with_answers([9])), 0);
    assert_eq!(count_findings(create_sanitizer_report()), 1);
}

#[test]
fn cases_that_time_out_in_the_sanitized_build_pass_and_are_counted() {
    let create_slow_solver =
        || MockExecutor::new(correct_result).with_sanitized(|cases| result_with_time(9999, cases));
    assert_eq!(fuzz_solver(&create_slow_solver()).outcome(), FuzzOutcome::Passed);

    let summary = replay_boards(&create_slow_solver(), &[".12"; 3]);
    assert_eq!(summary.outcome(), FuzzOutcome::Passed);
    assert_eq!(summary.unsanitized_count, 3);
}

#[test]
fn pass_requires_the_sanitized_build_if_there_is_one() {
    let create_batch = |builds| {
        create_file_batch(parse_boards(&[".12"]), LimitScope::Case)
            .map_ok(move |batch| Batch { builds, ..batch })
    };
    let get_outcome = |solver: MockExecutor| {
        let batches =
            create_batch(BuildSelection::Judge).chain(create_batch(BuildSelection::Sanitized));
        // The budget runs out during the last required run of the judge build.
        let budget = TimeBudget::Hard(Duration::from_millis(1));
        let options = FuzzOptions { budget, is_replay: true, ..create_options() };
        run_with_mock(&solver, Box::new(batches), options).outcome()
    };
    assert_eq!(get_outcome(MockExecutor::new(correct_result)), FuzzOutcome::Passed);
    assert_eq!(
        get_outcome(MockExecutor::new(correct_result).with_sanitized(correct_result)),
        FuzzOutcome::Undecided(UndecidedReason::TimeBudgetExceeded(1))
    );
}

#[test]
fn reported_line_explains_a_wrong_answer_only_if_correct_answers_do_not_trigger_it() {
    let list_findings = |is_undefined: fn(&Case) -> bool| {
        let solver = MockExecutor::new(run_with_bug).with_sanitized(report_if(is_undefined));
        let findings = replay_boards(&solver, &["...12"]).findings;
        findings.iter().map(|finding| (finding.verdict(), get_line_number(finding))).collect_vec()
    };
    assert_eq!(
        list_findings(|case| astar::solve(case) == 3),
        [(Verdict::WrongAnswer, Some(REPORTED_LINE))]
    );
    assert_eq!(
        list_findings(|_| true),
        [(Verdict::WrongAnswer, None), (Verdict::UndefinedBehaviour, Some(REPORTED_LINE))]
    );
}

#[test]
fn line_that_is_reported_on_every_input_does_not_merge_two_crashes() {
    let solver = MockExecutor::new(|cases| {
        if contains_answer(cases, 9) {
            crash_result(SIGSEGV, None)
        } else if contains_answer(cases, 10) {
            crash_result(SIGABRT, None)
        } else {
            correct_result(cases)
        }
    });
    let solver = solver.with_sanitized(|_| create_sanitizer_report());
    let findings = fuzz_with_options(&solver, create_keep_going_options()).findings;
    let line_numbers = findings.iter().map(get_line_number).collect_vec();
    assert_eq!(line_numbers, [None, None, Some(REPORTED_LINE)]);
}

#[test]
fn shrinking_a_crash_preserves_its_reported_line() {
    let solver = MockExecutor::new(|_| crash_result(SIGSEGV, None)).with_sanitized(|cases| {
        let line = if cases.iter().any(|case| case.cols() > 5) { 10 } else { 20 };
        crash_result(ExitKind::UndefinedBehaviour, Some(line))
    });
    let finding = replay_to_finding(&solver, &[".......12"]);
    assert_eq!(get_line_number(&finding), Some(10));
    assert_eq!(finding.failed.cases[0].cols(), 6);
}
