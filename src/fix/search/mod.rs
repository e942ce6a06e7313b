//! A best-first search for a patch. Each version of the program has a failure, and a mutant that does
//! better on that and on the other tests is either the repair or a further version.

mod acceptance;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::edit::have_conflict;
use super::failure::Failure;
use super::mutation::Mutation;
use super::screening::{Baseline, Screener, Screening};
use super::suite::{Score, count_total_errors, has_passed_all};
use super::test_pool::{ScoredVersion, TestPool};
use super::version::{Candidate, MutationBatch, PendingMutation, Version};
use super::{
    RepairContext, RepairEvent, RepairOutcome, RepairResult, SearchEnd, Step, collect_edits, hints,
};
use crate::judge::Verdict;
use crate::toolchain::BuildProfile;
use crate::util::cancellation::CancellationToken;
use crate::util::log::log_event;
use crate::util::parallel::map_ordered;

const MAX_STEP_COUNT: usize = 5;
/// The usual [`MutationBatch::value`] of the first batch of a version with priority 1.
const FIRST_BATCH_VALUE: f64 = 0.05;
/// A mutant that halves the errors is more often a near miss than the repair of one of two bugs.
const PARTIAL_REPAIR_FACTOR: f64 = 0.3;
/// A smaller gain does not interrupt the batches of a round.
const MIN_NOTABLE_GAIN: f64 = 0.1;
/// A mutant that must run up to a limit is worth this share of one that costs only its build.
const LARGE_RUN_FACTOR: f64 = 0.2;
/// The boost of a mutation that has passed all tests.
const PASSED_FACTOR: f64 = 300.0;

pub struct RepairSearch<'a> {
    context: &'a RepairContext<'a>,
    mutations: &'a [Mutation],
    result: &'a mut RepairResult,
    pool: TestPool<'a>,
    versions: Vec<Version>,
    /// By ascending priority.
    candidates: Vec<Candidate>,
    failed_validation_count: usize,
}

impl<'a> RepairSearch<'a> {
    /// Creates a search among `mutations` that keeps `result` up to date.
    pub fn new(
        context: &'a RepairContext<'a>,
        mutations: &'a [Mutation],
        pool: TestPool<'a>,
        result: &'a mut RepairResult,
    ) -> Self {
        RepairSearch {
            context,
            mutations,
            result,
            pool,
            versions: Vec::new(),
            candidates: Vec::new(),
            failed_validation_count: 0,
        }
    }

    /// Searches for a repair of `failure` of `original`, and else for an improvement.
    pub fn search_patch(mut self, original: ScoredVersion, failure: Failure) -> Result<SearchEnd> {
        if self.add_version(Vec::new(), 1.0, original, failure)?.is_none() {
            return Ok(SearchEnd::NotReproduced);
        }
        let search_end = self.run_rounds()?;
        let best_version = self
            .versions
            .iter()
            .filter(|version| !version.steps.is_empty())
            .min_by_key(|version| count_total_errors(&version.baseline.scores));
        if let (Some(version), RepairOutcome::NotRepaired) = (best_version, self.result.outcome) {
            self.validate_steps(&version.steps.clone())?;
        }
        Ok(search_end)
    }

    fn run_rounds(&mut self) -> Result<SearchEnd> {
        while self.result.outcome != RepairOutcome::Repaired {
            ensure!(!self.context.interruption.is_cancelled(), "interrupted");
            if self.context.should_stop() {
                return Ok(SearchEnd::TimedOut);
            }
            let candidate_value = self
                .candidates
                .last()
                .map_or(0.0, |candidate| candidate.priority * FIRST_BATCH_VALUE);
            let batches = self
                .versions
                .iter()
                .enumerate()
                .flat_map(|(index, version)| version.list_batches(index));
            let batches = batches
                .filter(|batch| batch.value > candidate_value)
                .sorted_by(|first, second| second.value.total_cmp(&first.value))
                .collect_vec();
            if !batches.is_empty() {
                for (batch, screening) in self.screen_batches(batches)? {
                    self.record_screening(&batch, screening)?;
                }
            } else if let Some(candidate) = self.candidates.pop() {
                self.adopt_candidate(candidate)?;
            } else {
                break;
            }
        }
        Ok(SearchEnd::Exhausted)
    }

