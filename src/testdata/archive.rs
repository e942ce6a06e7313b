//! Reads a zip archive in memory as if it were a directory.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use zip::ZipReadOptions;
use zip::read::{Config, OwnedZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::ReadLimit;

/// The max number of components in a member's name.
const MAX_PATH_DEPTH: usize = 40;
/// The max length of a chain of symbolic links.
const MAX_LINK_DEPTH: usize = 40;
/// The max length of a symbolic link's target in bytes, as on Linux.
const MAX_LINK_TARGET_LENGTH: u64 = 4096;
/// The general-purpose flag which declares that a member's name is UTF-8.
const UTF8_FLAG: u16 = 1 << 11;

/// Decodes a member's name that is not UTF-8.
pub type NameDecoder<'a> = &'a dyn Fn(&[u8]) -> Result<String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Member {
    Directory,
    /// A file or a symbolic link, with its index in the zip archive.
    File(usize),
}

/// A zip archive whose members are decompressed on demand.
pub struct Archive {
    bytes: Vec<u8>,
    entries: Vec<OwnedZipFileEntry>,
    /// Keyed by the path that the member would have if the archive were a directory.
    pub(super) members: HashMap<PathBuf, Member>,
    /// The paths, such as `a~2.c`, of the files whose names a later member has too.
    pub renamed_paths: Vec<PathBuf>,
    /// The sum of the members' declared sizes in bytes. No member is read past its declared size.
    pub unpacked_size: u64,
}

impl Archive {
    /// Indexes the archive in `bytes`. Every member gets its own path below `path`, even if its name
    /// is repeated, absolute or contains `..`. Without `decode_name`, a legacy name is CP437.
    pub fn new(path: &Path, bytes: Vec<u8>, decode_name: Option<NameDecoder>) -> Result<Archive> {
        // `ZipArchive` would keep only one member of each name.
        let entries: Vec<OwnedZipFileEntry> =
            ZipIterable::try_new(Cursor::new(&bytes), Config::default())?
                .files()?
                .map_ok(Into::into)
                .try_collect()?;
        // Many tools write UTF-8 without the flag, but a short legacy name can be valid UTF-8 by chance.
        let has_legacy_names =
            entries.iter().any(|entry| str::from_utf8(entry.name_raw()).is_err());

        let mut members = HashMap::new();
        let mut files = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let is_legacy = has_legacy_names
                && entry.flags().as_u16() & UTF8_FLAG == 0
                && !entry.name_raw().is_ascii();
            let name = match decode_name {
                Some(decode_name) if is_legacy => decode_name(entry.name_raw())?,
                _ => entry.name()?.into(),
            };
            // Some Windows tools use a backslash as the separator.
            let name = name.replace('\\', "/");
            let member_path = resolve_name(path, &name)?;
            let is_file = !name.ends_with('/') && member_path != path;
            // An archive need not list the parent directories of its files.
            for directory in member_path
                .ancestors()
                .skip(is_file.into())
                .take_while(|&directory| directory != path)
            {
                members.insert(directory.into(), Member::Directory);
            }
            files.extend(is_file.then_some((member_path, index)));
        }

        let unpacked_size = entries.iter().map(|entry| entry.size()).fold(0, u64::saturating_add);
        let mut archive =
            Archive { bytes, entries, members, renamed_paths: Vec::new(), unpacked_size };
        archive.insert_files(files);
        Ok(archive)
    }

    /// Adds `files`, each a path and an index. Of those with one path, the last keeps it, as with unzip.
    fn insert_files(&mut self, files: Vec<(PathBuf, usize)>) {
        let mut last_numbers = HashMap::new();
        for (original_path, index) in files.into_iter().rev() {
            let mut path = original_path.clone();
            while self.members.contains_key(&path) {
                let number = last_numbers.entry(original_path.clone()).or_insert(1);
                *number += 1;
                let stem = original_path.file_stem().unwrap_or_default().display();
                path.set_file_name(format!("{stem}~{number}"));
                path.add_extension(original_path.extension().unwrap_or_default());
            }
            if path != original_path {
                self.renamed_paths.push(path.clone());
            }
            self.members.insert(path, Member::File(index));
        }
    }

    /// Decompresses the member at `path` up to `limit`, following symbolic links within the archive.
    pub(super) fn read_member(&self, path: &Path, limit: ReadLimit) -> Result<Vec<u8>> {
        match self.members.get(&self.resolve_links(path)?) {
            Some(&Member::File(index)) => self.read_entry(index, limit),
            _ => bail!("the archive has no such file"),
        }
    }

    /// Returns the path that the symbolic link at `path` leads to, or `path` itself for any other member.
    pub(super) fn resolve_links(&self, path: &Path) -> Result<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINK_DEPTH {
            let index = match self.members.get(&path) {
                Some(&Member::File(index)) if self.entries[index].is_symlink() => index,
                _ => return Ok(path),
            };
            let target = self.read_entry(index, ReadLimit::Prefix(MAX_LINK_TARGET_LENGTH))?;
            path.pop();
            for component in Path::new(&String::from_utf8_lossy_owned(target)).components() {
                match component {
                    Component::ParentDir => _ = path.pop(),
                    _ => path.push(component),
                }
            }
        }
        bail!("symbolic links form a loop")
    }

    fn read_entry(&self, index: usize, limit: ReadLimit) -> Result<Vec<u8>> {
        let entry = &self.entries[index];
        let mut reader = Cursor::new(&self.bytes);
        limit.read_from(
            entry.as_ref().with_reader(&mut reader, ZipReadOptions::new())?,
            entry.size(),
        )
    }
}

/// Returns the path below `archive_path` of the member `name`.
fn resolve_name(archive_path: &Path, name: &str) -> Result<PathBuf> {
    let components = name.split('/').filter(|component| !matches!(*component, "" | "."));
    ensure!(
        components.clone().count() <= MAX_PATH_DEPTH,
        "an archive member is more than {MAX_PATH_DEPTH} directories deep"
    );
    let mut path = archive_path.to_owned();
    path.extend(components.map(|component| if component == ".." { "__" } else { component }));
    Ok(path)
}
