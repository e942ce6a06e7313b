//! Builds Rust solvers and parses their panic messages.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::executor::ExitKind;
use crate::toolchain::build::{BuildContext, BuildPlan, split_arguments};
use crate::toolchain::diagnostics::{CrashReport, STACK_OVERFLOW_MESSAGE, SourceLocator};
use crate::toolchain::interface::{Toolchain, find_program, query_tool};
use crate::toolchain::patterns::{get_first_line, parse_index_error, skip_to_line_containing};
use crate::toolchain::source::EncodingStatus;
use crate::util::pattern::{capture_groups, get_regex};

const PANIC_PATTERN: &str = r"\Athread '.*panicked at (.+):(\d+):\d+:\n(.*)";
const INDEX_ERROR_PATTERN: &str = r"the len is (?<length>\d+) but the index is (?<index>\d+)";

pub struct Rust;

impl Toolchain for Rust {
    fn get_required_tools(&self) -> &'static str {
        "rustc"
    }

    fn create_build_plans(&self, context: &BuildContext) -> Result<Vec<BuildPlan>> {
        let source_path = match context.source.encoding_status {
            // The user's file is preferred, because rustc looks for modules in its directory.
            EncodingStatus::Utf8 => context.source.get_argument_path().into(),
            _ => context.write_source_copy("solver.rs", &context.source.text)?,
        };
        let edition_flags: &[&str] = if context.has_flag("--edition") {
            &[""]
        } else {
            &["--edition 2024", "--edition 2021"]
        };
        let executable = context.directory.join("solver");
        let mut plans = Vec::new();
        for edition_flag in edition_flags {
            let mut command = split_arguments("rustc -O --crate-name solver");
            command.extend(split_arguments(edition_flag));
            command.extend(context.get_user_flags());
            command.extend([source_path.clone(), "-o".into(), executable.clone().into()]);
            plans.push(BuildPlan::for_executable(command, executable.clone()));
        }
        Ok(plans)
    }

    fn locate_installation(&self) -> Vec<PathBuf> {
        let sysroot = query_tool(&["rustc", "--print", "sysroot"]);
        let mut paths = vec![Path::new(get_first_line(&sysroot)).join("bin/rustc")];
        // rustc links with the C compiler.
        paths.extend(find_program("cc"));
        paths.extend(super::c::C.locate_installation());
        paths
    }

    fn get_quick_flags(&self) -> &'static str {
        "-C opt-level=0 -C debug-assertions=off -A warnings"
    }

    fn get_debug_flags(&self) -> &'static str {
        "-g -C opt-level=0"
    }

    fn parse_crash_report(&self, stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
        if stderr.contains("has overflowed its stack\nfatal runtime error") {
            return Some(CrashReport::new(ExitKind::UncaughtException, [], STACK_OVERFLOW_MESSAGE));
        }
        let report = skip_to_line_containing(" panicked at ", stderr)?;
        let [file, line, panic_message] = capture_groups(get_regex(PANIC_PATTERN), report)?;
        let message = parse_index_error(INDEX_ERROR_PATTERN, panic_message, None)
            .unwrap_or_else(|| format!("panic: {panic_message}").into());
        let location = locator.resolve_location(file, line);
        Some(CrashReport::new(ExitKind::UncaughtException, location, message))
    }
}
