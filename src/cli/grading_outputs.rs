//! The outputs of `judge`: what it prints, and the files that it writes.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::github::{StdoutFormat, publish_annotations};
use super::terminal::{print_notice, print_result};
use crate::grading::baseline::BaselineComparison;
use crate::grading::csv::{CSV_FORMAT, format_csv};
use crate::grading::feedback::FeedbackDirectory;
use crate::grading::gradebook::{GRADEBOOK_FORMAT, format_gradebook};
use crate::grading::json::format_json;
use crate::grading::solver::SolverSpec;
use crate::grading::text::format_results;
use crate::grading::{GradingResults, TableFile, ci};
use crate::report::command::create_junit_file;
use crate::util::files::{AtomicFile, EditPolicy, OverwriteGuard};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub struct OutputArgs {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// Also write the results of each program as CSV; - prints the CSV instead of text
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write a CSV row for each student: student, id, verdict, score, cause; - prints it
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// Also write a feedback file for each student to this directory
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Replace tables and feedback that were edited since holedox wrote them
    #[arg(long)]
    force: bool,
}

/// The output files of one run, which are claimed before it starts.
pub struct GradingOutputs<'a> {
    args: &'a OutputArgs,
    csv: Option<TableFile>,
    gradebook: Option<TableFile>,
    feedback: Option<FeedbackDirectory>,
    junit: Option<AtomicFile>,
}

fn is_stdout(path: &Option<PathBuf>) -> bool {
    path.as_ref().is_some_and(|path| path == "-")
}

impl OutputArgs {
    /// Returns the canonical paths of the outputs that exist already.
    pub fn list_existing_paths(&self) -> Vec<PathBuf> {
        let paths = [&self.csv, &self.gradebook, &self.feedback, &self.junit].into_iter().flatten();
        paths.flat_map(|path| path.canonicalize()).collect()
    }

    /// Returns whether an output for `solvers` shows the causes of their failures.
    pub fn needs_causes(&self, solvers: &[SolverSpec]) -> bool {
        let prints_class =
            !self.json && solvers.len() > 1 && solvers.iter().any(SolverSpec::is_student_program);
        prints_class
            || [&self.csv, &self.gradebook, &self.feedback].iter().any(|path| path.is_some())
    }

    pub fn create_outputs(
        &self,
        solvers: &[SolverSpec],
        guard: &mut OverwriteGuard,
    ) -> Result<GradingOutputs<'_>> {
        let printed = [
            ("--json", self.json),
            ("--csv -", is_stdout(&self.csv)),
            ("--gradebook -", is_stdout(&self.gradebook)),
        ];
        let flags: Vec<_> =
            printed.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect();
        ensure!(flags.len() < 2, "{} conflicts with {}: both write to stdout", flags[0], flags[1]);

        let policy = if self.force {
            EditPolicy::Replace
        } else {
            EditPolicy::Refuse("--force replaces it")
        };
        let feedback = self
            .feedback
            .as_ref()
            .map(|path| FeedbackDirectory::claim_files(path, solvers, policy, guard))
            .transpose()?;
        let junit = self.junit.as_ref().map(|path| create_junit_file(path, guard)).transpose()?;
        let mut create_table = |path: &Option<PathBuf>, format| {
            let file_path = path.as_ref().filter(|_| !is_stdout(path));
            file_path.map(|path| TableFile::claim_file(path, format, policy, guard)).transpose()
        };
        let csv = create_table(&self.csv, &CSV_FORMAT)?;
        let gradebook = create_table(&self.gradebook, &GRADEBOOK_FORMAT)?;
        Ok(GradingOutputs { args: self, csv, gradebook, feedback, junit })
    }
}

impl GradingOutputs<'_> {
    /// Writes every output, even if an earlier one fails, and returns the first error.
    pub fn write_results(
        self,
        results: &GradingResults,
        comparison: Option<&BaselineComparison>,
        elapsed: Duration,
    ) -> Result<()> {
        let (text, format) = if self.args.json {
            (format_json(results, comparison), StdoutFormat::Data)
        } else if is_stdout(&self.args.csv) {
            (format_csv(results)?, StdoutFormat::Data)
        } else if is_stdout(&self.args.gradebook) {
            (format_gradebook(results)?, StdoutFormat::Data)
        } else {
            let comparison_text =
                comparison.map(BaselineComparison::format_text).unwrap_or_default();
            (format_results(results) + &comparison_text, StdoutFormat::Text)
        };
        let write_junit = |file: AtomicFile| {
            file.write_and_commit(ci::format_junit(results, comparison, elapsed)?.as_bytes())
        };
        let outcomes = [
            Some(print_result(&text)),
            self.csv.map(|file| file.write_table(&format_csv(results)?)),
            self.gradebook.map(|file| file.write_table(&format_gradebook(results)?)),
            self.feedback.map(|directory| directory.write_feedback(results, &print_notice)),
            self.junit.map(write_junit),
        ];
        publish_annotations(ci::list_annotations(results, comparison), format);
        outcomes.into_iter().flatten().collect()
    }
}
