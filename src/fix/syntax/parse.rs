//! Parses a source with tree-sitter, and copies the result into a [`SyntaxTree`].

use std::collections::HashSet;

use itertools::Itertools;
use tree_sitter::{Parser, Tree};

use super::{Kind, Node};
use crate::fix::edit::{Span, contains_span};
use crate::toolchain::Language;

/// Deeper nodes become leaves, which bounds the recursion and the cost of walking up the tree.
const MAX_DEPTH: usize = 100;
/// The byte-order mark, as [`crate::fix::SourceText`] holds it in UTF-8 and in UTF-16.
const BYTE_ORDER_MARKS: [&str; 2] = ["\u{ef}\u{bb}\u{bf}", "\u{feff}"];
/// The body of a macro is parsed as a statement between these.
const MACRO_PREFIX: &[u8] = b"void f(){";
const MACRO_SUFFIX: &[u8] = b"\n;}";

/// The nodes of a source in preorder, without its comments.
pub struct SyntaxTree<'a> {
    pub text: &'a str,
    pub language: Language,
    pub(super) nodes: Vec<NodeData>,
}

pub(super) struct NodeData {
    pub kind: Kind,
    pub grammar_kind: Box<str>,
    /// The name of the field of its parent that it is, or an empty string.
    pub field_name: Box<str>,
    pub span: Span,
    pub parent_index: Option<usize>,
    /// The index after its last descendant.
    pub end_index: usize,
}

