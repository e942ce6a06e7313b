//! Simplifies a failing input, which is a list of cases, for as long as a predicate still fails.

mod passes;
#[cfg(test)]
mod tests;

use std::{cmp, slice};

pub use passes::shift_away_from_exit;
use passes::{CASE_PASSES, INPUT_PASSES, Pass};

use crate::generate::{Bounds, ExhaustiveCases, SizeRange};
use crate::puzzle::case::{Case, Cell};
use crate::puzzle::solvers::astar;

/// The shrinker tries every case whose board has up to this many cells.
const MAX_TINY_AREA: u8 = 4;

/// An input to test.
pub struct ShrinkCandidate {
    /// The position of this candidate in the sequence that produced it.
    pub index: usize,
    pub cases: Vec<Case>,
}

/// Decides which inputs still fail.
pub trait Predicate {
    /// Returns the first of `candidates` that fails. It may consume later candidates too, to test
    /// several at once.
    fn find_first_failing(
        &mut self,
        candidates: &mut (dyn Iterator<Item = ShrinkCandidate> + Send),
    ) -> Option<ShrinkCandidate>;

    /// Returns whether the predicate's budget is used up, after which no candidate fails.
    fn is_exhausted(&self) -> bool {
        false
    }
}

/// The sort key that defines "simpler": totals over an input's cases, compared in field order.
/// Every shrinking step lowers it, so shrinking terminates.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    /// Comes first so that no step moves a snake onto the exit, which triggers other bugs that the
    /// original judge never sees.
    snake_on_exit_count: usize,
    case_count: usize,
    area: usize,
    snake_length: usize,
    stone_count: usize,
    /// An unreachable exit counts as longer than any route.
    route_length: usize,
    head_distance: usize,
    unsorted_stone_list_count: usize,
}

impl Complexity {
    fn from_cases(cases: &[Case]) -> Complexity {
        let mut total = Complexity { case_count: cases.len(), ..Complexity::default() };
        for case in cases {
            total.snake_on_exit_count += usize::from(case.starts_on_exit());
            total.area += case.area() as usize;
            total.snake_length += case.snake().len();
            total.stone_count += case.stones().len();
            // The cast maps the answer -1 to `u16::MAX`.
            total.route_length += usize::from(astar::solve(case) as u16);
            total.head_distance += case.head().distance_to(Cell::EXIT) as usize;
            total.unsorted_stone_list_count += usize::from(!case.stones().is_sorted());
        }
        total
    }
}

pub struct Shrinker {
    minimal_case: Case,
    /// Every tiny case, and the smallest cases on which a search can loop forever, simplest first.
    tiny_cases: Vec<Case>,
}

impl Shrinker {
    pub fn new() -> Shrinker {
        let mut tiny_cases = Vec::new();
        for row_count in 1..=MAX_TINY_AREA {
            let enumeration = ExhaustiveCases::new(Bounds {
                rows: SizeRange { min: row_count, max: row_count },
                cols: SizeRange { min: 1, max: MAX_TINY_AREA / row_count },
                length: SizeRange { min: 2, max: 4 },
                exit_free: false,
            });
            tiny_cases.extend((0..enumeration.case_count).map(|index| enumeration.get_case(index)));
        }
        // With the exit blocked, a search without a visited set follows one cycle forever on 3
        // columns, and branches between two cycles on 4 columns.
        let snake = [Cell::new(3, 2), Cell::new(3, 3)];
        let stones = [Cell::new(1, 2), Cell::new(2, 1)];
        for column_count in [3, 4] {
            tiny_cases.extend(Case::new(3, column_count, &snake, &stones));
        }
        tiny_cases.sort_by_key(|case| Complexity::from_cases(slice::from_ref(case)));
        Shrinker { minimal_case: Case::create_minimal(), tiny_cases }
    }

    /// Shrinks `input` only by removing cases or replacing them with the minimal case.
    pub fn drop_cases(&self, input: Vec<Case>, predicate: &mut dyn Predicate) -> Vec<Case> {
        self.run_passes(INPUT_PASSES, input, predicate)
    }

