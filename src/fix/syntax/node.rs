//! Navigation in a syntax tree.

use std::iter::successors;

use super::parse::NodeData;
use super::{Kind, SyntaxTree};
use crate::fix::edit::{Span, contains_span};
use crate::toolchain::Language;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a SyntaxTree<'a>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(tree: &'a SyntaxTree<'a>, index: usize) -> Node<'a> {
        Node { tree, index }
    }

    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.index]
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn has_kind(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Returns the name of the node's kind in the grammar of its language.
    pub fn grammar_kind(self) -> &'a str {
        &self.data().grammar_kind
    }

    /// Returns the name of the field of its parent that the node is, or an empty string.
    pub fn field_name(self) -> &'a str {
        &self.data().field_name
    }

    pub fn span(self) -> Span {
        self.data().span.clone()
    }

    pub fn start(self) -> usize {
        self.data().span.start
    }

    pub fn end(self) -> usize {
        self.data().span.end
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    /// Returns the text of the whole source.
    pub fn source_text(self) -> &'a str {
        self.tree.text
    }

    pub fn language(self) -> Language {
        self.tree.language
    }

    pub fn contains(self, other: Node) -> bool {
        (self.index..self.data().end_index).contains(&other.index)
    }

    pub fn parent(self) -> Option<Node<'a>> {
        Some(Node::new(self.tree, self.data().parent_index?))
    }

    /// Returns the parent if it is of `kind`.
    pub fn get_parent_if(self, kind: Kind) -> Option<Node<'a>> {
        self.parent().filter(|parent| parent.has_kind(kind))
    }

    pub fn has_parent(self, kind: Kind) -> bool {
        self.get_parent_if(kind).is_some()
    }

    /// Yields the node and then its ancestors.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> + Clone {
        successors(Some(self), |node| node.parent())
    }

    /// Returns the node or its nearest ancestor that is of `kind`.
    pub fn find_ancestor(self, kind: Kind) -> Option<Node<'a>> {
        self.ancestors().find(|node| node.has_kind(kind))
    }

    /// Yields the node and then its descendants, in source order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        (self.index..self.data().end_index).map(move |index| Node::new(self.tree, index))
    }

    /// Yields those of [`Node::descendants`] that are of `kind`.
    pub fn find_all(self, kind: Kind) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.descendants().filter(move |node| node.has_kind(kind))
    }

    pub fn has_descendant(self, kind: Kind) -> bool {
        self.find_all(kind).next().is_some()
    }

    /// Yields the leaves.
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.descendants().filter(|node| node.data().end_index == node.index + 1)
    }

    /// Returns whether one of the leaves has one of `texts`.
    pub fn has_token(self, texts: &[&str]) -> bool {
        self.tokens().any(|token| texts.contains(&token.text()))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let get_child =
            move |index| (index < self.data().end_index).then(|| Node::new(self.tree, index));
        successors(get_child(self.index + 1), move |child| get_child(child.data().end_index))
    }

    /// Returns the children that are not keywords or punctuation, such as the operands of an
    /// operator or the statements of a block.
    pub fn operands(self) -> Vec<Node<'a>> {
        let is_value = |child: &Node| ["true", "false"].contains(&child.grammar_kind());
        self.children().filter(|child| !child.has_kind(Kind::Token) || is_value(child)).collect()
    }

    /// Returns the text of the first child that is a keyword or punctuation, or an empty string.
    pub fn operator(self) -> &'a str {
        let is_operator = |child: &Node| {
            child.has_kind(Kind::Token) && !["true", "false"].contains(&child.grammar_kind())
        };
        self.children().find(is_operator).map_or("", Node::text)
    }

    pub fn get_field(self, name: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.field_name() == name)
    }

    /// Returns the smallest of [`Node::descendants`] that contains `span`.
    pub fn find_covering_node(self, span: &Span) -> Node<'a> {
        let find_child =
            |node: &Node<'a>| node.children().find(|child| contains_span(&child.span(), span));
        successors(Some(self), find_child).last().unwrap_or(self)
    }
}
