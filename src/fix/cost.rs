//! Predicts what a correct version of a program needs for a test, so that a hang can be cut short.

use std::time::Duration;

use super::suite::Test;
use crate::executor::Limits;
use crate::puzzle::case::{Case, Cell, MAX_LENGTH, MAX_SIDE};
use crate::toolchain::{BuildProfile, MutantLimits, MutantRun};

/// A mutant may take this many times the predicted steps. A schema alone doubles them.
const STEP_MARGIN: u64 = 6;
/// What an unoptimized search with a tree of vectors takes, until a run shows better.
const DEFAULT_STEPS_PER_STATE: u64 = 20_000;
/// What a plain search takes. A program that answers easy cases without one seems to need less.
const MIN_STEPS_PER_STATE: u64 = 500;
/// Several times what a step takes.
const MAX_STEP_TIME: Duration = Duration::from_nanos(10);
/// Enough to clear every state's mark in an unoptimized loop, ten times over.
const MAX_PROBE_STEP_COUNT: u64 = 200_000_000;
/// Several times what a virtual machine needs to start.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
/// Assumed for a program that does not finish the probe.
const DEFAULT_PROBE_STEP_COUNT: u64 = 100_000;
const DEFAULT_PROBE_TIME: Duration = Duration::from_millis(250);
/// Covers the jitter in starting a process.
const MIN_TIMEOUT: Duration = Duration::from_millis(100);
/// A patch must bring a long run well below the time limit, or noise would pass for a repair.
const MAX_TIME_LIMIT_SHARE: f64 = 0.8;
/// Enough for an answer line and a line of debug output.
const MAX_OUTPUT_LENGTH_PER_CASE: usize = 128;

/// The costs of one version of the program.
#[derive(Clone, Copy)]
pub struct CostModel {
    limits: Limits,
    /// What one case costs without a search, as for clearing tables.
    case_step_count: u64,
    case_time: Duration,
    /// `None` until the program has passed a test.
    steps_per_state: Option<u64>,
    /// Whether it did not finish the probe.
    pub has_hung: bool,
}

/// Returns a case with the largest tables and no search: the head is beside the exit, and boxed in.
pub fn create_probe_case() -> Case {
    let snake: Vec<_> = (2..2 + MAX_LENGTH).map(|column| Cell::new(1, column)).collect();
    let stones = [Cell::new(2, 1), Cell::new(2, 2)];
    Case::new(MAX_SIDE, MAX_SIDE, &snake, &stones).expect("the probe case is valid")
}

/// Returns an open board, on which a plain search takes far more steps than one with a heuristic.
pub fn create_open_case() -> Case {
    let snake: Vec<_> = (7..12).map(|column| Cell::new(12, column)).collect();
    Case::new(12, 12, &snake, &[]).expect("the open case is valid")
}

pub fn get_probe_limits(limits: Limits) -> MutantLimits {
    let resources = Limits { time: PROBE_TIMEOUT, ..limits };
    MutantLimits {
        max_step_count: MAX_PROBE_STEP_COUNT,
        resources,
        max_output_length: 2 * MAX_OUTPUT_LENGTH_PER_CASE,
    }
}

impl CostModel {
    pub fn from_probe(run: &MutantRun, limits: Limits) -> CostModel {
        let has_hung = get_probe_limits(limits).is_exceeded_by(run);
        let (case_step_count, case_time) = if has_hung {
            (DEFAULT_PROBE_STEP_COUNT, DEFAULT_PROBE_TIME)
        } else {
            (run.step_count, run.time)
        };
        CostModel { limits, case_step_count, case_time, steps_per_state: None, has_hung }
    }

    /// Takes the cost of a state from `other`, a model of the same program with other edits.
    pub fn inherit_from(self, other: CostModel) -> CostModel {
        CostModel { steps_per_state: other.steps_per_state, ..self }
    }

    /// Learns from a `run` on `test`. One that failed may have ended early, so it can only raise an estimate.
    pub fn record_run(&mut self, test: &Test, run: &MutantRun, has_passed: bool) {
        // The cases are smaller than the probe, so its cost is not subtracted.
        let steps_per_state =
            (run.step_count / test.state_count.max(1)).min(DEFAULT_STEPS_PER_STATE * STEP_MARGIN);
        if run.has_succeeded && run.step_count > 0 && (has_passed || self.steps_per_state.is_some())
        {
            self.steps_per_state =
                self.steps_per_state.max(Some(steps_per_state.max(MIN_STEPS_PER_STATE)));
        }
    }

    pub fn compute_limits(&self, test: &Test) -> MutantLimits {
        let case_count = test.cases.len();
        let steps_per_state = self.steps_per_state.unwrap_or(DEFAULT_STEPS_PER_STATE);
        // Each case has at least the work of a few states, even if its head starts on the exit.
        let state_count = test.state_count + 8 * case_count as u64;
        let max_step_count = STEP_MARGIN
            * (self.case_step_count * case_count as u64 + steps_per_state * state_count);
        let time = MIN_TIMEOUT
            + self.case_time * (3 + case_count as u32)
            + MAX_STEP_TIME.mul_f64(max_step_count as f64);
        let max_time = match test.profile {
            BuildProfile::Judge => self.limits.time.mul_f64(MAX_TIME_LIMIT_SHARE),
            _ => self.limits.time.max(Limits::JUDGE.time),
        };
        MutantLimits {
            max_step_count,
            resources: Limits { time: time.min(max_time), ..self.limits },
            max_output_length: (case_count + 1) * MAX_OUTPUT_LENGTH_PER_CASE,
        }
    }
}
