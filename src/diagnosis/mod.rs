//! Finds the cause of a failure by running the solver on diagnostic inputs, called probes.
//!
//! The results are plain data, which `report` formats as text.

pub mod builtin;
mod clues;
mod mistakes;
mod probe;
mod source;

pub use clues::{AnswerPattern, Clue, IllegalRoute, Obstacle};
#[cfg(test)]
pub use mistakes::testing::{KeyGap, solve_with_key_gap};
pub use mistakes::{
    DetectedMistake, Experiment, Limit, MISTAKES, MissingMoves, Mistake, MistakeCategory,
    MistakeEvidence, SolverProfile, diagnose_solver,
};
pub use probe::Prober;
#[cfg(test)]
pub use probe::testing::with_prober;
pub use source::find_sanitizer_diagnostic;

use crate::executor::Diagnostic;
use crate::judge::FailedRun;

/// Everything that diagnosis determined about one failure.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// A diagnostic from a sanitizer or a language runtime that is relevant to the failure.
    pub diagnostic: Option<Diagnostic>,
    /// The compiler warnings that can explain the failure.
    pub warnings: Vec<Diagnostic>,
    /// The known mistake that explains the failure.
    pub cause: Option<DetectedMistake>,
    /// Every known mistake that was detected in the solver.
    pub causes: Vec<DetectedMistake>,
    pub clues: Vec<Clue>,
}

/// Explains why `failed_run` failed on the case at `failing_case_index`.
pub fn explain_failure(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
    failing_case_index: usize,
) -> Explanation {
    let cause = profile.find_causes(failed_run)[failing_case_index];
    let source_diagnostics = source::collect_diagnostics(prober, profile, failed_run, cause);
    // A diagnostic points to another fault, such as a write past the end of an array.
    let lost_states = if cause.is_none() && source_diagnostics.primary.is_none() {
        mistakes::explain_lost_route(prober, profile, failed_run)
    } else {
        None
    };
    Explanation {
        diagnostic: source_diagnostics.primary,
        warnings: source_diagnostics.warnings,
        cause: cause.or(lost_states.as_ref()).cloned(),
        causes: profile.detected.iter().cloned().chain(lost_states).collect(),
        clues: clues::collect_clues(prober, profile, failed_run, failing_case_index),
    }
}
