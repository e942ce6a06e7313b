//! The fuzzing loop, for built-in and external solvers alike. Workers run batches in parallel, and a
//! collector processes their results in batch order. It emits events and prints nothing.

pub mod batch;
#[cfg(feature = "cli")]
pub mod campaign;
mod collector;
pub mod fuzzer;
mod job;
mod options;
mod policy;
mod statistics;
#[cfg(feature = "cli")]
pub mod stored;
mod summary;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::ControlFlow;

use batch::BuildSelection;
pub use batch::{Batches, Shard};
pub use collector::Event;
use collector::ResultCollector;
pub use options::{FuzzOptions, TimeBudget};
pub use policy::MAX_FINDINGS;
pub use statistics::Coverage;
pub use summary::{FuzzOutcome, FuzzSummary, UndecidedReason};
use worker::WorkerPool;

use crate::executor::Executor;
use crate::judge::{Judge, Scheduler};
use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;
use crate::util::parallel::map_ordered;

/// Runs `batches` on each of `solvers`, until the batches end, the stop policy ends the search, or
/// `interruption` is cancelled.
pub fn run_batches(
    solvers: &[&dyn Executor],
    batches: Batches,
    options: &FuzzOptions,
    interruption: CancellationToken,
    on_event: &mut dyn FnMut(Event),
) -> FuzzSummary {
    run_with_scheduler(&Scheduler::default(), solvers, batches, options, interruption, on_event)
}

/// Like [`run_batches`], on the clock of `scheduler`.
fn run_with_scheduler(
    scheduler: &Scheduler,
    solvers: &[&dyn Executor],
    batches: Batches,
    options: &FuzzOptions,
    interruption: CancellationToken,
    on_event: &mut dyn FnMut(Event),
) -> FuzzSummary {
    let _span = enter_span!("fuzz", budget = ?options.budget, jobs = options.triage.jobs);
    let judges: Vec<_> =
        solvers.iter().map(|&solver| Judge::new(solver, options.limits, scheduler)).collect();
    let pool = WorkerPool::new(&judges, options, interruption);
    let mut collector = ResultCollector::new(&pool, on_event);

    let mut has_skipped_batch = false;
    let mut has_skipped_required_batch = false;
    let mut batches = batches.take_while(|batch| {
        // A batch for the sanitized build is always handed out, because only a worker can tell
        // whether the solver has such a build.
        if let Ok(batch) = batch
            && batch.builds != BuildSelection::Sanitized
            && pool.is_budget_exhausted(batch)
        {
            has_skipped_batch = true;
            has_skipped_required_batch = batch.is_required;
            return false;
        }
        !pool.is_cancelled()
    });
    let run_batch = |batch: Result<_, String>| batch.map(|batch| pool.run_batch(batch));

    // The first batch runs alone to measure the solver's speed, from which later timeouts follow.
    let mut flow = ControlFlow::Continue(());
    if let Some(first_batch) = batches.next() {
        flow = collector.process_batch(run_batch(first_batch));
        if flow.is_continue() {
            let collect = |results| collector.process_batch(results);
            flow = map_ordered(options.triage.jobs, batches, run_batch, collect);
        }
    }

    let mut summary = collector.into_summary();
    summary.is_complete &= flow.is_continue() && !has_skipped_batch;
    summary.has_skipped_required_batch |= has_skipped_required_batch;
    if interruption.is_cancelled() {
        summary.is_complete = false;
        summary.undecided_reason = Some(UndecidedReason::Interrupted);
    }
    summary.peak_memory = judges.iter().filter_map(Judge::peak_memory).max();
    summary.has_interfered = judges.iter().any(Judge::has_interfered);
    summary.build_wait_time = judges.iter().map(Judge::build_wait_time).sum();
    summary.elapsed = scheduler.now();
    summary
}
