//! The `holedox` command.

fn main() -> std::process::ExitCode {
    holedox::cli::main()
}
