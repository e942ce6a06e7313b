//! Distributes the compiler flags of a mixed class among its languages.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::solver::SolverSpec;
use crate::toolchain::BuildOptions;
use crate::toolchain::Language::{self, C, Cpp, Java, Rust};

/// Flag prefixes, and the languages that accept them. The first matching row applies.
#[rustfmt::skip]
const FLAG_LANGUAGES: &[(&[&str], &[Language])] = &[
    (&["-std=c++", "-std=gnu++", "-stdlib=", "-fpermissive"], &[Cpp]),
    (&["-std="], &[C]),
    (&["-Werror"], &[C, Cpp, Java]),
    (&["-cp", "-classpath", "--class-path", "--release", "-source", "--source", "-encoding", "-Xlint", "--enable-preview"], &[Java]),
    (&["--edition", "--cfg", "-C"], &[Rust]),
    (&["-O0", "-O1", "-O2", "-O3", "-Os", "-Og", "-Ofast", "-D", "-U", "-I", "-L", "-l", "-W", "-w", "-f", "-m",
       "-include", "-isystem", "-pedantic", "-pthread", "-static"], &[C, Cpp]),
];

/// Returns `options` for each of `solvers`, with only the flags for its language. A single file gets
/// all flags.
pub fn distribute_flags(
    solvers: &[SolverSpec],
    options: &BuildOptions,
) -> Result<Vec<BuildOptions>> {
    let class_languages = solvers.iter().filter_map(SolverSpec::language).unique().collect_vec();
    let is_single_file = matches!(solvers, [SolverSpec::File(_)]);
    let select_options = |solver: &SolverSpec| {
        let mut options = options.clone();
        if !is_single_file && let Some(language) = solver.language() {
            options.flags = select_flags(&options.flags, language, &class_languages)?;
        }
        Ok(options)
    };
    solvers.iter().map(select_options).collect()
}

/// Returns those of `flags` that are for `language`. An unknown flag is an error if `class_languages`
/// need different compilers.
fn select_flags(
    flags: &[String],
    language: Language,
    class_languages: &[Language],
) -> Result<Vec<String>> {
    let is_mixed =
        class_languages.len() > 1 && !class_languages.iter().all(|other| other.is_c_family());
    let mut selected_flags = Vec::new();
    // An argument without a dash is the value of the preceding flag.
    for flag_and_values in flags.chunk_by(|_, next| !next.starts_with('-')) {
        let flag = &flag_and_values[0];
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
        match FLAG_LANGUAGES.iter().find(|(prefixes, _)| has_prefix(prefixes)) {
            Some((_, languages)) if !languages.contains(&language) => {}
            None if is_mixed => bail!(
                "cannot tell which of {} the flag {flag} is for; omit it, or put it in CXX or CC, as in CXX=\"c++ -g\"",
                class_languages.iter().format(", "),
            ),
            _ => selected_flags.extend_from_slice(flag_and_values),
        }
    }
    Ok(selected_flags)
}
