//! Builds the shell commands that reproduce a finding.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::corpus::entries;
use crate::puzzle::case::Case;
use crate::report::ReplayInfo;
use crate::triage::{CaseOrigin, Finding};
use crate::util::files::as_argument;

/// If printing the cases takes a longer command, they are inlined only as a last resort.
const MAX_INLINE_LENGTH: usize = 200;
/// This many cases are inlined at any length, unless they have an ID.
const MAX_ALWAYS_INLINED_CASES: usize = 2;
/// A case that occurs more often in a row is printed by a loop.
const MAX_LITERAL_REPEATS: usize = 2;

/// The parts of the current run that a replay command needs.
#[derive(Clone, Default)]
pub struct ReplayContext {
    /// The name by which holedox was started.
    pub program: OsString,
    /// The options to pass on to `holedox replay`.
    pub options: Vec<OsString>,
    /// The arguments that select the solver, or `None` if its name is enough.
    pub solver: Option<Vec<OsString>>,
    /// The whole command of this run, including its seed.
    pub original_command: Vec<OsString>,
    /// The file to which the cases of each finding were saved.
    pub saved_paths: FxHashMap<Vec<Case>, PathBuf>,
    /// Whether the run saves findings. If not, `saved_paths` has only the files that it replayed.
    pub has_corpus: bool,
}

impl ReplayContext {
    /// Returns the file that contains exactly the cases of `finding`, if they were saved.
    pub fn get_saved_path(&self, finding: &Finding) -> Option<&Path> {
        self.saved_paths.get(&finding.failed.cases).map(PathBuf::as_path)
    }

    pub fn get_replay_info(&self, finding: &Finding) -> ReplayInfo {
        ReplayInfo {
            command: Some(self.format_portable_command(finding)),
            saved_path: self.get_saved_path(finding).map(|path| path.display().to_string()),
            is_replayed_file: !self.has_corpus,
        }
    }

    /// Returns the shortest command that reproduces `finding`. It may depend on the corpus.
    pub fn format_shortest_command(&self, finding: &Finding) -> String {
        if let Some(path) = self.get_saved_path(finding).or(get_origin_path(finding)) {
            self.format_replay_command(finding, as_argument(path))
        } else if let Some(id) = finding.id() {
            self.format_replay_command(finding, id.to_string().into())
        } else {
            self.format_portable_command(finding)
        }
    }

    /// Returns a command that reproduces `finding` without the corpus.
    pub fn format_portable_command(&self, finding: &Finding) -> String {
        let print_command = format_print_command(&finding.failed.cases);
        if print_command.len() > MAX_INLINE_LENGTH
            && let Some(command) = self.format_indirect_command(finding)
        {
            return command;
        }
        format!("{print_command} | {}", self.format_replay_command(finding, "-".into()))
    }

    /// Returns a portable command that refers to the cases of `finding` instead of inlining them.
    fn format_indirect_command(&self, finding: &Finding) -> Option<String> {
        if let Some(id) = finding.id() {
            return Some(self.format_replay_command(finding, id.to_string().into()));
        }
        if finding.failed.cases.len() <= MAX_ALWAYS_INLINED_CASES {
            return None;
        }
        if let CaseOrigin::Stored(..) = finding.origin {
            let path = get_origin_path(finding).filter(|path| !entries::is_entry(path))?;
            return Some(self.format_replay_command(finding, as_argument(path)));
        }
        Some(format_shell_command(&self.original_command))
    }

    /// Returns the `holedox replay` command that runs the solver of `finding` on `input`: a path, a
    /// case ID or `-`.
    fn format_replay_command(&self, finding: &Finding, input: OsString) -> String {
        let mut arguments = vec![self.program.clone(), "replay".into(), input];
        arguments.extend_from_slice(&self.options);
        match &self.solver {
            // An internal error is in one of holedox's solvers, not in the solver under test.
            Some(solver) if !finding.is_internal_error => arguments.extend_from_slice(solver),
            _ => arguments.push(finding.solver.clone().into()),
        }
        format_shell_command(&arguments)
    }
}

/// Returns the file that `finding` came from, if it can be read again.
fn get_origin_path(finding: &Finding) -> Option<&Path> {
    let CaseOrigin::Stored(path, _) = &finding.origin else { return None };
    // A path that does not exist on disk names a standard file or an archive member.
    let is_rereadable = path != "-" && (path.is_file() || !path.exists());
    is_rereadable.then_some(path)
}

/// Returns a shell command that prints `cases`.
fn format_print_command(cases: &[Case]) -> String {
    let format_case = |case: &Case| case.to_string().split_whitespace().join(" ");
    if cases.iter().dedup_with_count().all(|(count, _)| count <= MAX_LITERAL_REPEATS) {
        return format!("echo {}", cases.iter().map(format_case).join("  "));
    }
    let mut commands = cases.iter().dedup_with_count().map(|(count, case)| match count {
        1 => format!("echo {}", format_case(case)),
        // printf repeats its format for each argument, and `%.0s` discards the argument.
        _ => format!("printf '{}\\n%.0s' $(seq {count})", format_case(case)),
    });
    format!("({})", commands.join("; "))
}

/// Joins `arguments` into a shell command that contains no control characters.
pub fn format_shell_command(arguments: &[OsString]) -> String {
    arguments.iter().map(|argument| quote_argument(argument)).join(" ")
}

fn quote_argument(argument: &OsStr) -> String {
    let Some(text) = argument.to_str().filter(|text| !text.contains(char::is_control)) else {
        return quote_bytes(argument.as_encoded_bytes());
    };
    // A shell expands these characters, but `shell_words` does not quote them.
    if text.contains(['!', '{', '}', '^']) && !text.contains('\'') {
        format!("'{text}'")
    } else {
        shell_words::quote(text).into()
    }
}

/// Quotes `bytes` in the shell's `$'...'` syntax, which has escapes for arbitrary bytes.
fn quote_bytes(bytes: &[u8]) -> String {
    let mut escaped = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'/') {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\x{byte:02x}");
        }
    }
    format!("$'{escaped}'")
}
