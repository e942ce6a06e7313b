//! A test file in memory, with its expected answers.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{InputFile, ValidationError, find_inputs};
use crate::puzzle::case::Case;
use crate::puzzle::format::Strictness;
use crate::puzzle::solvers::astar;
use crate::util::files::OverwriteGuard;
use crate::util::parallel;

pub struct TestFile {
    /// The short name that tables show.
    pub name: String,
    /// What the file tests. It is written into exported packages.
    pub description: &'static str,
    /// The argument with which `holedox replay` runs the file.
    pub path: PathBuf,
    pub cases: Vec<Case>,
    /// The oracle's answer to each case.
    pub answers: Vec<i32>,
}

impl TestFile {
    /// Solves `cases` with the oracle.
    pub fn new(name: String, path: PathBuf, cases: Vec<Case>) -> TestFile {
        let answers = cases.iter().map(astar::solve).collect();
        TestFile { name, description: "Added by the setter", path, cases, answers }
    }

    /// Reads `input`, and names the file by its path relative to `root`. Also returns the first error
    /// in its answer files, if any.
    ///
    /// Fails if a file is unreadable, if the input is invalid or empty, or if `exit_free` is set and a
    /// snake starts on the exit.
    pub fn read(
        input: &InputFile,
        root: &Path,
        exit_free: bool,
    ) -> Result<(TestFile, Option<ValidationError>), ValidationError> {
        let mut cases = Vec::new();
        let result = input.validate_cases(Strictness::Lenient, |case| cases.push(case.clone()));
        let answer_error = match result {
            Err(error @ (ValidationError::InvalidInput(_) | ValidationError::Unreadable(_))) => {
                return Err(error);
            }
            result => result.err(),
        };
        let reject = |reason: &str| {
            Err(ValidationError::InvalidInput(format!("{}: {reason}", input.format_name())))
        };
        if cases.is_empty() {
            return reject("the file contains no cases");
        }
        if exit_free && let Some(index) = cases.iter().position(Case::starts_on_exit) {
            let reason = "the snake starts on the exit, which --exit-free rules out";
            return reject(&format!("case {}: {reason}", index + 1));
        }
        let name = match input.path.strip_prefix(root) {
            Ok(relative_path) if !relative_path.is_empty() => relative_path.as_os_str(),
            _ => input.path.file_name().unwrap_or_default(),
        };
        let file = TestFile::new(name.to_string_lossy().into(), input.path.clone(), cases);
        Ok((file, answer_error))
    }
}

/// Reads every test file that [`find_inputs`] finds at `path`, and protects it with `guard`. Fails on
/// any [`ValidationError`], including one in an answer file.
pub fn load_test_files(
    path: &Path,
    exit_free: bool,
    guard: &mut OverwriteGuard,
    on_notice: &dyn Fn(&str),
) -> Result<Vec<TestFile>> {
    let inputs = find_inputs(path, guard, on_notice)?;
    let read_file = |input| match TestFile::read(input, path, exit_free)? {
        (file, None) => Ok(file),
        (_, Some(answer_error)) => Err(answer_error.into()),
    };
    parallel::map_slice(parallel::get_core_count(), &inputs, read_file).into_iter().collect()
}
