//! Operators on the visited set and its keys.

use itertools::Itertools;

use super::Proposal;
use super::predicates::list_stored_values;
use crate::fix::syntax::{Code, Kind, Node};

/// Returns the statements that may mark what `lookup`, a part of a condition, finds unmarked.
fn list_marks(code: &Code, lookup: Node) -> Vec<String> {
    let operands = lookup.operands();
    match (lookup.kind(), &operands[..]) {
        (Kind::Binary, [key, set]) if ["in", "not in"].contains(&lookup.operator()) => {
            let (key, set) = (key.text(), set.text());
            let mut marks = vec![format!("{set}.add({key})"), format!("{set}.append({key})")];
            marks.extend(list_element_marks(code, lookup, operands[1], &format!("{set}[{key}]")));
            marks
        }
        (Kind::Binary, [bits, mask]) if lookup.operator() == "&" && bits.has_kind(Kind::Index) => {
            vec![format!("{} |= {}", bits.text(), mask.text())]
        }
        (Kind::Binary, [shift, _]) if lookup.operator() == "&" => {
            let shift = if shift.has_kind(Kind::Parenthesized) {
                shift.operands().pop()
            } else {
                Some(*shift)
            };
            let operands = shift
                .filter(|node| node.operator() == ">>")
                .map(Node::operands)
                .unwrap_or_default();
            let [bits, position] = operands[..] else { return Vec::new() };
            vec![format!("{} |= 1 << {}", bits.text(), position.text())]
        }
        (Kind::Call, _) if lookup.is_call_of(&["count", "contains", "find", "test", "get"]) => {
            let (Some(set), [key]) = (lookup.get_receiver(), &lookup.list_arguments()[..]) else {
                return Vec::new();
            };
            let (set, key) = (set.text(), key.text().trim_start_matches('&'));
            let mut marks =
                ["insert", "add", "set"].map(|method| format!("{set}.{method}({key})")).to_vec();
            marks.push(format!("{set}[{key}] = 1"));
            marks
        }
        (Kind::Index, _) if lookup.is_operand() => {
            list_element_marks(code, lookup, lookup.get_root_name(), lookup.text())
        }
        _ => Vec::new(),
    }
}

/// Returns the assignments to `element` of `table`: a flag, what is stored elsewhere, or a distance.
fn list_element_marks(code: &Code, lookup: Node, table: Node, element: &str) -> Vec<String> {
    let Some(table) = code.resolve_name(table) else { return Vec::new() };
    let is_usable = |node: &Node| code.is_usable_at(*node, lookup.start());
    let mut values = list_stored_values(table)
        .into_iter()
        .filter(is_usable)
        .map(|value| value.text().to_owned())
        .collect_vec();
    let has_booleans = table.type_node.is_some_and(|node| node.text().contains("bool"));
    values.push(if has_booleans { "true" } else { lookup.select_spelling("1", "True") }.into());
    let other_elements = table
        .list_reads()
        .map(Node::get_whole_access)
        .filter(|node| node.has_kind(Kind::Index) && node.text() != element);
    values.extend(other_elements.filter(is_usable).map(|other| format!("{} + 1", other.text())));
    // The other side of a comparison, as in `if (g < best[key])` or `if (mark[key] == stamp)`.
    let compared =
        lookup.parent().filter(|node| node.is_comparison()).map(Node::operands).unwrap_or_default();
    values.extend(
        compared.into_iter().filter(|node| *node != lookup).map(|node| node.text().to_owned()),
    );
    values.into_iter().unique().map(|value| format!("{element} = {value}")).collect()
}

/// Marks a state where an `if` has found it unvisited.
pub fn insert_mark(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for branch in code.find_all(Kind::If) {
        let (Some(condition), Some(body), Some(statement)) =
            (branch.get_condition(), branch.get_body(), branch.find_statement())
        else {
            continue;
        };
        let is_guard = body.list_statements().last().is_some_and(|last| {
            last.has_token(&["continue", "return"]) && !matches!(last.kind(), Kind::If | Kind::Loop)
        });
        let marks = condition.descendants().flat_map(|lookup| {
            list_marks(code, lookup).into_iter().map(move |mark| (lookup, mark))
        });
        for (lookup, mark) in marks {
            // A table of cells holds stones or distances, and a state has a further index or one key.
            let weight =
                if lookup.has_kind(Kind::Index) && lookup.get_root_name().count_indices() == 2 {
                    0.05
                } else {
                    1.0
                };
            let mark = branch.format_statement(&mark);
            let edit = if is_guard {
                Some(statement.insert_after(&mark))
            } else {
                body.insert_at_start(&mark)
            };
            proposals.extend(edit.map(|edit| Proposal::new(weight, edit)));
        }
    }
    proposals
}

