//! Operators on the slices and the copies of lists.

use itertools::Itertools;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node};
use crate::toolchain::Language;

/// Adds, removes or shifts a slice that drops one end of a sequence.
pub fn change_slice(code: &Code) -> Vec<Proposal> {
    const SLICES: [&str; 2] = ["[:-1]", "[1:]"];
    let mut proposals = Vec::new();
    for index in code.find_all(Kind::Slice).filter_map(|slice| slice.get_parent_if(Kind::Index)) {
        let base = index.get_base().map_or("", Node::text);
        for slice in ["", SLICES[0], SLICES[1]] {
            proposals.push(Proposal::new(1.0, index.replace_with(format!("{base}{slice}"))));
        }
    }
    let sequences = code.symbols.iter().filter(|symbol| symbol.count_dimensions() > 0);
    for name in sequences.flat_map(|symbol| symbol.list_reads()).filter(|name| name.is_operand()) {
        proposals.extend(SLICES.map(|slice| Proposal::new(0.2, name.append_text(slice))));
    }
    proposals
}

/// Returns the row and the count of `[row] * count`, if the row is or may be a list.
fn split_repeated_rows(node: Node) -> Option<(Node, Node)> {
    let [left, right] = node.operands()[..] else { return None };
    let (list, count) = if left.has_kind(Kind::List) { (left, right) } else { (right, left) };
    let [row] = list.operands()[..] else { return None };
    let may_be_list =
        !matches!(row.kind(), Kind::Number | Kind::Token | Kind::Unary | Kind::String)
            && row.text() != "None";
    (node.operator() == "*" && list.has_kind(Kind::List) && may_be_list).then_some((row, count))
}

/// Returns `node` as an expression that creates a new list at every level.
fn format_fresh_list(node: Node) -> String {
    let Some((row, count)) = split_repeated_rows(node) else {
        return format!("{}{}", node.text(), if node.is_operand() { "[:]" } else { "" });
    };
    let count = if count.has_kind(Kind::Parenthesized) {
        count.text().into()
    } else {
        format!("({})", count.text())
    };
    format!("[{} for _ in range{count}]", format_fresh_list(row))
}

pub fn copy_aliased_list(code: &Code) -> Vec<Proposal> {
    let is_python = code.root.language() == Language::Python;
    let repeated_rows = code
        .find_all(Kind::Binary)
        .filter(|node| is_python && split_repeated_rows(*node).is_some());
    let mut proposals = repeated_rows
        .map(|node| Proposal::new(5.0, node.replace_with(format_fresh_list(node))))
        .collect_vec();
    for value in code.root.descendants().filter(|node| node.is_operand()) {
        let is_stored = ["right", "value", "body"].contains(&value.field_name())
            && !value.has_parent(Kind::Binary)
            || value.has_parent(Kind::Arguments)
            || value.has_parent(Kind::Tuple);
        if is_stored && code.resolve_name(value.get_root_name()).is_some() {
            let weight = if value.has_parent(Kind::Assignment) { 1.0 } else { 0.1 };
            proposals.push(Proposal::new(
                weight,
                value.append_text(value.select_spelling(".clone()", ".copy()")),
            ));
        }
    }
    // `a = b = []` binds both names to one list.
    for inner in code
        .find_all(Kind::Assignment)
        .filter(|node| is_python && node.has_parent(Kind::Assignment))
    {
        if let (Some(value), Some(statement)) = (inner.get_field("right"), inner.find_statement()) {
            let edits =
                vec![inner.replace_with(value.text()), statement.insert_after(inner.text())];
            proposals.push(Proposal { weight: 2.0, edits });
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
    fn slice_is_removed() {
        assert_repairs(change_slice, Python, "a = head in snake«[:-1]¦»\n");
    }

    #[test]
    fn aliased_list_is_copied() {
        assert_repairs(
            copy_aliased_list,
            Python,
            "a = «[[[0] * k] * m] * (n + 1)¦[[[0] * k for _ in range(m)] for _ in range(n + 1)]»\n",
        );
        assert_repairs(copy_aliased_list, Python, "a = []\nb = a«¦.copy()»\n");
        assert_repairs(copy_aliased_list, Python, "a = «b = []¦[]\nb = []»\n");
        assert_repairs(
            copy_aliased_list,
            Java,
            "class A { void f(int[] a) { int[] b = a«¦.clone()»; } }",
        );
    }
}
