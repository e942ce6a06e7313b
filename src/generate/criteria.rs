//! Conditions on the answer and on the state count of generated cases.

use std::fmt;
use std::str::FromStr;

use crate::puzzle::case::{Case, UNREACHABLE};
use crate::puzzle::solvers::{astar, bfs};

/// In [`Criteria::compute_distance`], a relative error of 100% in the state count.
const STATE_ERROR_SCALE: u64 = 1_000_000;
/// One move too many or too few weighs as much as an error of 1% in the state count.
const MOVE_ERROR_SCALE: u64 = STATE_ERROR_SCALE / 100;
/// The error in moves if the exit is reachable and should not be, or the reverse. It exceeds any answer.
const MAX_MOVE_ERROR: u32 = 1000;

/// The inclusive range from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountRange {
    pub min: u32,
    pub max: u32,
}

impl CountRange {
    /// Returns how far `count` is outside this range.
    fn distance_to(self, count: u32) -> u32 {
        count.abs_diff(count.clamp(self.min, self.max))
    }
}

impl FromStr for CountRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<CountRange, Self::Err> {
        let (min_text, max_text) = text.split_once("..").unwrap_or((text, text));
        let parse_bound = |bound: &str, default| match bound {
            "" => Some(default),
            _ => bound.trim_start_matches('=').parse().ok(),
        };
        match (parse_bound(min_text, 0), parse_bound(max_text, u32::MAX)) {
            (Some(min), Some(max)) if min <= max && !text.is_empty() => Ok(CountRange { min, max }),
            _ => Err("expected N, A..B, A.. or ..B, with 0 <= A <= B <= 4294967295"),
        }
    }
}

impl fmt::Display for CountRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            CountRange { min, max } if min == max => write!(f, "{min}"),
            CountRange { min, max: u32::MAX } => write!(f, "{min}.."),
            CountRange { min, max } => write!(f, "{min}..{max}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AnswerCriterion {
    #[default]
    Any,
    Unreachable,
    Moves(CountRange),
}

/// The conditions that a case must meet. The default accepts every case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Criteria {
    pub answer: AnswerCriterion,
    /// The number of states that a BFS visits.
    pub states: Option<CountRange>,
}

/// The properties of a case that [`Criteria`] restrict.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub answer: i32,
    /// `None` if the criteria do not restrict it, since counting the states is expensive.
    pub state_count: Option<u32>,
}

impl Criteria {
    pub fn is_empty(&self) -> bool {
        *self == Criteria::default()
    }

    pub fn accepts_case(&self, case: &Case) -> bool {
        self.is_empty() || self.compute_distance(self.measure_case(case)) == 0
    }

    pub fn measure_case(&self, case: &Case) -> Measurement {
        if self.states.is_some() {
            let result = bfs::search_all(case);
            Measurement { answer: result.answer, state_count: Some(result.state_count) }
        } else {
            Measurement { answer: astar::solve(case), state_count: None }
        }
    }

    pub fn needs_more_moves(&self, measurement: Measurement) -> bool {
        let answer = i64::from(measurement.answer);
        matches!(self.answer, AnswerCriterion::Moves(range) if answer < range.min.into())
    }

    pub fn needs_more_states(&self, measurement: Measurement) -> bool {
        self.states.zip(measurement.state_count).is_some_and(|(range, count)| count < range.min)
    }

    /// Returns 0 if `measurement` meets the criteria, and otherwise a number that grows with the error.
    pub fn compute_distance(&self, measurement: Measurement) -> i32 {
        let move_error = match (self.answer, measurement.answer) {
            (AnswerCriterion::Any, _) | (AnswerCriterion::Unreachable, UNREACHABLE) => 0,
            (AnswerCriterion::Moves(range), moves @ 0..) => {
                let min = range.min.min(MAX_MOVE_ERROR);
                CountRange { min, ..range }.distance_to(moves.cast_unsigned())
            }
            _ => MAX_MOVE_ERROR,
        };
        let mut distance = u64::from(move_error) * MOVE_ERROR_SCALE;
        if let (Some(range), Some(state_count)) = (self.states, measurement.state_count) {
            let scaled_error = u64::from(range.distance_to(state_count)) * STATE_ERROR_SCALE;
            distance += scaled_error.div_ceil(u64::from(state_count.max(range.min)) + 1);
        }
        distance as i32
    }
}
