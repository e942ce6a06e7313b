//! Grading results for CI: as JUnit XML, and as annotations.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};

use super::baseline::{BaselineComparison, ComparisonOutcome};
use super::results::{Grade, GradingResults, SolverResult};
use super::text::{format_next_steps, format_verdict};
use crate::report::command::github::Annotation;
use crate::report::command::{create_junit_status, format_junit_tests};
use crate::util::text::escape_control_characters;

/// The name of the failure of a solver that is too much slower than its baseline.
const SLOWDOWN: &str = "slowdown";

/// Returns a report with a test for each solver, and one for `comparison`.
pub fn format_junit(
    results: &GradingResults,
    comparison: Option<&BaselineComparison>,
    elapsed: Duration,
) -> Result<String> {
    let mut tests = Vec::new();
    for row in &results.rows {
        let grade = row.grade();
        let create_status = |kind| {
            create_junit_status(kind, grade.name(), grade.name(), &describe_row(results, row))
        };
        let status = match grade {
            Grade::Accepted => TestCaseStatus::success(),
            Grade::Undecided => create_status(NonSuccessKind::Error),
            _ => create_status(NonSuccessKind::Failure),
        };
        tests.push(TestCase::new(escape_control_characters(&row.solver.name()), status));
    }
    if let Some(comparison) = comparison {
        let report = comparison.format_text();
        let create_status =
            |kind, name| create_junit_status(kind, name, &comparison.describe_outcome(), &report);
        let status = match comparison.get_outcome() {
            ComparisonOutcome::Passed => TestCaseStatus::success(),
            ComparisonOutcome::Failed => create_status(NonSuccessKind::Failure, SLOWDOWN),
            ComparisonOutcome::Undecided => {
                create_status(NonSuccessKind::Error, Grade::Undecided.name())
            }
        };
        let mut test =
            TestCase::new(format!("{}, against the baseline", tests[0].name.as_str()), status);
        test.set_system_out(report);
        tests.push(test);
    }
    Ok(format_junit_tests(tests, elapsed)?)
}

/// Returns an annotation for each solver that is not accepted, and for a slowdown.
pub fn list_annotations(
    results: &GradingResults,
    comparison: Option<&BaselineComparison>,
) -> Vec<Annotation> {
    let annotate_row = |row: &SolverResult, title: &str, text: String| Annotation {
        title: title.into(),
        file: row.solver.get_source_file(),
        line: None,
        report: format!("{}\n{text}", escape_control_characters(&row.solver.name())),
    };
    let failed_rows = results.rows.iter().filter(|row| row.grade() != Grade::Accepted);
    let failures =
        failed_rows.map(|row| annotate_row(row, row.grade().name(), describe_row(results, row)));
    let slowdown =
        comparison.filter(|comparison| comparison.get_outcome() == ComparisonOutcome::Failed);
    failures
        .chain(
            slowdown.map(|comparison| {
                annotate_row(&results.rows[0], SLOWDOWN, comparison.format_text())
            }),
        )
        .collect()
}

fn describe_row(results: &GradingResults, row: &SolverResult) -> String {
    let error = escape_control_characters(&row.describe_error().unwrap_or_default());
    format_verdict(results, row) + &format_next_steps(results, row) + &error
}
