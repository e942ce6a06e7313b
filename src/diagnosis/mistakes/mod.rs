//! Defines the known mistakes, and detects which of them a solver has.
//!
//! A *fault* is one modelled defect, and a *known mistake* is a named group of equivalent faults.
//! A `FaultModel` is a set of faults, which a `FaultySolver` simulates. Diagnosis fits a model to
//! the solver's answers on small probes. The faults that one small case cannot reveal have
//! dedicated experiments in `capacity`, `long_file`, `lost_states` and `stale_state`.

mod bottleneck;
mod capacity;
mod catalogue;
mod detected;
mod diagnose;
mod fault;
mod faulty_solver;
mod fit;
mod long_file;
mod lost_states;
mod model;
mod profile;
mod route_tester;
mod rules;
mod search;
mod stale_state;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod visited_set;

pub use catalogue::{MISTAKES, Mistake, MistakeCategory};
pub use detected::{DetectedMistake, Experiment, MistakeEvidence};
pub use diagnose::diagnose_solver;
pub use fault::Limit;
pub(super) use lost_states::explain_lost_route;
pub use profile::{MissingMoves, SolverProfile};
