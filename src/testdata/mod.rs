//! Finds, validates, generates and exports test data: input files and their answer files.

mod archive;
pub mod audit;
mod boundary_cases;
mod discovery;
pub mod export;
mod extremes;
mod input_file;
mod mistake_coverage;
mod pairing;
mod role;
mod standard;
mod store;
mod test_file;
mod validation;

pub use archive::Archive;
pub use discovery::{DiscoveredFiles, discover_files, find_inputs};
pub use extremes::find_missing_extremes;
pub use input_file::{InputFile, parse_standard_name};
pub use mistake_coverage::find_first_failing_files;
pub use standard::StandardData;
pub use store::{FileStore, ReadLimit, is_archive};
pub use test_file::{TestFile, load_test_files};
pub use validation::ValidationError;
