//! The reports that only the command line writes.

pub mod audit;
pub mod corpus;
pub mod export;
pub mod fix;
pub mod flags;
pub mod github;
mod histogram;
mod json;
mod junit;
mod replay;
mod summary;

pub use json::{format_json, to_json_text};
pub use junit::{create_junit_file, create_junit_status, format_junit, format_junit_tests};
pub use replay::{ReplayContext, format_shell_command};
pub use summary::{RunInfo, format_summary};
