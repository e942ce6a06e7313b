//! Compiles a source in one dialect: as the judge build, the sanitized build or a fork server.

mod fork_server;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use self::fork_server::ForkServerCache;
use super::compatibility::{self, Dialect};
use super::precompiled::{self, Prelude};
use super::{CLanguage, sanitizers, warnings};
use crate::executor::process::{ProcessSpec, Sandbox};
use crate::executor::{CompilerWarning, ExecutionError, ExecutionResult, ExitKind};
use crate::toolchain::build::{
    BuildContext, BuildPlan, BuildProfile, CToolchain, SanitizedExecutable, run_compiler,
    split_arguments,
};
use crate::toolchain::diagnostics::SourceLocator;
use crate::toolchain::patterns::{get_first_line, skip_to_line_containing};
use crate::toolchain::source::SourceFile;
use crate::util::cancellation::CancellationToken;

use crate::util::pattern::{capture_groups, get_regex};

/// The first flags of every build. Later flags can override them.
const BASE_FLAGS: &str = "-O2 -DONLINE_JUDGE";
const EXECUTABLE_NAME: &str = "solver";

/// The settings for compiling one source in one dialect.
struct Compilation {
    compiler_command: Vec<OsString>,
    /// The argument of `-x` for a header in the source's language.
    header_language: &'static str,
    dialect: Dialect,
    /// The text that can be precompiled: the dialect's header and the source's leading includes.
    prelude_text: String,
    /// The user's flags, except for `libraries`.
    user_flags: Vec<OsString>,
    /// The flags of the judge build, which end with `user_flags`.
    judge_flags: Vec<OsString>,
    /// The user's libraries. They must follow the sources, because a linker takes from a library
    /// only the symbols that earlier files need.
    libraries: Vec<OsString>,
    source_arguments: Vec<OsString>,
    directory: PathBuf,
    sandbox: Sandbox,
    fork_server_cache: ForkServerCache,
}

/// Returns one plan for each dialect that the source of `context` may be written in.
pub fn create_build_plans(context: &BuildContext, language: &CLanguage) -> Result<Vec<BuildPlan>> {
    let compiler_command = language.get_compiler_command()?;
    let source_arguments = compatibility::prepare_sources(context)?;
    let (libraries, user_flags): (Vec<_>, Vec<_>) =
        context.get_user_flags().into_iter().partition(is_library_argument);

    let mut judge_flags = Vec::new();
    // No later flag can undo -w, so it is omitted if the user asks for warnings.
    if !context.has_flag("-W") && !context.has_flag("-pedantic") {
        judge_flags.push("-w".into());
    }
    if context.has_flag("-fsanitize") {
        judge_flags.extend(split_arguments(sanitizers::DEBUG_INFO_FLAGS));
    }
    judge_flags.extend_from_slice(&user_flags);

    // A precompiled header would be included in the extra sources too, so they rule it out.
    let can_precompile = context.options.extra_sources.is_empty();
    let includes = can_precompile.then(|| precompiled::find_leading_includes(context.source));
    let executable = context.directory.join(EXECUTABLE_NAME);
    let mut plans = Vec::new();
    for dialect in compatibility::prepare_dialects(context, language)? {
        let prelude_text = includes.as_ref().map(|includes| dialect.format_prelude(includes));
        let compilation = Compilation {
            compiler_command: compiler_command.clone(),
            header_language: language.header_language,
            dialect,
            prelude_text: prelude_text.unwrap_or_default(),
            user_flags: user_flags.clone(),
            judge_flags: judge_flags.clone(),
            libraries: libraries.clone(),
            source_arguments: source_arguments.clone(),
            directory: context.directory.into(),
            sandbox: context.sandbox.clone(),
            fork_server_cache: ForkServerCache::default(),
        };
        let command =
            compilation.create_command(&judge_flags, None, &source_arguments, &executable);
        plans.push(BuildPlan {
            c_toolchain: Some(Arc::new(compilation)),
            ..BuildPlan::for_executable(command, executable.clone())
        });
    }
    Ok(plans)
}

/// Returns whether `argument` is `-lNAME` or the path of a static library.
fn is_library_argument(argument: &OsString) -> bool {
    let Some(text) = argument.to_str() else { return false };
    (text.starts_with("-l") && text != "-l") || text.ends_with(".a")
}

impl Compilation {
    /// Returns the compiler, followed by the flags that all builds in this dialect share.
    fn create_base_command(&self) -> Vec<OsString> {
        [&self.compiler_command[..], &split_arguments(BASE_FLAGS), &self.dialect.flags].concat()
    }

    /// Returns the command that compiles `source_arguments` with `flags` to `output_path`.
    fn create_command(
        &self,
        flags: &[OsString],
        precompiled_header: Option<&Path>,
        source_arguments: &[OsString],
        output_path: &Path,
    ) -> Vec<OsString> {
        let mut command = self.create_base_command();
        let mut forced_include = precompiled_header.map(PathBuf::from);
        if !self.dialect.header_text.is_empty() {
            let include_directory = compatibility::get_include_directory(&self.directory);
            // A precompiled header already contains the dialect's header.
            forced_include.get_or_insert(include_directory.join(compatibility::HEADER_NAME));
            command.extend(["-idirafter".into(), include_directory.into()]);
        }
        if let Some(header) = forced_include {
            command.extend(["-include".into(), header.into()]);
        }
        command.extend_from_slice(flags);
        command.extend_from_slice(source_arguments);
        command.extend_from_slice(&self.libraries);
        command.extend(["-o".into(), output_path.into(), "-lm".into()]);
        command
    }

