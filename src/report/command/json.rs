//! Formats a fuzz or replay run as one JSON object.
//!
//! The field names are the released JSON keys, which `docs/ci.md` documents.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::summary::list_run_notes;
use super::{ReplayContext, RunInfo};
use crate::executor::{DENIED_ACCESS_NOTE, SourceLocation};
use crate::fuzz::{FuzzOutcome, FuzzSummary};
use crate::judge::Verdict;
use crate::puzzle::format::input_text;
use crate::report::advice::select_advice;
use crate::report::clues::describe_clues;
use crate::testdata::StandardData;
use crate::triage::{Finding, ShrinkStatus};

#[derive(Serialize)]
struct JsonRun<'a> {
    outcome: &'a str,
    reason: Option<String>,
    seed: Option<u64>,
    cases: u64,
    stored: u64,
    seconds: f64,
    caught_after: Option<f64>,
    waited_for_builds: f64,
    heavy_seconds: Option<f64>,
    time_limit: f64,
    peak_memory: Option<u64>,
    memory_limit: u64,
    complete: bool,
    notes: Vec<String>,
    unreadable: usize,
    coverage: JsonCoverage<'a>,
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonCoverage<'a> {
    families: &'a BTreeMap<&'a str, u64>,
    full_size: u64,
    unreachable: u64,
    longest_answer: i32,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    solver: &'a str,
    verdict: &'a str,
    input: Option<String>,
    id: Option<String>,
    cause: Option<&'a str>,
    causes: Vec<&'a str>,
    location: Option<JsonLocation<'a>>,
    caller: Option<JsonLocation<'a>>,
    evidence: Option<String>,
    elsewhere: Option<String>,
    warnings: Vec<String>,
    clues: Vec<JsonClue>,
    advice: Option<&'a str>,
    file_seconds: Option<f64>,
    text: String,
    expected: &'a [i32],
    stderr: Cow<'a, str>,
    minimal: bool,
    flaky: bool,
    needs_snake_on_exit: bool,
    own_fault: bool,
    built_with: Option<&'a str>,
    replay: String,
    replay_anywhere: String,
}

#[derive(Serialize)]
struct JsonLocation<'a> {
    file: &'a str,
    line: u32,
}

impl<'a> From<&'a SourceLocation> for JsonLocation<'a> {
    fn from(location: &'a SourceLocation) -> JsonLocation<'a> {
        JsonLocation { file: &location.file, line: location.line }
    }
}

#[derive(Serialize)]
struct JsonClue {
    label: &'static str,
    text: String,
}

/// Returns the output of `--json` for `run`.
pub fn format_json(run: &RunInfo, summary: &FuzzSummary, replay: &ReplayContext) -> String {
    let coverage = summary.get_coverage();
    let outcome = summary.outcome();
    let reason = match &outcome {
        FuzzOutcome::Undecided(reason) => Some(reason.to_string()),
        _ => None,
    };
    let findings =
        summary.findings.iter().map(|finding| build_json_finding(finding, summary, replay));
    let mut notes = list_run_notes(run, summary);
    if summary.findings.iter().any(|finding| finding.failed.execution.is_access_denied) {
        notes.push(DENIED_ACCESS_NOTE.into());
    }
    to_json_text(&JsonRun {
        outcome: outcome.name(),
        reason,
        seed: run.seed,
        cases: coverage.count,
        stored: summary.statistics.case_count() - coverage.count,
        seconds: summary.elapsed.as_secs_f64(),
        caught_after: summary.time_to_first_failure.map(|time| time.as_secs_f64()),
        waited_for_builds: summary.build_wait_time.as_secs_f64(),
        heavy_seconds: find_vast_file_time(summary).map(|time| time.as_secs_f64()),
        time_limit: run.limits.time.as_secs_f64(),
        peak_memory: summary.peak_memory,
        memory_limit: run.limits.memory,
        complete: summary.is_complete && run.count_unmatched_cases(summary) == 0,
        notes,
        unreadable: summary.unreadable_count,
        coverage: JsonCoverage {
            families: &coverage.family_counts,
            full_size: coverage.full_size_count,
            unreachable: coverage.unreachable_count,
            longest_answer: coverage.longest_answer,
        },
        findings: findings.collect(),
    })
}

/// Serialises `value` as indented JSON with a final newline.
///
/// Also escapes DEL and the C1 control characters, which JSON allows in a string but a terminal
/// interprets, and `##[`, which starts a command in the log of GitHub Actions.
pub fn to_json_text(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("all keys are strings");
    let mut escaped = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped.replace("##[", "##\\u005b") + "\n"
}

/// Returns the solver's time on `standard:vast` or its exit-free variant, if that file was run.
fn find_vast_file_time(summary: &FuzzSummary) -> Option<Duration> {
    let vast_paths =
        [false, true].map(|exit_free| StandardData::with_default_seed(exit_free).get_path("vast"));
    let (_, time) = summary.file_times.iter().find(|(path, _)| vast_paths.contains(path))?;
    Some(*time)
}

/// Returns the diagnostic of the first undefined-behaviour finding in `summary`.
fn describe_undefined_behaviour(summary: &FuzzSummary) -> Option<String> {
    let finding =
        summary.findings.iter().find(|finding| finding.verdict() == Verdict::UndefinedBehaviour)?;
    finding.explanation.diagnostic.as_ref().map(ToString::to_string)
}

fn build_json_finding<'a>(
    finding: &'a Finding,
    summary: &FuzzSummary,
    replay: &ReplayContext,
) -> JsonFinding<'a> {
    let Finding { explanation, failed, .. } = finding;
    let diagnostic = explanation.diagnostic.as_ref();
    let caller = diagnostic.and_then(|diagnostic| diagnostic.caller.as_ref());
    let is_file_timeout = failed.verdict == Verdict::TimeLimit && finding.has_file_scope();
    let clues = describe_clues(failed, &explanation.clues).into_iter();
    JsonFinding {
        solver: &finding.solver,
        verdict: finding.verdict().name(),
        input: replay.get_saved_path(finding).map(|path| path.to_string_lossy().into()),
        id: finding.id().map(|id| id.to_string()),
        cause: finding.cause(),
        causes: explanation.causes.iter().map(|detected| detected.mistake.name).collect(),
        location: finding.location().map(JsonLocation::from),
        caller: caller.map(JsonLocation::from),
        evidence: diagnostic.map(|diagnostic| diagnostic.message.to_string()),
        elsewhere: if diagnostic.is_none() { describe_undefined_behaviour(summary) } else { None },
        warnings: explanation.warnings.iter().map(ToString::to_string).collect(),
        clues: clues.map(|field| JsonClue { label: field.label, text: field.text }).collect(),
        advice: select_advice(finding),
        file_seconds: is_file_timeout.then_some(failed.execution.time.as_secs_f64()),
        text: input_text(&failed.cases),
        expected: &failed.expected,
        stderr: String::from_utf8_lossy(&failed.execution.stderr),
        minimal: finding.shrink_status == ShrinkStatus::Complete,
        flaky: finding.shrink_status == ShrinkStatus::Flaky,
        needs_snake_on_exit: finding.needs_snake_on_exit,
        own_fault: finding.is_internal_error,
        built_with: finding.build_command.as_deref(),
        replay: replay.format_shortest_command(finding),
        replay_anywhere: replay.format_portable_command(finding),
    }
}
