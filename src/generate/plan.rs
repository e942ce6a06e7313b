//! Maps each case index of a run to a family and a case ID.

use super::bounds::Bounds;
use super::criteria::Criteria;
use super::families::{FAMILIES, Family};
use super::id::{CaseId, DEFAULT_STEPS};
use crate::puzzle::case::Case;

/// The number of cases at the start of a run that use [`Family::initial_weight`]. Expensive families
/// are frequent in this phase, so that even a slow solver reaches them soon. Afterwards they are
/// rare, because they would dominate the run time.
pub const INITIAL_PHASE_LENGTH: u64 = 2048;

/// The first cases of a run are kept small. From this index on, a board may have any size.
pub const FIRST_UNCAPPED_INDEX: u64 = 100;

/// Enough cheap cases that the cost of starting a process is only a few percent of the batch.
pub const MAX_BATCH_SIZE: u64 = 4000;
const MAX_EXPENSIVE_BATCH_SIZE: u64 = 16;

/// 2^64 divided by the golden ratio.
const GOLDEN_RATIO_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The parameters that determine every case of a run.
#[derive(Clone, Debug)]
pub struct GenerationPlan {
    pub seed: u64,
    /// The families to use in round-robin order. If empty, the default mix is used, or the family
    /// `tuned` if there are criteria.
    pub families: Vec<&'static Family>,
    pub bounds: Bounds,
    /// The search budget of the `longest` family.
    pub steps: u64,
    pub criteria: Criteria,
}

impl GenerationPlan {
    /// Creates a plan with the default mix of families and unrestricted bounds.
    pub fn new(seed: u64) -> GenerationPlan {
        GenerationPlan {
            seed,
            families: Vec::new(),
            bounds: Bounds::UNRESTRICTED,
            steps: DEFAULT_STEPS,
            criteria: Criteria::default(),
        }
    }

    /// Returns the ID of the case at `index` in the run.
    pub fn get_case_id(&self, index: u64) -> CaseId {
        let family = match self.families.len() as u64 {
            0 if self.criteria.is_empty() => select_default_family(index),
            0 => Family::from_name("tuned").expect("the family exists"),
            family_count => self.families[(index % family_count) as usize],
        };
        let steps = if family.takes_steps { self.steps } else { DEFAULT_STEPS };
        CaseId {
            family,
            seed: self.seed,
            index,
            bounds: self.bounds,
            steps,
            criteria: self.criteria,
        }
    }

    /// Returns the maximum number of cases per batch. It is lower for slow families, so that results
    /// still arrive regularly.
    pub fn get_max_batch_size(&self) -> u64 {
        if self.steps > DEFAULT_STEPS || self.families.iter().any(|family| family.takes_steps) {
            1
        } else if !self.criteria.is_empty()
            || self.families.iter().any(|family| family.is_expensive)
        {
            MAX_EXPENSIVE_BATCH_SIZE
        } else {
            MAX_BATCH_SIZE
        }
    }
}

/// Generates twelve nearly empty 20x20 boards with the longest snake, which is never on the exit.
/// Solvers take about as long on these as on the original judge's data.
pub fn generate_vast_cases(seed: u64) -> Vec<Case> {
    let plan = GenerationPlan {
        families: Family::from_name("vast").into_iter().collect(),
        ..GenerationPlan::new(seed)
    };
    (FIRST_UNCAPPED_INDEX..).take(12).map(|index| plan.get_case_id(index).case()).collect()
}

/// Selects the family at `index` in the default mix, in proportion to the weights. Fibonacci hashing
/// of `index` spreads each family evenly over the run, independently of the seed.
fn select_default_family(index: u64) -> &'static Family {
    let get_weight = |family: &Family| {
        if index < INITIAL_PHASE_LENGTH { family.initial_weight } else { family.steady_weight }
    };
    let total_weight: u64 = FAMILIES.iter().map(get_weight).sum();
    let hash = index.wrapping_mul(GOLDEN_RATIO_MULTIPLIER) >> 32;
    let threshold = (hash * total_weight) >> 32;
    let mut cumulative_weight = 0;
    for family in FAMILIES {
        cumulative_weight += get_weight(family);
        if cumulative_weight > threshold {
            return family;
        }
    }
    unreachable!("threshold {threshold} is below total_weight {total_weight}")
}
