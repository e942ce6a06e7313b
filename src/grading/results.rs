//! The results of grading.

use std::time::Duration;

use super::solver::SolverSpec;
use crate::diagnosis::Mistake;
use crate::executor::{DENIED_ACCESS_NOTE, Executor, Limits};
use crate::fuzz::stored::MAX_CASES_PER_RUN;
use crate::judge::Verdict;
use crate::judge::suite::FileResult;
use crate::report::command::flags::{SolverFlags, format_holedox_command};
use crate::testdata::TestFile;
use crate::toolchain::{BuildOptions, CompileError};
use crate::util::files::as_argument;

pub struct GradingResults<'a> {
    pub files: &'a [TestFile],
    pub limits: Limits,
    pub rows: Vec<SolverResult<'a>>,
}

pub struct SolverResult<'a> {
    pub solver: &'a SolverSpec,
    pub build_options: BuildOptions,
    /// `None` if the solver could not be built.
    pub executor: Option<Box<dyn Executor + Send>>,
    pub outcome: GradingOutcome,
    /// Set by [`super::Grader::explain_failures`].
    pub cause: Option<FailureCause>,
}

pub enum GradingOutcome {
    /// The solver ran. Holds its result on each file.
    Judged(Vec<FileResult>),
    CompileError(CompileError),
    /// The student submitted no program. Holds the explanation.
    Missing(String),
    /// An error that is not the solver's, such as a missing compiler.
    Undecided(String),
}

/// Why a solver fails a file.
pub struct FailureCause {
    pub mistake: Option<&'static Mistake>,
    /// The known mistake or the diagnostic, on one line.
    pub summary: Option<String>,
    /// The full report, without colours.
    pub report: String,
}

/// The verdict of a solver, on one file or on all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Accepted,
    Rejected(Verdict),
    CompileError,
    Missing,
    Undecided,
}

impl Grade {
    pub fn from_file_result(result: &FileResult) -> Grade {
        result.verdict.map_or(Grade::Accepted, Grade::Rejected)
    }

    pub fn name(self) -> &'static str {
        match self {
            Grade::Accepted => "accepted",
            Grade::Rejected(verdict) => verdict.name(),
            Grade::CompileError => "compile-error",
            Grade::Missing => "missing",
            Grade::Undecided => "undecided",
        }
    }
}

impl SolverResult<'_> {
    /// Returns the result on each file, or an empty slice if the solver did not run.
    pub fn file_results(&self) -> &[FileResult] {
        match &self.outcome {
            GradingOutcome::Judged(results) => results,
            _ => &[],
        }
    }

    /// Returns why the solver did not run, if it did not.
    pub fn describe_error(&self) -> Option<String> {
        match &self.outcome {
            GradingOutcome::Judged(_) => None,
            GradingOutcome::CompileError(error) => Some(error.to_string()),
            GradingOutcome::Missing(reason) | GradingOutcome::Undecided(reason) => {
                Some(reason.clone())
            }
        }
    }

    pub fn grade(&self) -> Grade {
        match &self.outcome {
            GradingOutcome::Judged(results) => {
                let first_verdict = results.iter().find_map(|result| result.verdict);
                first_verdict.map_or(Grade::Accepted, Grade::Rejected)
            }
            GradingOutcome::CompileError(_) => Grade::CompileError,
            GradingOutcome::Missing(_) => Grade::Missing,
            GradingOutcome::Undecided(_) => Grade::Undecided,
        }
    }

    /// Returns whether the solver or its compiler failed with an access that the sandbox denied.
    pub fn is_access_denied(&self) -> bool {
        self.file_results().iter().any(|result| result.is_access_denied)
            || self.describe_error().is_some_and(|error| error.ends_with(DENIED_ACCESS_NOTE))
    }

    pub fn count_passed_files(&self) -> usize {
        self.file_results().iter().filter(|result| result.verdict.is_none()).count()
    }

    pub fn get_max_time(&self) -> Option<Duration> {
        self.file_results().iter().map(|result| result.time).max()
    }

    pub fn get_peak_memory(&self) -> Option<u64> {
        self.file_results().iter().filter_map(|result| result.peak_memory).max()
    }
}

/// The first file that a solver fails, which determines its verdict.
pub struct FirstFailure<'a> {
    pub file: &'a TestFile,
    pub result: &'a FileResult,
}

impl FirstFailure<'_> {
    /// Returns whether `replay` would show this failure. It splits a very long file, whose time and
    /// memory as a whole it therefore does not check.
    pub fn is_replayable(&self) -> bool {
        self.file.cases.len() <= MAX_CASES_PER_RUN
            || !self.result.verdict.is_some_and(Verdict::is_resource_limit)
    }
}

impl GradingResults<'_> {
    pub fn find_first_failure<'a>(&'a self, row: &'a SolverResult) -> Option<FirstFailure<'a>> {
        let mut results = self.files.iter().zip(row.file_results());
        let (file, result) = results.find(|(_, result)| result.verdict.is_some())?;
        Some(FirstFailure { file, result })
    }

    /// Returns the command that explains the first failure of `row`, if a command can reproduce it.
    pub fn format_replay_command(&self, row: &SolverResult) -> Option<String> {
        let failure = self.find_first_failure(row).filter(FirstFailure::is_replayable)?;
        if let SolverSpec::Submission(submission) = row.solver
            && !submission.is_buildable_from_path()
        {
            return None;
        }
        // These are not the user's own flags: a package has its own limits, and each language of a
        // class its own compiler flags.
        let flags = SolverFlags::from_settings(self.limits, &row.build_options);
        let mut arguments = vec!["replay".into(), as_argument(&failure.file.path)];
        arguments.extend(flags.to_arguments());
        arguments.extend(row.solver.to_arguments());
        Some(format_holedox_command(arguments))
    }
}
