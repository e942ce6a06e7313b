//! Monitors processes by their CPU time and resident memory, which every Unix system reports.
//!
//! Shared pages cannot be identified, so only the largest process's memory counts. Sleep cannot be
//! distinguished from waiting for a core, so it counts only after a whole window without progress.

use std::collections::HashMap;
use std::iter::successors;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::ResourceUsage;

/// Even on a loaded machine, a runnable program gets [`MIN_CPU_TIME_PER_WINDOW`] in this time.
const IDLE_WINDOW: Duration = Duration::from_secs(1);
const MIN_CPU_TIME_PER_WINDOW: Duration = Duration::from_millis(10);
/// Reading all processes is expensive, so only one sample in this many looks for new descendants.
const SAMPLES_PER_FULL_SCAN: u32 = 4;

/// Samples the resource usage of all descendants of this process.
pub struct ProcessMonitor {
    system: System,
    /// The process whose descendants are monitored.
    root_pid: Pid,
    /// The CPU time of each descendant, including those that have exited.
    cpu_times: HashMap<Pid, Duration>,
    sample_count: u32,
    /// The time since the start of the current window.
    idle_time: Duration,
    cpu_time_at_window_start: Duration,
}

impl ProcessMonitor {
    pub fn new() -> anyhow::Result<ProcessMonitor> {
        Ok(ProcessMonitor {
            system: System::new()?,
            root_pid: Pid::from_u32(std::process::id()),
            cpu_times: HashMap::new(),
            sample_count: 0,
            idle_time: Duration::ZERO,
            cpu_time_at_window_start: Duration::ZERO,
        })
    }

    /// Updates `usage` with a new sample. `interval` is the time since the previous sample.
    pub fn sample_usage(&mut self, interval: Duration, usage: &mut ResourceUsage) {
        self.refresh_processes();
        let processes = self.system.processes();
        let mut is_any_stopped = false;
        for process in processes.values() {
            if !is_descendant(process, self.root_pid, processes) {
                continue;
            }
            let cpu_time = Duration::from_millis(process.accumulated_cpu_time());
            self.cpu_times.insert(process.pid(), cpu_time);
            usage.peak_memory = usage.peak_memory.max(process.memory());
            is_any_stopped |= process.status() == ProcessStatus::Stop;
        }
        usage.cpu_time = usage.cpu_time.max(self.cpu_times.values().sum());
        usage.update_stall_time(is_any_stopped, interval);
        self.update_sleep_time(interval, usage);
    }

    fn refresh_processes(&mut self) {
        let known_pids: Vec<_> = self.cpu_times.keys().copied().collect();
        let selection = if self.sample_count.is_multiple_of(SAMPLES_PER_FULL_SCAN) {
            ProcessesToUpdate::All
        } else {
            ProcessesToUpdate::Some(&known_pids)
        };
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(selection, true, refresh_kind);
        self.sample_count += 1;
    }

    /// Charges the current window as sleep if it has ended without the program making progress.
    fn update_sleep_time(&mut self, interval: Duration, usage: &mut ResourceUsage) {
        self.idle_time += interval;
        let has_run = usage.cpu_time >= self.cpu_time_at_window_start + MIN_CPU_TIME_PER_WINDOW;
        if !has_run && usage.stall_time.is_zero() {
            if self.idle_time < IDLE_WINDOW {
                return;
            }
            usage.sleep_time += self.idle_time;
        }
        self.idle_time = Duration::ZERO;
        self.cpu_time_at_window_start = usage.cpu_time;
    }

    /// Does nothing: orphans are reparented to init, and cannot be identified as descendants.
    pub fn kill_descendants(&mut self) {}
}

fn is_descendant(process: &Process, root_pid: Pid, processes: &HashMap<Pid, Process>) -> bool {
    let ancestors = successors(process.parent(), |pid| processes.get(pid)?.parent());
    // On macOS, process 0 may be its own parent, so the chain must be bounded.
    ancestors.take(processes.len()).any(|pid| pid == root_pid)
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::{self as sys, Signal};

    use super::*;
    use crate::executor::MIB;

    /// Runs the shell `script` below a parent that acts as the launcher, and samples it until
    /// `condition` holds. Each sample is reported as `interval` after the previous one.
    fn sample_until(
        script: &str,
        interval: Duration,
        condition: fn(&ResourceUsage) -> bool,
    ) -> ResourceUsage {
        let arguments = ["-c", r#"sh -c "$0"; true"#, script];
        let mut parent = Command::new("sh").args(arguments).process_group(0).spawn().unwrap();
        let root_pid = Pid::from_u32(parent.id());
        let mut monitor = ProcessMonitor { root_pid, ..ProcessMonitor::new().unwrap() };
        let mut usage = ResourceUsage::default();
        let is_condition_met = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            monitor.sample_usage(interval, &mut usage);
            condition(&usage)
        });
        sys::kill_process_group(sys::Pid::from_child(&parent), Signal::KILL).unwrap();
        parent.wait().unwrap();
        monitor.kill_descendants();
        assert!(is_condition_met, "timed out while sampling {script:?}");
        usage
    }

    #[test]
    fn grandchild_cpu_time_is_counted_as_cpu_time_and_not_as_sleep() {
        let script = "(while :; do :; done) & wait";
        let usage = sample_until(script, IDLE_WINDOW / 1000, |usage| {
            usage.cpu_time > Duration::from_millis(200)
        });
        assert_eq!(usage.sleep_time, Duration::ZERO);
    }

    #[test]
    fn sleeping_program_is_charged_and_stopped_program_is_not() {
        sample_until("sleep 600", IDLE_WINDOW / 4, |usage| usage.sleep_time > 2 * IDLE_WINDOW);
        let usage = sample_until("kill -STOP $$", IDLE_WINDOW / 100, |usage| {
            usage.stall_time > IDLE_WINDOW
        });
        assert_eq!(usage.sleep_time, Duration::ZERO);
    }

    #[test]
    fn memory_is_measured_while_the_program_runs() {
        let script = "dd if=/dev/zero bs=41943040 count=1 | sleep 600";
        let usage = sample_until(script, Duration::ZERO, |usage| usage.peak_memory >= 40 * MIB);
        assert!(usage.peak_memory < 50 * MIB);
    }

    #[test]
    fn two_percent_cpu_usage_is_not_counted_as_sleep() {
        let mut monitor = ProcessMonitor::new().unwrap();
        let mut usage = ResourceUsage::default();
        for sample_number in 1..=1000 {
            usage.cpu_time = MIN_CPU_TIME_PER_WINDOW * (sample_number / 50);
            monitor.update_sleep_time(IDLE_WINDOW / 100, &mut usage);
        }
        assert_eq!(usage.sleep_time, Duration::ZERO);
    }
}
