//! Builds the files that the Kattis and ICPC versions of the problem package format share.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::puzzle::format::{format_answers, input_text};
use crate::testdata::export::{ExportData, Package};
use crate::util::text::format_hex;

pub const TITLE: &str = "Holedox Moving";
pub const SOURCE: &str = "After POJ 1324";

/// An example solver. Its `path` in the package states the verdict that it must get.
pub struct ExampleSolver {
    pub path: &'static str,
    source: &'static str,
}

macro_rules! include_submission {
    ($verdict:literal, $name:literal) => {
        ExampleSolver {
            path: concat!("submissions/", $verdict, "/", $name),
            source: include_str!(concat!("../../../../examples/", $name)),
        }
    };
}

pub const SUBMISSIONS: &[ExampleSolver] = &[
    include_submission!("accepted", "right.cpp"),
    include_submission!("accepted", "Right.java"),
    include_submission!("accepted", "right.py"),
    include_submission!("wrong_answer", "tail_free.cpp"),
    include_submission!("wrong_answer", "StaleStones.java"),
    include_submission!("wrong_answer", "visited_by_cell.py"),
    include_submission!("time_limit_exceeded", "too_slow.cpp"),
];

/// The format of the file that describes a test.
pub struct DescriptionFormat {
    pub extension: &'static str,
    /// Returns the content of the file for a test's description.
    pub render: fn(&str) -> String,
}

/// Returns the tests of `data`, each with a file in `description_format`, then the input validator,
/// then `submissions`.
pub fn build_common_files(
    data: &ExportData,
    submissions: impl Iterator<Item = &'static ExampleSolver>,
    description_format: &DescriptionFormat,
) -> Package {
    let mut package = Package::new();
    // Judges run the tests in order of name, so the numbers are zero-padded.
    let digit_count = data.files.len().to_string().len();
    for (number, file) in (1..).zip(&data.files) {
        let group = if number == 1 { "sample" } else { "secret" };
        let stem = format!("data/{group}/{number:0digit_count$}-{}", sanitize_name(&file.name));
        let description = (description_format.render)(file.description);
        package.push((format!("{stem}.in"), input_text(&file.cases).into()));
        package.push((format!("{stem}.ans"), format_answers(&file.answers)));
        package.push((format!("{stem}.{}", description_format.extension), description.into()));
    }
    package.push(("input_validators/validate.cpp".into(), render_input_validator(data).into()));
    for submission in submissions {
        package.push((submission.path.into(), submission.source.into()));
    }
    package
}

/// Reduces `name` to ASCII letters, digits and hyphens, as the formats allow few characters.
fn sanitize_name(name: &str) -> String {
    const MAX_NAME_LENGTH: usize = 60;
    let truncated: String = name.trim_end_matches(".in").chars().take(MAX_NAME_LENGTH).collect();
    let words = truncated.split(|character: char| !character.is_ascii_alphanumeric());
    let sanitized = words.filter(|word| !word.is_empty()).join("-");
    if sanitized.is_empty() { "added".into() } else { sanitized }
}

fn get_max_case_count(data: &ExportData) -> usize {
    data.files.iter().map(|file| file.cases.len()).max().unwrap_or(0)
}

fn render_input_validator(data: &ExportData) -> String {
    include_str!("../assets/validate_input.cpp")
        .replace("MAX_CASE_COUNT = 300", &format!("MAX_CASE_COUNT = {}", get_max_case_count(data)))
        .replace("EXIT_FREE = false", &format!("EXIT_FREE = {}", data.exit_free))
}

/// Returns the problem statement in TeX, with the constraints that `data` satisfies.
pub fn render_statement(data: &ExportData) -> String {
    let exit_rule = if data.exit_free {
        "No part of the snake starts on the exit."
    } else {
        "Any part of the snake may start on the exit. If the head does, the answer is $0$. \
         While the body covers the exit, the head cannot enter it."
    };
    include_str!("../assets/problem.en.tex")
        .replace("@ON_EXIT@", exit_rule)
        .replace("@MAX_CASE_COUNT@", &get_max_case_count(data).to_string())
}

/// Returns a UUID that is derived from a hash of the inputs of `data`.
pub fn compute_uuid(data: &ExportData) -> String {
    let mut hasher = Sha256::new();
    for file in &data.files {
        hasher.update(input_text(&file.cases));
    }
    let hex = format_hex(&hasher.finalize());
    // The two 8s replace the version and variant digits. Version 8 is for custom content.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}
