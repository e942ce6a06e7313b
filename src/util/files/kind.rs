//! Recognises files by their extension or by their content.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// How many bytes identify a file: enough for the largest case, or the first rows of a table.
pub const SNIFF_LENGTH: u64 = 1 << 14;

/// A kind of file that is recognised by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Input,
    Answers,
    Zip,
}

impl FileKind {
    /// Returns whether `path` has an extension of this kind, ignoring case.
    pub fn matches_extension(self, path: &Path) -> bool {
        let extensions: &[&str] = match self {
            FileKind::Input => &["in"],
            FileKind::Answers => &["ans", "out"],
            FileKind::Zip => &["zip"],
        };
        let actual = path.extension().unwrap_or_default();
        extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
    }
}

/// A format that holedox writes. An output may overwrite only a file of the same format.
pub struct OutputFormat {
    /// Its name in error messages, with the article, such as `a zip archive`.
    pub description: &'static str,
    /// Returns whether a file that starts with the given text is in this format. The text is decoded,
    /// has no leading whitespace, and may end in the middle of a line.
    pub matches_prefix: fn(&str) -> bool,
}

impl OutputFormat {
    /// Fails unless the file at `path` is blank or in this format.
    pub(super) fn ensure_matches_file(&self, path: &Path) -> Result<()> {
        let mut prefix = Vec::new();
        File::open(path)?.take(SNIFF_LENGTH).read_to_end(&mut prefix)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&prefix);
        let text = text.trim_start();
        ensure!(
            text.is_empty() || (self.matches_prefix)(text),
            "the existing file is not {}; choose another name, or remove the file first",
            self.description
        );
        Ok(())
    }
}
