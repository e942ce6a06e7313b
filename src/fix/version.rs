//! The versions of the program that still fail, and the order in which their mutations are tried.

use itertools::Itertools;

use super::Step;
use super::edit::TextEdit;
use super::failure::Failure;
use super::mutation::Mutation;
use super::screening::Baseline;
use super::suite::{Score, count_total_errors};

/// The most mutants in one build. It is fixed, so that the number of workers changes only the speed.
const BATCH_SIZE: usize = 192;
/// What a mutant in a shared build costs, relative to one build.
const SHARED_MUTANT_COST: f64 = 0.02;
/// A mutant that only does better on the target has this share of the gain of one that passes it.
const FAILED_TARGET_FACTOR: f64 = 0.1;
/// A mutant with a gain of 1 makes the mutations within that many bytes this many times as likely.
const NEIGHBOUR_FACTOR: f64 = 30.0;
const NEIGHBOUR_DISTANCE: usize = 60;

/// About the 200 likeliest mutations have at least this likelihood.
const PLAUSIBLE_LIKELIHOOD: f64 = 0.001;

/// About five seconds of search.
const DEFERRAL_DISTANCE: usize = 1000;

/// A patch that does better than its parent, but still fails a test.
pub struct Candidate {
    pub steps: Vec<Step>,
    pub scores: Vec<Score>,
    /// How likely its steps are to be part of the repair. That of the original is 1.
    pub priority: f64,
}

/// A mutation that has not been tried on a version.
pub struct PendingMutation {
    pub index: usize,
    pub likelihood: f64,
    /// The factor that it has earned by being near a mutation that helped.
    pub boost: f64,
    pub can_share_build: bool,
    /// Whether it has passed the tests by disabling a branch or a heuristic, and waits behind other mutations.
    pub is_deferred: bool,
}

pub struct Version {
    pub steps: Vec<Step>,
    pub priority: f64,
    pub failure: Failure,
    /// Whether it fails many of the quick cases.
    pub has_common_failure: bool,
    pub baseline: Baseline,
    pub pending: Vec<PendingMutation>,
}

/// Mutations of one version that are built together.
pub struct MutationBatch {
    pub version_index: usize,
    pub mutation_indices: Vec<usize>,
    /// The probability of a repair for each unit of cost.
    pub value: f64,
}

impl Version {
    /// Returns its steps, and then `mutation` as the repair of its failure.
    pub fn extend_steps(&self, mutation: &Mutation) -> Vec<Step> {
        let step = Step {
            edits: mutation.edits.clone(),
            symptoms: self.failure.symptoms,
            cause: self.failure.cause,
            category: mutation.category,
            is_common: self.has_common_failure,
        };
        [&self.steps[..], &[step]].concat()
    }

    /// Divides the pending mutations into batches.
    pub fn list_batches(&self, version_index: usize) -> Vec<MutationBatch> {
        let get_likelihood = |mutation: &PendingMutation| mutation.likelihood * mutation.boost;
        let sorted = self
            .pending
            .iter()
            .sorted_by(|first, second| get_likelihood(second).total_cmp(&get_likelihood(first)));
        let (shared, standalone): (Vec<_>, Vec<_>) =
            sorted.partition(|mutation| mutation.can_share_build);
        let create_batch = |mutations: &[&PendingMutation]| {
            let likelihood: f64 = mutations.iter().copied().map(get_likelihood).sum();
            MutationBatch {
                version_index,
                mutation_indices: mutations.iter().map(|mutation| mutation.index).collect(),
                value: self.priority * likelihood
                    / (1.0 + SHARED_MUTANT_COST * mutations.len() as f64),
            }
        };
        shared.chunks(BATCH_SIZE).chain(standalone.chunks(1)).map(create_batch).collect()
    }

    /// Returns from 0 to 1 how much a mutant with `scores` gains.
    pub fn compute_gain(&self, scores: &[Score]) -> f64 {
        let Baseline { scores: old_scores, target_index, .. } = &self.baseline;
        let repaired_share =
            1.0 - count_total_errors(scores) as f64 / count_total_errors(old_scores) as f64;
        let count_cases = |select: fn(&Score, &Score) -> usize| {
            scores.iter().zip(old_scores).map(|(new, old)| select(new, old)).sum::<usize>() as f64
        };
        let broken_count = count_cases(Score::count_regressions);
        let repaired_count = count_cases(|new, old| old.count_regressions(new));
        // With a second bug, even a true repair breaks a few cases that passed by chance.
        let precision = (repaired_count + 1.0) / (repaired_count + broken_count + 1.0);
        let factor =
            if scores[*target_index].count_errors() > 0 { FAILED_TARGET_FACTOR } else { 1.0 };
        repaired_share * precision.powi(4) * factor
    }

    /// Prefers the mutations near `helpful`, since a change that half repairs a bug is seldom far from it.
    pub fn boost_neighbours(&mut self, mutations: &[Mutation], helpful: &Mutation, gain: f64) {
        let is_near = |edit: &TextEdit| {
            edit.span.start.abs_diff(helpful.edits[0].span.start) <= NEIGHBOUR_DISTANCE
        };
        for pending in &mut self.pending {
            let edits = &mutations[pending.index].edits;
            // It makes the same change in further locations.
            let is_extension = helpful.edits.iter().all(|edit| edits.contains(edit));
            let factor = if is_extension { NEIGHBOUR_FACTOR.powi(2) } else { NEIGHBOUR_FACTOR };
            if edits.iter().any(is_near) {
                pending.boost = pending.boost.max(factor * gain);
            }
        }
    }

    pub fn is_deferred(&self, index: usize) -> bool {
        self.pending.iter().any(|mutation| mutation.index == index && mutation.is_deferred)
    }

    /// Moves the mutation at `index` behind the [`DEFERRAL_DISTANCE`] likeliest.
    pub fn defer_mutation(&mut self, index: usize) {
        let likelihoods = self.pending.iter().map(|mutation| mutation.likelihood);
        let likelihood =
            likelihoods.k_largest_by(DEFERRAL_DISTANCE, f64::total_cmp).next_back().unwrap_or(0.0);
        for mutation in self.pending.iter_mut().filter(|mutation| mutation.index == index) {
            // It may be among those, and must still come after the last.
            (mutation.likelihood, mutation.boost, mutation.is_deferred) =
                (likelihood / 2.0, 1.0, true);
        }
    }

    /// Returns from 0 to 1 how natural the mutation at `index` is for this version's failure.
    pub fn compute_plausibility(&self, index: usize) -> f64 {
        let mutation = self.pending.iter().find(|mutation| mutation.index == index);
        mutation
            .map_or(0.0, |mutation| (mutation.likelihood / PLAUSIBLE_LIKELIHOOD).min(1.0).sqrt())
    }
}
