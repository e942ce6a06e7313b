//! The sentences that describe the result of `holedox fix`.

use std::path::Path;

use itertools::Itertools;

use super::format_shell_command;
use crate::judge::Verdict;
use crate::util::text::{escape_control_characters, pluralize};

pub const TIMED_OUT: &str = "a longer --time tries more";
pub const EXHAUSTED: &str = "no more are left";
pub const INTERRUPTED: &str = "the search was interrupted";
pub const INEFFICIENT: &str =
    "a search that is only too slow or too large needs more than a small edit";

pub const COPY_BEHAVES_DIFFERENTLY: &str = "No edit was tried: an unmodified copy of the source fails a \
    case that your file passes. It may depend on its own path, or on the files around it.";
pub const NOT_REPRODUCED: &str = "No edit was tried: an unmodified copy of the source passes the input \
    above, so the failure does not repeat, and no edit could be told from a repair.";
pub const VALIDATION_FAILED: &str = "That patch fails validation; the search continues.";

/// The counts that the last sentence of a repair report states.
pub struct RepairStatistics {
    /// The number of edits in the patch.
    pub edit_count: usize,
    /// The number of new cases that validation ran.
    pub validated_case_count: u64,
    /// The number of edits that the search tried.
    pub tried_count: usize,
}

impl RepairStatistics {
    pub fn describe_pass(&self) -> String {
        format!("Nothing to fix: {}.", self.describe_validation())
    }

    pub fn describe_repair(&self) -> String {
        let (pronoun, validation) = (self.get_pronoun(), self.describe_validation());
        format!(
            "With {pronoun}, {validation}. That is a validation, not a proof, so read the diff."
        )
    }

    /// `outlook` says why the search ended.
    pub fn describe_improvement(&self, outlook: &str) -> String {
        let (pronoun, tried) = (self.get_pronoun(), pluralize(self.tried_count, "edit"));
        format!("With {pronoun}, the fault above is still there: {tried} tried, and {outlook}.")
    }

    /// `outlook` says why the search ended.
    pub fn describe_failure(&self, outlook: &str) -> String {
        let tried = pluralize(self.tried_count, "edit");
        format!("No edit was found that fixes the failure: {tried} tried, and {outlook}.")
    }

    fn describe_validation(&self) -> String {
        format!("all standard files and {} pass", pluralize(self.validated_case_count, "new case"))
    }

    fn get_pronoun(&self) -> &'static str {
        if self.edit_count == 1 { "it" } else { "them" }
    }
}

/// Returns the sentence for an unmodified copy of the source that fails with `compiler_output`.
pub fn describe_copy_compile_error(compiler_output: &str) -> String {
    let first_error =
        compiler_output.lines().find(|line| line.contains("error")).unwrap_or_default();
    format!(
        "No edit was tried: an unmodified copy of the source does not compile in another directory, \
         as when it refers to a file outside its own. The compiler says: {}",
        escape_control_characters(first_error)
    )
}

/// Returns the notice for a patch that is being validated. `changes` yields the number, the old text and
/// the new text of each group of changed lines.
pub fn describe_screened_patch<'a>(
    changes: impl Iterator<Item = (usize, &'a str, &'a str)>,
) -> String {
    let mut lines = vec!["Validating a patch that passes the quick tests:".to_owned()];
    for (line_number, before, after) in changes {
        for (sign, text) in [('-', before), ('+', after)] {
            lines.extend(
                text.lines().map(|line| format!("{line_number:>5} {sign} {}", line.trim())),
            );
        }
    }
    escape_control_characters(&lines.join("\n"))
}

/// Returns the sentence for an edit at `line_numbers` that fixes a failure with `verdict`, whose
/// known mistake is `cause`.
pub fn describe_edit(line_numbers: &[usize], verdict: Verdict, cause: Option<&str>) -> String {
    let noun = if line_numbers.len() == 1 { "line" } else { "lines" };
    let numbers = line_numbers.iter().join(" and ");
    let failure = verdict.name().replace('-', " ");
    let cause = cause.map(|name| format!(" ({name})")).unwrap_or_default();
    format!("The edit at {noun} {numbers} fixes the {failure}{cause}.")
}

/// Returns the notice for a sanitized build that failed with `error`.
pub fn describe_sanitizer_error(error: &str) -> String {
    format!("Undefined behaviour may have been missed: {error}")
}

/// Returns the sentence on how to apply a diff for the source at `relative_path`.
pub fn describe_patch_command(relative_path: &Path) -> String {
    let argument = if relative_path.starts_with("..") { relative_path } else { Path::new("-p1") };
    let command = format_shell_command(&["patch".into(), argument.into()]);
    format!("To apply the diff, pipe it in this directory to: {command}")
}
