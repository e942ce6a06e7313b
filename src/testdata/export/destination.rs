//! Writes a package to a directory or a zip archive, either completely or not at all.

use std::collections::HashMap;
use std::fs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::zip_writer::build_archive;
use super::{Package, PackageFormat};
use crate::executor::MIB;
use crate::puzzle::format::split_output_lines;
use crate::testdata::input_file::find_sibling_answer_files;
use crate::testdata::{DiscoveredFiles, FileStore, ReadLimit};
use crate::util::files::{
    FileKind, OutputFormat, OverwriteGuard, format_write_error, get_parent_directory, resolve_path,
};

const MAX_ANSWER_FILE_SIZE: u64 = 256 * MIB;

const ZIP_FORMAT: OutputFormat = OutputFormat {
    description: "a zip archive",
    matches_prefix: |text| text.starts_with("PK\x03\x04"),
};

/// The directory or zip archive that a package is written to.
pub struct Destination {
    /// The path as the user gave it.
    path: PathBuf,
    resolved_path: PathBuf,
    is_archive: bool,
    /// The top-level directory within an archive, with its trailing `/`. Empty if there is none.
    member_prefix: String,
    /// Whether files in an existing directory may be replaced.
    force: bool,
}

impl Destination {
    /// Checks that `path` suits `format`, so that errors show before the data is generated. Unless
    /// `force` is set, `path` must be missing or an empty directory.
    pub fn new(path: &Path, format: &PackageFormat, force: bool) -> Result<Destination> {
        let resolved_path = resolve_path(path).with_context(|| format_write_error(path))?;
        let is_archive = FileKind::Zip.matches_extension(path);
        if resolved_path.exists() {
            let mismatch = if is_archive {
                "expected a zip archive, found a directory"
            } else {
                "expected a directory, found a file"
            };
            ensure!(resolved_path.is_dir() != is_archive, "{}: {mismatch}", path.display());
            let is_empty_directory =
                resolved_path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            ensure!(
                force || is_empty_directory,
                "{} already exists; --force replaces the files that the package has",
                path.display()
            );
        }

        let name = if is_archive { path.file_stem() } else { resolved_path.file_name() };
        let name = name.unwrap_or_default().to_string_lossy();
        let has_root_directory = is_archive && format.archive_has_root_directory;
        if has_root_directory || (!is_archive && format.directory_is_problem_name) {
            ensure!(
                is_valid_problem_name(&name),
                "{name:?} becomes the problem name, which may contain only a-z and 0-9; try -o holedox{}",
                if is_archive { ".zip" } else { "" }
            );
        }
        let member_prefix = if has_root_directory { format!("{name}/") } else { String::new() };
        Ok(Destination { path: path.into(), resolved_path, is_archive, member_prefix, force })
    }

    /// Checks that the directory `path` can take the files `1.in` to `file_count.out` without
    /// replacing any file, or pairing a new input with an old answer file such as `1.ans`.
    pub fn for_numbered_files(path: &Path, file_count: u64) -> Result<Destination> {
        let resolved_path = resolve_path(path).with_context(|| format_write_error(path))?;
        if resolved_path.exists() {
            for entry in resolved_path.read_dir().with_context(|| format_write_error(path))? {
                let old_file = path.join(entry?.file_name());
                let number = old_file.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
                let is_test_file = [FileKind::Input, FileKind::Answers]
                    .iter()
                    .any(|kind| kind.matches_extension(&old_file));
                ensure!(
                    !is_test_file
                        || number.is_none_or(|number| !(1..=file_count).contains(&number)),
                    "{} already exists; choose another directory, or remove the file first",
                    old_file.display()
                );
            }
        }
        let is_archive = FileKind::Zip.matches_extension(path) && !resolved_path.exists();
        let member_prefix = String::new();
        Ok(Destination {
            path: path.into(),
            resolved_path,
            is_archive,
            member_prefix,
            force: false,
        })
    }

    /// Returns the path by which commands read the file `name` of the written package.
    pub fn get_member_path(&self, name: &str) -> PathBuf {
        self.path.join(&self.member_prefix).join(name)
    }

    /// Writes `package`, replacing only files that `guard` permits. An existing directory or archive
    /// keeps its other files.
    pub fn write_package(&self, package: &Package, guard: &mut OverwriteGuard) -> Result<()> {
        let exists = self.resolved_path.exists();
        if self.is_archive && exists {
            let output = guard.create_output(&self.path, &ZIP_FORMAT)?;
            let archive = self.merge_with_archive(package);
            return output
                .write_and_commit(&archive.with_context(|| format_write_error(&self.path))?);
        }
        let result = if self.is_archive {
            self.create_atomically(|path| {
                Ok(fs::write(path, build_archive(package, &self.member_prefix, &[])?)?)
            })
        } else if exists {
            self.merge_into_directory(package, guard)
        } else {
            self.create_atomically(|path| write_files(package, path))
        };
        result.with_context(|| format_write_error(&self.path))
    }

