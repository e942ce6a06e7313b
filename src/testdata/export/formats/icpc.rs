//! The ICPC problem package format, version 2025-09.

use super::problem_package::{
    DescriptionFormat, SOURCE, SUBMISSIONS, TITLE, build_common_files, compute_uuid,
    render_statement,
};
use crate::executor::MIB;
use crate::testdata::export::{ExportData, Package};

const DESCRIPTION_FORMAT: DescriptionFormat = DescriptionFormat {
    extension: "yaml",
    // A JSON string is also a valid YAML string.
    render: |description| format!("description: {}\n", serde_json::Value::from(description)),
};

pub fn build_package(data: &ExportData) -> Package {
    let uuid = compute_uuid(data);
    let mebibytes = data.limits.memory / MIB;
    let seconds = data.limits.time.as_secs_f64();
    // The time limit must be a multiple of the resolution, which defaults to one second.
    let resolution = if seconds.fract() == 0.0 { 1.0 } else { seconds };
    let config = format!(
        "problem_format_version: 2025-09\ntype: pass-fail\nname: {TITLE}\nuuid: {uuid}\nsource: {SOURCE}\n\
         limits:\n  time_limit: {seconds:?}\n  time_resolution: {resolution:?}\n  memory: {mebibytes}\n"
    );
    let mut package = vec![
        ("problem.yaml".into(), config.into()),
        ("statement/problem.en.tex".into(), render_statement(data).into()),
    ];
    package.extend(build_common_files(data, SUBMISSIONS.iter(), &DESCRIPTION_FORMAT));
    package
}
