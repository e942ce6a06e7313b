//! Formats the list of a corpus's entries.

use std::path::{Path, PathBuf};

use crate::corpus::entries::CorpusEntry;
use crate::util::table::{Align, escape_cell, format_table};
use crate::util::text::pluralize;

/// Returns a table of `entries`, each after its path, which are in `directory`.
pub fn format_corpus(directory: &Path, entries: &[(PathBuf, CorpusEntry)]) -> String {
    if entries.is_empty() {
        return format!("{} has no entries.\n", escape_cell(&directory.to_string_lossy()));
    }
    let mut rows = vec![["File", "Verdict", "Cause", "Size", "ID"].map(String::from).to_vec()];
    for (path, entry) in entries {
        let format_field = |field: &Option<String>| escape_cell(field.as_deref().unwrap_or("-"));
        let size = match &entry.cases[..] {
            [case] => format!("{}x{}, L={}", case.rows(), case.cols(), case.snake().len()),
            cases => pluralize(cases.len(), "case"),
        };
        let file = escape_cell(&path.to_string_lossy());
        rows.push(vec![
            file,
            format_field(&entry.verdict),
            format_field(&entry.cause),
            size,
            format_field(&entry.id),
        ]);
    }
    format_table(&[Align::Left; 5], rows)
}
