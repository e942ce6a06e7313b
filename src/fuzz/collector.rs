//! Processes the workers' results in batch order, so that the number of workers does not affect the
//! outcome. It sends each failure to triage, reruns the cases that the failure left unchecked, and
//! advances the [`SearchState`].

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::batch::{Batch, BatchSource, BuildSelection};
use super::job::{Job, Stage};
use super::policy::{FindingFacts, Phase, SearchState};
use super::summary::{FuzzSummary, UndecidedReason};
use super::worker::{JobResult, WorkerPool};
use crate::corpus::curated;
use crate::executor::{ExecutionError, ExitKind};
use crate::judge::{FailedRun, LimitScope, TestResult, Verdict};
use crate::triage::{CaseOrigin, Finding, Severity, Triage, TriageRequest, TriageResult};
use crate::util::log::{enter_span, log_event};

/// An incorrect solver may hang in the final check, so it skips an input that needs more CPU time.
const FINAL_CHECK_TIMEOUT: Duration = Duration::from_millis(100);

/// How often a job is rerun after failures that only repeat a finding.
const MAX_REDUNDANT_RERUNS: usize = 6;

/// What a run tells its caller while it is in progress.
pub enum Event<'a> {
    /// A batch has been processed, and its findings have been reported.
    Progress(&'a FuzzSummary),
    TriageStarted,
    /// A new failure has been reproduced, and is about to be shrunk.
    Confirmed(Verdict, &'a CaseOrigin),
    Found(&'a Finding),
    /// An input file cannot be used. The run continues without it.
    InputError(&'a str),
}

/// The result of triage for a whole failed run.
enum RunOutcome {
    /// The failure is real. `failing_case_index` is the index of a case that fails by itself, if any.
    Confirmed {
        failing_case_index: Option<usize>,
    },
    /// The cases passed when they ran again, in this time.
    Passed(Duration),
    /// The cases, or some of them, failed with another verdict when they ran again.
    FailedDifferently(Box<FailedRun>),
    Aborted(ExecutionError),
}

/// What remains to be done for a job.
enum NextStep<'a> {
    Done,
    Rerun(Job<'a>),
}

pub struct ResultCollector<'a> {
    pool: &'a WorkerPool<'a>,
    /// One triage for each solver.
    triages: Vec<Triage<'a>>,
    on_event: &'a mut dyn FnMut(Event),
    summary: FuzzSummary,
}

impl<'a> ResultCollector<'a> {
    pub fn new(pool: &'a WorkerPool<'a>, on_event: &'a mut dyn FnMut(Event)) -> Self {
        let create_triage = |judge| Triage::new(judge, pool.options.triage, pool.interruption);
        let triages = pool.judges.iter().map(create_triage).collect();
        let is_replay = pool.options.is_replay;
        let summary = FuzzSummary { is_complete: true, is_replay, ..FuzzSummary::default() };
        ResultCollector { pool, triages, on_event, summary }
    }

    pub fn into_summary(self) -> FuzzSummary {
        self.summary
    }

    /// Processes the `results` of one batch, or the error that prevented loading it. Returns `Break`
    /// when the search is finished.
    pub fn process_batch(&mut self, results: Result<Vec<JobResult>, String>) -> ControlFlow<()> {
        match results {
            Ok(results) => results.into_iter().for_each(|result| self.complete_job(result)),
            Err(message) => {
                self.summary.unreadable_count += 1;
                (self.on_event)(Event::InputError(&message));
                self.summary.undecided_reason.get_or_insert(UndecidedReason::Unreadable(message));
            }
        }
        self.enter_state(self.pool.get_state().after_batch(self.summary.statistics.new.count));
        if self.is_finished() {
            self.run_final_check();
            return ControlFlow::Break(());
        }
        (self.on_event)(Event::Progress(&self.summary));
        ControlFlow::Continue(())
    }

    fn is_finished(&self) -> bool {
        self.pool.get_state().phase == Phase::Finished
    }

    fn enter_state(&self, state: SearchState) {
        if state == self.pool.get_state() {
            return;
        }
        log_event!(phase = ?state.phase, budget = ?state.budget, filter = ?state.filter, "new state");
        self.pool.set_state(state);
        if state.phase == Phase::Finished {
            self.pool.cancel_batches();
        }
    }

    /// Processes `result`, and reruns the remaining cases of its job until none is left.
    fn complete_job(&mut self, mut result: JobResult) {
        let mut redundant_rerun_count = 0;
        while !self.is_finished() {
            let previous_finding_count = self.summary.findings.len();
            let NextStep::Rerun(mut job) = self.process_job_result(result) else { return };

            let filter = self.pool.get_state().filter;
            job.retain_cases(|_, case| filter.allows_case(case));
            let finding_count = self.summary.findings.len();
            if finding_count > 0 && finding_count <= previous_finding_count {
                redundant_rerun_count += 1;
            }
            if self.is_finished() || redundant_rerun_count > MAX_REDUNDANT_RERUNS {
                self.summary.is_complete &= job.cases.is_empty();
                return;
            }
            result = self.pool.run_job(job, self.pool.interruption);
        }
    }

    fn process_job_result<'b>(&mut self, result: JobResult<'b>) -> NextStep<'b> {
        let JobResult { job, batch_result, statistics, filter } = result;
        let has_run_judge_build = statistics.case_count() > 0;
        self.summary.record_batch(&job.batch, statistics, batch_result.unsanitized_count);
        match batch_result.failure {
            Ok(None) => {
                if has_run_judge_build {
                    self.record_file_time(&job, batch_result.time);
                }
                NextStep::Done
            }
            // The worker ran ahead of a finding, so a single worker would have skipped some cases.
            Ok(Some(_)) if filter != self.pool.get_state().filter => NextStep::Rerun(job),
            Ok(Some(failed)) => self.handle_failure(job, &failed),
            Err(error) => self.handle_error(&job, error),
        }
    }

    /// Triages `failed`, a run on the first cases of `job`.
    fn handle_failure<'b>(&mut self, job: Job<'b>, failed: &FailedRun) -> NextStep<'b> {
        match self.triage_run(&job, failed) {
            RunOutcome::Confirmed { failing_case_index } => {
                self.handle_confirmed_failure(job, failed, failing_case_index)
            }
            RunOutcome::Passed(time) => self.handle_unconfirmed_failure(job, failed, time),
            RunOutcome::FailedDifferently(other) if other.cases.len() == failed.cases.len() => {
                self.handle_failure(job, &other)
            }
            // Only a part of the run failed. That failure recurs when the cases run in smaller groups.
            RunOutcome::FailedDifferently(_) => {
                NextStep::Rerun(Job { scope: LimitScope::Case, ..job })
            }
            RunOutcome::Aborted(error) => self.handle_error(&job, error),
        }
    }

    fn handle_confirmed_failure<'b>(
        &mut self,
        mut job: Job<'b>,
        failed: &FailedRun,
        failing_case_index: Option<usize>,
    ) -> NextStep<'b> {
        let case_count = failed.cases.len();
        self.summary.statistics.merge_with(job.collect_statistics(case_count));
        job.first_uncounted_index =
            job.first_uncounted_index.max(job.batch_indices[case_count - 1] + 1);

        // A run that one case terminated, or that was over a limit, has not checked its other cases.
        let was_terminated = failing_case_index.is_some() && !failed.verdict.is_output_mismatch();
        let is_file_over_limit =
            job.scope == LimitScope::File && failed.verdict.is_resource_limit() && case_count > 1;
        if was_terminated || is_file_over_limit {
            job.retain_cases(|index, _| Some(index) != failing_case_index);
        } else {
            job.retain_cases(|index, _| index >= case_count);
        }
        NextStep::Rerun(Job { scope: LimitScope::Case, ..job })
    }

    /// Accepts the cases of `failed`, which only exceeded an estimated timeout and then passed in `time`.
    fn handle_unconfirmed_failure<'b>(
        &mut self,
        mut job: Job<'b>,
        failed: &FailedRun,
        time: Duration,
    ) -> NextStep<'b> {
        let case_count = failed.cases.len();
        self.summary.statistics.merge_with(job.collect_statistics(case_count));
        self.record_file_time(&job, time);
        if job.stage == Stage::JudgeBuild && job.batch.builds == BuildSelection::Both {
            let mut sanitized_job = Job { stage: Stage::SanitizedBuild, ..job.clone() };
            sanitized_job.retain_cases(|index, _| index < case_count);
            self.complete_job(self.pool.run_job(sanitized_job, self.pool.interruption));
        }
        job.retain_cases(|index, _| index >= case_count);
        NextStep::Rerun(job)
    }

    /// Gives up `job`. Collection continues, since a later batch may have failed before `error`.
    fn handle_error<'b>(&mut self, job: &Job, error: ExecutionError) -> NextStep<'b> {
        self.summary.is_complete = false;
        match error {
            ExecutionError::Io(error) if !self.pool.interruption.is_cancelled() => {
                self.pool.cancel_batches();
                let reason = UndecidedReason::ExecutionFailed(error.to_string());
                self.summary.undecided_reason.get_or_insert(reason);
            }
            _ => self.summary.has_skipped_required_batch |= job.batch.is_required,
        }
        NextStep::Done
    }

    /// Triages each new failure in `failed`, and records the findings.
    fn triage_run(&mut self, job: &Job, failed: &FailedRun) -> RunOutcome {
        let scheduler = self.pool.judges[job.solver_index].scheduler;
        let failure_time = scheduler.now();
        (self.on_event)(Event::TriageStarted);

        let mut outcome = RunOutcome::Confirmed { failing_case_index: None };
        for failure in self.triages[job.solver_index].find_new_failures(failed) {
            let filter = self.pool.get_state().filter;
            if self.is_finished() || !filter.allows_case(&failed.cases[failure.case_index]) {
                continue;
            }
            let origin = &|index: usize| job.batch.source.get_origin(job.batch_indices[index]);
            let request = TriageRequest { failure, scope: job.scope, origin };
            // The workers stay paused until the finding has updated the filter.
            outcome = scheduler.run_exclusive(|| self.triage_failure(job, request, failure_time));
            if !matches!(outcome, RunOutcome::Confirmed { .. }) {
                break;
            }
        }
        outcome
    }

    /// Triages one failure, which was first seen at `failure_time`.
    fn triage_failure(
        &mut self,
        job: &Job,
        request: TriageRequest,
        failure_time: Duration,
    ) -> RunOutcome {
        let verdict = request.failure.failed.verdict;
        let on_confirmed = &mut |origin: &_| (self.on_event)(Event::Confirmed(verdict, origin));
        match self.triages[job.solver_index].triage_failure(request, on_confirmed) {
            Ok(TriageResult::Confirmed { finding, failing_case_index }) => {
                if let Some(finding) = finding {
                    self.summary.time_to_first_failure.get_or_insert(failure_time);
                    self.record_finding(&finding);
                }
                RunOutcome::Confirmed { failing_case_index }
            }
            Ok(TriageResult::NotReproduced(result)) => match *result {
                TestResult::Passed(execution) => RunOutcome::Passed(execution.time),
                TestResult::Failed(other) => RunOutcome::FailedDifferently(Box::new(other)),
            },
            Err(error) => RunOutcome::Aborted(error),
        }
    }

    fn record_finding(&mut self, finding: &Finding) {
        if self.summary.insert_finding(finding) {
            (self.on_event)(Event::Found(finding));
        }
        let facts = FindingFacts {
            verdict: finding.verdict(),
            severity: finding.severity(),
            has_file_scope: finding.has_file_scope(),
            finding_count: self.summary.findings.len(),
            search_time: self.pool.get_search_time(),
            is_interrupted: self.pool.interruption.is_cancelled(),
        };
        self.enter_state(self.pool.get_state().after_finding(facts, self.pool.options));
    }

    /// Records `time` if `job` ran a stored file as a whole.
    fn record_file_time(&mut self, job: &Job, time: Duration) {
        if job.scope == LimitScope::File
            && let BatchSource::Stored { path, .. } = &job.batch.source
        {
            self.summary.file_times.push((path.clone(), time));
        }
    }

    /// Runs the first finding's input and a few curated cases in the sanitized build, which a search
    /// that ends at a rejection has not reached. Undefined behaviour becomes a separate finding.
    fn run_final_check(&mut self) {
        let WorkerPool { options, interruption, judges, .. } = *self.pool;
        let Some(finding) = self.summary.findings.first() else { return };
        let is_unexplained_rejection = finding.severity() == Severity::Rejected
            && !finding.verdict().is_resource_limit()
            && finding.undefined_behaviour_location().is_none();
        if !is_unexplained_rejection || options.keep_going || options.triage.verdict_only {
            return;
        }
        let mut sources =
            vec![BatchSource::Shrunk(finding.origin.clone(), finding.failed.cases.clone())];
        if !options.is_replay {
            sources.push(BatchSource::Curated(&curated::MINIMAL));
        }

        let _span = enter_span!("final_check");
        for source in sources {
            let batch =
                Batch::new_required(source, LimitScope::Sequence, BuildSelection::Sanitized);
            let Some(job) = self.pool.load_job(&Arc::new(batch), interruption) else { continue };
            let trial = judges[0].run_sanitized(&job.cases, FINAL_CHECK_TIMEOUT, interruption);
            if !trial.is_ok_and(|run| run.is_some_and(|run| run.exit_kind != ExitKind::Timeout)) {
                return;
            }
            let result = self.pool.run_job(job, interruption);
            if let Ok(Some(failed)) = result.batch_result.failure {
                self.enter_state(SearchState { phase: Phase::FinalCheck, ..self.pool.get_state() });
                self.triage_run(&result.job, &failed);
                return;
            }
        }
    }
}
