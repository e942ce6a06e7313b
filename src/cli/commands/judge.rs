//! `holedox judge`

use std::ffi::OsString;
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::cli::grading::{GradingRequest, get_exit_status, run_grader};
use crate::cli::grading_outputs::OutputArgs;
use crate::cli::options::{BuildArgs, WorkerArgs, create_choice_parser};
use crate::cli::signals::{INTERRUPTION, install_signal_handlers, is_interrupted};
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{create_progress_bar, print_notice};
use crate::executor::Limits;
use crate::grading::baseline::{BaselineComparison, ComparisonOutcome};
use crate::grading::solver::{SolverSpec, ensure_solver_exists};
use crate::grading::{LAYOUTS, Layout, SolverDiscovery};
use crate::testdata::{StandardData, load_test_files};
use crate::util::files::OverwriteGuard;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 0 if every solver is accepted, with 1 if one is not or is too slow for --baseline, and
with 2 if one could not be judged.

Examples:
  holedox judge solution.cpp
  holedox judge . --baseline ../main
  holedox judge export.zip --data tests.zip --gradebook grades.csv --feedback notes")]
pub struct JudgeArgs {
    /// Source files, crates, executables, names from `holedox list`, or a class as a directory or zip archive
    #[arg(value_name = "SOLVER|CLASS", required_unless_present = "command")]
    solvers: Vec<PathBuf>,
    /// Any other solver, as a command
    #[arg(last = true)]
    command: Vec<OsString>,
    /// A directory or zip archive of test data, or one file [default: the standard data]
    #[arg(long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// Use standard data in which no part of the snake starts on the exit
    #[arg(long, conflicts_with = "data")]
    exit_free: bool,
    /// How the files of a class are named [default: detected]
    #[arg(long, value_parser = create_choice_parser(LAYOUTS, |layout| layout.name))]
    layout: Option<&'static Layout>,
    /// Also compare the solver's CPU time and memory with this solver's
    #[arg(long, value_name = "OLD")]
    baseline: Option<PathBuf>,
    /// Fail above this ratio of CPU time to the baseline's
    #[arg(long, value_name = "RATIO", default_value_t = 1.5, requires = "baseline", value_parser = parse_ratio)]
    max_slowdown: f64,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    build: BuildArgs,
}

fn parse_ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.parse().ok().filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0);
    ratio.ok_or("expected a positive number, such as 1.5")
}

pub fn run_judge(args: JudgeArgs) -> Result<ExitStatus> {
    let start_time = Instant::now();
    let mut guard = OverwriteGuard::default();
    let output_paths = args.outputs.list_existing_paths();
    let data_path = args.data.iter().flat_map(|path| path.canonicalize());
    let discovery = SolverDiscovery {
        arguments: &args.solvers,
        command: &args.command,
        excluded_paths: &Vec::from_iter(data_path.chain(output_paths.clone())),
        layout: args.layout,
        encoding: args.build.encoding,
    };
    let solvers = discovery.find_solvers(&mut guard, &print_notice)?;
    let baseline = args.baseline.as_deref().map(SolverSpec::from_argument);
    if let Some(SolverSpec::File(path)) = &baseline {
        ensure_solver_exists(path, "judge")?;
        guard.protect_input(path)?;
    }
    ensure!(
        baseline.is_none() || solvers.len() == 1,
        "--baseline needs one solver, not {}",
        solvers.len()
    );
    let files = match &args.data {
        Some(path) => load_test_files(path, args.exit_free, &mut guard, &print_notice)?,
        None => StandardData::with_default_seed(args.exit_free).generate_files(),
    };

    install_signal_handlers()?;
    let outputs = args.outputs.create_outputs(&solvers, &mut guard)?;
    let mut build_options = args.build.to_build_options()?;
    build_options.private_paths = Arc::new(guard.list_inputs().chain(output_paths).collect());
    let request = GradingRequest {
        solvers: &solvers,
        files: &files,
        limits: args.build.get_limits(Limits::JUDGE),
        build_options,
        jobs: args.workers.get_job_count(),
        explains_failures: args.outputs.needs_causes(&solvers),
    };
    let results = run_grader(request.clone())?;

    let mut comparison = None;
    if let Some(baseline) = &baseline {
        let solvers = slice::from_ref(baseline);
        let baseline_results =
            run_grader(GradingRequest { solvers, explains_failures: false, ..request })?;
        let _bar = create_progress_bar(None).with_message("timing both solvers");
        let baseline_row = &baseline_results.rows[0];
        comparison = Some(BaselineComparison::compare_solvers(
            &results,
            baseline_row,
            args.max_slowdown,
            INTERRUPTION,
        ));
        ensure!(!is_interrupted(), "interrupted");
    }
    outputs.write_results(&results, comparison.as_ref(), start_time.elapsed())?;

    Ok(match (get_exit_status(&results), comparison.map(|comparison| comparison.get_outcome())) {
        (ExitStatus::Success, Some(ComparisonOutcome::Failed)) => ExitStatus::Failure,
        (ExitStatus::Success, Some(ComparisonOutcome::Undecided)) => ExitStatus::Error,
        (status, _) => status,
    })
}
