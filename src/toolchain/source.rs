//! Reads and decodes source files in any encoding.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use regex_lite::Captures;

use super::Language;

use crate::executor::SourceLocation;
use crate::util::files::{
    as_argument, format_read_error, format_write_error, get_parent_directory,
};
use crate::util::pattern::get_regex;

pub const ENCODING_HINT: &str =
    "The file is not UTF-8. Name its encoding with --encoding, such as gbk, big5 or shift_jis.";

/// How the text of a [`SourceFile`] relates to its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EncodingStatus {
    Utf8,
    /// A byte-order mark or `--encoding` selected another encoding, so the compiler must be given
    /// the decoded text.
    Transcoded,
    /// The bytes are not UTF-8 and their encoding is unknown. Invalid bytes are replaced in the
    /// text, which is harmless inside a comment.
    Unknown,
}

/// The raw and decoded contents of a source file.
#[derive(Clone)]
pub struct SourceFile {
    /// The path as the user gave it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The decoded text, without a byte-order mark and with `\n` line endings.
    pub text: String,
    pub encoding: &'static Encoding,
    pub encoding_status: EncodingStatus,
    /// The temporary file that contains `bytes`, if they are a patched version of the user's file.
    pub patched_path: Option<PathBuf>,
}

impl SourceFile {
    /// Reads the file at `path`, and decodes it with [`decode_source`].
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<SourceFile> {
        let bytes = fs::read(path).with_context(|| format_read_error(path))?;
        Ok(SourceFile::from_bytes(path, bytes, encoding))
    }

    fn from_bytes(path: &Path, bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> SourceFile {
        let (text, encoding, is_malformed) = decode_source(&bytes, encoding);
        let encoding_status = if encoding != UTF_8 {
            EncodingStatus::Transcoded
        } else if is_malformed {
            EncodingStatus::Unknown
        } else {
            EncodingStatus::Utf8
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        SourceFile { path: path.into(), bytes, text, encoding, encoding_status, patched_path: None }
    }

    /// Returns this source with `bytes` as its content, which is written to a file in `directory`.
    pub fn create_patched_copy(
        &self,
        bytes: Vec<u8>,
        language: Language,
        directory: &Path,
    ) -> Result<SourceFile> {
        let patched_path =
            directory.join("changed").join(self.path.file_name().unwrap_or_default());
        write_with_parents(&patched_path, &bytes)?;
        let mut source = SourceFile::from_bytes(&self.path, bytes, Some(self.encoding));
        source.patched_path = Some(patched_path);
        // The other toolchains are told of the user's directory, which is cheaper.
        if matches!(language, Language::Java | Language::Rust) {
            source.link_sibling_files()?;
        }
        Ok(source)
    }

    /// Creates a symbolic link beside the patched copy for each entry in the directory of the user's
    /// file, so that the copy can import them.
    fn link_sibling_files(&self) -> io::Result<()> {
        #[cfg(unix)]
        {
            let source_directory = std::path::absolute(get_parent_directory(&self.path))?;
            for sibling in fs::read_dir(source_directory)?.flatten() {
                let link_path = self.get_argument_path().with_file_name(sibling.file_name());
                if !link_path.exists() {
                    std::os::unix::fs::symlink(sibling.path(), link_path)?;
                }
            }
        }
        Ok(())
    }

    /// Returns whether the file that a compiler reads no longer contains `bytes`.
    pub fn has_changed(&self) -> bool {
        fs::read(self.get_argument_path()).ok().as_ref() != Some(&self.bytes)
    }

    /// Returns the path of a file that contains `bytes`, in a form that is safe as an argument.
    pub fn get_argument_path(&self) -> PathBuf {
        self.patched_path.clone().unwrap_or_else(|| as_argument(&self.path).into())
    }

    /// Returns the text without `//` and `/* */` comments. Line numbers are preserved.
    pub fn strip_comments(&self) -> String {
        strip_comments(&self.text)
    }

    /// Returns the location of the 1-based `line`, whose text is empty if there is no such line.
    pub fn get_location(&self, line: u32) -> SourceLocation {
        let text = line.checked_sub(1).and_then(|index| self.text.lines().nth(index as usize));
        let text = text.unwrap_or_default().trim().into();
        SourceLocation { file: self.path.display().to_string(), line, text }
    }
}

/// Decodes `bytes` by their byte-order mark, or as UTF-8, or else by `encoding`, since a class may mix
/// encodings. Also returns the encoding that was used, and whether any bytes were invalid.
pub fn decode_source<'a>(
    bytes: &'a [u8],
    encoding: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, bool) {
    let is_utf8 = str::from_utf8(bytes).is_ok();
    encoding
        .filter(|encoding| !is_utf8 || !encoding.is_ascii_compatible())
        .unwrap_or(UTF_8)
        .decode(bytes)
}

/// Returns `text` without its `//` and `/* */` comments. Every line keeps its number.
pub fn strip_comments(text: &str) -> String {
    let comment = r"//[^\r\n]*|/\*(?s:.*?)\*/";
    let literal = r#""(?:\\.|[^"\\\n])*"|'(?:\\\w+|\\?.)'"#;
    let replace_match = |groups: &Captures| match groups.get(1) {
        Some(comment) => format!(" {}", "\n".repeat(comment.as_str().matches('\n').count())),
        None => groups[0].into(),
    };
    get_regex(&format!("({comment})|{literal}")).replace_all(text, replace_match).into()
}

/// Writes `content` to `path`, and creates missing parent directories first.
pub fn write_with_parents(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(get_parent_directory(path))
        .and_then(|()| fs::write(path, content))
        .with_context(|| format_write_error(path))
}
