//! Confines a process with Landlock, which needs Linux 5.13 and no privileges.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How C, Python, Java and Rust report `EACCES` and `EPERM`, in lower case.
const DENIAL_MESSAGES: [&str; 3] =
    ["permission denied", "operation not permitted", "accessdeniedexception"];

/// What a process may access.
#[derive(Clone, Default)]
pub enum Sandbox {
    #[default]
    Disabled,
    /// The process writes only to its temporary directory, opens no connection and signals no
    /// outside process. It reads any file.
    ReadAll,
    /// Like `ReadAll`, but the process gets only the given files and environment.
    Isolated(Arc<Isolation>),
}

pub struct Isolation {
    /// The files and directories that the process may read, besides its temporary directory.
    pub readable_paths: Vec<PathBuf>,
    pub env: Vec<(&'static str, OsString)>,
}

impl Sandbox {
    pub fn is_enabled(&self) -> bool {
        !matches!(self, Sandbox::Disabled)
    }

    /// Returns whether a process in this sandbox may read the file at `path`.
    pub fn allows_reading(&self, path: &Path) -> bool {
        let Sandbox::Isolated(isolation) = self else { return true };
        path.canonicalize().is_ok_and(|real_path| {
            isolation.readable_paths.iter().any(|readable| real_path.starts_with(readable))
        })
    }

    /// Returns whether `stderr`, of a process in this sandbox, reports a denied access.
    pub(super) fn has_denied_access(&self, stderr: &[u8]) -> bool {
        let stderr = String::from_utf8_lossy(stderr).to_ascii_lowercase();
        self.is_enabled() && DENIAL_MESSAGES.iter().any(|message| stderr.contains(message))
    }

    /// Returns the paths that the process may read, which are none if the sandbox is disabled.
    pub(super) fn list_readable_paths(&self) -> Vec<PathBuf> {
        match self {
            Sandbox::Disabled => Vec::new(),
            Sandbox::ReadAll => vec!["/".into()],
            Sandbox::Isolated(isolation) => isolation.readable_paths.clone(),
        }
    }
}

cfg_select! {
    target_os = "linux" => {
        use landlock::{
            ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
            RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
        };

        /// An older kernel enforces the part of this version that it knows.
        const LANDLOCK_VERSION: ABI = ABI::V10;
        /// Writing to these devices changes nothing.
        const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];

        /// Returns whether the kernel can confine access to files. It is asked once, so that a later
        /// transient error cannot turn the sandbox off.
        pub fn is_sandbox_supported() -> bool {
            static IS_SUPPORTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
                Ruleset::default()
                    .set_compatibility(CompatLevel::HardRequirement)
                    .handle_access(AccessFs::from_all(ABI::V1))
                    .and_then(Ruleset::create)
                    .is_ok()
            });
            *IS_SUPPORTED
        }

        /// Confines the calling thread, and each process that it starts, to reading `readable_paths`
        /// and writing in `writable_directory`.
        pub(super) fn confine_thread(
            readable_paths: &[PathBuf],
            writable_directory: &Path,
        ) -> anyhow::Result<()> {
            let all_access = AccessFs::from_all(LANDLOCK_VERSION);
            // A device node in the directory would give root access to the whole disk.
            let write_access = all_access & !(AccessFs::MakeBlock | AccessFs::MakeChar);
            let status = Ruleset::default()
                .handle_access(all_access)?
                .handle_access(AccessNet::from_all(LANDLOCK_VERSION))?
                .scope(Scope::from_all(LANDLOCK_VERSION))?
                .create()?
                .add_rules(path_beneath_rules(readable_paths, AccessFs::from_read(LANDLOCK_VERSION)))?
                .add_rules(path_beneath_rules(WRITABLE_DEVICES, write_access))?
                .add_rules(path_beneath_rules([writable_directory], write_access))?
                .restrict_self()?;
            anyhow::ensure!(status.ruleset != RulesetStatus::NotEnforced, "Landlock is unavailable");
            Ok(())
        }
    }
    _ => {
        /// Returns false, because only Linux has Landlock.
        pub fn is_sandbox_supported() -> bool {
            false
        }

        pub(super) fn confine_thread(_: &[PathBuf], _: &Path) -> anyhow::Result<()> {
            anyhow::bail!("Landlock needs Linux")
        }
    }
}