    /// Screens `batches` in order, up to the first whose result may change that order.
    fn screen_batches(
        &self,
        batches: Vec<MutationBatch>,
    ) -> Result<Vec<(MutationBatch, Screening)>> {
        let context = self.context;
        let is_finished = AtomicBool::new(false);
        let cancellation =
            CancellationToken(&|| is_finished.load(Relaxed) || context.should_stop());
        let (tests, versions, mutations) = (&self.pool.tests, &self.versions, self.mutations);
        let screen_batch = |batch: MutationBatch| {
            let baseline = &versions[batch.version_index].baseline;
            let edits = batch
                .mutation_indices
                .iter()
                .map(|index| &mutations[*index].edits[..])
                .collect_vec();
            let screening = Screener { executor: context.executor, tests, baseline, cancellation }
                .screen_mutations(&edits)?;
            anyhow::Ok((batch, screening))
        };

        let mut results = Vec::new();
        let mut tried_count = self.result.tried_count;
        let flow = map_ordered(
            context.options.fuzz.triage.jobs,
            batches.into_iter(),
            screen_batch,
            |result| {
                let flow = match result {
                    Err(_) if context.should_stop() => Break(Ok(())),
                    Err(error) => Break(Err(error)),
                    Ok((batch, screening)) => {
                        tried_count += screening.tried_count;
                        (context.on_event)(RepairEvent::Searching { tried_count });
                        let is_notable = |(_, scores): &(usize, Vec<Score>)| {
                            has_passed_all(scores)
                                || self.is_new(scores)
                                    && versions[batch.version_index].compute_gain(scores)
                                        >= MIN_NOTABLE_GAIN
                        };
                        let has_news = screening.is_failure_masked
                            || screening.improvements.iter().any(is_notable);
                        results.push((batch, screening));
                        if has_news || context.should_stop() { Break(Ok(())) } else { Continue(()) }
                    }
                };
                is_finished.store(flow.is_break(), Relaxed);
                flow
            },
        );
        flow.break_value().transpose()?;
        Ok(results)
    }

    /// Returns whether no version or candidate has `scores`. Many mutations have the same effect.
    fn is_new(&self, scores: &[Score]) -> bool {
        let version_scores = self.versions.iter().map(|version| &version.baseline.scores);
        !version_scores
            .chain(self.candidates.iter().map(|candidate| &candidate.scores))
            .any(|known| scores.starts_with(known))
    }

    fn record_screening(&mut self, batch: &MutationBatch, screening: Screening) -> Result<()> {
        let version_index = batch.version_index;
        let improvements = screening
            .improvements
            .into_iter()
            .map(|(index, scores)| (batch.mutation_indices[index], scores));
        let (passed, improved): (Vec<_>, Vec<_>) =
            improvements.partition(|(_, scores)| has_passed_all(scores));
        for (mutation_index, scores) in improved {
            self.add_candidate(version_index, mutation_index, scores);
        }
        let tried = &batch.mutation_indices[..screening.tried_count];
        self.result.tried_count += tried.len() - passed.len();
        self.versions[version_index].pending.retain_mut(|mutation| {
            mutation.can_share_build &= !screening.is_failure_masked;
            // It is screened again first, since a validation may add a test before its turn.
            let has_passed = passed.iter().any(|(index, _)| *index == mutation.index);
            if has_passed {
                mutation.boost = mutation.boost.max(PASSED_FACTOR);
            }
            has_passed || !tried.contains(&mutation.index)
        });
        for (mutation_index, scores) in passed {
            let is_slow = screening
                .slow_indices
                .iter()
                .any(|index| batch.mutation_indices[*index] == mutation_index);
            if !self.defer_if_suspicious(version_index, mutation_index, is_slow)? {
                self.result.tried_count += 1;
                return self.validate_mutant(version_index, mutation_index, scores);
            }
        }
        Ok(())
    }

