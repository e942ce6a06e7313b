//! Operators that clear the state which one case leaves to the next.

use itertools::Itertools;

use super::Proposal;
use crate::fix::edit::TextEdit;
use crate::fix::syntax::{Code, Kind, Node, Symbol};
use crate::toolchain::Language;

#[rustfmt::skip]
const CONTAINER_METHODS: [&str; 11] = [
    "insert", "add", "append", "push_back", "emplace_back", "emplace", "put", "set", "offer", "count", "find",
];

/// Returns the value that the declaration of `symbol` gives it.
fn get_initial_value<'a>(symbol: &Symbol<'a>) -> Option<Node<'a>> {
    let declarator = symbol.name.parent()?;
    declarator
        .get_field("value")
        .or_else(|| declarator.get_field("right"))
        .filter(|_| !declarator.has_kind(Kind::Loop))
}

/// Returns the weight and the text of each statement that may reset `symbol`.
fn list_resets(symbol: &Symbol) -> Vec<(f64, String)> {
    let name = symbol.name.text();
    let language = symbol.name.language();
    let is_written = symbol.is_written();
    let is_bitset = symbol.type_node.is_some_and(|node| node.has_token(&["bitset"]));
    let is_container = symbol.has_method_call(&CONTAINER_METHODS)
        || is_written && symbol.count_dimensions() > 0
        || language == Language::Python
            && symbol.uses.iter().any(|name| name.has_parent(Kind::Arguments));
    let mut resets = Vec::new();
    if language.is_c_family() && symbol.rank > 0 {
        for (weight, value) in
            [(3.0, "0"), (1.0, "-1"), (0.3, "0x3f")].into_iter().filter(|_| is_written)
        {
            resets.push((weight, format!("memset({name}, {value}, sizeof({name}))")));
        }
    } else if language == Language::Cpp && symbol.has_method_call(&["pop"]) {
        resets.push((3.0, format!("while (!{name}.empty()) {name}.pop()")));
    } else if is_bitset {
        resets.push((2.0, format!("{name}.reset()")));
    } else if is_container {
        resets.push((2.0, format!("{name}.clear()")));
    }
    match get_initial_value(symbol).filter(|value| !value.text().contains('\n')) {
        Some(value) if language == Language::Python => {
            resets.push((2.0, format!("{name} = {}", value.text())));
            if symbol.count_dimensions() > 0 {
                resets.push((1.0, format!("{name}[:] = {}", value.text())));
            }
        }
        Some(value) if is_written && !value.has_kind(Kind::List) => {
            resets.push((1.0, format!("{name} = {}", value.text())))
        }
        None if is_written && symbol.get_type_class() == Some(("int", 0)) => {
            resets.extend([(1.0, format!("{name} = 0")), (0.3, format!("{name} = -1"))]);
        }
        _ => {}
    }
    resets
}

/// Returns the edit that declares `memset`, unless the source has a header for it.
fn include_string_header(code: &Code) -> Option<TextEdit> {
    let mut includes =
        code.root.descendants().filter(|node| node.grammar_kind() == "preproc_include");
    let is_declared = code.root.has_token(&["memset"])
        || includes.clone().any(|node| {
            ["string.h", "cstring", "stdc++"].iter().any(|name| node.text().contains(name))
        });
    let first = includes.next().filter(|_| !is_declared)?;
    let line_ending = first.get_line_ending();
    Some(TextEdit::new(first.start()..first.start(), format!("#include <string.h>{line_ending}")))
}

/// Resets a variable at the start of each case, or of the function that it is static in or used by.
pub fn insert_reset(code: &Code) -> Vec<Proposal> {
    let header_edit = include_string_header(code);
    let case_bodies = code.list_case_loops().into_iter().filter_map(Node::get_body).collect_vec();
    let mut proposals = Vec::new();
    for symbol in code.symbols.iter().filter(|symbol| !symbol.is_function) {
        let outer_bodies = case_bodies
            .iter()
            .filter(|body| symbol.scope.contains(&body.start()) && !body.contains(symbol.name));
        let mut anchors =
            outer_bodies.filter_map(|body| body.list_statements().first().copied()).collect_vec();
        let declaration = symbol
            .name
            .find_statement()
            .filter(|node| node.has_token(&["static"]) || symbol.rank > 0);
        if anchors.is_empty() {
            let statements =
                declaration.and_then(Node::parent).map(Node::operands).unwrap_or_default();
            anchors.extend(statements.into_iter().find(|statement| {
                statement.start() > symbol.name.end() && !statement.has_kind(Kind::Declaration)
            }));
        }
        // A variable that is out of scope in the loop over the cases is reset where it is first used.
        let function = symbol.uses.first().and_then(|name| name.find_ancestor(Kind::Function));
        let function_body = function
            .filter(|node| anchors.is_empty() && !node.contains(symbol.name))
            .and_then(Node::get_body);
        anchors.extend(function_body.and_then(|body| body.list_statements().first().copied()));
        for (anchor, (weight, reset)) in anchors.into_iter().cartesian_product(list_resets(symbol))
        {
            let mut edits = vec![anchor.insert_before(&anchor.format_statement(&reset))];
            edits.extend(header_edit.clone().filter(|_| reset.starts_with("memset")));
            proposals.push(Proposal { weight, edits });
        }
    }
    proposals
}

/// Corrects the size that `memset` is given.
pub fn clear_whole_array(code: &Code) -> Vec<Proposal> {
    let calls = code.find_all(Kind::Call).filter(|call| call.is_call_of(&["memset", "memcpy"]));
    let propose = |call: Node| {
        let [array, _, size] = call.list_arguments()[..] else { return None };
        Some(Proposal::new(1.0, size.replace_with(format!("sizeof({})", array.text()))))
    };
    calls.filter_map(propose).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_repairs;
    use super::*;
    use crate::toolchain::Language::*;

    #[test]
    fn array_is_cleared_with_its_header() {
        let source = "«¦#include <string.h>\n»#include <stdio.h>\nchar a[9];\n\
            int main() { while (f()) { «¦memset(a, 0, sizeof(a)); »a[1] = 1; } }";
        assert_repairs(insert_reset, C, source);
    }

    #[test]
    fn container_and_counter_are_reset() {
        assert_repairs(
            insert_reset,
            Cpp,
            "queue<int> q; int main() { while (f()) { «¦while (!q.empty()) q.pop(); »q.pop(); } }",
        );
        assert_repairs(insert_reset, C, "int t; int main() { while (f()) { «¦t = 0; »t++; } }");
        assert_repairs(insert_reset, Python, "s = set()\nwhile f():\n\t«¦s.clear()\n\t»s.add(1)\n");
    }

    #[test]
    fn static_array_is_cleared_in_its_function() {
        assert_repairs(
            insert_reset,
            C,
            "void f() { static char a[9]; «¦memset(a, 0, sizeof(a)); »a[1] = 1; }",
        );
    }

    #[test]
    fn size_of_memset_is_corrected() {
        assert_repairs(clear_whole_array, C, "void f() { memset(a, 0, «n * m¦sizeof(a)»); }");
    }
}
