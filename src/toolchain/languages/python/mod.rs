//! Checks the syntax of Python solvers, measures their memory and parses their tracebacks.

mod snapshot;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
pub use snapshot::list_imported_names;

use crate::executor::process::{ProcessSpec, run_process};
use crate::executor::{ExecutionError, ExecutionResult, ExitKind, Limits, MIB};
use crate::toolchain::build::{BuildContext, BuildPlan, split_arguments};
use crate::toolchain::debugger::DebugTarget;
use crate::toolchain::diagnostics::{CrashReport, SourceLocator};
use crate::toolchain::interface::{
    Environment, Toolchain, get_program_name, query_tool, read_program_prefix,
};
use crate::toolchain::patterns::get_first_line;
use crate::toolchain::runtime::{Runtime, check_startup};
use crate::toolchain::source::{EncodingStatus, write_with_parents};
use crate::util::cancellation::CancellationToken;
use crate::util::files::AtomicFile;
use crate::util::pattern::{capture_groups, get_regex};

/// Checks the syntax of the file `sys.argv[1]`. It also prints the path of the interpreter, because
/// `python3` may be a slow wrapper script.
const SYNTAX_CHECK_SCRIPT: &str = "import sys, tokenize; sys.tracebacklimit = 0; \
    compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec'); \
    print(sys.executable, end='')";
const TRACEBACK_HEADER: &str = "Traceback (most recent call last):\n";
const STARTUP_ERRORS: &[&str] = &[": can't open file '", "-h' for more information"];
/// The limits of the run that measures the memory of an idle interpreter.
const BASELINE_LIMITS: Limits = Limits { memory: 1024 * MIB, ..Limits::JUDGE };
const MAX_SHEBANG_LENGTH: u64 = 256;

pub struct Python;

impl Toolchain for Python {
    fn get_required_tools(&self) -> &'static str {
        "python3"
    }

    fn is_compiled(&self) -> bool {
        false
    }

    fn create_build_plans(&self, context: &BuildContext) -> Result<Vec<BuildPlan>> {
        let runner_path = snapshot::write_snapshot(context.source, context.directory)?;
        // The original bytes come first, because they may declare their encoding.
        let copy_path = context.write_source_copy("raw-source.py", &context.source.bytes)?;
        let mut plans = vec![create_plan(context, &runner_path, copy_path)?];
        if context.source.encoding_status != EncodingStatus::Utf8 {
            let copy_path = context.write_source_copy("decoded-source.py", &context.source.text)?;
            plans.push(create_plan(context, &runner_path, copy_path)?);
        }
        Ok(plans)
    }

    fn locate_installation(&self) -> Vec<PathBuf> {
        let script = "import sys; print(sys.executable); print(sys.base_prefix + '/lib')";
        query_tool(&["python3", "-I", "-c", script]).lines().take(2).map(PathBuf::from).collect()
    }

    fn get_environment(&self) -> Environment {
        &[
            // PyPy's default is half the CPU cache, so its memory usage would depend on the machine.
            ("PYPY_GC_NURSERY", "4MB"),
            // A coloured traceback cannot be parsed. With -E or -I, only NO_COLOR takes effect.
            ("PYTHON_COLORS", "0"),
            ("NO_COLOR", "1"),
        ]
    }

    fn get_debug_flags(&self) -> &'static str {
        ""
    }

    fn create_debug_command(&self, target: &DebugTarget) -> Result<Vec<OsString>> {
        let [interpreter_command @ .., _runner, script, copy] = target.run_command else {
            unreachable!("`create_plan` ends the command with these three paths");
        };
        let debug_script = target.build_directory.join("debug.py");
        write_with_parents(&debug_script, include_bytes!("debug.py"))?;
        let arguments =
            [debug_script.into(), target.input_path.into(), script.clone(), copy.clone()];
        Ok([interpreter_command, &arguments].concat())
    }

    fn detect_runtime(&self, command: &[OsString]) -> Option<Box<dyn Runtime>> {
        let name_regex = get_regex(r"^(python|pypy)(\d.*)?$");
        let shebang = read_shebang(Path::new(&command[0]));
        let mut candidates = command[..1].iter().chain(&shebang);
        let program = candidates.find(|program| name_regex.is_match(get_program_name(program)))?;
        Some(Box::new(Interpreter { program: program.clone(), baseline_memory: OnceLock::new() }))
    }

    fn parse_crash_report(&self, stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
        // Earlier tracebacks belong to exceptions that were caught.
        let (_, traceback) = stderr.rsplit_once(TRACEBACK_HEADER)?;
        let frame_lines: Vec<_> =
            traceback.lines().take_while(|line| line.starts_with(' ')).collect();
        let exception = traceback.lines().nth(frame_lines.len())?;
        let frame_regex = get_regex(r#"^  File "(.+)", line (\d+)"#);
        let trace = frame_lines.iter().rev().filter_map(|frame_line| {
            let [file, line] = capture_groups(frame_regex, frame_line)?;
            locator.resolve_location(file, line)
        });
        Some(CrashReport::new(ExitKind::UncaughtException, trace, exception))
    }
}

