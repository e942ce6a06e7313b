//! Explains why a solver fails a file, as `replay` does.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};

use super::results::{FailureCause, SolverResult};
use crate::executor::Limits;
use crate::fuzz::batch::{Batch, BatchSource, BuildSelection, create_single_batch};
use crate::fuzz::{self, Event, FuzzOptions};
use crate::judge::LimitScope;
use crate::puzzle::case::Case;
use crate::report::{Detail, ReplayInfo, format_finding, format_other_mistakes};
use crate::testdata::TestFile;
use crate::toolchain::{BuildOptions, Language};
use crate::triage::{Finding, TriageOptions};
use crate::util::cancellation::CancellationToken;

const SHRINKING_NOTE: &str = "The input below is not that of the test file: it was shrunk to a simpler one that also fails.\n\n";

/// Replays `file` on the solver of `row`, and returns the first finding. It uses a single worker,
/// because the solvers of a class are explained in parallel.
pub fn find_failure_cause(
    row: &SolverResult,
    file: &TestFile,
    limits: Limits,
    cancellation: CancellationToken,
) -> Result<FailureCause> {
    // Only C and C++ are built again, to add the sanitized build.
    let build_options = BuildOptions { sanitize: true, ..row.build_options.clone() };
    let has_sanitizers = row.solver.language().is_some_and(Language::is_c_family);
    let rebuilt =
        has_sanitizers.then(|| row.solver.build(&build_options, cancellation)).transpose()?;
    let executor =
        rebuilt.as_ref().or(row.executor.as_ref()).context("the solver was not built")?;
    // Otherwise the compiler would run beside the solver, as a second job.
    executor.wait_for_sanitized_build(cancellation);

    let path = file.name.clone().into();
    let source = BatchSource::Stored { path, case_offset: 0, cases: file.cases.clone() };
    let batch = Batch::new_required(source, LimitScope::File, BuildSelection::Both);
    // The shrunk case must be valid under the teacher's statement.
    let exit_free = !file.cases.iter().any(Case::starts_on_exit);
    let triage = TriageOptions { jobs: NonZeroUsize::MIN, exit_free, ..TriageOptions::default() };
    let options = FuzzOptions { triage, limits, is_replay: true, ..FuzzOptions::default() };

    let mut cause = None;
    let on_event = &mut |event: Event| {
        if let Event::Found(finding) = event {
            cause.get_or_insert_with(|| describe_finding(finding, file));
        }
    };
    fuzz::run_batches(
        &[&**executor],
        create_single_batch(Ok(batch)),
        &options,
        cancellation,
        on_event,
    );
    cause.context("the failure did not reproduce")
}

fn describe_finding(finding: &Finding, file: &TestFile) -> FailureCause {
    let is_shrunk = !finding.failed.cases.iter().all(|case| file.cases.contains(case));
    let introduction = if is_shrunk { SHRINKING_NOTE } else { "" };
    let report = introduction.to_owned()
        + &format_finding(finding, &ReplayInfo::default(), Detail::Short)
        + &format_other_mistakes(std::slice::from_ref(finding));
    let diagnostic = finding.explanation.diagnostic.as_ref().map(ToString::to_string);
    FailureCause {
        mistake: finding.explanation.cause.as_ref().map(|cause| cause.mistake),
        summary: finding.cause().map(String::from).or(diagnostic),
        report: anstream::adapter::strip_str(&report).to_string(),
    }
}
