//! The launcher: a small process between holedox and a program, which enforces the limits.
//!
//! Its stdin is a socket to holedox, on which it sends a [`LauncherReport`]. The program inherits
//! its stdout and stderr.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use anyhow::{Result, ensure};
use rustix::process::{self as sys, Pid, Signal};
use signal_hook::consts::{SIGINT, SIGTERM};
use wait4::{ResUse, Wait4};

use super::capture::{self, MAX_STDOUT_SIZE};
use super::monitor::{ProcessMonitor, ResourceUsage};
use super::request::{LaunchRequest, parse_arguments};
use crate::executor::{ExitKind, Limits, MAX_PROCESS_COUNT, MIB};

/// A sample costs about 0.5 ms, so the interval grows from this minimum as the program runs.
const MIN_SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(40);
/// The most time that one sample accounts for. A longer interval means that the launcher itself
/// was delayed, and did not observe the program.
const MAX_OBSERVED_INTERVAL: Duration = Duration::from_millis(80);
/// The minimum number of samples within the time limit, so that a short limit is not overshot.
const MIN_SAMPLE_COUNT: u32 = 8;
/// How far a program may exceed the memory limit before it is killed. The margin lets infinite
/// recursion overflow the stack first, so that it always gets the same verdict.
const MEMORY_MARGIN: u64 = 12 * MIB;
/// A stopped program uses no time, so only this timeout ends the wait if it is never resumed.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

/// Derives serde's traits for [`ExitKind`], whose module must build without serde.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "ExitKind")]
enum ExitKindDefinition {
    Success,
    ExitCode(i32),
    Signal(i32),
    UncaughtException,
    UndefinedBehaviour,
    Timeout,
    OutOfMemory,
    OutputLimit,
    ProcessLimit,
}

/// How a launched program ended.
#[derive(serde::Serialize, serde::Deserialize)]
pub enum Termination {
    /// The program exited, or was killed for exceeding a limit.
    Finished(#[serde(with = "ExitKindDefinition")] ExitKind),
    Cancelled,
}

/// The result that the launcher sends to holedox.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct LauncherReport {
    pub termination: Termination,
    pub time: Duration,
    pub peak_memory: u64,
}

/// An event that wakes the sampling loop.
enum LauncherEvent {
    ProgramExited(io::Result<ResUse>),
    SocketClosed,
}

/// Runs the launcher and returns its exit code, if this process was started as the launcher.
pub fn run_launcher_if_requested() -> Option<ExitCode> {
    let request = parse_arguments(env::args_os().skip(1))?;
    let report = run_program(request).map_err(|error| format!("{error:#}"));
    let mut socket = File::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    // The write fails if holedox has exited, and then the report is not needed.
    _ = socket.write_all(&serde_json::to_vec(&report).ok()?);
    Some(ExitCode::SUCCESS)
}

/// Runs the program of `request`, and kills it if it exceeds a limit.
fn run_program(request: LaunchRequest) -> Result<LauncherReport> {
    let limits = request.limits;
    let is_sandboxed = request.is_sandboxed();
    let (event_sender, events) = mpsc::channel();
    let is_cancelled = register_cancellation_flag(event_sender.clone())?;
    let mut monitor = ProcessMonitor::new()?;

    let child = request.spawn_program()?;
    // The program leads its own process group, so this is also the group's ID.
    let pid = Pid::from_child(&child);
    thread::spawn(move || event_sender.send(LauncherEvent::ProgramExited(child.wait4())));

    let start_time = Instant::now();
    let mut last_sample_time = start_time;
    let mut usage = ResourceUsage::default();
    let mut kill_reason = None;
    let ResUse { status, rusage } = loop {
        let timeout = compute_sample_interval(start_time.elapsed(), limits);
        if let Ok(LauncherEvent::ProgramExited(exit)) = events.recv_timeout(timeout) {
            break exit?;
        }
        let interval = mem::replace(&mut last_sample_time, Instant::now()).elapsed();
        monitor.sample_usage(interval.min(MAX_OBSERVED_INTERVAL), &mut usage);
        capture::truncate_long_stderr(io::stderr());

        let reason = if let Some(exit_kind) = find_exceeded_limit(&usage, limits) {
            Termination::Finished(exit_kind)
        } else if is_sandboxed && usage.process_count > MAX_PROCESS_COUNT {
            Termination::Finished(ExitKind::ProcessLimit)
        } else if is_cancelled.load(Relaxed) || usage.stall_time > STALL_TIMEOUT {
            Termination::Cancelled
        } else {
            continue;
        };
        kill_reason.get_or_insert(reason);
        _ = sys::kill_process_group(pid, Signal::KILL);
        _ = sys::kill_process(pid, Signal::KILL);
    };
    _ = sys::kill_process_group(pid, Signal::KILL);
    monitor.kill_descendants();
    ensure!(
        usage.stall_time <= STALL_TIMEOUT,
        "the program was stopped and was not resumed within {} s",
        STALL_TIMEOUT.as_secs()
    );

    // CPU time that the samples missed may have been counted as sleep, so the two are not added.
    let time = usage.get_charged_time().max(rusage.utime + rusage.stime);
    let peak_memory = rusage.maxrss.max(usage.peak_memory);
    let termination = kill_reason
        .unwrap_or_else(|| Termination::Finished(classify_exit(status, time, peak_memory, limits)));
    Ok(LauncherReport { termination, time, peak_memory })
}

/// Returns the delay until the next sample of a program that has run for `elapsed`.
fn compute_sample_interval(elapsed: Duration, limits: Limits) -> Duration {
    elapsed.min(limits.time / MIN_SAMPLE_COUNT).clamp(MIN_SAMPLE_INTERVAL, MAX_SAMPLE_INTERVAL)
}

/// Returns the limit for which a running program with `usage` must be killed, if any.
fn find_exceeded_limit(usage: &ResourceUsage, limits: Limits) -> Option<ExitKind> {
    if usage.peak_memory > limits.memory + MEMORY_MARGIN {
        Some(ExitKind::OutOfMemory)
    } else if is_output_limit_exceeded() {
        Some(ExitKind::OutputLimit)
    } else if usage.get_charged_time() > limits.time {
        Some(ExitKind::Timeout)
    } else {
        None
    }
}

/// Returns the exit kind of a program that ended with `status` without being killed by the launcher.
fn classify_exit(status: ExitStatus, time: Duration, peak_memory: u64, limits: Limits) -> ExitKind {
    if is_output_limit_exceeded() {
        ExitKind::OutputLimit
    } else if let Some(signal) = status.signal() {
        ExitKind::Signal(signal)
    } else if let Some(code @ 1..) = status.code() {
        ExitKind::ExitCode(code)
    } else if peak_memory > limits.memory {
        ExitKind::OutOfMemory
    } else if time > limits.time {
        ExitKind::Timeout
    } else {
        ExitKind::Success
    }
}

fn is_output_limit_exceeded() -> bool {
    capture::get_file_size(io::stdout()) > MAX_STDOUT_SIZE
}

/// Returns a flag that is set on SIGINT, on SIGTERM and when holedox closes the socket. A closed
/// socket is also reported to `event_sender`.
fn register_cancellation_flag(
    event_sender: mpsc::Sender<LauncherEvent>,
) -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    let thread_flag = flag.clone();
    thread::spawn(move || {
        _ = io::stdin().read(&mut [0]);
        thread_flag.store(true, Relaxed);
        event_sender.send(LauncherEvent::SocketClosed)
    });
    Ok(flag)
}
