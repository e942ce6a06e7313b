//! The operator that answers 0 for a head that starts on the exit.

use itertools::{Itertools, iproduct};

use super::Proposal;
use crate::fix::edit::TextEdit;
use crate::fix::syntax::{Code, Kind, Node, are_axis_partners};

/// The number of expressions that are tried as the start's head in one location.
const MAX_HEAD_COUNT: usize = 12;

/// An `if` that compares one or two values with the exit, and ends the search.
struct GoalTest<'a> {
    branch: Node<'a>,
    condition: Node<'a>,
    /// The head, or its row and its column.
    values: Vec<Node<'a>>,
}

fn parse_goal_test<'a>(branch: Node<'a>) -> Option<GoalTest<'a>> {
    let condition = branch.get_condition()?;
    let find_value = |clause: Node<'a>| {
        let is_test = ["==", "!", "not"].contains(&clause.operator());
        clause.operands().into_iter().find(|operand| is_test && !operand.has_kind(Kind::Number))
    };
    let values: Option<Vec<_>> = condition.list_clauses().into_iter().map(find_value).collect();
    let values = values.filter(|values| values.len() <= 2 && branch.find_loop().is_some())?;
    Some(GoalTest { branch, condition, values })
}

impl GoalTest<'_> {
    /// Returns the statements that may give the answer 0 in the way that this test gives its answer.
    fn list_actions(&self) -> Vec<String> {
        let statements = self.branch.get_body().map(Node::list_statements).unwrap_or_default();
        let statements =
            statements.into_iter().filter(|node| !node.has_kind(Kind::Jump)).collect_vec();
        let is_answer = |node: &Node| {
            let is_last_argument = node.has_parent(Kind::Arguments)
                && node.parent().and_then(|list| list.operands().pop()) == Some(*node);
            !matches!(node.kind(), Kind::Token | Kind::String)
                && (node.has_parent(Kind::Return)
                    || is_last_argument
                    || node.field_name() == "right" && node.text() != "endl")
        };
        let mut actions = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            for answer in statement.descendants().filter(is_answer) {
                let mut texts = statements.iter().map(|node| node.text().to_owned()).collect_vec();
                texts[index] = statement.format_edited(&[answer.replace_with("0")]);
                actions.push(match (&texts[..], statement.select_spelling(" ", "; ")) {
                    ([text], _) => text.clone(),
                    (_, " ") => format!("{{ {} }}", texts.join(" ")),
                    (_, separator) => texts.join(separator),
                });
            }
        }
        actions
    }
}

/// Returns the texts that may mean the head at `anchor`: the program's own operands, also of another
/// state or with the first index. Those of the function around `anchor` come first.
fn list_heads(code: &Code, anchor: Node) -> Vec<String> {
    let offset = anchor.start();
    let operands =
        code.root.descendants().filter(|node| node.is_operand() && !node.has_side_effect());
    let operands = operands.sorted_by_key(|node| {
        (node.find_scope() != anchor.find_scope(), node.start().abs_diff(offset))
    });
    let mut heads = Vec::new();
    for operand in operands.unique_by(|node| node.text()).take(100) {
        let root = operand.get_root_name();
        let Some(symbol) = code
            .resolve_name(root)
            .filter(|symbol| !symbol.is_function && symbol.rank <= root.count_indices())
        else {
            continue;
        };
        let has_members = |name: &&Node| {
            name.get_access().is_some_and(|node| {
                node.has_kind(Kind::Field)
                    && node.get_access().is_none_or(|call| !call.has_kind(Kind::Call))
            })
        };
        let states = code.list_variables(offset).filter(|other| {
            other.name.text() == root.text()
                || has_members(&&root)
                    && other.rank == 0
                    && other.uses.iter().any(|name| has_members(&name))
                    && (other.get_type_class() == symbol.get_type_class()
                        || symbol.get_type_class().is_none())
        });
        let indices = operand
            .find_all(Kind::Index)
            .filter_map(|index| index.operands().pop())
            .filter(|index| !index.has_kind(Kind::Number))
            .collect_vec();
        for (state, first_index) in
            iproduct!(states.collect_vec(), ["0", "1"]).filter(|_| indices.len() <= 1)
        {
            let mut edits = vec![root.replace_with(state.name.text())];
            edits.extend(indices.iter().map(|index| index.replace_with(first_index)));
            heads.push(operand.format_edited(&edits));
        }
    }
    heads.into_iter().unique().collect()
}

/// Copies the test for the exit to the start of the search, or to where a state is popped.
pub fn insert_start_test(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for goal in code.find_all(Kind::If).filter_map(parse_goal_test).take(MAX_HEAD_COUNT) {
        let loops = std::iter::successors(goal.branch.find_loop(), |node| node.find_loop())
            .take(3)
            .collect_vec();
        let anchors = loops
            .iter()
            .rev()
            .filter_map(|node| node.find_statement())
            .filter(|node| node.has_parent(Kind::Block));
        let actions = goal.list_actions();
        for (anchor_rank, anchor) in (1..).zip(anchors.filter(|_| !actions.is_empty())) {
            let heads = list_heads(code, anchor);
            let replacements = match goal.values[..] {
                [_] => heads.iter().map(|head| vec![head]).take(3 * MAX_HEAD_COUNT).collect_vec(),
                _ => iproduct!(&heads, &heads)
                    .filter(|(row, column)| are_axis_partners(row, column))
                    .map(|(row, column)| vec![row, column])
                    .take(MAX_HEAD_COUNT)
                    .collect(),
            };
            for ((rank, texts), action) in iproduct!((2..).zip(replacements), &actions) {
                let edits: Vec<TextEdit> = goal
                    .values
                    .iter()
                    .zip(texts)
                    .map(|(value, text)| value.replace_with(text))
                    .collect();
                let test = anchor.format_if(&goal.condition.format_edited(&edits), action);
                proposals.push(Proposal::new(
                    1.0 / f64::from(rank * anchor_rank),
                    anchor.insert_before(&test),
                ));
            }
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
    fn goal_test_is_copied_for_the_start_state() {
        let source = "int f(S st) { g(st.s); «¦if (st.x == 1 && st.y == 1) return 0; »\
            while (h()) { S v; if (v.x == 1 && v.y == 1) return v.step; } }";
        assert_repairs(insert_start_test, Cpp, source);
    }

    #[test]
    fn printed_answer_becomes_zero() {
        let source = "int bx[9], by[9]; void f(int i) { g(bx[i], by[i]); «¦if (bx[0] == 1 && by[0] == 1) { printf(\"%d\", 0); return; } »\
            while (h()) { int x, y; if (x == 1 && y == 1) { printf(\"%d\", d + 1); return; } } }";
        assert_repairs(insert_start_test, C, source);
    }

    #[test]
    fn single_value_is_compared_with_the_exit() {
        let source = "def f(start):\n    «¦if start == 0:\n        return 0\n    »while q:\n        cell = g()\n        if cell == 0:\n            return d + 1\n";
        assert_repairs(insert_start_test, Python, source);
    }
}
