//! The plain format: `1.in`, `1.out`, `2.in` and so on, in one directory.
//!
//! The names have no descriptive part, as Hydro and Luogu require exactly one number in each.

use crate::puzzle::case::Case;
use crate::puzzle::format::{format_answers, input_text};
use crate::testdata::export::{ExportData, Package};

pub const ADVICE: &str = "These files hold no limits, so set them on the judge: many allow only 1 s \
                          a file. --format hydro and --format luogu write them for those judges.";

pub fn build_package(data: &ExportData) -> Package {
    build_numbered_files(data.files.iter().map(|file| (&file.cases[..], &file.answers[..])))
}

/// Returns an input and an answer file for each of `files`, which are pairs of cases and their answers.
pub fn build_numbered_files<'a>(files: impl Iterator<Item = (&'a [Case], &'a [i32])>) -> Package {
    let mut package = Package::new();
    for (number, (cases, answers)) in (1..).zip(files) {
        package.push((format!("{number}.in"), input_text(cases).into()));
        package.push((format!("{number}.out"), format_answers(answers)));
    }
    package
}