/// Moves the visited test and the mark from where a state is pushed to where it is popped. A* needs
/// that, since it may reach a state by a longer route first.
pub fn mark_on_pop(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for top in code.find_all(Kind::Call).filter(|call| call.is_call_of(&["top", "poll"])) {
        let (Some(pop), Some(search_loop)) = (top.find_statement(), top.find_loop()) else {
            continue;
        };
        let current = pop.find_all(Kind::Identifier).next().map_or("", Node::text);
        let mut statements =
            search_loop.get_body().map(Node::list_statements).unwrap_or_default().into_iter();
        let Some(expansion) = statements.rfind(|node| node.has_kind(Kind::Loop)) else { continue };
        let is_mark = |node: &Node| {
            node.get_field("left").is_some_and(|left| left.has_kind(Kind::Index))
                && node.has_parent(Kind::ExpressionStatement)
        };
        for mark in expansion.find_all(Kind::Assignment).filter(is_mark) {
            let table = get_assigned_table(mark);
            let marks = search_loop
                .find_scope()
                .find_all(Kind::Assignment)
                .filter(|node| is_mark(node) && get_assigned_table(*node) == table);
            let deletions = marks
                .clone()
                .filter_map(Node::find_statement)
                .map(Node::delete_statement)
                .collect_vec();
            // A mark of the start or of a new state gives the key, in terms of its own variable.
            for model in marks {
                let state = model
                    .find_all(Kind::Field)
                    .next()
                    .or_else(|| model.find_all(Kind::Arguments).next()?.operands().pop());
                let Some((state, element)) =
                    state.map(Node::get_root_name).zip(model.get_field("left"))
                else {
                    continue;
                };
                let rename = |token: Node| (token.text() == state.text()).then_some(current);
                let test = expansion.format_if(&element.format_renamed(rename), "continue;");
                let insertions = [test, format!("{};", model.format_renamed(rename))]
                    .map(|text| expansion.insert_before(&text));
                proposals
                    .push(Proposal { weight: 1.0, edits: [&deletions[..], &insertions].concat() });
            }
        }
    }
    proposals
}

/// Returns the name of the array to which `assignment` stores.
fn get_assigned_table(assignment: Node<'_>) -> &str {
    assignment.get_field("left").map_or("", |left| left.get_root_name().text())
}

/// Yields the expressions that shift a key by one link, with what they add to it.
fn list_key_shifts<'a>(code: &Code<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_shift = |node: &Node| {
        let amount = node.operands().pop().and_then(Node::evaluate_constant);
        matches!((node.operator(), amount), ("<<", Some(2)) | ("*", Some(4)))
    };
    let is_sum = |node: &Node| node.has_kind(Kind::Binary) && ["|", "+"].contains(&node.operator());
    code.find_all(Kind::Binary)
        .filter(is_shift)
        .map(move |shift| shift.ancestors().take(3).find(is_sum).unwrap_or(shift))
}

/// Drops the links that a shift has moved past the tail.
pub fn mask_key(code: &Code) -> Vec<Proposal> {
    let lengths = code
        .list_case_loops()
        .into_iter()
        .filter_map(|node| code.list_size_variables(node).get(2).copied());
    let unread = code.symbols.iter().filter(|symbol| !symbol.is_function && symbol.is_unread());
    let masks =
        lengths.map(|length| (length.text(), format!("((1 << 2 * ({} - 1)) - 1)", length.text())));
    let masks = masks
        .chain(unread.map(|symbol| (symbol.name.text(), symbol.name.text().to_owned())))
        .collect_vec();
    let pairs = list_key_shifts(code)
        .cartesian_product(masks)
        .filter(|(key, (name, _))| code.find_symbol(name, key.start()).is_some());
    pairs
        .map(|(key, (_, mask))| {
            Proposal::new(1.0, key.replace_with(format!("({}) & {mask}", key.text())))
        })
        .collect()
}

/// Stores the direction from the head to the neck, which is the opposite of the move.
pub fn reverse_direction(code: &Code) -> Vec<Proposal> {
    let is_counter = |name: &Node| {
        code.resolve_name(*name)
            .is_some_and(|symbol| symbol.uses.iter().any(|name| name.has_parent(Kind::Index)))
    };
    let is_stored = |name: &Node| {
        name.parent().is_some_and(|parent| ["|", "+", "|=", "+=", "="].contains(&parent.operator()))
            && name.field_name() != "left"
    };
    let directions = code
        .find_all(Kind::Identifier)
        .filter(|name| name.is_operand() && is_stored(name) && is_counter(name));
    let mut proposals = Vec::new();
    for name in directions {
        let text = name.text();
        for opposite in [format!("({text} ^ 1)"), format!("({text} ^ 2)"), format!("(3 - {text})")]
        {
            proposals.push(Proposal::new(1.0, name.replace_with(opposite)));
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
    fn mark_follows_its_test() {
        assert_repairs(
            insert_mark,
            C,
            "char v[9]; void f() { for (;;) { if (v[k]) continue; «¦v[k] = 1; »g(); } }",
        );
        assert_repairs(
            insert_mark,
            Cpp,
            "void f() { if (!s.count(k)) «g();¦{ s.insert(k); g(); }» }",
        );
        assert_repairs(
            insert_mark,
            C,
            "void f() { if (!(v[k / 8] & 1 << k % 8)) { «¦v[k / 8] |= 1 << k % 8; »g(); } }",
        );
        assert_repairs(
            insert_mark,
            Python,
            "d = {}\nif b not in d:\n    «¦d[b] = d[a] + 1\n    »g(d[a])\n",
        );
    }

    #[test]
    fn mark_moves_to_the_pop() {
        let source = "void f() {\n«v[s.k] = 1;\n¦»while (g()) {\nS u = q.top();\n«¦if (v[u.k]) continue;\nv[u.k] = 1;\n»\
            for (;;) {\nif (v[w.k]) continue;\n«v[w.k] = 1;\n¦»q.push(w);\n} } }";
        assert_repairs(mark_on_pop, Cpp, source);
    }

    #[test]
    fn key_is_masked() {
        assert_repairs(mask_key, C, "void f(int mask) { s = «s << 2 | d¦(s << 2 | d) & mask»; }");
    }

    #[test]
    fn direction_is_reversed() {
        assert_repairs(
            reverse_direction,
            C,
            "void f(int d) { g(dx[d]); s = s * 4 + «d¦(3 - d)»; }",
        );
    }
}
