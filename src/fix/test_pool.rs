//! The screening tests of a search, which grow with each failure.

use anyhow::Result;
use itertools::{Itertools, chain};

use super::cost::CostModel;
use super::edit::TextEdit;
use super::executor::Mutant;
use super::failure::{Failure, Symptoms};
use super::patch_runner::PatchRunner;
use super::screening::Baseline;
use super::suite::{
    MAX_QUICK_STATE_COUNT, QUICK_TEST_LENGTH, Score, Test, create_curated_tests, create_quick_tests,
};
use super::{RepairContext, SearchEnd, Step, collect_edits};
use crate::generate::generate_variations;
use crate::judge::{
    SMALL_SEARCH_MAX_STATES, Verdict, count_bfs_states, get_max_state_count, has_large_search,
};
use crate::puzzle::case::Case;
use crate::toolchain::BuildProfile;

const QUICK_TEST_COUNT: usize = 8;
/// Even a greedy search finds the shortest route in more of the quick cases than this leaves.
const MIN_COMMON_FAILURE_COUNT: usize = QUICK_TEST_COUNT * QUICK_TEST_LENGTH / 6;
/// Enough for an inefficient search to show, at a few milliseconds for each mutant.
const MAX_STEP_TARGET_STATE_COUNT: u64 = 5000;
/// An improvement repairs at least this many cases of that many tests, which the search never saw.
const MIN_IMPROVED_CASE_COUNT: usize = 10;
const IMPROVEMENT_TEST_COUNT: usize = 24;

pub struct TestPool<'a> {
    context: &'a RepairContext<'a>,
    /// The cheapest build that works for this program.
    quick_profile: BuildProfile,
    pub tests: Vec<Test>,
    /// The inputs that a version has failed, whose variations a validation runs.
    pub failed_inputs: Vec<Vec<Case>>,
}

/// A version of the program that has run all tests, and has no target yet.
pub struct ScoredVersion<'a> {
    runner: PatchRunner<'a>,
    cost: CostModel,
    scores: Vec<Score>,
}

impl<'a> TestPool<'a> {
    /// Selects the cheapest build in which the unmodified source behaves as the user's file does. If there
    /// is none, the inner error says how it differs.
    pub fn new(
        context: &'a RepairContext<'a>,
    ) -> Result<Result<(TestPool<'a>, ScoredVersion<'a>), SearchEnd>> {
        let limits = context.options.fuzz.limits;
        let mut runner = PatchRunner::new(context, Vec::new());
        let mut difference = SearchEnd::CopyBehavesDifferently;
        for profile in [BuildProfile::Quick, BuildProfile::Judge] {
            if let Mutant::Invalid(compiler_output) = runner.get_build(profile)? {
                difference = SearchEnd::CopyDoesNotCompile(compiler_output.clone());
                continue;
            }
            difference = SearchEnd::CopyBehavesDifferently;
            let cost = runner.measure_cost(profile, limits)?;
            let test = Test::new(vec![Case::create_minimal()], profile);
            // A program that hangs would take the whole time limit to compare.
            if cost.has_hung
                || runner.find_failure(&test, &cost)?.is_none()
                || test.run_program(context)?.is_some()
            {
                let mut tests =
                    create_quick_tests(context.create_next_plan(), QUICK_TEST_COUNT, profile);
                tests.extend(create_curated_tests(context.options.plan.bounds.exit_free, profile));
                let mut pool =
                    TestPool { context, quick_profile: profile, tests, failed_inputs: Vec::new() };
                let mut original = ScoredVersion { runner, cost, scores: Vec::new() };
                pool.run_new_tests(&mut original)?;
                pool.add_regression_test(&original.scores);
                pool.run_new_tests(&mut original)?;
                return Ok(Ok((pool, original)));
            }
        }
        Ok(Err(difference))
    }

    /// Adds a test of the largest cases that passed. It rejects most mutants, and shows what a search costs.
    fn add_regression_test(&mut self, scores: &[Score]) {
        let results =
            self.tests.iter().zip(scores).flat_map(|(test, score)| test.cases.iter().zip(&score.0));
        let passed_cases =
            results.filter(|(_, error_count)| **error_count == 0).map(|(case, _)| case.clone());
        let cases =
            passed_cases.k_largest_by_key(QUICK_TEST_LENGTH / 3, count_bfs_states).collect_vec();
        if !cases.is_empty() {
            self.tests.push(Test::new(cases, self.quick_profile));
        }
    }

    fn run_new_tests(&self, version: &mut ScoredVersion) -> Result<()> {
        let scores =
            version.runner.run_tests(&self.tests[version.scores.len()..], &mut version.cost)?;
        version.scores.extend(scores);
        Ok(())
    }

