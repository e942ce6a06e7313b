//! `holedox list`

use anyhow::Result;

use crate::cli::status::ExitStatus;
use crate::cli::terminal::print_styled;
use crate::diagnosis::MISTAKES;
use crate::diagnosis::builtin::{BuiltinSolver, CORRECT_SOLVERS};
use crate::executor::Executor;
use crate::generate::FAMILIES;

pub fn run_list() -> Result<ExitStatus> {
    let mut text = String::from("Solvers:\n");
    for solver in CORRECT_SOLVERS {
        text += &format_row(solver.name, solver.description);
    }
    text += "\nFamilies:\n";
    for family in FAMILIES {
        text += &format_row(family.name, family.description);
    }
    text += "\nKnown mistakes:\n";
    for mistake in MISTAKES {
        text += &format_row(&BuiltinSolver::Faulty(mistake).name(), mistake.description);
    }
    print_styled(&text)?;
    Ok(ExitStatus::Success)
}

fn format_row(name: &str, description: &str) -> String {
    format!("  {name:29} {description}\n")
}
