//! One fuzzing run and its reports, which `fuzz` and `replay` share.

use std::ffi::OsString;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::github::{StdoutFormat, publish_annotations};
use super::options::{SanitizedBuildArgs, parse_duration};
use super::progress::{ProgressOptions, ProgressReporter};
use super::signals::{INTERRUPTION, install_signal_handlers, is_interrupted};
use super::solver_args::SolverArgs;
use super::status::ExitStatus;
use super::terminal;
use crate::executor::Executor;
use crate::fuzz::{
    self, Batches, FuzzOptions, FuzzOutcome, FuzzSummary, TimeBudget, UndecidedReason,
};
use crate::grading::solver::SolverSpec;
use crate::puzzle::solvers::{astar, naive};
use crate::report::command::flags::format_holedox_command;
use crate::report::command::github::Annotation;
use crate::report::command::{
    ReplayContext, RunInfo, create_junit_file, format_json, format_junit, format_summary,
};
use crate::report::{Detail, format_finding};
use crate::toolchain::Language;
use crate::triage::TriageOptions;
use crate::util::files::{AtomicFile, OverwriteGuard, as_argument};
use crate::util::parallel::get_core_count;

/// More workers only slow each other down, which delays the end of the last runs.
const MAX_JOBS_PER_CORE: NonZeroUsize = NonZeroUsize::new(2).unwrap();

#[derive(clap::Args)]
#[command(next_help_heading = "Findings")]
pub struct ReportArgs {
    /// Time budget for shrinking each finding [default: 20s; less if each run is slow]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    shrink_time: Option<Duration>,
    /// Also print the evidence, the route, the build command, the coverage and all of stderr
    #[arg(long)]
    verbose: bool,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl ReportArgs {
    pub fn get_stdout_format(&self) -> StdoutFormat {
        if self.json { StdoutFormat::Data } else { StdoutFormat::Text }
    }
}

pub struct Session<'a> {
    pub solver: &'a SolverArgs,
    pub build: &'a SanitizedBuildArgs,
    pub report: &'a ReportArgs,
    pub options: FuzzOptions,
    /// The input files, which no output may overwrite.
    pub input_paths: Vec<PathBuf>,
    pub corpus: Option<&'a Path>,
    pub seed: Option<u64>,
    /// Whether `seed` was chosen at random, so that repeating the command needs `--seed`.
    pub is_seed_random: bool,
    /// The number of new cases that will run, if it is known.
    pub new_case_count: Option<u64>,
}

