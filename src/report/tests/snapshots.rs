//! Snapshot tests of whole reports. `INSTA_UPDATE=always cargo test` updates the snapshots.

use insta::assert_snapshot;

use crate::diagnosis::builtin::BuiltinSolver;
use crate::executor::testing::{MockExecutor, correct_result, crash_result, result_with_time};
use crate::executor::{ExecutionResult, Executor, ExitKind, Limits, MIB};
use crate::fuzz::testing::{create_file_batch, replay_with_mock};
use crate::judge::{LimitScope, get_max_state_count};
use crate::puzzle::case::Case;
use crate::puzzle::case::testing::{draw_largest_open_board, parse_board};
use crate::report::{Detail, ReplayInfo, format_finding, format_other_mistakes};
use crate::util::cancellation::CancellationToken;

/// The snake must move far from the exit before it can turn round.
const DETOUR_BOARD: &str = ".21............ #############..";

/// Replays `boards` as one file with `solver`, and returns the reports without colour codes.
fn render_report(solver: &MockExecutor, boards: &[&str], detail: Detail) -> String {
    let cases = boards.iter().copied().map(parse_board).collect();
    let findings = replay_with_mock(solver, create_file_batch(cases, LimitScope::File)).findings;
    let replay = ReplayInfo {
        is_replayed_file: false,
        command: Some("holedox replay ...".into()),
        saved_path: Some("a.in".into()),
    };
    let reports: String =
        findings.iter().map(|finding| format_finding(finding, &replay, detail) + "\n").collect();
    anstream::adapter::strip_str(&(reports + &format_other_mistakes(&findings))).to_string()
}

/// Returns a solver with the known mistake `name`.
fn create_faulty_solver(name: &str) -> MockExecutor<'static> {
    let solver = BuiltinSolver::from_name(&format!("wrong:{name}")).unwrap();
    MockExecutor::new(move |cases| ExecutionResult {
        stdout: solver.run_cases(cases, Limits::JUDGE, CancellationToken::NEVER).unwrap().stdout,
        ..correct_result(&[])
    })
}

/// Returns the short report, and asserts that it fits on a screen together with the run summary.
#[track_caller]
fn render_short_report(solver: &MockExecutor, boards: &[&str]) -> String {
    let text = render_report(solver, boards, Detail::Short);
    assert!(text.lines().count() <= 22, "{text}");
    text
}

fn has_1x5_board(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.rows() == 1 && case.cols() == 5)
}

#[test]
fn known_mistake() {
    assert_snapshot!(render_short_report(&create_faulty_solver("tail-free"), &["..21"]));
}

#[test]
fn known_mistake_verbose() {
    assert_snapshot!(render_report(
        &create_faulty_solver("prune-distance"),
        &[DETOUR_BOARD],
        Detail::Verbose
    ));
}

#[test]
fn failure_that_needs_two_cases() {
    assert_snapshot!(render_short_report(&create_faulty_solver("stale-stones"), &[".#12", "..12"]));
}

#[test]
fn output_format_error() {
    assert_snapshot!(render_short_report(&create_faulty_solver("no-newline"), &[".12", ".12"]));
}

#[test]
fn crash_with_source_location() {
    let crash_with = |exit_kind, line| {
        move |cases: &[Case]| {
            if has_1x5_board(cases) { crash_result(exit_kind, line) } else { correct_result(cases) }
        }
    };
    let solver = MockExecutor::new(crash_with(ExitKind::Signal(11), None))
        .with_sanitized(crash_with(ExitKind::UndefinedBehaviour, Some(7)));
    assert_snapshot!(render_short_report(&solver, &["...12"]));
}

#[test]
fn wrong_answer_and_unrelated_undefined_behaviour() {
    let solver = create_faulty_solver("tail-free")
        .with_sanitized(|_| crash_result(ExitKind::UndefinedBehaviour, Some(7)));
    assert_snapshot!(render_report(&solver, &["..21"], Detail::Short));
}

#[test]
fn single_case_timeout() {
    let solver = MockExecutor::new(|cases| {
        result_with_time(if has_1x5_board(cases) { 9999 } else { 1 }, cases)
    });
    assert_snapshot!(render_short_report(&solver, &["...12"]));
}

#[test]
fn whole_file_timeout() {
    let solver = MockExecutor::new(|cases| {
        result_with_time(1 + cases.len() as u64 * get_max_state_count(cases) / 500, cases)
    });
    assert_snapshot!(render_short_report(&solver, &[&draw_largest_open_board()[..]; 12]));
}

#[test]
fn idle_memory_exceeds_limit() {
    let solver = MockExecutor::new(|cases| ExecutionResult {
        peak_memory: Some(70 * MIB),
        ..correct_result(cases)
    });
    assert_snapshot!(render_short_report(&solver, &["..... ...12"]));
}
