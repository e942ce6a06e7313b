//! Case IDs: short strings from which a generated case can be reproduced.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::bounds::{Bounds, SizeRange};
use super::builder::{CaseBuilder, ProgressCallback};
use super::criteria::{AnswerCriterion, Criteria};
use super::families::{FAMILIES, Family};
use super::rejection::sample_matching_case;
use crate::puzzle::case::Case;

/// A released ID must always produce the same case. Changing the output of a family requires a new
/// version, and the old version must remain supported.
const VERSION: &str = "g1";

/// The search budget of the `longest` family if the ID does not specify one.
pub const DEFAULT_STEPS: u64 = 20_000;
pub const MAX_STEPS: u64 = 10_000_000_000;

/// Identifies a generated case, such as `g1-maze-7-120`: version, family, seed and index, then any
/// bounds and criteria. The case is the same on every platform and in every later release.
///
/// ```
/// let id: holedox::CaseId = "g1-maze-7-120".parse()?;
/// assert_eq!(id.to_string(), "g1-maze-7-120");
/// assert_eq!(holedox::solve(&id.case()), -1);
/// # Ok::<(), holedox::IdError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaseId {
    pub(crate) family: &'static Family,
    pub(crate) seed: u64,
    pub(crate) index: u64,
    pub(crate) bounds: Bounds,
    pub(crate) steps: u64,
    pub(crate) criteria: Criteria,
}

impl CaseId {
    /// Generates the case.
    pub fn case(&self) -> Case {
        self.generate_with_progress(&|_| true)
    }

    /// Generates the case and reports search steps to `on_progress`. If that returns `false`, the
    /// result is a valid case, but not the case that this ID identifies.
    pub(crate) fn generate_with_progress(&self, on_progress: ProgressCallback) -> Case {
        let mut builder = CaseBuilder::new(self, on_progress);
        if self.criteria.is_empty() {
            (self.family.generate_case)(&mut builder)
        } else {
            sample_matching_case(&mut builder, self.family)
        }
    }

    /// Returns whether generating the case may take milliseconds or more, so that it can be cancelled.
    pub(crate) fn is_expensive(&self) -> bool {
        self.family.is_expensive || !self.criteria.is_empty()
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{VERSION}-{}-{}-{}", self.family.name, self.seed, self.index)?;
        let Bounds { rows, cols, length, exit_free } = self.bounds;
        for (prefix, range, default_range) in [
            ('r', rows, SizeRange::SIDES),
            ('c', cols, SizeRange::SIDES),
            ('l', length, SizeRange::LENGTHS),
        ] {
            if range == default_range {
                continue;
            }
            write!(f, "-{prefix}{}", range.min)?;
            if range.max != range.min {
                write!(f, "..{}", range.max)?;
            }
        }
        if self.steps != DEFAULT_STEPS {
            write!(f, "-s{}", self.steps)?;
        }
        match self.criteria.answer {
            AnswerCriterion::Any => {}
            AnswerCriterion::Unreachable => f.write_str("-u")?,
            AnswerCriterion::Moves(range) => write!(f, "-m{range}")?,
        }
        if let Some(range) = self.criteria.states {
            write!(f, "-v{range}")?;
        }
        if exit_free { f.write_str("-x") } else { Ok(()) }
    }
}

/// The error for text that is not a valid case ID.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a valid case ID for this holedox. The format is {VERSION}-FAMILY-SEED-INDEX, like \
     {VERSION}-maze-7-120, and FAMILY is one of: {families}",
    families = FAMILIES.iter().map(|family| family.name).join(", ")
)]
pub struct IdError(String);

impl FromStr for CaseId {
    type Err = IdError;

    fn from_str(text: &str) -> Result<CaseId, IdError> {
        parse_case_id(text.trim()).ok_or_else(|| IdError(text.into()))
    }
}

fn parse_case_id(text: &str) -> Option<CaseId> {
    let mut parts = text.strip_prefix(VERSION)?.strip_prefix('-')?.split('-');
    let family = Family::from_name(parts.next()?)?;
    let seed = parts.next()?.parse().ok()?;
    let index = parts.next()?.parse().ok()?;
    let mut bounds = Bounds::UNRESTRICTED;
    let mut steps = DEFAULT_STEPS;
    let mut criteria = Criteria::default();
    for part in parts {
        match part.split_at_checked(1)? {
            ("r", range) => bounds.rows = SizeRange::SIDES.parse_within(range).ok()?,
            ("c", range) => bounds.cols = SizeRange::SIDES.parse_within(range).ok()?,
            ("l", range) => bounds.length = SizeRange::LENGTHS.parse_within(range).ok()?,
            ("s", count) => {
                steps = count.parse().ok().filter(|count| (1..=MAX_STEPS).contains(count))?
            }
            ("m", range) => criteria.answer = AnswerCriterion::Moves(range.parse().ok()?),
            ("u", "") => criteria.answer = AnswerCriterion::Unreachable,
            ("v", range) => criteria.states = Some(range.parse().ok()?),
            ("x", "") => bounds.exit_free = true,
            _ => return None,
        }
    }
    Some(CaseId { family, seed, index, bounds: bounds.validate().ok()?, steps, criteria })
}
