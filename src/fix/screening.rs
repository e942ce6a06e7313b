//! Runs a batch of mutants on the screening tests.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::cost::{CostModel, create_open_case};
use super::edit::TextEdit;
use super::executor::{Mutant, PatchExecutor, run_mutants};
use super::suite::{Score, Test, count_total_errors, has_passed_all};

use crate::toolchain::BuildProfile;
use crate::util::cancellation::CancellationToken;
use crate::util::log::{enter_span, log_event};

/// The number of mutants that go through the tests together. A batch ends with the first group in which
/// one passes them all.
const GROUP_SIZE: usize = 32;
/// A repair of the cause seldom makes the search this many times as long.
const MAX_SLOWDOWN: u64 = 8;

/// A version of the program that mutants are compared with.
pub struct Baseline {
    pub edits: Vec<TextEdit>,
    pub cost: CostModel,
    /// One for each test.
    pub scores: Vec<Score>,
    /// The index of the test of its own failure, on which a mutant must do better.
    pub target_index: usize,
    /// If it passes that test too slowly, the most steps that a mutant may take there.
    pub max_target_step_count: Option<u64>,
}

/// The result of screening a batch.
#[derive(Default)]
pub struct Screening {
    /// The number of leading mutants that were run.
    pub tried_count: usize,
    /// The indices and scores of the mutants that do better than the baseline.
    pub improvements: Vec<(usize, Vec<Score>)>,
    /// The indices of those that pass, but search far longer, as they do without their heuristic.
    pub slow_indices: Vec<usize>,
    /// Whether the baseline passed its target in the batch's build, as undefined behaviour may.
    pub is_failure_masked: bool,
}

/// Screens mutants of one baseline.
pub struct Screener<'a> {
    pub executor: &'a dyn PatchExecutor,
    pub tests: &'a [Test],
    pub baseline: &'a Baseline,
    pub cancellation: CancellationToken<'a>,
}

/// A mutant that has not done worse than the baseline so far.
struct Survivor {
    index: usize,
    /// The baseline's scores, of which those of the tests that it ran are replaced.
    scores: Vec<Score>,
}

