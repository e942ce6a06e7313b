//! The report of `holedox audit`.

use std::ffi::OsString;
use std::path::Path;

use super::flags::format_holedox_command;
use super::histogram::format_histograms;
use crate::testdata::ValidationError;
use crate::testdata::audit::{CoverageGaps, DataAudit};
use crate::util::files::as_argument;
use crate::util::table::{Align, escape_cell, format_table};
use crate::util::text::pluralize;

/// Returns the report on the test data at `path`. `gaps` is `None` if no input is valid.
pub fn format_audit(path: &Path, audit: &DataAudit, gaps: Option<&CoverageGaps>) -> String {
    let mut text = format_validity(audit);
    if let Some(gaps) = gaps {
        text += &format_histograms(&gaps.case_properties);
        text += &format_gaps(gaps);
    }
    text += "\n";
    text += &format_error_advice(&audit.errors);

    if gaps.is_some_and(|gaps| !gaps.is_empty()) {
        let start =
            if audit.errors.is_empty() { "To close the gaps" } else { "Then, to close the gaps" };
        let command = format_export_command(path, audit);
        text += &format!("{start}, add your files to the standard ones:\n  {command}\n");
    } else if audit.errors.is_empty() {
        text += &match audit.input_count - audit.answered_count {
            0 => "The data is valid and strong.\n".into(),
            count => {
                format!("The inputs are valid and strong, but no answers were found for {count}.\n")
            }
        };
    }
    text
}

/// Returns a notice if otherwise valid data at `path` deviates from the judge's exact format.
pub fn format_inexact_notice(path: &Path, audit: &DataAudit) -> Option<String> {
    if audit.inexact_count == 0 || !audit.errors.is_empty() {
        return None;
    }
    let inputs = pluralize(audit.inexact_count, "input");
    let command =
        format_holedox_command(vec!["validate".into(), "--strict".into(), as_argument(path)]);
    Some(format!("The judge's exact layout is not kept in {inputs}. To see where: {command}"))
}

fn format_validity(audit: &DataAudit) -> String {
    let valid_count = audit.valid_files.len();
    let files = pluralize(audit.input_count, "file");
    let cases =
        pluralize(audit.valid_files.iter().map(|file| file.cases.len()).sum::<usize>(), "case");
    let mut text = format!("Inputs    {valid_count} of {files} valid, with {cases}\n");

    let is_wrong_answer =
        |error: &&ValidationError| matches!(error, ValidationError::WrongAnswers(_));
    let wrong_count = audit.errors.iter().filter(is_wrong_answer).count();
    let correct_count = audit.answered_count - wrong_count;
    let missing_count = valid_count - audit.answered_count;
    text += &format!(
        "Answers   {correct_count} correct, {wrong_count} wrong, {missing_count} missing\n"
    );

    for error in &audit.errors {
        text += &format!("  {}\n", escape_cell(&format!("{error:#}")));
    }
    text
}

fn format_gaps(gaps: &CoverageGaps) -> String {
    let mistakes = pluralize(gaps.mistake_count, "known mistake");
    let mut text = match gaps.accepted_mistakes.len() {
        0 => format!("Mistakes  all {mistakes} are rejected\n"),
        count => format!("Mistakes  {count} of {mistakes} would be accepted:\n"),
    };
    let rows = gaps
        .accepted_mistakes
        .iter()
        .map(|mistake| vec![format!("  {}", mistake.name), mistake.description.into()]);
    text += &format_table(&[Align::Left; 2], rows.collect());
    if gaps.may_be_exit_free {
        text +=
            "  No snake starts on the exit. If your statement rules that out, add --exit-free.\n";
    }

    text += if gaps.missing_extremes.is_empty() {
        "Extremes  all are covered\n"
    } else {
        "Extremes  missing:\n"
    };
    text.extend(gaps.missing_extremes.iter().map(|extreme| format!("  {extreme}\n")));
    text
}

/// Returns a line of advice for each kind of error in `errors`.
fn format_error_advice(errors: &[ValidationError]) -> String {
    use ValidationError::{InvalidInput, UnpairedAnswers, Unreadable, WrongAnswers};
    let mut text = String::new();
    if errors.iter().any(|error| matches!(error, InvalidInput(_) | Unreadable(_))) {
        text += "Fix or remove each input that is named above.\n";
    }
    if errors.iter().any(|error| matches!(error, WrongAnswers(_))) {
        text += "Regenerate each wrong answer file, as in: holedox solve 1.in > 1.out\n";
    }
    if errors.iter().any(|error| matches!(error, UnpairedAnswers(_))) {
        text +=
            "Name each unchecked answer file after its input, as 1.out after 1.in, or remove it.\n";
    }
    text
}

/// Returns the command that exports the data at `path` with the standard data, to a new directory.
fn format_export_command(path: &Path, audit: &DataAudit) -> String {
    let mut output_directory = String::from("stronger");
    for number in 1.. {
        if !Path::new(&output_directory).exists() {
            break;
        }
        output_directory = format!("stronger{number}");
    }
    // A test checks that this seed covers every extreme. A few seeds give too light a `vast` file.
    let mut arguments =
        ["export", "--format", "plain", "--seed", "1", "-o"].map(OsString::from).to_vec();
    arguments.extend([output_directory.into(), "--add".into(), as_argument(path)]);
    if audit.exit_free {
        arguments.push("--exit-free".into());
    }
    format_holedox_command(arguments)
}
