//! Builds a binary of a Cargo project, incrementally in the project's own target directory.

use std::ffi::OsString;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::build::{BuildOptions, CompileError, join_arguments, run_compiler, split_arguments};
use super::compile::truncate_output;
use super::compiler_errors::ensure_enough_resources;
use super::patterns::skip_to_line_containing;
use crate::executor::process::{ProcessSpec, Sandbox};
use crate::executor::{ExitKind, Limits, MIB};
use crate::util::cancellation::CancellationToken;
use crate::util::files::{get_parent_directory, resolve_path};
use crate::util::pattern::get_regex;

pub const CARGO_MANIFEST_NAME: &str = "Cargo.toml";
/// The user's own project may have any number of dependencies. A student's has a compiler's limits.
const PROJECT_LIMITS: Limits = Limits { time: Duration::from_hours(24), memory: (1 << 20) * MIB };
/// Cargo's messages for a registry that it cannot reach, which is no error in the source.
const NETWORK_ERRORS: [&str; 2] = ["failed to download", "failed to get `"];
const DEBUG_FLAGS: &str = "--config profile.dev.opt-level=0 --config profile.dev.debug=true";

/// Returns the manifest, if `path` is a Cargo manifest or a directory with one.
pub fn find_cargo_manifest(path: &Path) -> Option<PathBuf> {
    let manifest = if path.is_dir() { path.join(CARGO_MANIFEST_NAME) } else { path.into() };
    (manifest.ends_with(CARGO_MANIFEST_NAME) && manifest.is_file()).then_some(manifest)
}

/// Which binary of a project to build.
#[derive(Clone, Copy)]
pub enum BinarySelector<'a> {
    /// The binary of that name, or else the one that `cargo run` would choose.
    Name(Option<&'a str>),
    /// The binary with that main source.
    Source(&'a Path),
}

/// The parts of `cargo metadata` that are needed.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    default_run: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// A line of the output of `cargo build`, which may describe an artifact.
#[derive(Deserialize)]
struct BuildMessage {
    executable: PathBuf,
}

pub struct CrateExecutable {
    pub path: PathBuf,
    /// The directory that the paths in panic messages are relative to.
    pub workspace_root: PathBuf,
    pub display_command: String,
}

/// The inputs of one build of a project.
pub struct CrateBuild<'a> {
    pub manifest: &'a Path,
    pub options: &'a BuildOptions,
    /// The temporary directory, which gets a copy of the executable.
    pub directory: &'a Path,
    pub sandbox: &'a Sandbox,
    pub cancellation: CancellationToken<'a>,
}

