//! Turns Ctrl-C and termination signals into cancellation.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::status::ExitStatus;
use crate::util::cancellation::CancellationToken;

/// Is cancelled by the signals that [`install_signal_handlers`] handles.
pub const INTERRUPTION: CancellationToken = CancellationToken(&is_interrupted);

/// How long an interrupted command may take to exit. One that is blocked on a pipe never would.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// An [`ExtendedGracePeriod`] is this many times as long.
const GRACE_PERIOD_EXTENSION: u32 = 30;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_GRACE_PERIOD_EXTENDED: AtomicBool = AtomicBool::new(false);

/// Makes SIGINT, SIGTERM and SIGHUP cancel [`INTERRUPTION`], so that the command can clean up and report.
pub fn install_signal_handlers() -> Result<()> {
    for signal in [SIGINT, SIGTERM].into_iter().chain(get_hangup_signal()) {
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone())?;
    }
    std::thread::spawn(exit_after_grace_period);
    Ok(())
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

fn exit_after_grace_period() {
    let mut remaining_time = GRACE_PERIOD;
    while !remaining_time.is_zero() {
        std::thread::sleep(POLL_INTERVAL);
        if is_interrupted() {
            let slowdown =
                if IS_GRACE_PERIOD_EXTENDED.load(Relaxed) { GRACE_PERIOD_EXTENSION } else { 1 };
            remaining_time = remaining_time.saturating_sub(POLL_INTERVAL / slowdown);
        }
    }
    std::process::exit(ExitStatus::Interrupted as i32);
}

/// Returns SIGHUP if it is known not to be ignored. Otherwise a handler could defeat `nohup`.
fn get_hangup_signal() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask_text = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored_mask = u64::from_str_radix(mask_text.trim(), 16).ok()?;
    (ignored_mask & 1 << (SIGHUP - 1) == 0).then_some(SIGHUP)
}

/// While this guard exists, an interrupted command gets more time to exit, to save its findings.
pub struct ExtendedGracePeriod(());

impl ExtendedGracePeriod {
    pub fn new() -> ExtendedGracePeriod {
        IS_GRACE_PERIOD_EXTENDED.store(true, Relaxed);
        ExtendedGracePeriod(())
    }
}

impl Drop for ExtendedGracePeriod {
    fn drop(&mut self) {
        IS_GRACE_PERIOD_EXTENDED.store(false, Relaxed);
    }
}
