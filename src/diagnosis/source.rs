//! Finds the source line that causes a failure, and the compiler warnings that may explain it.

use std::time::Duration;

use itertools::Itertools;

use super::mistakes::{DetectedMistake, SolverProfile};
use super::probe::Prober;
use crate::executor::{Diagnostic, ExecutionResult, ExitKind, Symptom};
use crate::judge::{FailedRun, Verdict, has_large_search};
use crate::util::cancellation::CancellationToken;

/// The timeout of a sanitized run after a time or memory limit verdict. If an out-of-bounds index
/// caused that verdict, a sanitizer reports the index well within this time.
const RESOURCE_LIMIT_RERUN_TIMEOUT: Duration = Duration::from_millis(200);

/// Shrinking ignores the sanitizers. So if a shrunk input has undefined behaviour that no board of this
/// area has, the failure needs it.
const MAX_TINY_PROBE_AREA: u32 = 16;

/// The diagnostics that relate a failure to the solver's source.
pub(super) struct SourceDiagnostics {
    pub primary: Option<Diagnostic>,
    /// Empty if `primary` has a source location.
    pub warnings: Vec<Diagnostic>,
}

impl SourceDiagnostics {
    fn from_primary(primary: Option<Diagnostic>) -> SourceDiagnostics {
        SourceDiagnostics { primary, warnings: Vec::new() }
    }
}

/// Runs the sanitized build on the cases of `failed_run`, and returns its diagnostic if that is
/// relevant to the failure.
pub fn find_sanitizer_diagnostic(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
) -> Option<Diagnostic> {
    let sanitized_run = prober.run_sanitized(&failed_run.cases)?;
    get_relevant_diagnostic(prober, profile, &sanitized_run)
}

/// Returns the diagnostic of `sanitized_run`, unless a sanitizer reports the same location on tiny
/// probes that the solver answers correctly. Such undefined behaviour is on nearly every input and may
/// be harmless, so it is a separate finding and explains no other failure.
fn get_relevant_diagnostic(
    prober: &Prober,
    profile: &SolverProfile,
    sanitized_run: &ExecutionResult,
) -> Option<Diagnostic> {
    let diagnostic = sanitized_run.diagnostic.clone()?;

    let harmless_location = profile.harmless_location.get_or_init(|| {
        let mut probes = profile.passed_probes.clone();
        probes.retain(|probe| probe.area() <= MAX_TINY_PROBE_AREA);
        if probes.is_empty() {
            return None;
        }
        prober.detect_undefined_behaviour(&probes)?.location
    });
    let is_harmless = harmless_location.is_some() && *harmless_location == diagnostic.location;
    (!is_harmless).then_some(diagnostic)
}

/// Collects the diagnostics for `failed_run`. `cause` is the known mistake that explains it.
pub(super) fn collect_diagnostics(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
    cause: Option<&DetectedMistake>,
) -> SourceDiagnostics {
    let FailedRun { verdict, cases, execution, .. } = failed_run;
    if let Some(diagnostic) = &execution.diagnostic
        && diagnostic.location.is_some()
    {
        let traced = trace_failed_assertion(prober, failed_run, diagnostic);
        return SourceDiagnostics::from_primary(traced.or_else(|| Some(diagnostic.clone())));
    }
    // No single line causes a large search to exceed a limit, and a sanitized run would be slow.
    if verdict.is_resource_limit() && has_large_search(cases) {
        return SourceDiagnostics::from_primary(execution.diagnostic.clone());
    }

    let sanitized_run = rerun_sanitized(prober, failed_run);
    // A logic error gives the same answer in every build, so a sanitizer cannot explain it.
    let is_logic_error = cause.is_some_and(|detected| detected.mistake.is_logic_error());
    let sanitizer_diagnostic = match &sanitized_run {
        Some(run) if !is_logic_error => get_relevant_diagnostic(prober, profile, run),
        _ => None,
    };
    let primary = sanitizer_diagnostic.or_else(|| execution.diagnostic.clone());
    if primary.as_ref().is_some_and(|diagnostic| diagnostic.location.is_some()) {
        return SourceDiagnostics::from_primary(primary);
    }

    let builds_differ = sanitized_run.is_some_and(|run| is_build_dependent(failed_run, &run));
    let mut warnings = prober.judge.executor.collect_warnings(prober.cancellation);
    warnings.retain(|warning| match warning.symptom {
        Symptom::Nondeterministic => builds_differ,
        Symptom::NoOutput => execution.stdout.trim_ascii().is_empty(),
        Symptom::Any => !is_logic_error,
    });
    // The builds differ only in the values of uninitialized variables. So if exactly one warning
    // reports such a variable, that warning locates the bug.
    let uninitialized_warnings =
        warnings.iter().filter(|warning| warning.symptom == Symptom::Nondeterministic);
    if execution.exit_kind == ExitKind::Success
        && let Ok(warning) = uninitialized_warnings.exactly_one()
    {
        return SourceDiagnostics::from_primary(Some(warning.diagnostic.clone()));
    }
    let warnings = warnings.into_iter().map(|warning| warning.diagnostic).collect();
    SourceDiagnostics { primary, warnings }
}

/// If `diagnostic` is a failed assertion, returns the sanitized build's diagnostic for the same
/// location. Only that build has a stack trace, which names the caller.
fn trace_failed_assertion(
    prober: &Prober,
    failed_run: &FailedRun,
    diagnostic: &Diagnostic,
) -> Option<Diagnostic> {
    if !matches!(failed_run.execution.exit_kind, ExitKind::Signal(_)) {
        return None;
    }
    let traced = prober.run_sanitized(&failed_run.cases)?.diagnostic?;
    (traced.location == diagnostic.location).then_some(traced)
}

/// Runs the sanitized build on the cases of `failed_run`. After a resource limit verdict, the run
/// is cancelled at [`RESOURCE_LIMIT_RERUN_TIMEOUT`].
fn rerun_sanitized(prober: &Prober, failed_run: &FailedRun) -> Option<ExecutionResult> {
    // The timeout covers only the run, and not the wait for the build.
    prober.judge.wait_for_sanitized_build(prober.cancellation);
    let scheduler = prober.judge.scheduler;
    let deadline = scheduler.now() + RESOURCE_LIMIT_RERUN_TIMEOUT;
    let has_deadline = failed_run.verdict.is_resource_limit();
    let is_cancelled =
        || prober.cancellation.is_cancelled() || (has_deadline && scheduler.now() > deadline);
    let timed_prober = Prober { cancellation: CancellationToken(&is_cancelled), ..*prober };
    timed_prober.run_sanitized(&failed_run.cases)
}

/// Returns whether `sanitized_run` behaves differently from `failed_run`, although no sanitizer
/// reported an error.
fn is_build_dependent(failed_run: &FailedRun, sanitized_run: &ExecutionResult) -> bool {
    // Without a sanitizer report, this verdict results from a difference between the builds.
    if failed_run.verdict == Verdict::UndefinedBehaviour {
        return true;
    }
    let is_identical = sanitized_run.exit_kind == failed_run.execution.exit_kind
        && sanitized_run.stdout == failed_run.execution.stdout;
    let exited_normally = Verdict::from_execution(sanitized_run, &failed_run.expected)
        .is_none_or(Verdict::is_output_mismatch);
    exited_normally && !is_identical
}