    /// Calls `write` with a temporary path, and then renames the result to the destination. Missing
    /// parent directories are staged too, so that a single rename creates everything.
    fn create_atomically(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let missing_paths = self.resolved_path.ancestors().take_while(|path| !path.exists());
        let outermost_missing = missing_paths.last().unwrap_or(&self.resolved_path);
        let existing_parent = get_parent_directory(outermost_missing);
        let staging_directory = tempfile::tempdir_in(existing_parent)?;
        let get_staged_path = |path: &Path| -> Result<PathBuf> {
            Ok(staging_directory.path().join(path.strip_prefix(existing_parent)?))
        };
        let staged_path = get_staged_path(&self.resolved_path)?;
        fs::create_dir_all(get_parent_directory(&staged_path))?;
        write(&staged_path)?;
        Ok(fs::rename(get_staged_path(outermost_missing)?, outermost_missing)?)
    }

    /// Returns the existing archive with the files of `package` added or replaced.
    fn merge_with_archive(&self, package: &Package) -> Result<Vec<u8>> {
        let old_archive = fs::read(&self.resolved_path)?;
        if !old_archive.is_empty() {
            self.ensure_no_stale_answers(package)?;
        }
        build_archive(package, &self.member_prefix, &old_archive)
    }

    /// Writes `package` into the existing directory. All files are staged first, so that a full disk
    /// leaves the directory unchanged.
    fn merge_into_directory(&self, package: &Package, guard: &mut OverwriteGuard) -> Result<()> {
        self.ensure_no_stale_answers(package)?;
        let staging_directory = tempfile::tempdir_in(&self.resolved_path)?;
        write_files(package, staging_directory.path())?;
        for (name, _) in package {
            let target = self.resolved_path.join(name);
            let has_type_conflict =
                target.is_dir() || target.ancestors().skip(1).any(Path::is_file);
            ensure!(!has_type_conflict, "{name} is a directory, or one of its parents is a file");
            if let Some(old_file) = guard.claim_output(&target).with_context(|| name.clone())? {
                ensure!(self.force, "{name} already exists");
                let permissions = old_file.metadata()?.permissions();
                fs::set_permissions(staging_directory.path().join(name), permissions)?;
            }
        }
        for (name, _) in package {
            let target = self.resolved_path.join(name);
            fs::create_dir_all(get_parent_directory(&target))?;
            fs::rename(staging_directory.path().join(name), &target)?;
        }
        Ok(())
    }

    /// Fails if an input of `package` has an existing answer file that the package does not replace, and
    /// that would contradict the new input.
    fn ensure_no_stale_answers(&self, package: &Package) -> Result<()> {
        let store = FileStore::from_root(&self.path)?;
        // A directory that cannot be searched does not prevent the export.
        let old_inputs = DiscoveredFiles::from_root(&self.path).unwrap_or_default().inputs;
        let old_answer_files: HashMap<_, _> =
            old_inputs.into_iter().map(|input| (input.path, input.answer_files)).collect();
        // Two paths may be the same file, through a link or on a case-insensitive file system.
        let resolve = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let mut stale_files = Vec::new();
        for (name, answers) in package {
            let new_file = self.get_member_path(name);
            if !FileKind::Answers.matches_extension(&new_file) {
                continue;
            }
            let input_path = new_file.with_extension("in");
            let mut old_files = find_sibling_answer_files(&input_path, &store);
            old_files.extend(old_answer_files.get(&input_path).into_iter().flatten().cloned());
            let is_correct = |path: &Path| {
                let content = store.read(path, ReadLimit::Prefix(MAX_ANSWER_FILE_SIZE));
                content.is_ok_and(|content| {
                    split_output_lines(&content).eq(split_output_lines(answers))
                })
            };
            old_files.retain(|path| resolve(path) != resolve(&new_file) && !is_correct(path));
            stale_files.extend(old_files.into_iter().unique());
        }
        ensure!(
            stale_files.is_empty(),
            "old answer files would contradict the new inputs; move or remove them first: {}",
            stale_files.iter().map(|path| path.display()).format(", ")
        );
        Ok(())
    }
}

fn is_valid_problem_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

fn write_files(package: &Package, directory: &Path) -> Result<()> {
    for (name, content) in package {
        let path = directory.join(name);
        fs::create_dir_all(get_parent_directory(&path))?;
        fs::write(&path, content)?;
    }
    Ok(())
}
