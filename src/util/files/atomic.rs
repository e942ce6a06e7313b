//! Writes a file atomically: to a temporary file, which is then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::{format_write_error, get_parent_directory, is_descriptor_path, resolve_path};

/// An output file that appears at its path only on [`AtomicFile::commit`]. Dropping it without a
/// commit deletes the temporary file.
pub struct AtomicFile {
    file: File,
    /// `None` for a stream, such as `/dev/stdout`, which a rename would destroy.
    rename: Option<PendingRename>,
    /// The path as given, for error messages.
    path: PathBuf,
}

struct PendingRename {
    temporary_path: TempPath,
    destination: PathBuf,
}

impl AtomicFile {
    /// Starts writing `path`. For a path that the user supplies, call
    /// [`super::OverwriteGuard::create_output`] instead.
    pub fn create(path: &Path) -> Result<AtomicFile> {
        AtomicFile::open_destination(path).with_context(|| format_write_error(path))
    }

    fn open_destination(path: &Path) -> io::Result<AtomicFile> {
        if path.to_string_lossy().ends_with('/') {
            return Err(io::Error::other("a path that ends with / names a directory"));
        }
        let destination = resolve_path(path)?;
        let existing_metadata = fs::metadata(&destination).ok();
        let is_special = existing_metadata.as_ref().is_some_and(|metadata| !metadata.is_file());
        if is_descriptor_path(&destination) || is_special {
            let file = open_stream(&destination)?;
            return Ok(AtomicFile { file, rename: None, path: path.into() });
        }
        // `File::create_new` applies the default permissions, whereas tempfile's are owner-only.
        let (file, temporary_path) = tempfile::Builder::new()
            .make_in(get_parent_directory(&destination), |path| File::create_new(path))?
            .into_parts();
        if let Some(metadata) = existing_metadata {
            file.set_permissions(metadata.permissions())?;
        }
        let rename = Some(PendingRename { temporary_path, destination });
        Ok(AtomicFile { file, rename, path: path.into() })
    }

    /// Starts writing `path`, and syncs `bytes` to disk so that a power failure after the commit
    /// loses no data.
    pub fn with_content(path: &Path, bytes: &[u8]) -> Result<AtomicFile> {
        let mut output = AtomicFile::create(path)?;
        output.append_bytes(bytes)?;
        if !output.is_stream() {
            output.file.sync_all().with_context(|| format_write_error(path))?;
        }
        Ok(output)
    }

    /// Returns whether the file is a pipe, a device or a descriptor, which is appended to.
    pub fn is_stream(&self) -> bool {
        self.rename.is_none()
    }

    pub fn append_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| format_write_error(&self.path))
    }

    /// Appends `bytes` and commits the file.
    pub fn write_and_commit(mut self, bytes: &[u8]) -> Result<()> {
        self.append_bytes(bytes)?;
        self.commit()
    }

    /// Renames the temporary file to its destination, replacing any existing file.
    pub fn commit(self) -> Result<()> {
        let Some(PendingRename { temporary_path, destination }) = self.rename else {
            return Ok(());
        };
        temporary_path
            .persist(destination)
            .map_err(|persist_error| persist_error.error)
            .with_context(|| format_write_error(&self.path))
    }
}

/// Opens the pipe, device or file descriptor at `resolved_path` for appending.
fn open_stream(resolved_path: &Path) -> io::Result<File> {
    // Reopening a redirected stdout or stderr would create a second file offset, and writes through
    // the two would overwrite each other. A duplicated descriptor shares the offset.
    #[cfg(unix)]
    if is_descriptor_path(resolved_path) {
        use std::os::fd::AsFd;
        if resolved_path.ends_with("1") {
            return Ok(io::stdout().as_fd().try_clone_to_owned()?.into());
        } else if resolved_path.ends_with("2") {
            return Ok(io::stderr().as_fd().try_clone_to_owned()?.into());
        }
    }
    File::options().append(true).open(resolved_path)
}
