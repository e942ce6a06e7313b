//! Formats one finding as text: its verdict, boards, input, output, diagnosis and replay command.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::advice::select_advice;
use super::caveats::list_caveats;
use super::clues::describe_clues;
use super::field::{Field, LABEL_STYLE, TEXT_WIDTH, format_verbatim_field, format_wrapped_fields};
use super::mistake::{describe_evidence, describe_mistake};
use super::termination::describe_termination;
use crate::diagnosis::Clue;
use crate::executor::{ExecutionResult, ExitKind, SourceLocation};
use crate::judge::{FailedRun, Verdict};
use crate::puzzle::format::{format_answers, input_text};
use crate::puzzle::render;
use crate::puzzle::solvers::astar;
use crate::triage::{CaseOrigin, Finding, ShrinkStatus};
use crate::util::text::{escape_control_characters, format_input_name, pluralize};

const VERDICT_STYLE: Style = AnsiColor::Red.on_default().bold();
/// A report of this many lines fits on a 24-line screen together with the run summary.
const MAX_SHORT_REPORT_LINES: usize = 21;
/// If a finding has more cases, only the failing one is drawn.
const MAX_DRAWN_CASES: usize = 3;
const MAX_EXCERPT_LINES: usize = 6;
/// A longer line of source code or output is truncated.
const MAX_QUOTED_LINE_CHARS: usize = 2 * TEXT_WIDTH;
const MAX_WARNINGS: usize = 3;

/// How much a report shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// What a student needs. The input is included if it fits on the screen.
    #[default]
    Short,
    /// Like `Short`, for a command that has neither `--verbose` nor `--shrink-time`.
    Fixed,
    /// Adds the whole input, the routes, the evidence, the build command and the origin.
    Verbose,
}

/// How to reproduce a finding.
#[derive(Default)]
pub struct ReplayInfo {
    /// A command that fails until the bug is fixed, and does not depend on the corpus.
    pub command: Option<String>,
    /// A file that contains the finding's input.
    pub saved_path: Option<String>,
    /// Whether that file is the one that was replayed, so that this run saved nothing.
    pub is_replayed_file: bool,
}

/// Returns the report on `finding`, with ANSI colour codes.
pub fn format_finding(finding: &Finding, replay: &ReplayInfo, detail: Detail) -> String {
    let cases = &finding.failed.cases;
    let draws_all_cases = cases.len() <= MAX_DRAWN_CASES;
    let drawn_indices = if draws_all_cases {
        0..cases.len()
    } else {
        finding.failing_case_index..finding.failing_case_index + 1
    };
    let before_input =
        format_heading(finding) + &format_boards(finding, drawn_indices.clone(), detail);
    let after_input = format_outputs(finding, drawn_indices.start)
        + &format_stderr(&finding.failed.execution, detail)
        + &format_wrapped_fields(describe_diagnosis(finding, detail))
        + &format_reproduction(finding, replay, detail);

    let input = input_text(cases);
    let line_count: usize =
        [&before_input, &input, &after_input].iter().map(|text| text.lines().count()).sum();
    // Without a replay command, the input is the only way to reproduce the finding.
    let is_input_required =
        detail == Detail::Verbose || (replay.command.is_none() && draws_all_cases);
    let input_field = if is_input_required || line_count <= MAX_SHORT_REPORT_LINES {
        format_verbatim_field("Input", &input)
    } else {
        String::new()
    };
    before_input + &input_field + &after_input
}

/// Formats the verdict and the solver's name, and then any diagnostic with its source lines.
fn format_heading(finding: &Finding) -> String {
    let verdict = finding.verdict().name();
    let flaky_suffix = if finding.shrink_status == ShrinkStatus::Flaky { " (flaky)" } else { "" };
    let solver = escape_control_characters(&finding.solver);
    let mut text = format!("{VERDICT_STYLE}{verdict}{flaky_suffix}{VERDICT_STYLE:#}: {solver}\n\n");
    let Some(diagnostic) = &finding.explanation.diagnostic else { return text };

    let message = escape_control_characters(&diagnostic.to_string());
    text += &format!("{LABEL_STYLE}{message}{LABEL_STYLE:#}\n");
    if let Some(location) = &diagnostic.location {
        text += &format_source_line(location);
    }
    if let Some(caller) = &diagnostic.caller {
        let file = escape_control_characters(&caller.file);
        text += &format!("called from {file}:{}\n", caller.line);
        text += &format_source_line(caller);
    }
    text + "\n"
}

fn format_source_line(location: &SourceLocation) -> String {
    let code = location.text.trim();
    if code.is_empty() {
        return String::new();
    }
    format!("{:>5} | {}\n", location.line, escape_control_characters(&truncate_line(code)))
}

/// Draws the cases of `finding` at `case_indices`, each with a shortest route.
fn format_boards(finding: &Finding, case_indices: Range<usize>, detail: Detail) -> String {
    let cases = &finding.failed.cases;
    // A board explains neither a formatting error nor a limit that a whole file exceeds.
    let is_format_error = finding.verdict() == Verdict::Presentation
        || finding.explanation.clues.iter().any(|clue| matches!(clue, Clue::OutputFormat));
    let is_whole_file_failure = finding.has_file_scope() && cases.len() > MAX_DRAWN_CASES;
    if is_format_error || is_whole_file_failure {
        return String::new();
    }
    let mut text = String::new();
    for index in case_indices {
        if cases.len() > 1 {
            text += &format!("Case {} of {}\n", index + 1, cases.len());
        }
        let route = astar::route(&cases[index]);
        text += &render::render_board(&cases[index], route.as_deref().unwrap_or_default());
        if detail == Detail::Verbose {
            text += &render::format_route(route.as_deref());
            text += "\n";
        }
    }
    text + &render::render_legend() + "\n\n"
}

