//! The library's entry point: fuzzes a Rust function, typically from a `#[test]`.

use itertools::{Itertools, chain};

use super::batch::{Batch, BatchSource, BuildSelection};
use super::{FuzzOptions, Shard, batch, run_batches};
use crate::corpus::curated;
use crate::executor::FunctionExecutor;
use crate::generate::{Bounds, CaseId, GenerationPlan};
use crate::judge::LimitScope;
use crate::puzzle::case::Case;
use crate::triage::{Finding, TriageOptions};
use crate::util::cancellation::CancellationToken;

/// The default limit on the BFS states of a case. Of the curated cases, it excludes only open 20x20 boards.
const DEFAULT_MAX_STATES: u64 = 20_000;

/// Compares a function with a correct solver, on generated cases and then on curated cases.
///
/// The same settings give the same result on every run. Nothing is printed or written.
///
/// ```
/// use holedox::{Case, Fuzzer};
///
/// fn ignores_stones_and_body(case: &Case) -> i32 {
///     i32::from(case.head().row + case.head().col) - 2
/// }
///
/// let failure = Fuzzer::new().seed(7).check(ignores_stones_and_body).unwrap_err();
/// assert_eq!(failure.cases()[0].snake().len(), 2);
///
/// Fuzzer::new().cases(100).check(holedox::solve)?;
/// # Ok::<(), holedox::Failure>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fuzzer {
    seed: u64,
    cases: u64,
    exit_free: bool,
    max_states: Option<u64>,
}

impl Default for Fuzzer {
    fn default() -> Fuzzer {
        Fuzzer { seed: 0, cases: 500, exit_free: false, max_states: Some(DEFAULT_MAX_STATES) }
    }
}

impl Fuzzer {
    /// Returns a fuzzer with seed 0 and 500 cases.
    pub fn new() -> Fuzzer {
        Fuzzer::default()
    }

    /// Sets the seed of the generated cases.
    pub fn seed(self, seed: u64) -> Fuzzer {
        Fuzzer { seed, ..self }
    }

    /// Sets how many cases to generate.
    pub fn cases(self, cases: u64) -> Fuzzer {
        Fuzzer { cases, ..self }
    }

    /// Skips the cases in which any part of the snake starts on the exit.
    pub fn exit_free(self) -> Fuzzer {
        Fuzzer { exit_free: true, ..self }
    }

    /// Also runs the cases whose BFS visits 20,000 to 630,000 states. They expose colliding keys
    /// and pruned levels. By default only one such case runs, because a plain solver needs minutes for all
    /// of them in an unoptimised build.
    pub fn large_searches(self) -> Fuzzer {
        Fuzzer { max_states: None, ..self }
    }

    /// Calls `solve` from all cores. A panic in it is a failure like any other.
    ///
    /// # Errors
    ///
    /// Returns the first failure, shrunk. Its `Debug` output is the full report, so `unwrap` and `?` show it.
    pub fn check(self, solve: impl Fn(&Case) -> i32 + Sync) -> Result<(), Failure> {
        let Fuzzer { seed, cases, exit_free, max_states } = self;
        let bounds = Bounds { exit_free, ..Bounds::UNRESTRICTED };
        let plan = GenerationPlan { bounds, ..GenerationPlan::new(seed) };
        let limit_states = |batch| Batch { state_range: max_states.map(|max| 0..=max), ..batch };
        let create_batch = |file| {
            let source = BatchSource::Curated(file);
            Ok(Batch::new_required(source, LimitScope::Case, BuildSelection::Judge))
        };
        let large_files =
            max_states.is_none().then_some([&curated::TIGHT_TURNS, &curated::BOTTLENECKS]);
        // Generated cases run first, because they have an ID to replay.
        let batches = Box::new(chain!(
            batch::create_generated_batches(&plan, cases, Shard::WHOLE).map_ok(limit_states),
            [create_batch(&curated::WIDE_QUEUE)],
            batch::create_curated_batches(&curated::ALL, Shard::WHOLE).map_ok(limit_states),
            large_files.into_iter().flatten().map(create_batch),
        ));

        let triage = TriageOptions { exit_free, ..TriageOptions::default() };
        let options = FuzzOptions { triage, ..FuzzOptions::default() };
        let solver = FunctionExecutor(solve);
        let summary =
            run_batches(&[&solver], batches, &options, CancellationToken::NEVER, &mut |_| {});
        match summary.findings.into_iter().next() {
            Some(finding) => Err(Failure { finding: Box::new(finding) }),
            None => Ok(()),
        }
    }
}

/// A function's wrong answer or panic, on the smallest input found.
pub struct Failure {
    pub(crate) finding: Box<Finding>,
}

impl Failure {
    /// Returns the shrunk input: one case, unless the function keeps state between calls.
    pub fn cases(&self) -> &[Case] {
        &self.finding.failed.cases
    }

    /// Returns the ID of the case as it was generated, if the failure came from one such case.
    pub fn id(&self) -> Option<CaseId> {
        self.finding.id()
    }

    /// Returns the name of every known mistake detected in the function, as in `holedox list`.
    pub fn causes(&self) -> Vec<&'static str> {
        self.finding.explanation.causes.iter().map(|detected| detected.mistake.name).collect()
    }

    /// Returns the name of the known mistake that explains this input.
    pub fn cause(&self) -> Option<&'static str> {
        self.finding.cause()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnosis::{MISTAKES, Mistake};
    use crate::judge::{Verdict, count_bfs_states};
    use crate::puzzle::solvers::astar;

    /// Asserts that the cases of `fuzzer` catch each of the known mistakes that satisfy `predicate`.
    fn assert_mistakes_are_caught(fuzzer: Fuzzer, predicate: fn(&&Mistake) -> bool) {
        let received_cases = std::sync::Mutex::new(Vec::new());
        let recording_solver = |case: &Case| {
            received_cases.lock().unwrap().push(case.clone());
            astar::solve(case)
        };
        fuzzer.check(recording_solver).unwrap();
        let mut cases = received_cases.into_inner().unwrap();
        cases.sort_by_cached_key(|case| (count_bfs_states(case), case.to_string()));
        let expected: Vec<i32> = cases.iter().map(astar::solve).collect();
        for mistake in MISTAKES.iter().filter(predicate) {
            let (mut solver, mut output) = (mistake.create_solver(), Vec::new());
            cases.iter().for_each(|case| solver.print_answer(case, &mut output));
            assert!(Verdict::from_output(&output, &expected).is_some(), "{}", mistake.name);
        }
    }

    #[test]
    fn the_default_cases_catch_every_known_mistake_that_loses_no_states() {
        assert_mistakes_are_caught(Fuzzer::new(), |mistake| !mistake.loses_states());
    }

    #[test]
    fn large_searches_catch_the_mistakes_that_lose_states() {
        let fuzzer = Fuzzer::new().cases(1).large_searches();
        assert_mistakes_are_caught(fuzzer, |mistake| mistake.loses_states());
    }
}
