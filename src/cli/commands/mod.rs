//! The subcommands, one in each file.

mod audit;
mod export;
mod fix;
mod fuzz;
mod generate;
mod judge;
mod list;
mod replay;
mod show;
mod solve;
mod validate;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use super::status::ExitStatus;
use super::terminal::write_stdout;

/// Test-case generator and differential fuzzer for POJ 1324, "Holedox Moving"
#[derive(Parser)]
#[command(
    name = "holedox",
    defer = true,
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  holedox fuzz solution.cpp                    Find the smallest failing input
  holedox fix solution.cpp                     Find the line to change
  holedox judge solution.cpp                   Check whether a judge would accept it
  holedox export --format kattis -o holedox    Generate test data for a judge

Exit status: 0 success, 1 a finding or an invalid file, 2 an error, 130 interrupted.
Set HOLEDOX_LOG=debug for a log of builds, runs and timeouts on stderr."
)]
pub enum Command {
    /// Compare a solver with a correct one, then shrink and save each failure
    Fuzz(fuzz::FuzzArgs),
    /// Search for a few edits that make a source correct, and print them as a diff
    Fix(fix::FixArgs),
    /// Rerun a case, a file or a corpus directory
    Replay(replay::ReplayArgs),
    /// Run solvers on each file of test data, as a judge does
    Judge(judge::JudgeArgs),
    /// Check that test data is valid, that its answers are correct, and what it fails to test
    Audit(audit::AuditArgs),
    /// Generate cases in the judge's input format
    Gen(generate::GenerateArgs),
    /// Print the answer to each case of a file
    Solve(solve::SolveArgs),
    /// Check that input files are valid, and that their answer files are correct
    Validate(validate::ValidateArgs),
    /// Draw a case, with its answer and a shortest route
    Show(show::ShowArgs),
    /// Write test data in the package format of a judge
    Export(export::ExportArgs),
    /// List the solvers, families and known mistakes
    #[command(after_help = "Example:\n  holedox list")]
    List,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(holedox completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run_command(self) -> Result<ExitStatus> {
        match self {
            Command::Fuzz(args) => fuzz::run_fuzz(args),
            Command::Fix(args) => fix::run_fix(args),
            Command::Replay(args) => replay::run_replay(args),
            Command::Judge(args) => judge::run_judge(args),
            Command::Audit(args) => audit::run_audit(args),
            Command::Gen(args) => generate::run_generate(args),
            Command::Solve(args) => solve::run_solve(args),
            Command::Validate(args) => validate::run_validate(args),
            Command::Show(args) => show::run_show(args),
            Command::Export(args) => export::run_export(args),
            Command::List => list::run_list(),
            Command::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitStatus> {
    // `generate` would panic on a write error, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "holedox", &mut script);
    write_stdout(&script)?;
    Ok(ExitStatus::Success)
}
