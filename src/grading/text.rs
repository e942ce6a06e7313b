//! Grading results for the terminal: a table of files for each solver.

use std::time::Duration;

use anstyle::AnsiColor;

use super::overview::format_overview;
use super::results::{Grade, GradingOutcome, GradingResults, SolverResult};
use crate::executor::{DENIED_ACCESS_NOTE, MIB};

use crate::report::field::{Field, format_wrapped_fields};
use crate::util::table::{Align, escape_cell, format_table};
use crate::util::text::{escape_control_characters, pluralize};

/// Returns the details of a single solver, or an overview of several.
pub fn format_results(results: &GradingResults) -> String {
    match &results.rows[..] {
        [row] => format_solver(results, row),
        _ => format_overview(results),
    }
}

/// Returns the details of each solver in turn.
pub fn format_each_solver(results: &GradingResults) -> String {
    results.rows.iter().map(|row| format!("\n{}", format_solver(results, row))).collect()
}

fn format_solver(results: &GradingResults, row: &SolverResult) -> String {
    let name = escape_cell(&row.solver.name());
    let body = match row.describe_error() {
        None => format_file_table(results, row),
        // The caller prints that error to stderr.
        Some(_) if row.grade() == Grade::Undecided => String::new(),
        Some(error) => escape_control_characters(error.trim_end()) + "\n",
    };
    format!("{name}\n{body}\n{}{}", format_verdict(results, row), format_next_steps(results, row))
}

fn format_file_table(results: &GradingResults, row: &SolverResult) -> String {
    let mut table = vec![["", "File", "Verdict", "Time", "Memory"].map(String::from).to_vec()];
    for (index, (file, result)) in results.files.iter().zip(row.file_results()).enumerate() {
        table.push(vec![
            (index + 1).to_string(),
            escape_cell(&file.name),
            format_grade(Grade::from_file_result(result)),
            format_time(Some(result.time)),
            format_memory(result.peak_memory),
        ]);
    }
    format_table(&[Align::Right, Align::Left, Align::Left], table)
}

/// Returns the `Verdict` line of `row`, and any note that qualifies it.
pub(super) fn format_verdict(results: &GradingResults, row: &SolverResult) -> String {
    let grade = format_grade(row.grade());
    if !matches!(row.outcome, GradingOutcome::Judged(_)) {
        return format!("Verdict   {grade}\n");
    }
    let files = pluralize(results.files.len(), "file");
    let Some(failure) = results.find_first_failure(row) else {
        return format!("Verdict   {grade}: {files}, in at most {}\n", format_usage(results, row));
    };

    let mut location = escape_cell(&failure.file.name);
    if let Some(index) = failure.result.failing_case_index {
        location = format!("case {} of {location}", index + 1);
    }
    let passed_count = row.count_passed_files();
    let mut text =
        format!("Verdict   {grade} on {location}; it passes {passed_count} of {files}\n");
    if failure.result.is_access_denied {
        text += &format_wrapped_fields([Field::new("Note", DENIED_ACCESS_NOTE)]);
    }
    if !failure.is_replayable() {
        let cases = pluralize(failure.file.cases.len(), "case");
        text += &format!("Note      The limit is for all {cases} of that file together.\n");
    }
    text
}

/// Returns the maximum time and memory of `row`, each beside its limit.
fn format_usage(results: &GradingResults, row: &SolverResult) -> String {
    let limits = results.limits;
    let mut text =
        format!("{} of {} s", format_time(row.get_max_time()), limits.time.as_secs_f64());
    if let Some(peak) = row.get_peak_memory() {
        text += &format!(" and {} of {}", peak.div_ceil(MIB), format_memory(Some(limits.memory)));
    }
    text
}

pub(super) fn format_next_steps(results: &GradingResults, row: &SolverResult) -> String {
    let mut text = String::new();
    let Some(failure) = results.find_first_failure(row) else { return text };
    if let Some(index) = failure.result.failing_case_index
        && failure.file.cases[index].starts_on_exit()
    {
        text += "Note      In that case the snake starts on the exit. If your judge's data never does so,\n";
        text += "          judge on such data: --exit-free gives it.\n";
    }
    if let Some(command) = results.format_replay_command(row) {
        text += &format!("Replay    {command}\n");
    } else if failure.is_replayable() {
        text += "Note      --feedback DIR writes a report on it.\n";
    }
    text
}

pub(super) fn format_grade(grade: Grade) -> String {
    let colour = if grade == Grade::Accepted { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default();
    format!("{style}{}{style:#}", grade.name())
}

pub(super) fn format_time(time: Option<Duration>) -> String {
    time.map_or("-".into(), |time| format!("{:.2} s", time.as_secs_f64()))
}

pub(super) fn format_memory(bytes: Option<u64>) -> String {
    bytes.map_or("-".into(), |bytes| format!("{} MiB", bytes.div_ceil(MIB)))
}
