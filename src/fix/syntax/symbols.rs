//! Finds the variables and functions that a source declares, with their scopes and uses.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{Kind, Node};
use crate::fix::edit::Span;
use crate::toolchain::Language;

/// The nodes that may stand between a name and the construct that declares it.
const PATTERN_KINDS: [&str; 9] = [
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "mut_pattern",
    "reference_pattern",
    "reference_declarator",
    "structured_binding_declarator",
    "typed_parameter",
    "default_parameter",
];
/// The functions that write to their object or first argument without using its content.
const WRITING_FUNCTIONS: [&str; 10] =
    ["add", "insert", "append", "push", "push_back", "clear", "memset", "fill", "assign", "resize"];

/// More than a solver has, and few enough that a long source takes no quadratic time.
const MAX_VISIBLE_COUNT: usize = 100;

/// A variable, a field, a macro or a function.
pub struct Symbol<'a> {
    /// The name in its declaration.
    pub name: Node<'a>,
    pub scope: Span,
    /// The declared type, without array sizes.
    pub type_node: Option<Node<'a>>,
    /// The number of array sizes and pointer signs in its declarator.
    pub rank: usize,
    pub is_function: bool,
    /// The identifiers that refer to it, except for `name`.
    pub uses: Vec<Node<'a>>,
    /// Whether its name follows a `.` somewhere.
    is_accessed_as_member: bool,
}

impl<'a> Symbol<'a> {
    /// Returns the name of its type, which is the same for all integers. `None` if it is inferred.
    pub fn get_type_class(&self) -> Option<(&'a str, usize)> {
        let type_node = self.type_node.filter(|node| !node.has_token(&["auto", "var"]))?;
        let is_integer =
            type_node.has_kind(Kind::Type) && type_node.grammar_kind() != "type_identifier";
        let is_convertible = is_integer && type_node.language() != Language::Rust;
        Some((if is_convertible { "int" } else { type_node.text() }, self.rank))
    }

    /// Returns the largest number of indices that it is declared or used with.
    pub fn count_dimensions(&self) -> usize {
        self.uses.iter().map(|name| name.count_indices()).max().unwrap_or(0).max(self.rank)
    }

    pub fn list_reads(&self) -> impl Iterator<Item = Node<'a>> {
        self.uses.iter().copied().filter(|name| !is_write(*name))
    }

    pub fn is_written(&self) -> bool {
        self.uses
            .iter()
            .any(|name| is_write(*name) || name.get_whole_access().has_parent(Kind::Update))
    }

    pub fn is_unread(&self) -> bool {
        self.list_reads().next().is_none() && !self.is_accessed_as_member
    }

    /// Returns whether one of the methods `names` is called on it.
    pub fn has_method_call(&self, names: &[&str]) -> bool {
        self.uses.iter().any(|name| name.get_whole_access().is_call_of(names))
    }
}

