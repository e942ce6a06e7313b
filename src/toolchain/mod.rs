//! Builds and runs external solvers, given as a source file, a crate, an executable or a command.

mod build;
mod cargo;
mod compile;
mod compiler_errors;
mod debugger;
mod diagnostics;
mod fork_server;
mod interface;
mod isolation;
mod language;
mod languages;

mod patterns;
mod runner;
mod runtime;
mod sanitized;
mod source;

use std::ffi::OsString;
use std::path::{self, Path};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
pub use build::{BuildOptions, BuildProfile, CompileError, DEBUG_BUILD_NAME};
pub use cargo::{BinarySelector, CARGO_MANIFEST_NAME, find_cargo_manifest};
pub use fork_server::{ForkServer, MUTANT_VARIABLE, MutantLimits, MutantRun};
use itertools::Itertools;
pub use language::Language;
pub use languages::list_imported_names;
pub use source::{SourceFile, decode_source, strip_comments};
use tempfile::TempDir;

use self::build::{BuildContext, join_arguments};
use self::cargo::CrateBuild;
use self::compile::{BuildOutput, BuildRecord, PlanSelection};
use self::debugger::{DebugTarget, create_native_command};
use self::diagnostics::SourceLocator;
use self::languages::get_toolchain;
use self::runner::Runner;
use self::sanitized::SanitizedBuild;
use crate::executor::process::Sandbox;
use crate::executor::{CompilerWarning, ExecutionError, ExecutionResult, Executor, Limits};
use crate::puzzle::case::Case;
use crate::util::cancellation::CancellationToken;
use crate::util::files::format_read_error;

/// An external solver, which runs in a separate process under resource limits.
pub struct Program {
    runner: Arc<Runner>,
    sanitized_build: Option<SanitizedBuild>,
    /// The compile command as reports show it.
    display_command: Option<String>,
    /// `None` unless the program is built from a source file.
    build_state: Option<BuildState>,
    /// This field is dropped last, so that the directory outlives the compiler of the sanitized build.
    build_directory: Option<TempDir>,
}

/// The inputs and results of a build from source, which are needed to rebuild the program.
struct BuildState {
    source: SourceFile,
    language: Language,
    options: BuildOptions,
    record: BuildRecord,
}

impl Program {
    /// Builds the source file or the crate at `path`. Any other file must be an executable.
    pub fn from_file(
        path: &Path,
        options: &BuildOptions,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        if let Some(manifest) = find_cargo_manifest(path) {
            let selector = BinarySelector::Name(options.binary_name.as_deref());
            let name = path.display().to_string();
            return Program::from_crate(name, &manifest, selector, options, cancellation);
        }
        let Some(language) = Language::from_path(path) else {
            return Program::from_executable(path);
        };
        let source = SourceFile::read(path, options.encoding)?;
        let directory = options.create_build_directory()?;
        let result = Program::from_source(
            source.clone(),
            language,
            options.clone(),
            PlanSelection::All,
            directory,
            cancellation,
        );
        if !source.has_changed() {
            return result;
        }
        // An editor saved the file during the build, so the compiler may have read other text.
        let directory = options.create_build_directory()?;
        let copy = source.create_patched_copy(source.bytes.clone(), language, directory.path())?;
        Program::from_source(
            copy,
            language,
            options.clone(),
            PlanSelection::All,
            directory,
            cancellation,
        )
    }

    /// Builds the binary that `selector` chooses in the project with `manifest`.
    pub fn from_crate(
        name: String,
        manifest: &Path,
        selector: BinarySelector,
        options: &BuildOptions,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        let directory = options.create_build_directory()?;
        let sandbox = options.create_sandbox(Language::Rust, directory.path());
        let build = CrateBuild {
            manifest,
            options,
            directory: directory.path(),
            sandbox: &sandbox,
            cancellation,
        };
        let executable = build.build_binary(selector)?;
        let locator = SourceLocator::for_crate(executable.workspace_root, sandbox.clone());
        let runner =
            Runner::new(name, vec![executable.path.into()], Some(Language::Rust), locator, sandbox);
        Ok(Program {
            display_command: Some(executable.display_command),
            build_directory: Some(directory),
            ..Program::from_runner(runner)
        })
    }

    fn from_runner(runner: Runner) -> Program {
        Program {
            runner: Arc::new(runner),
            sanitized_build: None,
            display_command: None,
            build_state: None,
            build_directory: None,
        }
    }

    fn from_executable(path: &Path) -> Result<Program> {
        let name = path.display().to_string();
        ensure!(
            is_executable(path),
            "{name} is neither an executable nor a source file ({}); give other programs as -- COMMAND",
            format_source_extensions()
        );
        let absolute_path = path::absolute(path).with_context(|| format_read_error(path))?;
        Ok(Program::from_prebuilt(name, vec![absolute_path.into()]))
    }