/// Returns a plan that checks the syntax of the source's copy at `copy_path`, and then runs that copy.
fn create_plan(
    context: &BuildContext,
    runner_path: &Path,
    copy_path: OsString,
) -> Result<BuildPlan> {
    let mut compile_command = split_arguments("python3 -I -c");
    compile_command.extend([SYNTAX_CHECK_SCRIPT.into(), copy_path.clone()]);
    let mut arguments = context.get_user_flags();
    arguments.extend([runner_path.into(), path::absolute(&context.source.path)?.into(), copy_path]);
    let create_run_command = move |check_stdout: &[u8]| {
        let interpreter = str::from_utf8(check_stdout).unwrap_or("python3");
        Ok([vec![interpreter.into(), "-B".into()], arguments].concat())
    };
    Ok(BuildPlan {
        compile_command,
        create_run_command: Box::new(create_run_command),
        c_toolchain: None,
    })
}

/// Writes the fork server and `sources` to `directory`, and returns the command that starts it.
/// `run_command` runs the original source.
pub fn prepare_fork_server(
    run_command: &[OsString],
    sources: &[String],
    directory: &Path,
) -> Result<Vec<OsString>> {
    let [interpreter_command @ .., runner, script, _copy] = run_command else {
        unreachable!("`create_plan` ends the command with these three paths");
    };
    // The server imports the runner, and workers may prepare several servers at once.
    let server_path = Path::new(runner).with_file_name("holedox_fork_server.py");
    AtomicFile::with_content(&server_path, include_bytes!("holedox_fork_server.py"))?.commit()?;
    for (mutant_id, source) in sources.iter().enumerate() {
        write_with_parents(&directory.join(mutant_id.to_string()), source.as_bytes())?;
    }
    let mut command = interpreter_command.to_vec();
    command.extend([server_path.into(), script.clone(), directory.into()]);
    let module_names = sources.iter().take(1).flat_map(|source| list_imported_names(source));
    command.extend(module_names.map(OsString::from));
    Ok(command)
}

/// Returns the command after `#!` in the first line of `script`, or an empty vector if there is none.
fn read_shebang(script: &Path) -> Vec<OsString> {
    let prefix = String::from_utf8_lossy_owned(read_program_prefix(script, MAX_SHEBANG_LENGTH));
    split_arguments(get_first_line(&prefix).strip_prefix("#!").unwrap_or_default())
}

/// A runtime that charges a program only for the memory that it uses beyond an idle interpreter.
struct Interpreter {
    program: OsString,
    baseline_memory: OnceLock<u64>,
}

impl Interpreter {
    /// Returns the peak memory of an idle interpreter in the environment of `spec`. It is cached.
    fn measure_baseline_memory(
        &self,
        spec: &ProcessSpec,
        cancellation: CancellationToken,
    ) -> Result<u64, ExecutionError> {
        if let Some(&memory) = self.baseline_memory.get() {
            return Ok(memory);
        }
        let command = [self.program.clone(), "-c".into(), "pass".into()];
        let idle_spec = ProcessSpec { command: &command, limits: BASELINE_LIMITS, ..*spec };
        let result = run_process(&idle_spec, cancellation)?;
        Ok(*self.baseline_memory.get_or_init(|| result.peak_memory.unwrap_or(0)))
    }
}

impl Runtime for Interpreter {
    fn run_program(
        &self,
        spec: ProcessSpec,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let baseline_memory = self.measure_baseline_memory(&spec, cancellation)?;
        let limits = Limits { memory: spec.limits.memory + baseline_memory, ..spec.limits };
        let result = run_process(&ProcessSpec { limits, ..spec }, cancellation)?;
        check_startup(&result, STARTUP_ERRORS, "check the interpreter's arguments")?;
        let peak_memory = result.peak_memory.map(|peak| peak.saturating_sub(baseline_memory));
        Ok(ExecutionResult { peak_memory, ..result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exception_in_a_helper_function_reports_the_calling_line() {
        let stderr = "Traceback (most recent call last):\n  File \"a.py\", line 20, in <module>\n  \
                      File \"a.py\", line 8, in search\n  File \"a.py\", line 3, in helper\n  \
                      File \"a.py\", line 3, in <listcomp>\n  \
                      File \"/usr/lib/python3.8/random.py\", line 290, in choice\nIndexError\n";
        let report = Python.parse_crash_report(stderr, &SourceLocator::default()).unwrap();
        assert_eq!(report.diagnostic.location.unwrap().line, 3);
        assert_eq!(report.diagnostic.caller.unwrap().line, 8);
    }
}
