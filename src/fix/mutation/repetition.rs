//! Makes the same change in several locations, for a mistake that was copied.

use itertools::Itertools;

use super::{Category, Mutation, is_applicable, sort_by_likelihood};
use crate::fix::edit::TextEdit;
use crate::fix::syntax::{Code, Node, are_axis_partners};

/// A location is paired with this many that follow it, and with as many of its copies.
const MAX_PARTNER_COUNT: usize = 3;
/// A change that fits more locations is repeated only in the likeliest.
const MAX_LOCATION_COUNT: usize = 100;
const MAX_MUTATION_COUNT: usize = 1000;
/// The likelihood of a pair in unrelated locations, relative to one of its halves.
const PAIR_FACTOR: f64 = 0.015;
/// Each sign that two locations are copies of each other makes their pair this many times as likely.
const SIMILARITY_FACTOR: f64 = 3.0;
/// Two locations that are at most this many bytes apart are likely to be for the two axes.
const NEAR_DISTANCE: usize = 80;

/// A mutation, and the code around its first edit.
struct Occurrence<'a> {
    mutation: &'a Mutation,
    offset: usize,
    /// What the first edit replaces.
    old_text: &'a str,
    /// The texts of the enclosing expression, and of the tokens before and after the edit.
    context: [&'a str; 3],
}

impl Occurrence<'_> {
    fn count_similarities(&self, other: &Occurrence) -> i32 {
        let equal_count =
            self.context.iter().zip(other.context).filter(|(own, other)| *own == other).count();
        equal_count as i32
            + i32::from(self.offset.abs_diff(other.offset) <= NEAR_DISTANCE)
            + i32::from(
                are_axis_partners(self.context[0], other.context[0])
                    || are_axis_partners(self.old_text, other.old_text),
            )
    }
}

/// Returns the old and the new text of `edit`, without their common start and spaces.
fn describe_change(text: &str, edit: &TextEdit) -> [String; 2] {
    let old_text = &text[edit.span.clone()];
    let is_extended = edit.new_text.starts_with(old_text) || old_text.starts_with(&edit.new_text);
    let is_word = |text: &str| text.chars().all(char::is_alphanumeric);
    let common_length = if is_extended && !(is_word(old_text) && is_word(&edit.new_text)) {
        old_text.len().min(edit.new_text.len())
    } else {
        0
    };
    [old_text, &edit.new_text].map(|text| text[common_length..].replace(' ', ""))
}

fn combine_occurrences(occurrences: &[&Occurrence], factor: f64) -> Mutation {
    let likelihoods = occurrences.iter().map(|occurrence| occurrence.mutation.likelihood.ln());
    Mutation {
        category: occurrences[0].mutation.category,
        edits: occurrences
            .iter()
            .flat_map(|occurrence| occurrence.mutation.edits.clone())
            .collect(),
        likelihood: factor * (likelihoods.sum::<f64>() / occurrences.len() as f64).exp(),
    }
}

/// Returns the likeliest combinations of those `mutations` that make the same change.
pub fn repeat_mutations(code: &Code, mutations: &[Mutation]) -> Vec<Mutation> {
    let text = code.root.source_text();
    let tokens = code.root.tokens().collect_vec();
    let get_token_text = |index: usize| tokens.get(index).map_or("", |token| token.text());
    let create_occurrence = |mutation| {
        let Mutation { edits, .. }: &Mutation = mutation;
        let span = &edits[0].span;
        let expression = code.root.find_covering_node(span).parent().map_or("", Node::text);
        let before = get_token_text(
            tokens.partition_point(|token| token.start() < span.start).wrapping_sub(1),
        );
        let after = get_token_text(tokens.partition_point(|token| token.start() < span.end));
        Occurrence {
            mutation,
            offset: span.start,
            old_text: &text[span.clone()],
            context: [expression, before, after],
        }
    };
    let is_repeatable = |mutation: &&Mutation| {
        !matches!(mutation.category, Category::Order | Category::StartTest | Category::Reset)
    };
    let groups = mutations.iter().filter(is_repeatable).into_group_map_by(|mutation| {
        // Two swaps are the same change, whatever they swap.
        let edits = mutation.edits.iter().filter(|_| mutation.category != Category::Swap);
        edits.map(|edit| describe_change(text, edit)).collect_vec()
    });

    let mut combinations = Vec::new();
    for (_, group) in groups
        .into_iter()
        .filter(|(_, group)| group.len() > 1)
        .sorted_by(|first, second| first.0.cmp(&second.0))
    {
        let occurrences = group
            .into_iter()
            .unique_by(|mutation| &mutation.edits)
            .take(MAX_LOCATION_COUNT)
            .map(create_occurrence)
            .sorted_by_key(|occurrence| occurrence.offset)
            .collect_vec();
        let list_pairs = |(index, first)| {
            let later = occurrences[index + 1usize..].iter();
            let copies = later
                .clone()
                .skip(MAX_PARTNER_COUNT)
                .filter(move |other| other.count_similarities(first) >= 2);
            later
                .take(MAX_PARTNER_COUNT)
                .chain(copies.take(MAX_PARTNER_COUNT))
                .map(move |second| (first, second))
        };
        for (first, second) in occurrences.iter().enumerate().flat_map(list_pairs) {
            combinations.push(combine_occurrences(
                &[first, second],
                PAIR_FACTOR * SIMILARITY_FACTOR.powi(first.count_similarities(second)),
            ));
        }
        // All copies of one expression, and all uses of one constant or type.
        let is_declarative = matches!(
            occurrences[0].mutation.category,
            Category::Capacity
                | Category::Widen
                | Category::Narrow
                | Category::Alias
                | Category::Output
        );
        for occurrence in &occurrences {
            let copies = occurrences
                .iter()
                .filter(|other| is_declarative || other.context[1..] == occurrence.context[1..])
                .collect_vec();
            if copies.len() > 1 && std::ptr::eq(copies[0], occurrence) {
                combinations.push(combine_occurrences(&copies, 1.0 / SIMILARITY_FACTOR));
            }
        }
    }
    combinations.retain(|mutation| is_applicable(&mutation.edits));
    sort_by_likelihood(&mut combinations);
    combinations.truncate(MAX_MUTATION_COUNT);
    combinations
}
