//! `holedox validate`

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::inputs::discover_files;
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{print_error, print_result};
use crate::puzzle::format::Strictness;
use crate::testdata::{InputFile, ValidationError};
use crate::util::text::escape_control_characters;

#[derive(clap::Args)]
#[command(after_help = "\
Answer files are checked too. One that belongs to no input is an error.

Examples:
  holedox validate cases.in
  holedox validate --strict data")]
pub struct ValidateArgs {
    /// Input files, or directories or zip archives of test data; - is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// Require the judge's exact layout, and no duplicate stones
    #[arg(long)]
    strict: bool,
}

pub fn run_validate(args: ValidateArgs) -> Result<ExitStatus> {
    let strictness = if args.strict { Strictness::Strict } else { Strictness::Lenient };
    let mut exit_status = ExitStatus::Success;
    // An error in one file does not prevent checking the others.
    let mut record_result = |result: Result<ExitStatus>| {
        exit_status = exit_status.max(result.inspect_err(print_error).unwrap_or(ExitStatus::Error));
    };
    for path in &args.paths {
        match discover_files(path) {
            Ok(discovered) => {
                for input in &discovered.inputs {
                    record_result(validate_input(input, strictness));
                }
                for message in &discovered.unpaired_answers {
                    record_result(print_line(message).map(|()| ExitStatus::Failure));
                }
            }
            Err(error) => record_result(Err(error)),
        }
    }
    Ok(exit_status)
}

fn validate_input(input: &InputFile, strictness: Strictness) -> Result<ExitStatus> {
    let mut case_count = 0u64;
    match input.validate_cases(strictness, |_| case_count += 1) {
        Ok(()) => print_line(&input.format_valid_message(case_count)).map(|()| ExitStatus::Success),
        Err(ValidationError::Unreadable(error)) => Err(error),
        Err(error) => print_line(&error.to_string()).map(|()| ExitStatus::Failure),
    }
}

fn print_line(line: &str) -> Result<()> {
    print_result(&(escape_control_characters(line) + "\n"))
}
