//! Parses the process's arguments, and reports usage errors.

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

use super::status::ExitStatus;
use super::terminal::print_notice;
use crate::grading::solver::format_command_hint;
use crate::util::text::escape_control_characters;

/// Returns the parsed arguments. Exits the process if they are invalid or ask for help.
pub fn parse_arguments<Command: Parser>() -> Command {
    let original_error = match Command::try_parse() {
        Ok(command) => return command,
        Err(error) => error,
    };
    // clap echoes arguments verbatim, so the message comes from a second parse of escaped arguments.
    let arguments: Vec<String> = std::env::args_os()
        .map(|argument| escape_control_characters(&argument.to_string_lossy()))
        .collect();
    match Command::try_parse_from(&arguments) {
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            _ = error.print();
            if let Some(hint) = find_hint(&error, &arguments) {
                print_notice(&format!("\n{hint}"));
            }
        }
        Ok(_) => print_notice(original_error.to_string().trim_end()),
    }
    std::process::exit(ExitStatus::Error as i32)
}

/// Returns a hint if `error` is about an argument that probably belongs to the solver's own command: a
/// positional argument, or a flag with a single dash.
fn find_hint(error: &clap::Error, arguments: &[String]) -> Option<String> {
    let subcommand = match arguments.get(1)?.as_str() {
        "fuzz" => "fuzz",
        "replay" => "replay cases.in",
        "judge" => "judge",
        _ => return None,
    };
    let invalid_argument = error.get(ContextKind::InvalidArg)?.to_string();
    let is_solver_argument =
        error.kind() == ErrorKind::UnknownArgument && !invalid_argument.starts_with("--");
    is_solver_argument.then(|| format_command_hint(subcommand))
}
