//! Operators that add to, remove from or reorder one expression.

use itertools::Itertools;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node, are_axis_partners};

const ARITHMETIC_OPERATORS: [&str; 11] = ["+", "-", "*", "/", "//", "%", "<<", ">>", "&", "|", "^"];

fn is_arithmetic(node: &Node) -> bool {
    node.has_kind(Kind::Binary)
        && ARITHMETIC_OPERATORS.contains(&node.operator())
        && !node.is_stream_operation()
}

/// Returns how often a value in the location of `node` is off by one, relative to other locations.
fn get_offset_weight(node: Node) -> Option<f64> {
    let parent = node.parent()?;
    let is_printed_or_range =
        || parent.parent().is_some_and(|call| call.is_call_of(&["range", "printf"]));
    match parent.kind() {
        Kind::Binary if parent.is_comparison() => Some(2.0),
        Kind::Binary if parent.is_stream_operation() && parent.operator() == ">>" => None,
        Kind::Binary if parent.is_logical() || ["+", "-"].contains(&parent.operator()) => None,
        Kind::Arguments if is_printed_or_range() => Some(2.0),
        Kind::Return | Kind::Slice => Some(2.0),
        Kind::Binary | Kind::Index | Kind::Arguments | Kind::Tuple | Kind::List => Some(0.5),
        _ => ["right", "value", "size", "expression"].contains(&node.field_name()).then_some(1.0),
    }
}

pub fn add_offset(code: &Code) -> Vec<Proposal> {
    let is_number = |node: &Node| {
        let symbol = code.resolve_name(node.get_root_name());
        let is_aggregate = node.has_kind(Kind::Identifier)
            && symbol.is_some_and(|symbol| {
                symbol.count_dimensions() > 0
                    || symbol.uses.iter().any(|name| name.get_access().is_some())
            });
        let is_target = node.field_name() == "left" && !node.has_parent(Kind::Binary);
        symbol.is_some() && !is_aggregate && !is_target
    };
    let is_value = |node: &Node| {
        (node.is_operand() || node.has_kind(Kind::Call)) && is_number(node)
            || is_arithmetic(node) && node.operator() == "*"
    };
    let mut proposals = Vec::new();
    for value in code.root.descendants().filter(is_value) {
        let (Some(weight), Some(parent)) = (get_offset_weight(value), value.parent()) else {
            continue;
        };
        for sign in ["+", "-"] {
            let sum = format!("{}{}1", value.text(), parent.format_operator(sign));
            let text = if is_arithmetic(&parent) { format!("({sum})") } else { sum };
            proposals.push(Proposal::new(weight, value.replace_with(text)));
        }
    }
    proposals
}

/// Returns the proposals that replace a binary expression with one operand. `get_weight` takes the
/// expression and the other operand.
fn remove_operands(code: &Code, get_weight: impl Fn(Node, Node) -> Option<f64>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for binary in code.find_all(Kind::Binary) {
        let [left, right] = binary.operands()[..] else { continue };
        for (kept, removed) in [(left, right), (right, left)] {
            if let Some(weight) =
                get_weight(binary, removed).filter(|_| kept.evaluate_constant().is_none())
            {
                let parentheses = binary
                    .get_parent_if(Kind::Parenthesized)
                    .filter(|node| kept.is_operand() && node.has_parent(Kind::Binary));
                proposals.push(Proposal::new(
                    weight,
                    parentheses.unwrap_or(binary).replace_with(kept.text()),
                ));
            }
        }
    }
    proposals
}

fn is_offset(binary: Node, operand: Node) -> bool {
    ["+", "-"].contains(&binary.operator()) && operand.evaluate_constant() == Some(1)
}

pub fn remove_offset(code: &Code) -> Vec<Proposal> {
    remove_operands(code, |binary, removed| is_offset(binary, removed).then_some(1.0))
}

/// Removes a term or a factor.
pub fn remove_operand(code: &Code) -> Vec<Proposal> {
    remove_operands(code, |binary, removed| {
        (is_arithmetic(&binary) && !is_offset(binary, removed)).then_some(1.0)
    })
}

pub fn remove_clause(code: &Code) -> Vec<Proposal> {
    remove_operands(code, |binary, removed| {
        binary.is_logical().then_some(if removed.is_logical() { 0.2 } else { 1.0 })
    })
}

/// Swaps two adjacent indices, arguments, elements or operands.
pub fn swap_operands(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for node in code.root.descendants() {
        let operands = match node.kind() {
            Kind::Arguments | Kind::Tuple | Kind::List => node.operands(),
            Kind::Binary
                if is_arithmetic(&node)
                    && !["+", "*", "&", "|", "^"].contains(&node.operator()) =>
            {
                node.operands()
            }
            Kind::Conditional => node
                .operands()
                .into_iter()
                .filter(|operand| operand.field_name() != "condition")
                .collect(),
            Kind::Index => [node.get_base(), Some(node)]
                .into_iter()
                .flatten()
                .filter(|index| index.has_kind(Kind::Index))
                .filter_map(|index| index.operands().pop())
                .collect(),
            _ => continue,
        };
        for [first, second] in operands.into_iter().array_windows() {
            if !first.has_kind(Kind::String) && !second.has_kind(Kind::String) {
                // The repair of `a[y][x]` is likelier than the opposite change.
                let weight =
                    if are_axis_partners(second.text(), first.text()) { 10.0 } else { 1.0 };
                let edits =
                    vec![first.replace_with(second.text()), second.replace_with(first.text())];
                proposals.push(Proposal { weight, edits });
            }
        }
    }
    proposals
}

