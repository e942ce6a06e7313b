//! Assertions on the mutants that an operator proposes.

use super::{Proposal, is_applicable};
use crate::fix::edit::apply_edits;
use crate::fix::syntax::{Code, SyntaxTree};
use crate::toolchain::Language;
use crate::util::pattern::get_regex;

type Propose = fn(&Code) -> Vec<Proposal>;

pub fn list_mutants(propose: Propose, language: Language, source: &str) -> Vec<String> {
    let tree = SyntaxTree::parse(source, language);
    let proposals = propose(&Code::new(tree.get_root()));
    proposals
        .iter()
        .filter(|proposal| proposal.edits.is_empty() || is_applicable(&proposal.edits))
        .map(|proposal| apply_edits(source, 0..source.len(), &proposal.edits))
        .collect()
}

/// Asserts that one mutant repairs `template`, in which `«bug¦repair»` marks each difference.
#[track_caller]
pub fn assert_repairs(propose: Propose, language: Language, template: &str) {
    let regex = get_regex("(?s)«(.*?)¦(.*?)»");
    let [source, expected] =
        ["$1", "$2"].map(|side| regex.replace_all(template, side).into_owned());
    assert_ne!(source, expected, "the template marks no difference");
    let mutants = list_mutants(propose, language, &source);
    assert!(mutants.contains(&expected), "{expected}\nis not among\n{}", mutants.join("\n"));
}
