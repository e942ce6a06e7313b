//! Interprets the output of failed builds: whose fault they are, and whose errors to show.

use std::collections::BTreeSet;
use std::path::Path;

use super::Language;
use super::diagnostics::is_library_path;
use crate::executor::MIB;
use crate::util::pattern::{capture_groups, get_regex};

/// Each captures the file and line of an error: from GCC, Clang or javac, from rustc, and from Python.
const ERROR_PATTERNS: [&str; 3] = [
    r"^(.*?):(\d+)(?::\d+)?: (?:fatal )?error",
    r"^ *--> (.*):(\d+):\d+$",
    r#"^  File "(.*)", line (\d+)$"#,
];
/// The C library's messages for a machine that has run out of a resource.
#[rustfmt::skip]
const RESOURCE_ERRORS: [&str; 6] = [
    "No space left on device", "Disk quota exceeded", "Too many open files", "Cannot allocate memory",
    "Resource temporarily unavailable", "Argument list too long",
];
/// A build with less free space may fail. A linker then dies of SIGBUS, without a message.
const MIN_FREE_SPACE: u64 = 32 * MIB;

/// The errors in the output of one build.
struct ErrorSummary<'a> {
    /// The file and line of each error.
    locations: BTreeSet<(&'a str, u32)>,
    /// The line of the first error, unless that is in a library.
    first_line: Option<u32>,
    /// Whether the compiler gave up before the end of the source, as at a missing header.
    is_fatal: bool,
}

impl ErrorSummary<'_> {
    fn parse(compiler_output: &str) -> ErrorSummary<'_> {
        let mut locations = Vec::new();
        let mut is_fatal = false;
        for text in compiler_output.lines() {
            let capture = |pattern: &&str| capture_groups(get_regex(pattern), text);
            let Some([file, line]) = ERROR_PATTERNS.iter().find_map(capture) else { continue };
            locations.extend(line.parse().map(|line| (file, line)));
            is_fatal |= text.contains(": fatal error");
        }
        let first_location = locations.first().filter(|(file, _)| !is_library_path(file));
        let first_line = first_location.map(|&(_, line)| line);
        ErrorSummary { locations: locations.into_iter().collect(), first_line, is_fatal }
    }
}

/// Returns that of `outputs`, one for each build plan in order, whose dialect the source is in.
pub fn select_compiler_output(outputs: Vec<String>, language: Language) -> String {
    let select_output = |best_output: String, output: String| {
        let (best, other) = (ErrorSummary::parse(&best_output), ErrorSummary::parse(&output));
        // A C compiler lists all errors, so a dialect fits better only if it adds none of its own.
        let is_better = if language.is_c_family() && !best.is_fatal {
            other.locations.is_subset(&best.locations) && other.locations != best.locations
        } else {
            other.first_line > best.first_line || (best.is_fatal && other.locations.is_empty())
        };
        if is_better { output } else { best_output }
    };
    outputs.into_iter().reduce(select_output).unwrap_or_default()
}

/// Fails if the build of `path` has a [resource error](find_resource_error), which is no verdict.
pub fn ensure_enough_resources(
    path: &Path,
    compiler_output: &str,
    source_text: &str,
    directory: &Path,
) -> anyhow::Result<()> {
    if let Some(error) = find_resource_error(compiler_output, source_text, directory) {
        anyhow::bail!("cannot build {}: {error}; check TMPDIR and ulimit", path.display());
    }
    Ok(())
}

/// Returns the resource that the machine lacked, if that made a build in `directory` fail with
/// `compiler_output`. A compiler quotes its input, so a message in `source_text` proves nothing.
fn find_resource_error(
    compiler_output: &str,
    source_text: &str,
    directory: &Path,
) -> Option<&'static str> {
    let is_reported =
        |error: &&str| compiler_output.contains(error) && !source_text.contains(error);
    let has_no_source_error = ErrorSummary::parse(compiler_output).locations.is_empty();
    let is_disk_to_blame = has_no_source_error && is_disk_full(directory);
    RESOURCE_ERRORS.into_iter().find(is_reported).or(is_disk_to_blame.then_some(RESOURCE_ERRORS[0]))
}

/// Returns whether `stderr` reports a full disk, and the disk of `directory` is indeed full.
pub fn has_filled_disk(stderr: &[u8], directory: &Path) -> bool {
    String::from_utf8_lossy(stderr).contains(RESOURCE_ERRORS[0]) && is_disk_full(directory)
}

fn is_disk_full(directory: &Path) -> bool {
    cfg_select! {
        unix => rustix::fs::statvfs(directory)
            .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_SPACE),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the index of the selected one of `outputs`.
    fn select_index(language: Language, outputs: &[&str]) -> usize {
        let selected =
            select_compiler_output(outputs.iter().map(|&text| text.into()).collect(), language);
        outputs.iter().position(|&output| output == selected).unwrap()
    }

    #[test]
    fn dialect_that_adds_errors_is_not_selected() {
        let in_library =
            "/usr/include/c++/12/bits/c++0x_warning.h:32:2: error: x\na.cpp:5:1: error: ;\n";
        assert_eq!(select_index(Language::Cpp, &["a.cpp:5:1: error: ;\n", in_library]), 0);
        let outputs = ["a.cpp:3:1: error: next\n", "a.cpp:9:1: error: auto\n"];
        assert_eq!(select_index(Language::Cpp, &outputs), 0);
        assert_eq!(select_index(Language::Cpp, &["undefined reference\n", outputs[1]]), 0);
    }

    #[test]
    fn dialect_that_removes_errors_is_selected() {
        let outputs = [
            "a.cpp:1:10: fatal error: stdafx.h\n",
            "a.cpp:3:1: error: next\na.cpp:9:1: error: ;\n",
            "a.cpp:9:1: error: ;\n",
        ];
        assert_eq!(select_index(Language::Cpp, &outputs), 2);
        assert_eq!(select_index(Language::Rust, &[" --> a.rs:2:5\n", " --> a.rs:7:1\n"]), 1);
    }

    #[test]
    fn resource_error_counts_only_if_the_source_does_not_contain_it() {
        let output = "a.c:1:2: error: #error Too many open files\n";
        let directory = Path::new(".");
        assert_eq!(find_resource_error(output, "", directory), Some("Too many open files"));
        assert_eq!(find_resource_error(output, "#error Too many open files", directory), None);
    }
}
