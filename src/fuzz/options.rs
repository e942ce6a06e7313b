//! The settings of a fuzzing run.

use std::time::Duration;

use crate::executor::Limits;
use crate::triage::TriageOptions;

/// How long to search for failures. Time spent on triage does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeBudget {
    #[default]
    Unlimited,
    /// After this time, only required batches start.
    Soft(Duration),
    /// After this time, no batch starts.
    Hard(Duration),
}

#[derive(Clone, Copy, Default)]
pub struct FuzzOptions {
    pub triage: TriageOptions,
    pub limits: Limits,
    pub budget: TimeBudget,
    /// Whether to report one finding for each fault, instead of only the most severe.
    pub keep_going: bool,
    /// Whether the run replays stored cases, so that it can pass without generating any.
    pub is_replay: bool,
}
