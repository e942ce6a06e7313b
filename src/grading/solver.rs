//! A solver as the user specifies it, before it is built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::class::{StudentIdentity, Submission};
use crate::diagnosis::builtin::BuiltinSolver;
use crate::executor::Executor;
use crate::toolchain::{BuildOptions, Language, Program, find_cargo_manifest};
use crate::util::cancellation::CancellationToken;
use crate::util::files::as_argument;
use crate::util::text::wrap_indented;

pub enum SolverSpec {
    Builtin(BuiltinSolver),
    /// A source file, a crate or an executable.
    File(PathBuf),
    Command(Vec<OsString>),
    Submission(Box<Submission>),
    /// A student who submitted no program.
    Missing {
        student: StudentIdentity,
        reason: String,
    },
}

impl SolverSpec {
    /// Returns the built-in solver called `argument`, or else a file, which may not exist.
    pub fn from_argument(argument: &Path) -> SolverSpec {
        match BuiltinSolver::from_name(&argument.to_string_lossy()) {
            Some(solver) => SolverSpec::Builtin(solver),
            None => SolverSpec::File(argument.into()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            SolverSpec::Builtin(solver) => solver.name(),
            SolverSpec::File(path)
            | SolverSpec::Missing { student: StudentIdentity { path, .. }, .. } => {
                path.display().to_string()
            }
            SolverSpec::Submission(submission) => submission.path.display().to_string(),
            SolverSpec::Command(command) => Program::format_command_name(command),
        }
    }

    /// Returns the name without directories, for feedback that students read.
    pub fn title(&self) -> String {
        let path = match self {
            SolverSpec::Builtin(solver) => return solver.name(),
            SolverSpec::Submission(submission) => return submission.title.clone(),
            SolverSpec::File(path)
            | SolverSpec::Missing { student: StudentIdentity { path, .. }, .. } => path,
            SolverSpec::Command(command) => Path::new(&command[0]),
        };
        path.file_name().unwrap_or_default().display().to_string()
    }

    pub fn language(&self) -> Option<Language> {
        match self {
            SolverSpec::File(path) if find_cargo_manifest(path).is_some() => Some(Language::Rust),
            SolverSpec::File(path) => Language::from_path(path),
            SolverSpec::Submission(submission) => submission.language(),
            _ => None,
        }
    }

    /// Returns the source file or the Cargo manifest that the user named, if any.
    pub fn get_source_file(&self) -> Option<PathBuf> {
        let SolverSpec::File(path) = self else { return None };
        find_cargo_manifest(path).or_else(|| Language::from_path(path).map(|_| path.clone()))
    }

    /// Returns whether the solver comes from a class, so that the user has not written it.
    pub fn is_student_program(&self) -> bool {
        matches!(self, SolverSpec::Submission(submission) if submission.student.is_some())
    }

    /// Returns the student whose solver this is. A solver outside a class stands for its own student.
    pub fn get_student(&self) -> StudentIdentity {
        match self {
            SolverSpec::Missing { student, .. } => student.clone(),
            SolverSpec::Submission(submission) if let Some(student) = &submission.student => {
                student.clone()
            }
            _ => StudentIdentity::from_path(&self.name(), self.name().as_ref()),
        }
    }

    /// Returns the arguments that specify this solver in another holedox command.
    pub fn to_arguments(&self) -> Vec<OsString> {
        match self {
            SolverSpec::Builtin(solver) => vec![solver.name().into()],
            SolverSpec::File(path)
            | SolverSpec::Missing { student: StudentIdentity { path, .. }, .. } => {
                vec![as_argument(path)]
            }
            SolverSpec::Submission(submission) => vec![as_argument(&submission.path)],
            SolverSpec::Command(command) => [&["--".into()], &command[..]].concat(),
        }
    }

    /// Compiles the solver with `options` if it is a source, and returns its executor.
    pub fn build(
        &self,
        options: &BuildOptions,
        cancellation: CancellationToken,
    ) -> Result<Box<dyn Executor + Send>> {
        ensure!(!cancellation.is_cancelled(), "interrupted");
        Ok(match self {
            SolverSpec::Builtin(solver) => Box::new(*solver),
            SolverSpec::File(path) => Box::new(Program::from_file(path, options, cancellation)?),
            SolverSpec::Command(command) => Box::new(Program::from_command(command)?),
            SolverSpec::Submission(submission) => {
                Box::new(submission.build(options, cancellation)?)
            }
            SolverSpec::Missing { reason, .. } => bail!("{reason}"),
        })
    }
}

/// Returns the built-in solver called `name`, or an error that lists the valid names.
pub fn find_builtin_solver(name: &str) -> Result<BuiltinSolver> {
    BuiltinSolver::from_name(name).ok_or_else(|| anyhow!(describe_unknown_solver(name)))
}

fn describe_unknown_solver(name: &str) -> String {
    if BuiltinSolver::from_name(&format!("wrong:{name}")).is_some() {
        return format!("the solver with that mistake is wrong:{name}");
    }
    let names = BuiltinSolver::iter_all().map(|solver| solver.name()).join(", ");
    format!(
        "there is no solver {name:?}. The built-in solvers are:\n{}",
        wrap_indented(&names, "  ")
    )
}

/// Returns an error if the solver file `path` does not exist. If `path` looks like a program name,
/// the error shows how to pass a command to `subcommand`.
pub fn ensure_solver_exists(path: &Path, subcommand: &str) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    if path.extension().is_some() || path.components().count() > 1 {
        bail!("there is no file {}", path.display());
    }
    bail!(
        "{}\n{}",
        describe_unknown_solver(&path.to_string_lossy()),
        format_command_hint(subcommand)
    )
}

/// Returns a hint on how to pass a solver's command to `subcommand`.
pub fn format_command_hint(subcommand: &str) -> String {
    format!(
        "A solver that is a command goes last, after --, as in: holedox {subcommand} -- python3 solver.py"
    )
}
