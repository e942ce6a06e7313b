//! A source's bytes as text that can be changed and turned back, and the diff of a change.

use std::io;
use std::path::Path;

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use itertools::Itertools;
use similar::TextDiff;

use super::edit::{TextEdit, apply_edits};
use crate::toolchain::SourceFile;
use crate::util::files::get_relative_path;

/// Edits are ASCII, so each byte may stand for itself, whatever it means. Only UTF-16 is decoded.
pub struct SourceText {
    pub original: String,
    encoding: &'static Encoding,
}

/// Lines that are replaced. One side is empty for an insertion or a deletion.
#[derive(serde::Serialize)]
pub struct ChangedLines {
    /// Of the first, in the user's file. An insertion goes before it.
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl Default for SourceText {
    fn default() -> SourceText {
        SourceText { original: String::new(), encoding: encoding_rs::UTF_8 }
    }
}

impl SourceText {
    pub fn from_source(&SourceFile { ref bytes, encoding, .. }: &SourceFile) -> SourceText {
        let original = match [UTF_16LE, UTF_16BE].contains(&encoding) {
            true => encoding.decode_without_bom_handling(bytes).0,
            false => decode_latin1(bytes),
        };
        SourceText { original: original.into(), encoding }
    }

    pub fn encode_patched(&self, edits: &[TextEdit]) -> Vec<u8> {
        self.encode_text(&apply_edits(&self.original, 0..self.original.len(), edits))
    }

    /// Returns the bytes of `text`, which is `original` with edits.
    pub fn encode_text(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => encode_latin1_lossy(text).into(),
        }
    }

    pub fn decode_patched(&self, edits: &[TextEdit]) -> String {
        self.encoding.decode(&self.encode_patched(edits)).0.into()
    }

    pub fn get_changed_lines(&self, edits: &[TextEdit]) -> Vec<ChangedLines> {
        // A compiler also ends a line at a carriage return alone.
        let [old, new] = [&[], edits]
            .map(|edits| self.decode_patched(edits).replace("\r\n", "\n").replace('\r', "\n"));
        let [old, new] = [&old, &new].map(|text| text.lines().collect_vec());
        let groups = TextDiff::from_slices(&old, &new).grouped_ops(0).concat();
        let changed = groups.iter().filter(|operation| operation.tag() != similar::DiffTag::Equal);
        let lines = |op: &similar::DiffOp| ChangedLines {
            line: op.old_range().start + 1,
            before: old[op.old_range()].join("\n"),
            after: new[op.new_range()].join("\n"),
        };
        changed.map(lines).collect()
    }

    /// Returns a unified diff that applies `edits` to the source at `path`. Outside the current directory
    /// the name has a `..`, which `patch -p1` and `git apply` refuse, so they change no other file.
    pub fn format_diff(&self, path: &Path, edits: &[TextEdit]) -> io::Result<Vec<u8>> {
        let relative_path = get_relative_path(path)?;
        let [old_name, new_name] =
            ["a", "b"].map(|side| quote_file_name(&Path::new(side).join(&relative_path)));
        let header = format!("--- {old_name}\n+++ {new_name}\n");
        Ok([header.into_bytes(), self.format_hunks(edits)].concat())
    }

    /// The hunks of a unified diff. As for `patch`, a line is the bytes up to a line feed.
    fn format_hunks(&self, edits: &[TextEdit]) -> Vec<u8> {
        let [old, new] =
            [&[], edits].map(|edits| decode_latin1(&self.encode_patched(edits)).into_owned());
        let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect_vec());
        let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        encode_latin1_lossy(&diff.unified_diff().to_string()).into()
    }
}

/// Returns `path` as git writes it in a diff: a C string literal with octal escapes if it has a special
/// byte, and followed by a tab if it has a space.
fn quote_file_name(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escape_byte = |&byte: &u8| match byte {
        b'"' | b'\\' | b'\t' | b'\n' | b'\r' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let name: String = bytes.iter().map(escape_byte).collect();
    let terminator = if name.contains(' ') { "\t" } else { "" };
    if name.contains('\\') { format!("\"{name}\"{terminator}") } else { name + terminator }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_no_edit_touches_stay_as_they_are() {
        let to_utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
        for (old, new) in [
            (b"// \xc9\xdf\r\nn = 1;".to_vec(), b"// \xc9\xdf\r\nn = 22;".to_vec()),
            (b"//\rn = 1;".to_vec(), b"//\rn = 22;".to_vec()),
            (to_utf16("\u{feff}// 蛇\r\nn = 1;"), to_utf16("\u{feff}// 蛇\r\nn = 22;")),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, old).unwrap();
            let text = SourceText::from_source(&SourceFile::read(file.path(), None).unwrap());
            let offset = text.original.find('1').unwrap();
            let edits = [TextEdit::new(offset..offset + 1, "22")];
            assert_eq!(text.encode_patched(&edits), new);
            let [lines] = &text.get_changed_lines(&edits)[..] else { panic!("one line changes") };
            assert_eq!((lines.line, &*lines.before, &*lines.after), (2, "n = 1;", "n = 22;"));
        }
    }
}
