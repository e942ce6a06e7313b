//! Provides the clock for all runs, and lets one task pause the others to run exclusively.

use std::mem::DropGuard;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;
use crate::util::parallel::lock_mutex;

/// Runs either any number of shared tasks or one exclusive task at a time.
pub struct Scheduler<'a> {
    clock: Box<dyn Fn() -> Duration + Sync + 'a>,
    state: Mutex<SchedulerState>,
    state_changed: Condvar,
}

#[derive(Default)]
struct SchedulerState {
    /// The number of tasks that [`Scheduler::run_shared`] is running.
    shared_task_count: usize,
    /// The start of the current pause, if there is one.
    paused_at: Option<Duration>,
    /// The total duration of all earlier pauses.
    total_pause_time: Duration,
}

impl Default for Scheduler<'_> {
    fn default() -> Self {
        let start = Instant::now();
        Scheduler::with_clock(move || start.elapsed())
    }
}

impl<'a> Scheduler<'a> {
    /// Creates a scheduler that reads the elapsed time from `clock`.
    pub fn with_clock(clock: impl Fn() -> Duration + Sync + 'a) -> Self {
        Scheduler { clock: Box::new(clock), state: Mutex::default(), state_changed: Condvar::new() }
    }

    /// Returns the elapsed time.
    pub fn now(&self) -> Duration {
        (self.clock)()
    }

    /// Returns the elapsed time, excluding the time during which shared tasks were paused.
    pub fn shared_time(&self) -> Duration {
        let state = lock_mutex(&self.state);
        state.paused_at.unwrap_or_else(|| self.now()) - state.total_pause_time
    }

    /// Returns whether an exclusive task is running or waiting to start.
    pub fn is_paused(&self) -> bool {
        lock_mutex(&self.state).paused_at.is_some()
    }

    /// Runs `task` concurrently with other shared tasks. A pause cancels the token that `task`
    /// receives; a task that observed the cancellation is restarted after the pause.
    pub fn run_shared<T>(&self, task: impl Fn(CancellationToken) -> T) -> T {
        loop {
            self.wait_while(|state| state.paused_at.is_some()).shared_task_count += 1;
            let _guard = self.update_on_drop(|state| state.shared_task_count -= 1);
            let was_preempted = AtomicBool::new(false);
            let is_preempted = || {
                was_preempted.fetch_or(self.is_paused(), Relaxed);
                was_preempted.load(Relaxed)
            };
            let result = task(CancellationToken(&is_preempted));
            if !was_preempted.into_inner() {
                return result;
            }
        }
    }

    /// Runs `task` with all shared tasks paused. A nested call is part of the same pause.
    pub fn run_exclusive<T>(&self, task: impl FnOnce() -> T) -> T {
        if self.is_paused() {
            return task();
        }
        let _span = enter_span!("exclusive");
        // The clock is read under the lock, so that `shared_time` never decreases.
        let mut state = lock_mutex(&self.state);
        let paused_at = *state.paused_at.insert(self.now());
        drop(state);
        let _guard = self.update_on_drop(|state| {
            state.paused_at = None;
            state.total_pause_time += self.now() - paused_at;
        });
        drop(self.wait_while(|state| state.shared_task_count > 0));
        task()
    }

    fn wait_while(
        &self,
        condition: fn(&mut SchedulerState) -> bool,
    ) -> MutexGuard<'_, SchedulerState> {
        self.state_changed
            .wait_while(lock_mutex(&self.state), condition)
            .expect("the scheduler mutex is not poisoned")
    }

    /// Returns a guard that applies `update` and wakes all waiting threads when it is dropped, so
    /// that a task that panics leaves no thread blocked.
    fn update_on_drop(&self, update: impl FnOnce(&mut SchedulerState)) -> impl Sized {
        DropGuard::new(update, |update| {
            update(&mut lock_mutex(&self.state));
            self.state_changed.notify_all();
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, AtomicUsize};
    use std::thread;

    use super::*;

    #[test]
    fn exclusive_task_preempts_shared_task_which_is_then_restarted() {
        let scheduler = Scheduler::default();
        let start_count = AtomicUsize::new(0);
        let is_running = AtomicBool::new(false);
        let shared_task = |cancellation: CancellationToken| {
            if start_count.fetch_add(1, Relaxed) > 0 {
                return "restarted";
            }
            is_running.store(true, Relaxed);
            while !cancellation.is_cancelled() {
                thread::yield_now();
            }
            is_running.store(false, Relaxed);
            "cancelled"
        };
        thread::scope(|scope| {
            let shared_thread = scope.spawn(|| scheduler.run_shared(shared_task));
            while !is_running.load(Relaxed) {
                thread::yield_now();
            }
            let nested_task = || scheduler.run_exclusive(|| is_running.load(Relaxed));
            assert!(!scheduler.run_exclusive(nested_task));
            assert_eq!(shared_thread.join().unwrap(), "restarted");
        });
    }

    #[test]
    fn shared_time_excludes_pauses() {
        let seconds = AtomicU64::new(0);
        let scheduler = Scheduler::with_clock(|| Duration::from_secs(seconds.load(Relaxed)));
        seconds.store(1, Relaxed);
        scheduler.run_exclusive(|| {
            seconds.store(2, Relaxed);
            assert_eq!(scheduler.shared_time().as_secs(), 1);
        });
        seconds.store(3, Relaxed);
        assert_eq!(scheduler.shared_time().as_secs(), 2);
        assert_eq!(scheduler.now().as_secs(), 3);
    }
}
