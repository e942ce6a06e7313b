//! The types that describe a build: its options, its context and the plans to try.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use tempfile::TempDir;

use super::Language;
use super::diagnostics::SourceLocator;
use super::isolation::create_isolation;
use super::languages::get_toolchain;
use super::source::{SourceFile, write_with_parents};
use crate::executor::process::{ProcessSpec, Sandbox, is_sandbox_supported, run_process};
use crate::executor::{CompilerWarning, ExecutionError, ExecutionResult, Limits, MIB};
use crate::util::cancellation::CancellationToken;
use crate::util::files::{create_temp_directory, format_write_error};
use crate::util::log::log_event;

const COMPILER_LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: 4096 * MIB };

/// The usual default. A linker reserves this much for each of its threads.
const COMPILER_STACK_SIZE: u64 = 8 * MIB;

pub const DEBUG_BUILD_NAME: &str = "build";
pub const COPY_DIRECTORY_NAME: &str = "source";

/// The user's options for building a source file.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// Compiler flags, which are passed after the default flags.
    pub flags: Vec<String>,
    /// The encoding of a source that is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether to make a [sanitized build](crate::executor::Executor::wait_for_sanitized_build) too.
    pub sanitize: bool,
    /// Additional C or C++ source files of the same program.
    pub extra_sources: Vec<PathBuf>,
    /// The binary to build, if the solver is a Cargo project.
    pub binary_name: Option<String>,
    /// If set, the build is unoptimized, has symbols, and stays in [`DEBUG_BUILD_NAME`] in this directory.
    pub debug_directory: Option<PathBuf>,
    pub no_sandbox: bool,
    /// The directory with the program's files, if it is a student's. It is then isolated.
    pub submission_directory: Option<PathBuf>,
    /// The resolved paths that an isolated program must not read, wherever they are.
    pub private_paths: Arc<BTreeSet<PathBuf>>,
}

impl BuildOptions {
    /// Creates the directory for the files of one build. Only that of a debug build is kept.
    pub(super) fn create_build_directory(&self) -> Result<TempDir> {
        let Some(parent) = &self.debug_directory else {
            return create_temp_directory()
                .context("cannot create a temporary directory; check TMPDIR");
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix(DEBUG_BUILD_NAME).rand_bytes(0).disable_cleanup(true);
        builder.tempdir_in(parent).with_context(|| format_write_error(parent))
    }

    /// Returns the sandbox of a program in `language` that is built in `build_directory`.
    pub(super) fn create_sandbox(&self, language: Language, build_directory: &Path) -> Sandbox {
        match &self.submission_directory {
            _ if self.no_sandbox || !is_sandbox_supported() => Sandbox::Disabled,
            None => Sandbox::ReadAll,
            Some(directory) => {
                let isolation = create_isolation(language, self, &[directory, build_directory]);
                Sandbox::Isolated(isolation.into())
            }
        }
    }
}

/// How to build a patched source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuildProfile {
    /// The fastest build, without optimization.
    Quick,
    /// The same build as for the user's file.
    Judge,
    /// The judge build and a sanitized build.
    Sanitized,
}

/// An error in the source. A missing compiler or an unreadable file is not a `CompileError`.
#[derive(Debug, thiserror::Error)]
#[error("{file} does not compile:\n{compiler_output}")]
pub struct CompileError {
    pub file: String,
    /// The first lines of the compiler's output.
    pub compiler_output: String,
}

/// A function that takes the compiler's stdout and returns the command that runs the program.
pub type RunCommandFactory = Box<dyn FnOnce(&[u8]) -> Result<Vec<OsString>>>;

/// One attempt at building a source file.
pub struct BuildPlan {
    pub compile_command: Vec<OsString>,
    /// Called once `compile_command` has succeeded.
    pub create_run_command: RunCommandFactory,
    pub c_toolchain: Option<Arc<dyn CToolchain>>,
}

impl BuildPlan {
    /// Returns a plan whose `compile_command` produces the file `executable`.
    pub fn for_executable(compile_command: Vec<OsString>, executable: PathBuf) -> BuildPlan {
        BuildPlan {
            compile_command,
            create_run_command: Box::new(|_| Ok(vec![executable.into()])),
            c_toolchain: None,
        }
    }
}

/// The additional operations of a [`BuildPlan`] for C or C++.
pub trait CToolchain: Send + Sync {
    /// Returns whether the plan only selects a standard that the compiler's default already covers.
    fn is_redundant(&self, cancellation: CancellationToken) -> bool;

    /// Returns a sentence on what an online judge must support, if the plan is a fallback.
    fn get_judge_requirement(&self) -> Option<&'static str>;

