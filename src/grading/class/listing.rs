//! Reads the files of a class into memory, as if each archive were a directory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::layout::is_unmistakable_name;
use super::source_info::SourceInfo;
use crate::executor::MIB;
use crate::testdata::{Archive, FileStore, ReadLimit};
use crate::util::files::{FileKind, OverwriteGuard, format_read_error};

/// The limit for one archive, and for all archives of a class together.
const MAX_UNPACKED_SIZE: u64 = 1024 * MIB;
const MAX_SOURCE_SIZE: u64 = 16 * MIB;
/// The limit on archives within archives, below the class's own.
const MAX_ARCHIVE_DEPTH: u32 = 3;
/// Tools fill these directories with sources that are not the student's.
#[rustfmt::skip]
const GENERATED_DIRECTORIES: [&str; 8] = [
    "__MACOSX", "__pycache__", "CMakeFiles", "build", "node_modules", "site-packages", "target", "venv",
];

pub struct ListedEntry {
    /// The path with its names decoded, so it may not exist on disk.
    pub path: PathBuf,
    pub content: Content,
}

impl ListedEntry {
    pub fn get_source(&self) -> Option<&SourceInfo> {
        if let Content::Source(source) = &self.content { Some(source) } else { None }
    }
}

pub enum Content {
    /// A directory or an archive.
    Directory,
    Source(SourceInfo),
    /// Holds the reason why a source, an archive or a directory cannot be used.
    Unreadable(String),
    /// Any other file, or a hidden or generated directory.
    Other,
}

/// A file name that cannot be decoded. It ends the listing, because a guess could merge two students.
#[derive(Debug, thiserror::Error)]
#[error(
    "the file name {0} is not UTF-8; name its encoding with --encoding, such as gbk, big5 or shift_jis"
)]
struct NameEncodingError(String);

pub struct ClassReader<'a> {
    /// Canonical paths to omit.
    pub excluded_paths: &'a [PathBuf],
    /// The encoding of names that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    pub guard: &'a mut OverwriteGuard,
    pub on_notice: &'a dyn Fn(&str),
}

impl ClassReader<'_> {
    /// Returns everything below the directory or archive `root`, and protects its submissions.
    pub fn list_entries(&mut self, root: &Path) -> Result<Vec<ListedEntry>> {
        let mut listing = Listing { reader: self, root, entries: Vec::new(), unpacked_size: 0 };
        let store = if root.is_dir() {
            FileStore::Disk
        } else {
            listing
                .open_archive(root, &FileStore::Disk, 0)
                .with_context(|| format_read_error(root))?
        };
        listing.add_entries(root, &store, 0)?;
        Ok(listing.entries)
    }

    fn decode_name(&self, name: &[u8]) -> Result<String> {
        let escaped_name = name.escape_ascii().to_string();
        let Some(encoding) = self.encoding else {
            return Err(NameEncodingError(escaped_name).into());
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(name);
        // Unlike replacement characters, escapes keep different names apart.
        Ok(text.map_or_else(|| escaped_name.replace("\\x", "%"), String::from))
    }
}

struct Listing<'a, 'b> {
    reader: &'a mut ClassReader<'b>,
    root: &'a Path,
    entries: Vec<ListedEntry>,
    /// The number of bytes that were read from archives.
    unpacked_size: u64,
}

impl Listing<'_, '_> {
    /// Adds the entries below `directory` in `store`, which is `depth` archives deep.
    fn add_entries(&mut self, directory: &Path, store: &FileStore, depth: u32) -> Result<()> {
        let (root, excluded_paths) = (self.root, self.reader.excluded_paths);
        let is_excluded =
            |path: &Path| path.canonicalize().is_ok_and(|path| excluded_paths.contains(&path));
        // A student's link could lead to a classmate's source or the teacher's. Those at the top of a
        // class are the teacher's own.
        let is_forbidden_link =
            |path: &Path| path.parent() != Some(root) && store.is_outward_link(path);
        let is_pruned =
            |path: &Path| is_ignored(path, store) || is_forbidden_link(path) || is_excluded(path);

        let (paths, errors) = store.list_pruned(directory, &is_pruned);
        for path in paths.iter().filter(|path| !is_excluded(path)) {
            let content = if is_ignored(path, store) {
                Content::Other
            } else if is_forbidden_link(path) {
                Content::Unreadable("the link leads out of its directory".into())
            } else if let Some(reason) = errors.get(path) {
                Content::Unreadable(reason.clone())
            } else {
                match self.read_content(path, store, depth) {
                    Ok(content) => content,
                    Err(error) if error.is::<NameEncodingError>() => {
                        return Err(error.context(format_read_error(path)));
                    }
                    Err(error) => Content::Unreadable(format!("{error:#}")),
                }
            };
            ensure!(
                self.unpacked_size <= MAX_UNPACKED_SIZE,
                "with {}, the class unpacks to more than {} MiB",
                path.display(),
                MAX_UNPACKED_SIZE / MIB
            );
            self.add_entry(path, content)?;
        }
        Ok(())
    }

