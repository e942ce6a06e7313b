//! Validates an input and its answer files, one case at a time.

use std::path::Path;

use anyhow::{Error, Result};

use super::InputFile;
use crate::puzzle::case::Case;
use crate::puzzle::format::{AnswerError, AnswerReader, CaseReader, ReadError, Strictness};
use crate::puzzle::solvers::{astar, naive};
use crate::util::files::format_read_error;
use crate::util::text::pluralize;

/// The reason why a test cannot be used. Each message names the file.
#[derive(Debug, thiserror::Error)]
pub enum ValidationError {
    /// The file cannot be read, so its validity is unknown.
    #[error(transparent)]
    Unreadable(#[from] Error),
    #[error("{0}")]
    InvalidInput(String),
    /// An answer file is malformed or has an incorrect answer.
    #[error("{0}")]
    WrongAnswers(String),
    /// An answer file does not belong to exactly one input.
    #[error("{0}")]
    UnpairedAnswers(String),
}

impl ValidationError {
    fn from_read_error(input_name: String, error: ReadError) -> ValidationError {
        if error.is_io() {
            return Error::new(error).context(input_name).into();
        }
        ValidationError::InvalidInput(format!("{input_name}: {error}"))
    }

    fn from_answer_error(path: &Path, error: AnswerError) -> ValidationError {
        match error {
            AnswerError::Io(error) => Error::new(error).context(format_read_error(path)).into(),
            _ => ValidationError::WrongAnswers(format!("{}: {error}", path.display())),
        }
    }
}

impl InputFile {
    /// Parses the input and its answer files with `strictness`, and checks every answer.
    ///
    /// Calls `on_case` for every valid case, even after an incorrect answer. An error in the input
    /// takes precedence over one in an answer file.
    pub fn validate_cases(
        &self,
        strictness: Strictness,
        mut on_case: impl FnMut(&Case),
    ) -> Result<(), ValidationError> {
        let mut case_reader = CaseReader::new(self.open()?, strictness);
        let mut answer_readers = Vec::new();
        for path in &self.answer_files {
            answer_readers.push((path, AnswerReader::new(self.store.open(path)?, strictness)));
        }
        let to_input_error = |error| ValidationError::from_read_error(self.format_name(), error);
        let mut case_number = 0u64;
        let mut answers_result = Ok(());
        while let Some(case) = case_reader.next_case().map_err(to_input_error)? {
            case_number += 1;
            on_case(case);
            for (path, reader) in &mut answer_readers {
                if answers_result.is_ok() {
                    answers_result = match reader.next_answer() {
                        Ok(actual) => check_answer(case, case_number, actual, path),
                        Err(error) => Err(ValidationError::from_answer_error(path, error)),
                    };
                }
            }
        }
        answers_result?;
        for (path, reader) in &mut answer_readers {
            reader.finish().map_err(|error| ValidationError::from_answer_error(path, error))?;
        }
        Ok(())
    }

    /// Fails if an answer file is incorrect. An invalid input is left for its next reader to report.
    pub fn check_answers(&self) -> Result<()> {
        if !self.is_rereadable() || self.answer_files.is_empty() {
            return Ok(());
        }
        match self.validate_cases(Strictness::Lenient, |_| {}) {
            Ok(()) | Err(ValidationError::InvalidInput(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns whether the input parses with [`Strictness::Strict`], so that a judge could use it
    /// unchanged. Returns `true` if the input cannot be read a second time.
    pub fn has_exact_layout(&self) -> bool {
        if !self.is_rereadable() {
            return true;
        }
        let Ok(source) = self.open() else { return false };
        let mut reader = CaseReader::new(source, Strictness::Strict);
        loop {
            match reader.next_case() {
                Ok(Some(_)) => {}
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    /// Returns the line to print after [`InputFile::validate_cases`] has accepted `case_count` cases.
    pub fn format_valid_message(&self, case_count: u64) -> String {
        let answers = if self.answer_files.is_empty() { "" } else { ", answers are correct" };
        format!("{}: valid, {}{answers}", self.format_name(), pluralize(case_count, "case"))
    }
}

/// Checks `actual`, which the answer file at `path` gives for `case`.
fn check_answer(
    case: &Case,
    case_number: u64,
    actual: i32,
    path: &Path,
) -> Result<(), ValidationError> {
    if actual == astar::solve(case) {
        return Ok(());
    }
    // Only the reference solver may reject an answer, in case the faster `astar` has a bug.
    let expected = naive::solve(case);
    if actual == expected {
        return Ok(());
    }
    Err(ValidationError::WrongAnswers(format!(
        "{}: case {case_number}: the file says {actual}, but the correct answer is {expected}",
        path.display()
    )))
}
