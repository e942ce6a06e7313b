//! Grades one solver or a whole class on test files, and formats the results.

pub mod baseline;
mod cause;
pub mod ci;
mod class;
pub mod csv;
mod discovery;
pub mod feedback;
mod flags;
pub mod gradebook;
mod grader;
pub mod json;
mod overview;
mod results;
pub mod solver;
mod table_file;
pub mod text;

pub use class::{LAYOUTS, Layout};
pub use discovery::SolverDiscovery;
pub use grader::{Grader, GradingEvent, GradingStage};
pub use results::{Grade, GradingOutcome, GradingResults};
pub use table_file::TableFile;
