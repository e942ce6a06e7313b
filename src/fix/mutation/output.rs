//! Operators that bring the output into the form `Case 1: 2`.

use itertools::{Itertools, iproduct};
use similar::TextDiff;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node};
use crate::toolchain::Language;
use crate::util::pattern::get_regex;

const PRINTING_NAMES: [&str; 7] =
    ["printf", "puts", "print", "println", "write", "writeln", "cout"];
/// The parts of a line that one literal may hold, by the number of values in it.
const LINE_PARTS: [&[&str]; 3] =
    [&["Case ", ": ", ""], &["Case @: ", "Case @", ": @", "@: ", "@"], &["Case @: @"]];

/// Yields the string literals that are printed, or that name the case.
fn list_format_literals<'a>(code: &Code<'a>) -> impl Iterator<Item = Node<'a>> {
    code.find_all(Kind::String).filter(|literal| {
        let Some(statement) = literal.find_statement() else { return false };
        let is_docstring = literal.has_parent(Kind::ExpressionStatement);
        let is_printed = statement.has_token(&PRINTING_NAMES)
            && !matches!(statement.kind(), Kind::If | Kind::Loop);
        (is_printed || literal.text().to_lowercase().contains("case"))
            && !is_docstring
            && !statement.has_token(&["stderr", "err", "scanf", "raise", "assert"])
    })
}

/// Returns the literals that may be meant by `literal`, the most similar first.
fn list_corrections(literal: Node) -> Vec<String> {
    let text = literal.text();
    let Some(quote_offset) = text
        .find(['"', '\''])
        .filter(|offset| offset + 2 <= text.len() && text.ends_with(['"', '\'']))
    else {
        return Vec::new();
    };
    let (prefix, content) = (&text[..quote_offset], &text[quote_offset + 1..text.len() - 1]);
    // A `char` cannot hold more than one character.
    let quote = literal.select_spelling("\"", &text[quote_offset..=quote_offset]);
    let value_regex = get_regex(r"%[-\d.]*(?:I64|[lhz]*)[dius]|\{[^{}]*\}|-?\d+");
    let values = value_regex.find_iter(content).map(|value| value.as_str()).collect_vec();
    let parts = LINE_PARTS.get(values.len()).copied().unwrap_or_default();
    let fill_part = |(part, ending): (&&str, &str)| {
        let filled = values.iter().fold((*part).to_owned(), |text, value| {
            text.replacen('@', &get_regex(r"^%[-\d.]+").replace(value, "%"), 1)
        });
        filled + ending
    };
    let contents = iproduct!(parts, ["\\n", ""]).map(fill_part);
    let compute_distance = |new: &String| {
        -(TextDiff::from_chars(content.to_lowercase(), new.to_lowercase()).ratio() * 1000.0) as i32
    };
    contents
        .sorted_by_cached_key(compute_distance)
        .map(
            |new| if new == content { text.into() } else { format!("{prefix}{quote}{new}{quote}") },
        )
        .collect()
}

/// Corrects one literal, or all of them.
pub fn correct_format(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let mut likeliest_edits = Vec::new();
    for literal in list_format_literals(code) {
        let edits = list_corrections(literal)
            .into_iter()
            .map(|text| literal.replace_with(text))
            .collect_vec();
        likeliest_edits.extend(edits.first().cloned());
        proposals.extend(
            (1..).zip(edits).map(|(rank, edit)| Proposal::new(1.0 / f64::from(rank * rank), edit)),
        );
    }
    proposals.push(Proposal { weight: 0.9, edits: likeliest_edits });
    proposals
}

/// Ends the line of a stream, or joins the values of a Python `print` without its spaces.
pub fn complete_output(code: &Code) -> Vec<Proposal> {
    let is_whole_output = |node: &Node| {
        node.is_stream_operation()
            && node.has_parent(Kind::ExpressionStatement)
            && node.operator() == "<<"
    };
    let mut proposals = Vec::new();
    for output in code.find_all(Kind::Binary).filter(is_whole_output) {
        proposals.push(Proposal::new(
            1.0,
            output.append_text(&format!("{}'\\n'", output.format_operator("<<"))),
        ));
        proposals.extend(
            output
                .get_field("left")
                .map(|left| Proposal::new(0.5, output.replace_with(left.text()))),
        );
    }
    for call in code
        .find_all(Kind::Call)
        .filter(|call| call.language() == Language::Python && call.is_call_of(&["print"]))
    {
        let arguments = call
            .list_arguments()
            .into_iter()
            .filter(|node| node.grammar_kind() != "keyword_argument")
            .collect_vec();
        let values = arguments
            .iter()
            .filter(|node| !node.has_kind(Kind::String))
            .map(|node| node.text())
            .collect_vec();
        let text = match values[..] {
            [case_number, answer] => format!("print(f\"Case {{{case_number}}}: {{{answer}}}\")"),
            _ => format!("print({})", arguments.iter().map(|node| node.text()).join(", ")),
        };
        proposals.push(Proposal::new(1.0, call.replace_with(text)));
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_repairs, list_mutants};
    use super::*;
    use crate::toolchain::Language::*;

    #[test]
    fn all_format_strings_are_corrected_at_once() {
        assert_repairs(
            correct_format,
            C,
            r#"void f() { printf("Case «#¦»%d: %d\n", k, a); printf("Case «#¦»%d: -1\n", k); }"#,
        );
        assert_repairs(
            correct_format,
            Cpp,
            r#"void f() { cout << "«c¦C»ase " << k << «':'¦": "» << a << '\n'; }"#,
        );
        assert_repairs(correct_format, Python, "out.append(f'Case {k}« :¦:» {f(a)}')\n");
    }

    #[test]
    fn other_strings_are_not_changed() {
        let source =
            r#"void f() { scanf("%d", &n); freopen("in", "r", stdin); fprintf(stderr, "case"); }"#;
        assert_eq!(list_mutants(correct_format, C, source), [source]);
    }

    #[test]
    fn output_is_completed() {
        assert_repairs(complete_output, Cpp, r"void f() { cout << a«¦ << '\n'»; }");
        assert_repairs(
            complete_output,
            Python,
            "print(«\"Case\", k, \":\", a¦f\"Case {k}: {a}\"»)\n",
        );
    }
}