/// A syntax tree and its symbols.
pub struct Code<'a> {
    pub root: Node<'a>,
    pub symbols: Vec<Symbol<'a>>,
    indices_by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(root: Node<'a>) -> Code<'a> {
        let mut code = Code { root, symbols: Vec::new(), indices_by_name: HashMap::new() };
        for symbol in root.tokens().filter_map(create_symbol) {
            // In Python, only the first assignment in a scope declares the name.
            let is_rebinding = root.language() == Language::Python
                && code.resolve_name(symbol.name).is_some_and(|other| {
                    other.name.find_scope() == symbol.name.find_scope()
                        && !is_comprehension(other.name)
                })
                && !is_comprehension(symbol.name);
            if !is_rebinding {
                code.indices_by_name
                    .entry(symbol.name.text())
                    .or_default()
                    .push(code.symbols.len());
                code.symbols.push(symbol);
            }
        }
        for name in root.find_all(Kind::Identifier) {
            if let Some(index) = code.find_symbol_index(name.text(), name.start())
                && code.symbols[index].name != name
            {
                code.symbols[index].uses.push(name);
            }
        }
        let members = root
            .find_all(Kind::FieldName)
            .filter(|name| name.has_parent(Kind::Field) || name.has_parent(Kind::Call));
        let member_names: HashSet<_> = members.map(Node::text).collect();
        for symbol in code
            .symbols
            .iter_mut()
            .filter(|symbol| symbol.name.find_ancestor(Kind::Class).is_some())
        {
            symbol.is_accessed_as_member = member_names.contains(symbol.name.text());
        }
        code
    }

    fn find_symbol_index(&self, name: &str, offset: usize) -> Option<usize> {
        let indices = self.indices_by_name.get(name)?.iter().copied();
        indices
            .filter(|&index| self.symbols[index].scope.contains(&offset))
            .min_by_key(|&index| self.symbols[index].scope.len())
    }

    /// Returns the symbol that `name` means at `offset`.
    pub fn find_symbol(&self, name: &str, offset: usize) -> Option<&Symbol<'a>> {
        Some(&self.symbols[self.find_symbol_index(name, offset)?])
    }

    pub fn resolve_name(&self, name: Node) -> Option<&Symbol<'a>> {
        self.find_symbol(name.text(), name.start())
    }

    /// Yields the symbols that are in scope at `offset`, up to [`MAX_VISIBLE_COUNT`] of the last ones.
    pub fn list_visible_symbols(&self, offset: usize) -> impl Iterator<Item = &Symbol<'a>> {
        let is_visible = move |symbol: &&Symbol| {
            symbol.scope.contains(&offset)
                && symbol.name.start() != offset
                && self
                    .find_symbol(symbol.name.text(), offset)
                    .is_some_and(|found| found.name == symbol.name)
        };
        self.symbols.iter().rev().filter(is_visible).take(MAX_VISIBLE_COUNT)
    }

    /// Yields the variables and constants among [`Code::list_visible_symbols`].
    pub fn list_variables(&self, offset: usize) -> impl Iterator<Item = &Symbol<'a>> {
        self.list_visible_symbols(offset).filter(|symbol| {
            // Another macro may stand for a type or a member.
            !symbol.is_function
                && symbol
                    .name
                    .get_parent_if(Kind::Macro)
                    .is_none_or(|node| node.has_descendant(Kind::Number))
        })
    }

    /// Returns whether each name that the source declares for `node` is in scope at `offset` too.
    pub fn is_usable_at(&self, node: Node, offset: usize) -> bool {
        node.find_all(Kind::Identifier).all(|name| {
            let is_outside = |symbol: &Symbol| !node.contains(symbol.name) || symbol.name == node;
            let is_visible = |symbol: &Symbol| symbol.name.start() != offset;
            !self.resolve_name(name).is_some_and(is_outside)
                || self.find_symbol(name.text(), offset).is_some_and(is_visible)
        })
    }

    pub fn find_all(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.root.find_all(kind)
    }

    pub fn list_statements(&self) -> impl Iterator<Item = Node<'a>> {
        self.root.descendants().filter(|node| node.is_statement())
    }

    /// Returns the loops that may run once for each case: the outermost ones of the main function.
    pub fn list_case_loops(&self) -> Vec<Node<'a>> {
        let is_called_in_loop = |function: Node| {
            let symbol = self
                .symbols
                .iter()
                .find(|symbol| symbol.is_function && symbol.name.find_scope() == function);
            symbol.is_some_and(|symbol| {
                symbol.uses.iter().any(|name| {
                    let caller = name.find_scope();
                    name.find_loop().is_some()
                        || caller != self.root && !caller.has_token(&["main"])
                })
            })
        };
        let outermost_loops = self.find_all(Kind::Loop).filter(|node| node.find_loop().is_none());
        outermost_loops
            .filter(|node| {
                node.find_ancestor(Kind::Macro).is_none() && !is_called_in_loop(node.find_scope())
            })
            .filter(|node| node.has_descendant(Kind::Call))
            .collect()
    }

    /// Returns the first three variables that `case_loop` reads, which should be n, m and L.
    pub fn list_size_variables(&self, case_loop: Node<'a>) -> Vec<Node<'a>> {
        let is_input_target = |name: &Node| {
            let parent = name.parent().unwrap_or(*name);
            let assignment = name.ancestors().take(3).find(|node| {
                matches!(node.kind(), Kind::Assignment | Kind::Declaration)
                    && !node.has_parent(Kind::Loop)
            });
            let is_assigned_input = assignment.is_some_and(|node| {
                node.has_descendant(Kind::Call) || node.has_descendant(Kind::Index)
            }) && (is_write(*name)
                || self.resolve_name(*name).is_some_and(|symbol| symbol.name == *name));
            parent.grammar_kind() == "pointer_expression"
                || parent.is_stream_operation()
                || is_assigned_input
        };
        let names =
            case_loop.find_all(Kind::Identifier).filter(|name| self.resolve_name(*name).is_some());
        names.filter(is_input_target).unique_by(|name| name.text()).take(3).collect()
    }
}

