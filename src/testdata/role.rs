//! Classifies a file as an input or an answer file, by its extension and its content.

use std::borrow::Cow;
use std::path::Path;

use regex_lite::Regex;

use super::{FileStore, ReadLimit};
use crate::puzzle::format::{CaseReader, Strictness};
use crate::util::files::{FileKind, SNIFF_LENGTH};
use crate::util::pattern::get_regex;

const SNIFF_LIMIT: ReadLimit = ReadLimit::Prefix(SNIFF_LENGTH);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Input,
    Answers,
}

/// Holds the patterns for the start of a file. They are loose enough to match a file with an error in
/// its first case, so that the error is reported rather than the file ignored.
pub struct RoleDetector {
    input_regex: &'static Regex,
    answers_regex: &'static Regex,
}

impl RoleDetector {
    pub fn new() -> RoleDetector {
        RoleDetector {
            input_regex: get_regex(r"^\s*\d+[ \t]+\d+[ \t]+\d+\s"),
            answers_regex: get_regex(r"(?i)^\s*case\W*\d+:"),
        }
    }

    /// Returns the role of the file at `path` in `store`, or `None` if it is not test data.
    ///
    /// Judges rely on the usual extensions, so those take precedence over the text in the file.
    pub fn detect_role(&self, path: &Path, store: &FileStore) -> Option<FileRole> {
        let extension_role = get_extension_role(path);
        match store.read(path, SNIFF_LIMIT) {
            // An unreadable file counts as an input, so that the next read reports the error.
            Err(_) => extension_role.or(path.is_file().then_some(FileRole::Input)),
            // A binary file, such as the executable `a.out`, is not an answer file.
            Ok(prefix) if decode_text(&prefix).contains('\0') => {
                extension_role.filter(|&role| role == FileRole::Input)
            }
            Ok(prefix) => extension_role.or_else(|| self.detect_content_role(&prefix)),
        }
    }

    /// Returns whether the file at `path` in `store` is readable and does not start with an answer.
    pub fn has_non_answer_content(&self, path: &Path, store: &FileStore) -> bool {
        let prefix = store.read(path, SNIFF_LIMIT);
        prefix.is_ok_and(|prefix| !self.answers_regex.is_match(&decode_text(&prefix)))
    }

    fn detect_content_role(&self, prefix: &[u8]) -> Option<FileRole> {
        let text = decode_text(prefix);
        let starts_with_case =
            matches!(CaseReader::new(prefix, Strictness::Lenient).next_case(), Ok(Some(_)));
        if starts_with_case || self.input_regex.is_match(&text) {
            Some(FileRole::Input)
        } else if self.answers_regex.is_match(&text) {
            Some(FileRole::Answers)
        } else {
            None
        }
    }
}

fn get_extension_role(path: &Path) -> Option<FileRole> {
    if FileKind::Input.matches_extension(path) {
        Some(FileRole::Input)
    } else if FileKind::Answers.matches_extension(path) {
        Some(FileRole::Answers)
    } else {
        None
    }
}

/// Decodes `bytes` as UTF-8, or as UTF-16 if a byte-order mark says so.
fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text
}
