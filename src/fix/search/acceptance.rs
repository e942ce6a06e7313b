//! Decides what becomes of a mutant that has passed the screening tests.

use anyhow::Result;

use super::RepairSearch;
use crate::fix::edit::have_conflict;
use crate::fix::failure::Failure;
use crate::fix::overfitting::{create_dead_branch_probe, is_distrusted};
use crate::fix::suite::Score;
use crate::fix::validation::{compute_effort, validate_patch};
use crate::fix::{RepairEvent, RepairOutcome, Step, collect_edits};
use crate::util::log::log_event;

/// If validation finds the failure that a step was for again, the step may only have made it rare.
const SAME_FAILURE_FACTOR: f64 = 0.5;
/// If it finds another kind of failure, the program has a second bug.
const OTHER_FAILURE_FACTOR: f64 = 4.0;
/// If it finds a failure that the parent does not have, the step has probably caused it.
const CAUSED_FAILURE_FACTOR: f64 = 0.02;
/// The gain with which a patch that only makes its failure rare boosts its neighbours.
const NEAR_MISS_GAIN: f64 = 0.2;

impl RepairSearch<'_> {
    /// Moves a mutation that has passed behind the others, once, if it `is_slow` or only disables a branch.
    /// Returns whether it did.
    pub(super) fn defer_if_suspicious(
        &mut self,
        version_index: usize,
        mutation_index: usize,
        is_slow: bool,
    ) -> Result<bool> {
        let version = &mut self.versions[version_index];
        if version.is_deferred(mutation_index) {
            return Ok(false);
        }
        let baseline = &version.baseline;
        let edits = &self.mutations[mutation_index].edits;
        let probe = create_dead_branch_probe(self.context.code, edits).map(|probe| [probe]);
        let is_suspicious = match probe.filter(|probe| !have_conflict(probe, &baseline.edits)) {
            Some(probe) if !is_slow => self
                .pool
                .is_passed_by([&baseline.edits[..], edits, &probe].concat(), &baseline.cost)?,
            _ => is_slow,
        };
        if is_suspicious {
            log_event!(?edits, is_slow, "deferring a mutation");
            version.defer_mutation(mutation_index);
        }
        Ok(is_suspicious)
    }

    /// Validates a mutant that has passed all tests. It is then either the repair or a new version.
    pub(super) fn validate_mutant(
        &mut self,
        version_index: usize,
        mutation_index: usize,
        scores: Vec<Score>,
    ) -> Result<()> {
        let parent = &mut self.versions[version_index];
        let mut steps = parent.extend_steps(&self.mutations[mutation_index]);
        let (parent_priority, cost) =
            (parent.priority * parent.compute_plausibility(mutation_index), parent.baseline.cost);
        parent.pending.retain(|mutation| mutation.index != mutation_index);
        for index in (0..steps.len() - 1).rev() {
            let fewer_steps = [&steps[..index], &steps[index + 1..]].concat();
            if self.pool.is_passed_by(collect_edits(&fewer_steps), &cost)? {
                steps = fewer_steps;
            }
        }

        (self.context.on_event)(RepairEvent::Validating { edits: &collect_edits(&steps) });
        let Some(failure) = self.validate_steps(&steps)? else { return Ok(()) };
        (self.context.on_event)(RepairEvent::ValidationFailed);
        let is_same_failure = steps.iter().any(|step| step.symptoms == failure.symptoms);
        let version = self.pool.score_version(collect_edits(&steps), scores, cost)?;
        let version_count = self.versions.len();
        let Some(target_index) = self.add_version(steps, parent_priority, version, failure)? else {
            return Ok(());
        };
        let parent_score = &self.versions[version_index].baseline.scores[target_index];
        let factor = match parent_score.count_errors() > 0 {
            false => CAUSED_FAILURE_FACTOR,
            true if is_same_failure => SAME_FAILURE_FACTOR,
            true => OTHER_FAILURE_FACTOR,
        };
        self.versions[version_count..].iter_mut().for_each(|version| version.priority *= factor);
        if factor == SAME_FAILURE_FACTOR {
            self.versions[version_index].boost_neighbours(
                self.mutations,
                &self.mutations[mutation_index],
                NEAR_MISS_GAIN,
            );
        }
        Ok(())
    }

    /// Validates `steps`, and makes them the result if they are a repair or an improvement. Returns the
    /// failure that remains.
    pub(super) fn validate_steps(&mut self, steps: &[Step]) -> Result<Option<Failure>> {
        let is_distrusted = steps.iter().any(|step| is_distrusted(self.context.code, step));
        let effort = if is_distrusted { compute_effort(self.failed_validation_count) } else { 1 };
        let summary =
            validate_patch(self.context, &collect_edits(steps), &self.pool.failed_inputs, effort)?;
        let failure = summary.findings.first().map(Failure::from_finding);
        if is_distrusted && failure.as_ref().is_some_and(|failure| failure.symptoms.is_lost_route) {
            self.failed_validation_count += 1;
        }
        let outcome = match &failure {
            None => RepairOutcome::Repaired,
            Some(failure)
                if !is_distrusted
                    && self.pool.is_improvement(steps, &self.result.steps, failure.symptoms)? =>
            {
                RepairOutcome::Improved
            }
            Some(_) => return Ok(failure),
        };
        (self.result.outcome, self.result.steps, self.result.summary) =
            (outcome, steps.into(), summary);
        Ok(failure)
    }
}
