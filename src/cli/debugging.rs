//! `replay --debug`: writes an input, its expected output and a debug build to a directory.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::signals::INTERRUPTION;
use crate::grading::solver::SolverSpec;
use crate::puzzle::case::Case;
use crate::puzzle::format::{format_answers, input_text};
use crate::puzzle::solvers::astar;
use crate::report::command::format_shell_command;
use crate::report::field::format_verbatim_field;
use crate::toolchain::{BuildOptions, DEBUG_BUILD_NAME, Program};
use crate::util::files::{
    AtomicFile, EditPolicy, OutputFormat, OutputManifest, format_write_error,
};

const INPUT_NAME: &str = "case.in";
const EXPECTED_NAME: &str = "case.ans";
/// An empty file that marks a build directory as holedox's, which a later run may replace.
const BUILD_MARKER_NAME: &str = ".holedox";
/// Only the manifest identifies these files, since a user's test data looks the same.
const DEBUG_FORMAT: OutputFormat =
    OutputFormat { description: "from an earlier --debug", matches_prefix: |_| false };

pub struct DebugDirectory {
    path: PathBuf,
    manifest: OutputManifest,
}

impl DebugDirectory {
    /// Checks that writing to the directory `path` would lose none of the user's files.
    pub fn claim_directory(path: &Path) -> Result<DebugDirectory> {
        let policy = EditPolicy::Refuse("choose another directory, or remove the file first");
        let manifest = OutputManifest::from_directory(path, "debug", policy);
        for name in [INPUT_NAME, EXPECTED_NAME] {
            manifest.ensure_replaceable(&path.join(name), &DEBUG_FORMAT)?;
        }
        let build_path = path.join(DEBUG_BUILD_NAME);
        ensure!(
            !build_path.exists() || build_path.join(BUILD_MARKER_NAME).exists(),
            "{} is not from an earlier --debug; choose another directory",
            build_path.display()
        );
        Ok(DebugDirectory { path: path.into(), manifest })
    }

    /// Writes the files for `cases`, and returns the lines that say how to debug `solver` on them.
    pub fn write_files(
        mut self,
        cases: &[Case],
        solver: &SolverSpec,
        options: BuildOptions,
    ) -> Result<String> {
        fs::create_dir_all(&self.path).with_context(|| format_write_error(&self.path))?;
        let answers: Vec<_> = cases.iter().map(astar::solve).collect();
        let [input_path, expected_path] =
            [INPUT_NAME, EXPECTED_NAME].map(|name| self.path.join(name));
        for (path, bytes) in [
            (&input_path, input_text(cases).into_bytes()),
            (&expected_path, format_answers(&answers)),
        ] {
            AtomicFile::create(path)?.write_and_commit(&bytes)?;
            self.manifest.record_file(path, &bytes);
        }
        self.manifest.save()?;

        let files = format!(
            "{} (input), {} (expected output)",
            input_path.display(),
            expected_path.display()
        );
        let last_field = match solver {
            SolverSpec::File(path) => {
                let program = self.build_program(path, options)?;
                let command = program.create_debug_command(&path::absolute(&input_path)?)?;
                format_verbatim_field("Debug", &format_shell_command(&command))
            }
            _ => format_verbatim_field(
                "Note",
                "This solver is not a file, so there is no debug build.",
            ),
        };
        Ok(format_verbatim_field("Wrote", &files) + &last_field)
    }

    fn build_program(&self, solver_path: &Path, options: BuildOptions) -> Result<Program> {
        let build_path = self.path.join(DEBUG_BUILD_NAME);
        if build_path.join(BUILD_MARKER_NAME).exists() {
            fs::remove_dir_all(&build_path).with_context(|| format_write_error(&build_path))?;
        }
        let debug_directory = Some(path::absolute(&self.path)?);
        let options = BuildOptions { debug_directory, sanitize: false, ..options };
        let result = Program::from_file(solver_path, &options, INTERRUPTION);
        // An executable is not built, and then there is no such directory.
        _ = fs::write(build_path.join(BUILD_MARKER_NAME), "");
        result
    }
}
