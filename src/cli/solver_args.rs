//! The arguments that select the solver for `fuzz` and `replay`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::options::SanitizedBuildArgs;
use super::sandbox::check_sandbox;
use super::signals::INTERRUPTION;
use super::terminal::create_progress_bar;
use crate::diagnosis::builtin::BuiltinSolver;
use crate::executor::Executor;
use crate::generate::CaseId;
use crate::grading::solver::{SolverSpec, ensure_solver_exists};
use crate::toolchain::{BuildOptions, find_cargo_manifest};
use crate::util::files::FileKind;
use crate::util::text::escape_control_characters;

const DEFAULT_SOLVERS: [&str; 2] = ["bfs", "astar"];

#[derive(clap::Args)]
pub struct SolverArgs {
    /// A source file (C, C++, Rust, Java, Python), a crate, an executable, or a name from
    /// `holedox list` [default: bfs and astar]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    solver: Option<OsString>,
    /// Any other solver, as a command
    #[arg(last = true, conflicts_with = "solver")]
    command: Vec<OsString>,
}

impl SolverArgs {
    pub fn to_specs(&self) -> Vec<SolverSpec> {
        match &self.solver {
            Some(argument) => vec![SolverSpec::from_argument(argument.as_ref())],
            None if self.command.is_empty() => {
                DEFAULT_SOLVERS.map(|name| SolverSpec::from_argument(name.as_ref())).into()
            }
            None => vec![SolverSpec::Command(self.command.clone())],
        }
    }

    pub fn build_solvers(
        &self,
        build: &SanitizedBuildArgs,
    ) -> Result<Vec<Box<dyn Executor + Send>>> {
        let build_solver = |solver: &SolverSpec| {
            let SolverSpec::File(path) = solver else {
                return solver.build(&BuildOptions::default(), INTERRUPTION);
            };
            ensure_is_solver_file(path)?;
            let options = build.to_build_options()?;
            check_sandbox(std::slice::from_ref(solver), &options)?;
            let message = format!("building {}", escape_control_characters(&solver.name()));
            let _bar = create_progress_bar(None).with_message(message);
            solver.build(&options, INTERRUPTION)
        };
        self.to_specs().iter().map(build_solver).collect()
    }

    /// Returns whether only holedox's own correct solvers are under test.
    pub fn is_self_test(&self) -> bool {
        let solvers = self.to_specs();
        solvers
            .iter()
            .all(|solver| matches!(solver, SolverSpec::Builtin(BuiltinSolver::Correct(_))))
    }

    /// Returns an error if the solver argument names cases, as when the arguments of `replay` are swapped.
    pub fn ensure_not_cases(&self) -> Result<()> {
        let [SolverSpec::File(path)] = &self.to_specs()[..] else { return Ok(()) };
        let is_case_id = path.to_string_lossy().parse::<CaseId>().is_ok();
        ensure!(
            !(is_plain_directory(path) || FileKind::Input.matches_extension(path) || is_case_id),
            "{} is not a solver; replay takes the cases first and the solver second",
            path.display()
        );
        Ok(())
    }

    /// Returns the arguments that are existing files, which no output may overwrite.
    pub fn list_files(&self) -> Vec<PathBuf> {
        let arguments = self.solver.iter().chain(&self.command);
        arguments.map(PathBuf::from).filter(|path| path.is_file()).collect()
    }

    /// Returns the solver's arguments for a replay command, or `None` if there are several solvers.
    pub fn to_arguments(&self) -> Option<Vec<OsString>> {
        let [solver] = &self.to_specs()[..] else { return None };
        Some(solver.to_arguments())
    }
}

fn ensure_is_solver_file(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(
        !is_plain_directory(path),
        "{name} is a directory, not a solver; `holedox judge {name}` tests each solver in it"
    );
    ensure!(!FileKind::Input.matches_extension(path), "{name} is an input file, not a solver");
    ensure_solver_exists(path, "...")
}

fn is_plain_directory(path: &Path) -> bool {
    path.is_dir() && find_cargo_manifest(path).is_none()
}
