//! Operators that delete, move or add a whole statement.

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node};
use crate::toolchain::Language;

/// A statement moves past at most this many others.
const MAX_MOVE_DISTANCE: usize = 4;

/// Returns whether the statement runs, as opposed to defining or importing something.
fn is_executable(statement: &Node) -> bool {
    use Kind::*;
    let is_docstring = statement.operands().first().is_some_and(|node| node.has_kind(String));
    matches!(statement.kind(), ExpressionStatement | If | Loop | Jump | Return) && !is_docstring
}

fn is_one_line(node: &Node) -> bool {
    !node.text().contains('\n')
}

/// Deletes an `if` that ends the search or skips a state.
pub fn delete_shortcut(code: &Code) -> Vec<Proposal> {
    let is_shortcut = |branch: &Node| {
        let last = branch.get_body().and_then(|body| body.list_statements().pop());
        last.is_some_and(|last| {
            matches!(last.kind(), Kind::Jump | Kind::Return) || last.has_token(&["continue"])
        })
    };
    let statements = code
        .find_all(Kind::If)
        .filter(is_shortcut)
        .filter(|branch| branch.grammar_kind() != "elif_clause")
        .filter_map(Node::find_statement);
    statements.map(|statement| Proposal::new(1.0, statement.delete_statement())).collect()
}

/// A call or a reset is seldom there by mistake, and a program often passes without it.
fn get_deletion_weight(statement: Node) -> f64 {
    let is_call = statement.has_kind(Kind::ExpressionStatement)
        && statement.operands().first().is_some_and(|node| node.has_kind(Kind::Call));
    match is_call {
        true if statement.has_token(&["memset", "fill", "clear"]) => 0.1,
        true => 0.5,
        false => 1.0,
    }
}

/// Deletes a loop or an `if` only as a whole. Also removes a stray `;` after a header, and an `else`.
pub fn delete_statement(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for statement in code.list_statements().filter(is_executable) {
        let body = statement.get_parent_if(Kind::Block).unwrap_or(statement);
        let is_whole_body = body.list_statements().len() == 1
            && body.parent().is_some_and(|owner| {
                matches!(owner.kind(), Kind::If | Kind::Loop)
                    && owner.get_field("alternative").is_none()
            });
        if !is_whole_body {
            proposals
                .push(Proposal::new(get_deletion_weight(statement), statement.delete_statement()));
        } else if let Some(block) =
            statement.find_ancestor(Kind::Block).filter(|_| statement.text() == ";")
        {
            // The next statement becomes the body, so a schema must replace the whole block.
            proposals.push(Proposal::new(
                5.0,
                block.replace_with(block.format_edited(&[statement.replace_with("")])),
            ));
        }
    }
    for branch in code.root.descendants().filter(|node| node.grammar_kind() == "else_clause") {
        if let (Some(inner), Some(outer)) = (branch.operands().pop(), branch.parent())
            && inner.has_kind(Kind::If)
            && outer.has_parent(Kind::Block)
        {
            proposals.push(Proposal::new(
                1.0,
                outer.replace_with(outer.format_edited(&[branch.replace_with(inner.text())])),
            ));
        }
    }
    proposals
}

pub fn move_statement(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for statements in code.find_all(Kind::Block).map(Node::operands) {
        for (index, statement) in
            statements.iter().enumerate().filter(|(_, node)| is_executable(node))
        {
            let nearby =
                statements.iter().enumerate().skip(index.saturating_sub(MAX_MOVE_DISTANCE));
            for (other_index, other) in
                nearby.take_while(|(other_index, _)| *other_index <= index + MAX_MOVE_DISTANCE)
            {
                let insertion = match other_index.cmp(&index) {
                    std::cmp::Ordering::Less => other.insert_before(statement.text()),
                    std::cmp::Ordering::Equal => continue,
                    std::cmp::Ordering::Greater => other.insert_after(statement.text()),
                };
                if code.is_usable_at(*statement, insertion.span.start) {
                    let weight = 1.0 / index.abs_diff(other_index) as f64;
                    proposals.push(Proposal {
                        weight,
                        edits: vec![statement.delete_statement(), insertion],
                    });
                }
            }
        }
    }
    proposals
}

