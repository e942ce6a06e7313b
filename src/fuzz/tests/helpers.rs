//! Mock solvers and fuzzing runs that the test modules share.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use crate::executor::testing::{MockExecutor, correct_result, crash_result, result_with_answers};
use crate::executor::{ExecutionResult, ExitKind};
use crate::fuzz::batch::create_generated_batches;
use crate::fuzz::testing::{create_file_batch, create_options, replay_with_mock, run_with_mock};
use crate::fuzz::{FuzzOptions, FuzzOutcome, FuzzSummary, Shard};
use crate::generate::{Family, GenerationPlan, SizeRange};
use crate::judge::LimitScope;
use crate::puzzle::case::Case;
use crate::puzzle::case::testing::parse_board;
use crate::puzzle::solvers::astar;
use crate::triage::{Finding, TriageOptions};

pub const SIGABRT: ExitKind = ExitKind::Signal(6);
pub const SIGSEGV: ExitKind = ExitKind::Signal(11);

/// Returns a plan for the `scatter` family with short snakes, whose searches are fast.
pub fn create_scatter_plan() -> GenerationPlan {
    let mut plan = GenerationPlan::new(1);
    plan.families = vec![Family::from_name("scatter").unwrap()];
    plan.bounds.length = SizeRange { min: 2, max: 4 };
    plan
}

pub fn create_keep_going_options() -> FuzzOptions {
    FuzzOptions { keep_going: true, ..create_options() }
}

/// Returns the default test options after `configure` has changed their triage options.
pub fn configure_triage(configure: impl FnOnce(&mut TriageOptions)) -> FuzzOptions {
    let mut options = create_options();
    configure(&mut options.triage);
    options
}

/// Fuzzes `solver` with 1000 generated cases.
pub fn fuzz_with_options(solver: &MockExecutor, options: FuzzOptions) -> FuzzSummary {
    let plan = create_scatter_plan();
    run_with_mock(solver, create_generated_batches(&plan, 1000, Shard::WHOLE), options)
}

pub fn fuzz_solver(solver: &MockExecutor) -> FuzzSummary {
    fuzz_with_options(solver, create_options())
}

pub fn parse_boards(boards: &[&str]) -> Vec<Case> {
    boards.iter().copied().map(parse_board).collect()
}

/// Replays `files` in order, each a list of boards with the limits applied to `scope`.
pub fn replay_files(solver: &MockExecutor, files: &[&[&str]], scope: LimitScope) -> FuzzSummary {
    let batches = files.iter().flat_map(|boards| create_file_batch(parse_boards(boards), scope));
    replay_with_mock(solver, Box::new(batches))
}

/// Replays one file of `boards`, with the limits applied to the whole file.
pub fn replay_boards(solver: &MockExecutor, boards: &[&str]) -> FuzzSummary {
    replay_files(solver, &[boards], LimitScope::File)
}

/// Replays one file of `boards`, and returns its only finding.
#[track_caller]
pub fn replay_to_finding(solver: &MockExecutor, boards: &[&str]) -> Finding {
    expect_single_finding(replay_boards(solver, boards))
}

/// Asserts that the run failed with exactly one finding, and returns that finding.
#[track_caller]
pub fn expect_single_finding(mut summary: FuzzSummary) -> Finding {
    assert_eq!(summary.outcome(), FuzzOutcome::Failed);
    let signatures = summary.findings.iter().map(|finding| &finding.signature).collect_vec();
    assert_eq!(signatures.len(), 1, "expected one finding, found {signatures:?}");
    summary.findings.remove(0)
}

pub fn get_line_number(finding: &Finding) -> Option<u32> {
    Some(finding.location()?.line)
}

/// Returns whether any of `cases` has the correct answer `answer`.
pub fn contains_answer(cases: &[Case], answer: i32) -> bool {
    cases.iter().any(|case| astar::solve(case) == answer)
}

/// Returns a solver that prints `get_answer(case, expected_answer)` for each case.
pub fn create_solver(
    get_answer: impl Fn(&Case, i32) -> i32 + Sync + 'static,
) -> MockExecutor<'static> {
    MockExecutor::new(move |cases| {
        result_with_answers(cases.iter().map(|case| get_answer(case, astar::solve(case))))
    })
}

/// Solves `case` with one bug: the answer 3 becomes 0.
pub fn solve_with_bug(case: &Case) -> i32 {
    match astar::solve(case) {
        3 => 0,
        answer => answer,
    }
}

/// A mock script that answers with [`solve_with_bug`].
pub fn run_with_bug(cases: &[Case]) -> ExecutionResult {
    result_with_answers(cases.iter().map(solve_with_bug))
}

/// Returns a mock script that segfaults if `should_crash(cases)`, and is otherwise correct.
pub fn crash_if(
    should_crash: impl Fn(&[Case]) -> bool + Sync,
) -> impl Fn(&[Case]) -> ExecutionResult + Sync {
    move |cases| {
        if should_crash(cases) { crash_result(SIGSEGV, None) } else { correct_result(cases) }
    }
}

/// Returns a mock script whose first run gives `first_result`, and whose later runs are correct.
pub fn fail_once(first_result: ExecutionResult) -> impl Fn(&[Case]) -> ExecutionResult + Sync {
    let run_count = AtomicUsize::new(0);
    move |cases| {
        let is_first_run = run_count.fetch_add(1, Relaxed) == 0;
        if is_first_run { first_result.clone() } else { correct_result(cases) }
    }
}