/// Returns whether this use of a variable only stores into it.
fn is_write(name: Node) -> bool {
    let access = name.get_whole_access();
    let target = access.get_parent_if(Kind::Tuple).unwrap_or(access);

    let is_cleared = name.ancestors().any(|node| node.is_call_of(&["memset"]));
    target.is_assignment_target() || is_cleared || access.is_call_of(&WRITING_FUNCTIONS)
}

fn is_comprehension(name: Node) -> bool {
    name.ancestors().take(3).any(|node| node.grammar_kind() == "for_in_clause")
}

/// Returns the symbol that the token `name` declares, if it declares one.
fn create_symbol(name: Node) -> Option<Symbol> {
    let owner = find_declaring_node(name)?;
    let is_function = owner.has_kind(Kind::Function) && name.field_name() == "name"
        || ["function_declarator", "preproc_function_def"].contains(&owner.grammar_kind());
    let declarators =
        name.ancestors().skip(1).take_while(|node| node.grammar_kind().ends_with("declarator"));
    let declaration = declarators.clone().last().unwrap_or(name).parent()?;
    let is_dimension =
        |node: &Node| ["array_declarator", "pointer_declarator"].contains(&node.grammar_kind());
    Some(Symbol {
        name,
        scope: find_symbol_scope(name, is_function),
        type_node: declaration.get_field("type").filter(|_| name.language() != Language::Python),
        rank: declarators.filter(is_dimension).count(),
        is_function,
        uses: Vec::new(),
        is_accessed_as_member: false,
    })
}

/// Returns the construct in which `name` is the declared name, if there is one.
fn find_declaring_node(name: Node) -> Option<Node> {
    if !matches!(name.kind(), Kind::Identifier | Kind::FieldName) {
        return None;
    }
    let is_in_pattern = |node: &Node| {
        node.parent().is_some_and(|parent| PATTERN_KINDS.contains(&parent.grammar_kind()))
            && node.field_name() != "value"
    };
    let pattern = name.ancestors().find(|node| !is_in_pattern(node))?;
    let owner = pattern.parent()?;
    let is_declared = match (pattern.field_name(), owner.grammar_kind()) {
        ("declarator" | "pattern", _) => true,
        ("left", "assignment" | "for_statement" | "for_in_clause") => true,
        (
            "name",
            "keyword_argument"
            | "qualified_identifier"
            | "scoped_identifier"
            | "dotted_name"
            | "method_invocation"
            | "template_function"
            | "preproc_ifdef",
        ) => false,
        ("name", _) => true,
        (_, "parameters" | "lambda_parameters" | "closure_parameters" | "preproc_params") => true,
        // The first argument of a loop macro is its counter.
        _ => name.find_statement().is_some_and(|statement| {
            statement.is_macro_loop() && statement.find_all(Kind::Identifier).next() == Some(name)
        }),
    };
    is_declared.then_some(owner)
}

fn find_symbol_scope(name: Node, is_function: bool) -> Span {
    let source_span = 0..name.source_text().len();
    let is_python = name.language() == Language::Python;
    let is_scope = |node: &Node| match node.kind() {
        Kind::Function | Kind::Class => true,
        Kind::Macro => name.field_name() != "name",
        Kind::Block | Kind::Loop => !is_python,
        // A parameter of a prototype is in scope nowhere else.
        Kind::Declaration => name.ancestors().any(|node| node.grammar_kind() == "parameter_list"),
        _ => {
            is_comprehension(name)
                && node.children().any(|child| child.grammar_kind() == "for_in_clause")
        }
    };
    let outside_function =
        name.find_ancestor(Kind::Function).filter(|_| is_function).unwrap_or(name);
    match outside_function.ancestors().skip(1).find(is_scope) {
        Some(scope) if scope.has_kind(Kind::Class) || is_comprehension(name) => scope.span(),
        Some(scope) => name.start()..scope.end(),
        None if name.language().is_c_family() => name.start()..source_span.end,
        None => source_span,
    }
}
