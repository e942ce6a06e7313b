//! Expands the solver arguments of a command, including whole classes, into the solvers to grade.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};
use encoding_rs::Encoding;

use super::class::{ClassEntry, ClassReader, Layout, Submission, discover_class};
use super::solver::{SolverSpec, ensure_solver_exists};
use crate::toolchain::find_cargo_manifest;
use crate::util::files::{FileKind, OverwriteGuard};

#[derive(Default)]
pub struct SolverDiscovery<'a> {
    /// Source files, executables, names of built-in solvers, and classes.
    pub arguments: &'a [PathBuf],
    /// The command of one more solver, or an empty slice.
    pub command: &'a [OsString],
    /// Canonical paths that belong to no student, even if they are inside a class directory.
    pub excluded_paths: &'a [PathBuf],
    /// The layout of each class, or `None` to detect it.
    pub layout: Option<&'static Layout>,
    /// The encoding of file names that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl SolverDiscovery<'_> {
    /// Returns the solvers, and registers their files with `guard`. Files that are skipped are reported
    /// to `on_notice`.
    pub fn find_solvers(
        &self,
        guard: &mut OverwriteGuard,
        on_notice: &dyn Fn(&str),
    ) -> Result<Vec<SolverSpec>> {
        let all_paths: HashSet<_> = self.arguments.iter().map(PathBuf::as_path).collect();
        let mut solvers = Vec::new();
        for path in self.arguments {
            let solver = SolverSpec::from_argument(path);
            let is_crate = self.layout.is_none() && find_cargo_manifest(path).is_some();
            if is_crate || matches!(solver, SolverSpec::Builtin(_)) {
                solvers.push(solver);
            } else if path.is_dir() || FileKind::Zip.matches_extension(path) {
                let SolverDiscovery { excluded_paths, encoding, .. } = *self;
                let mut reader = ClassReader { excluded_paths, encoding, guard, on_notice };
                let entries = discover_class(path, self.layout, &mut reader)?;
                solvers.extend(entries.into_iter().map(to_solver_spec));
            } else if FileKind::Input.matches_extension(path) {
                bail!(
                    "{} is an input file, not a solver; pass test data with --data",
                    path.display()
                );
            } else {
                ensure_solver_exists(path, "judge")?;
                solvers.push(match Submission::isolate_file(path, &all_paths) {
                    Some(submission) => SolverSpec::Submission(submission.into()),
                    None => solver,
                });
            }
            guard.protect_input(path)?;
        }
        if !self.command.is_empty() {
            solvers.push(SolverSpec::Command(self.command.into()));
        }
        for argument in self.command {
            guard.protect_input(argument.as_ref())?;
        }
        Ok(solvers)
    }
}

fn to_solver_spec(entry: ClassEntry) -> SolverSpec {
    match entry {
        ClassEntry::Submitted(submission) => SolverSpec::Submission(submission),
        ClassEntry::Missing { student, reason } => SolverSpec::Missing { student, reason },
    }
}
