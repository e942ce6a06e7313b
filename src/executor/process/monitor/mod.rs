//! Samples the time and memory usage of the launcher's descendants while they run.
//!
//! A program is charged its CPU time and its sleep time. It is not charged for waiting for a core or
//! a disk, or for being stopped, since those depend on the machine.

use std::time::Duration;

cfg_select! {
    target_os = "linux" => {
        mod linux;
        #[cfg(test)]
        mod portable;

        pub use linux::ProcessMonitor;
    }
    _ => {
        mod portable;

        pub use portable::ProcessMonitor;
    }
}

/// The resource usage that the samples so far have shown.
#[derive(Default)]
pub struct ResourceUsage {
    pub cpu_time: Duration,
    pub sleep_time: Duration,
    /// How long the program has been continuously stopped or blocked on a device.
    pub stall_time: Duration,
    /// The peak memory in bytes.
    pub peak_memory: u64,
    /// The number of processes at the last sample. Only Linux counts them.
    pub process_count: usize,
}

impl ResourceUsage {
    /// Returns the time that counts towards the time limit.
    pub fn get_charged_time(&self) -> Duration {
        self.cpu_time + self.sleep_time
    }

    /// Adds `interval` to `stall_time` if `is_stalled`, and otherwise resets `stall_time`.
    fn update_stall_time(&mut self, is_stalled: bool, interval: Duration) {
        self.stall_time = if is_stalled { self.stall_time + interval } else { Duration::ZERO };
    }
}
