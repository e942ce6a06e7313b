//! Estimates how natural the code is that a mutation leaves, whichever operator made it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::fix::edit::{TextEdit, contains_span};
use crate::fix::syntax::{Code, Node, Symbol};

/// A mutation that turns wholly unfamiliar code into wholly familiar code is this many times as likely.
const FAMILIARITY_FACTOR: f64 = 8.0;
/// A mutation that uses an unused name is this many times as likely, and one that leaves a name unused
/// this many times less.
const UNUSED_NAME_FACTOR: f64 = 8.0;

pub struct Ranker<'a> {
    code: &'a Code<'a>,
    tokens: Vec<Node<'a>>,
    /// How often each sequence of three tokens occurs.
    trigram_counts: HashMap<[&'a str; 3], usize>,
}

impl<'a> Ranker<'a> {
    pub fn new(code: &'a Code<'a>) -> Ranker<'a> {
        let tokens = code.root.tokens().collect_vec();
        let trigram_counts = tokens.iter().map(|token| token.text()).array_windows().counts();
        Ranker { code, tokens, trigram_counts }
    }

    /// Returns the factor for the likelihood of the mutation with `edits`.
    pub fn compute_factor(&self, edits: &[TextEdit]) -> f64 {
        let familiarity = edits.iter().map(|edit| self.compute_familiarity_gain(edit)).sum::<f64>()
            / edits.len() as f64;
        FAMILIARITY_FACTOR.powf(familiarity)
            * UNUSED_NAME_FACTOR.powi(self.count_gained_names(edits))
    }

    /// Returns from -1 to 1 how many more of the trigrams around a replaced token occur elsewhere.
    /// Programs repeat themselves, and a bug seldom does.
    fn compute_familiarity_gain(&self, edit: &TextEdit) -> f64 {
        let index = self.tokens.partition_point(|token| token.start() < edit.span.start);
        let window = index.checked_sub(2).and_then(|start| self.tokens.get(start..index + 3));
        let is_one_token =
            split_words(&edit.new_text).eq([&*edit.new_text]) || edit.new_text.len() <= 2;
        let Some(window) = window.filter(|window| window[2].span() == edit.span && is_one_token)
        else {
            return 0.0;
        };
        let count_familiar = |middle: &str, own_count: usize| {
            let texts =
                [window[0].text(), window[1].text(), middle, window[3].text(), window[4].text()];
            texts
                .array_windows()
                .filter(|trigram| self.trigram_counts.get(*trigram) > Some(&own_count))
                .count() as f64
        };
        (count_familiar(&edit.new_text, 0) - count_familiar(window[2].text(), 1)) / 3.0
    }

    /// Returns 1 if `edits` use a name that was unused, -1 if they remove the last use of one, or else 0.
    fn count_gained_names(&self, edits: &[TextEdit]) -> i32 {
        let text = self.code.root.source_text();
        let old_words: HashSet<_> =
            edits.iter().flat_map(|edit| split_words(&text[edit.span.clone()])).collect();
        let new_words: HashSet<_> =
            edits.iter().flat_map(|edit| split_words(&edit.new_text)).collect();
        let gains_name = new_words.difference(&old_words).any(|word| {
            self.code.find_symbol(word, edits[0].span.start).is_some_and(Symbol::is_unread)
        });
        let is_removed =
            |name: Node| edits.iter().any(|edit| contains_span(&edit.span, &name.span()));
        let loses_name = old_words.difference(&new_words).any(|word| {
            let symbol = self.code.find_symbol(word, edits[0].span.start);
            symbol.is_some_and(|symbol| !symbol.is_unread() && symbol.list_reads().all(is_removed))
        });
        i32::from(gains_name) - i32::from(loses_name)
    }
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
