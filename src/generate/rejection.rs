//! Rejection sampling: draws cases until one meets the criteria, within a budget of work.
//!
//! Work is counted instead of time, so that an ID gives the same case on every machine. Its unit is about
//! a nanosecond.

use std::cmp::min_by_key;

use super::builder::CaseBuilder;
use super::criteria::Measurement;
use super::families::Family;
use crate::puzzle::case::Case;

/// The work that one case may take, which is about half a second.
pub const WORK_BUDGET: u64 = 600_000_000;
/// The work of generating and solving a case of a cheap family, for each cell of its board.
const WORK_PER_CELL: u32 = 40;
/// The work of counting the states, divided by the square root of their number.
const WORK_PER_ROOT_STATE: u32 = 1000;
/// Every case costs at least as much as a board with this many cells.
const MIN_AREA: u32 = 30;
/// The work of generating a case of an expensive family, for each of its search steps.
pub const WORK_PER_STEP: u64 = 300;

/// A case, and how far it is from meeting the criteria.
pub struct Candidate {
    pub case: Case,
    pub measurement: Measurement,
    pub distance: i32,
}

impl Candidate {
    /// Measures `case`, and charges the work to `builder`.
    pub fn new(case: Case, builder: &mut CaseBuilder) -> Candidate {
        let measurement = builder.criteria.measure_case(&case);
        let distance = builder.criteria.compute_distance(measurement);
        let state_count = measurement.state_count.unwrap_or_default();
        // The BFS handles the states of one shape together, so its cost grows less than linearly.
        let search_work = WORK_PER_ROOT_STATE * state_count.isqrt();
        builder.charge_work((WORK_PER_CELL * case.area().max(MIN_AREA) + search_work).into());
        Candidate { case, measurement, distance }
    }
}

/// Returns the first case of `family` that meets the criteria of `builder`, or else the closest one.
pub fn sample_matching_case(builder: &mut CaseBuilder, family: &Family) -> Case {
    let sample_candidate = |builder: &mut CaseBuilder| {
        if family.is_expensive {
            builder.charge_search_steps();
        }
        Candidate::new((family.generate_case)(builder), builder)
    };
    let mut best = sample_candidate(builder);
    while best.distance > 0 && builder.may_continue() {
        best = min_by_key(best, sample_candidate(builder), |candidate| candidate.distance);
    }
    best.case
}
