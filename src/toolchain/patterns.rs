//! Searches and rewrites the messages of compilers, runtimes and sanitizers.

use crate::executor::DiagnosticMessage;
use crate::util::pattern::get_regex;

/// A regular expression, and a message template in which `$1`, `$2`, ... are its capture groups.
pub type RewriteRule = (&'static str, &'static str);

/// Returns the rest of `text` from the start of the first line that contains `marker`. This is much
/// faster than a regular expression.
pub fn skip_to_line_containing<'a>(marker: &str, text: &'a str) -> Option<&'a str> {
    let marker_offset = text.find(marker)?;
    let line_offset = text[..marker_offset].rfind('\n').map_or(0, |newline| newline + 1);
    Some(&text[line_offset..])
}

pub fn get_first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// Returns the expanded template of the first of `rules` that matches `text`.
pub fn rewrite_message(rules: &[RewriteRule], text: &str) -> Option<String> {
    rules.iter().find_map(|(pattern, template)| {
        let mut message = String::new();
        get_regex(pattern).captures(text)?.expand(template, &mut message);
        Some(message)
    })
}

/// Returns the out-of-bounds access in `text`, if `pattern` captures an `index` and a `length`.
/// `exception` is the name of the exception that reported it, if any.
pub fn parse_index_error(
    pattern: &str,
    text: &str,
    exception: Option<&str>,
) -> Option<DiagnosticMessage> {
    let groups = get_regex(pattern).captures(text)?;
    // A negative index that was converted to size_t is printed as a number above `i64::MAX`.
    let index = groups["index"].parse::<i128>().ok()? as i64;
    let length = match groups.name("length") {
        Some(length) => Some(length.as_str().parse().ok()?),
        None => None,
    };
    Some(DiagnosticMessage::IndexOutOfBounds {
        index,
        length,
        exception: exception.map(String::from),
    })
}
