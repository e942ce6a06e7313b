//! Defines a detected mistake and the evidence for it.

use std::ops::RangeInclusive;

use super::catalogue::Mistake;
use super::fault::{Fault, Limit};

/// A known mistake that was detected in a solver.
#[derive(Clone, Debug)]
pub struct DetectedMistake {
    pub mistake: &'static Mistake,
    pub evidence: MistakeEvidence,
    /// The quantity that the solver caps, and the values that are consistent with the probes.
    pub measured_limit: Option<(Limit, RangeInclusive<u32>)>,
    /// The detected variant of `mistake`. A limit has its minimum possible value.
    pub(super) fault: Fault,
}

/// The evidence that a solver has a mistake.
#[derive(Clone, Copy, Debug)]
pub enum MistakeEvidence {
    /// The mistake changes the answer to `relevant_count` probes, and the solver gives the changed
    /// answer to `matching_count` of them.
    Probes { matching_count: usize, relevant_count: usize },
    /// A dedicated experiment demonstrated the mistake.
    Experiment(Experiment),
}

/// A dedicated experiment that demonstrated a mistake.
#[derive(Clone, Copy, Debug)]
pub enum Experiment {
    /// The solver fails in a small room with many paths, but passes corridors with more states.
    RoomVersusCorridor,
    /// The solver fails open boards above a certain size, unless stones narrow the search.
    BoardSizeSeries,
    /// The solver loses a route when the same case occurred 128 or 256 cases earlier.
    PeriodicRepeat,
    /// The printed case number overflows in a long file.
    CaseNumberWraps,
    /// The answers to a long file have no newline between them.
    JoinedLines,
    /// The solver loses a route after a case with stones on that route.
    PrecedingStones,
    /// The solver loses a route when a case is repeated immediately.
    ImmediateRepeat,
    /// The solver loses a route after a case in which only a flood fill can leave the start.
    PrecedingFloodFill,
    /// The solver loses a route in a small search only if an unrelated branch is open, and finds
    /// it on the transposed board.
    UnrelatedBranch,
    /// The solver loses a corridor that leads away from the exit only next to a large room.
    RoomSizeSeries,
}

impl DetectedMistake {
    pub(super) fn new(fault: Fault, evidence: MistakeEvidence) -> DetectedMistake {
        let mistake = Mistake::from_fault(fault).expect("a detected fault must be in MISTAKES");
        DetectedMistake { mistake, evidence, measured_limit: None, fault }
    }

    pub(super) fn from_experiment(fault: Fault, experiment: Experiment) -> DetectedMistake {
        DetectedMistake::new(fault, MistakeEvidence::Experiment(experiment))
    }

    pub(super) fn with_measured_limit(
        self,
        limit: Limit,
        range: RangeInclusive<u32>,
    ) -> DetectedMistake {
        DetectedMistake { measured_limit: Some((limit, range)), ..self }
    }

    /// Returns `self.fault` with its limit, if it has one, at the maximum possible value.
    pub(super) fn get_fault_with_max_limit(&self) -> Fault {
        match &self.measured_limit {
            Some((limit, range)) => Fault::Limited(*limit, *range.end()),
            None => self.fault,
        }
    }
}
