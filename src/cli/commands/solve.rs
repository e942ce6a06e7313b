//! `holedox solve`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cli::inputs::open_input;
use crate::cli::status::ExitStatus;
use crate::cli::terminal::write_stdout;
use crate::diagnosis::builtin::BuiltinSolver;
use crate::grading::solver::find_builtin_solver;
use crate::puzzle::format::{CaseReader, Strictness};
use crate::puzzle::solvers::{astar, bfs};
use crate::util::files::OverwriteGuard;
use crate::util::text::format_input_name;

/// The output buffer is flushed when it exceeds this many bytes.
const FLUSH_THRESHOLD: usize = 1 << 15;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holedox solve cases.in --route
  holedox gen --seed 1 | holedox solve --solver naive")]
pub struct SolveArgs {
    /// An input file; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// A solver from `holedox list`
    #[arg(long, value_name = "NAME", default_value = "astar")]
    solver: String,
    /// After each answer, print a shortest route as U, D, L and R
    #[arg(long)]
    route: bool,
    /// After each answer, print the number of states that bfs visits
    #[arg(long)]
    states: bool,
}

pub fn run_solve(args: SolveArgs) -> Result<ExitStatus> {
    let solver = find_builtin_solver(&args.solver)?;
    ensure!(
        !args.route || matches!(solver, BuiltinSolver::Correct(_)),
        "a known mistake has no route; omit --route"
    );
    OverwriteGuard::default().protect_input(&args.file)?;
    let mut print_answer = solver.create_printer();
    let mut reader = CaseReader::new(open_input(&args.file)?, Strictness::Lenient);
    let mut output = Vec::new();
    let read_result = loop {
        let case = match reader.next_case() {
            Ok(Some(case)) => case,
            end_or_error => break end_or_error,
        };
        print_answer(case, &mut output);
        if args.route
            && let Some(route) = astar::route(case)
        {
            output.extend_from_slice(if route.is_empty() { b"Route:" } else { b"Route: " });
            output.extend(route.iter().map(|direction| direction.letter() as u8));
            output.push(b'\n');
        }
        if args.states {
            output.extend(format!("States: {}\n", bfs::search_all(case).state_count).bytes());
        }
        if output.len() > FLUSH_THRESHOLD {
            write_stdout(&output)?;
            output.clear();
        }
    };
    // The answers before an invalid case are printed too.
    write_stdout(&output)?;
    read_result.with_context(|| format_input_name(&args.file))?;
    Ok(ExitStatus::Success)
}
