//! Lays out the labelled lines of a report in two columns.

use anstyle::Style;
use itertools::Itertools;

use crate::util::text::{escape_control_characters, wrap_text};

pub const LABEL_STYLE: Style = Style::new().bold();
const LABEL_WIDTH: usize = 10;
/// The width of the second column.
pub const TEXT_WIDTH: usize = 88;

/// A label, such as `Cause`, and the sentences that follow it.
pub struct Field {
    pub label: &'static str,
    pub text: String,
}

impl Field {
    pub fn new(label: &'static str, text: impl Into<String>) -> Field {
        Field { label, text: text.into() }
    }
}

/// Formats `label` and `text` without wrapping, for text such as a command or a solver's output.
pub fn format_verbatim_field(label: &str, text: &str) -> String {
    let line_separator = format!("\n{:LABEL_WIDTH$}", "");
    let indented = escape_control_characters(text).lines().join(&line_separator);
    let trimmed = indented.lines().map(str::trim_end).join("\n");
    format!("{LABEL_STYLE}{label:LABEL_WIDTH$}{LABEL_STYLE:#}{trimmed}\n")
}

/// Formats `fields`, wrapping their text to [`TEXT_WIDTH`].
pub fn format_wrapped_fields(fields: impl IntoIterator<Item = Field>) -> String {
    fields
        .into_iter()
        .map(|field| format_verbatim_field(field.label, &wrap_text(&field.text, TEXT_WIDTH)))
        .collect()
}
