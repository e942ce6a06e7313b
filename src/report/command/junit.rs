//! Formats a run as JUnit XML: one test for each solver, and one for each finding after its first.

use std::path::Path;
use std::time::Duration;
use std::{fs, slice};

use anyhow::Context;
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::summary::list_run_notes;
use super::{ReplayContext, RunInfo};
use crate::fuzz::{FuzzOutcome, FuzzSummary};
use crate::report::{Detail, format_finding, format_other_mistakes};
use crate::triage::Finding;
use crate::util::files::{
    AtomicFile, OutputFormat, OverwriteGuard, format_write_error, get_parent_directory,
};
use crate::util::text::escape_control_characters;

/// Recognises an earlier report, which `--junit` may overwrite.
const JUNIT_FORMAT: OutputFormat = OutputFormat {
    description: "a JUnit report written by holedox",
    matches_prefix: |text| text.contains("<testsuites name=\"holedox\""),
};

/// Starts writing the report at `path`, and creates its directory.
pub fn create_junit_file(path: &Path, guard: &mut OverwriteGuard) -> anyhow::Result<AtomicFile> {
    fs::create_dir_all(get_parent_directory(path)).with_context(|| format_write_error(path))?;
    guard.create_output(path, &JUNIT_FORMAT)
}

/// Returns the file that `--junit` writes for `run`.
pub fn format_junit(
    run: &RunInfo,
    summary: &FuzzSummary,
    replay: &ReplayContext,
) -> Result<String, SerializeError> {
    let mut tests = build_tests(run, summary, replay);
    let notes = list_run_notes(run, summary);
    for test in tests.iter_mut().filter(|_| !notes.is_empty()) {
        test.set_system_out(escape_control_characters(&notes.join("\n")));
    }
    format_junit_tests(tests, summary.elapsed)
}

/// Returns a report of `tests`, which share the `elapsed` time equally.
pub fn format_junit_tests(
    tests: Vec<TestCase>,
    elapsed: Duration,
) -> Result<String, SerializeError> {
    let time_per_test = elapsed / tests.len() as u32;
    let mut suite = TestSuite::new("holedox");
    for mut test in tests {
        test.set_classname("holedox").set_time(time_per_test);
        suite.add_test_case(test);
    }
    suite.set_time(elapsed);
    let mut report = Report::new("holedox");
    report.set_time(elapsed).add_test_suite(suite);
    // The schema of Jenkins forbids this attribute on the root element, which comes first.
    Ok(report.to_string()?.replacen(" skipped=\"0\"", "", 1))
}

fn build_tests(run: &RunInfo, summary: &FuzzSummary, replay: &ReplayContext) -> Vec<TestCase> {
    let failed_solvers = summary.findings.iter().map(|finding| &finding.solver);
    let mut tests = Vec::new();
    for solver in run.solvers.iter().chain(failed_solvers).unique() {
        let name = escape_control_characters(solver);
        let mut findings = summary.findings.iter().filter(|finding| finding.solver == *solver);
        let first_status = match findings.next() {
            Some(finding) => build_failure_status(finding, replay),
            None => build_status_without_finding(summary),
        };
        // CI viewers track a test by its name, so the first name must not depend on the result.
        tests.push(TestCase::new(name.clone(), first_status));
        for (number, finding) in (2..).zip(findings) {
            let status = build_failure_status(finding, replay);
            tests.push(TestCase::new(format!("{name}, finding {number}"), status));
        }
    }
    tests
}

fn build_failure_status(finding: &Finding, replay: &ReplayContext) -> TestCaseStatus {
    let verdict = finding.verdict().name();
    let message = match finding.cause() {
        Some(cause) => format!("{verdict}: {cause}"),
        None => verdict.into(),
    };
    let mut report = format_finding(finding, &replay.get_replay_info(finding), Detail::Verbose);
    report += &format_other_mistakes(slice::from_ref(finding));
    create_junit_status(NonSuccessKind::Failure, verdict, &message, &report)
}

/// Returns a status with the first line of `message`. quick-junit strips the colour codes of `report`.
pub fn create_junit_status(
    kind: NonSuccessKind,
    type_name: &str,
    message: &str,
    report: &str,
) -> TestCaseStatus {
    let first_line = escape_control_characters(message.lines().next().unwrap_or_default());
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(type_name).set_message(first_line).set_description(report);
    status
}

/// Returns an error status if the run was undecided, and success otherwise.
fn build_status_without_finding(summary: &FuzzSummary) -> TestCaseStatus {
    let FuzzOutcome::Undecided(reason) = summary.outcome() else {
        return TestCaseStatus::success();
    };
    let reason = escape_control_characters(&reason.to_string());
    create_junit_status(NonSuccessKind::Error, "undecided", &reason, &reason)
}
