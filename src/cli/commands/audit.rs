//! `holedox audit`

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::inputs::discover_files;
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{create_progress_bar, print_notice, print_result};
use crate::diagnosis::MISTAKES;
use crate::report::command::audit::{format_audit, format_inexact_notice};
use crate::testdata::ValidationError;
use crate::testdata::audit::DataAudit;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 for an invalid input, or an answer file that is wrong or belongs to no input.
Weak data is reported, with exit 0.

Examples:
  holedox audit data
  holedox audit tests.zip --exit-free")]
pub struct AuditArgs {
    /// A directory or zip archive of inputs and answer files, or one input
    path: PathBuf,
    /// Your statement says that no part of the snake starts on the exit
    #[arg(long)]
    exit_free: bool,
}

pub fn run_audit(args: AuditArgs) -> Result<ExitStatus> {
    let discovered = discover_files(&args.path)?;
    let bar = create_progress_bar(None).with_message("validating the data");
    let audit = DataAudit::new(discovered, &args.path, args.exit_free);
    drop(bar);

    let bar =
        create_progress_bar(Some(MISTAKES.len() as u64)).with_message("running the known mistakes");
    let gaps = audit.find_coverage_gaps(&|| bar.inc(1));
    drop(bar);

    if let Some(notice) = format_inexact_notice(&args.path, &audit) {
        print_notice(&notice);
    }
    print_result(&format_audit(&args.path, &audit, gaps.as_ref()))?;
    let statuses = audit.errors.iter().map(|error| match error {
        ValidationError::Unreadable(_) => ExitStatus::Error,
        _ => ExitStatus::Failure,
    });
    Ok(statuses.max().unwrap_or(ExitStatus::Success))
}
