//! Tests of the whole list of mutations.

use itertools::iproduct;

use super::*;
use crate::fix::edit::apply_edits;
use crate::fix::syntax::SyntaxTree;
use crate::toolchain::Language;

const STUDENT_SOURCE: &str = include_str!("../../../tests/programs/student.cpp");

fn list_mutants(source: &str, language: Language) -> Vec<String> {
    let tree = SyntaxTree::parse(source, language);
    let mutations = list_mutations(&Code::new(tree.get_root()), CancellationToken::NEVER);
    mutations.iter().map(|mutation| apply_edits(source, 0..source.len(), &mutation.edits)).collect()
}

#[test]
fn wrong_name_is_among_the_first_tenth() {
    for (old, new) in [("vis[st.x][st.y]", "vis[st.y][st.y]"), ("[v.s])", "[u.s])")] {
        let mutants = list_mutants(&STUDENT_SOURCE.replace(old, new), Language::Cpp);
        let rank = mutants.iter().position(|mutant| mutant == STUDENT_SOURCE).unwrap();
        assert!(rank < mutants.len() / 10, "{new}: {rank} of {}", mutants.len());
    }
}

#[test]
fn same_change_is_made_in_two_locations() {
    let source = "void f() { for (i = 0; i < L - 1; i++) g(); for (j = 0; j < L - 1; j++) h(); }";
    assert!(list_mutants(source, Language::C).contains(&source.replace("L - 1", "L")));
}

#[test]
fn comments_and_other_strings_are_never_edited() {
    let c = "#define N 9 // a < 2\nint a, b; // a < 1\nint c = p(\"a < 1\", '1', b); /* b + 1 */\n";
    let python = "a = b = 0 # a < 1\nc = p('a < 1', \"\"\"b\n+ 1\"\"\")\n";
    for (source, language, kept_parts) in [
        (c, Language::C, &["// a < 2", "// a < 1", "/* b + 1 */", "\"a < 1\"", "'1'"][..]),
        (python, Language::Python, &["# a < 1", "'a < 1'", "\"\"\"b\n+ 1\"\"\""]),
    ] {
        let mutants = list_mutants(source, language);
        assert!(mutants.len() > 5);
        // A statement may be deleted as a whole.
        for mutant in mutants.iter().filter(|mutant| mutant.contains("p(")) {
            assert!(kept_parts.iter().all(|part| mutant.contains(part)), "{mutant}");
        }
    }
}

#[test]
fn code_that_does_not_parse_costs_only_its_own_mutations() {
    let source = STUDENT_SOURCE.replacen("int main", "BEGIN [[ x END\nint main", 1);
    assert!(
        list_mutants(&source.replace("v.y > m)", "v.y >= m)"), Language::Cpp).contains(&source)
    );
}

#[test]
fn any_text_has_mutants_that_differ_from_it() {
    let pieces = [
        "",
        "}",
        ")]",
        "\u{e9}",
        "\"",
        "/*",
        "\r",
        "\n\t",
        "if (",
        "else",
        "#define F ",
        "'''",
        "print(",
    ];
    for (first, second, language) in iproduct!(pieces, pieces, Language::ALL) {
        let source = format!("{first}x = 1;{second}\n{first}y < 9{second}");
        assert!(!list_mutants(&source, language).contains(&source), "{source:?}");
    }
}

#[test]
fn mutations_keep_a_byte_order_mark_and_line_endings() {
    let source = format!("\u{feff}{}", STUDENT_SOURCE.replace('\n', "\r\n"));
    let mutants = list_mutants(&source.replace("v.y > m)", "v.y >= m)"), Language::Cpp);
    assert!(mutants.contains(&source));
    assert!(
        mutants.iter().all(|mutant| mutant.matches('\n').count() == mutant.matches("\r\n").count())
    );
}

#[test]
fn inserted_lines_end_in_a_carriage_return_if_the_others_do() {
    let mutants = list_mutants(&STUDENT_SOURCE.replace('\n', "\r"), Language::Cpp);
    let line_count = STUDENT_SOURCE.lines().count();
    assert!(mutants.iter().any(|mutant| mutant.matches('\r').count() > line_count));
    assert!(mutants.iter().all(|mutant| !mutant.contains('\n')));
}

#[test]
fn unused_function_gets_no_mutations_in_its_body() {
    let source = "int unused(int x) { return x + 7; }\nint main() { return 1; }";
    assert!(
        list_mutants(source, Language::C).iter().all(|mutant| mutant.contains("{ return x + 7; }"))
    );
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let source = format!("int a = {}1{};", "(1 + ".repeat(10_000), ")".repeat(10_000));
    assert!(!list_mutants(&source, Language::C).is_empty());
}