    fn from_source(
        source: SourceFile,
        language: Language,
        options: BuildOptions,
        plans: PlanSelection,
        directory: TempDir,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        let context =
            BuildContext::new(&source, language, &options, directory.path(), cancellation);
        let BuildOutput { run_command, display_command, record, sanitized_build } =
            context.compile_source(plans)?;
        let name = source.path.display().to_string();
        let runner = Runner::new(
            name,
            run_command,
            Some(language),
            context.create_locator(),
            context.sandbox,
        );
        let build_state = Some(BuildState { source, language, options, record });
        Ok(Program {
            runner: Arc::new(runner),
            sanitized_build,
            display_command,
            build_state,
            build_directory: Some(directory),
        })
    }

    /// Creates a program from a command line. It will run in a temporary directory, so `arguments`
    /// that are paths relative to the current directory are made absolute.
    pub fn from_command(arguments: &[OsString]) -> Result<Program> {
        let mut command = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let path = Path::new(argument);
            let text = argument.to_string_lossy();
            let is_path = if index == 0 {
                text.contains('/')
            } else {
                path.is_file() || (path.is_dir() && text.contains(['/', '.']))
            };
            command.push(if is_path { path::absolute(path)?.into() } else { argument.clone() });
        }
        Ok(Program::from_prebuilt(Program::format_command_name(arguments), command))
    }

    fn from_prebuilt(name: String, command: Vec<OsString>) -> Program {
        let runner = Runner::new(name, command, None, SourceLocator::default(), Sandbox::Disabled);
        Program::from_runner(runner)
    }

    /// Returns `arguments` as a shell command line, which is the name of such a program in reports.
    pub fn format_command_name(arguments: &[OsString]) -> String {
        join_arguments(arguments)
    }

    /// Builds a new program as if this program's source file contained `bytes`, in the same
    /// encoding. Nothing is written to the user's directory.
    pub fn rebuild_with_source(
        &self,
        bytes: Vec<u8>,
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        let original = self.get_build_state()?;
        let language = original.language;
        let directory = original.options.create_build_directory()?;
        let source = original.source.create_patched_copy(bytes, language, directory.path())?;
        let sanitize = profile == BuildProfile::Sanitized;
        let mut options = BuildOptions { sanitize, ..original.options.clone() };
        if profile == BuildProfile::Quick {
            let quick_flags = get_toolchain(language).get_quick_flags();
            options.flags.extend(quick_flags.split_whitespace().map(String::from));
        }
        let plans = PlanSelection::Only(original.record.plan_index);
        Program::from_source(source, language, options, plans, directory, cancellation)
    }

    fn get_build_state(&self) -> Result<&BuildState> {
        let name = &self.runner.name;
        self.build_state.as_ref().with_context(|| format!("{name} is not a source file"))
    }

    /// Returns a command that starts a debugger on this program, with the file at the absolute
    /// `input_path` as its stdin.
    pub fn create_debug_command(&self, input_path: &Path) -> Result<Vec<OsString>> {
        let run_command = &self.runner.command;
        let (Some(state), Some(directory)) = (&self.build_state, &self.build_directory) else {
            return Ok(create_native_command(run_command, input_path));
        };
        let target = DebugTarget {
            run_command,
            source_path: &state.source.path,
            build_directory: directory.path(),
            input_path,
        };
        get_toolchain(state.language).create_debug_command(&target)
    }
}

impl Executor for Program {
    fn name(&self) -> String {
        self.runner.name.clone()
    }

    fn run_cases(
        &self,
        cases: &[Case],
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        self.runner.run_cases(cases, limits, cancellation)
    }

    fn run_on_text(
        &self,
        input: &str,
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Option<ExecutionResult> {
        self.runner.run_on_text(input, 1, limits, cancellation).ok()
    }

    fn may_interfere(&self) -> bool {
        !self.runner.sandbox.is_enabled()
    }

    fn build_command(&self) -> Option<&str> {
        self.display_command.as_deref()
    }

    fn judge_requirement(&self) -> Option<&str> {
        self.build_state.as_ref()?.record.c_toolchain.as_ref()?.get_judge_requirement()
    }

    fn wait_for_sanitized_build(&self, cancellation: CancellationToken) -> Option<&dyn Executor> {
        Some(self.sanitized_build.as_ref()?.wait_for_program(&self.runner, cancellation)?)
    }

    fn sanitizer_error(&self) -> Option<&str> {
        self.sanitized_build.as_ref()?.get_error()
    }

    fn collect_warnings(&self, cancellation: CancellationToken) -> Vec<CompilerWarning> {
        let Some(BuildState { source, record, .. }) = &self.build_state else { return Vec::new() };
        let Some(c_toolchain) = &record.c_toolchain else { return Vec::new() };
        let sanitized_build = self.sanitized_build.as_ref();
        let sanitized_program =
            sanitized_build.and_then(|build| build.wait_for_program(&self.runner, cancellation));
        let compiler_output = sanitized_program.map_or("", |program| &program.compiler_output);
        c_toolchain.collect_warnings(source, compiler_output, &self.runner.locator, cancellation)
    }
}

/// Returns a comma-separated list of the most common file extension of each language.
fn format_source_extensions() -> String {
    Language::ALL.iter().map(|language| format!(".{}", language.extensions()[0])).join(", ")
}

fn is_executable(path: &Path) -> bool {
    cfg_select! {
        unix => path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok(),
        _ => path.is_file(),
    }
}
