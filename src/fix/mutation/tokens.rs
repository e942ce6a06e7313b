//! Operators that replace one operator, number or method name.

use itertools::Itertools;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node};
use crate::toolchain::Language;

/// The tokens that are written for each other. The smaller a group, the likelier each exchange.
const TOKEN_GROUPS: &[&[&str]] = &[
    &["<", "<=", ">", ">=", "==", "!="],
    &["<", ">"],
    &["<=", ">="],
    &["==", "!="],
    &["==", "="],
    &["+", "-"],
    &["+", "*", "/", "%"],
    &["&", "|", "^", "%", "+"],
    &["<<", ">>"],
    &["<<", "<", "*"],
    &[">>", ">", "/"],
    &["&&", "||"],
    &["&", "&&"],
    &["and", "or"],
    &["in", "not in"],
    &["is", "is not"],
    &["++", "--"],
    &["=", "+=", "|="],
    &["+=", "-="],
    &["|=", "&=", "^="],
    &["<<=", ">>="],
    &["//", "%"],
    &["true", "false"],
    &["True", "False"],
    &["break", "continue"],
];
const STRICTNESS_GROUPS: &[&[&str]] = &[&["<", "<="], &[">", ">="], &["..", "..="]];
const METHOD_GROUPS: &[&[&str]] = &[
    &["pop", "popleft"],
    &["append", "appendleft"],
    &["append", "extend"],
    &["add", "update"],
    &["add", "discard"],
    &["front", "back"],
    &["push_back", "push_front"],
    &["pop_back", "pop_front"],
    &["insert", "erase"],
    &["begin", "end"],
    &["size", "empty"],
    &["clear", "empty"],
    &["assign", "resize"],
    &["min", "max"],
    &["any", "all"],
    &["any_of", "all_of", "none_of"],
    &["poll", "peek", "pollLast", "removeLast"],
    &["pollFirst", "pollLast"],
    &["removeFirst", "removeLast"],
    &["addFirst", "addLast"],
    &["add", "push"],
    &["print", "println"],
];

/// Yields the weight and the text of each other member of the `groups` that contain `text`.
fn list_alternatives<'a>(
    groups: &'a [&[&str]],
    text: &'a str,
) -> impl Iterator<Item = (f64, &'a str)> {
    groups.iter().filter(move |group| group.contains(&text)).flat_map(move |group| {
        let weight = 1.0 / (group.len() - 1) as f64;
        group.iter().filter(move |other| **other != text).map(move |other| (weight, *other))
    })
}

fn replace_tokens<'a>(tokens: impl Iterator<Item = Node<'a>>, groups: &[&[&str]]) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for token in tokens {
        // In the other languages, `//` starts a comment.
        let is_valid =
            |(_, text): &(f64, &str)| *text != "//" || token.language() == Language::Python;
        for (weight, text) in list_alternatives(groups, token.text()).filter(is_valid) {
            proposals.push(Proposal::new(weight, token.replace_with(text)));
        }
    }
    proposals
}

/// Yields the operators of expressions, and the keywords that are a value or a jump.
fn list_operator_tokens<'a>(code: &Code<'a>) -> impl Iterator<Item = Node<'a>> {
    code.find_all(Kind::Token).filter(|token| {
        let is_operator = token.parent().is_some_and(|parent| match parent.kind() {
            Kind::Binary => !parent.is_stream_operation(),
            Kind::Jump => token.find_loop().is_some(),
            kind => matches!(kind, Kind::Assignment | Kind::Update),
        });
        is_operator || ["true", "false"].contains(&token.grammar_kind())
    })
}

pub fn toggle_strictness(code: &Code) -> Vec<Proposal> {
    replace_tokens(list_operator_tokens(code), STRICTNESS_GROUPS)
}

pub fn replace_operator(code: &Code) -> Vec<Proposal> {
    replace_tokens(list_operator_tokens(code), TOKEN_GROUPS)
}

