//! The toolchain for C and C++, with a judge build and a sanitized build.

mod compatibility;
mod compilation;
mod precompiled;
mod reports;
mod sanitizers;
mod symbols;
mod warnings;

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::toolchain::build::{BuildContext, BuildPlan};
use crate::toolchain::diagnostics::{CrashReport, SourceLocator};
use crate::toolchain::interface::{Environment, Toolchain, find_program, query_tool};
use crate::toolchain::isolation::list_flag_paths;
use crate::toolchain::runtime::Runtime;

const LEGACY_COMPILER_REQUIREMENT: &str = "A judge must offer the headers and extensions of the source's original compiler, such as Visual C++ or an old GCC.";

/// The settings that differ between C and C++.
pub struct CLanguage {
    required_tools: &'static str,
    /// The environment variable that selects the compiler.
    compiler_variable: &'static str,
    default_compiler: &'static str,
    /// The argument of `-x` for a header in this language.
    header_language: &'static str,
    /// Tried in order, each with `old_judges.h`, if the source does not compile with the defaults.
    fallbacks: &'static [Fallback],
}

/// Flags for a source that was written for another compiler or another standard.
struct Fallback {
    flags: &'static str,
    /// The sentence in the report about a source that needs this fallback.
    judge_requirement: &'static str,
    /// The year of the standard, if this fallback is for code newer than the compiler's default.
    newer_standard_year: Option<&'static str>,
}

pub static CPP: CLanguage = CLanguage {
    required_tools: "a C++ compiler (c++, or set CXX)",
    compiler_variable: "CXX",
    default_compiler: "c++",
    header_language: "c++-header",
    fallbacks: &[
        Fallback {
            flags: "",
            judge_requirement: LEGACY_COMPILER_REQUIREMENT,
            newer_standard_year: None,
        },
        // Each standard adds library names that can clash with the solver's, such as `visit` in
        // C++17 and `next` in C++11.
        Fallback {
            flags: "-std=gnu++14 -fpermissive",
            judge_requirement: "A judge must offer C++14 or older, or a lenient compiler.",
            newer_standard_year: None,
        },
        Fallback {
            flags: "-std=gnu++98 -fpermissive",
            judge_requirement: "A judge must offer C++98.",
            newer_standard_year: None,
        },
        Fallback {
            flags: "-std=gnu++17",
            judge_requirement: "A judge must offer C++17.",
            newer_standard_year: Some("2017"),
        },
        // GCC before version 10 accepts C++20 only under this name.
        Fallback {
            flags: "-std=gnu++2a",
            judge_requirement: "A judge must offer C++20.",
            newer_standard_year: Some("2020"),
        },
    ],
};

pub static C: CLanguage = CLanguage {
    required_tools: "a C compiler (cc, or set CC)",
    compiler_variable: "CC",
    default_compiler: "cc",
    header_language: "c-header",
    // C89 is not used, because a `main` without a `return` has an undefined exit code there.
    fallbacks: &[Fallback {
        flags: "-std=gnu99 -fgnu89-inline -fno-builtin-index -fno-builtin-rindex \
                -Wno-implicit -Wno-int-conversion -Wno-return-type -Wno-return-mismatch \
                -Wno-incompatible-pointer-types",
        judge_requirement: LEGACY_COMPILER_REQUIREMENT,
        newer_standard_year: None,
    }],
};

impl CLanguage {
    /// Returns the compiler command. The environment variable may hold a path or a command line.
    fn get_compiler_command(&self) -> Result<Vec<OsString>> {
        let value = match env::var(self.compiler_variable) {
            Ok(value) if !value.trim().is_empty() => value,
            _ => self.default_compiler.into(),
        };
        if value.contains('/') && Path::new(&value).is_file() {
            return Ok(vec![path::absolute(value)?.into()]);
        }
        let arguments = shell_words::split(&value)
            .with_context(|| format!("cannot parse {}={value:?}", self.compiler_variable))?;
        Ok(arguments.into_iter().map(OsString::from).collect())
    }
}

impl Toolchain for CLanguage {
    fn get_required_tools(&self) -> &'static str {
        self.required_tools
    }

    fn create_build_plans(&self, context: &BuildContext) -> Result<Vec<BuildPlan>> {
        compilation::create_build_plans(context, self)
    }

    fn locate_installation(&self) -> Vec<PathBuf> {
        let mut command = self.get_compiler_command().unwrap_or_default();
        if command.is_empty() {
            return Vec::new();
        }
        let mut paths: Vec<_> = command.iter().filter_map(find_program).collect();
        let flags: Vec<_> = command[1..].iter().map(|flag| flag.to_string_lossy().into()).collect();
        paths.extend(list_flag_paths(&flags));
        // Each line is a label and a list of directories, as in `programs: =/usr/bin:/bin`.
        command.push("-print-search-dirs".into());
        let output = query_tool(&command);
        let directories = output.lines().filter_map(|line| line.split_once(": ="));
        let directories = directories.flat_map(|(_, list)| env::split_paths(list));
        paths.extend(
            directories.filter(|path| path.is_absolute()).flat_map(|path| path.canonicalize()),
        );
        paths.extend(precompiled::get_cache_directory());
        paths
    }

    fn get_environment(&self) -> Environment {
        sanitizers::ENVIRONMENT
    }

    fn get_debug_flags(&self) -> &'static str {
        "-O0 -g"
    }

    fn detect_runtime(&self, command: &[OsString]) -> Option<Box<dyn Runtime>> {
        sanitizers::detect_runtime(Path::new(&command[0]))
    }

    fn parse_crash_report(&self, stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
        reports::parse_crash_report(stderr, locator)
    }
}
