//! Tests of which findings a run reports, in which order, and for which case.

use itertools::Itertools;

use super::helpers::{
    SIGABRT, SIGSEGV, configure_triage, contains_answer, crash_if, create_keep_going_options,
    create_solver, expect_single_finding, fail_once, fuzz_solver, fuzz_with_options, parse_boards,
    replay_files, replay_to_finding, solve_with_bug,
};
use crate::executor::testing::{MockExecutor, correct_result, crash_result, result_with_answers};
use crate::judge::LimitScope;
use crate::puzzle::case::UNREACHABLE;
use crate::puzzle::solvers::astar;
use crate::triage::{Severity, ShrinkStatus};

#[test]
fn incorrect_oracle_is_reported_as_an_internal_error() {
    let solver = MockExecutor::new(correct_result);
    let options = configure_triage(|triage| triage.oracle = solve_with_bug);
    let finding = expect_single_finding(fuzz_with_options(&solver, options));
    assert!(finding.is_internal_error);
    assert_eq!(finding.shrink_status, ShrinkStatus::Complete);
    assert_eq!(finding.solver, "astar");
    assert_eq!(finding.failed.expected, [3]);
}

#[test]
fn keep_going_reports_one_finding_per_bug() {
    let solver = MockExecutor::new(|cases| {
        if contains_answer(cases, 9) {
            return crash_result(SIGSEGV, None);
        }
        if contains_answer(cases, 10) {
            return crash_result(SIGABRT, None);
        }
        result_with_answers(cases.iter().map(|case| match astar::solve(case) {
            2 => 1,
            5 => 6,
            answer => answer,
        }))
    });
    let findings = fuzz_with_options(&solver, create_keep_going_options()).findings;
    let expected_answers = findings.into_iter().map(|finding| finding.failed.expected);
    assert_eq!(expected_answers.sorted().collect_vec(), [[2], [5], [9], [10]]);
}

#[test]
fn bug_with_a_free_exit_is_reported_before_one_that_needs_the_snake_on_the_exit() {
    let solver = create_solver(|case, answer| match answer {
        _ if case.starts_on_exit() => 999,
        9 => 8,
        _ => answer,
    });
    let summary = replay_files(&solver, &[&["12.", "21"], &[".........12"]], LimitScope::File);
    let actual =
        summary.findings.iter().map(|finding| (finding.severity(), finding.needs_snake_on_exit));
    assert_eq!(actual.collect_vec(), [(Severity::Rejected, false), (Severity::SnakeOnExit, true)]);
}

#[test]
fn bug_first_seen_with_the_snake_on_the_exit_is_not_reported_as_needing_it() {
    let solver = create_solver(|_, answer| if answer == UNREACHABLE { 777 } else { answer });
    let summary = replay_files(&solver, &[&["21"]], LimitScope::Case);
    assert!(!expect_single_finding(summary).needs_snake_on_exit);
    let summary = replay_files(&solver, &[&["21"], &["..21"]], LimitScope::Case);
    assert_eq!(expect_single_finding(summary).failed.cases, parse_boards(&[".21"]));
}

#[test]
fn bug_that_also_shows_on_larger_boards_is_not_reported_as_needing_the_snake_on_the_exit() {
    let needs_snake_on_exit = |min_failing_area| {
        let solver = create_solver(move |case, answer| {
            if case.area() == 2 || case.area() >= min_failing_area { -5 } else { answer }
        });
        replay_to_finding(&solver, &["21"]).needs_snake_on_exit
    };
    assert!(needs_snake_on_exit(999));
    assert!(!needs_snake_on_exit(25));
}

#[test]
fn crash_with_buffered_output_is_attributed_to_its_case() {
    let solver = MockExecutor::new(crash_if(|cases| contains_answer(cases, 9)));
    let finding = expect_single_finding(fuzz_solver(&solver));
    assert_eq!(astar::solve(&finding.id().unwrap().case()), 9);
    assert_eq!(finding.failed.expected, [9]);
}

#[test]
fn crash_that_needs_many_cases_is_not_attributed_to_one_case() {
    let solver = MockExecutor::new(crash_if(|cases| cases.len() >= 100));
    let finding = replay_to_finding(&solver, &[".12"; 300]);
    assert_eq!(finding.failed.expected.len(), 100);
    assert!(!finding.fails_alone);
}

#[test]
fn wrong_answer_that_does_not_recur_is_flaky() {
    let solver = MockExecutor::new(fail_once(result_with_answers([1, 2])));
    let finding = replay_to_finding(&solver, &[".12"; 2]);
    assert_eq!(finding.shrink_status, ShrinkStatus::Flaky);
    assert_eq!(finding.failed.expected.len(), 2);
}
