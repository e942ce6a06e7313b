//! `holedox replay`

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::debugging::DebugDirectory;
use crate::cli::github::StdoutFormat;
use crate::cli::inputs::{find_inputs, parse_case_id};
use crate::cli::options::{SanitizedBuildArgs, WorkerArgs};
use crate::cli::session::{ReportArgs, Session};
use crate::cli::signals::{INTERRUPTION, is_interrupted};
use crate::cli::solver_args::SolverArgs;
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{print_error, print_result, print_styled_notice};
use crate::fuzz::FuzzOptions;
use crate::fuzz::batch::{Batch, BatchSource, BuildSelection, create_single_batch};
use crate::fuzz::stored::create_input_batches;
use crate::judge::LimitScope;
use crate::triage::TriageOptions;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 while the solver still fails, and with 0 once it is fixed.

Examples:
  holedox replay g1-maze-7-120 solution.cpp
  holedox replay corpus/0123456789abcdef.in solution.cpp --debug debug
  holedox replay corpus -- node solver.js")]
pub struct ReplayArgs {
    /// A case ID, an input file, or a directory or zip archive of test data
    #[arg(value_name = "ID|PATH")]
    target: PathBuf,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    /// Save findings in this directory [default: save nothing]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// For `git bisect run`: exit with 125 instead of 2, as when the solver cannot be built
    #[arg(long)]
    bisect: bool,
    /// Write the input, the expected output and a debug build here, and print a debugger's command
    #[arg(long, value_name = "DIR")]
    debug: Option<PathBuf>,
    #[command(flatten)]
    build: SanitizedBuildArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run_replay(args: ReplayArgs) -> Result<ExitStatus> {
    let result = replay_target(&args);
    if !args.bisect {
        return result;
    }
    // git takes 2 for a bad commit, but an error says nothing of the bug.
    match result.inspect_err(print_error) {
        Ok(ExitStatus::Error) | Err(_) => Ok(ExitStatus::Untestable),
        status => status,
    }
}

fn replay_target(args: &ReplayArgs) -> Result<ExitStatus> {
    let ReplayArgs { target, solver, workers, corpus, build, report, .. } = args;
    solver.ensure_not_cases()?;
    let debug_directory = args.debug.as_deref().map(DebugDirectory::claim_directory).transpose()?;
    let id = parse_case_id(target)?;
    let mut input_paths = Vec::new();
    let batches = match id {
        Some(id) => {
            let source = BatchSource::Single(id);
            Ok(create_single_batch(Ok(Batch::new_required(
                source,
                LimitScope::Case,
                BuildSelection::Both,
            ))))
        }
        None => find_inputs(target).map(|inputs| {
            input_paths.extend(inputs.iter().map(|input| input.path.clone()));
            create_input_batches(target, inputs)
        }),
    };

    let is_directory_or_archive = input_paths.iter().any(|path| path != target);
    let exit_free = id.is_some_and(|id| id.bounds.exit_free);
    let options = FuzzOptions {
        triage: TriageOptions {
            jobs: workers.get_job_count(),
            exit_free,
            ..TriageOptions::default()
        },
        keep_going: is_directory_or_archive,
        is_replay: true,
        ..FuzzOptions::default()
    };
    let session = Session {
        solver,
        build,
        report,
        options,
        input_paths,
        corpus: corpus.as_deref(),
        seed: id.map(|id| id.seed),
        is_seed_random: false,
        new_case_count: None,
    };
    let Some(debug_directory) = debug_directory.filter(|_| batches.is_ok()) else {
        return session.run_and_report(batches);
    };

    // The input may be a pipe, so the first batch is kept for a run without a finding.
    let mut batches = batches?.peekable();
    let first_batch = batches.peek().and_then(|batch| batch.as_ref().ok());
    let first_cases = first_batch.and_then(|batch| batch.source.load_cases(INTERRUPTION));
    let (status, summary) = session.run_and_summarize(Ok(Box::new(batches)))?;
    let cases =
        summary.findings.first().map(|finding| finding.failed.cases.clone()).or(first_cases);
    if let Some(cases) = cases.filter(|_| status != ExitStatus::Error && !is_interrupted()) {
        let text = debug_directory.write_files(
            &cases,
            &solver.to_specs()[0],
            build.to_build_options()?,
        )?;
        match report.get_stdout_format() {
            StdoutFormat::Text => print_result(&text)?,
            StdoutFormat::Data => print_styled_notice(text.trim_end()),
        }
    }
    Ok(status)
}