pub fn toggle_negation(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for node in code.root.descendants() {
        let is_clause = node.parent().is_some_and(Node::is_logical)
            || node.ancestors().take(3).any(|parent| parent.get_condition() == Some(node));
        if node.has_kind(Kind::Unary) && node.evaluate_constant().is_none() {
            proposals.extend(
                node.operands()
                    .pop()
                    .map(|operand| Proposal::new(1.0, node.replace_with(operand.text()))),
            );
        } else if is_clause
            && (node.is_operand() || matches!(node.kind(), Kind::Call | Kind::Parenthesized))
        {
            proposals
                .push(Proposal::new(1.0, node.prepend_text(node.select_spelling("!", "not "))));
        }
    }
    proposals
}

/// Exchanges `a++` and `++a` where the value is used, and adds a missing increment to an index.
pub fn move_increment(code: &Code) -> Vec<Proposal> {
    let is_used = |update: &Node| {
        !update.has_parent(Kind::ExpressionStatement) && !update.has_parent(Kind::Loop)
    };
    let mut proposals = Vec::new();
    for update in code.find_all(Kind::Update).filter(is_used) {
        let text = update.children().collect_vec().into_iter().rev().map(Node::text).join("");
        proposals.push(Proposal::new(1.0, update.replace_with(text)));
        proposals.extend(
            update
                .operands()
                .pop()
                .map(|operand| Proposal::new(0.3, update.replace_with(operand.text()))),
        );
    }
    // A counter that nothing changes, such as the case number or the head of a queue.
    let is_changed = |name: &Node| {
        name.parent().is_some_and(|parent| {
            parent.has_kind(Kind::Update)
                || parent.grammar_kind() == "pointer_expression"
                || parent.is_stream_operation() && parent.operator() == ">>"
        })
    };
    for counter in code.symbols.iter().filter(|symbol| {
        symbol.get_type_class() == Some(("int", 0)) && !symbol.uses.iter().any(is_changed)
    }) {
        let is_counted = |name: &Node| {
            name.find_loop().is_some_and(|node| !node.contains(counter.name))
                && !name.parent().is_some_and(Node::is_comparison)
        };
        for name in counter.list_reads().filter(is_counted) {
            proposals.push(Proposal::new(0.2, name.append_text("++")));
            proposals.push(Proposal::new(0.2, name.prepend_text("++")));
        }
    }
    proposals
}

/// Makes an operator bind tighter than its neighbour, as in `a & (b == 0)` to `(a & b) == 0`.
pub fn add_parentheses(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for outer in code.find_all(Kind::Binary).filter(|node| !node.is_stream_operation()) {
        let [left, right] = outer.operands()[..] else { continue };
        let is_regrouped = |inner: Node| {
            inner.has_kind(Kind::Binary)
                && (outer.is_logical() == inner.is_logical())
                && inner.operator() != outer.operator()
                && !outer.is_comparison()
        };
        let from_left =
            left.operands().pop().filter(|_| is_regrouped(left)).map(|first| (first, right));
        let from_right =
            right.operands().first().filter(|_| is_regrouped(right)).map(|last| (left, *last));
        for (first, last) in from_left.into_iter().chain(from_right) {
            proposals.push(Proposal {
                weight: 1.0,
                edits: vec![first.prepend_text("("), last.append_text(")")],
            });
        }
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_repairs;
    use super::*;
    use crate::toolchain::Language::*;

    #[test]
    fn offset_is_added_with_the_needed_parentheses() {
        assert_repairs(add_offset, C, "int L; int f() { return 1 << 2 * «L¦(L - 1)»; }");
        assert_repairs(add_offset, Python, "n = 1\nfor i in range(«n¦n + 1»): f()\n");
    }

    #[test]
    fn offset_is_removed_with_its_parentheses() {
        assert_repairs(remove_offset, C, "int f() { return 2 * «(L - 1)¦L»; }");
    }

    #[test]
    fn term_is_removed() {
        assert_repairs(remove_operand, C, "int f = g« + h¦»;");
    }

    #[test]
    fn clause_is_removed() {
        assert_repairs(remove_clause, Python, "if a« and b¦» and c: f()\n");
    }

    #[test]
    fn indices_and_elements_are_swapped() {
        assert_repairs(swap_operands, Cpp, "void f() { a[«y][x¦x][y»][s] = 1; }");
        assert_repairs(swap_operands, Python, "s.add((«c, r¦r, c»))\n");
    }

    #[test]
    fn negation_is_added_or_removed() {
        assert_repairs(toggle_negation, C, "void f() { if («¦!»a[x]) g(); }");
        assert_repairs(toggle_negation, Python, "if «not ¦»a: f()\n");
    }

    #[test]
    fn increment_is_moved_or_added() {
        assert_repairs(move_increment, C, "void f() { g(«k++¦++k»); }");
        assert_repairs(move_increment, C, "void f() { int k = 1; for (;;) g(k«¦++»); }");
    }

    #[test]
    fn parentheses_are_added() {
        assert_repairs(add_parentheses, C, "int a = «¦(»s << 2«¦)» + d;");
        assert_repairs(add_parentheses, C, "int a = «¦(»d + 2«¦)» % 4;");
    }
}
