//! Child processes with a timeout, so that a hang fails its test instead of blocking the run.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::CommandOutput;

/// The maximum wall time of one command. It exceeds every `--time` that a test expects to elapse.
const COMMAND_TIMEOUT: Duration = Duration::from_mins(5);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A running command with captured output. Dropping it kills the process and its descendants.
pub struct TestProcess {
    child: Child,
    command_line: String,
    start_time: Instant,
    stdout: Receiver<Vec<u8>>,
    stderr: Receiver<Vec<u8>>,
}

impl TestProcess {
    /// Starts `command` with an empty stdin.
    pub fn spawn(command: &mut Command) -> TestProcess {
        let command_line = format!("{command:?}");
        command.env_remove("GITHUB_ACTIONS").env_remove("CARGO_TARGET_DIR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().unwrap_or_else(|error| panic!("cannot start {command_line}: {error}"));
        let stdout = read_in_background(child.stdout.take().unwrap());
        let stderr = read_in_background(child.stderr.take().unwrap());
        TestProcess { child, command_line, start_time: Instant::now(), stdout, stderr }
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    #[cfg(unix)]
    pub fn send_signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(pid, signal).unwrap();
    }

    /// Waits until the process has exited and its streams are closed. Panics, which kills the
    /// process, if that takes longer than [`COMMAND_TIMEOUT`] from its start.
    #[track_caller]
    pub fn wait_for_output(self) -> CommandOutput {
        self.wait_with_timeout(COMMAND_TIMEOUT)
    }

    #[track_caller]
    fn wait_with_timeout(mut self, timeout: Duration) -> CommandOutput {
        let deadline = self.start_time + timeout;
        let get_remaining_time = || deadline.saturating_duration_since(Instant::now());
        if let Ok(stdout) = self.stdout.recv_timeout(get_remaining_time())
            && let Ok(stderr) = self.stderr.recv_timeout(get_remaining_time())
            && poll_until(get_remaining_time(), || !self.is_running())
        {
            return CommandOutput {
                exit_code: self.child.wait().unwrap().code(),
                stdout: String::from_utf8(stdout).unwrap(),
                stderr: String::from_utf8(stderr).unwrap(),
            };
        }
        panic!("the command exceeded the timeout of {timeout:?}: {}", self.command_line);
    }
}

impl Drop for TestProcess {
    fn drop(&mut self) {
        if self.is_running() {
            kill_process_tree(Pid::from_u32(self.child.id()));
            _ = self.child.wait();
        }
    }
}

/// Runs `command` to completion, within [`COMMAND_TIMEOUT`].
#[track_caller]
pub fn run_command(command: &mut Command) -> CommandOutput {
    TestProcess::spawn(command).wait_for_output()
}

/// Polls `condition` until it is true. Panics with `description` after one minute.
#[cfg(unix)]
#[track_caller]
pub fn wait_until(description: &str, condition: impl FnMut() -> bool) {
    let timeout = Duration::from_mins(1);
    assert!(poll_until(timeout, condition), "timeout of {timeout:?} waiting until {description}");
}

/// Returns whether `condition` becomes true within `timeout`.
fn poll_until(timeout: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start_time = Instant::now();
    while !condition() {
        if start_time.elapsed() >= timeout {
            return false;
        }
        thread::sleep(POLL_INTERVAL);
    }
    true
}

/// Returns a channel that receives the content of `stream` at its end of file.
fn read_in_background(mut stream: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut content = Vec::new();
        stream.read_to_end(&mut content).unwrap();
        // The receiver is gone if the test has already failed.
        _ = sender.send(content);
    });
    receiver
}

/// Kills `root_pid` and its descendants, since killing only a shell would leave holedox running.
fn kill_process_tree(root_pid: Pid) {
    let mut system = System::new().unwrap();
    let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, refresh_kind);
    let mut pending_pids = vec![root_pid];
    while let Some(parent_pid) = pending_pids.pop() {
        for (&pid, process) in system.processes() {
            if pid == parent_pid {
                process.kill();
            } else if process.parent() == Some(parent_pid) {
                pending_pids.push(pid);
            }
        }
    }
}

#[cfg(unix)]
#[test]
#[should_panic(expected = "exceeded the timeout of 100ms")]
fn command_that_exceeds_its_timeout_fails_the_test() {
    let process = TestProcess::spawn(Command::new("sh").args(["-c", "sleep 60; true"]));
    process.wait_with_timeout(Duration::from_millis(100));
}