pub fn step_number(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for number in code.find_all(Kind::Number) {
        let number = number
            .get_parent_if(Kind::Unary)
            .filter(|sign| sign.operator() == "-")
            .unwrap_or(number);
        // A larger number is a capacity or a modulus, where one more only moves the failure.
        let Some(value @ -64..=64) = number.evaluate_constant() else { continue };
        let is_in_table = number.has_parent(Kind::List) || number.has_parent(Kind::Tuple);
        let mut values =
            vec![(1.0, value + 1), (1.0, value - 1), (0.2, value + 2), (0.2, value - 2)];
        values.extend([(if is_in_table { 1.0 } else { 0.2 }, -value), (0.1, 0), (0.1, 2 * value)]);
        for (weight, new_value) in values.into_iter().unique_by(|&(_, value)| value) {
            // `a-1` must not become `a--1`.
            if new_value >= 0
                || value < 0
                || !number.has_parent(Kind::Binary)
                || number.parent().is_some_and(Node::is_comparison)
            {
                proposals.push(Proposal::new(weight, number.replace_with(new_value.to_string())));
            }
        }
    }
    proposals
}

/// Also changes two calls at once, such as `back` and `pop_back`.
pub fn replace_method(code: &Code) -> Vec<Proposal> {
    let names = code.find_all(Kind::Call).filter_map(Node::get_callee_name);
    let mut proposals =
        replace_tokens(names.filter(|name| code.resolve_name(*name).is_none()), METHOD_GROUPS);
    let get_neighbours =
        |index: usize| proposals[index + 1..].iter().take(3).map(move |next| (index, next));
    let pairs = (0..proposals.len()).flat_map(get_neighbours).map(|(index, next)| Proposal {
        weight: proposals[index].weight * next.weight / 16.0,
        edits: [&proposals[index].edits[..], &next.edits].concat(),
    });
    let pairs = pairs.collect_vec();
    proposals.extend(pairs);

    let pops = code.find_all(Kind::Call).filter(|call| call.is_call_of(&["pop"]));
    for arguments in pops.filter_map(|call| call.get_field("arguments")) {
        if arguments.language() == Language::Python {
            proposals.push(Proposal::new(0.5, arguments.replace_with("(0)")));
        }
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_repairs, list_mutants};
    use super::*;
    use crate::toolchain::Language::*;

    #[test]
    fn strictness_is_toggled_but_not_in_a_template() {
        assert_repairs(toggle_strictness, Python, "a = 1 <= x «<¦<=» n\n");
        assert_repairs(toggle_strictness, Rust, "fn f() { for i in 1«..¦..=»n {} }");
        assert!(list_mutants(toggle_strictness, Cpp, "queue<int> q;").is_empty());
    }

    #[test]
    fn operator_is_replaced_but_not_in_a_stream() {
        assert_repairs(replace_operator, C, "#define IN(x) (x > 0 «||¦&&» x < 9)\n");
        assert_repairs(replace_operator, Python, "for a in b:\n    if a «in¦not in» s: f()\n");
        assert_repairs(
            replace_operator,
            Java,
            "class A { void f() { for (;;) «break¦continue»; } }",
        );
        assert!(
            list_mutants(replace_operator, Cpp, "void f() { std::cout << a << b; }").is_empty()
        );
    }

    #[test]
    fn no_operator_becomes_a_comment() {
        assert!(!list_mutants(replace_operator, C, "int a = b % c;").concat().contains("//"));
    }

    #[test]
    fn small_number_is_stepped_or_negated() {
        assert_repairs(step_number, C, "int dx[] = {0, «1¦-1»};");
        assert_repairs(step_number, Python, "a = «-1¦0»\n");
        assert!(list_mutants(step_number, C, "int k = a % 1500007;").is_empty());
    }

    #[test]
    fn method_is_replaced_alone_or_with_its_partner() {
        assert_repairs(replace_method, Python, "a = q.«pop¦popleft»()\n");
        assert_repairs(replace_method, Python, "a = q.pop(«¦0»)\n");
        assert_repairs(
            replace_method,
            Cpp,
            "void f() { a = q.«back¦front»(); q.pop_«back¦front»(); }",
        );
        assert_repairs(replace_method, Java, "class A { void f() { a = q.«pollLast¦poll»(); } }");
    }
}
