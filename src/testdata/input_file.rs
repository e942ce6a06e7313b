//! An input file and its answer files, in any [`FileStore`].

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::role::{FileRole, RoleDetector};
use super::standard::PATH_PREFIX;
use super::{FileStore, is_archive};
use crate::util::text::format_input_name;

/// The extensions of the answer files that [`InputFile::from_path`] looks for next to an input.
const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];

/// The location of an input and of its answer files. Their content is read on demand.
pub struct InputFile {
    /// An archive member has the path that it would have if the archive were a directory.
    pub path: PathBuf,
    pub answer_files: Vec<PathBuf>,
    pub(super) store: FileStore,
}

/// Returns `vast` for the `path` `standard:vast`, unless a file with that path exists.
pub fn parse_standard_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(PATH_PREFIX).filter(|_| !path.exists())
}

impl InputFile {
    /// Locates the input at `path`: a file, an archive member such as `data.zip/1.in`, a standard
    /// file, or `-` for stdin.
    pub fn from_path(path: &Path) -> Result<InputFile> {
        let store = select_store(path)?;
        let answer_files = find_sibling_answer_files(path, &store);
        Ok(InputFile { path: path.into(), answer_files, store })
    }

    /// Returns the name that messages use for the input.
    pub fn format_name(&self) -> String {
        format_input_name(&self.path)
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        self.store.open(&self.path)
    }

    /// Returns whether the input is a regular file or an archive member. A pipe can be read only once.
    pub(super) fn is_rereadable(&self) -> bool {
        self.store.contains_file(&self.path)
    }
}

fn select_store(path: &Path) -> Result<FileStore> {
    if let Some(archive_path) = path.ancestors().skip(1).find(|ancestor| is_archive(ancestor)) {
        FileStore::from_root(archive_path)
    } else if path == "-" {
        Ok(FileStore::StandardInput)
    } else if let Some(name) = parse_standard_name(path) {
        Ok(FileStore::Standard(name.into()))
    } else {
        Ok(FileStore::Disk)
    }
}

/// Returns the answer files whose path differs from `input_path` only in the extension.
pub(super) fn find_sibling_answer_files(input_path: &Path, store: &FileStore) -> Vec<PathBuf> {
    let detector = RoleDetector::new();
    let mut answer_files = Vec::new();
    for extension in ANSWER_EXTENSIONS {
        // Only one spelling is used: on a case-insensitive file system, both name the same file.
        let candidates = [
            input_path.with_extension(extension),
            input_path.with_extension(extension.to_uppercase()),
        ];
        let sibling =
            candidates.into_iter().find(|path| path != input_path && store.contains_file(path));
        if let Some(path) = sibling
            && detector.detect_role(&path, store) == Some(FileRole::Answers)
        {
            answer_files.push(path);
        }
    }
    answer_files
}
