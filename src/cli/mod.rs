//! The command line: parses arguments, prints results and sets the exit status. It is not part of the
//! library's interface.

mod commands;
mod debugging;
mod github;
mod grading;
mod grading_outputs;
mod inputs;
mod logging;
mod options;
mod progress;
mod sandbox;
mod session;
mod signals;
mod solver_args;
mod status;
mod terminal;
mod usage;

use std::process::ExitCode;

use commands::Command;
use status::ExitStatus;

use crate::executor::process::run_launcher_if_requested;

/// Runs the command that the process's arguments specify.
pub fn main() -> ExitCode {
    if let Some(exit_code) = run_launcher_if_requested() {
        return exit_code;
    }
    let command: Command = usage::parse_arguments();
    let result = logging::initialize_logging().and_then(|()| command.run_command());
    let status = match result {
        _ if signals::is_interrupted() => ExitStatus::Interrupted,
        Ok(status) => status,
        // The reader has closed the pipe on purpose, as in `holedox gen | head`.
        Err(error) if terminal::is_broken_pipe(&error) => ExitStatus::Success,
        Err(error) => {
            terminal::print_error(&error);
            ExitStatus::Error
        }
    };
    ExitCode::from(status as u8)
}