impl CrateBuild<'_> {
    pub fn build_binary(&self, selector: BinarySelector) -> Result<CrateExecutable> {
        let json = self.run_cargo(split_arguments("metadata --no-deps --format-version 1"))?;
        let metadata: Metadata =
            serde_json::from_slice(&json).context("cannot parse `cargo metadata`")?;
        let (package, target) = self.select_binary(&metadata, selector)?;

        let profile_flags =
            if self.options.debug_directory.is_some() { DEBUG_FLAGS } else { "--release" };
        let mut arguments = split_arguments(&format!(
            "build {profile_flags} --package {} --bin {}",
            package.name, target.name
        ));
        arguments.extend(self.options.flags.iter().map(OsString::from));

        let display_command = format!("cargo {}", join_arguments(&arguments));
        arguments.push("--message-format=json-render-diagnostics".into());
        arguments.extend(self.get_location_flags(&metadata));

        let messages = self.run_cargo(arguments)?;
        let mut lines = messages.rsplit(|&byte| byte == b'\n');
        let artifact = lines.find_map(|line| serde_json::from_slice::<BuildMessage>(line).ok());
        let built_path = artifact.context("cargo reported no executable")?.executable;
        // A student's build script could have put a link at the executable's path, or at the copy's.
        ensure!(self.sandbox.allows_reading(&built_path), "the executable is outside the sandbox");
        // It is copied, because another build may replace it during the run.
        let path = self.directory.join("solver");
        _ = fs::remove_file(&path);
        fs::copy(&built_path, &path).with_context(|| {
            format!("cannot copy {} to {}", built_path.display(), path.display())
        })?;
        Ok(CrateExecutable { path, workspace_root: metadata.workspace_root, display_command })
    }

    fn select_binary<'m>(
        &self,
        metadata: &'m Metadata,
        selector: BinarySelector,
    ) -> Result<(&'m Package, &'m Target)> {
        let targets = metadata
            .packages
            .iter()
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let binaries = targets.filter(|(_, target)| target.kind == ["bin"]).collect_vec();
        let is_selected = |(package, target): &&(&Package, &Target)| match selector {
            BinarySelector::Name(Some(name)) => target.name == name,
            BinarySelector::Name(None) => {
                metadata.workspace_default_members.contains(&package.id)
                    && package.default_run.as_ref().is_none_or(|name| *name == target.name)
            }
            BinarySelector::Source(path) => {
                resolve_path(path).is_ok_and(|path| path == target.src_path)
            }
        };
        if let Ok(&binary) = binaries.iter().filter(is_selected).exactly_one() {
            return Ok(binary);
        }
        let manifest = self.manifest.display();
        let names = binaries.iter().map(|(_, target)| &target.name).join(", ");
        match selector {
            BinarySelector::Source(_) => {
                bail!(self.create_compile_error("no binary has this source"))
            }
            _ if binaries.is_empty() => bail!("{manifest} has no binary"),
            _ => bail!("select a binary of {manifest} with --bin; its binaries are {names}"),
        }
    }

    /// Returns the flags that say where Cargo may write.
    fn get_location_flags(&self, metadata: &Metadata) -> Vec<OsString> {
        if matches!(self.sandbox, Sandbox::Isolated(_)) {
            // A JSON string is also a valid TOML string.
            let lockfile =
                serde_json::Value::from(self.directory.join("Cargo.lock").to_string_lossy());
            let setting = format!("--config=resolver.lockfile-path={lockfile}");
            return vec![
                "--offline".into(),
                setting.into(),
                "--target-dir".into(),
                self.directory.join("target").into(),
            ];
        }
        if metadata.target_directory.starts_with(&metadata.workspace_root) {
            return Vec::new();
        }
        // In a shared target directory, Cargo would take one checkout's binary for another's.
        let name =
            format!("holedox-{:x}", rustc_hash::FxBuildHasher.hash_one(&metadata.workspace_root));
        vec!["--target-dir".into(), metadata.target_directory.join(name).into()]
    }

    /// Runs Cargo in the project's directory, where it finds its configuration, and returns its stdout.
    fn run_cargo(&self, arguments: Vec<OsString>) -> Result<Vec<u8>> {
        let command = [split_arguments("cargo --quiet --color never"), arguments].concat();
        let mut spec = ProcessSpec::for_compiler(&command, self.directory, self.sandbox);
        spec.working_directory = Some(get_parent_directory(self.manifest));
        if self.options.submission_directory.is_none() {
            spec.limits = PROJECT_LIMITS;
        }
        let result = run_compiler(&spec, self.cancellation).with_context(|| {
            format!("cannot build {}, which needs cargo", self.manifest.display())
        })?;
        if result.exit_kind == ExitKind::Success {
            return Ok(result.stdout);
        }
        let stderr = format!("\n{}", String::from_utf8_lossy(&result.stderr));
        // Warnings may precede the first error.
        let errors = skip_to_line_containing("\nerror", &stderr).unwrap_or(&stderr).trim();
        // rustc quotes each source line that an error is about, after its number.
        let quoted_lines = get_regex(r"(?m)^ *\d+ \|.*").find_iter(errors);
        let quoted_source: String = quoted_lines.map(|line| line.as_str()).collect();
        ensure_enough_resources(self.manifest, errors, &quoted_source, self.directory)?;
        let is_network_error = NETWORK_ERRORS.iter().any(|message| errors.contains(message));
        ensure!(
            !is_network_error,
            "cannot build {}: {}",
            self.manifest.display(),
            truncate_output(errors)
        );
        bail!(self.create_compile_error(errors))
    }

    fn create_compile_error(&self, output: &str) -> CompileError {
        CompileError {
            file: self.manifest.display().to_string(),
            compiler_output: truncate_output(output),
        }
    }
}
