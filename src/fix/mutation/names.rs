//! Operators that replace a name with another one that fits its location.

use std::collections::HashSet;

use itertools::Itertools;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node, Symbol, are_axis_partners};

/// The number of other names that are tried in one location.
const MAX_NAMES_PER_USE: usize = 10;
/// A row is mixed up with its column this many times as often as with another name.
const PARTNER_WEIGHT: f64 = 12.0;
/// Two arrays or two states are mixed up this many times as often as two numbers.
const AGGREGATE_WEIGHT: f64 = 3.0;
/// A name whose nearest use is this many bytes away is half as likely as an adjacent one.
const HALVING_DISTANCE: f64 = 120.0;

/// The number of indices after a name, and whether a member follows them.
type Shape = (usize, bool);

fn get_shape(name: Node) -> Shape {
    let indexed = name.ancestors().nth(name.count_indices()).unwrap_or(name);
    (name.count_indices(), indexed.get_access().is_some())
}

fn are_partners(first: &str, second: &str) -> bool {
    are_axis_partners(first, second) || are_axis_partners(second, first)
}

/// Returns the weight of replacing `name` with `new_text`, which has `other_uses`.
fn compute_weight<'a>(
    name: Node,
    new_text: &str,
    other_uses: impl Iterator<Item = Node<'a>>,
) -> f64 {
    let distance = other_uses.map(|other| other.start().abs_diff(name.start())).min().unwrap_or(0);
    let similarity = if are_partners(name.text(), new_text) {
        PARTNER_WEIGHT
    } else if get_shape(name) != (0, false) {
        AGGREGATE_WEIGHT
    } else {
        1.0
    };
    similarity / (HALVING_DISTANCE + distance as f64)
}

fn select_likeliest(mut proposals: Vec<Proposal>) -> impl Iterator<Item = Proposal> {
    proposals.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    proposals.into_iter().take(MAX_NAMES_PER_USE)
}

/// Returns whether `new` can stand for `old` in a use with `shape`.
fn is_substitute(old: &Symbol, new: &Symbol, shape: Shape) -> bool {
    let has_shape = || new.uses.iter().any(|name| get_shape(*name) == shape);
    match (old.get_type_class(), new.get_type_class()) {
        (Some(old_type), Some(new_type)) => {
            old_type == new_type || shape.0 > 0 && !shape.1 && has_shape()
        }
        _ => {
            has_shape() && (shape != (0, false) || old.count_dimensions() == new.count_dimensions())
                || new.uses.is_empty()
        }
    }
}

pub fn replace_variable(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for old in code.symbols.iter().filter(|symbol| !symbol.is_function) {
        for &name in &old.uses {
            let shape = get_shape(name);
            let substitutes = code
                .list_variables(name.start())
                .filter(|new| new.name != old.name && is_substitute(old, new, shape));
            let propose = |new: &Symbol| {
                let uses = new.uses.iter().copied().chain([new.name]);
                Proposal::new(
                    compute_weight(name, new.name.text(), uses),
                    name.replace_with(new.name.text()),
                )
            };
            proposals.extend(select_likeliest(substitutes.map(propose).collect()));
        }
    }
    proposals
}

pub fn replace_field(code: &Code) -> Vec<Proposal> {
    let is_method =
        |name: &Node| name.ancestors().take(3).any(|call| call.get_callee_name() == Some(*name));
    let uses = code
        .find_all(Kind::FieldName)
        .filter(|name| name.has_parent(Kind::Field) && !is_method(name));
    let uses_by_name = uses.clone().into_group_map_by(|name| name.text());
    let get_field_shape = |name: &Node| name.parent().map(get_shape);
    let list_owners = |text: &str| -> HashSet<usize> {
        let fields = code
            .symbols
            .iter()
            .filter(|symbol| symbol.name.has_kind(Kind::FieldName) && symbol.name.text() == text);
        fields.map(|field| field.scope.start).collect()
    };
    let fields = uses_by_name
        .into_iter()
        .sorted_by_key(|(text, _)| *text)
        .map(|(text, uses)| (text, list_owners(text), uses))
        .collect_vec();

    let mut proposals = Vec::new();
    for (old_text, old_owners, old_uses) in &fields {
        for name in old_uses {
            let mut alternatives = Vec::new();
            for (new_text, new_owners, new_uses) in &fields {
                let is_sibling = old_owners == new_owners || !old_owners.is_disjoint(new_owners);
                if new_text != old_text
                    && is_sibling
                    && new_uses.iter().any(|other| get_field_shape(other) == get_field_shape(name))
                {
                    let weight = compute_weight(*name, new_text, new_uses.iter().copied());
                    alternatives.push(Proposal::new(weight, name.replace_with(*new_text)));
                }
            }
            proposals.extend(select_likeliest(alternatives));
        }
    }
    proposals
}

/// Replaces both the variable and the field of `a.b`, with a pair that the function uses nearby.
pub fn replace_field_access(code: &Code) -> Vec<Proposal> {
    let accesses = code
        .find_all(Kind::Field)
        .filter(|node| node.is_operand() && !node.is_assignment_target())
        .collect_vec();
    let mut proposals = Vec::new();
    for old in &accesses {
        let is_substitute = |new: &Node| {
            new.is_operand()
                && new.get_root_name().text() != old.get_root_name().text()
                && code.is_usable_at(*new, old.start())
        };
        let others = old
            .find_scope()
            .find_all(Kind::Field)
            .sorted_by_key(|new| new.start().abs_diff(old.start()));
        let substitutes =
            others.unique_by(|new| new.text()).filter(is_substitute).take(MAX_NAMES_PER_USE / 2);
        proposals.extend(substitutes.map(|new| Proposal::new(1.0, old.replace_with(new.text()))));
    }
    proposals
}