    fn add_candidate(&mut self, version_index: usize, mutation_index: usize, scores: Vec<Score>) {
        let parent = &mut self.versions[version_index];
        let steps = parent.extend_steps(&self.mutations[mutation_index]);
        let gain = parent.compute_gain(&scores);
        parent.boost_neighbours(self.mutations, &self.mutations[mutation_index], gain);
        let priority = parent.priority
            * gain
            * parent.compute_plausibility(mutation_index)
            * PARTIAL_REPAIR_FACTOR;
        if self.is_new(&scores) {
            let index = self.candidates.partition_point(|other| other.priority < priority);
            self.candidates.insert(index, Candidate { steps, scores, priority });
        }
    }

    fn adopt_candidate(&mut self, Candidate { steps, scores, priority }: Candidate) -> Result<()> {
        let mut version = self.pool.score_version(
            collect_edits(&steps),
            scores,
            self.versions[0].baseline.cost,
        )?;
        // A correct but slow search may exceed the step limit, so only a validation can decide on a hang.
        let is_certain = |failure: &Failure| failure.symptoms.verdict != Verdict::TimeLimit;
        let failure = match self.pool.find_quick_failure(&mut version)?.filter(is_certain) {
            None => self.validate_steps(&steps)?,
            quick_failure => quick_failure,
        };
        if let Some(failure) = failure {
            self.add_version(steps, priority, version, failure)?;
        }
        Ok(())
    }

    /// Adds `version`, which has `steps`, and returns the index of the test for its `failure`. Returns
    /// `None` if that does not repeat.
    fn add_version(
        &mut self,
        steps: Vec<Step>,
        priority: f64,
        version: ScoredVersion,
        mut failure: Failure,
    ) -> Result<Option<usize>> {
        let Some(baseline) = self.pool.add_failure(version, &failure)? else { return Ok(None) };
        let target_index = baseline.target_index;
        let needs_large_run = failure.symptoms.verdict.is_resource_limit()
            && self.pool.tests[target_index].profile == BuildProfile::Judge;
        if needs_large_run && let Some(step_baseline) = self.pool.add_step_target(&baseline)? {
            let step_failure = Failure { is_inefficiency: false, ..failure.clone() };
            self.push_version(steps.clone(), priority, step_baseline, step_failure);
        }
        let factor = if needs_large_run { LARGE_RUN_FACTOR } else { 1.0 };
        failure.is_inefficiency &= needs_large_run;
        self.push_version(steps, priority * factor, baseline, failure);
        for version in &mut self.versions {
            self.pool.extend_scores(&mut version.baseline)?;
        }
        Ok(Some(target_index))
    }

    fn push_version(
        &mut self,
        steps: Vec<Step>,
        priority: f64,
        baseline: Baseline,
        failure: Failure,
    ) {
        let profile = self.pool.tests[baseline.target_index].profile;
        let likelihoods =
            hints::compute_likelihoods(self.context.code.root, self.mutations, &failure, &steps);
        let mut pending = Vec::new();
        for (index, (mutation, likelihood)) in self.mutations.iter().zip(likelihoods).enumerate() {
            if likelihood > 0.0
                && steps.len() < MAX_STEP_COUNT
                && !have_conflict(&mutation.edits, &baseline.edits)
            {
                let can_share_build =
                    self.context.executor.can_share_build(&mutation.edits, profile);
                pending.push(PendingMutation {
                    index,
                    likelihood,
                    boost: 1.0,
                    can_share_build,
                    is_deferred: false,
                });
            }
        }
        log_event!(edits = ?baseline.edits, priority, symptoms = ?failure.symptoms, ?profile, mutation_count = pending.len(), "new version");
        let has_common_failure = self.pool.has_common_failure(&baseline.scores);
        self.versions.push(Version {
            steps,
            priority,
            failure,
            has_common_failure,
            baseline,
            pending,
        });
    }
}