    /// Runs the source with `edits` on the tests after those for which it has `scores`.
    pub fn score_version(
        &self,
        edits: Vec<TextEdit>,
        scores: Vec<Score>,
        parent_cost: CostModel,
    ) -> Result<ScoredVersion<'a>> {
        let mut runner = PatchRunner::new(self.context, edits);
        let cost = runner
            .measure_cost(self.quick_profile, self.context.options.fuzz.limits)?
            .inherit_from(parent_cost);
        let mut version = ScoredVersion { runner, cost, scores };
        self.run_new_tests(&mut version)?;
        Ok(version)
    }

    /// Returns a failure of `version` on as little of a quick test as possible.
    pub fn find_quick_failure(&self, version: &mut ScoredVersion) -> Result<Option<Failure>> {
        let failed_tests = self.tests.iter().zip(&version.scores).filter(|(test, score)| {
            test.profile == self.quick_profile
                && score.count_errors() > 0
                && !has_large_search(&test.cases)
        });
        let list_inputs = |length: usize| {
            let windows = failed_tests.clone().flat_map(move |(test, score)| {
                let ends = score.list_failed_indices().filter(move |index| index + 1 >= length);
                // Many wrong mutants answer -1 or 0 by chance.
                ends.map(move |end| (test.expected[end] < 2, &test.cases[end + 1 - length..=end]))
            });
            let sorted = windows.sorted_by_cached_key(|(is_trivial, cases)| {
                (*is_trivial, cases.iter().map(count_bfs_states).sum::<u64>())
            });
            sorted.map(|(_, cases)| cases).take(2 * QUICK_TEST_LENGTH)
        };
        let whole_tests = failed_tests.clone().map(|(test, _)| &test.cases[..]);
        for cases in chain!(list_inputs(1), list_inputs(2), whole_tests) {
            let test = Test::new(cases.into(), self.quick_profile);
            if let Some(failure) = version.runner.find_failure(&test, &version.cost)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Adds tests for `failure` of `version`, and returns its baseline. Returns `None` if no build of it
    /// fails that input again.
    pub fn add_failure(
        &mut self,
        mut version: ScoredVersion,
        failure: &Failure,
    ) -> Result<Option<Baseline>> {
        let context = self.context;
        self.failed_inputs.push(failure.cases.clone());
        // An unoptimized build is too slow for a large search, so a small failure is the better target.
        let is_large = has_large_search(&failure.cases) || failure.is_inefficiency;
        let quick_failure = if is_large { self.find_quick_failure(&mut version)? } else { None };
        let cases = &quick_failure.as_ref().unwrap_or(failure).cases;
        let first_profile = if is_large && quick_failure.is_none() {
            BuildProfile::Judge
        } else {
            self.quick_profile
        };
        let can_sanitize =
            context.options.build.sanitize && context.code.root.language().is_c_family();
        let profiles = [
            Some(first_profile),
            can_sanitize.then_some(BuildProfile::Sanitized),
            Some(BuildProfile::Judge),
        ];
        for profile in profiles.into_iter().flatten().unique() {
            let target = Test::new(cases.clone(), profile);
            let score = match version.runner.get_build(profile)? {
                Mutant::Invalid(_) => continue,
                // Triage has confirmed it, and another run may take the whole time limit.
                _ if profile == BuildProfile::Judge
                    && failure.symptoms.verdict.is_resource_limit() =>
                {
                    Score::create_failed(cases.len())
                }
                _ => version
                    .runner
                    .run_tests(std::slice::from_ref(&target), &mut version.cost)?
                    .remove(0),
            };
            if score.count_errors() > 0 {
                let target_index = self.tests.len();
                self.tests.push(target);
                version.scores.push(score);
                self.tests.extend(self.create_variation_test(cases, profile));
                self.run_new_tests(&mut version)?;
                self.record_failed_cases(&version.scores);
                let ScoredVersion { runner, cost, scores } = version;
                return Ok(Some(Baseline {
                    edits: runner.edits,
                    cost,
                    scores,
                    target_index,
                    max_target_step_count: None,
                }));
            }
        }
        Ok(None)
    }

    /// Adds a small version of the input on which `baseline` is too slow or too large. Returns a baseline whose
    /// mutants must halve the steps there, which costs far less to find out than a run to the time limit.
    pub fn add_step_target(&mut self, baseline: &Baseline) -> Result<Option<Baseline>> {
        let shorten_snake = |case: &Case| {
            let mut cases = (1..=case.snake().len())
                .rev()
                .filter_map(|length| case.with_snake(&case.snake()[..length]));
            cases.find(|case| count_bfs_states(case) <= MAX_STEP_TARGET_STATE_COUNT)
        };
        let cases = self.tests[baseline.target_index]
            .cases
            .iter()
            .k_largest_by_key(QUICK_TEST_LENGTH, |case| count_bfs_states(case));
        let mut runner = PatchRunner::new(self.context, baseline.edits.clone());
        let mut targets = Vec::new();
        for test in
            cases.filter_map(shorten_snake).map(|case| Test::new(vec![case], self.quick_profile))
        {
            targets.push((runner.count_steps(&test, &baseline.cost)?, test));
        }
        // Only a fork server counts steps.
        let Some((step_count @ 1.., target)) =
            targets.into_iter().max_by_key(|(step_count, _)| *step_count)
        else {
            return Ok(None);
        };
        self.tests.push(target);
        Ok(Some(Baseline {
            edits: baseline.edits.clone(),
            cost: baseline.cost,
            scores: [&baseline.scores[..], &[Score::create_failed(1)]].concat(),
            target_index: self.tests.len() - 1,
            max_target_step_count: Some(step_count / 2),
        }))
    }

    /// Returns whether a version with `scores` fails a good share of the quick cases.
    pub fn has_common_failure(&self, scores: &[Score]) -> bool {
        let failed_count =
            scores.iter().take(QUICK_TEST_COUNT).flat_map(Score::list_failed_indices).count();
        failed_count >= MIN_COMMON_FAILURE_COUNT
    }

    /// A mutant that only evades a rare failure fails its variations far sooner than new cases.
    fn create_variation_test(&self, cases: &[Case], profile: BuildProfile) -> Option<Test> {
        let plan = self.context.create_next_plan();
        let max_state_count =
            (2 * get_max_state_count(cases)).clamp(MAX_QUICK_STATE_COUNT, SMALL_SEARCH_MAX_STATES);
        let variations = generate_variations(cases, plan.seed, 0..QUICK_TEST_LENGTH as u64);
        let is_allowed = |case: &Case| {
            count_bfs_states(case) <= max_state_count
                && !(plan.bounds.exit_free && case.starts_on_exit())
        };
        let variations = variations.filter(is_allowed).collect_vec();
        (!variations.is_empty()).then(|| Test::new(variations, profile))
    }

    /// Adds the quick cases that fail in `scores` to `failed_inputs`.
    fn record_failed_cases(&mut self, scores: &[Score]) {
        let tests = self.tests.iter().zip(scores).take(QUICK_TEST_COUNT);
        let cases = tests
            .flat_map(|(test, score)| {
                score.list_failed_indices().map(|index| test.cases[index].clone())
            })
            .collect_vec();
        if !cases.is_empty() && !self.failed_inputs.contains(&cases) {
            self.failed_inputs.push(cases);
        }
    }

    /// Scores `baseline` on the tests that were added after it.
    pub fn extend_scores(&self, baseline: &mut Baseline) -> Result<()> {
        let mut runner = PatchRunner::new(self.context, baseline.edits.clone());
        let scores = runner.run_tests(&self.tests[baseline.scores.len()..], &mut baseline.cost)?;
        baseline.scores.extend(scores);
        Ok(())
    }

    /// Returns whether the source with `edits` passes all tests.
    pub fn is_passed_by(&self, edits: Vec<TextEdit>, cost: &CostModel) -> Result<bool> {
        let mut runner = PatchRunner::new(self.context, edits);
        for test in &self.tests {
            if runner.find_failure(test, cost)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether, on unseen cases, `steps` remove more faults than `old_steps` and break nothing. The patched program
    /// still has a failure with the symptoms `remaining`.
    pub fn is_improvement(
        &self,
        steps: &[Step],
        old_steps: &[Step],
        remaining: Symptoms,
    ) -> Result<bool> {
        let is_undefined =
            steps.iter().any(|step| step.symptoms.verdict == Verdict::UndefinedBehaviour);
        let profile = if is_undefined { BuildProfile::Sanitized } else { self.quick_profile };
        let tests =
            create_quick_tests(self.context.create_next_plan(), IMPROVEMENT_TEST_COUNT, profile);
        let run_all_tests = |edits| {
            let mut runner = PatchRunner::new(self.context, edits);
            let mut cost = runner.measure_cost(profile, self.context.options.fuzz.limits)?;
            runner.run_tests(&tests, &mut cost)
        };
        let count_failed_cases =
            |scores: &[Score]| scores.iter().flat_map(Score::list_failed_indices).count();
        let new_scores = run_all_tests(collect_edits(steps))?;
        // Fewer failures of the same kind may be one fault that is half evaded.
        if count_failed_cases(&new_scores) > 0
            && steps.iter().any(|step| step.symptoms == remaining)
        {
            return Ok(false);
        }
        let old_scores = run_all_tests(collect_edits(old_steps))?;
        Ok(count_failed_cases(&old_scores)
            >= count_failed_cases(&new_scores) + MIN_IMPROVED_CASE_COUNT
            && !new_scores.iter().zip(&old_scores).any(|(new, old)| new.count_regressions(old) > 0))
    }
}
