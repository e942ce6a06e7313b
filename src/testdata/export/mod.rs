//! Packages test data in the format of an online judge.

mod destination;
mod formats;
mod zip_writer;

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
pub use destination::Destination;
pub use formats::plain::build_numbered_files;
pub use formats::{FORMATS, PackageFormat};
use itertools::Itertools;

use super::{TestFile, find_first_failing_files};
use crate::executor::{Limits, MIB};
use crate::puzzle::solvers::naive;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel;

/// The default limits of a package. Package tools limit address space rather than resident memory, so
/// under the original 64 MiB PyPy does not start, and correct programs with large unused arrays crash.
pub const PACKAGE_LIMITS: Limits = Limits { memory: 512 * MIB, ..Limits::JUDGE };

/// The files of a package: each one's relative path, separated by `/`, and its content. The inputs
/// are in the order of [`ExportData::files`].
pub type Package = Vec<(String, Vec<u8>)>;

/// The content of a package, independent of its format.
pub struct ExportData {
    /// Whether the statement guarantees that no snake starts on the exit.
    pub exit_free: bool,
    pub limits: Limits,
    /// The sample comes first.
    pub files: Vec<TestFile>,
}

impl ExportData {
    /// Appends `new_files` except for duplicates, which package checkers reject. Returns the number of
    /// duplicates.
    pub fn add_files(&mut self, new_files: Vec<TestFile>) -> usize {
        let mut known_contents: HashSet<_> = self.files.iter().map(|file| &file.cases).collect();
        let unique_flags =
            new_files.iter().map(|file| known_contents.insert(&file.cases)).collect_vec();
        let mut duplicate_count = 0;
        for (file, is_unique) in new_files.into_iter().zip(unique_flags) {
            if is_unique {
                self.files.push(file);
            } else {
                duplicate_count += 1;
            }
        }
        duplicate_count
    }

    /// Cross-checks every answer, which `astar` computed, against `naive`. Fails on a mismatch, or if
    /// `cancellation` is triggered.
    pub fn verify_answers(&self, cancellation: CancellationToken) -> Result<()> {
        let mut cases = Vec::new();
        for file in &self.files {
            cases.extend((0..file.cases.len()).map(|index| (file, index)));
        }
        let mismatches =
            parallel::map_slice(parallel::get_core_count(), &cases, |&(file, index)| {
                !cancellation.is_cancelled()
                    && naive::solve(&file.cases[index]) != file.answers[index]
            });
        ensure!(!cancellation.is_cancelled(), "interrupted");
        for ((file, index), is_mismatch) in cases.into_iter().zip(mismatches) {
            ensure!(
                !is_mismatch,
                "astar and naive disagree on case {} of {}, which is a bug in holedox",
                index + 1,
                file.name
            );
        }
        Ok(())
    }

    /// Returns, for each file, the names of the known mistakes that it is the first to reject. Fails if
    /// a mistake passes every file.
    pub fn find_rejected_mistakes(&self) -> Result<Vec<Vec<&'static str>>> {
        let mut names_by_file = vec![Vec::new(); self.files.len()];
        for (mistake, file_index) in find_first_failing_files(&self.files, self.exit_free, &|| {}) {
            let name = mistake.name;
            let Some(file_index) = file_index else {
                bail!("no file rejects {name}, which is a bug in holedox; try another --seed");
            };
            names_by_file[file_index].push(name);
        }
        Ok(names_by_file)
    }
}
