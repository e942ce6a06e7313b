//! Raises the likelihood of the mutations that a failure points at.

use super::Step;
use super::failure::Failure;
use super::mutation::Category::{self, *};
use super::mutation::Mutation;
use super::suite::MAX_QUICK_STATE_COUNT;
use super::syntax::Node;
use crate::diagnosis::MistakeCategory;
use crate::judge::{Verdict, get_max_state_count};
use crate::puzzle::case::Case;

/// A named mistake makes a mutation this many times as likely.
const STRONG_FACTOR: f64 = 20.0;
/// So many does a symptom of which it repairs a usual cause, or a line that a tool names.
const WEAK_FACTOR: f64 = 6.0;

/// A breadth-first search may hold this many states at once.
const MIN_QUEUE_CAPACITY: i64 = 71_181;

/// Only these can make a search fit its limits that gives the correct answers.
const RESOURCE_CATEGORIES: &[Category] = &[Narrow, Mark, Method];

/// Returns the categories that can repair a mistake of `category`.
fn get_repair_categories(category: MistakeCategory) -> &'static [Category] {
    match category {
        MistakeCategory::BodyLength => &[Bound],
        MistakeCategory::StateKey => &[Key, Mark, Bound],
        MistakeCategory::InvalidShortcut => &[Shortcut, Surplus],
        MistakeCategory::ExitTestOrder => &[Order],
        MistakeCategory::MissingStartTest => &[StartTest],
        MistakeCategory::Capacity => &[Capacity],
        MistakeCategory::IntegerOverflow => &[Widen],
        MistakeCategory::SwappedCoordinates => &[Swap],
        MistakeCategory::StaleState => &[Reset],
        MistakeCategory::OutputFormat => &[Output],
    }
}

/// Returns the categories of the usual causes of the symptoms of `failure`.
fn list_usual_categories(failure: &Failure) -> Vec<Category> {
    let symptoms = failure.symptoms;
    let mut categories = match symptoms.verdict {
        Verdict::Presentation => vec![Output],
        Verdict::OutputLimit => vec![EndOfInput],
        Verdict::RuntimeError | Verdict::UndefinedBehaviour => {
            vec![Capacity, Unset, Mark, EndOfInput]
        }
        Verdict::MemoryLimit => vec![Narrow, Mark, Key, Widen],
        Verdict::TimeLimit => vec![Mark, Key, Method, EndOfInput],
        Verdict::WrongAnswer if failure.has_wrong_line_count => vec![Output, EndOfInput],
        Verdict::WrongAnswer if failure.has_odd_error => vec![Bound],
        Verdict::WrongAnswer if symptoms.is_lost_route => vec![Alias, Method, Shortcut],
        Verdict::WrongAnswer => vec![Guard],
    };
    if symptoms.is_sequence && !symptoms.verdict.is_resource_limit() {
        categories.extend([Reset, Widen]);
    }
    if symptoms.starts_on_exit {
        categories.push(StartTest);
    } else if !symptoms.is_lost_route && failure.cases.iter().any(Case::starts_on_exit) {
        categories.push(Order);
    }
    // A program that passes every small case has few typos.
    if get_max_state_count(&failure.cases) > MAX_QUICK_STATE_COUNT {
        categories.extend([Capacity, Widen, Mark, Shortcut]);
    }
    categories
}

/// Returns whether the symptoms of `failure` all but rule out that a mutation of `category` repairs it.
fn is_ruled_out(category: Category, failure: &Failure) -> bool {
    let symptoms = failure.symptoms;
    match category {
        StartTest => !symptoms.starts_on_exit,
        Reset => !symptoms.is_sequence,
        Output => {
            symptoms.verdict != Verdict::Presentation
                && !failure.has_wrong_line_count
                && symptoms.is_lost_route
        }
        // A further test only rejects more moves.
        Guard => symptoms.is_lost_route,
        _ => symptoms.verdict == Verdict::Presentation,
    }
}

/// Returns whether `mutation` raises a capacity that a failure with `state_count` states may exceed, to one
/// that holds any queue.
fn is_state_capacity_raised(root: Node, mutation: &Mutation, state_count: u64) -> bool {
    let edit = &mutation.edits[0];
    let is_exceeded = |old: i64| (MAX_QUICK_STATE_COUNT..2 * state_count).contains(&(old as u64));
    mutation.category == Capacity
        && edit.new_text.parse().is_ok_and(|new: i64| new >= MIN_QUEUE_CAPACITY)
        && root.find_covering_node(&edit.span).evaluate_constant().is_some_and(is_exceeded)
}

/// Returns the likelihood of each of `mutations` of the tree at `root`, given `failure` of the version with `steps`.
/// They add up to 1.
pub fn compute_likelihoods(
    root: Node,
    mutations: &[Mutation],
    failure: &Failure,
    steps: &[Step],
) -> Vec<f64> {
    let repair_categories: Vec<_> =
        failure.mistake_categories.iter().copied().flat_map(get_repair_categories).collect();
    let usual_categories = list_usual_categories(failure);
    let line_ends: Vec<_> =
        root.source_text().match_indices('\n').map(|(offset, _)| offset).collect();

    let state_count = get_max_state_count(&failure.cases);

    let compute_likelihood = |mutation: &Mutation| {
        if failure.is_inefficiency && !RESOURCE_CATEGORIES.contains(&mutation.category) {
            return 0.0;
        }
        let mut line_numbers = mutation
            .edits
            .iter()
            .map(|edit| 1 + line_ends.partition_point(|end| *end < edit.span.start));
        // Each step may have moved the failure's lines by one.
        let is_located = line_numbers.any(|number| {
            failure.line_numbers.iter().any(|other| number.abs_diff(*other) <= steps.len())
        });
        let is_repeated =
            steps.iter().any(|step| step.edits[0].new_text == mutation.edits[0].new_text);
        let hints = [
            (is_state_capacity_raised(root, mutation, state_count), STRONG_FACTOR),
            (repair_categories.contains(&&mutation.category), STRONG_FACTOR),
            (is_located, WEAK_FACTOR),
            (usual_categories.contains(&mutation.category), WEAK_FACTOR),
            (is_repeated, WEAK_FACTOR),
            (is_ruled_out(mutation.category, failure), 1.0 / WEAK_FACTOR),
        ];
        mutation.likelihood
            * hints
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, factor)| factor)
                .product::<f64>()
    };
    let likelihoods: Vec<_> = mutations.iter().map(compute_likelihood).collect();
    let total = likelihoods.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    likelihoods.iter().map(|likelihood| likelihood / total).collect()
}
