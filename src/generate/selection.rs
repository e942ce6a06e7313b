//! Collects distinct cases that meet the criteria of a plan, or reports how close the search came.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::criteria::{AnswerCriterion, Criteria, Measurement};
use super::plan::GenerationPlan;
use crate::puzzle::case::{Case, CellSet, Snake, UNREACHABLE};
use crate::util::cancellation::CancellationToken;
use crate::util::parallel::map_ordered;
use crate::util::text::{format_thousands, pluralize};

/// The search ends after this many misses since the last new case. Each has used a whole work budget.
const MAX_MISS_COUNT: usize = 8;
/// The search also ends after this many duplicates since the last new case.
const MAX_DUPLICATE_COUNT: usize = 1000;

#[derive(Debug)]
pub enum SelectionError {
    Cancelled,
    /// Holds the closest case of each of the last searches.
    NoMatch {
        found_count: usize,
        criteria: Criteria,
        misses: Vec<Measurement>,
    },
    TooFewDistinct {
        found_count: usize,
    },
}

/// Returns the first `case_count` distinct cases of `plan` that meet its criteria, starting at
/// `first_index`. Reports the count so far to `on_progress`. `jobs` affects only the speed.
pub fn select_cases(
    plan: &GenerationPlan,
    first_index: u64,
    case_count: usize,
    jobs: NonZeroUsize,
    cancellation: CancellationToken,
    on_progress: impl Fn(usize),
) -> Result<Vec<Case>, SelectionError> {
    let mut selection = Selection { criteria: plan.criteria, ..Selection::default() };
    let is_finished = AtomicBool::new(case_count == 0);
    let should_continue = || !is_finished.load(Relaxed) && !cancellation.is_cancelled();
    let generate_case = |index| {
        let case = plan.get_case_id(index).generate_with_progress(&|_| should_continue());
        let is_match = plan.criteria.accepts_case(&case);
        (case, is_match)
    };
    let consume = |(case, is_match)| {
        let result = if cancellation.is_cancelled() {
            Err(SelectionError::Cancelled)
        } else if is_match {
            selection.insert_match(case)
        } else {
            selection.record_miss(&case)
        };
        on_progress(selection.cases.len());
        if result.is_ok() && selection.cases.len() < case_count {
            return ControlFlow::Continue(());
        }
        is_finished.store(true, Relaxed);
        ControlFlow::Break(result)
    };
    let indices = (first_index..).take_while(|_| !is_finished.load(Relaxed));
    map_ordered(jobs, indices, generate_case, consume).break_value().transpose()?;
    Ok(selection.cases)
}

#[derive(Default)]
struct Selection {
    criteria: Criteria,
    cases: Vec<Case>,
    /// The size, the snake and the open cells of each of `cases`. The order of the stones does not count.
    case_keys: FxHashSet<(u8, u8, Snake, CellSet)>,
    misses: Vec<Measurement>,
    duplicate_count: usize,
}

impl Selection {
    /// Adds `case` unless it is a duplicate.
    fn insert_match(&mut self, case: Case) -> Result<(), SelectionError> {
        let snake = case.snake().iter().copied().collect();
        if self.case_keys.insert((case.rows(), case.cols(), snake, *case.open_cells())) {
            self.cases.push(case);
            self.misses.clear();
            self.duplicate_count = 0;
        } else {
            self.duplicate_count += 1;
        }
        if self.duplicate_count == MAX_DUPLICATE_COUNT {
            return Err(SelectionError::TooFewDistinct { found_count: self.cases.len() });
        }
        Ok(())
    }

    fn record_miss(&mut self, case: &Case) -> Result<(), SelectionError> {
        self.misses.push(self.criteria.measure_case(case));
        if self.misses.len() < MAX_MISS_COUNT {
            return Ok(());
        }
        let misses = std::mem::take(&mut self.misses);
        Err(SelectionError::NoMatch {
            found_count: self.cases.len(),
            criteria: self.criteria,
            misses,
        })
    }
}

impl std::error::Error for SelectionError {}

impl fmt::Display for SelectionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SelectionError::Cancelled => f.write_str("interrupted"),
            SelectionError::TooFewDistinct { found_count } => write!(
                f,
                "the search found only {} within these options; lower --cases, or widen the ranges",
                pluralize(*found_count, "distinct case")
            ),
            SelectionError::NoMatch { found_count, criteria, misses } => {
                let (found, closest) = match found_count {
                    0 => ("no case".into(), "cases"),
                    _ => (format!("only {}", pluralize(*found_count, "case")), "other cases"),
                };
                let flags = format_flags(criteria);
                let ranges = format_reached_ranges(misses);
                write!(
                    f,
                    "the search found {found} with {flags}; the closest {closest} have {ranges}"
                )
            }
        }
    }
}

/// Returns the command-line flags that select `criteria`.
fn format_flags(criteria: &Criteria) -> String {
    let answer_flag = match criteria.answer {
        AnswerCriterion::Any => None,
        AnswerCriterion::Unreachable => Some("--unreachable".into()),
        AnswerCriterion::Moves(range) => Some(format!("--moves {range}")),
    };
    let states_flag = criteria.states.map(|range| format!("--states {range}"));
    answer_flag.into_iter().chain(states_flag).join(" ")
}

/// Returns a description such as `478 to 486 moves and 12,000 states`.
fn format_reached_ranges(misses: &[Measurement]) -> String {
    let move_counts = misses.iter().filter_map(|miss| u32::try_from(miss.answer).ok());
    let has_unreachable = misses.iter().any(|miss| miss.answer == UNREACHABLE);
    let unreachable = has_unreachable.then(|| "the answer -1".to_string());
    let answers = format_range(move_counts, "move").into_iter().chain(unreachable).join(" or ");
    match format_range(misses.iter().filter_map(|miss| miss.state_count), "state") {
        Some(states) => format!("{answers}, and {states}"),
        None => answers,
    }
}

fn format_range(counts: impl Iterator<Item = u32>, unit: &str) -> Option<String> {
    let (min, max) = counts.minmax().into_option()?;
    let prefix = if min == max { String::new() } else { format_thousands(min.into()) + " to " };
    Some(prefix + &pluralize(max, unit))
}
