//! Records the hashes of outputs that people may edit, so that a later run discards no edit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use super::{AtomicFile, OutputFormat, format_write_error};
use crate::util::text::format_hex;

/// What to do with an output that changed since holedox wrote it.
#[derive(Clone, Copy)]
pub enum EditPolicy {
    /// Fails, with this advice in the error.
    Refuse(&'static str),
    Replace,
}

/// A hidden JSON file with the SHA-256 of some outputs in its directory, by file name.
pub struct OutputManifest {
    path: PathBuf,
    hashes: BTreeMap<String, String>,
    policy: EditPolicy,
}

impl OutputManifest {
    /// Reads the manifest `name` in `directory`. A missing or damaged one is empty.
    pub fn from_directory(directory: &Path, name: &str, policy: EditPolicy) -> OutputManifest {
        let path = directory.join(format!(".{name}.holedox"));
        let hashes = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        OutputManifest { path, hashes: hashes.unwrap_or_default(), policy }
    }

    pub fn contains_file(&self, path: &Path) -> bool {
        self.hashes.contains_key(&get_key(path))
    }

    /// Returns whether the file at `path` has the content that holedox wrote.
    pub fn is_unchanged(&self, path: &Path) -> bool {
        let Some(expected_hash) = self.hashes.get(&get_key(path)) else { return false };
        fs::read(path).is_ok_and(|bytes| compute_hash(&bytes) == *expected_hash)
    }

    /// Fails if replacing the file at `path` would lose an edit, or a file that is not in `format`.
    pub fn ensure_replaceable(&self, path: &Path, format: &OutputFormat) -> Result<()> {
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if !has_content || self.is_unchanged(path) {
            return Ok(());
        }
        let check_file = || {
            let reason = if self.contains_file(path) {
                "the file has changed since holedox wrote it"
            } else {
                format.ensure_matches_file(path)?;
                "holedox has no record of the existing file, which may have been edited"
            };
            if let EditPolicy::Refuse(advice) = self.policy {
                bail!("{reason}; {advice}");
            }
            Ok(())
        };
        check_file().with_context(|| format_write_error(path))
    }

    /// Records that the file at `path` was written with `bytes`.
    pub fn record_file(&mut self, path: &Path, bytes: &[u8]) {
        self.hashes.insert(get_key(path), compute_hash(bytes));
    }

    pub fn save(&self) -> Result<()> {
        AtomicFile::create(&self.path)?.write_and_commit(&serde_json::to_vec_pretty(&self.hashes)?)
    }
}

fn get_key(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn compute_hash(bytes: &[u8]) -> String {
    format_hex(&Sha256::digest(bytes))
}
