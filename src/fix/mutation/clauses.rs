//! Operators that add or move a clause of a condition, or add a guard.

use itertools::Itertools;

use super::Proposal;
use super::predicates::ExpressionPool;
use crate::fix::edit::TextEdit;
use crate::fix::syntax::{Code, Kind, Node, are_axis_partners};
use crate::toolchain::Language;

/// A source has far fewer conditions, unless it is padded with library code. The last ones are used.
const MAX_LOCATION_COUNT: usize = 60;

/// Yields the conditions of `if` statements, and the other whole expressions that are true or false.
fn list_conditions<'a>(code: &Code<'a>) -> impl DoubleEndedIterator<Item = Node<'a>> {
    code.root.descendants().filter(|node| {
        let is_if_condition = node
            .ancestors()
            .take(3)
            .any(|parent| parent.has_kind(Kind::If) && parent.get_condition() == Some(*node));
        let is_boolean = node.is_logical()
            || node.is_comparison()
            || node.has_kind(Kind::Unary) && ["!", "not"].contains(&node.operator());
        let is_whole = node.has_parent(Kind::Return)
            || node.is_logical() && !node.parent().is_some_and(Node::is_logical);
        is_if_condition || is_boolean && is_whole
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Connective {
    And,
    Or,
}

impl Connective {
    /// Returns those with which a clause can join `condition` without parentheses.
    fn list_for(condition: Node) -> &'static [Connective] {
        match condition.operator() {
            "&&" | "and" if condition.is_logical() => &[Connective::And],
            "||" | "or" if condition.is_logical() => &[Connective::Or],
            _ => &[Connective::And, Connective::Or],
        }
    }

    fn format_for(self, condition: Node) -> String {
        condition.format_operator(match self {
            Connective::And => condition.select_spelling("&&", "and"),
            Connective::Or => condition.select_spelling("||", "or"),
        })
    }
}

pub fn add_clause(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for condition in list_conditions(code).rev().take(MAX_LOCATION_COUNT) {
        for predicate in ExpressionPool::new(code, condition).list_predicates() {
            for &connective in Connective::list_for(condition) {
                let clause = if connective == Connective::Or {
                    &predicate.rejecting
                } else {
                    &predicate.accepting
                };
                if contains_code(condition.text(), clause) {
                    continue;
                }
                let operator = connective.format_for(condition);
                let edit = if predicate.is_bounds_test {
                    condition.prepend_text(&format!("{clause}{operator}"))
                } else {
                    condition.append_text(&format!("{operator}{clause}"))
                };
                // A chain of tests is where one more belongs.
                proposals.push(Proposal::new(
                    predicate.weight * condition.list_clauses().len() as f64,
                    edit,
                ));
            }
        }
    }
    proposals
}

fn contains_code(text: &str, part: &str) -> bool {
    text.replace(' ', "").contains(&part.replace(' ', ""))
}

/// Inserts `if (...) continue;` in a loop of the search, or an early return in a test.
pub fn insert_guard(code: &Code) -> Vec<Proposal> {
    let is_anchor = |statement: &Node| {
        let follows_guard_or_value = statement.has_kind(Kind::If)
            || statement.has_descendant(Kind::Index)
            || statement.has_descendant(Kind::Call);
        let is_in_inner_loop =
            statement.find_loop().is_some_and(|inner| inner.find_loop().is_some());
        statement.has_parent(Kind::Block)
            && (is_in_inner_loop && follows_guard_or_value
                || list_boolean_returns(*statement).next().is_some())
    };
    let mut proposals = Vec::new();
    let anchors = code.list_statements().filter(is_anchor).collect_vec();
    for statement in anchors.into_iter().rev().take(MAX_LOCATION_COUNT) {
        let mut actions = list_boolean_returns(statement)
            .map(|node| node.text().to_owned())
            .unique()
            .collect_vec();
        if actions.is_empty() {
            actions.push(statement.format_statement("continue"));
        }
        let weight = if statement.has_kind(Kind::If) { 3.0 } else { 1.0 };
        for (predicate, action) in ExpressionPool::new(code, statement)
            .list_predicates()
            .iter()
            .cartesian_product(&actions)
        {
            let guard = statement.format_if(&predicate.rejecting, action);
            proposals
                .push(Proposal::new(weight * predicate.weight, statement.insert_before(&guard)));
        }
    }
    proposals
}

/// Yields the `return true` and `return false` statements of the function whose body has `statement`.
fn list_boolean_returns(statement: Node) -> impl Iterator<Item = Node> {
    let function = statement.parent().and_then(|body| body.get_parent_if(Kind::Function));
    let returns = function
        .filter(|node| !node.has_token(&["main"]))
        .into_iter()
        .flat_map(|node| node.find_all(Kind::Return));
    returns.filter(|node| {
        node.operands().first().is_some_and(|value| {
            ["true", "false", "0", "1"].contains(&&*value.text().to_lowercase())
        })
    })
}

/// Copies a clause or a statement for the other axis, as `x == 1` to `x == 1 && y == 1`.
pub fn mirror_code(code: &Code) -> Vec<Proposal> {
    let is_name = |token: &Node| matches!(token.kind(), Kind::Identifier | Kind::FieldName);
    let names = code
        .root
        .tokens()
        .filter(is_name)
        .map(|name| (name.kind(), name.text()))
        .unique()
        .take(500)
        .collect_vec();
    let list_mirrors = |node: Node| {
        let find_partner = |token: Node, is_forward: bool| {
            let is_counter = token.ancestors().any(|node| {
                node.has_kind(Kind::Loop)
                    && node
                        .find_all(Kind::Identifier)
                        .next()
                        .is_some_and(|name| name.text() == token.text())
            });
            let is_partner = |&&(kind, text): &&(Kind, &str)| {
                kind == token.kind()
                    && if is_forward {
                        are_axis_partners(token.text(), text)
                    } else {
                        are_axis_partners(text, token.text())
                    }
                    && (kind == Kind::FieldName || code.find_symbol(text, node.start()).is_some())
            };
            let other_index = if is_forward { ("0", "1") } else { ("1", "0") };
            if token.text() == other_index.0
                && token.has_parent(Kind::Index)
                && token.language() == Language::Python
            {
                return Some(other_index.1);
            }
            names.iter().find(is_partner).filter(|_| !is_counter).map(|(_, text)| *text)
        };
        let mirrors = [true, false]
            .map(|is_forward| node.format_renamed(|token| find_partner(token, is_forward)));
        mirrors
            .into_iter()
            .filter(|mirror| !contains_code(node.find_scope().text(), mirror))
            .collect_vec()
    };
    let mut proposals = Vec::new();
    for condition in list_conditions(code) {
        for (clause, connective) in
            condition.list_clauses().into_iter().cartesian_product(Connective::list_for(condition))
        {
            let operator = connective.format_for(condition);
            proposals.extend(list_mirrors(clause).iter().map(|mirror| {
                Proposal::new(1.0, clause.append_text(&format!("{operator}{mirror}")))
            }));
        }
    }
    for statement in code.list_statements().filter(|node| {
        matches!(node.kind(), Kind::ExpressionStatement | Kind::If) && !node.text().contains('\n')
    }) {
        proposals.extend(
            list_mirrors(statement)
                .iter()
                .map(|mirror| Proposal::new(0.3, statement.insert_after(mirror))),
        );
    }
    proposals
}

/// Moves a clause that reads an array behind the tests of its indices.
pub fn move_clause(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for condition in list_conditions(code).filter(|node| node.is_logical()) {
        let clauses = condition.list_clauses();
        let operator = condition.format_operator(condition.operator());
        for [clause, next] in clauses.into_iter().array_windows() {
            if clause.has_descendant(Kind::Index) || clause.has_descendant(Kind::Call) {
                let removal = TextEdit::new(clause.start()..next.start(), "");
                let edits =
                    vec![removal, condition.append_text(&format!("{operator}{}", clause.text()))];
                proposals.push(Proposal { weight: 1.0, edits });
            }
        }
    }
    proposals
}

/// Ends the loop over the cases at the line `0 0 0`.
pub fn add_end_of_input_test(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for case_loop in code.list_case_loops() {
        let sizes = code.list_size_variables(case_loop);
        let (Some(first), Some(last)) = (sizes.first(), sizes.last()) else { continue };
        let test = format!("{} == 0", first.text());
        let statements = case_loop.get_body().map(Node::list_statements).unwrap_or_default();
        // The sizes may be read in the condition, in one statement or in three.
        for statement in statements.into_iter().filter(|node| node.start() > first.start()).take(3)
        {
            let weight = if statement.start() > last.start() { 1.0 } else { 0.3 };
            proposals.push(Proposal::new(
                weight,
                statement.insert_before(
                    &statement.format_if(&test, &statement.format_statement("break")),
                ),
            ));
        }
        if let Some(condition) = case_loop.get_condition().filter(|node| node.contains(*first)) {
            let operator = Connective::And.format_for(condition);
            proposals.push(Proposal::new(
                2.0,
                condition.append_text(&format!("{operator}{} != 0", first.text())),
            ));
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
    fn clause_looks_up_a_table_or_a_set() {
        assert_repairs(
            add_clause,
            C,
            "char stone[9][9]; int f(int nx, int ny) { stone[1][1] = 1; if (nx < 1 || ny < 1«¦ || stone[nx][ny]») return 0; }",
        );
        assert_repairs(
            add_clause,
            Python,
            "def f(head, body, stones):\n    if head not in body«¦ and head not in stones»:\n        g()\n",
        );
    }

    #[test]
    fn bounds_test_precedes_the_lookup() {
        assert_repairs(
            add_clause,
            C,
            "int n, m; int f(int x, int y) { return «¦y <= m && »x <= n && !a[x][y]; }",
        );
    }

    #[test]
    fn guard_calls_an_unused_function() {
        let source = "bool hits(S s, int x, int y) { return 1; }\n\
            void f(S u) { for (;;) for (;;) { int nx = 1, ny = 1; «¦if (hits(u, nx, ny)) continue; »g(nx, ny); } }";
        assert_repairs(insert_guard, Cpp, source);
    }

    #[test]
    fn guard_is_indented_in_python() {
        assert_repairs(
            insert_guard,
            Python,
            "def f(seen, k):\n  while q:\n    for d in D:\n      «¦if k in seen:\n          continue\n      »seen.add(k)\n",
        );
    }

    #[test]
    fn clause_and_statement_are_mirrored() {
        assert_repairs(mirror_code, C, "void f() { g(u.y); if (u.x == 1«¦ && u.y == 1») h(); }");
        assert_repairs(
            mirror_code,
            C,
            "void f(int x, int y, int dx, int dy) { x += dx;«¦ y += dy;» }",
        );
    }

    #[test]
    fn lookup_moves_behind_the_bounds_tests() {
        assert_repairs(
            move_clause,
            C,
            "void f() { if («a[x] || ¦»x < 0 || x > n«¦ || a[x]») g(); }",
        );
    }

    #[test]
    fn end_of_input_is_tested() {
        assert_repairs(
            add_end_of_input_test,
            Cpp,
            "int main() { int n, m; while (cin >> n >> m«¦ && n != 0») f(); }",
        );
        assert_repairs(
            add_end_of_input_test,
            Python,
            "while True:\n    n, m = g()\n    «¦if n == 0:\n        break\n    »f(n)\n",
        );
    }
}
