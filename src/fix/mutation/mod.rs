//! Lists the mutations of a source, each with an estimate of how likely it is to be the repair. Nothing
//! here runs a program.

mod clauses;
mod declarations;
mod expressions;
mod lists;
mod marks;
mod names;
mod operators;
mod output;
mod predicates;
mod ranking;
mod repetition;
mod resets;
mod start_test;
mod statements;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tokens;

use itertools::Itertools;

pub use self::operators::Category;
use self::operators::OPERATORS;
use self::ranking::Ranker;
use super::edit::TextEdit;
use super::syntax::Code;
use crate::util::cancellation::CancellationToken;

/// Several times what a solver of 100 lines has, and more than the default time can try.
const MAX_MUTATION_COUNT: usize = 30_000;

/// Edits that belong together.
#[derive(Clone, Debug)]
pub struct Mutation {
    pub category: Category,
    pub edits: Vec<TextEdit>,
    /// A rough probability that the mutation repairs a program with one bug.
    pub likelihood: f64,
}

/// The edits of a mutation, and its weight among those of its operator.
struct Proposal {
    weight: f64,
    edits: Vec<TextEdit>,
}

impl Proposal {
    fn new(weight: f64, edit: TextEdit) -> Proposal {
        Proposal { weight, edits: vec![edit] }
    }
}

/// Returns the mutations of `code`, the likeliest first. On `cancellation` the list is incomplete.
pub fn list_mutations(code: &Code, cancellation: CancellationToken) -> Vec<Mutation> {
    let text = code.root.source_text();
    let ranker = Ranker::new(code);
    let mut mutations = Vec::new();
    let operators =
        OPERATORS.iter().filter(|operator| operator.languages.contains(&code.root.language()));
    for operator in operators.take_while(|_| !cancellation.is_cancelled()) {
        let mut proposals = (operator.propose)(code);
        for Proposal { edits, .. } in &mut proposals {
            edits.retain(|edit| text[edit.span.clone()] != edit.new_text);
        }
        proposals.retain(|proposal| is_applicable(&proposal.edits));
        let total_weight: f64 = proposals.iter().map(|proposal| proposal.weight).sum();
        mutations.extend(proposals.into_iter().map(|Proposal { weight, edits }| Mutation {
            category: operator.category,
            likelihood: operator.share * weight / total_weight * ranker.compute_factor(&edits),
            edits,
        }));
    }
    sort_by_likelihood(&mut mutations);
    mutations.truncate(MAX_MUTATION_COUNT);
    mutations.extend(repetition::repeat_mutations(code, &mutations));
    sort_by_likelihood(&mut mutations);
    mutations.into_iter().unique_by(|mutation| mutation.edits.clone()).collect()
}

fn sort_by_likelihood(mutations: &mut [Mutation]) {
    mutations.sort_by(|first, second| second.likelihood.total_cmp(&first.likelihood));
}

fn is_applicable(edits: &[TextEdit]) -> bool {
    !edits.is_empty()
        && !edits.iter().array_combinations().any(|[first, second]| first.overlaps_with(second))
}
