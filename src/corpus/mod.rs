//! Stored cases: findings on disk, and the curated cases that are built in.

pub mod curated;
#[cfg(feature = "cli")]
pub mod entries;