/// Formats the expected and the actual output from `first_line_index` on, and how the run terminated.
fn format_outputs(finding: &Finding, first_line_index: usize) -> String {
    let FailedRun { verdict, cases, expected, execution } = &finding.failed;
    let mut text = String::new();
    let is_output_irrelevant = execution.exit_kind == ExitKind::UndefinedBehaviour
        || (verdict.is_resource_limit() && cases.len() > 1);
    if !is_output_irrelevant {
        let expected_excerpt = format_excerpt(&format_answers(expected), first_line_index);
        let actual_excerpt = format_excerpt(&execution.stdout, first_line_index);
        text += &format_verbatim_field("Expected", &expected_excerpt);
        text += &format_verbatim_field("Printed", &actual_excerpt);
    }
    if let Some(termination) = describe_termination(finding) {
        text += &format_wrapped_fields([Field::new("Ended", termination)]);
    }
    text
}

/// Formats the solver's stderr: its last lines, or all of it for [`Detail::Verbose`].
fn format_stderr(execution: &ExecutionResult, detail: Detail) -> String {
    let stderr = String::from_utf8_lossy(execution.stderr.trim_ascii_end());
    // A diagnostic summarises a crash report. That of a sanitizer has only raw addresses to add.
    let is_summarised = execution.diagnostic.is_some()
        && (detail != Detail::Verbose || execution.exit_kind == ExitKind::UndefinedBehaviour);
    if is_summarised || stderr.is_empty() {
        return String::new();
    }
    if detail == Detail::Verbose {
        return format_verbatim_field("Stderr", &stderr);
    }
    let omitted_count = stderr.lines().count().saturating_sub(MAX_EXCERPT_LINES);
    let omission = {
        let advice = if detail == Detail::Fixed { "" } else { "; --verbose shows more" };
        format!("({} before these{advice})", pluralize(omitted_count, "line"))
    };
    let last_lines = stderr.lines().skip(omitted_count).map(truncate_line);
    format_verbatim_field(
        "Stderr",
        &(omitted_count > 0).then_some(omission).into_iter().chain(last_lines).join("\n"),
    )
}

/// Returns the fields for the clues, cause, compiler warnings, advice and caveats of `finding`.
fn describe_diagnosis(finding: &Finding, detail: Detail) -> Vec<Field> {
    let explanation = &finding.explanation;
    let mut fields = describe_clues(&finding.failed, &explanation.clues);
    if let Some(cause) = &explanation.cause {
        fields.push(Field::new("Cause", describe_mistake(cause)));
        if detail == Detail::Verbose {
            fields.push(Field::new("Evidence", describe_evidence(cause)));
        }
    }
    for warning in explanation.warnings.iter().take(MAX_WARNINGS) {
        fields.push(Field::new("Warning", warning.to_string()));
    }
    if let Some(advice) = select_advice(finding) {
        fields.push(Field::new("Advice", advice));
    }
    for caveat in list_caveats(finding, detail) {
        fields.push(Field::new("Note", caveat));
    }
    fields
}

/// Formats the fields that say where `finding` came from and how to reproduce it.
fn format_reproduction(finding: &Finding, replay: &ReplayInfo, detail: Detail) -> String {
    let mut text = String::new();
    if detail == Detail::Verbose {
        if let Some(command) = &finding.build_command {
            text += &format_verbatim_field("Built", command);
        }
        text += &format_verbatim_field("Found in", &describe_finding_origin(finding));
    }
    if let Some(path) = &replay.saved_path {
        text +=
            &format_verbatim_field(if replay.is_replayed_file { "File" } else { "Saved" }, path);
    }
    if let Some(command) = &replay.command {
        text += &format_verbatim_field("Replay", command);
    }
    text
}

fn describe_finding_origin(finding: &Finding) -> String {
    match &finding.origin {
        CaseOrigin::Stored(path, _) if finding.has_file_scope() => format_input_name(path),
        origin if finding.fails_alone => format_origin(origin),
        origin => format!("the cases run with {}", format_origin(origin)),
    }
}

/// Returns a case ID, or a phrase such as `case 3 of a.in`.
pub fn format_origin(origin: &CaseOrigin) -> String {
    match origin {
        CaseOrigin::Generated(id) => id.to_string(),
        CaseOrigin::Exhaustive(number) => format!("case {number} of the exhaustive run"),
        CaseOrigin::Stored(path, number) => format!("case {number} of {}", format_input_name(path)),
        CaseOrigin::Curated(name, number) => format!("case {number} of the curated file {name}.in"),
    }
}

/// Returns up to [`MAX_EXCERPT_LINES`] lines of `output` from `first_line_index` on, or its last line if
/// that index is past the end.
fn format_excerpt(output: &[u8], first_line_index: usize) -> String {
    let text = String::from_utf8_lossy(output);
    if text.trim().is_empty() {
        return "(nothing)".into();
    }
    let line_count = text.lines().count();
    let start = first_line_index.min(line_count - 1);
    let mut lines =
        text.lines().skip(start).take(MAX_EXCERPT_LINES).map(truncate_line).collect_vec();
    let remaining_count = line_count - start - lines.len();
    if remaining_count > 0 {
        lines.push(format!("({} more)", pluralize(remaining_count, "line")));
    }
    lines.join("\n")
}

fn truncate_line(line: &str) -> String {
    match line.char_indices().nth(MAX_QUOTED_LINE_CHARS) {
        Some((byte_offset, _)) => format!("{}...", &line[..byte_offset]),
        None => line.into(),
    }
}
