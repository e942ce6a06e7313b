//! Monitors processes through `/proc`, which shows each thread's state and which pages are shared.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::{Schedstat, SmapsRollup, Stat};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{self as sys, Pid, Signal, WaitOptions};

use super::ResourceUsage;

/// A process with fewer page faults has almost no private memory, and is left out of the total.
/// After `vfork` or `posix_spawn` it is reported with all of its parent's memory, as if unshared.
const MIN_PAGE_FAULTS: u64 = 256;

/// Samples the resource usage of all descendants of this process.
pub struct ProcessMonitor {
    /// Processes that are known not to be descendants. Their files in `/proc` are never read.
    unrelated_pids: HashSet<i32>,
    /// For each thread ID, the total time spent running or in the run queue, at the last sample.
    runnable_times: HashMap<i32, Duration>,
    /// The total memory of all descendants at the last sample.
    previous_total_memory: u64,
}

impl ProcessMonitor {
    /// Creates a monitor. It must be called just before the program is started.
    pub fn new() -> anyhow::Result<ProcessMonitor> {
        // Orphans are reparented to this process instead of init, so they remain descendants.
        sys::set_child_subreaper(Some(sys::getpid()))?;
        // With huge pages, touching one byte would allocate 2 MiB with a single page fault.
        _ = rustix::thread::disable_transparent_huge_pages(true);
        Ok(ProcessMonitor {
            unrelated_pids: list_ids("/proc").collect(),
            runnable_times: HashMap::new(),
            previous_total_memory: 0,
        })
    }

    /// Updates `usage` with a new sample. `interval` is the time since the previous sample.
    pub fn sample_usage(&mut self, interval: Duration, usage: &mut ResourceUsage) {
        let descendants = self.find_descendants();
        usage.process_count = descendants.iter().filter(|process| process.state != 'Z').count();
        let cpu_ticks: u64 = descendants.iter().map(count_cpu_ticks).sum();
        let cpu_time = Duration::from_millis(cpu_ticks * 1000 / clock_ticks_per_second());
        usage.cpu_time = usage.cpu_time.max(cpu_time);
        self.update_peak_memory(&descendants, &mut usage.peak_memory);

        let threads = self.sample_threads(&descendants);
        usage.update_stall_time(threads.is_any_stalled && !threads.is_any_runnable, interval);
        // The kernel records a wait in the run queue only when it ends, so a thread that is runnable
        // now may have waited for the whole interval.
        if !threads.is_any_runnable && !threads.is_any_stalled {
            usage.sleep_time += interval.saturating_sub(threads.runnable_time);
        }
    }

    fn sample_threads(&mut self, processes: &[Stat]) -> ThreadActivity {
        let mut activity = ThreadActivity::default();
        for Stat { pid, .. } in processes {
            for thread_id in list_ids(&format!("/proc/{pid}/task")) {
                if let Ok(stat) = Stat::from_file(format!("/proc/{pid}/task/{thread_id}/stat")) {
                    activity.is_any_runnable |= stat.state == 'R';
                    activity.is_any_stalled |= matches!(stat.state, 'T' | 't' | 'D');
                }
                let schedstat_path = format!("/proc/{pid}/task/{thread_id}/schedstat");
                let Ok(times) = Schedstat::from_file(schedstat_path) else { continue };
                let total = Duration::from_nanos(times.sum_exec_runtime + times.run_delay);
                let previous = self.runnable_times.insert(thread_id, total).unwrap_or_default();
                activity.runnable_time += total.saturating_sub(previous);
            }
        }
        activity
    }

    /// Raises `peak_memory` to the memory of the largest of `processes`, or to their total.
    fn update_peak_memory(&mut self, processes: &[Stat], peak_memory: &mut u64) {
        *peak_memory = processes.iter().map(get_resident_size).fold(*peak_memory, u64::max);

        let counted = processes.iter().filter(|process| process.minflt >= MIN_PAGE_FAULTS);
        // The exact total is expensive to read. This sum counts shared pages repeatedly.
        let upper_bound: u64 = counted.clone().map(get_resident_size).sum();
        let total_memory = if upper_bound > *peak_memory {
            counted.filter_map(read_proportional_size).sum()
        } else {
            0
        };
        // Proportional sizes change if a process exits while they are being read, so a total counts
        // only if two consecutive samples reach it.
        let confirmed_total = total_memory.min(self.previous_total_memory);
        self.previous_total_memory = total_memory;
        *peak_memory = confirmed_total.max(*peak_memory);
    }

    /// Returns the descendants of this process, and updates `unrelated_pids`.
    fn find_descendants(&mut self) -> Vec<Stat> {
        let (unrelated_pids, candidate_pids): (Vec<_>, Vec<_>) =
            list_ids("/proc").partition(|pid| self.unrelated_pids.contains(pid));
        let mut candidates: Vec<Stat> = candidate_pids
            .into_iter()
            .filter_map(|pid| Stat::from_file(format!("/proc/{pid}/stat")).ok())
            .collect();

        let mut descendants = Vec::new();
        let mut parent_pids = vec![std::process::id() as i32];
        while let Some(parent_pid) = parent_pids.pop() {
            for child in candidates.extract_if(.., |process| process.ppid == parent_pid) {
                parent_pids.push(child.pid);
                descendants.push(child);
            }
        }

        self.unrelated_pids = unrelated_pids.into_iter().collect();
        // A process whose parent has just exited may still be a descendant, so only the child of an
        // unrelated process is marked as unrelated.
        for Stat { pid, ppid, .. } in candidates {
            if self.unrelated_pids.contains(&ppid) {
                self.unrelated_pids.insert(pid);
            }
        }
        descendants
    }

    /// Kills and reaps the descendants that have left the program's process group.
    pub fn kill_descendants(&mut self) {
        // `wait` fails when there are no children, which in nearly every run is on the first call.
        while let Ok(reaped_child) = sys::wait(WaitOptions::NOHANG) {
            if reaped_child.is_some() {
                continue;
            }
            self.unrelated_pids.clear();
            for process in self.find_descendants() {
                if let Some(pid) = Pid::from_raw(process.pid) {
                    // If it leads a group, this also kills the children that it is starting.
                    _ = sys::kill_process_group(pid, Signal::KILL);
                    _ = sys::kill_process(pid, Signal::KILL);
                }
            }
        }
    }
}

/// A summary of all threads of the monitored processes at one sample.
#[derive(Default)]
struct ThreadActivity {
    is_any_runnable: bool,
    /// Whether a thread is stopped, or in uninterruptible sleep on a device.
    is_any_stalled: bool,
    /// The time that threads spent running or in the run queue since the previous sample.
    runnable_time: Duration,
}

/// Returns the numeric entry names in `directory`, which are process or thread IDs.
fn list_ids(directory: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Returns the CPU time of `process` and of its reaped children, in clock ticks.
fn count_cpu_ticks(process: &Stat) -> u64 {
    process.utime + process.stime + (process.cutime + process.cstime) as u64
}

fn get_resident_size(process: &Stat) -> u64 {
    process.rss * page_size() as u64
}

/// Returns the resident bytes of `process`, with each shared page divided among its users (PSS).
fn read_proportional_size(process: &Stat) -> Option<u64> {
    let rollup = SmapsRollup::from_file(format!("/proc/{}/smaps_rollup", process.pid)).ok()?;
    rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
}
