//! Runs the grader with a progress bar, for `judge` and `export`.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};

use super::sandbox::check_sandbox;
use super::signals::INTERRUPTION;
use super::status::ExitStatus;
use super::terminal::{create_progress_bar, print_error};
use crate::executor::Limits;
use crate::grading::solver::SolverSpec;
use crate::grading::{Grade, Grader, GradingEvent, GradingOutcome, GradingResults, GradingStage};
use crate::testdata::TestFile;
use crate::toolchain::BuildOptions;

#[derive(Clone)]
pub struct GradingRequest<'a> {
    pub solvers: &'a [SolverSpec],
    pub files: &'a [TestFile],
    pub limits: Limits,
    pub build_options: BuildOptions,
    pub jobs: NonZeroUsize,
    /// Whether to find the cause of each failure too.
    pub explains_failures: bool,
}

/// Grades the solvers of `request`, and prints an error for each that could not be judged.
pub fn run_grader(request: GradingRequest) -> Result<GradingResults> {
    let GradingRequest { solvers, files, limits, build_options, jobs, explains_failures } = request;
    check_sandbox(solvers, &build_options)?;
    let bar = create_progress_bar(Some(0));
    let on_event = &|event| match event {
        GradingEvent::StepFinished => bar.inc(1),
        GradingEvent::StageStarted { stage, step_count } => {
            bar.set_length(step_count as u64);
            bar.set_position(0);
            bar.set_message(describe_stage(stage));
        }
    };
    let grader = Grader { limits, build_options, jobs, cancellation: INTERRUPTION, on_event };
    let mut results = grader.grade_solvers(solvers, files)?;
    for row in &results.rows {
        if let GradingOutcome::Undecided(reason) = &row.outcome {
            bar.suspend(|| print_error(&anyhow!("{} was not judged: {reason}", row.solver.name())));
        }
    }
    if explains_failures {
        grader.explain_failures(&mut results)?;
    }
    Ok(results)
}

fn describe_stage(stage: GradingStage) -> &'static str {
    match stage {
        GradingStage::Building => "building",
        GradingStage::Judging => "judging",
        GradingStage::Explaining => "finding the causes",
    }
}

pub fn get_exit_status(results: &GradingResults) -> ExitStatus {
    let statuses = results.rows.iter().map(|row| match row.grade() {
        Grade::Accepted => ExitStatus::Success,
        Grade::Undecided => ExitStatus::Error,
        Grade::Rejected(_) | Grade::CompileError | Grade::Missing => ExitStatus::Failure,
    });
    statuses.max().unwrap_or(ExitStatus::Success)
}
