//! `holedox fix`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use crate::cli::options::{
    DEFAULT_SEARCH_TIME, GenerationArgs, SanitizedBuildArgs, parse_duration,
};
use crate::cli::sandbox::require_sandbox;
use crate::cli::signals::{INTERRUPTION, install_signal_handlers, is_interrupted};
use crate::cli::status::ExitStatus;
use crate::cli::terminal;
use crate::fix::{
    self, ChangedLines, RepairEvent, RepairOptions, RepairOutcome, RepairResult, SearchEnd,
    SourceText,
};
use crate::fuzz::{FuzzOptions, TimeBudget};
use crate::generate::Criteria;
use crate::report::command::fix::{self as sentences, RepairStatistics};
use crate::report::command::to_json_text;
use crate::report::{Detail, ReplayInfo, format_finding, needs_better_search};
use crate::triage::TriageOptions;
use crate::util::files::get_relative_path;
use crate::util::text::{escape_control_characters, wrap_indented};

#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  holedox fix solution.cpp
  holedox fix solution.cpp --exit-free > fix.diff && patch -p1 < fix.diff",
    mut_arg("seed", |arg| arg.default_value("1").help("Seed of the cases")),
    mut_arg("cases", |arg| arg.help("Number of new cases that validate a patch [default: 600]"))
)]
pub struct FixArgs {
    /// A source file (C, C++, Rust, Java, Python), which is never modified
    #[arg(value_hint = clap::ValueHint::FilePath)]
    source: PathBuf,
    /// Time budget for trying edits
    #[arg(long, value_parser = parse_duration, default_value = "2m")]
    time: Duration,
    /// Findings of `holedox fuzz` that must pass too; nothing is saved there
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    /// Print one JSON object instead of the diff
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    generation: GenerationArgs,
    #[command(flatten)]
    build: SanitizedBuildArgs,
}

#[derive(serde::Serialize)]
struct RepairJson {
    outcome: RepairOutcome,
    edits: Vec<ChangedLines>,
    source: String,
}

pub fn run_fix(args: FixArgs) -> Result<ExitStatus> {
    install_signal_handlers()?;
    let mut text = SourceText::default();
    let mut result = RepairResult::default();
    let search_result = search_for_patch(&args, &mut text, &mut result);
    // The best patch so far is shown after an interruption, but not after an error.
    if search_result.is_err() && !is_interrupted() {
        result = RepairResult::default();
    }

    if let Some(error) = &result.sanitizer_error {
        print_sentence(&sentences::describe_sanitizer_error(error));
    }
    let print_result = if args.json {
        print_json(&text, &result)
    } else {
        print_diff(&args.source, &text, &result)
    };
    print_explanation(&text, &result);
    if !args.json && !result.steps.is_empty() {
        terminal::print_notice(&sentences::describe_patch_command(&get_relative_path(
            &args.source,
        )?));
    }
    terminal::ignore_broken_pipe(print_result)?;
    search_result?;
    Ok(if matches!(result.outcome, RepairOutcome::Passed | RepairOutcome::Repaired) {
        ExitStatus::Success
    } else {
        ExitStatus::Failure
    })
}

