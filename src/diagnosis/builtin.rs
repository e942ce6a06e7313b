//! The built-in solvers: the correct ones, and a faulty one for each known mistake.

use super::mistakes::{MISTAKES, Mistake};
use crate::executor::function::{AnswerPrinter, create_printer, run_in_process};
use crate::executor::{ExecutionError, ExecutionResult, Executor, Limits};
use crate::puzzle::case::{Case, UNREACHABLE};
use crate::puzzle::solvers::{astar, bfs, naive};
use crate::util::cancellation::CancellationToken;

/// A built-in solver that gives the expected answer for every case.
pub struct CorrectSolver {
    pub name: &'static str,
    pub description: &'static str,
    solve: fn(&Case) -> i32,
    /// Returns the same answer as `solve`, and also validates the route if the solver computes one.
    solve_checked: fn(&Case) -> i32,
}

#[rustfmt::skip]
pub static CORRECT_SOLVERS: &[CorrectSolver] = &[
    CorrectSolver { name: "naive", solve: naive::solve, solve_checked: naive::solve,
        description: "The reference: breadth-first search over whole bodies" },
    CorrectSolver { name: "bfs", solve: bfs::solve, solve_checked: bfs::solve,
        description: "Exhaustive breadth-first search over packed states" },
    CorrectSolver { name: "astar", solve: astar::solve, solve_checked: solve_and_validate_route,
        description: "The fastest: A* on the distance around the stones" },
];

/// Returns the `astar` answer for `case`, and asserts that its route is legal and has that length.
fn solve_and_validate_route(case: &Case) -> i32 {
    let answer = astar::solve(case);
    let route = astar::route(case);
    let route_length = route.as_ref().map_or(UNREACHABLE, |route| route.len() as i32);
    assert_eq!(route_length, answer, "the length of the astar route differs from its answer");
    assert!(
        route.is_none_or(|route| case.is_solved_by(&route)),
        "the astar route is illegal or does not end on the exit"
    );
    answer
}

/// A solver that runs in this process and is selected by name.
#[derive(Clone, Copy)]
pub enum BuiltinSolver {
    Correct(&'static CorrectSolver),
    Faulty(&'static Mistake),
}

impl BuiltinSolver {
    pub fn iter_all() -> impl Iterator<Item = BuiltinSolver> {
        CORRECT_SOLVERS
            .iter()
            .map(BuiltinSolver::Correct)
            .chain(MISTAKES.iter().map(BuiltinSolver::Faulty))
    }

    pub fn from_name(name: &str) -> Option<BuiltinSolver> {
        BuiltinSolver::iter_all().find(|solver| solver.name() == name)
    }

    /// Returns a function that prints the answer to each successive case of one input file.
    pub fn create_printer(self) -> AnswerPrinter<'static> {
        match self {
            BuiltinSolver::Correct(solver) => create_printer(solver.solve),
            BuiltinSolver::Faulty(mistake) => {
                let mut solver = mistake.create_solver();
                Box::new(move |case, output| solver.print_answer(case, output))
            }
        }
    }
}

impl Executor for BuiltinSolver {
    fn name(&self) -> String {
        match self {
            BuiltinSolver::Correct(solver) => solver.name.into(),
            BuiltinSolver::Faulty(mistake) => format!("wrong:{}", mistake.name),
        }
    }

    fn has_limits(&self) -> bool {
        false
    }

    fn run_cases(
        &self,
        cases: &[Case],
        _: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        match self {
            BuiltinSolver::Correct(solver) => {
                run_in_process(create_printer(solver.solve_checked), cases, cancellation)
            }
            BuiltinSolver::Faulty(_) => run_in_process(self.create_printer(), cases, cancellation),
        }
    }
}