    fn add_entry(&mut self, path: &Path, content: Content) -> Result<()> {
        let mut decoded_path = self.root.to_owned();
        for name in path.strip_prefix(self.root)? {
            match name.to_str() {
                Some(name) => decoded_path.push(name),
                None => decoded_path.push(self.reader.decode_name(name.as_encoded_bytes())?),
            }
        }
        match &content {
            Content::Other => {}
            // A header at the top of the class may be shared through --flags.
            Content::Source(source)
                if source.language.is_none() && path.parent() == Some(self.root) => {}
            Content::Unreadable(reason) => {
                (self.reader.on_notice)(&format!(
                    "Cannot read {}: {reason}",
                    decoded_path.display()
                ));
            }
            Content::Source(_) | Content::Directory => self.reader.guard.protect_input(path)?,
        }
        self.entries.push(ListedEntry { path: decoded_path, content });
        Ok(())
    }

    /// Reads the entry at `path`. If it is an archive, this also adds its members.
    fn read_content(&mut self, path: &Path, store: &FileStore, depth: u32) -> Result<Content> {
        if store.is_directory(path) {
            Ok(Content::Directory)
        } else if FileKind::Zip.matches_extension(path) {
            let archive = self.open_archive(path, store, depth + 1)?;
            self.add_entries(path, &archive, depth + 1)?;
            Ok(Content::Directory)
        } else if SourceInfo::is_build_input(path) {
            Ok(Content::Source(SourceInfo::new(
                path,
                self.read_file(path, store, MAX_SOURCE_SIZE)?,
            )))
        } else {
            Ok(Content::Other)
        }
    }

    fn open_archive(&mut self, path: &Path, store: &FileStore, depth: u32) -> Result<FileStore> {
        ensure!(
            depth <= MAX_ARCHIVE_DEPTH,
            "archives are nested more than {MAX_ARCHIVE_DEPTH} deep"
        );
        let bytes = self.read_file(path, store, MAX_UNPACKED_SIZE)?;
        let archive = Archive::new(path, bytes, Some(&|name| self.reader.decode_name(name)))?;
        ensure!(
            archive.unpacked_size <= MAX_UNPACKED_SIZE,
            "the archive unpacks to more than {} MiB",
            MAX_UNPACKED_SIZE / MIB
        );
        for renamed_path in &archive.renamed_paths {
            let notice = format!(
                "{} is so named because a later member has its name.",
                renamed_path.display()
            );
            (self.reader.on_notice)(&notice);
        }
        Ok(FileStore::Archive(archive.into()))
    }

    fn read_file(&mut self, path: &Path, store: &FileStore, max_size: u64) -> Result<Vec<u8>> {
        let bytes = store.read(path, ReadLimit::WholeFile(max_size))?;
        if matches!(store, FileStore::Archive(_)) {
            self.unpacked_size += bytes.len() as u64;
        }
        Ok(bytes)
    }
}

/// Returns whether `path` is hidden, or a directory that a tool has generated.
fn is_ignored(path: &Path, store: &FileStore) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') {
        return !is_unmistakable_name(&name);
    }
    // A virtual environment may have any name.
    let is_in_environment = || store.contains_file(&path.with_file_name("pyvenv.cfg"));
    store.is_directory(path)
        && (GENERATED_DIRECTORIES.contains(&&*name)
            || name.starts_with("cmake-build-")
            || is_in_environment())
}