/// Reads the source into `text`, and updates `result` during the search.
fn search_for_patch(
    args: &FixArgs,
    text: &mut SourceText,
    result: &mut RepairResult,
) -> Result<()> {
    let deadline = Instant::now() + args.time;
    let build = args.build.to_build_options()?;
    require_sandbox(&build, "edited versions of the source")?;
    *text = fix::read_source(&args.source, build.encoding)?;

    let generation = &args.generation;
    let jobs = generation.workers.get_job_count();
    let fuzz = FuzzOptions {
        triage: TriageOptions { jobs, exit_free: generation.exit_free, ..TriageOptions::default() },
        limits: args.build.get_limits(),
        budget: match generation.cases {
            Some(_) => TimeBudget::Unlimited,
            None => TimeBudget::Soft(DEFAULT_SEARCH_TIME),
        },
        ..FuzzOptions::default()
    };
    let options = RepairOptions {
        build,
        fuzz,
        plan: generation.create_plan(Criteria::default())?,
        case_count: generation.cases,
        corpus: args.corpus.clone(),
        deadline,
    };

    let bar = terminal::create_progress_bar(Some(args.time.as_millis() as u64));
    bar.set_message("searching for a failure");
    let on_event = |event: RepairEvent| match event {
        RepairEvent::Searching { tried_count } => {
            bar.set_message(format!("{tried_count} edits tried"));
            bar.set_position(bar.elapsed().as_millis() as u64);
        }
        RepairEvent::Validating { edits } => {
            let changes = text.get_changed_lines(edits);
            let changes = changes.iter().map(|lines| (lines.line, &*lines.before, &*lines.after));
            bar.suspend(|| terminal::print_notice(&sentences::describe_screened_patch(changes)));
            bar.set_message("validating");
        }
        RepairEvent::ValidationFailed => {
            bar.suspend(|| print_sentence(sentences::VALIDATION_FAILED))
        }
    };
    fix::repair_source(&args.source, text, options, INTERRUPTION, &on_event, result)
}

fn print_json(text: &SourceText, result: &RepairResult) -> Result<()> {
    let edits = fix::collect_edits(&result.steps);
    terminal::print_styled(&to_json_text(&RepairJson {
        outcome: result.outcome,
        edits: text.get_changed_lines(&edits),
        source: text.decode_patched(&edits),
    }))
}

fn print_diff(path: &Path, text: &SourceText, result: &RepairResult) -> Result<()> {
    let edits = fix::collect_edits(&result.steps);
    if edits.is_empty() {
        return Ok(());
    }
    let diff = text.format_diff(path, &edits)?;
    if !io::stdout().is_terminal() {
        return terminal::write_stdout(&diff);
    }
    let diff = String::from_utf8_lossy_owned(diff).replace("\r\n", "\n");
    terminal::print_styled(&escape_control_characters(&diff))
}

/// Prints the remaining finding, what each edit fixes, and the outcome, all to stderr.
fn print_explanation(text: &SourceText, result: &RepairResult) {
    if let Some(finding) = result.summary.findings.first() {
        terminal::print_styled_notice(&format_finding(
            finding,
            &ReplayInfo::default(),
            Detail::Fixed,
        ));
    }

    for step in result.steps.iter().sorted_by_key(|step| step.edits[0].span.start) {
        let changes = text.get_changed_lines(&step.edits);
        let line_numbers: Vec<_> = changes.iter().map(|lines| lines.line).collect();
        print_sentence(&sentences::describe_edit(&line_numbers, step.symptoms.verdict, step.cause));
    }
    if let Some(sentence) = describe_outcome(result) {
        print_sentence(&sentence);
    }
}

fn describe_outcome(result: &RepairResult) -> Option<String> {
    let statistics = RepairStatistics {
        edit_count: result.steps.len(),
        validated_case_count: result.summary.statistics.new.count,
        tried_count: result.tried_count,
    };
    let outlook = match &result.search_end {
        SearchEnd::CopyDoesNotCompile(output) => {
            return Some(sentences::describe_copy_compile_error(output));
        }
        SearchEnd::CopyBehavesDifferently => {
            return Some(sentences::COPY_BEHAVES_DIFFERENTLY.into());
        }
        SearchEnd::NotReproduced => return Some(sentences::NOT_REPRODUCED.into()),
        SearchEnd::Interrupted => sentences::INTERRUPTED,
        _ if result.summary.findings.iter().any(needs_better_search) => sentences::INEFFICIENT,
        SearchEnd::TimedOut => sentences::TIMED_OUT,
        SearchEnd::Exhausted => sentences::EXHAUSTED,
    };
    match result.outcome {
        RepairOutcome::Undecided => None,
        RepairOutcome::Passed => Some(statistics.describe_pass()),
        RepairOutcome::Repaired => Some(statistics.describe_repair()),
        RepairOutcome::Improved => Some(statistics.describe_improvement(outlook)),
        RepairOutcome::NotRepaired => Some(statistics.describe_failure(outlook)),
    }
}

fn print_sentence(sentence: &str) {
    terminal::print_notice(&wrap_indented(sentence, ""));
}
