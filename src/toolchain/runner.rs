//! Runs a solver's command on an input, and parses its crash report.

use std::ffi::OsString;

use std::{env, io};

use super::Language;
use super::compiler_errors::has_filled_disk;
use super::diagnostics::{CrashReport, SourceLocator};
use super::languages::get_toolchain;
use super::runtime::{Runtime, check_startup};
use crate::executor::process::{ProcessSpec, Sandbox, run_process};
use crate::executor::{ExecutionError, ExecutionResult, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::puzzle::format::input_text;
use crate::util::cancellation::CancellationToken;
use crate::util::files::create_temp_directory;

/// Messages of a shell that cannot start a program. It then exits with code 126 or 127.
const SHELL_STARTUP_ERRORS: &[&str] =
    &["not found", "No such file", "Permission denied", "cannot execute"];

/// A command that is ready to run.
pub struct Runner {
    pub name: String,
    pub command: Vec<OsString>,
    /// The language of the source, or `None` if the program was not built by holedox.
    language: Option<Language>,
    runtime: Option<Box<dyn Runtime>>,
    pub locator: SourceLocator,
    pub sandbox: Sandbox,
}

impl Runner {
    pub fn new(
        name: String,
        command: Vec<OsString>,
        language: Option<Language>,
        locator: SourceLocator,
        sandbox: Sandbox,
    ) -> Runner {
        let mut toolchains = Language::ALL.into_iter().map(get_toolchain);
        let runtime = toolchains.find_map(|toolchain| toolchain.detect_runtime(&command));
        Runner { name, command, language, runtime, locator, sandbox }
    }

    /// Returns a runner for `command`, which runs a different build of the same source.
    pub fn with_command(&self, command: Vec<OsString>) -> Runner {
        Runner::new(
            self.name.clone(),
            command,
            self.language,
            self.locator.clone(),
            self.sandbox.clone(),
        )
    }

    pub fn run_cases(
        &self,
        cases: &[Case],
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        self.run_on_text(&input_text(cases), cases.len(), limits, cancellation)
    }

    /// Runs the command in a new temporary directory on `input`, which contains `case_count` cases.
    pub fn run_on_text(
        &self,
        input: &str,
        case_count: usize,
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let directory = create_temp_directory()?;
        let spec = ProcessSpec {
            command: &self.command,
            env: &self.collect_environment(),
            temp_directory: directory.path(),
            working_directory: None,
            stdin: input.as_bytes(),
            limits,
            stack_size: limits.memory,
            sandbox: &self.sandbox,
        };
        let mut result = match &self.runtime {
            Some(runtime) => runtime.run_program(spec, cancellation)?,
            None => run_process(&spec, cancellation)?,
        };
        drop(directory);
        if has_filled_disk(&result.stderr, &env::temp_dir()) {
            return Err(io::Error::other("the temporary directory is full; check TMPDIR").into());
        }
        if self.language.is_none() && matches!(result.exit_kind, ExitKind::ExitCode(126 | 127)) {
            let hint =
                "programs run in a temporary directory, so paths inside a script must be absolute";
            check_startup(&result, SHELL_STARTUP_ERRORS, hint)?;
        }
        if let Some(report) = self.find_crash_report(&result, case_count) {
            result.exit_kind = report.exit_kind;
            result.diagnostic = Some(report.diagnostic);
        }
        Ok(result)
    }

    /// Returns the source's language, or all languages for a program that holedox did not build.
    fn get_possible_languages(&self) -> &[Language] {
        if self.language.is_some() { self.language.as_slice() } else { &Language::ALL }
    }

    fn collect_environment(&self) -> Vec<(&'static str, &'static str)> {
        let toolchains = self.get_possible_languages().iter().copied().map(get_toolchain);
        toolchains.flat_map(|toolchain| toolchain.get_environment()).copied().collect()
    }

    /// Returns the crash report in the stderr of `result`, a run on `case_count` cases.
    fn find_crash_report(
        &self,
        result: &ExecutionResult,
        case_count: usize,
    ) -> Option<CrashReport> {
        let has_failed = match result.exit_kind {
            ExitKind::ExitCode(_) | ExitKind::Signal(_) => true,
            // After an exception in a worker thread, the exit code is 0 but answers are missing.
            ExitKind::Success => count_answer_lines(&result.stdout) < case_count,
            _ => false,
        };
        if self.language.is_some() && !has_failed {
            return None;
        }
        let stderr = String::from_utf8_lossy(&result.stderr);
        // A wrapper command may hide the exit status, but a report of undefined behaviour is
        // conclusive by itself.
        self.get_possible_languages()
            .iter()
            .filter_map(|&language| {
                get_toolchain(language).parse_crash_report(&stderr, &self.locator)
            })
            .find(|report| has_failed || report.exit_kind == ExitKind::UndefinedBehaviour)
    }
}

/// Returns the number of lines in `stdout` that end in a digit, and so may contain an answer.
fn count_answer_lines(stdout: &[u8]) -> usize {
    let lines = stdout.split(|&byte| byte == b'\n');
    lines.filter(|line| line.trim_ascii().last().is_some_and(u8::is_ascii_digit)).count()
}
