//! Formats the summary that is printed at the end of a run.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::executor::{Limits, MIB};
use crate::fuzz::stored::MAX_CASES_PER_RUN;
use crate::fuzz::{Coverage, FuzzOutcome, FuzzSummary, MAX_FINDINGS};
use crate::report::field::{Field, format_verbatim_field, format_wrapped_fields};
use crate::report::{Detail, format_other_mistakes, needs_better_search};
use crate::triage::Finding;
use crate::util::text::{
    escape_control_characters, format_input_name, format_thousands, pluralize,
};

const INTERFERENCE_NOTE: &str = "A run failed beside another and passed alone, so the later runs did \
    not overlap. The solver may use a fixed path, or be flaky.";

/// The solvers of a run, and how they were built and run.
pub struct RunInfo {
    pub solvers: Vec<String>,
    pub seed: Option<u64>,
    /// The number of new cases that the run should test, if that is known.
    pub new_case_count: Option<u64>,
    pub limits: Limits,
    pub build_command: Option<String>,
    /// Why the sanitized build failed, if it did.
    pub sanitizer_error: Option<String>,
    /// What a judge must provide for the source to compile.
    pub judge_requirement: Option<String>,
    /// The `holedox fix` command for the solver, if it is a source file.
    pub fix_command: Option<String>,
}

impl RunInfo {
    /// Returns how many new cases of a finished run are missing because none met the filters.
    pub(super) fn count_unmatched_cases(&self, summary: &FuzzSummary) -> u64 {
        let is_finished = summary.is_complete && summary.outcome() == FuzzOutcome::Passed;
        let expected_count = self.new_case_count.filter(|_| is_finished).unwrap_or(0);
        expected_count.saturating_sub(summary.statistics.new.count)
    }
}

/// Returns the outcome of `run` and its notes, and for a passed run its resource usage.
pub fn format_summary(run: &RunInfo, summary: &FuzzSummary, detail: Detail) -> String {
    let mut text = format_other_mistakes(&summary.findings) + &format_outcome_line(run, summary);
    let has_passed = summary.outcome() == FuzzOutcome::Passed;
    if has_passed && detail == Detail::Verbose {
        text += &format_wrapped_fields(describe_coverage(&summary.get_coverage()));
        if let Some(command) = &run.build_command {
            text += &format_verbatim_field("Built", command);
        }
    }
    let notes = list_run_notes(run, summary).into_iter().map(|note| Field::new("Note", note));
    text += &format_wrapped_fields(notes);
    if has_passed {
        text += &format_wrapped_fields(describe_resource_usage(run.limits, summary));
    }
    if let Some(command) = &run.fix_command
        && summary.findings.iter().any(can_be_repaired)
    {
        text += &format!("To search for the line to change: {command}\n");
    }
    text
}

/// Returns whether a small edit may remove `finding`. None speeds up a slow search.
fn can_be_repaired(finding: &Finding) -> bool {
    !finding.is_internal_error && !needs_better_search(finding)
}

fn format_outcome_line(run: &RunInfo, summary: &FuzzSummary) -> String {
    let solvers = escape_control_characters(&run.solvers.join(" and "));
    let finding_count = summary.findings.len();
    let outcome = match summary.outcome() {
        FuzzOutcome::Passed => format!("Nothing wrong with {solvers}"),
        FuzzOutcome::Undecided(_) => format!("Undecided: no fault of {solvers} showed"),
        _ if finding_count == MAX_FINDINGS => {
            format!("{MAX_FINDINGS} findings, the most that one run records,")
        }
        _ => pluralize(finding_count, "finding"),
    };
    let cases = pluralize(summary.statistics.case_count(), "case");
    let seconds = summary.elapsed.as_secs_f64();
    let seed = run.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    format!("{outcome} in {cases} ({seconds:.2} s{seed}).\n")
}

/// Describes the families, board sizes and answers of the cases in `coverage`.
fn describe_coverage(coverage: &Coverage) -> Vec<Field> {
    let mut fields = Vec::new();
    if !coverage.family_counts.is_empty() {
        fields.push(Field::new("Families", format_family_counts(coverage)));
    }
    if let Some([(min_rows, min_cols), (max_rows, max_cols)]) = coverage.board_size_range
        && coverage.count > 1
    {
        let size_range = format!("{min_rows}x{min_cols} to {max_rows}x{max_cols}");
        let full_size_count = format_thousands(coverage.full_size_count);
        let boards = format!("{size_range}; {full_size_count} of 20x20 with L = 8");
        fields.push(Field::new("Boards", boards));

        let unreachable_percent = 100.0 * coverage.unreachable_count as f64 / coverage.count as f64;
        let longest_answer = coverage.longest_answer;
        let answers = format!("{unreachable_percent:.0}% are -1; the longest is {longest_answer}");
        fields.push(Field::new("Answers", answers));
    }
    fields
}

/// Lists the case count of each family in descending order.
fn format_family_counts(coverage: &Coverage) -> String {
    let mut counts = Vec::from_iter(coverage.family_counts.clone());
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().map(|(name, count)| format!("{name} {}", format_thousands(count))).join(", ")
}

/// Compares the time of the slowest file and the peak memory with `limits`.
fn describe_resource_usage(limits: Limits, summary: &FuzzSummary) -> Vec<Field> {
    let mut fields = Vec::new();
    if let Some((path, time)) = summary.file_times.iter().max_by_key(|(_, time)| time) {
        let text = format!(
            "{:.2} s on the slowest file, {}, of the {:?} allowed",
            time.as_secs_f64(),
            format_input_name(path),
            limits.time
        );
        fields.push(Field::new("Time", text));
    }
    if let Some(peak_memory) = summary.peak_memory {
        let text = format!(
            "{} MiB at the peak, of the {} MiB allowed",
            peak_memory.div_ceil(MIB),
            limits.memory / MIB
        );
        fields.push(Field::new("Memory", text));
    }
    fields
}

/// Returns notes on what `run` did not check, and on what a judge may do differently.
pub fn list_run_notes(run: &RunInfo, summary: &FuzzSummary) -> Vec<String> {
    let mut notes = Vec::new();
    for path in &summary.split_files {
        notes.push(format!(
            "{} has more than {}, so it ran in pieces: only the answers were checked, \
             not the time of the whole file.",
            format_input_name(path),
            pluralize(MAX_CASES_PER_RUN, "case")
        ));
    }
    let missing_count = run.count_unmatched_cases(summary);
    if missing_count > 0 {
        let cases = pluralize(missing_count, "case");
        notes.push(format!("{cases} did not run: the search found none that meets the filters."));
    }
    if summary.has_interfered {
        notes.push(INTERFERENCE_NOTE.into());
    }
    if let Some(error) = &run.sanitizer_error {
        notes.push(format!("Undefined behaviour was not looked for: {error}"));
    }
    if summary.unsanitized_count > 0 {
        notes.push(format!(
            "Undefined behaviour was not looked for in {}: \
             the sanitized build ran out of time or memory.",
            pluralize(summary.unsanitized_count, "case")
        ));
    }
    notes.extend(run.judge_requirement.clone());
    notes
}
