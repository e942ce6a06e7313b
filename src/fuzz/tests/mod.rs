//! Tests of the fuzzing loop and of triage together, with mock solvers on a mock clock.

mod batches;
mod explanations;
mod findings;
mod helpers;
mod outcomes;
mod resource_limits;
mod sanitized_build;
mod shrinking;