    /// Searches the tiny cases for the failure, since small steps often cannot reach them. Returns
    /// `input` if that finds nothing simpler.
    ///
    /// Tiny cases run individually if `input` has one case, and otherwise all in one input.
    pub fn try_tiny_cases(&self, input: Vec<Case>, predicate: &mut dyn Predicate) -> Vec<Case> {
        let allows_snake_on_exit = input.iter().any(Case::starts_on_exit);
        let is_eligible = |tiny_case: &&Case| {
            input.iter().any(|case| tiny_case.area() <= case.area())
                && (allows_snake_on_exit || !tiny_case.starts_on_exit())
        };
        let eligible_cases = self.tiny_cases.iter().filter(is_eligible).cloned();
        let mut tiny_inputs: Vec<Vec<Case>> = if input.len() == 1 {
            let complexity = Complexity::from_cases(&input);
            eligible_cases
                .map(|case| vec![case])
                .filter(|cases| Complexity::from_cases(cases) < complexity)
                .collect()
        } else {
            vec![eligible_cases.collect()]
        };
        tiny_inputs.retain(|cases| !cases.is_empty());

        let mut candidates = enumerate_candidates(tiny_inputs.into_iter());
        let Some(failing) = predicate.find_first_failing(&mut candidates) else { return input };
        let tiny_input = self.drop_cases(failing.cases, predicate);
        cmp::min_by_key(input, tiny_input, |cases| Complexity::from_cases(cases))
    }

    /// Restarts from the simplest of `cases` that is simpler than `input` and fails, since `input`
    /// may be only a local minimum. Returns `input` if there is no such case.
    pub fn restart_from_cases(
        &self,
        input: Vec<Case>,
        cases: &[Case],
        predicate: &mut dyn Predicate,
    ) -> Vec<Case> {
        let complexity = Complexity::from_cases(&input);
        let mut inputs: Vec<_> = cases.iter().map(|case| vec![case.clone()]).collect();
        // A case off the exit is simpler even on a larger board, but a restart must not enlarge the input.
        inputs.retain(|cases| {
            let other = Complexity::from_cases(cases);
            other < complexity && other.area <= complexity.area
        });
        inputs.sort_by_cached_key(|cases| Complexity::from_cases(cases));
        match predicate.find_first_failing(&mut enumerate_candidates(inputs.into_iter())) {
            Some(failing) => self.shrink_input(failing.cases, predicate),
            None => input,
        }
    }

    /// Shrinks `input` with all passes, until no single step preserves the failure.
    pub fn shrink_input(&self, input: Vec<Case>, predicate: &mut dyn Predicate) -> Vec<Case> {
        self.run_passes(&[INPUT_PASSES, CASE_PASSES].concat(), input, predicate)
    }

    /// Applies `passes` to `input` repeatedly, until a whole round makes no progress.
    fn run_passes(
        &self,
        passes: &[Pass],
        mut input: Vec<Case>,
        predicate: &mut dyn Predicate,
    ) -> Vec<Case> {
        loop {
            let initial_complexity = Complexity::from_cases(&input);
            for &pass in passes {
                // After a successful step, the pass resumes at the same index instead of at 0.
                let mut start_index = 0;
                while let Some(failing) = self.find_step(pass, &input, start_index, predicate) {
                    start_index = failing.index;
                    input = failing.cases;
                }
            }
            if Complexity::from_cases(&input) == initial_complexity {
                return input;
            }
        }
    }

    /// Returns the first candidate of `pass`, from `start_index` on, that is simpler than `input`
    /// and still fails.
    fn find_step(
        &self,
        pass: Pass,
        input: &[Case],
        start_index: usize,
        predicate: &mut dyn Predicate,
    ) -> Option<ShrinkCandidate> {
        if predicate.is_exhausted() {
            return None;
        }
        let complexity = Complexity::from_cases(input);
        let mut candidates = enumerate_candidates(pass(input, &self.minimal_case))
            .skip(start_index)
            .filter(|candidate| Complexity::from_cases(&candidate.cases) < complexity);
        predicate.find_first_failing(&mut candidates)
    }
}

fn enumerate_candidates(
    inputs: impl Iterator<Item = Vec<Case>>,
) -> impl Iterator<Item = ShrinkCandidate> {
    inputs.enumerate().map(|(index, cases)| ShrinkCandidate { index, cases })
}
