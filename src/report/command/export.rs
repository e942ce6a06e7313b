//! The report of `holedox export`.

use std::path::Path;

use crate::executor::{Limits, MIB};
use crate::testdata::export::{ExportData, PackageFormat};
use crate::util::table::{Align, escape_cell, format_table};
use crate::util::text::{pluralize, wrap_indented, wrap_text};

/// The width that the other columns leave for the last one.
const DESCRIPTION_WIDTH: usize = 70;

pub struct ExportReport<'a> {
    pub data: &'a ExportData,
    pub format: &'a PackageFormat,
    pub output: &'a Path,
    pub seed: u64,
    /// For each file, the known mistakes that it is the first to reject.
    pub rejected_mistakes: Vec<Vec<&'static str>>,
    /// The number of added files that were skipped as duplicates.
    pub duplicate_count: usize,
    /// The limits that the package states, if its format has any.
    pub stated_limits: Option<Limits>,
}

impl ExportReport<'_> {
    pub fn format_text(&self) -> String {
        let mut text = self.format_file_table() + "\n";
        text += &format!(
            "Wrote {} to {} (seed {}). They reject all {}{}.\n",
            pluralize(self.data.files.len(), "file"),
            escape_cell(&self.output.to_string_lossy()),
            self.seed,
            pluralize(self.rejected_mistakes.concat().len(), "known mistake"),
            if self.data.exit_free { " that can occur with the exit free" } else { "" },
        );
        if self.duplicate_count > 0 {
            let files = pluralize(self.duplicate_count, "added file");
            text += &format!("Skipped {files} that the data already had.\n");
        }
        if let Some(Limits { time, memory }) = self.stated_limits {
            text += &format!("Each file gets {} ms and {} MiB.\n", time.as_millis(), memory / MIB);
        }
        text.extend(wrap_indented(self.format.advice, "").lines().map(|line| format!("{line}\n")));
        text
    }

    fn format_file_table(&self) -> String {
        let description_header =
            "What it tests, and the known mistakes that it is the first to reject";
        let mut rows = vec![["", "File", "Cases", description_header].map(String::from).to_vec()];
        for (index, (file, mistakes)) in
            self.data.files.iter().zip(&self.rejected_mistakes).enumerate()
        {
            rows.push(vec![
                (index + 1).to_string(),
                escape_cell(&file.name),
                file.cases.len().to_string(),
                file.description.into(),
            ]);
            if !mistakes.is_empty() {
                let list =
                    wrap_text(&format!("rejects {}", mistakes.join(", ")), DESCRIPTION_WIDTH);
                rows.extend(list.lines().map(|line| ["", "", "", line].map(String::from).to_vec()));
            }
        }
        format_table(&[Align::Right, Align::Left, Align::Right, Align::Left], rows)
    }
}
