//! Runs one patched source on tests.

use std::collections::hash_map::{Entry, HashMap};

use anyhow::Result;

use super::RepairContext;
use super::cost::{CostModel, create_probe_case, get_probe_limits};
use super::edit::TextEdit;
use super::executor::{Mutant, run_mutants};
use super::failure::Failure;
use super::suite::{Score, Test};
use crate::executor::Limits;
use crate::judge::Verdict;
use crate::puzzle::case::Case;
use crate::toolchain::{BuildProfile, MutantLimits, MutantRun};

/// After this many hangs in a row, the remaining tests count as failed.
const MAX_CONSECUTIVE_HANG_COUNT: usize = 2;

/// One patched source, which is built in each profile when a test first needs that.
pub struct PatchRunner<'a> {
    context: &'a RepairContext<'a>,
    pub edits: Vec<TextEdit>,
    builds: HashMap<BuildProfile, Mutant>,
}

impl<'a> PatchRunner<'a> {
    pub fn new(context: &'a RepairContext<'a>, edits: Vec<TextEdit>) -> Self {
        PatchRunner { context, edits, builds: HashMap::new() }
    }

    pub fn get_build(&mut self, profile: BuildProfile) -> Result<&Mutant> {
        let RepairContext { executor, interruption, .. } = *self.context;
        Ok(match self.builds.entry(profile) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(
                executor.build_mutants(&self.edits, &[&[]], profile, interruption)?.remove(0),
            ),
        })
    }

    fn run_cases(
        &mut self,
        cases: &[Case],
        profile: BuildProfile,
        limits: MutantLimits,
    ) -> Result<MutantRun> {
        let interruption = self.context.interruption;
        Ok(run_mutants(&[self.get_build(profile)?], cases, limits, interruption)?.remove(0))
    }

    pub fn measure_cost(&mut self, profile: BuildProfile, limits: Limits) -> Result<CostModel> {
        let run = self.run_cases(&[create_probe_case()], profile, get_probe_limits(limits))?;
        Ok(CostModel::from_probe(&run, limits))
    }

    pub fn find_failure(&mut self, test: &Test, cost: &CostModel) -> Result<Option<Failure>> {
        let limits = cost.compute_limits(test);
        let run = self.run_cases(&test.cases, test.profile, limits)?;
        let verdict = match run.has_succeeded {
            true => Verdict::from_output(&run.stdout, &test.expected),
            false if limits.is_exceeded_by(&run) => Some(Verdict::TimeLimit),
            false => Some(Verdict::RuntimeError),
        };
        Ok(verdict
            .map(|verdict| Failure::from_run((&test.cases, &test.expected), verdict, &run.stdout)))
    }

    /// Returns the number of steps that it takes for `test`, up to the limit of `cost`.
    pub fn count_steps(&mut self, test: &Test, cost: &CostModel) -> Result<u64> {
        Ok(self.run_cases(&test.cases, test.profile, cost.compute_limits(test))?.step_count)
    }

    /// Returns the score on each of `tests`, and refines `cost`.
    pub fn run_tests(&mut self, tests: &[Test], cost: &mut CostModel) -> Result<Vec<Score>> {
        let mut scores = Vec::new();
        let mut hang_count = 0;
        for test in tests {
            let limits = cost.compute_limits(test);
            // A program that hangs on each test would spend most of the time here.
            let run = match hang_count {
                MAX_CONSECUTIVE_HANG_COUNT => MutantRun::default(),
                _ => {
                    let run = self.run_cases(&test.cases, test.profile, limits)?;
                    hang_count = if limits.is_exceeded_by(&run) { hang_count + 1 } else { 0 };
                    run
                }
            };
            let score = test.score_run(&run);
            cost.record_run(test, &run, score.count_errors() == 0);
            scores.push(score);
        }
        Ok(scores)
    }
}
