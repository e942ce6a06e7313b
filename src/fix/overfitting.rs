//! Recognizes patches that pass the tests without repairing the cause.

use super::Step;
use super::edit::{TextEdit, contains_span};
use super::mutation::Category;
use super::syntax::{Code, Kind, Node};

use crate::toolchain::Language;

const HEAP_NAMES: [&str; 7] =
    ["priority_queue", "push_heap", "heappush", "PriorityQueue", "BinaryHeap", "sort", "sorted"];
/// A larger modulus is the size of a table, and not that of a row or of the four moves.
const MAX_SMALL_MODULUS: i64 = 32;

/// Returns whether `step` may only have made a lost route rare: by moving a limit, or by changing a
/// heuristic, a tie-break or a hash. Almost any such change loses other routes than before.
pub fn is_distrusted(code: &Code, step: &Step) -> bool {
    use Category::*;
    // No such cause loses routes on many small boards.
    if step.is_common
        || !step.symptoms.is_lost_route
        || matches!(step.category, Alias | EndOfInput | Output | Reset | StartTest | Widen)
    {
        return false;
    }
    let nodes = step.edits.iter().map(|edit| code.root.find_covering_node(&edit.span));
    let is_compared = |node: Node| {
        node.ancestors()
            .take(3)
            .any(|node| node.is_comparison() && !["==", "!="].contains(&node.operator()))
    };
    let is_limit = |node: Node| {
        let definition = node.ancestors().take(3).find(|node| {
            node.has_kind(Kind::Macro)
                || node.grammar_kind().ends_with("declarator")
                || node.has_kind(Kind::Assignment)
        });
        let constant =
            definition.and_then(|node| code.resolve_name(node.find_all(Kind::Identifier).next()?));
        node.evaluate_constant().is_some_and(|value| value > 1)
            && (is_compared(node)
                || constant
                    .is_some_and(|constant| constant.uses.iter().any(|name| is_compared(*name))))
    };
    // The test of a move decides which states exist, and not their order or their slots.
    let is_move_test = |node: Node| {
        let branch = node.find_ancestor(Kind::If).filter(|branch| branch.find_loop().is_some());
        branch
            .and_then(Node::get_condition)
            .is_some_and(|condition| condition.contains(node) && condition.is_logical())
    };
    nodes.clone().any(is_limit)
        || has_heuristic_or_hash(code)
            && !nodes.clone().all(|node| is_move_test(node) || node.field_name() == "size")
}

fn has_heuristic_or_hash(code: &Code) -> bool {
    let is_table_size = |modulus: Node| match modulus.evaluate_constant() {
        Some(value) => value > MAX_SMALL_MODULUS,
        // A constant is defined outside the functions and never assigned, unlike the column count.
        None => code.resolve_name(modulus).is_none_or(|symbol| {
            symbol.name.find_ancestor(Kind::Function).is_none()
                && symbol.name.parent().is_some_and(|node| node.has_descendant(Kind::Number))
        }),
    };
    let has_modulus =
        code.root.descendants().filter(|node| ["%", "%="].contains(&node.operator())).any(|node| {
            // `(tail + 1) % SIZE` is a ring buffer.
            let is_increment = node.has_descendant(Kind::Update)
                || node
                    .operands()
                    .first()
                    .is_some_and(|left| left.text().replace(' ', "").ends_with("+1)"));
            node.operands().pop().is_some_and(is_table_size)
                && !node.has_descendant(Kind::String)
                && !is_increment
        });
    let is_multiplier = |number: Node| {
        number.evaluate_constant().is_some_and(|value| value > MAX_SMALL_MODULUS && value % 2 == 1)
    };
    let has_hash = code.find_all(Kind::Number).any(|number| {
        is_multiplier(number)
            && number.parent().is_some_and(|node| ["*", "*="].contains(&node.operator()))
    });
    code.root.has_token(&HEAP_NAMES) || has_modulus || has_hash
}

/// If `edits` change the condition of an `if`, returns an edit that makes its branch fail. If the tests
/// pass with that too, `edits` only disable the branch.
pub fn create_dead_branch_probe(code: &Code, edits: &[TextEdit]) -> Option<TextEdit> {
    let span = &edits.first()?.span;
    let branch = code.root.find_covering_node(span).find_ancestor(Kind::If)?;
    let condition = branch.get_condition()?;
    let is_in_condition =
        |edit: &TextEdit| !edit.span.is_empty() && contains_span(&condition.span(), &edit.span);
    let failure = match branch.language() {
        Language::C | Language::Cpp => "__builtin_trap();",
        Language::Java => "System.exit(1);",
        Language::Python => "raise SystemExit(1)",
        Language::Rust => "std::process::exit(1);",
    };
    branch.get_body().filter(|_| edits.iter().all(is_in_condition))?.insert_at_start(failure)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::syntax::SyntaxTree;

    #[test]
    fn heaps_and_large_moduli_are_recognized() {
        for (source, expected) in [
            ("priority_queue<S> q;", true),
            ("void f() { seen[key % 1500007] = 1; }", true),
            ("#define P 999983\nvoid f() { seen[key % P] = 1; }", true),
            ("int f() { return key * 2654435761u >> 12; }", true),
            ("#define P 9999\nvoid f() { tail = (tail + 1) % P; }", false),
            ("int m; void f() { g((d + 2) % 4, cell % m); }", false),
        ] {
            let tree = SyntaxTree::parse(source, Language::Cpp);
            assert_eq!(has_heuristic_or_hash(&Code::new(tree.get_root())), expected, "{source}");
        }
    }
}