impl Session<'_> {
    /// Runs `batches` and writes the reports. An error in place of the batches is reported as undecided.
    pub fn run_and_report(self, batches: Result<Batches>) -> Result<ExitStatus> {
        Ok(self.run_and_summarize(batches)?.0)
    }

    /// Like [`Session::run_and_report`], but also returns the summary.
    pub fn run_and_summarize(self, batches: Result<Batches>) -> Result<(ExitStatus, FuzzSummary)> {
        install_signal_handlers()?;
        // It is created first, so that a bad path does not waste a whole run.
        let junit_file = self.create_junit_file()?;
        let mut info = self.create_run_info();
        let mut replay = self.create_replay_context();
        let summary = batches
            .and_then(|batches| self.run_search(batches, &mut info, &mut replay))
            .unwrap_or_else(summarize_error);

        let write_junit = |file: AtomicFile| {
            file.write_and_commit(format_junit(&info, &summary, &replay)?.as_bytes())
        };
        let junit_result = terminal::ignore_broken_pipe(junit_file.map_or(Ok(()), write_junit));
        let print_result = self.print_summary(&info, &summary, &replay);
        let output_result = junit_result.and(print_result).inspect_err(terminal::print_error);

        self.annotate_findings(&summary, &replay);

        let status = match summary.outcome() {
            // An output error must not hide a finding.
            FuzzOutcome::Failed => ExitStatus::Failure,
            FuzzOutcome::Passed if output_result.is_ok() => ExitStatus::Success,
            FuzzOutcome::Passed => ExitStatus::Error,
            // That error has been printed, and there is nothing to add.
            FuzzOutcome::Undecided(UndecidedReason::Unreadable(_))
                if summary.statistics.case_count() == 0 =>
            {
                ExitStatus::Error
            }
            FuzzOutcome::Undecided(reason) => {
                terminal::print_error(&anyhow!(reason));
                ExitStatus::Error
            }
        };
        Ok((status, summary))
    }

    fn annotate_findings(&self, summary: &FuzzSummary, replay: &ReplayContext) {
        let annotations = summary.findings.iter().map(|finding| {
            let report = format_finding(finding, &replay.get_replay_info(finding), Detail::Short);
            Annotation::from_finding(finding, report, self.solver.to_specs()[0].get_source_file())
        });
        publish_annotations(annotations, self.report.get_stdout_format());
    }

    /// Builds the solvers and runs `batches`. It adds the build's details to `info`, and the paths of
    /// saved findings to `replay`.
    fn run_search(
        &self,
        batches: Batches,
        info: &mut RunInfo,
        replay: &mut ReplayContext,
    ) -> Result<FuzzSummary> {
        let executors = self.solver.build_solvers(self.build)?;
        let executors: Vec<&dyn Executor> =
            executors.iter().map(|executor| &**executor as _).collect();
        let is_self_test = self.solver.is_self_test();
        let triage = TriageOptions {
            oracle: if is_self_test { naive::solve } else { astar::solve },
            is_builtin_solver: is_self_test,
            shrink_time: self.report.shrink_time,
            jobs: self.options.triage.jobs.min(get_core_count().saturating_mul(MAX_JOBS_PER_CORE)),
            ..self.options.triage
        };
        let options = FuzzOptions { triage, limits: info.limits, ..self.options };
        let progress_options = ProgressOptions {
            detail: (!self.report.json).then(|| self.get_detail()),
            corpus: self.corpus,
            new_case_count: self.new_case_count,
            search_time: match options.budget {
                TimeBudget::Soft(time) | TimeBudget::Hard(time) => Some(time),
                TimeBudget::Unlimited => None,
            },
        };

        let mut reporter = ProgressReporter::new(progress_options, replay);
        let summary =
            fuzz::run_batches(&executors, batches, &options, INTERRUPTION, &mut |event| {
                reporter.handle_event(event)
            });
        reporter.finish_run(&summary);

        info.build_command = executors[0].build_command().map(String::from);
        info.sanitizer_error = executors[0].sanitizer_error().map(String::from);
        info.judge_requirement = executors[0].judge_requirement().map(String::from);
        Ok(summary)
    }

    fn print_summary(
        &self,
        info: &RunInfo,
        summary: &FuzzSummary,
        replay: &ReplayContext,
    ) -> Result<()> {
        if self.report.json {
            return terminal::print_result(&format_json(info, summary, replay));
        }
        let is_undecided = matches!(summary.outcome(), FuzzOutcome::Undecided(_));
        if is_undecided && summary.statistics.case_count() == 0 {
            return Ok(());
        }
        terminal::print_result(&format_summary(info, summary, self.get_detail()))
    }

    fn get_detail(&self) -> Detail {
        if self.report.verbose { Detail::Verbose } else { Detail::Short }
    }

    fn create_junit_file(&self) -> Result<Option<AtomicFile>> {
        let mut guard = OverwriteGuard::default();
        for path in self.solver.list_files().iter().chain(&self.input_paths) {
            guard.protect_input(path)?;
        }
        self.report.junit.as_ref().map(|path| create_junit_file(path, &mut guard)).transpose()
    }

    fn create_run_info(&self) -> RunInfo {
        RunInfo {
            solvers: self.solver.to_specs().iter().map(SolverSpec::name).collect(),
            seed: self.seed,
            new_case_count: self.new_case_count,
            limits: self.build.get_limits(),
            build_command: None,
            sanitizer_error: None,
            judge_requirement: None,
            fix_command: self.format_fix_command(),
        }
    }

    /// Returns the `fix` command for the solver, if it is a source file.
    fn format_fix_command(&self) -> Option<String> {
        let [SolverSpec::File(source)] = &self.solver.to_specs()[..] else { return None };
        Language::from_path(source)?;
        let mut arguments = vec!["fix".into(), as_argument(source)];
        if self.options.triage.exit_free {
            arguments.push("--exit-free".into());
        }
        arguments.extend(self.build.to_arguments());
        Some(format_holedox_command(arguments))
    }

    fn create_replay_context(&self) -> ReplayContext {
        let mut original_command: Vec<OsString> = std::env::args_os().collect();
        if self.is_seed_random
            && let Some(seed) = self.seed
        {
            // The flag goes right after the subcommand, so that it comes before any `--`.
            original_command.splice(2..2, ["--seed".into(), seed.to_string().into()]);
        }
        ReplayContext {
            program: original_command[0].clone(),
            options: self.build.to_arguments(),
            solver: self.solver.to_arguments(),
            original_command,
            has_corpus: self.corpus.is_some(),
            ..ReplayContext::default()
        }
    }
}

/// Returns the summary of a run that `error` prevented.
fn summarize_error(error: anyhow::Error) -> FuzzSummary {
    let reason = if is_interrupted() {
        UndecidedReason::Interrupted
    } else {
        UndecidedReason::ExecutionFailed(format!("{error:#}"))
    };
    FuzzSummary { undecided_reason: Some(reason), ..FuzzSummary::default() }
}
