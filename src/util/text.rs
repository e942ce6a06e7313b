//! Formats text for display: escaping, wrapping and numbers.

use std::path::Path;

pub const MAX_LINE_WIDTH: usize = 100;

/// Escapes the characters of untrusted `text` that a terminal would interpret or hide. Newlines and
/// tabs are kept.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // U+FFFE and U+FFFF are not allowed in XML.
        let is_invisible = matches!(
            character,
            '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        );
        let is_control = character.is_control() && !matches!(character, '\n' | '\t');
        if is_control || is_invisible {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Wraps `text` to lines of at most `width` columns. A name such as `tail-free` is not split at its
/// hyphen.
pub fn wrap_text(text: &str, width: usize) -> String {
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}

/// Wraps `text` to lines of at most [`MAX_LINE_WIDTH`] columns that each start with `indent`.
pub fn wrap_indented(text: &str, indent: &str) -> String {
    textwrap::indent(&wrap_text(text, MAX_LINE_WIDTH - indent.len()), indent)
}

/// Returns `text` in at most `max_width` columns, with `...` in place of its middle if necessary.
pub fn shorten_text(text: &str, max_width: usize) -> String {
    let fits = |text: &str| textwrap::core::display_width(text) <= max_width;
    if fits(text) {
        return text.into();
    }
    let characters: Vec<char> = text.chars().collect();
    let join_ends = |count: usize| -> String {
        let end = &characters[characters.len() - count..];
        characters[..count].iter().chain(&['.'; 3]).chain(end).collect()
    };
    let max_count = max_width.min(characters.len()) / 2;
    (0..=max_count).rev().map(join_ends).find(|text| fits(text)).unwrap_or_default()
}

/// Formats `count` with thousands separators, as in `1,000`.
pub fn format_thousands(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", format_thousands(count / 1000), count % 1000),
    }
}

/// Formats `count` followed by the singular or plural of `noun`, as in `1 case` or `1,000 cases`.
pub fn pluralize(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", format_thousands(count), if count == 1 { "" } else { "s" })
}

/// Formats `bytes` as lowercase hexadecimal, with two digits per byte.
pub fn format_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the name that messages use for the input at `path`, where `-` is standard input.
pub fn format_input_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_text_keeps_its_start_and_end() {
        assert_eq!(shorten_text("abcdefghijklmnop", 9), "abc...nop");
        assert_eq!(shorten_text("abcdefghi", 9), "abcdefghi");
        assert_eq!(shorten_text("一二三四五六", 9), "一...六");
    }
}
