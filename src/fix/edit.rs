//! Edits of a text, and their application.

use std::ops::Range;

use itertools::Itertools;

/// A range of byte offsets in the original text.
pub type Span = Range<usize>;

/// Replaces `span` with `new_text`. An edit with an empty span inserts statements or a directive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    pub span: Span,
    pub new_text: String,
}

impl TextEdit {
    pub fn new(span: Span, new_text: impl Into<String>) -> TextEdit {
        TextEdit { span, new_text: new_text.into() }
    }

    pub fn overlaps_with(&self, other: &TextEdit) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
    }

    /// Returns whether the edit changes `span` alone. An insertion at its border does not.
    pub fn is_within(&self, span: &Span) -> bool {
        if self.span.is_empty() {
            span.start < self.span.start && self.span.end < span.end
        } else {
            contains_span(span, &self.span)
        }
    }
}

pub fn contains_span(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Returns whether an edit of `first` overlaps with one of `second`.
pub fn have_conflict(first: &[TextEdit], second: &[TextEdit]) -> bool {
    first.iter().any(|edit| second.iter().any(|other| edit.overlaps_with(other)))
}

/// Returns `span` of `text` with `edits` applied, which must not overlap. Insertions at one offset keep
/// their order. A line that a deletion leaves blank is removed.
pub fn apply_edits<'a>(
    text: &str,
    span: Span,
    edits: impl IntoIterator<Item = &'a TextEdit>,
) -> String {
    let mut output = String::new();
    let mut offset = span.start;
    let mut deletion_offsets = Vec::new();
    for edit in edits.into_iter().sorted_by_key(|edit| (edit.span.start, edit.span.end)) {
        output += &text[offset..edit.span.start];
        output += &edit.new_text;
        offset = edit.span.end;
        deletion_offsets.extend(edit.new_text.is_empty().then_some(output.len()));
    }
    output += &text[offset..span.end];

    let find_line = |offset: usize| {
        let start = output[..offset].rfind('\n').map_or(0, |index| index + 1);
        Some(start..offset + output[offset..].find('\n')? + 1)
    };
    let lines = deletion_offsets.into_iter().filter_map(find_line).dedup();
    let blank_lines = lines.filter(|line| output[line.clone()].trim().is_empty()).collect_vec();
    blank_lines.into_iter().rev().for_each(|line| output.replace_range(line, ""));
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_the_only_statement_of_a_line_removes_the_line() {
        let text = "a;\r\n  b;\r\n  c; d;\r\n";
        let edits = [TextEdit::new(12..14, ""), TextEdit::new(6..8, "")];
        assert_eq!(apply_edits(text, 0..text.len(), &edits), "a;\r\n   d;\r\n");
    }

    #[test]
    fn insertions_precede_a_replacement_at_their_offset() {
        let edits = [TextEdit::new(1..2, "X"), TextEdit::new(1..1, "1"), TextEdit::new(1..1, "2")];
        assert_eq!(apply_edits("abc", 0..3, &edits), "a12Xc");
    }
}
