//! Grading results as a CSV table for a spreadsheet.

use anyhow::Result;

use super::feedback::redact_paths;
use super::results::{Grade, GradingOutcome, GradingResults, SolverResult};
use crate::executor::MIB;
use crate::util::files::OutputFormat;
use crate::util::table::escape_cell;

/// The columns before those of the test files.
const LEADING_COLUMNS: [&str; 5] = ["solver", "verdict", "passed", "seconds", "memory_mib"];
const LAST_COLUMN: &str = "cause";

/// Substrings that identify an error line in the output of a compiler or a linker.
const ERROR_MARKERS: [&str; 5] =
    ["error:", "error[", "Error:", "undefined reference", "multiple definition"];

pub const CSV_FORMAT: OutputFormat = OutputFormat {
    description: "a CSV table written by holedox",
    matches_prefix: |text| text.starts_with(&LEADING_COLUMNS.join(",")),
};

pub fn format_csv(results: &GradingResults) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut header = LEADING_COLUMNS.map(String::from).to_vec();
    header.extend(results.files.iter().map(|file| escape_for_spreadsheet(&file.name)));
    header.push(LAST_COLUMN.into());
    writer.write_record(header)?;
    for row in &results.rows {
        writer.write_record(format_record(row, results.files.len()))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn format_record(row: &SolverResult, file_count: usize) -> Vec<String> {
    let mut record = vec![
        escape_for_spreadsheet(&row.solver.name()),
        row.grade().name().into(),
        row.count_passed_files().to_string(),
        row.get_max_time().map(|time| format!("{:.3}", time.as_secs_f64())).unwrap_or_default(),
        row.get_peak_memory().map(|bytes| bytes.div_ceil(MIB).to_string()).unwrap_or_default(),
    ];
    let grades = row.file_results().iter().map(Grade::from_file_result);
    record.extend(grades.map(|grade| grade.name().into()));
    // A solver that did not run has an empty cell for each file.
    record.resize(LEADING_COLUMNS.len() + file_count, String::new());
    record.push(format_cause_cell(row));
    record
}

pub(super) fn format_cause_cell(row: &SolverResult) -> String {
    let cause = summarize_cause(row).map(|cause| redact_paths(row.solver, cause));
    cause.as_deref().map(escape_for_spreadsheet).unwrap_or_default()
}

/// Returns one line on why `row` is not accepted.
fn summarize_cause<'a>(row: &'a SolverResult) -> Option<&'a str> {
    let message = match &row.outcome {
        GradingOutcome::Judged(_) => return row.cause.as_ref()?.summary.as_deref(),
        GradingOutcome::CompileError(error) => &error.compiler_output,
        GradingOutcome::Missing(reason) | GradingOutcome::Undecided(reason) => reason,
    };
    let is_error = |line: &&str| ERROR_MARKERS.iter().any(|marker| line.contains(marker));
    message.lines().find(is_error).or(message.lines().next()).map(str::trim)
}

/// Prefixes `text` with `./` if a spreadsheet would read it as a formula, a number or a date. A path
/// keeps its meaning with that prefix.
pub(super) fn escape_for_spreadsheet(text: &str) -> String {
    let text = escape_cell(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_value = text.parse::<f64>().is_ok() || !text.contains(char::is_alphabetic);
    if is_formula || is_value { format!("./{text}") } else { text }
}
