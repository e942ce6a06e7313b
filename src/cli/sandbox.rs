//! Decides what happens on a system that cannot confine a program.

use anyhow::{Result, bail};

use super::terminal::print_notice;
use crate::executor::process::is_sandbox_supported;
use crate::grading::solver::SolverSpec;
use crate::toolchain::BuildOptions;

const REQUIREMENT: &str = "the sandbox needs Linux 5.13 or later with Landlock enabled";

/// Fails if `subject`, which is code that the user has not written, would run without a sandbox that
/// `options` ask for.
pub fn require_sandbox(options: &BuildOptions, subject: &str) -> Result<()> {
    if !options.no_sandbox && !is_sandbox_supported() {
        bail!("{REQUIREMENT}; --no-sandbox runs {subject} with all of your permissions");
    }
    Ok(())
}

/// Checks that `solvers` can be confined. If not, a class is an error, and the user's own programs get
/// a notice.
pub fn check_sandbox(solvers: &[SolverSpec], options: &BuildOptions) -> Result<()> {
    if solvers.iter().any(SolverSpec::is_student_program) {
        return require_sandbox(options, "the submissions");
    }
    let has_source = solvers.iter().any(|solver| solver.language().is_some());
    if has_source && !options.no_sandbox && !is_sandbox_supported() {
        print_notice(&format!("Running without a sandbox: {REQUIREMENT}."));
    }
    Ok(())
}
