//! The flags that a printed holedox command needs to run a solver in the same way again.

use std::ffi::OsString;
use std::time::Duration;

use encoding_rs::Encoding;

use super::format_shell_command;
use crate::executor::{Limits, MIB};
use crate::toolchain::BuildOptions;

/// The values of the flags that control how a solver is built and run. `None` omits a flag.
pub struct SolverFlags {
    pub time_limit: Option<Duration>,
    pub memory_limit_mib: Option<u64>,
    /// The value of `--flags`, quoted for a shell.
    pub compiler_flags: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub binary_name: Option<String>,
    pub no_sandbox: bool,
}

impl SolverFlags {
    /// Returns the flags for the values in `limits` and `options` that differ from the defaults.
    pub fn from_settings(limits: Limits, options: &BuildOptions) -> SolverFlags {
        SolverFlags {
            time_limit: (limits.time != Limits::JUDGE.time).then_some(limits.time),
            memory_limit_mib: (limits.memory != Limits::JUDGE.memory)
                .then_some(limits.memory / MIB),
            compiler_flags: (!options.flags.is_empty()).then(|| shell_words::join(&options.flags)),
            encoding: options.encoding,
            binary_name: options.binary_name.clone(),
            no_sandbox: options.no_sandbox,
        }
    }

    pub fn to_arguments(&self) -> Vec<OsString> {
        let flags = [
            (
                "--time-limit",
                self.time_limit.map(|time| humantime::format_duration(time).to_string()),
            ),
            ("--memory-limit", self.memory_limit_mib.map(|mib| mib.to_string())),
            ("--bin", self.binary_name.clone()),
            ("--flags", self.compiler_flags.clone()),
            ("--encoding", self.encoding.map(|encoding| encoding.name().into())),
        ];
        let mut arguments = Vec::new();
        for (flag, value) in flags {
            if let Some(value) = value {
                arguments.extend([flag.into(), value.into()]);
            }
        }
        if self.no_sandbox {
            arguments.push("--no-sandbox".into());
        }
        arguments
    }
}

/// Returns a shell command that passes `arguments` to holedox, invoked as the user invoked it.
pub fn format_holedox_command(mut arguments: Vec<OsString>) -> String {
    arguments.insert(0, std::env::args_os().next().unwrap_or("holedox".into()));
    format_shell_command(&arguments)
}
