//! Questions about the role of a node, in terms that hold for all languages.

use super::{Kind, Node};
use crate::toolchain::Language;

const COMPARISON_OPERATORS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const LOGICAL_OPERATORS: [&str; 4] = ["&&", "||", "and", "or"];
const STREAM_NAMES: [&str; 3] = ["cin", "cout", "cerr"];

impl<'a> Node<'a> {
    pub fn is_statement(self) -> bool {
        let Some(parent) = self.parent() else { return false };
        let is_body = ["body", "consequence"].contains(&self.field_name())
            && matches!(parent.kind(), Kind::If | Kind::Loop)
            || parent.grammar_kind() == "else_clause";
        (parent.has_kind(Kind::Block) || is_body)
            && !matches!(self.kind(), Kind::Token | Kind::Block)
    }

    /// Returns the node or its nearest ancestor that is a statement.
    pub fn find_statement(self) -> Option<Node<'a>> {
        self.ancestors().find(|node| node.is_statement())
    }

    /// Returns the statements of a block, or a body that is a single statement.
    pub fn list_statements(self) -> Vec<Node<'a>> {
        if self.has_kind(Kind::Block) { self.operands() } else { vec![self] }
    }

    /// Returns the body of a function or a loop, or the first branch of an `if`.
    pub fn get_body(self) -> Option<Node<'a>> {
        self.get_field("body").or_else(|| self.get_field("consequence"))
    }

    /// Returns the condition of an `if` or a loop, without its parentheses.
    pub fn get_condition(self) -> Option<Node<'a>> {
        if !matches!(self.kind(), Kind::If | Kind::Loop | Kind::Conditional) || self.is_macro_loop()
        {
            return None;
        }
        let condition = self.get_field("condition")?;
        if condition.has_kind(Kind::Parenthesized) {
            condition.operands().pop()
        } else {
            Some(condition)
        }
    }

    /// Returns whether this is a loop that is written with a macro, as in `FOR(i, 0, n)`.
    pub fn is_macro_loop(self) -> bool {
        self.has_kind(Kind::Loop) && self.grammar_kind() == "if_statement"
    }

    /// Returns the innermost function around the node, or else the root.
    pub fn find_scope(self) -> Node<'a> {
        self.find_ancestor(Kind::Function).or(self.ancestors().last()).unwrap_or(self)
    }

    /// Returns the innermost loop around the node in its own function.
    pub fn find_loop(self) -> Option<Node<'a>> {
        let mut ancestors =
            self.ancestors().skip(1).take_while(|node| !node.has_kind(Kind::Function));
        ancestors.find(|node| node.has_kind(Kind::Loop))
    }

    pub fn is_comparison(self) -> bool {
        self.has_kind(Kind::Binary) && COMPARISON_OPERATORS.contains(&self.operator())
    }

    pub fn is_logical(self) -> bool {
        self.has_kind(Kind::Binary) && LOGICAL_OPERATORS.contains(&self.operator())
    }

    /// Returns whether this is a `<<` or `>>` of a C++ stream.
    pub fn is_stream_operation(self) -> bool {
        self.has_kind(Kind::Binary)
            && ["<<", ">>"].contains(&self.operator())
            && self.tokens().take(4).any(|token| STREAM_NAMES.contains(&token.text()))
    }

    /// Returns the operands of a chain of one logical operator, or the node itself.
    pub fn list_clauses(self) -> Vec<Node<'a>> {
        if !self.is_logical() {
            return vec![self];
        }
        let flatten = |operand: Node<'a>| {
            if operand.operator() == self.operator() {
                operand.list_clauses()
            } else {
                vec![operand]
            }
        };
        self.operands().into_iter().flat_map(flatten).collect()
    }

    /// Returns the `a` of `a[i]`, `a.b`, `a(x)` or `a.b(x)`'s `a.b`.
    pub fn get_base(self) -> Option<Node<'a>> {
        let is_access = matches!(self.kind(), Kind::Index | Kind::Field | Kind::Call);
        self.children().next().filter(|_| is_access)
    }

    /// Returns the `a` of a chain such as `a[i].b[j]`.
    pub fn get_root_name(self) -> Node<'a> {
        self.get_base().map_or(self, Node::get_root_name)
    }

    /// Returns the parent if this node is its [base](Node::get_base).
    pub fn get_access(self) -> Option<Node<'a>> {
        self.parent().filter(|parent| parent.get_base() == Some(self))
    }

    /// Returns the whole chain, such as `a[i].b(x)`, that starts with this node.
    pub fn get_whole_access(self) -> Node<'a> {
        self.get_access().map_or(self, Node::get_whole_access)
    }

    /// Returns the number of indices that follow this node, such as 2 for the `a` of `a[i][j].b`.
    pub fn count_indices(self) -> usize {
        let index = self.get_access().filter(|access| access.has_kind(Kind::Index));
        index.map_or(0, |index| 1 + index.count_indices())
    }

    /// Returns whether this is a variable, a field or an element, and not part of a longer one.
    pub fn is_operand(self) -> bool {
        matches!(self.kind(), Kind::Identifier | Kind::Field | Kind::Index)
            && self.get_access().is_none()
    }

    pub fn is_assignment_target(self) -> bool {
        self.field_name() == "left" && self.has_parent(Kind::Assignment)
    }

    /// Returns the last name before the arguments of a call.
    pub fn get_callee_name(self) -> Option<Node<'a>> {
        let call = Some(self).filter(|node| node.has_kind(Kind::Call))?;
        let callee = call.get_field("name").or_else(|| call.get_base())?;
        callee.tokens().next_back()
    }

    pub fn is_call_of(self, names: &[&str]) -> bool {
        self.get_callee_name().is_some_and(|name| names.contains(&name.text()))
    }

    /// Returns the object of a method call.
    pub fn get_receiver(self) -> Option<Node<'a>> {
        self.get_field("object")
            .or_else(|| self.get_base().filter(|base| base.has_kind(Kind::Field))?.get_base())
    }

    pub fn list_arguments(self) -> Vec<Node<'a>> {
        self.get_field("arguments").map(Node::operands).unwrap_or_default()
    }

    pub fn has_side_effect(self) -> bool {
        self.descendants()
            .any(|node| matches!(node.kind(), Kind::Update | Kind::Assignment | Kind::Call))
    }

    /// Returns the value of a number, or of an expression of numbers.
    pub fn evaluate_constant(self) -> Option<i64> {
        let operands = self.operands();
        match (self.kind(), &operands[..]) {
            (Kind::Number, _) => parse_number(self.text()),
            (Kind::Parenthesized, [inner]) => inner.evaluate_constant(),
            (Kind::Unary, [inner]) if self.operator() == "-" => {
                inner.evaluate_constant()?.checked_neg()
            }
            (Kind::Binary, [left, right]) => {
                let (right, left) = (right.evaluate_constant()?, left.evaluate_constant()?);
                match self.operator() {
                    "+" => left.checked_add(right),
                    "*" => left.checked_mul(right),
                    "<<" => left.checked_shl(right.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Returns `python_text` in Python, and else `other_text`.
    pub fn select_spelling(self, other_text: &'a str, python_text: &'a str) -> &'a str {
        if self.language() == Language::Python { python_text } else { other_text }
    }
}

fn parse_number(text: &str) -> Option<i64> {
    let digits = text.replace(['_', '\''], "");
    let digits = digits.split(['u', 'U', 'l', 'L', 'i']).next()?;
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok().or_else(|| Some(digits.parse::<f64>().ok()? as i64)),
    }
}

/// Returns whether `first` and `second` look like the row and the column of one thing, as `nx` and `ny`,
/// `p.row` and `p.col`, `cell[0]` and `cell[1]`, or `n` and `m` do.
pub fn are_axis_partners(first: &str, second: &str) -> bool {
    const AXIS_NAMES: [(&str, &str); 11] = [
        ("x", "y"),
        ("r", "c"),
        ("i", "j"),
        ("n", "m"),
        ("a", "b"),
        ("h", "w"),
        ("0", "1"),
        ("row", "col"),
        ("row", "column"),
        ("height", "width"),
        ("first", "second"),
    ];
    let (first, second) = (first.to_lowercase(), second.to_lowercase());
    AXIS_NAMES.iter().any(|(row_name, column_name)| {
        let replace_at = |(offset, _): (usize, &str)| {
            [&first[..offset], column_name, &first[offset + row_name.len()..]].concat()
        };
        first.contains(row_name)
            && (first.replace(row_name, column_name) == second
                || first.match_indices(row_name).map(replace_at).any(|name| name == second))
    })
}
