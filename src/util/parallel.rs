//! Runs jobs on several threads and returns their results in job order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, MutexGuard};
use std::thread;

/// How many jobs per worker [`map_ordered`] may start ahead of the consumer.
const PENDING_JOBS_PER_WORKER: usize = 4;

/// Returns the number of available CPU cores, or 1 if that is unknown.
pub fn get_core_count() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Locks `mutex`. Panics if it is poisoned.
pub fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics while holding the lock")
}

/// Calls `run_job` on each of `jobs` in parallel, and passes the results to `consume` until that
/// breaks.
///
/// Results arrive in the order of `jobs`, so `worker_count` affects only the speed. `jobs` may be
/// infinite, because the workers run a bounded number of jobs ahead of `consume`.
pub fn map_ordered<Job, Output: Send, Break>(
    worker_count: NonZeroUsize,
    jobs: impl Iterator<Item = Job> + Send,
    run_job: impl Fn(Job) -> Output + Sync,
    consume: impl FnMut(Output) -> ControlFlow<Break>,
) -> ControlFlow<Break> {
    let jobs = Mutex::new(jobs.fuse());
    thread::scope(|scope| {
        // Each job has a one-shot channel for its result. The queue holds their receivers.
        let (queue_sender, queue) = sync_channel(PENDING_JOBS_PER_WORKER * worker_count.get());
        for queue_sender in std::iter::repeat_n(queue_sender, worker_count.get()) {
            let jobs = &jobs;
            let run_job = &run_job;
            // The receiver is queued under the lock on `jobs`, which keeps the queue in job order.
            let claim_job = move || {
                let mut jobs = jobs.lock().ok()?;
                let job = jobs.next()?;
                let (result_sender, result_receiver) = sync_channel(1);
                queue_sender.send(result_receiver).ok()?;
                Some((job, result_sender))
            };
            scope.spawn(move || {
                while let Some((job, result_sender)) = claim_job() {
                    if result_sender.send(run_job(job)).is_err() {
                        break;
                    }
                }
            });
        }
        // `recv` fails only if the job's worker panicked, and the scope then propagates the panic.
        queue.into_iter().map_while(|receiver| receiver.recv().ok()).try_for_each(consume)
    })
}

/// Calls `run_job` on each of `jobs` in parallel, and returns the results in the order of `jobs`.
/// Unlike in [`map_ordered`], a slow job does not block the other workers.
pub fn map_slice<'a, Job: Sync, Output: Send>(
    worker_count: NonZeroUsize,
    jobs: &'a [Job],
    run_job: impl Fn(&'a Job) -> Output + Sync,
) -> Vec<Output> {
    let mut results: Vec<Option<Output>> = jobs.iter().map(|_| None).collect();
    // Test suites end with their most expensive tests, so jobs start in reverse order.
    let pending_jobs = Mutex::new(jobs.iter().zip(&mut results).rev());
    let claim_job = || pending_jobs.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..worker_count.get().min(jobs.len()) {
            scope.spawn(|| {
                while let Some((job, result)) = claim_job() {
                    *result = Some(run_job(job));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}

/// Calls `search` on each of `jobs` in parallel, and returns the first `Some` in the order of `jobs`.
/// The second argument of `search` returns `true` once its result is no longer needed.
pub fn find_map_first<Job, Output: Send>(
    worker_count: NonZeroUsize,
    jobs: impl Iterator<Item = Job> + Send,
    search: impl Fn(Job, &(dyn Fn() -> bool + Sync)) -> Option<Output> + Sync,
) -> Option<Output> {
    let is_finished = AtomicBool::new(false);
    let run_job = |job| search(job, &|| is_finished.load(Relaxed));
    let consume = |result: Option<Output>| match result {
        Some(output) => {
            is_finished.store(true, Relaxed);
            ControlFlow::Break(output)
        }
        None => ControlFlow::Continue(()),
    };
    map_ordered(worker_count, jobs, run_job, consume).break_value()
}

/// Runs both tasks and returns their results. They run concurrently unless `worker_count` is 1.
pub fn join_tasks<First: Send, Second>(
    worker_count: NonZeroUsize,
    first_task: impl FnOnce() -> First + Send,
    second_task: impl FnOnce() -> Second,
) -> (First, Second) {
    if worker_count.get() == 1 {
        return (first_task(), second_task());
    }
    thread::scope(|scope| {
        let first_thread = scope.spawn(first_task);
        let second_result = second_task();
        let first_result = first_thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        (first_result, second_result)
    })
}
