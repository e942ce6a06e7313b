//! The results of several solvers for the terminal: a table, and counts by cause and by verdict.

use std::cmp::Reverse;

use itertools::Itertools;
use textwrap::core::display_width;

use super::gradebook::select_best_rows;
use super::results::{Grade, GradingOutcome, GradingResults, SolverResult};
use super::text::{format_grade, format_memory, format_time};
use crate::judge::suite::FileResult;
use crate::util::table::{Align, escape_cell, format_table};
use crate::util::text::{MAX_LINE_WIDTH, pluralize, shorten_text, wrap_indented, wrap_text};

/// With these widths, the table without a column for each file fits in [`MAX_LINE_WIDTH`].
const MAX_NAME_WIDTH: usize = 32;
const MAX_FILE_NAME_WIDTH: usize = 16;
/// The width of the count before each cause.
const COUNT_WIDTH: usize = 6;

pub fn format_overview(results: &GradingResults) -> String {
    let mut text = format_matrix(results).unwrap_or_else(|| format_compact_table(results) + "\n");
    for row in &results.rows {
        let note = match &row.outcome {
            GradingOutcome::Missing(reason) => reason,
            _ if row.is_access_denied() => "its error shows a denied access; see --no-sandbox",
            _ => continue,
        };
        text += &wrap_indented(&escape_cell(&format!("{}: {note}", row.solver.name())), "");
        text += "\n";
    }
    text += "--feedback DIR writes a report on each solver.\n\n";
    if results.rows.iter().any(|row| row.solver.is_student_program()) {
        text += &format_cause_counts(results);
    }
    text + &wrap_indented(&format_verdict_counts(results), "") + "\n"
}

fn format_verdict_counts(results: &GradingResults) -> String {
    let grades = results.rows.iter().map(SolverResult::grade);
    let (accepted, others): (Vec<_>, Vec<_>) = grades.partition(|&grade| grade == Grade::Accepted);
    let mut text =
        format!("{} of {} accepted", accepted.len(), pluralize(results.rows.len(), "solver"));
    for (count, name) in others.into_iter().map(Grade::name).sorted().dedup_with_count() {
        text += &format!(", {count} {name}");
    }
    text + "."
}

/// Counts the students by the known mistake of their best program, or else by its verdict.
fn format_cause_counts(results: &GradingResults) -> String {
    let best_rows = select_best_rows(results);
    let describe_cause =
        |row: &SolverResult| match row.cause.as_ref().and_then(|cause| cause.mistake) {
            Some(mistake) => format!("{}: {}", mistake.name, mistake.description),
            None => row.grade().name().into(),
        };
    let counts = best_rows.iter().counts_by(|(_, row)| describe_cause(row));
    let mut text = format!("{} by cause:\n", pluralize(best_rows.len(), "student"));
    let line_break = format!("\n{:COUNT_WIDTH$}  ", "");
    for (Reverse(count), cause) in
        counts.into_iter().map(|(cause, count)| (Reverse(count), cause)).sorted()
    {
        let cause = wrap_text(&cause, MAX_LINE_WIDTH - line_break.len()).replace('\n', &line_break);
        text += &format!("{count:COUNT_WIDTH$}  {cause}\n");
    }
    text + "\n"
}

fn format_leading_cells(name: String, row: &SolverResult) -> Vec<String> {
    let usage = [format_time(row.get_max_time()), format_memory(row.get_peak_memory())];
    [name, format_grade(row.grade())].into_iter().chain(usage).collect()
}

fn format_header(last_columns: impl IntoIterator<Item = String>) -> Vec<String> {
    ["Solver", "Verdict", "Time", "Memory"]
        .map(String::from)
        .into_iter()
        .chain(last_columns)
        .collect()
}

/// Returns a table with a column for each file, and its legend, or `None` if that is too wide.
fn format_matrix(results: &GradingResults) -> Option<String> {
    let mut rows = vec![format_header((1..=results.files.len()).map(|number| number.to_string()))];
    for row in &results.rows {
        let mut cells = format_leading_cells(escape_cell(&row.solver.name()), row);
        cells.extend(row.file_results().iter().map(abbreviate_verdict));
        rows.push(cells);
    }
    let table = format_table(&[Align::Left; 2], rows);
    let fits = table.lines().all(|line| display_width(line) <= MAX_LINE_WIDTH);
    fits.then(|| format!("{table}\n{}", format_legend(results)))
}

fn format_compact_table(results: &GradingResults) -> String {
    let mut rows = vec![format_header(["Passed", "First failure"].map(String::from))];
    for row in &results.rows {
        let mut name = escape_cell(&row.solver.name());
        if display_width(&name) > MAX_NAME_WIDTH && row.solver.is_student_program() {
            name = escape_cell(&row.solver.title());
        }
        let mut cells = format_leading_cells(shorten_text(&name, MAX_NAME_WIDTH), row);
        cells.push(format!("{}/{}", row.count_passed_files(), results.files.len()));
        let failure = results.find_first_failure(row);
        cells
            .extend(failure.map(|failure| {
                shorten_text(&escape_cell(&failure.file.name), MAX_FILE_NAME_WIDTH)
            }));
        rows.push(cells);
    }
    use Align::{Left, Right};
    format_table(&[Left, Left, Right, Right, Right, Left], rows)
}

/// Returns the meaning of the letters and the column numbers in the table of solvers.
fn format_legend(results: &GradingResults) -> String {
    let file_results = results.rows.iter().flat_map(SolverResult::file_results);
    let letters = file_results.unique_by(|result| result.verdict).map(|result| {
        format!("{} {}", abbreviate_verdict(result), Grade::from_file_result(result).name())
    });
    let numbered_files = (1..).zip(results.files);
    let mut files =
        numbered_files.map(|(number, file)| format!("{number}={}", escape_cell(&file.name)));
    let files_line = wrap_indented(&format!("Files: {}", files.join(" ")), "");
    format!("{}\n{files_line}\n", letters.sorted().join("   "))
}

/// Returns a dot for an accepted file, and else the initial of its verdict.
fn abbreviate_verdict(result: &FileResult) -> String {
    result.verdict.map_or(".".into(), |verdict| verdict.name()[..1].to_uppercase())
}
