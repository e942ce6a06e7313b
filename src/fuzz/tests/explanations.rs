//! Tests of the known mistakes and compiler warnings that explain a finding.

use itertools::Itertools;

use super::helpers::{crash_if, get_line_number, replay_files, replay_to_finding, run_with_bug};
use crate::diagnosis::builtin::BuiltinSolver;
use crate::executor::testing::{
    MockExecutor, correct_result, result_with_answers, result_with_time,
};
use crate::executor::{ExecutionResult, Executor, Limits, Symptom};
use crate::judge::{LimitScope, Verdict, count_bfs_states};
use crate::puzzle::case::Case;
use crate::puzzle::case::testing::draw_largest_open_board;
use crate::util::cancellation::CancellationToken;

#[test]
fn known_mistake_is_the_cause_of_its_crash() {
    let overflows_pool = |case: &Case| count_bfs_states(case) > 100_000;
    let solver = MockExecutor::new(crash_if(|cases| cases.iter().any(overflows_pool)));
    let finding = replay_to_finding(&solver, &[&draw_largest_open_board()]);
    assert_eq!(finding.cause(), Some("small-pool"));
}

#[test]
fn formatting_mistake_is_not_the_cause_of_a_wrong_number() {
    let solver = MockExecutor::new(|cases| {
        let mut execution = run_with_bug(cases);
        execution.stdout.retain(|&byte| byte != b'\n');
        execution
    });
    let finding = replay_to_finding(&solver, &[".12", "...12"]);
    assert_eq!(finding.cause(), None);
    assert_eq!(finding.failed.expected, [3]);
    assert_eq!(finding.explanation.causes[0].mistake.name, "no-newline");
}

#[test]
fn probing_that_a_deadline_cancelled_is_repeated() {
    let stale_stones = BuiltinSolver::from_name("wrong:stale-stones").unwrap();
    let solver = MockExecutor::new(|cases| {
        let execution = stale_stones.run_cases(cases, Limits::JUDGE, CancellationToken::NEVER);
        let slow_case_count = cases.iter().filter(|case| case.cols() == 19).count() as u64;
        ExecutionResult {
            stdout: execution.unwrap().stdout,
            ..result_with_time(400 + 4000 * slow_case_count, &[])
        }
    });
    let slow_board = format!("{}12", ".".repeat(17));
    let files: [&[&str]; 2] = [&[&slow_board, &slow_board], &[".#12", "..12"]];
    let findings = replay_files(&solver, &files, LimitScope::File).findings;
    assert_eq!(
        findings.iter().map(|finding| (finding.verdict(), finding.cause())).collect_vec(),
        [(Verdict::WrongAnswer, Some("stale-stones")), (Verdict::TimeLimit, None)]
    );
}

#[test]
fn compiler_warning_is_shown_only_if_it_can_explain_the_failure() {
    // Adds a warning at line 4, and returns the finding's line and its number of listed warnings.
    let explain_with_warning = |solver: MockExecutor, symptom| {
        let finding = replay_to_finding(&solver.with_warning(4, symptom), &["...12"]);
        (get_line_number(&finding), finding.explanation.warnings.len())
    };
    let judge_build_fails = MockExecutor::new(run_with_bug).with_sanitized(correct_result);
    assert_eq!(explain_with_warning(judge_build_fails, Symptom::Nondeterministic), (Some(4), 0));
    let sanitized_fails = MockExecutor::new(correct_result).with_sanitized(run_with_bug);
    assert_eq!(explain_with_warning(sanitized_fails, Symptom::Nondeterministic), (Some(4), 0));
    let both_builds_fail = MockExecutor::new(run_with_bug).with_sanitized(run_with_bug);
    assert_eq!(explain_with_warning(both_builds_fail, Symptom::Nondeterministic), (None, 0));

    assert_eq!(explain_with_warning(MockExecutor::new(run_with_bug), Symptom::NoOutput), (None, 0));
    let prints_nothing = MockExecutor::new(|_| result_with_answers([]));
    assert_eq!(explain_with_warning(prints_nothing, Symptom::NoOutput), (None, 1));
    assert_eq!(explain_with_warning(MockExecutor::new(run_with_bug), Symptom::Any), (None, 1));
}
