//! Generates valid cases from a seed, independently of the solver under test.
//!
//! A released [`CaseId`] must always produce the same case. No change may alter the order or the
//! number of random draws, or the results of the searches that guide a family.

mod bounds;
mod builder;
mod criteria;
mod exhaustive;
mod families;
mod hill_climb;
mod id;
mod plan;
mod random;
mod rejection;
mod selection;
#[cfg(test)]
mod tests;
mod truncated_key_bfs;
#[cfg(feature = "cli")]
mod variations;
mod weighted_astar;

pub use bounds::{Bounds, SizeRange};
pub use criteria::{AnswerCriterion, CountRange, Criteria};
pub use exhaustive::ExhaustiveCases;
pub use families::{FAMILIES, Family};
pub use id::{CaseId, DEFAULT_STEPS, IdError, MAX_STEPS};
pub use plan::{FIRST_UNCAPPED_INDEX, GenerationPlan, MAX_BATCH_SIZE, generate_vast_cases};
pub use selection::select_cases;
#[cfg(feature = "cli")]
pub use {plan::INITIAL_PHASE_LENGTH, variations::generate_variations};
