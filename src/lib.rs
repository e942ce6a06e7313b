//! A test-case generator and differential fuzzer for POJ 1324, "Holedox Moving": the fewest moves
//! that bring a snake's head to the exit, past stones and its own body.
//!
//! To test your own solver, give [`Fuzzer::check`] a function from a [`Case`] to its answer:
//!
//! ```
//! # use holedox::solve as my_solver;
//! // Inside a #[test]. A failure shows the shrunk board, the likely cause and an ID to replay.
//! holedox::Fuzzer::new().check(|case| my_solver(case)).unwrap();
//! ```
//!
//! The library prints nothing, writes no file and never exits the process. With
//! `default-features = false`, it leaves out the command line and all that this needs.

// The modules below `cli` also hold items that only the command line uses. The default build checks
// for unused code, so those items need no feature gate of their own.
#![cfg_attr(not(feature = "cli"), allow(unused, reason = "checked in the default build"))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod corpus;
mod diagnosis;
mod executor;
#[cfg(feature = "cli")]
mod fix;
mod fuzz;
mod generate;
#[cfg(feature = "cli")]
mod grading;
mod judge;
mod puzzle;
mod report;
#[cfg(feature = "cli")]
mod testdata;
#[cfg(feature = "cli")]
mod toolchain;
mod triage;
mod util;

pub use fuzz::fuzzer::{Failure, Fuzzer};
pub use generate::{CaseId, IdError};
pub use puzzle::case::{
    Case, CaseError, Cell, MAX_LENGTH, MAX_SIDE, MIN_LENGTH, Move, UNREACHABLE,
};
pub use puzzle::format::{ReadError, input_text, read_cases};
pub use puzzle::solvers::astar::{route, solve};
