//! End-to-end tests of the command line. An ignored test names the tools it needs besides Rust.

mod audit;
#[cfg(unix)]
mod cargo;
mod corpus;
#[cfg(unix)]
mod debugging;
#[cfg(unix)]
mod diagnosis;
#[cfg(unix)]
mod docs;
mod export;
#[cfg(unix)]
mod findings;
#[cfg(unix)]
mod fix;
mod fuzz;
mod generate;
#[cfg(unix)]
mod github;
#[cfg(unix)]
mod harness;
mod input;
#[cfg(unix)]
mod judge;
#[cfg(unix)]
mod languages;
#[cfg(unix)]
mod logging;
#[cfg(unix)]
mod mistakes;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod processes;
#[cfg(target_os = "linux")]
mod sandbox;
mod show;
mod support;
#[cfg(unix)]
mod verdicts;
