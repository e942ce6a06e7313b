//! Starts a process through the launcher, which is a second instance of this executable.
//!
//! The launcher is needed for two reasons. A child's peak memory starts at its parent's, so the
//! parent must be small. And the launcher kills all descendants as soon as its socket closes, even
//! if holedox was killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::launcher::{LauncherReport, Termination};
use super::{ProcessSpec, Sandbox, capture, request};
use crate::executor::{ExecutionError, ExecutionResult, ExitKind};
use crate::util::cancellation::CancellationToken;

const INPUT_FILE_NAME: &str = ".holedox-input";
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Runs the process that `spec` describes, and waits until it and its descendants have ended.
pub fn run_process(
    spec: &ProcessSpec,
    cancellation: CancellationToken,
) -> Result<ExecutionResult, ExecutionError> {
    let stdout_file = capture::create_file()?;
    let stderr_file = capture::create_file()?;
    let (socket, launcher_socket) = UnixStream::pair()?;
    socket.set_read_timeout(Some(CANCELLATION_POLL_INTERVAL))?;
    let launcher = spawn_launcher(spec, launcher_socket, &stdout_file, &stderr_file)?;
    let report = wait_for_report(launcher, &socket, cancellation)?;

    let Termination::Finished(exit_kind) = report.termination else {
        return Err(ExecutionError::Cancelled);
    };
    // A service manager that stops holedox sends the same signal to all of its processes.
    let is_shutdown_signal = matches!(exit_kind, ExitKind::Signal(SIGHUP | SIGINT | SIGTERM));
    if is_shutdown_signal && cancellation.is_cancelled() {
        return Err(ExecutionError::Cancelled);
    }
    let stderr = capture::read_stderr(&stderr_file)?;
    Ok(ExecutionResult {
        exit_kind,
        is_access_denied: spec.sandbox.has_denied_access(&stderr),
        stdout: capture::read_stdout(&stdout_file)?,
        stderr,
        time: report.time,
        peak_memory: Some(report.peak_memory),
        diagnostic: None,
    })
}

/// Writes the input file and starts the launcher. This process's copy of `socket` is closed on
/// return, so that the other end reads EOF when the launcher exits.
fn spawn_launcher(
    spec: &ProcessSpec,
    socket: UnixStream,
    stdout_file: &File,
    stderr_file: &File,
) -> io::Result<Child> {
    let input_path = spec.temp_directory.join(INPUT_FILE_NAME);
    fs::write(&input_path, spec.stdin)?;
    let mut command = Command::new(get_current_executable()?);
    if let Sandbox::Isolated(isolation) = spec.sandbox {
        command.env_clear().envs(isolation.env.clone()).env("HOME", spec.temp_directory);
    }
    for (name, value) in spec.env {
        if value.is_empty() {
            command.env_remove(name);
        } else {
            command.env(name, value);
        }
    }
    command
        .arg0("holedox")
        .args(request::format_arguments(spec, input_path))
        .current_dir(spec.working_directory.unwrap_or(spec.temp_directory))
        .env("TMPDIR", spec.temp_directory)
        // Ctrl-C must reach only holedox, or it would look like a crash of the solver.
        .process_group(0)
        .stdin(OwnedFd::from(socket))
        .stdout(stdout_file.try_clone()?)
        .stderr(stderr_file.try_clone()?)
        .spawn()
}

/// Reads the report of `launcher` from `socket`. On cancellation it shuts down the write half of
/// `socket`, which makes the launcher kill the program.
fn wait_for_report(
    mut launcher: Child,
    mut socket: &UnixStream,
    cancellation: CancellationToken,
) -> io::Result<LauncherReport> {
    let mut json = Vec::new();
    while socket.read_to_end(&mut json).is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
        if cancellation.is_cancelled() {
            _ = socket.shutdown(Shutdown::Write);
        }
    }
    let status = launcher.wait()?;
    let report: Result<LauncherReport, String> = serde_json::from_slice(&json)
        .unwrap_or_else(|_| Err(format!("the launcher exited without a result ({status})")));
    report.map_err(io::Error::other)
}

fn get_current_executable() -> io::Result<PathBuf> {
    // The link in /proc refers to the running code even after an upgrade has replaced the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
