//! Formats rows of text as aligned columns.

use itertools::Itertools;
use textwrap::core::display_width;

use super::text::escape_control_characters;

/// Right-aligned columns up to this width get no extra margin, which keeps a matrix compact.
const MAX_COMPACT_WIDTH: usize = 2;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Escapes untrusted `text`, including newlines and tabs, so that it fits in one table cell.
pub fn escape_cell(text: &str) -> String {
    escape_control_characters(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Formats `rows` as a table, one line per row. Columns that have no entry in `alignments` are
/// right-aligned.
pub fn format_table(alignments: &[Align], rows: Vec<Vec<String>>) -> String {
    let widths = measure_columns(&rows);
    let mut table = String::new();
    for row in &rows {
        let mut cells = row.iter().enumerate().map(|(column, text)| {
            pad_cell(text, widths[column], alignments.get(column).copied().unwrap_or(Align::Right))
        });
        table.push_str(cells.join(" ").trim_end());
        table.push('\n');
    }
    table
}

/// Returns the display width of the widest cell of each column.
fn measure_columns(rows: &[Vec<String>]) -> Vec<usize> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (width, text) in widths.iter_mut().zip(row) {
            *width = display_width(text).max(*width);
        }
    }
    widths
}

fn pad_cell(text: &str, width: usize, alignment: Align) -> String {
    let padding = " ".repeat(width - display_width(text));
    match alignment {
        Align::Left => format!("{text}{padding} "),
        Align::Right if width > MAX_COMPACT_WIDTH => format!("{padding}{text} "),
        Align::Right => format!("{padding}{text}"),
    }
}