/// Exchanges two names throughout one statement or condition, such as the row and column counts.
pub fn exchange_names(code: &Code) -> Vec<Proposal> {
    let is_unit = |node: &Node| {
        matches!(
            node.kind(),
            Kind::ExpressionStatement | Kind::Declaration | Kind::Return | Kind::Macro
        ) || node.field_name() == "condition"
    };
    let mut proposals = Vec::new();
    for unit in code.root.descendants().filter(is_unit) {
        let is_name = |token: &Node| matches!(token.kind(), Kind::Identifier | Kind::FieldName);
        let names = unit
            .tokens()
            .filter(is_name)
            .filter(|name| name.find_scope() == unit.find_scope())
            .collect_vec();
        let texts =
            names.iter().map(|name| name.text()).unique().take(2 * MAX_NAMES_PER_USE).collect_vec();
        for [first, second] in texts
            .into_iter()
            .array_combinations()
            .filter(|[first, second]| are_partners(first, second))
        {
            let exchange = |name: &Node| match name.text() {
                text if text == first => Some(name.replace_with(second)),
                text if text == second => Some(name.replace_with(first)),
                _ => None,
            };
            let edits = names.iter().filter_map(exchange).collect();
            // Reading the column count into `rows` may pass too, but the name is then wrong.
            let is_input = unit.has_token(&["scanf", "cin"]);
            let weight = if is_input && are_axis_partners(first, second) { 0.01 } else { 1.0 };
            proposals.push(Proposal { weight, edits });
        }
    }
    proposals
}

/// Replaces a limit that is a number with one of the case's sizes, and a size with its maximum.
pub fn exchange_number_and_variable(code: &Code) -> Vec<Proposal> {
    let sizes = code.list_case_loops().into_iter().flat_map(|node| code.list_size_variables(node));
    let sizes = sizes.map(Node::text).unique().collect_vec();
    let mut proposals = Vec::new();
    for number in code.find_all(Kind::Number).filter(|number| number.find_statement().is_some()) {
        if number.evaluate_constant().is_some_and(|value| (4..=25).contains(&value)) {
            for size in sizes.iter().filter(|size| code.find_symbol(size, number.start()).is_some())
            {
                proposals.push(Proposal::new(1.0, number.replace_with(*size)));
                proposals.push(Proposal::new(0.3, number.replace_with(format!("({size} - 1)"))));
            }
        }
    }
    for name in code.find_all(Kind::Identifier).filter(|name| sizes.contains(&name.text())) {
        if name.has_parent(Kind::Binary) && !name.parent().is_some_and(Node::is_stream_operation) {
            proposals.push(Proposal::new(0.3, name.replace_with("20")));
        }
    }
    for number in code.find_all(Kind::Number).filter(|number| ["0", "1"].contains(&number.text())) {
        let counter = number.find_loop().and_then(|node| node.find_all(Kind::Identifier).next());
        proposals.extend(
            counter
                .filter(|name| name.start() + 8 < number.start())
                .map(|name| Proposal::new(0.3, number.replace_with(name.text()))),
        );
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_repairs, list_mutants};
    use super::*;
    use crate::toolchain::Language::*;

    #[test]
    fn variable_is_replaced_with_one_of_its_type_in_scope() {
        let source = "int a[2]; P p; int f(int x, int y) { { int z; } return x; int w; }";
        assert_eq!(
            list_mutants(replace_variable, C, source),
            [source.replace("return x", "return y")]
        );
        assert_repairs(replace_variable, Python, "def f(u, v):\n    return v.x + «v¦u».y + u.z\n");
        assert_repairs(replace_variable, Rust, "fn f(n: u8, m: u8) { let (a, b) = (n, «n¦m»); }");
        assert_repairs(replace_variable, Java, "class A { int n, m; int f() { return «n¦m»; } }");
    }

    #[test]
    fn variable_is_replaced_in_a_loop_macro() {
        assert_repairs(
            replace_variable,
            Cpp,
            "#define REP(i,n) for(int i=0;i<n;i++)\nvoid f() { REP(i,3) REP(j,3) g(j, «j¦i», i); }",
        );
    }

    #[test]
    fn field_is_replaced_with_one_of_its_struct() {
        let source =
            "struct P { int x, y; }; struct Q { int z; }; int f() { return p.x + p.y + q.z; }";
        assert_eq!(list_mutants(replace_field, Cpp, source).len(), 2);
        assert_repairs(replace_field, Python, "a = p.y + p.«y¦x» + q.x\n");
    }

    #[test]
    fn variable_and_field_are_replaced_together() {
        assert_repairs(
            replace_field_access,
            Cpp,
            "void f(S u, S v) { v.g = 1; v.f = «u.f¦v.g» + 1; }",
        );
    }

    #[test]
    fn row_and_column_counts_are_exchanged() {
        assert_repairs(
            exchange_names,
            Cpp,
            "bool f() { return p.x <= «cols¦rows» && p.y <= «rows¦cols»; }",
        );
    }

    #[test]
    fn number_becomes_a_size_or_a_counter() {
        let format_source =
            |body| format!("int n, m, L; int main() {{ while (scanf(\"\", &n, &m, &L)) {body} }}");
        assert_repairs(exchange_number_and_variable, C, &format_source("f(i < «8¦L»);"));
        assert_repairs(
            exchange_number_and_variable,
            C,
            &format_source("for (i = 0; ; ) f(a[«1¦i»]);"),
        );
    }
}
