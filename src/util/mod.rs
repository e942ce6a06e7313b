//! General-purpose helpers that do not depend on the puzzle.

pub mod cancellation;
#[cfg(feature = "cli")]
pub mod files;
pub mod log;
pub mod parallel;
#[cfg(feature = "cli")]
pub mod pattern;
pub mod table;
pub mod text;