impl Screener<'_> {
    pub fn screen_mutations(&self, mutations: &[&[TextEdit]]) -> Result<Screening> {
        let _span = enter_span!("screening", mutant_count = mutations.len());
        let target = &self.tests[self.baseline.target_index];
        // In a shared build, the last mutant is the unchanged baseline.
        let control: &[&[TextEdit]] = if mutations.len() > 1 { &[&[]] } else { &[] };
        let mutants = self.build_mutants(&[mutations, control].concat(), target.profile)?;
        if let Some(control) = mutants.get(mutations.len())
            && self.run_test(&[control], self.baseline.target_index)?[0].count_errors() == 0
        {
            return Ok(Screening { is_failure_masked: true, ..Screening::default() });
        }

        let mut screening = Screening::default();
        let has_passed = |screening: &Screening| {
            screening.improvements.iter().any(|(_, scores)| has_passed_all(scores))
        };
        while screening.tried_count < mutations.len() && !has_passed(&screening) {
            let indices =
                screening.tried_count..mutations.len().min(screening.tried_count + GROUP_SIZE);
            screening.tried_count = indices.end;
            let survivors = indices
                .map(|index| Survivor { index, scores: self.baseline.scores.clone() })
                .collect();
            let survivors = self.filter_survivors(survivors, mutations, &mutants)?;
            screening
                .improvements
                .extend(survivors.into_iter().map(|survivor| (survivor.index, survivor.scores)));
        }
        if let Some(control) = mutants.get(mutations.len()) {
            let passed = screening.improvements.iter().filter(|(_, scores)| has_passed_all(scores));
            screening.slow_indices = self.find_slow_mutants(
                passed.map(|(index, _)| *index).collect(),
                &mutants,
                control,
            )?;
        }
        log_event!(
            screening.tried_count,
            improvement_count = screening.improvements.len(),
            "screened"
        );
        Ok(screening)
    }

    /// Returns those of `indices` whose mutant takes many times the steps of `control` for a case that both pass.
    fn find_slow_mutants(
        &self,
        indices: Vec<usize>,
        mutants: &[Mutant],
        control: &Mutant,
    ) -> Result<Vec<usize>> {
        if indices.is_empty() {
            return Ok(indices);
        }
        let test = Test::new(vec![create_open_case()], BuildProfile::Quick);
        let mut limits = self.baseline.cost.compute_limits(&test);
        let control_run =
            run_mutants(&[control], &test.cases, limits, self.cancellation)?.remove(0);
        if test.score_run(&control_run).count_errors() > 0 {
            return Ok(Vec::new());
        }
        limits.max_step_count = MAX_SLOWDOWN * control_run.step_count;
        let runs = run_mutants(
            &indices.iter().map(|index| &mutants[*index]).collect_vec(),
            &test.cases,
            limits,
            self.cancellation,
        )?;
        Ok(indices
            .into_iter()
            .zip(runs)
            .filter(|(_, run)| limits.is_exceeded_by(run))
            .map(|(index, _)| index)
            .collect())
    }

    /// Runs the tests while a survivor has fewer errors than the baseline. `target_mutants` are the
    /// builds of `mutations` in the profile of the target.
    fn filter_survivors(
        &self,
        mut survivors: Vec<Survivor>,
        mutations: &[&[TextEdit]],
        target_mutants: &[Mutant],
    ) -> Result<Vec<Survivor>> {
        let target_profile = self.tests[self.baseline.target_index].profile;
        let mut other_mutants = HashMap::<_, HashMap<usize, Mutant>>::new();
        for test_index in self.order_tests() {
            let test = &self.tests[test_index];
            let indices = survivors.iter().map(|survivor| survivor.index).collect_vec();
            if test.profile != target_profile && !other_mutants.contains_key(&test.profile) {
                let built = self.build_mutants(
                    &indices.iter().map(|index| mutations[*index]).collect_vec(),
                    test.profile,
                )?;
                other_mutants.insert(test.profile, indices.iter().copied().zip(built).collect());
            }
            let get_mutant = |index: &usize| {
                other_mutants
                    .get(&test.profile)
                    .map_or(&target_mutants[*index], |mutants| &mutants[index])
            };
            let scores =
                self.run_test(&indices.iter().map(get_mutant).collect_vec(), test_index)?;
            for (survivor, score) in survivors.iter_mut().zip(scores) {
                survivor.scores[test_index] = score;
            }
            survivors.retain(|survivor| {
                count_total_errors(&survivor.scores) < count_total_errors(&self.baseline.scores)
            });
            if survivors.is_empty() {
                break;
            }
        }
        Ok(survivors)
    }

    /// Returns the indices of the tests: the target, and then the cheap ones on which the baseline does
    /// best, since most mutants break those.
    fn order_tests(&self) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).sorted_by_key(|&index| {
            let is_target = index == self.baseline.target_index;
            (
                Reverse(is_target),
                self.tests[index].profile != BuildProfile::Quick,
                self.baseline.scores[index].count_errors(),
            )
        })
    }

    fn build_mutants(
        &self,
        mutations: &[&[TextEdit]],
        profile: BuildProfile,
    ) -> Result<Vec<Mutant>> {
        self.executor.build_mutants(&self.baseline.edits, mutations, profile, self.cancellation)
    }

    fn run_test(&self, mutants: &[&Mutant], test_index: usize) -> Result<Vec<Score>> {
        let test = &self.tests[test_index];
        let mut limits = self.baseline.cost.compute_limits(test);
        if test_index == self.baseline.target_index {
            limits.max_step_count =
                self.baseline.max_target_step_count.unwrap_or(limits.max_step_count);
        }
        let runs = run_mutants(mutants, &test.cases, limits, self.cancellation)?;
        log_event!(mutant_count = runs.len(), test.state_count, time = ?runs.iter().map(|run| run.time).sum::<Duration>(), "mutants run");
        Ok(runs.iter().map(|run| test.score_run(run)).collect())
    }
}
