//! Tests of mistake detection, and their shared helpers.

mod causes;
mod detection;
mod lost_routes;
mod simulation;

use itertools::Itertools;

use super::fault::Fault;
use super::fault::Fault::*;
use super::fault::Limit::*;
use super::faulty_solver::FaultySolver;
use super::model::FaultModel;
use super::*;
use crate::corpus::curated;
use crate::diagnosis::with_prober;
use crate::executor::testing::{MockExecutor, crash_result, result_with_answers};
use crate::executor::{ExecutionResult, Executor, ExitKind};
use crate::puzzle::case::testing::parse_board;
use crate::puzzle::case::{Case, Move, UNREACHABLE};
use crate::puzzle::format::format_answers;
use crate::puzzle::solvers::astar;

/// Builds a model with `faults` whose move order differs from the default, which diagnosis starts
/// from.
fn build_model(faults: &[Fault]) -> FaultModel {
    let move_order = [Move::Left, Move::Down, Move::Right, Move::Up];
    FaultModel { faults: faults.to_vec(), move_order }
}

/// Returns what a solver with `model` prints for `cases`.
fn simulate_output(model: &FaultModel, cases: &[Case]) -> Vec<u8> {
    let mut solver = FaultySolver::new(model);
    let mut output = Vec::new();
    for case in cases {
        solver.print_answer(case, &mut output);
    }
    output
}

/// Returns the result of a run on `cases` by a solver with `faults`.
fn simulate_run(faults: &[Fault], cases: &[Case]) -> ExecutionResult {
    let stdout = simulate_output(&build_model(faults), cases);
    ExecutionResult { stdout, ..crash_result(ExitKind::Success, None) }
}

/// Diagnoses a simulated solver with `faults`.
fn diagnose_faults(faults: &[Fault]) -> SolverProfile {
    with_prober(&MockExecutor::new(|cases| simulate_run(faults, cases)), diagnose_solver)
}

/// Iterates over every variant of every known mistake that fixed cases reveal. `lost_routes` tests
/// the others.
fn iter_named_faults() -> impl Iterator<Item = Fault> {
    let mistakes = MISTAKES.iter().filter(|mistake| !mistake.loses_states());
    mistakes.flat_map(|mistake| mistake.faults).copied()
}

fn compute_expected_output(cases: &[Case]) -> Vec<u8> {
    format_answers(&cases.iter().map(astar::solve).collect_vec())
}
