//! Finds the inputs and answer files in a directory or an archive.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::pairing::{UnpairedFile, pair_answer_files};
use super::role::{FileRole, RoleDetector};
use super::store::get_number_regex;
use super::{FileStore, InputFile, is_archive};
use crate::corpus::entries;
use crate::util::files::{OverwriteGuard, format_read_error};
use crate::util::text::pluralize;

/// The directories in which a problem package tests its validators rather than the submissions.
const VALIDATOR_TEST_DIRECTORIES: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_answer", "invalid_output", "valid_output"];

#[derive(Default)]
pub struct DiscoveredFiles {
    /// Sorted by name.
    pub inputs: Vec<InputFile>,
    /// A message for each answer file that does not belong to exactly one input.
    pub unpaired_answers: Vec<String>,
    /// The files that are not test data.
    ignored_files: Vec<PathBuf>,
}

/// Returns the inputs that [`discover_files`] finds at `path`, and also reports the unpaired answer
/// files to `on_notice`.
pub fn find_inputs(
    path: &Path,
    guard: &mut OverwriteGuard,
    on_notice: &dyn Fn(&str),
) -> Result<Vec<InputFile>> {
    let files = discover_files(path, guard, on_notice)?;
    files.report_unpaired_answers(on_notice);
    Ok(files.inputs)
}

/// Finds the test data in the directory or archive at `path`. Any other `path` is itself the input.
///
/// Protects the test data with `guard`, and reports the other files to `on_notice`. Fails if there is
/// no input.
pub fn discover_files(
    path: &Path,
    guard: &mut OverwriteGuard,
    on_notice: &dyn Fn(&str),
) -> Result<DiscoveredFiles> {
    let files = if path.is_dir() || is_archive(path) {
        DiscoveredFiles::from_root(path)?
    } else {
        DiscoveredFiles { inputs: vec![InputFile::from_path(path)?], ..DiscoveredFiles::default() }
    };
    files.report_ignored_files(path, on_notice);
    if files.inputs.is_empty() {
        files.report_unpaired_answers(on_notice);
        bail!("{} contains no input file", path.display());
    }
    for input in &files.inputs {
        for answer_file in &input.answer_files {
            guard.protect_input(answer_file)?;
        }
        guard.protect_input(&input.path)?;
    }
    Ok(files)
}

impl DiscoveredFiles {
    /// Classifies the files in the directory or archive `root`, and pairs inputs with answer files.
    pub(super) fn from_root(root: &Path) -> Result<DiscoveredFiles> {
        let store = FileStore::from_root(root)?;
        let (mut paths, errors) = store.list_recursively(root);
        if let Some((path, reason)) = errors.first_key_value() {
            bail!("{}: {reason}", format_read_error(path));
        }
        paths.retain(|path| !store.is_directory(path));
        let detector = RoleDetector::new();
        let roles = assign_roles(root, &paths, &store, &detector);

        let mut files = DiscoveredFiles::default();
        let mut answer_files = Vec::new();
        for (path, role) in paths.into_iter().zip(roles) {
            // Opening a named pipe would block forever.
            let is_special_file = path.exists() && !path.is_file();
            match role.filter(|_| !is_special_file) {
                Some(FileRole::Input) => {
                    let input = InputFile { path, answer_files: Vec::new(), store: store.clone() };
                    files.inputs.push(input);
                }
                Some(FileRole::Answers) => answer_files.push(path),
                None => files.ignored_files.push(path),
            }
        }
        for unpaired in pair_answer_files(root, &mut files.inputs, answer_files) {
            files.add_unpaired_file(unpaired, &store, &detector);
        }
        files.remove_corpus_metadata();
        Ok(files)
    }

    fn add_unpaired_file(
        &mut self,
        file: UnpairedFile,
        store: &FileStore,
        detector: &RoleDetector,
    ) {
        let reason = if let [first, second] = &file.candidate_inputs[..] {
            format!(
                "the pairing is ambiguous: the input may be {} or {}",
                first.display(),
                second.display()
            )
        } else if detector.has_non_answer_content(&file.path, store) {
            // Other programs write `.out` files too.
            self.ignored_files.push(file.path);
            return;
        } else {
            "no input was found for this answer file".into()
        };
        self.unpaired_answers.push(format!("{}: not checked: {reason}", file.path.display()));
    }

    /// Removes the `.json` file of each corpus entry from `ignored_files`, as it needs no notice.
    fn remove_corpus_metadata(&mut self) {
        let corpus_entries = self.inputs.iter().filter(|input| entries::is_entry(&input.path));
        let metadata_paths: HashSet<_> =
            corpus_entries.map(|input| input.path.with_extension("json")).collect();
        self.ignored_files.retain(|path| !metadata_paths.contains(path));
    }

    fn report_ignored_files(&self, root: &Path, on_notice: &dyn Fn(&str)) {
        if self.ignored_files.is_empty() {
            return;
        }
        let count = pluralize(self.ignored_files.len(), "file");
        let names = self
            .ignored_files
            .iter()
            .map(|path| path.strip_prefix(root).unwrap_or(path).display())
            .join(", ");
        on_notice(&format!("Not used as test data, {count} of {}: {names}", root.display()));
    }

    fn report_unpaired_answers(&self, on_notice: &dyn Fn(&str)) {
        for message in &self.unpaired_answers {
            on_notice(message);
        }
    }
}

/// Returns the role of each of `paths`, which are below `root`.
///
/// A file with no detectable role, such as an empty or corrupt one, gets the role of the files whose
/// paths differ from its own only in numbers.
fn assign_roles(
    root: &Path,
    paths: &[PathBuf],
    store: &FileStore,
    detector: &RoleDetector,
) -> Vec<Option<FileRole>> {
    let number_regex = get_number_regex();
    let mask_numbers =
        |path: &Path| number_regex.replace_all(&path.to_string_lossy(), "0").into_owned();

    let mut roles = Vec::new();
    let mut roles_by_masked_path = HashMap::new();
    for path in paths {
        let role =
            if is_validator_test(root, path) { None } else { detector.detect_role(path, store) };
        if let Some(role) = role {
            roles_by_masked_path.insert(mask_numbers(path), role);
        }
        roles.push(role);
    }
    for (path, role) in paths.iter().zip(&mut roles) {
        if role.is_none() {
            *role = roles_by_masked_path.get(&mask_numbers(path)).copied();
        }
    }
    roles
}

fn is_validator_test(root: &Path, path: &Path) -> bool {
    let mut components = path.iter().skip(root.iter().count());
    components.any(|component| VALIDATOR_TEST_DIRECTORIES.iter().any(|name| component == *name))
}
