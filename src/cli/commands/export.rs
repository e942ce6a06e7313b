//! `holedox export`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::grading::{GradingRequest, get_exit_status, run_grader};
use crate::cli::options::{BuildArgs, create_choice_parser, generate_seed};
use crate::cli::signals::{INTERRUPTION, install_signal_handlers};
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{create_progress_bar, print_notice, print_result};
use crate::executor::Limits;
use crate::grading::SolverDiscovery;
use crate::grading::text::format_each_solver;
use crate::report::command::export::ExportReport;
use crate::testdata::export::{Destination, ExportData, FORMATS, PACKAGE_LIMITS, PackageFormat};
use crate::testdata::{StandardData, load_test_files};
use crate::util::files::{FileKind, OverwriteGuard};
use crate::util::parallel::get_core_count;

#[derive(clap::Args)]
#[command(after_help = "\
Every format but plain states the limits, with 512 MiB unless --memory-limit is given.

Examples:
  holedox export --format plain -o data.zip --seed 1
  holedox export --format hydro -o data.zip --add my-tests --add corpus
  holedox export --format kattis -o holedox --solution solution.cpp")]
pub struct ExportArgs {
    /// plain: 1.in, 1.out, ...; hydro, luogu: the same with the limits; kattis: the legacy package, also for DOMjudge; icpc: 2025-09
    #[arg(long, value_parser = create_choice_parser(FORMATS, |format| format.name))]
    format: &'static PackageFormat,
    /// A directory, or an archive if the path ends in .zip
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Seed of the data [default: random; printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// No part of the snake starts on the exit
    #[arg(long)]
    exit_free: bool,
    /// Add the cases in a file, a directory, a zip archive or a corpus (repeatable)
    #[arg(long, value_name = "PATH")]
    add: Vec<PathBuf>,
    /// Overwrite the files that the package has; other files stay
    #[arg(long)]
    force: bool,
    /// Judge this solver on the data, under the limits of the package (repeatable)
    #[arg(long, value_name = "FILE")]
    solution: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run_export(args: ExportArgs) -> Result<ExitStatus> {
    let ExportArgs { format, exit_free, .. } = args;
    let destination = Destination::new(&args.output, format, args.force)?;
    let mut guard = OverwriteGuard::default();
    let discovery = SolverDiscovery {
        arguments: &args.solution,
        encoding: args.build.encoding,
        ..SolverDiscovery::default()
    };
    let solvers = discovery.find_solvers(&mut guard, &print_notice)?;

    let bar = create_progress_bar(None).with_message("generating and checking the data");
    let mut added_files = Vec::new();
    for path in &args.add {
        added_files.extend(load_test_files(path, exit_free, &mut guard, &print_notice)?);
    }
    install_signal_handlers()?;
    let seed = args.seed.unwrap_or_else(generate_seed);
    let files = StandardData { seed, exit_free }.generate_files();
    let mut data = ExportData { exit_free, limits: args.build.get_limits(PACKAGE_LIMITS), files };
    let duplicate_count = data.add_files(added_files);
    let stated_limits = (format.get_limits)(&data);
    data.limits = stated_limits.unwrap_or(args.build.get_limits(Limits::JUDGE));
    let rejected_mistakes = data.find_rejected_mistakes()?;
    data.verify_answers(INTERRUPTION)?;
    let package = (format.build_package)(&data);
    destination.write_package(&package, &mut guard)?;
    drop(bar);

    let report = ExportReport {
        data: &data,
        format,
        output: &args.output,
        seed,
        rejected_mistakes,
        duplicate_count,
        stated_limits,
    };
    print_result(&report.format_text())?;
    if solvers.is_empty() {
        return Ok(ExitStatus::Success);
    }

    // Replay commands must name the files in the package.
    let input_members =
        package.iter().filter(|(name, _)| FileKind::Input.matches_extension(name.as_ref()));
    for (file, (name, _)) in data.files.iter_mut().zip(input_members) {
        file.path = destination.get_member_path(name);
    }
    let mut build_options = args.build.to_build_options()?;
    build_options.private_paths =
        Arc::new(guard.list_inputs().chain(args.output.canonicalize()).collect());
    let results = run_grader(GradingRequest {
        solvers: &solvers,
        files: &data.files,
        limits: data.limits,
        build_options,
        jobs: get_core_count(),
        explains_failures: false,
    })?;
    print_result(&format_each_solver(&results))?;
    Ok(get_exit_status(&results))
}
