//! Formats failures for GitHub Actions: as workflow commands, and as Markdown for the job summary.

use std::path::PathBuf;

use itertools::Itertools;

use crate::triage::Finding;

/// A failure to show on a pull request.
pub struct Annotation {
    /// Never contains a solver's output or a file name.
    pub title: String,
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
    /// The report, which may have colour codes.
    pub report: String,
}

impl Annotation {
    /// Places `report` at the line of `finding`, or else at `solver_file`.
    pub fn from_finding(
        finding: &Finding,
        report: String,
        solver_file: Option<PathBuf>,
    ) -> Annotation {
        let location = finding.location();
        Annotation {
            title: [finding.verdict().name()].into_iter().chain(finding.cause()).join(": "),
            file: location.map(|location| location.file.clone().into()).or(solver_file),
            line: location.map(|location| location.line),
            report,
        }
    }

    /// Returns the line that makes the runner show this annotation.
    pub fn format_command(&self) -> String {
        let file = self
            .file
            .as_ref()
            .map(|file| format!("file={}", escape_property(&file.to_string_lossy())));
        let line = self.line.map(|line| format!("line={line}"));
        let title = format!("title={}", escape_property(&self.title));
        let properties = file.into_iter().chain(line).chain([title]).join(",");
        format!(
            "::error {properties}::{}\n",
            escape_message(&escape_commands(&self.get_plain_report()))
        )
    }

    /// Returns a section of the job summary. The report is in a code block that it cannot close.
    pub fn format_summary(&self) -> String {
        let report = self.get_plain_report();
        let longest_run =
            report.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        format!("\n### holedox: {}\n\n{fence}text\n{report}\n{fence}\n", self.title)
    }

    fn get_plain_report(&self) -> String {
        anstream::adapter::strip_str(self.report.trim_end()).to_string()
    }
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Inserts a backslash wherever the runner would find a command in the log `text`: at a `::` that
/// starts a line, after any whitespace, and at a `##[` anywhere.
pub fn escape_commands(text: &str) -> String {
    let escape_line = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", "\\::", 1),
        false => line.into(),
    };
    text.split_inclusive('\n').map(escape_line).join("").replace("##[", "##\\[")
}