    fn run_command(
        &self,
        command: &[OsString],
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        self.run_command_in(command, &self.directory, cancellation)
    }

    fn run_command_in(
        &self,
        command: &[OsString],
        temp_directory: &Path,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let spec = ProcessSpec::for_compiler(command, temp_directory, &self.sandbox);
        // The compiler's messages are parsed, so they must be in English.
        run_compiler(&ProcessSpec { env: &[("LC_ALL", "C")], ..spec }, cancellation)
    }

    /// Returns the prelude of a build with `flags`.
    fn create_prelude<'a>(
        &'a self,
        flags: &[OsString],
        cancellation: CancellationToken<'a>,
    ) -> Prelude<'a> {
        let mut command = self.create_base_command();
        command.extend_from_slice(flags);
        command.extend(["-x".into(), self.header_language.into()]);
        Prelude {
            text: &self.prelude_text,
            command,
            temp_directory: &self.directory,
            sandbox: &self.sandbox,
            cancellation,
        }
    }

    /// Compiles the original source with `flags` to `output_path`.
    fn compile_source(
        &self,
        flags: &[OsString],
        precompiled_header: Option<&Path>,
        output_path: &Path,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let command =
            self.create_command(flags, precompiled_header, &self.source_arguments, output_path);
        self.run_command(&command, cancellation)
    }

    /// Compiles the original source with a cached precompiled header, or else starts to cache one.
    /// A failure is retried without the header, since it may be caused by a corrupt cache entry.
    fn compile_with_cache(
        &self,
        flags: &[OsString],
        output_path: &Path,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let prelude = self.create_prelude(flags, cancellation);
        let cached_header = prelude.find_cached_header();
        if let Some(header) = &cached_header {
            let result = self.compile_source(flags, Some(header), output_path, cancellation)?;
            if result.exit_kind == ExitKind::Success {
                return Ok(result);
            }
        }
        let result = self.compile_source(flags, None, output_path, cancellation)?;
        if result.exit_kind == ExitKind::Success {
            match cached_header {
                Some(corrupt_header) => precompiled::remove_cache_entry(&corrupt_header),
                None => _ = prelude.precompile_in_background(),
            }
        }
        Ok(result)
    }

    /// Returns the preprocessor's output for the main source file.
    fn preprocess_source(&self, cancellation: CancellationToken) -> Option<String> {
        let output_file = tempfile::NamedTempFile::new_in(&self.directory).ok()?;
        let flags = [&self.judge_flags[..], &["-E".into()]].concat();
        // -E accepts only one source file, and the main one comes first.
        let is_file = |argument: &OsString| Path::new(argument).is_file();
        let main_source_arguments = self.source_arguments.split_inclusive(is_file).next()?;
        let command = self.create_command(&flags, None, main_source_arguments, output_file.path());
        self.run_command(&command, cancellation).ok()?;
        Some(String::from_utf8_lossy_owned(fs::read(output_file).ok()?))
    }
}

impl CToolchain for Compilation {
    fn is_redundant(&self, cancellation: CancellationToken) -> bool {
        let Some(year) = self.dialect.fallback.and_then(|fallback| fallback.newer_standard_year)
        else {
            return false;
        };
        let command = [&self.compiler_command[..], &split_arguments("-dM -E -x c++ -")].concat();
        let Ok(result) = self.run_command(&command, cancellation) else {
            return false;
        };
        let predefined_macros = String::from_utf8_lossy_owned(result.stdout);
        capture_groups(get_regex(r"__cplusplus (\d{4})"), &predefined_macros)
            .is_some_and(|[default_year]| default_year >= year)
    }

    fn get_judge_requirement(&self) -> Option<&'static str> {
        Some(self.dialect.fallback?.judge_requirement)
    }

    fn compile_for_judge(
        &self,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let executable = self.directory.join(EXECUTABLE_NAME);
        self.compile_with_cache(&self.judge_flags, &executable, cancellation)
    }

    fn compile_sanitized(&self, cancellation: CancellationToken) -> Result<SanitizedExecutable> {
        let path = self.directory.join("sanitized");
        let mut compiler_output = String::new();
        for flags in sanitizers::create_flag_sets(&self.user_flags) {
            let result = self.compile_with_cache(&flags, &path, cancellation)?;
            compiler_output = String::from_utf8_lossy_owned(result.stderr);
            if result.exit_kind == ExitKind::Success {
                return Ok(SanitizedExecutable { path, compiler_output });
            }
        }
        let cause = skip_to_line_containing("cannot find", &compiler_output)
            .or_else(|| skip_to_line_containing("error", &compiler_output))
            .unwrap_or(&compiler_output);
        bail!("the source does not compile with sanitizers: {}", get_first_line(cause))
    }

    fn compile_fork_server(
        &self,
        context: &BuildContext,
        profile: BuildProfile,
        output_path: &Path,
    ) -> Result<ExecutionResult> {
        self.compile_with_fork_server(context, profile, output_path)
    }

    fn collect_warnings(
        &self,
        source: &SourceFile,
        compiler_output: &str,
        locator: &SourceLocator,
        cancellation: CancellationToken,
    ) -> Vec<CompilerWarning> {
        let mut warnings = warnings::lint_source(source, || self.preprocess_source(cancellation));
        warnings.extend(warnings::parse_warnings(compiler_output, locator));
        warnings
    }
}
