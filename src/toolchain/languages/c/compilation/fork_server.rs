//! Compiles a patched source with a step counter, and links it with the fork server.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::{Compilation, compatibility, sanitizers};
use crate::executor::{ExecutionResult, ExitKind};
use crate::toolchain::build::{BuildContext, BuildProfile, split_arguments};
use crate::toolchain::fork_server::MUTANT_VARIABLE;
use crate::toolchain::interface::find_program;
use crate::toolchain::source::write_with_parents;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel::lock_mutex;

/// The precompiled header needs these too. GCC crashes on one that lacks the step counter.
const SERVER_FLAGS: &str = "-w -pipe -fsanitize-coverage=trace-pc";
/// The linkers that are faster than the default, fastest first.
const FAST_LINKERS: [&str; 3] = ["mold", "lld", "gold"];
const OBJECT_NAME: &str = "fork_server.o";
const HEADER_NAME: &str = "fork_server.h";

/// The settings of the first successful build of each profile.
#[derive(Default)]
pub struct ForkServerCache(Mutex<Vec<Settings>>);

#[derive(Clone)]
struct Settings {
    profile: BuildProfile,
    flags: Vec<OsString>,
    /// `None` for the compiler's default.
    linker: Option<&'static str>,
    precompiled_header: Option<PathBuf>,
}

impl Compilation {
    pub(super) fn compile_with_fork_server(
        &self,
        context: &BuildContext,
        profile: BuildProfile,
        output_path: &Path,
    ) -> Result<ExecutionResult> {
        let cancellation = context.cancellation;
        let mut cache = lock_mutex(&self.fork_server_cache.0);
        if cache.is_empty() {
            self.compile_server_object(cancellation)?;
        }
        let Some(index) = cache.iter().position(|settings| settings.profile == profile) else {
            let mut last_result = None;
            for settings in self.list_settings(profile, cancellation) {
                let result = self.compile_with_settings(context, &settings, output_path)?;
                if result.exit_kind == ExitKind::Success {
                    cache.push(settings);
                    return Ok(result);
                }
                last_result = Some(result);
            }
            return Ok(last_result.expect("each profile has settings"));
        };
        let settings = cache[index].clone();
        drop(cache);

        let result = self.compile_with_settings(context, &settings, output_path)?;
        // The user or another run of holedox may delete the header cache at any time.
        let is_header_deleted = |settings: &Settings| {
            settings.precompiled_header.as_ref().is_some_and(|path| !path.exists())
        };
        if result.exit_kind == ExitKind::Success || !is_header_deleted(&settings) {
            return Ok(result);
        }
        let settings = &mut lock_mutex(&self.fork_server_cache.0)[index];
        if is_header_deleted(settings) {
            settings.precompiled_header =
                self.create_prelude(&settings.flags, cancellation).precompile_and_wait();
        }
        self.compile_with_settings(context, settings, output_path)
    }

    /// A failure shows when the object is linked.
    fn compile_server_object(&self, cancellation: CancellationToken) -> Result<()> {
        let declaration = format!("extern int {MUTANT_VARIABLE};\n");
        write_with_parents(&self.directory.join(HEADER_NAME), declaration.as_bytes())?;
        let source_path = self.directory.join("fork_server.c");
        write_with_parents(&source_path, include_bytes!("fork_server.c"))?;
        let mut command = self.compiler_command.clone();
        command.extend(split_arguments("-w -O1 -fPIC -c -x c"));
        command.extend([source_path.into(), "-o".into(), self.directory.join(OBJECT_NAME).into()]);
        self.run_command(&command, cancellation)?;
        Ok(())
    }

    /// Yields the settings to try for `profile`, fastest first.
    fn list_settings(
        &self,
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> impl Iterator<Item = Settings> {
        let disable_optimization = |flags: Vec<OsString>| [flags, vec!["-O0".into()]].concat();
        let flag_sets = match profile {
            BuildProfile::Sanitized => sanitizers::create_flag_sets(&self.user_flags).to_vec(),
            _ => vec![self.judge_flags.clone()],
        };
        let fast_linker =
            FAST_LINKERS.into_iter().find(|name| find_program(format!("ld.{name}")).is_some());
        // Some programs link only when optimized, such as a C program with an `inline` function.
        let flag_sets = flag_sets.clone().into_iter().map(disable_optimization).chain(flag_sets);
        flag_sets.flat_map(move |flags| {
            let flags = [flags, split_arguments(SERVER_FLAGS)].concat();
            let precompiled_header =
                self.create_prelude(&flags, cancellation).precompile_and_wait();
            let settings = Settings { profile, flags, linker: None, precompiled_header };
            fast_linker
                .map(|name| Settings { linker: Some(name), ..settings.clone() })
                .into_iter()
                .chain([settings])
        })
    }

    fn compile_with_settings(
        &self,
        context: &BuildContext,
        settings: &Settings,
        output_path: &Path,
    ) -> Result<ExecutionResult> {
        let mut flags = settings.flags.clone();
        flags.extend(settings.linker.map(|name| format!("-fuse-ld={name}").into()));

        flags.extend(["-include".into(), self.directory.join(HEADER_NAME).into()]);
        flags.push(self.directory.join(OBJECT_NAME).into());
        let sources = compatibility::prepare_sources(context)?;
        let header = settings.precompiled_header.as_deref();
        let command = self.create_command(&flags, header, &sources, output_path);
        Ok(self.run_command_in(&command, context.directory, context.cancellation)?)
    }
}
