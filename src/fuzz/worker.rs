//! The workers' part of the loop: turning a batch into jobs, and running them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::batch::{Batch, BuildSelection};
use super::job::{Job, Stage};
use super::options::{FuzzOptions, TimeBudget};
use super::policy::{CaseFilter, SearchState};
use super::statistics::CaseStatistics;
use crate::executor::ExecutionError;
use crate::judge::{BatchResult, Judge, LimitScope};
use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;
use crate::util::parallel::lock_mutex;

/// The sanitized build is several times slower, so it runs one in this many cases of a sampled batch.
const SANITIZED_SAMPLE_INTERVAL: usize = 50;

/// How many expected answers are computed between two checks for cancellation.
const ANSWERS_PER_CANCELLATION_CHECK: usize = 16;

pub struct JobResult<'a> {
    /// The job without its completed cases. A failed run starts at the first remaining case.
    pub job: Job<'a>,
    pub batch_result: BatchResult,
    /// The statistics of the cases that the judge build completed.
    pub statistics: CaseStatistics,
    /// The filter that was in effect when the job ran.
    pub filter: CaseFilter,
}

/// The state that all workers share.
pub struct WorkerPool<'a> {
    /// One judge for each solver.
    pub judges: &'a [Judge<'a>],
    pub options: &'a FuzzOptions,
    pub interruption: CancellationToken<'a>,
    /// The workers read it, and only the collector replaces it.
    state: Mutex<SearchState>,
    is_cancelled: AtomicBool,
}

impl<'a> WorkerPool<'a> {
    pub fn new(
        judges: &'a [Judge<'a>],
        options: &'a FuzzOptions,
        interruption: CancellationToken<'a>,
    ) -> Self {
        let state = Mutex::new(SearchState::new(options));
        WorkerPool { judges, options, interruption, state, is_cancelled: AtomicBool::new(false) }
    }

    pub fn get_state(&self) -> SearchState {
        *lock_mutex(&self.state)
    }

    pub fn set_state(&self, state: SearchState) {
        *lock_mutex(&self.state) = state;
    }

    /// Cancels all running batches, and prevents new ones.
    pub fn cancel_batches(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.interruption.is_cancelled()
    }

    /// Returns the time spent on the search, which excludes triage.
    pub fn get_search_time(&self) -> Duration {
        self.judges[0].scheduler.shared_time()
    }

    /// Returns whether the time budget forbids starting `batch`, or another run of it.
    pub fn is_budget_exhausted(&self, batch: &Batch) -> bool {
        match self.get_state().budget {
            TimeBudget::Unlimited => false,
            TimeBudget::Soft(_) if batch.is_required => false,
            TimeBudget::Soft(limit) | TimeBudget::Hard(limit) => self.get_search_time() >= limit,
        }
    }

    /// Loads `batch` and runs it on each solver, in parallel with the other workers.
    pub fn run_batch<'b>(&self, batch: Batch<'b>) -> Vec<JobResult<'b>> {
        let _span =
            enter_span!("batch", source = ?batch.source.get_label(), builds = ?batch.builds);
        let batch = Arc::new(batch);
        self.judges[0].scheduler.run_shared(|pause| {
            let cancellation = CancellationToken(&|| pause.is_cancelled() || self.is_cancelled());
            let Some(job) = self.load_job(&batch, cancellation) else {
                let failure = Err(ExecutionError::Cancelled);
                return vec![JobResult {
                    job: Job::new(batch.clone()),
                    batch_result: BatchResult { failure, ..BatchResult::default() },
                    statistics: CaseStatistics::default(),
                    filter: self.get_state().filter,
                }];
            };
            let jobs = std::iter::repeat_n(job, self.judges.len()).enumerate();
            jobs.map(|(solver_index, job)| self.run_job(Job { solver_index, ..job }, cancellation))
                .collect()
        })
    }

    /// Returns a job with the cases of `batch` that pass the filter, and their expected answers.
    /// Returns `None` on `cancellation`, or if the time budget runs out.
    pub fn load_job<'b>(
        &self,
        batch: &Arc<Batch<'b>>,
        cancellation: CancellationToken,
    ) -> Option<Job<'b>> {
        let mut job = Job::new(batch.clone());
        let filter = self.get_state().filter;
        if job.stage == Stage::SanitizedBuild
            && (filter.skips_sanitized_build
                || self.judges[0].wait_for_sanitized_build(cancellation).is_none())
        {
            return (!cancellation.is_cancelled()).then_some(job);
        }

        let cancellation =
            CancellationToken(&|| cancellation.is_cancelled() || self.is_budget_exhausted(batch));
        let cases = batch.load_cases(cancellation)?.into_iter().enumerate();
        (job.batch_indices, job.cases) =
            cases.filter(|(_, case)| batch.includes_case(case) && filter.allows_case(case)).unzip();
        for cases in job.cases.chunks(ANSWERS_PER_CANCELLATION_CHECK) {
            if cancellation.is_cancelled() {
                return None;
            }
            job.expected_answers.extend(cases.iter().map(self.options.triage.oracle));
        }
        Some(job)
    }

    /// Runs `job` from its current stage on, up to the first failure.
    pub fn run_job<'b>(&self, mut job: Job<'b>, cancellation: CancellationToken) -> JobResult<'b> {
        let judge = &self.judges[job.solver_index];
        let filter = self.get_state().filter;
        if filter.skips_file_limits && job.scope == LimitScope::File {
            job.scope = LimitScope::Sequence;
        }

        let mut batch_result = BatchResult::default();
        if job.stage == Stage::JudgeBuild {
            let deadline = CancellationToken(&|| self.is_budget_exhausted(&job.batch));
            batch_result = judge.run_batch(job.as_test(), job.scope, cancellation, deadline);
        }
        let statistics = job.collect_statistics(batch_result.completed_count);

        if matches!(batch_result.failure, Ok(None)) {
            let case_count = count_sanitized_cases(&job, filter);
            job.retain_cases(|index, _| index < case_count);
            job.stage = Stage::SanitizedBuild;
            // The time that is reported is that of the judge build.
            let time = batch_result.time;
            batch_result = BatchResult { time, ..self.run_sanitized_stage(&job, cancellation) };
        }
        job.retain_cases(|index, _| index >= batch_result.completed_count);
        JobResult { job, batch_result, statistics, filter }
    }

    /// Runs `job` in the sanitized build. All cases count as completed if there is no such build.
    fn run_sanitized_stage(&self, job: &Job, cancellation: CancellationToken) -> BatchResult {
        let judge = &self.judges[job.solver_index];
        if job.cases.is_empty()
            || judge.wait_for_sanitized_build(cancellation).is_none()
                && !cancellation.is_cancelled()
        {
            return BatchResult { completed_count: job.cases.len(), ..BatchResult::default() };
        }
        let is_cancelled = || cancellation.is_cancelled() || self.is_budget_exhausted(&job.batch);
        judge.run_sanitized_batch(job.as_test(), job.scope, CancellationToken(&is_cancelled))
    }
}

/// Returns how many of the first cases of `job` the sanitized build runs.
fn count_sanitized_cases(job: &Job, filter: CaseFilter) -> usize {
    match job.batch.builds {
        _ if filter.skips_sanitized_build => 0,
        BuildSelection::Judge => 0,
        // A job that has reached the sanitized stage has been sampled already.
        BuildSelection::Sampled if job.stage == Stage::JudgeBuild => {
            job.cases.len() / SANITIZED_SAMPLE_INTERVAL
        }
        _ => job.cases.len(),
    }
}
