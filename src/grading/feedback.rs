//! A feedback file for each student, which reveals nothing of the teacher's machine or of classmates.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use regex_lite::Captures;

use super::results::{GradingResults, SolverResult};
use super::solver::SolverSpec;
use super::text::format_verdict;

use crate::util::files::{
    AtomicFile, EditPolicy, OutputFormat, OutputManifest, OverwriteGuard, format_write_error,
};
use crate::util::pattern::get_regex;
use crate::util::table::escape_cell;
use crate::util::text::escape_control_characters;

/// The start of every feedback file, in earlier releases too. Any other file is never overwritten.
const HEADER_PREFIX: &str = "holedox feedback for ";
const FEEDBACK_FORMAT: OutputFormat = OutputFormat {
    description: "feedback written by holedox",
    matches_prefix: |text| text.starts_with(HEADER_PREFIX),
};

/// In bytes. It leaves room for a suffix within the usual limit of 255.
const MAX_FILE_STEM_LENGTH: usize = 200;

/// Matches the directories of an absolute path. `before` is the text that precedes the path, and `top`
/// its first component.
const DIRECTORIES_PATTERN: &str =
    r#"(?<before>(?:^|[\s'"‘`(=:,])(?:-\w+)?)(?<top>/[\w.+@-]+)/(?:[^\s/:'"]+/)*"#;

/// The feedback files of one run.
pub struct FeedbackDirectory {
    directory: PathBuf,
    /// One for each solver.
    paths: Vec<PathBuf>,
    manifest: OutputManifest,
}

impl FeedbackDirectory {
    /// Claims a file in `directory` for each of `solvers`, and creates the directory. Call it before
    /// grading, so that a bad path does not waste a run.
    pub fn claim_files(
        directory: &Path,
        solvers: &[SolverSpec],
        policy: EditPolicy,
        guard: &mut OverwriteGuard,
    ) -> Result<FeedbackDirectory> {
        let manifest = OutputManifest::from_directory(directory, "feedback", policy);
        let paths = list_file_names(solvers).iter().map(|name| directory.join(name)).collect_vec();
        for path in &paths {
            ensure!(
                !path.is_dir(),
                "{}: expected a file, found a directory",
                format_write_error(path)
            );
            guard.claim_output(path).with_context(|| format_write_error(path))?;
            manifest.ensure_replaceable(path, &FEEDBACK_FORMAT)?;
        }
        fs::create_dir_all(directory).with_context(|| format_write_error(directory))?;
        Ok(FeedbackDirectory { directory: directory.into(), paths, manifest })
    }

    /// Writes the feedback for each row of `results`. An error in one file does not prevent the others.
    pub fn write_feedback(
        mut self,
        results: &GradingResults,
        on_notice: &dyn Fn(&str),
    ) -> Result<()> {
        let mut outcome = self.remove_obsolete_files(on_notice);
        for (row, path) in results.rows.iter().zip(&self.paths) {
            let bytes = format_feedback(results, row).into_bytes();
            // The teacher may have edited the file during the run.
            let result = self.manifest.ensure_replaceable(path, &FEEDBACK_FORMAT);
            match result.and_then(|()| AtomicFile::create(path)?.write_and_commit(&bytes)) {
                Ok(()) => self.manifest.record_file(path, &bytes),
                error => outcome = outcome.and(error),
            }
        }
        outcome.and(self.manifest.save())
    }

    /// Removes the unedited feedback of each earlier row that this run does not have.
    fn remove_obsolete_files(&self, on_notice: &dyn Fn(&str)) -> Result<()> {
        let current_paths: HashSet<_> = self.paths.iter().collect();
        let paths = self.directory.read_dir()?.flatten().map(|entry| entry.path()).sorted();
        for path in paths.filter(|path| !current_paths.contains(path)) {
            if self.manifest.is_unchanged(&path) {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
                on_notice(&format!("Removed {}, whose row is gone.", path.display()));
            } else if self.manifest.contains_file(&path) {
                on_notice(&format!(
                    "Kept {}, whose row is gone, as it was edited.",
                    path.display()
                ));
            }
        }
        Ok(())
    }
}

/// Returns a distinct file name for each of `solvers`.
fn list_file_names(solvers: &[SolverSpec]) -> Vec<String> {
    let is_forbidden =
        |character: char| character.is_control() || r#"/\:*?"<>|~"#.contains(character);
    let mut stem_counts = HashMap::<String, u32>::new();
    let mut names = Vec::new();
    for solver in solvers {
        let title = solver.title().replace(is_forbidden, "-");
        let stem = &title[..title.floor_char_boundary(MAX_FILE_STEM_LENGTH)];
        // The file system may be case-insensitive.
        let count = stem_counts.entry(stem.to_lowercase()).or_default();
        *count += 1;
        let suffix = if *count == 1 { String::new() } else { format!("~{count}") };
        names.push(format!("{stem}{suffix}.txt"));
    }
    names
}

fn format_feedback(results: &GradingResults, row: &SolverResult) -> String {
    let title = escape_cell(&row.solver.title());
    let mut text = format!("{HEADER_PREFIX}{title}\n\n{}", format_verdict(results, row));
    let details = match row.describe_error() {
        Some(error) => Some(escape_control_characters(&error)),
        None => row.cause.as_ref().map(|cause| cause.report.clone()),
    };
    if let Some(details) = details {
        text += &format!("\n{}\n", redact_paths(row.solver, details.trim_end()));
    }
    anstream::adapter::strip_str(&text).to_string()
}

/// Removes this machine's directories from `text`, a message about `solver`.
pub(super) fn redact_paths(solver: &SolverSpec, text: &str) -> String {
    let text = match solver {
        SolverSpec::Submission(submission) => submission.restore_original_paths(text),
        SolverSpec::File(path) => text.replace(&*path.to_string_lossy(), &solver.title()),
        _ => text.into(),
    };
    // A line of the student's source can look like a path, so only existing directories are removed.
    let redact_match = |groups: &Captures| {
        let is_real_path = Path::new(&groups["top"]).is_dir();
        String::from(if is_real_path { &groups["before"] } else { &groups[0] })
    };
    get_regex(DIRECTORIES_PATTERN).replace_all(&text, redact_match).into()
}