    /// Runs the plan's compile command, with a precompiled header if one is cached.
    fn compile_for_judge(
        &self,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError>;

    fn compile_sanitized(&self, cancellation: CancellationToken) -> Result<SanitizedExecutable>;

    /// Compiles the patched source in `context` to `output_path`, linked with the fork server.
    fn compile_fork_server(
        &self,
        context: &BuildContext,
        profile: BuildProfile,
        output_path: &Path,
    ) -> Result<ExecutionResult>;

    /// Returns the warnings about `source`. `compiler_output` is that of the sanitized build.
    fn collect_warnings(
        &self,
        source: &SourceFile,
        compiler_output: &str,
        locator: &SourceLocator,
        cancellation: CancellationToken,
    ) -> Vec<CompilerWarning>;
}

/// The result of compiling a source with sanitizers.
#[derive(Clone)]
pub struct SanitizedExecutable {
    pub path: PathBuf,
    /// The compiler's stderr, which contains its warnings.
    pub compiler_output: String,
}

/// The inputs of one build.
pub struct BuildContext<'a> {
    pub source: &'a SourceFile,
    pub language: Language,
    pub options: &'a BuildOptions,
    /// The temporary directory for all files that the build writes.
    pub directory: &'a Path,
    pub sandbox: Sandbox,
    pub cancellation: CancellationToken<'a>,
}

impl<'a> BuildContext<'a> {
    pub fn new(
        source: &'a SourceFile,
        language: Language,
        options: &'a BuildOptions,
        directory: &'a Path,
        cancellation: CancellationToken<'a>,
    ) -> BuildContext<'a> {
        let sandbox = options.create_sandbox(language, directory);
        BuildContext { source, language, options, directory, sandbox, cancellation }
    }

    /// Returns the user's flags, followed by those of a debug build.
    pub fn get_user_flags(&self) -> Vec<OsString> {
        let mut flags: Vec<_> = self.options.flags.iter().map(OsString::from).collect();
        if self.options.debug_directory.is_some() {
            flags.extend(split_arguments(get_toolchain(self.language).get_debug_flags()));
        }
        flags
    }

    /// Returns whether one of the user's flags starts with `prefix`.
    pub fn has_flag(&self, prefix: &str) -> bool {
        self.options.flags.iter().any(|flag| flag.starts_with(prefix))
    }

    /// Returns the directory for copies of the source, which are compiled when the compiler cannot
    /// use the user's file.
    pub fn get_copy_directory(&self) -> PathBuf {
        self.directory.join(COPY_DIRECTORY_NAME)
    }

    /// Writes `content` to `file_name` in the copy directory, and returns the file's path.
    pub fn write_source_copy(
        &self,
        file_name: impl AsRef<OsStr>,
        content: impl AsRef<[u8]>,
    ) -> Result<OsString> {
        let path = self.get_copy_directory().join(file_name.as_ref());
        write_with_parents(&path, content.as_ref())?;
        Ok(path.into())
    }

    pub fn create_locator(&self) -> SourceLocator {
        SourceLocator::new(self.source.clone(), self.get_copy_directory(), self.sandbox.clone())
    }

    /// Returns the error for a source that does not compile.
    pub fn create_compile_error(&self, compiler_output: String) -> CompileError {
        CompileError { file: self.source.path.display().to_string(), compiler_output }
    }
}

/// Splits `text` at whitespace. Quotes have no special meaning.
pub fn split_arguments(text: &str) -> Vec<OsString> {
    text.split_whitespace().map(OsString::from).collect()
}

/// Returns `arguments` as a shell command line.
pub fn join_arguments(arguments: &[OsString]) -> String {
    shell_words::join(arguments.iter().map(|argument| argument.to_string_lossy()))
}

impl<'a> ProcessSpec<'a> {
    /// Describes a compiler that runs in the current directory, so that relative paths in the user's
    /// flags resolve as in a shell. Only a `sandbox` that isolates the program applies to its compiler.
    pub(super) fn for_compiler(
        command: &'a [OsString],
        temp_directory: &'a Path,
        sandbox: &'a Sandbox,
    ) -> ProcessSpec<'a> {
        ProcessSpec {
            command,
            env: &[],
            temp_directory,
            working_directory: Some(Path::new(".")),
            stdin: b"",
            limits: COMPILER_LIMITS,
            stack_size: COMPILER_STACK_SIZE,
            sandbox: if matches!(sandbox, Sandbox::Isolated(_)) {
                sandbox
            } else {
                &Sandbox::Disabled
            },
        }
    }
}

pub fn run_compiler(
    spec: &ProcessSpec,
    cancellation: CancellationToken,
) -> Result<ExecutionResult, ExecutionError> {
    let outcome = run_process(spec, cancellation);
    let program = &spec.command[0];
    match &outcome {
        Ok(ExecutionResult { exit_kind, time, .. }) => {
            log_event!(?program, ?exit_kind, ?time, "compiler run")
        }
        Err(error) => log_event!(?program, ?error, "compiler run"),
    }
    outcome
}
