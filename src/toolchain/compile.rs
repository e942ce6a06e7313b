//! Tries a language's build plans on a source file until one succeeds.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::build::{BuildContext, BuildPlan, BuildProfile, CToolchain, run_compiler};
use super::compiler_errors::{ensure_enough_resources, select_compiler_output};
use super::languages::get_toolchain;
use super::sanitized::SanitizedBuild;
use super::source::{ENCODING_HINT, EncodingStatus};
use crate::executor::process::ProcessSpec;
use crate::executor::{DENIED_ACCESS_NOTE, ExecutionError, ExecutionResult, ExitKind};
use crate::util::log::enter_span;

/// The number of lines of compiler output that a compile error includes.
const MAX_OUTPUT_LINES: usize = 60;
/// A compiler quotes these as they are, so its error seems to point at an ordinary space.
const PASTED_SPACES: [char; 2] = ['\u{a0}', '\u{3000}'];
const PASTED_SPACE_HINT: &str = "A line above has a no-break or full-width space (U+00A0, U+3000), as \
    code from a web page often does. Outside comments and strings, replace each with a plain space.";

/// The result of a successful build.
pub struct BuildOutput {
    pub run_command: Vec<OsString>,
    /// The compile command as shown in reports, if the language is compiled.
    pub display_command: Option<String>,
    pub record: BuildRecord,
    pub sanitized_build: Option<SanitizedBuild>,
}

/// The data that is kept from the plan that succeeded.
#[derive(Clone)]
pub struct BuildRecord {
    /// The index of the plan among the language's plans.
    pub plan_index: usize,
    pub c_toolchain: Option<Arc<dyn CToolchain>>,
}

/// The plans that a build tries.
#[derive(Clone, Copy)]
pub enum PlanSelection {
    All,
    /// The index of the plan that built the original of a patched source.
    Only(usize),
}

impl BuildContext<'_> {
    /// Builds the source with the first plan that succeeds.
    pub fn compile_source(&self, selection: PlanSelection) -> Result<BuildOutput> {
        let _span = enter_span!(
            "build",
            source = ?self.source.path,
            language = %self.language,
            profile = ?BuildProfile::Judge
        );
        let toolchain = get_toolchain(self.language);
        let mut error_outputs = Vec::new();
        let mut is_access_denied = false;
        let mut plans = toolchain.create_build_plans(self)?.into_iter().enumerate().collect_vec();
        if let PlanSelection::Only(index) = selection {
            // A patched source may have fewer plans than the original. Then the last is used.
            plans = plans.into_iter().take(index + 1).tail(1).collect();
        }
        for (plan_index, plan) in plans {
            let mut sanitized_build = None;
            if let Some(c_toolchain) = &plan.c_toolchain {
                if c_toolchain.is_redundant(self.cancellation) {
                    continue;
                }
                if self.options.sanitize {
                    sanitized_build = Some(SanitizedBuild::spawn(c_toolchain.clone(), self));
                }
            }
            let result = self.execute_plan(&plan)?;
            if result.exit_kind != ExitKind::Success {
                error_outputs.push(self.check_compiler_failure(&result)?);
                is_access_denied |= result.is_access_denied;
                continue;
            }
            let display_command = toolchain.is_compiled().then(|| self.format_command(&plan));
            let run_command = (plan.create_run_command)(&result.stdout)?;
            let record = BuildRecord { plan_index, c_toolchain: plan.c_toolchain };
            return Ok(BuildOutput { run_command, display_command, record, sanitized_build });
        }

        let mut compiler_output =
            truncate_output(&select_compiler_output(error_outputs, self.language));
        if is_access_denied {
            compiler_output += &format!("\n{DENIED_ACCESS_NOTE}");
        }
        if compiler_output.contains(PASTED_SPACES) {
            compiler_output += &format!("\n{PASTED_SPACE_HINT}");
        }
        if self.source.encoding_status == EncodingStatus::Unknown {
            compiler_output += &format!("\n{ENCODING_HINT}");
        }
        bail!(self.create_compile_error(compiler_output))
    }

    /// Runs the compiler of `plan`. An error means that no other plan should be tried.
    fn execute_plan(&self, plan: &BuildPlan) -> Result<ExecutionResult> {
        let toolchain = get_toolchain(self.language);
        let outcome = match &plan.c_toolchain {
            Some(c_toolchain) => c_toolchain.compile_for_judge(self.cancellation),
            None => {
                let env = toolchain.get_environment();
                let spec =
                    ProcessSpec::for_compiler(&plan.compile_command, self.directory, &self.sandbox);
                run_compiler(&ProcessSpec { env, ..spec }, self.cancellation)
            }
        };
        if let Err(ExecutionError::Io(error)) = outcome {
            let required_tools = toolchain.get_required_tools();
            let path = self.source.path.display();
            bail!("cannot build {path}, which needs {required_tools}: {error}");
        }
        Ok(outcome?)
    }

    /// Returns the output of a compiler that failed. An error means that it had too few resources.
    pub fn check_compiler_failure(&self, result: &ExecutionResult) -> Result<String> {
        if matches!(result.exit_kind, ExitKind::Timeout | ExitKind::OutOfMemory) {
            bail!(self.create_compile_error("the compiler ran out of time or memory".into()));
        }
        let output = self.format_compiler_output(result);
        ensure_enough_resources(&self.source.path, &output, &self.source.text, self.directory)?;
        Ok(output)
    }

    /// Returns the compiler's output, with the paths of temporary copies replaced by the user's path.
    fn format_compiler_output(&self, result: &ExecutionResult) -> String {
        let mut output =
            String::from_utf8_lossy_owned([&result.stdout[..], &result.stderr].concat());

        let user_path = self.source.path.to_string_lossy();
        for copy in fs::read_dir(self.get_copy_directory()).into_iter().flatten().flatten() {
            output = output.replace(&*copy.path().to_string_lossy(), &user_path);
        }
        output.replace(&*self.source.get_argument_path().to_string_lossy(), &user_path)
    }

    /// Returns the compile command of `plan`, with temporary directories removed from its paths.
    fn format_command(&self, plan: &BuildPlan) -> String {
        let copy_directory = self.get_copy_directory();
        let arguments = plan.compile_command.iter().map(|argument| {
            let path = Path::new(argument);
            let relative_path =
                path.strip_prefix(&copy_directory).or(path.strip_prefix(self.directory));
            relative_path.unwrap_or(path).to_string_lossy()
        });
        shell_words::join(arguments)
    }
}

/// Returns the first [`MAX_OUTPUT_LINES`] lines of `compiler_output`.
pub fn truncate_output(compiler_output: &str) -> String {
    compiler_output.lines().take(MAX_OUTPUT_LINES).join("\n")
}
