//! The Luogu format: the plain files, with the limits in `config.yml`.

use super::plain;
use crate::testdata::export::{ExportData, Package};

pub fn build_package(data: &ExportData) -> Package {
    let milliseconds = data.limits.time.as_millis();
    let kibibytes = data.limits.memory / 1024;
    let format_entry =
        |number| format!("{number}.in:\n  timeLimit: {milliseconds}\n  memoryLimit: {kibibytes}\n");
    let config: String = (1..=data.files.len()).map(format_entry).collect();
    let mut package = plain::build_package(data);
    package.push(("config.yml".into(), config.into()));
    package
}
