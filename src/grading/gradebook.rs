//! One grade for each student, and the table of those that `--gradebook` writes.

use anyhow::Result;
use itertools::Itertools;

use super::class::StudentIdentity;
use super::csv::{escape_for_spreadsheet, format_cause_cell};
use super::results::{Grade, GradingResults, SolverResult};
use crate::util::files::OutputFormat;
use crate::util::pattern::get_regex;

const COLUMNS: [&str; 5] = ["student", "id", "verdict", "score", "cause"];
/// Matches the numbers that a spreadsheet keeps unchanged: up to 15 digits, without a leading zero.
const EXACT_NUMBER_PATTERN: &str = r"^[1-9]\d{0,14}$";

pub const GRADEBOOK_FORMAT: OutputFormat = OutputFormat {
    description: "a grade book written by holedox",
    matches_prefix: |text| text.starts_with(&COLUMNS.join(",")),
};

/// Returns each student, in order, with the row of that student's best program.
pub fn select_best_rows<'a>(
    results: &'a GradingResults,
) -> Vec<(StudentIdentity, &'a SolverResult<'a>)> {
    let mut rows_by_student = results.rows.iter().into_group_map_by(|row| row.solver.get_student());
    // A program that could not be judged may be better than any that failed.
    let get_rank = |row: &&SolverResult| {
        let grade = row.grade();
        let has_run = !row.file_results().is_empty();
        (grade == Grade::Accepted, grade == Grade::Undecided, row.count_passed_files(), has_run)
    };
    let select_row = |row: &SolverResult| {
        let (student, rows) = rows_by_student.remove_entry(&row.solver.get_student())?;
        Some((student, rows.into_iter().rev().max_by_key(get_rank)?))
    };
    results.rows.iter().filter_map(select_row).collect()
}

pub fn format_gradebook(results: &GradingResults) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for (student, row) in select_best_rows(results) {
        // It is rounded down to a tenth, so that only a student who passes every file gets 100.
        let score = (1000 * row.count_passed_files() / results.files.len()) as f64 / 10.0;
        writer.write_record([
            escape_key(&student.name),
            student.id.as_deref().map(escape_key).unwrap_or_default(),
            row.grade().name().into(),
            if row.grade() == Grade::Undecided { String::new() } else { score.to_string() },
            format_cause_cell(row),
        ])?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Escapes a name or an ID, but not a student number, on which a teacher joins tables.
fn escape_key(text: &str) -> String {
    if get_regex(EXACT_NUMBER_PATTERN).is_match(text) {
        text.into()
    } else {
        escape_for_spreadsheet(text)
    }
}
