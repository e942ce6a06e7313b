//! Formats findings and run summaries as text, JSON and JUnit XML.

mod advice;
mod caveats;
mod clues;
#[cfg(feature = "cli")]
pub mod command;
mod failure;
pub mod field;
mod finding;
mod mistake;
mod output_diff;
mod termination;
#[cfg(test)]
mod tests;

pub use advice::needs_better_search;
pub use finding::{Detail, ReplayInfo, format_finding, format_origin};
pub use mistake::format_other_mistakes;
