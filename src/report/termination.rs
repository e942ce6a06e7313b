//! Describes how the failed run of a finding terminated.

use crate::executor::{ExitKind, MAX_PROCESS_COUNT, MIB};
use crate::judge::Verdict;
use crate::triage::Finding;
use crate::util::text::pluralize;

/// Returns the text of the `Ended` field of `finding`, or `None` if the solver exited normally or a
/// diagnostic already explains the exit.
pub fn describe_termination(finding: &Finding) -> Option<String> {
    let failed = &finding.failed;
    if failed.verdict == Verdict::UndefinedBehaviour {
        return None;
    }
    let execution = &failed.execution;
    let time_limit = finding.limits.time;
    let memory_limit = finding.limits.memory / MIB;
    let describe_crash = |cause: &str| {
        if Verdict::from_output(&execution.stdout, &failed.expected).is_none() {
            format!("{cause}, after it printed the correct answers")
        } else {
            format!("{cause}, without the correct answers")
        }
    };
    Some(match execution.exit_kind {
        ExitKind::Success | ExitKind::UndefinedBehaviour => return None,
        ExitKind::UncaughtException if finding.explanation.diagnostic.is_some() => return None,
        ExitKind::UncaughtException => describe_crash("with an exception or a panic"),
        ExitKind::ExitCode(code) => describe_crash(&format!("exit status: {code}")),
        ExitKind::Signal(signal) => describe_crash(&format_signal(signal)),
        ExitKind::Timeout if finding.has_file_scope() => format!(
            "past the time limit of {time_limit:?}, which is for all {} of the file together",
            pluralize(failed.cases.len(), "case")
        ),
        ExitKind::Timeout => format!("past the time limit of {time_limit:?}"),
        ExitKind::OutOfMemory => match execution.peak_memory {
            Some(bytes) => {
                let peak = bytes.div_ceil(MIB);
                format!("at {peak} MiB resident, past the limit of {memory_limit} MiB")
            }
            None => format!("out of heap, at the limit of {memory_limit} MiB"),
        },
        ExitKind::ProcessLimit => format!("stopped at more than {MAX_PROCESS_COUNT} processes"),
        ExitKind::OutputLimit => {
            format!("stopped after {} MiB of output", execution.stdout.len() as u64 / MIB)
        }
    })
}

/// Returns, for example, `signal: 11 (SIGSEGV)`.
fn format_signal(signal: i32) -> String {
    cfg_select! {
        unix => {
            use std::os::unix::process::ExitStatusExt;
            std::process::ExitStatus::from_raw(signal).to_string()
        }
        _ => {
            format!("signal: {signal}")
        }
    }
}