/// Moves a statement of one line out of the loop or `if` around it, or into a loop beside it.
pub fn change_nesting(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for statement in code.list_statements().filter(|node| is_executable(node) && is_one_line(node))
    {
        let text = statement.text();
        let mut insertions = Vec::new();
        let outer = statement
            .parent()
            .and_then(Node::find_statement)
            .filter(|node| node.find_scope() == statement.find_scope());
        if let Some(outer) =
            outer.filter(|node| node.has_parent(Kind::Block) && !node.has_kind(Kind::Function))
        {
            insertions.extend([outer.insert_before(text), outer.insert_after(text)]);
        }
        let siblings = statement.get_parent_if(Kind::Block).map(Node::operands).unwrap_or_default();
        let index = siblings.iter().position(|sibling| *sibling == statement).unwrap_or(0);
        let is_compound = |node: &&Node| node.has_kind(Kind::Loop);
        let previous = siblings[..index].last().filter(is_compound);
        let next = siblings.iter().skip(index + 1).take(MAX_MOVE_DISTANCE).find(is_compound);
        insertions.extend(
            previous.and_then(|node| {
                Some(node.get_body()?.list_statements().pop()?.insert_after(text))
            }),
        );
        insertions.extend(next.and_then(|node| node.get_body()?.insert_at_start(text)));
        for insertion in
            insertions.into_iter().filter(|edit| code.is_usable_at(statement, edit.span.start))
        {
            proposals.push(Proposal {
                weight: 1.0,
                edits: vec![statement.delete_statement(), insertion],
            });
        }
    }
    proposals
}

/// Adds a `return` to a function that returns a value only in some branches.
pub fn insert_return(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for function in code.find_all(Kind::Function) {
        let returns_value = function.find_all(Kind::Return).any(|node| !node.operands().is_empty());
        let last = function.get_body().and_then(|body| body.list_statements().pop());
        let Some(last) = last.filter(|node| returns_value && !node.has_kind(Kind::Return)) else {
            continue;
        };
        let values = match function.language() {
            Language::Python => ["-1", "False", "True"],
            _ if function.has_token(&["true", "false"]) => ["-1", "false", "true"],
            _ => ["-1", "0", "1"],
        };
        for value in values {
            proposals.push(Proposal::new(
                1.0,
                last.insert_after(&last.format_statement(&format!("return {value}"))),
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
    fn shortcut_is_deleted() {
        assert_repairs(
            delete_shortcut,
            C,
            "void f() { for (;;) { «if (d > 99) continue;¦» g(); } }",
        );
    }

    #[test]
    fn deletion_leaves_valid_code() {
        assert_repairs(delete_statement, C, "void f() {\n«  g();\n¦»  h();\n}");
        assert_repairs(delete_statement, C, "void f() { if (a) «g();¦{}» else h(); }");
        assert_repairs(delete_statement, Python, "if a:\n    «g()¦pass»\nelse:\n    h()\n");
        assert_repairs(delete_statement, C, "void f() { if (a)«;¦» g(); }");
        assert_repairs(delete_statement, C, "void f() { if (a) g(); «else ¦»if (b) h(); }");
    }

    #[test]
    fn statement_is_moved_with_its_indentation_and_line_ending() {
        assert_repairs(
            move_statement,
            C,
            "void f() {\r\n\t«a();\r\n\t¦»b();\r\n\tc();«¦\r\n\ta();»\r\n}",
        );
    }

    #[test]
    fn statement_is_moved_into_or_out_of_a_loop() {
        assert_repairs(
            change_nesting,
            Python,
            "«s = set()\n¦»while a:\n    «¦s = set()\n    »f(s)\n",
        );
        assert_repairs(
            change_nesting,
            Python,
            "def f():\n    while a:\n        g()\n    «    ¦»return 1\n",
        );
    }

    #[test]
    fn missing_return_is_inserted() {
        assert_repairs(insert_return, C, "int f() {\n  if (a) return 1;«¦\n  return -1;»\n}");
    }
}
