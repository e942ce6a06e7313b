//! Detects runs of one solver that fail only beside each other, as when they share a file.

use std::sync::RwLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Lets the runs of a solver overlap until [`RunLock::forbid_overlap`] is called.
#[derive(Default)]
pub struct RunLock {
    lock: RwLock<()>,
    started_count: AtomicU64,
    finished_count: AtomicU64,
    is_overlap_forbidden: AtomicBool,
}

impl RunLock {
    /// Calls `run`, and also returns whether another run overlapped it.
    pub fn run_shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        if self.is_overlap_forbidden() {
            return (self.run_alone(run), false);
        }
        let _guard = self.lock.read();
        let previously_finished_count = self.finished_count.load(SeqCst);
        self.started_count.fetch_add(1, SeqCst);
        let result = run();
        let has_overlapped = self.started_count.load(SeqCst) > previously_finished_count + 1;
        self.finished_count.fetch_add(1, SeqCst);
        (result, has_overlapped)
    }

    /// Calls `run` while no other run is in progress.
    pub fn run_alone<T>(&self, run: impl FnOnce() -> T) -> T {
        let _guard = self.lock.write();
        run()
    }

    pub fn forbid_overlap(&self) {
        self.is_overlap_forbidden.store(true, SeqCst);
    }

    pub fn is_overlap_forbidden(&self) -> bool {
        self.is_overlap_forbidden.load(SeqCst)
    }
}
