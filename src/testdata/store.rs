//! Gives uniform access to files on disk, archive members, stdin and the standard data.

use std::collections::{BTreeMap, HashSet};

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};
use walkdir::WalkDir;

use super::archive::{Archive, Member};
use super::standard::generate_standard_cases;
use crate::executor::MIB;
use crate::puzzle::format::input_text;
use crate::util::files::{FileKind, format_read_error, get_parent_directory};
use crate::util::pattern::get_regex;

/// A member is decompressed into memory, and a tiny archive can contain a huge member.
const MAX_MEMBER_SIZE: u64 = 256 * MIB;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// The source from which files are read.
#[derive(Clone)]
pub enum FileStore {
    Disk,
    Archive(Arc<Archive>),
    StandardInput,
    /// The standard file with this name, such as `vast` or `vast-x`.
    Standard(String),
}

/// How many bytes of a file to read.
#[derive(Clone, Copy)]
pub enum ReadLimit {
    /// Reads at most this many bytes from the start.
    Prefix(u64),
    /// Reads the whole file, or fails without reading if it has more than this many bytes.
    WholeFile(u64),
}

impl ReadLimit {
    /// Reads from `file` up to this limit. Fails if it yields more than `declared_size` bytes.
    pub(super) fn read_from(self, file: impl Read, declared_size: u64) -> Result<Vec<u8>> {
        let (ReadLimit::Prefix(max_size) | ReadLimit::WholeFile(max_size)) = self;
        let is_too_large = matches!(self, ReadLimit::WholeFile(_)) && declared_size > max_size;
        ensure!(!is_too_large, "the file is larger than {} MiB", max_size / MIB);
        // One extra byte is requested, as only a read past the end verifies a member's checksum.
        let mut bytes = Vec::new();
        file.take(max_size.min(declared_size.saturating_add(1))).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= declared_size,
            "the file is larger than its declared size of {declared_size} bytes"
        );
        Ok(bytes)
    }
}

/// Returns whether `path` is a zip archive, by its extension or by its signature. Problem packages
/// also use other extensions than `.zip`.
pub fn is_archive(path: &Path) -> bool {
    let has_signature = || {
        let prefix = FileStore::Disk.read(path, ReadLimit::Prefix(ZIP_SIGNATURE.len() as u64));
        prefix.is_ok_and(|prefix| prefix == ZIP_SIGNATURE)
    };
    path.is_file() && (FileKind::Zip.matches_extension(path) || has_signature())
}

impl FileStore {
    /// Returns the store of the files in the directory or archive `root`.
    pub(super) fn from_root(root: &Path) -> Result<FileStore> {
        if root.is_dir() {
            return Ok(FileStore::Disk);
        }
        let bytes = fs::read(root).with_context(|| format_read_error(root))?;
        let archive = Archive::new(root, bytes, None).with_context(|| format_read_error(root))?;
        Ok(FileStore::Archive(archive.into()))
    }

    /// Returns whether `path` is a regular file or an archive member, which can be read repeatedly.
    pub fn contains_file(&self, path: &Path) -> bool {
        match self {
            FileStore::Disk => path.is_file(),
            FileStore::Archive(archive) => {
                matches!(archive.members.get(path), Some(Member::File(_)))
            }
            FileStore::StandardInput | FileStore::Standard(_) => false,
        }
    }

    pub fn is_directory(&self, path: &Path) -> bool {
        match self {
            FileStore::Archive(archive) => archive.members.get(path) == Some(&Member::Directory),
            _ => path.is_dir(),
        }
    }

    /// Returns whether `path` is a symbolic link whose target is not below the link's directory.
    pub fn is_outward_link(&self, path: &Path) -> bool {
        let directory = get_parent_directory(path);
        match self {
            FileStore::Archive(archive) => {
                archive.resolve_links(path).is_ok_and(|target| !target.starts_with(directory))
            }
            _ if !path.is_symlink() => false,
            _ => match (path.canonicalize(), directory.canonicalize()) {
                (Ok(target), Ok(directory)) => !target.starts_with(directory),
                _ => false,
            },
        }
    }

    /// Returns the files and directories below `root`, except hidden ones, in natural order. Also
    /// returns the error message for each directory among them that cannot be read.
    pub fn list_recursively(&self, root: &Path) -> (Vec<PathBuf>, BTreeMap<PathBuf, String>) {
        let (mut paths, errors) = self.list_pruned(root, &is_hidden);
        paths.retain(|path| !is_hidden(path));
        (paths, errors)
    }

