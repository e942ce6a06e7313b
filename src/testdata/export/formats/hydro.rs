//! The Hydro format: the plain files, with the limits in `config.yaml`.

use std::time::Duration;

use super::plain;
use crate::executor::{Limits, MIB};
use crate::testdata::export::{ExportData, Package};

/// Hydro cancels a submission if the time limits of all files add up to more than this.
const MAX_TOTAL_MILLISECONDS: u64 = 60_000;
/// Hydro multiplies Java's time limits by this before it adds them up.
const JAVA_TIME_FACTOR: u64 = 2;

pub const ADVICE: &str = "Hydro allows 60 s for all files together, and doubles Java's time first, \
                          so the time limits may add up to 30 s at most.";

/// Returns the limits of `data`, with the time reduced if necessary to fit Hydro's total.
pub fn get_limits(data: &ExportData) -> Option<Limits> {
    let file_count = data.files.len() as u64;
    let max_time = Duration::from_millis(MAX_TOTAL_MILLISECONDS / JAVA_TIME_FACTOR / file_count);
    Some(Limits { time: data.limits.time.min(max_time), ..data.limits })
}

pub fn build_package(data: &ExportData) -> Package {
    let milliseconds = data.limits.time.as_millis();
    let mebibytes = data.limits.memory / MIB;
    let config = format!("time: {milliseconds}ms\nmemory: {mebibytes}m\n");
    let mut package = plain::build_package(data);
    package.push(("config.yaml".into(), config.into()));
    package
}
