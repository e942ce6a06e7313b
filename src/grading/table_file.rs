//! Writes a CSV table for a spreadsheet, without discarding a teacher's edits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::util::files::{
    AtomicFile, EditPolicy, OutputFormat, OutputManifest, OverwriteGuard, format_write_error,
    get_parent_directory,
};

/// Without it, Excel decodes a CSV file with the system's legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct TableFile {
    path: PathBuf,
    format: &'static OutputFormat,
    file: AtomicFile,
    /// `None` for a stream, such as a pipe.
    manifest: Option<OutputManifest>,
}

impl TableFile {
    /// Starts writing `path`. Call it before grading, so that a bad path does not waste a run.
    pub fn claim_file(
        path: &Path,
        format: &'static OutputFormat,
        policy: EditPolicy,
        guard: &mut OverwriteGuard,
    ) -> Result<TableFile> {
        guard.claim_output(path).with_context(|| format_write_error(path))?;
        let file = AtomicFile::create(path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let load_manifest =
            || OutputManifest::from_directory(get_parent_directory(path), &name, policy);
        let manifest = (!file.is_stream()).then(load_manifest);
        if let Some(manifest) = &manifest {
            manifest.ensure_replaceable(path, format)?;
        }
        Ok(TableFile { path: path.into(), format, file, manifest })
    }

    pub fn write_table(self, csv: &str) -> Result<()> {
        let bytes = [BYTE_ORDER_MARK, csv].concat().into_bytes();
        let Some(mut manifest) = self.manifest else { return self.file.write_and_commit(&bytes) };
        // The teacher may have edited the file during the run.
        manifest.ensure_replaceable(&self.path, self.format)?;
        self.file.write_and_commit(&bytes)?;
        manifest.record_file(&self.path, &bytes);
        manifest.save()
    }
}