impl<'a> SyntaxTree<'a> {
    pub fn parse(text: &'a str, language: Language) -> SyntaxTree<'a> {
        let mut bytes = mask_text(text);
        let tree = SyntaxTree::from_masked_text(text, &bytes, language);
        if !language.is_c_family() {
            return tree;
        }
        // Contest sources often start with a library, of which most is unused.
        for span in tree.find_unused_function_bodies() {
            bytes[span].fill(b' ');
        }
        // `FOR(i, 0, n) body` does not parse, but `if (i, 0, n) body` does, with the same spans.
        let mut loop_names = tree.find_loop_macro_uses();
        loop_names.retain(|span| bytes[span.start] != b' ');
        for span in &loop_names {
            bytes[span.clone()].copy_from_slice(format!("{:1$}", "if", span.len()).as_bytes());
        }
        let mut tree = SyntaxTree::from_masked_text(text, &bytes, language);
        let loop_starts: HashSet<_> = loop_names.iter().map(|span| span.start).collect();
        for node in &mut tree.nodes {
            if node.kind == Kind::If && loop_starts.contains(&node.span.start) {
                node.kind = Kind::Loop;
            }
        }
        tree
    }

    fn from_masked_text(text: &'a str, bytes: &[u8], language: Language) -> SyntaxTree<'a> {
        let mut builder = TreeBuilder { text, bytes, language, nodes: Vec::new() };
        let origin = Origin { span: 0..bytes.len(), offset: 0 };
        builder.copy_node(parse_bytes(bytes, language).root_node(), "", None, &origin, 0);
        SyntaxTree { text, language, nodes: builder.nodes }
    }

    pub fn get_root(&'a self) -> Node<'a> {
        Node::new(self, 0)
    }

    /// Returns the spans within the braces of the free functions whose name occurs only once.
    fn find_unused_function_bodies(&self) -> Vec<Span> {
        let root = self.get_root();
        let token_counts = root.tokens().map(Node::text).counts();
        let find_unused_body = |function: Node| {
            let name = function
                .get_field("declarator")?
                .get_field("declarator")
                .filter(|name| name.has_kind(Kind::Identifier))?;
            let body = function
                .get_body()
                .filter(|body| body.span().len() > 2 && body.text().ends_with('}'))?;
            let is_unused = token_counts.get(name.text()) == Some(&1)
                && !name.text().ends_with("main")
                && token_counts.contains_key("main");
            is_unused.then(|| body.start() + 1..body.end() - 1)
        };
        root.children()
            .filter(|node| node.has_kind(Kind::Function))
            .filter_map(find_unused_body)
            .collect()
    }

    /// Returns the spans of the names of loop macros, where code uses them.
    fn find_loop_macro_uses(&self) -> Vec<Span> {
        let is_loop_macro = |node: &Node| {
            node.descendants().any(|token| ["for", "while"].contains(&token.text()))
                && !node.descendants().any(|token| token.text() == "do")
        };
        let macros = self.get_root().find_all(Kind::Macro).filter(is_loop_macro);
        let names: HashSet<_> =
            macros.filter_map(|node| Some(node.get_field("name")?.text())).collect();
        let is_use = |token: &Node| {
            token.span().len() >= "if".len()
                && names.contains(token.text())
                && token.find_ancestor(Kind::Macro).is_none()
        };
        self.get_root().tokens().filter(is_use).map(Node::span).collect()
    }
}

/// Returns `text` as ASCII of the same length, with a line feed at the end of each line.
fn mask_text(text: &str) -> Vec<u8> {
    let mut bytes =
        text.bytes().map(|byte| if byte.is_ascii() { byte } else { b'_' }).collect_vec();
    if let Some(mark) = BYTE_ORDER_MARKS.iter().find(|mark| text.starts_with(**mark)) {
        bytes[..mark.len()].fill(b'\n');
    }
    for (offset, _) in text.match_indices('\r') {
        if !text[offset..].starts_with("\r\n") {
            bytes[offset] = b'\n';
        }
    }
    bytes
}

fn parse_bytes(bytes: &[u8], language: Language) -> Tree {
    let grammar = match language {
        Language::C => tree_sitter_c::LANGUAGE,
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).expect("the grammars match the tree-sitter version");
    parser.parse(bytes, None).expect("the parser has a language")
}

/// The part of a parsed text that comes from the source, and its offset there.
struct Origin {
    span: Span,
    offset: usize,
}

struct TreeBuilder<'a> {
    text: &'a str,
    /// `text`, masked.
    bytes: &'a [u8],
    language: Language,
    nodes: Vec<NodeData>,
}

impl TreeBuilder<'_> {
    fn copy_node(
        &mut self,
        node: tree_sitter::Node,
        field_name: &str,
        parent_index: Option<usize>,
        origin: &Origin,
        depth: usize,
    ) {
        let grammar_kind = node.kind();
        let is_ignored = grammar_kind.ends_with("comment") || grammar_kind == "line_continuation";
        if is_ignored || node.is_missing() {
            return;
        }
        let is_in_source = contains_span(&origin.span, &node.byte_range());
        if !is_in_source || grammar_kind == "subscript_argument_list" {
            return self.copy_children(node, parent_index, origin, depth);
        }
        let [start, end] = [node.start_byte(), node.end_byte()]
            .map(|offset| self.text.ceil_char_boundary(offset - origin.span.start + origin.offset));
        let kind = self.select_kind(node, field_name, parent_index);
        let index = self.nodes.len();
        self.nodes.push(NodeData {
            kind,
            grammar_kind: grammar_kind.into(),
            field_name: field_name.into(),
            span: start..end,
            parent_index,
            end_index: 0,
        });
        let is_macro_body = parent_index.is_some_and(|index| self.nodes[index].kind == Kind::Macro);
        if grammar_kind == "preproc_arg" && is_macro_body && depth < MAX_DEPTH {
            let text = [MACRO_PREFIX, &self.bytes[start..end], MACRO_SUFFIX].concat();
            let span = MACRO_PREFIX.len()..text.len() - MACRO_SUFFIX.len();
            let tree = parse_bytes(&text, self.language);
            self.copy_children(
                tree.root_node(),
                Some(index),
                &Origin { span, offset: start },
                depth,
            );
        } else if !matches!(kind, Kind::Token | Kind::Type) {
            self.copy_children(node, Some(index), origin, depth);
        }
        self.nodes[index].end_index = self.nodes.len();
    }

    fn copy_children(
        &mut self,
        node: tree_sitter::Node,
        parent_index: Option<usize>,
        origin: &Origin,
        depth: usize,
    ) {
        let is_string = Kind::from_grammar_kind(node.kind()) == Kind::String;
        let mut cursor = node.walk();
        let mut has_child = depth < MAX_DEPTH && cursor.goto_first_child();
        while has_child {
            if !is_string || cursor.node().kind() == "interpolation" {
                let field_name = cursor.field_name().unwrap_or_default();
                self.copy_node(cursor.node(), field_name, parent_index, origin, depth + 1);
            }
            has_child = cursor.goto_next_sibling();
        }
    }

    fn select_kind(
        &self,
        node: tree_sitter::Node,
        field_name: &str,
        parent_index: Option<usize>,
    ) -> Kind {
        let parent_kind = parent_index.map(|index| self.nodes[index].kind);
        match (parent_kind, field_name) {
            _ if !node.is_named() => Kind::Token,
            // Python and Java have no node kind for the name of a member.
            (Some(Kind::Field), "attribute" | "field") => Kind::FieldName,
            (Some(Kind::Call), "name") if node.prev_sibling().is_some() => Kind::FieldName,
            _ => Kind::from_grammar_kind(node.kind()),
        }
    }
}
