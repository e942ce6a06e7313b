//! Builds solvers, runs them on test files, and explains their failures.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::cause::find_failure_cause;
use super::flags::distribute_flags;
use super::results::{FailureCause, FirstFailure, GradingOutcome, GradingResults, SolverResult};
use super::solver::SolverSpec;
use crate::executor::{ExecutionError, Executor, Limits};
use crate::judge::suite::{FileResult, TestSuiteRunner};
use crate::testdata::TestFile;
use crate::toolchain::BuildOptions;
use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;
use crate::util::parallel::map_slice;
use crate::util::text::pluralize;

/// The answers to many more cases would exceed the output limit.
const MAX_CASES_PER_FILE: usize = 200_000;

#[derive(Clone, Copy)]
pub enum GradingStage {
    Building,
    Judging,
    Explaining,
}

/// Progress, for a progress bar.
pub enum GradingEvent {
    StageStarted { stage: GradingStage, step_count: usize },
    StepFinished,
}

pub struct Grader<'a> {
    pub limits: Limits,
    pub build_options: BuildOptions,
    pub jobs: NonZeroUsize,
    pub cancellation: CancellationToken<'a>,
    pub on_event: &'a (dyn Fn(GradingEvent) + Sync),
}

impl Grader<'_> {
    /// Builds each of `solvers` and runs it on each of `files`. An error that concerns one solver
    /// becomes that solver's outcome, and does not affect the others.
    pub fn grade_solvers<'a>(
        &self,
        solvers: &'a [SolverSpec],
        files: &'a [TestFile],
    ) -> Result<GradingResults<'a>> {
        let _span = enter_span!("grade", solver_count = solvers.len(), file_count = files.len());
        for file in files {
            ensure!(
                file.cases.len() <= MAX_CASES_PER_FILE,
                "{} has more than {}; use replay for this file",
                file.path.display(),
                pluralize(MAX_CASES_PER_FILE, "case")
            );
        }

        let builds =
            solvers.iter().zip(distribute_flags(solvers, &self.build_options)?).collect_vec();
        self.start_stage(GradingStage::Building, builds.len());
        let build_results = map_slice(self.jobs, &builds, |(solver, options)| {
            let result = solver.build(options, self.cancellation);
            (self.on_event)(GradingEvent::StepFinished);
            result
        });

        let executors =
            build_results.iter().flatten().map(|executor| &**executor as _).collect_vec();
        let mut run_results = self.run_executors(&executors, files).into_iter();
        ensure!(!self.cancellation.is_cancelled(), "interrupted");

        let mut rows = Vec::new();
        for ((solver, build_options), build_result) in builds.into_iter().zip(build_results) {
            let (executor, result) = match build_result {
                Ok(executor) => {
                    let result = run_results.next().expect("each built solver has a result");
                    (Some(executor), result.map_err(Into::into))
                }
                Err(error) => (None, Err(error)),
            };
            let outcome = to_outcome(solver, result);
            rows.push(SolverResult { solver, build_options, executor, outcome, cause: None });
        }
        Ok(GradingResults { files, limits: self.limits, rows })
    }

    /// Sets the cause of each row of `results` that fails a file.
    pub fn explain_failures(&self, results: &mut GradingResults) -> Result<()> {
        let _span = enter_span!("explain");
        self.start_stage(GradingStage::Explaining, results.rows.len());
        let explain_row = |row: &SolverResult| {
            let failure = results.find_first_failure(row).filter(FirstFailure::is_replayable)?;
            let cause = find_failure_cause(row, failure.file, self.limits, self.cancellation);
            Some(cause.unwrap_or_else(|error| FailureCause {
                mistake: None,
                summary: None,
                report: format!("There is no report: {error:#}"),
            }))
        };
        let causes = map_slice(self.jobs, &results.rows, |row| {
            let cause = explain_row(row);
            (self.on_event)(GradingEvent::StepFinished);
            cause
        });
        ensure!(!self.cancellation.is_cancelled(), "interrupted");
        for (row, cause) in results.rows.iter_mut().zip(causes) {
            row.cause = cause;
        }
        Ok(())
    }

    fn run_executors(
        &self,
        executors: &[&dyn Executor],
        files: &[TestFile],
    ) -> Vec<Result<Vec<FileResult>, ExecutionError>> {
        self.start_stage(GradingStage::Judging, executors.len() * files.len());
        let on_result = &|| (self.on_event)(GradingEvent::StepFinished);
        let tests = files.iter().map(|file| (&file.cases[..], &file.answers[..])).collect_vec();
        let Grader { limits, jobs, cancellation, .. } = *self;
        TestSuiteRunner { tests: &tests, limits, jobs, cancellation, on_result }
            .run_solvers(executors)
    }

    fn start_stage(&self, stage: GradingStage, step_count: usize) {
        (self.on_event)(GradingEvent::StageStarted { stage, step_count });
    }
}

fn to_outcome(solver: &SolverSpec, result: Result<Vec<FileResult>>) -> GradingOutcome {
    if let SolverSpec::Missing { reason, .. } = solver {
        return GradingOutcome::Missing(reason.clone());
    }
    match result.map_err(anyhow::Error::downcast) {
        Ok(file_results) => GradingOutcome::Judged(file_results),
        Err(Ok(compile_error)) => GradingOutcome::CompileError(compile_error),
        Err(Err(error)) => GradingOutcome::Undecided(format!("{error:#}")),
    }
}