    /// Like [`FileStore::list_recursively`], but omits only what is below a path that `is_pruned`.
    pub fn list_pruned(
        &self,
        root: &Path,
        is_pruned: &dyn Fn(&Path) -> bool,
    ) -> (Vec<PathBuf>, BTreeMap<PathBuf, String>) {
        let (mut paths, errors) = match self {
            FileStore::Archive(archive) => (list_members(archive, is_pruned), BTreeMap::new()),
            _ => walk_directory(root, is_pruned),
        };
        sort_naturally(&mut paths);
        paths.dedup();
        (paths, errors)
    }

    /// Reads the regular file or archive member at `path` up to `limit`. Rejects a pipe, which might
    /// never end.
    pub fn read(&self, path: &Path, limit: ReadLimit) -> Result<Vec<u8>> {
        if let FileStore::Archive(archive) = self {
            return archive.read_member(path, limit);
        }
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "not a regular file");
        limit.read_from(File::open(path)?, metadata.len())
    }

    /// Opens `path` as a stream. Unlike [`FileStore::read`], this accepts a pipe.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Read + Send>> {
        self.create_reader(path).with_context(|| format_read_error(path))
    }

    fn create_reader(&self, path: &Path) -> Result<Box<dyn Read + Send>> {
        ensure!(!self.is_directory(path), "expected a file, found a directory");
        ensure!(
            !is_archive(path),
            "expected a file, found an archive; name one of its members, as in data.zip/1.in"
        );
        Ok(match self {
            FileStore::Disk => Box::new(File::open(path)?),
            FileStore::Archive(archive) => {
                let bytes = archive.read_member(path, ReadLimit::WholeFile(MAX_MEMBER_SIZE))?;
                Box::new(Cursor::new(bytes))
            }
            FileStore::StandardInput => Box::new(io::stdin()),
            FileStore::Standard(name) => {
                Box::new(Cursor::new(input_text(&generate_standard_cases(name)?)))
            }
        })
    }
}

/// Returns the regex that matches a number in a file name.
pub(super) fn get_number_regex() -> &'static Regex {
    get_regex(r"\d+")
}

/// Returns whether the name in `path` starts with a dot, as does the `._1.in` that macOS adds.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn list_members(archive: &Archive, is_pruned: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let paths = archive.members.keys().map(PathBuf::as_path);
    let pruned_paths: HashSet<_> = paths.clone().filter(|path| is_pruned(path)).collect();
    let is_reachable =
        |path: &&Path| !path.ancestors().skip(1).any(|ancestor| pruned_paths.contains(ancestor));
    paths.filter(is_reachable).map(PathBuf::from).collect()
}

/// Returns the paths below `root`, and an error message for each that cannot be listed. Such a
/// path may be returned twice.
fn walk_directory(
    root: &Path,
    is_pruned: &dyn Fn(&Path) -> bool,
) -> (Vec<PathBuf>, BTreeMap<PathBuf, String>) {
    let mut paths = Vec::new();
    let mut errors = BTreeMap::new();
    let mut walker = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    while let Some(result) = walker.next() {
        let error = match result {
            Ok(entry) => {
                if entry.file_type().is_dir() && is_pruned(entry.path()) {
                    walker.skip_current_dir();
                }
                paths.push(entry.into_path());
                continue;
            }
            Err(error) => error,
        };
        let path = error.path().unwrap_or(root).to_owned();

        // A dangling link is reported later, and only if it is read.
        let is_dangling_link = path.is_symlink() && !path.exists();
        if !is_dangling_link && (path == root || !is_pruned(&path)) {
            let message = match error.io_error() {
                Some(io_error) => io_error.to_string(),
                None => "symbolic links form a loop".into(),
            };
            errors.insert(path.clone(), message);
        }
        paths.push(path);
    }
    (paths, errors)
}

/// Sorts `paths` with numbers compared by value, so that `2.in` precedes `10.in`.
fn sort_naturally(paths: &mut [PathBuf]) {
    let number_regex = get_number_regex();
    let pad_number = |number: &Captures| format!("{:0>20}", &number[0]);
    paths.sort_by_cached_key(|path| {
        let padded = number_regex.replace_all(&path.to_string_lossy(), pad_number).into_owned();
        (padded, path.clone())
    });
}
