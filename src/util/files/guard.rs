//! Prevents a command from overwriting its inputs, its other outputs, or a file of another format.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{AtomicFile, OutputFormat, format_write_error, is_descriptor_path, resolve_path};

/// The path of each output stream, and its name in error messages.
const OUTPUT_STREAMS: [(&str, &str); 2] =
    [("/dev/stdout", "standard output"), ("/dev/stderr", "standard error")];

/// Tracks the files that a command uses. Register every input with
/// [`OverwriteGuard::protect_input`] first, then create each output through the guard.
#[derive(Default)]
pub struct OverwriteGuard {
    inputs: HashMap<FileId, PathBuf>,
    outputs: HashMap<FileId, PathBuf>,
}

/// Identifies a file, whichever link or path refers to it.
#[derive(PartialEq, Eq, Hash)]
enum FileId {
    #[cfg(unix)]
    Inode { device: u64, inode: u64 },
    /// For a file that does not exist yet, and on platforms without inodes.
    ResolvedPath(PathBuf),
}

impl FileId {
    fn from_resolved_path(resolved_path: &Path) -> FileId {
        #[cfg(unix)]
        if let Ok(metadata) = fs::metadata(resolved_path) {
            use std::os::unix::fs::MetadataExt;
            return FileId::Inode { device: metadata.dev(), inode: metadata.ino() };
        }
        FileId::ResolvedPath(resolved_path.into())
    }

    /// Returns `None` unless `path` is a regular file. Writing to a pipe or a terminal destroys
    /// no data.
    fn from_regular_file(path: &Path) -> Option<FileId> {
        let resolved_path = resolve_path(path).ok()?;
        resolved_path.is_file().then(|| FileId::from_resolved_path(&resolved_path))
    }
}

impl OverwriteGuard {
    /// Registers `path` as an input, where `-` is standard input. Does nothing if `path` is not a
    /// regular file, and fails if stdout or stderr is redirected to that file.
    pub fn protect_input(&mut self, path: &Path) -> Result<()> {
        let path = if path == "-" { Path::new("/dev/stdin") } else { path };
        // For an archive member such as `data.zip/1.in`, the file to protect is the archive.
        let existing_path = path.ancestors().find(|ancestor| ancestor.exists());
        let Some(file_id) = existing_path.and_then(FileId::from_regular_file) else {
            return Ok(());
        };
        if let Some(stream) = find_redirected_stream(&file_id) {
            bail!("{stream} goes to {}, which this command reads", path.display());
        }
        self.inputs.insert(file_id, path.into());
        Ok(())
    }

    /// Returns the resolved path of each input. For an archive member, that is the archive's path.
    pub fn list_inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.inputs
            .values()
            .filter_map(|path| path.ancestors().find_map(|path| path.canonicalize().ok()))
    }

    /// Starts writing an output to `path`. An existing file there must be blank or in `format`.
    pub fn create_output(&mut self, path: &Path, format: &OutputFormat) -> Result<AtomicFile> {
        self.claim_formatted_output(path, format).with_context(|| format_write_error(path))?;
        AtomicFile::create(path)
    }

    fn claim_formatted_output(&mut self, path: &Path, format: &OutputFormat) -> Result<()> {
        self.claim_output(path)?
            .map_or(Ok(()), |existing_file| format.ensure_matches_file(&existing_file))
    }

    /// Registers `path` as an output of any format. Returns the resolved path of the existing file
    /// that the output would overwrite, if there is one.
    pub fn claim_output(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let resolved_path = resolve_path(path)?;
        let file_id = FileId::from_resolved_path(&resolved_path);
        if let Some(input) = self.inputs.get(&file_id) {
            bail!("the output would overwrite {}, which this command reads", input.display());
        }
        let overwrites_file = resolved_path.is_file() && !is_descriptor_path(&resolved_path);
        if overwrites_file {
            if let Some(stream) = find_redirected_stream(&file_id) {
                bail!("{stream} goes to the same file");
            }
            let is_read_only = fs::metadata(&resolved_path)?.permissions().readonly();
            ensure!(!is_read_only, "the existing file is read-only");
        }
        if let Some(other_output) = self.outputs.insert(file_id, path.into()) {
            bail!("the output {} is the same file", other_output.display());
        }
        Ok(overwrites_file.then_some(resolved_path))
    }
}

/// Returns the name of the output stream of this process that is redirected to `file_id`, if any.
fn find_redirected_stream(file_id: &FileId) -> Option<&'static str> {
    OUTPUT_STREAMS
        .into_iter()
        .find(|(path, _)| FileId::from_regular_file(Path::new(path)).as_ref() == Some(file_id))
        .map(|(_, name)| name)
}
