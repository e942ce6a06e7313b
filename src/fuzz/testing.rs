//! Fuzzing runs for tests, on a mock clock that advances only by the solver's reported times.

use std::num::NonZeroUsize;

use super::batch::{self, Batch, BatchSource, BuildSelection};
use super::{Batches, FuzzOptions, FuzzSummary, run_with_scheduler};
use crate::executor::testing::MockExecutor;
use crate::judge::{LimitScope, Scheduler};
use crate::puzzle::case::Case;
use crate::triage::TriageOptions;
use crate::util::cancellation::CancellationToken;

/// Returns options with one worker, since the mock clock would add up the times of parallel runs.
pub fn create_options() -> FuzzOptions {
    let triage = TriageOptions { jobs: NonZeroUsize::MIN, ..TriageOptions::default() };
    FuzzOptions { triage, ..FuzzOptions::default() }
}

/// Returns one batch with `cases`, as if they were read from the file `a.in`.
pub fn create_file_batch<'a>(cases: Vec<Case>, scope: LimitScope) -> Batches<'a> {
    let source = BatchSource::Stored { path: "a.in".into(), case_offset: 0, cases };
    batch::create_single_batch(Ok(Batch::new_required(source, scope, BuildSelection::Both)))
}

pub fn run_with_mock(solver: &MockExecutor, batches: Batches, options: FuzzOptions) -> FuzzSummary {
    let scheduler = Scheduler::with_clock(|| solver.elapsed());
    let interruption = CancellationToken::NEVER;
    run_with_scheduler(&scheduler, &[solver], batches, &options, interruption, &mut |_| {})
}

pub fn replay_with_mock(solver: &MockExecutor, batches: Batches) -> FuzzSummary {
    run_with_mock(solver, batches, FuzzOptions { is_replay: true, ..create_options() })
}
