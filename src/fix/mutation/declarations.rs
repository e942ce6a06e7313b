//! Operators that change the size, the type or the initial value of a variable.

use itertools::Itertools;

use super::Proposal;
use crate::fix::syntax::{Code, Kind, Node};
use crate::toolchain::Language;

/// The sizes that this problem calls for, each with a small margin: for a body and for a side, also with
/// a border.
const SMALL_CAPACITIES: [i64; 3] = [9, 21, 22];
/// For the cells, the moves, the shapes of 7 and of 8 links, the states in a queue at once, all states,
/// all states with one copy for each move, and all keys. No array gets more than it may need.
const LARGE_CAPACITIES: [i64; 8] =
    [512, 2048, 1 << 14, 1 << 16, 1 << 17, 700_000, 2_800_000, 484 << 14];
/// A larger constant is a sentinel, such as infinity.
const MAX_CAPACITY: i64 = 1 << 29;

/// Each type, and the next wider one.
const WIDER_TYPES: [(&str, &str); 16] = [
    ("bool", "int"),
    ("boolean", "int"),
    ("char", "short"),
    ("char", "int"),
    ("byte", "short"),
    ("byte", "int"),
    ("short", "int"),
    ("int8_t", "int"),
    ("uint8_t", "uint16_t"),
    ("uint8_t", "int"),
    ("int16_t", "int"),
    ("uint16_t", "int"),
    ("u8", "u32"),
    ("u16", "u32"),
    ("i8", "i32"),
    ("i16", "i32"),
];

/// Returns whether `node` is part of an array size or of the definition of a constant.
fn is_size(node: Node) -> bool {
    node.ancestors().any(|node| ["size", "dimensions", "length"].contains(&node.field_name()))
        || node.find_ancestor(Kind::Function).is_none()
        || node
            .find_ancestor(Kind::Declaration)
            .is_some_and(|node| node.has_token(&["const", "constexpr", "vector"]))
}

/// Yields each largest constant expression and its value.
fn list_constants<'a>(code: &Code<'a>) -> impl Iterator<Item = (Node<'a>, i64)> {
    let is_largest = |node: &Node| node.parent().and_then(Node::evaluate_constant).is_none();
    let constants =
        code.root.descendants().filter_map(|node| Some((node, node.evaluate_constant()?)));
    constants.filter(move |(node, value)| {
        (5..MAX_CAPACITY).contains(value)
            && is_largest(node)
            && !node.text().starts_with("0x")
            && !node.has_parent(Kind::List)
    })
}

pub fn enlarge_capacity(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for (constant, value) in list_constants(code) {
        let capacities = if value < 32 { &SMALL_CAPACITIES[..] } else { &LARGE_CAPACITIES };
        let weight = if is_size(constant) { 1.0 } else { 0.2 };
        for (rank, capacity) in (1..).zip(capacities.iter().filter(|capacity| **capacity > value)) {
            proposals.push(Proposal::new(
                weight / f64::from(rank),
                constant.replace_with(capacity.to_string()),
            ));
        }
    }
    // A size that is computed, such as a queue with one element for each cell.
    for size in code
        .root
        .descendants()
        .filter(|node| node.field_name() == "size" && node.evaluate_constant().is_none())
    {
        let is_only_dimension =
            size.ancestors().filter(|node| node.grammar_kind() == "array_declarator").count() == 1
                && size
                    .parent()
                    .and_then(|node| node.get_field("declarator"))
                    .is_some_and(|node| !node.has_token(&["["]));
        if is_only_dimension {
            proposals.push(Proposal::new(0.3, size.replace_with("700000")));
        }
    }
    proposals
}

pub fn reduce_capacity(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for (constant, value) in list_constants(code).filter(|(node, _)| is_size(*node)) {
        let capacities = [21, 22, 1 << 14, 1 << 17, 700_000].into_iter().rev();
        let smaller =
            capacities.filter(|capacity| *capacity < value && (*capacity < 32) == (value < 512));
        proposals.extend(
            smaller.map(|capacity| Proposal::new(1.0, constant.replace_with(capacity.to_string()))),
        );
    }
    proposals
}

/// Returns the name of the type without its signedness, such as `char` for `unsigned char`.
fn get_base_type(node: Node<'_>) -> &str {
    let mut words = node.text().split_whitespace();
    words.find(|word| !word.ends_with("signed")).unwrap_or("int")
}

/// Changes one type, or one variable of a declaration of several.
fn change_type(type_node: Node, new_type: &str, weight: f64) -> Vec<Proposal> {
    let mut proposals = vec![Proposal::new(weight, type_node.replace_with(new_type))];
    let Some(declaration) = type_node.get_parent_if(Kind::Declaration) else { return proposals };
    let declarators =
        declaration.children().filter(|child| child.field_name() == "declarator").collect_vec();
    let prefix = &declaration.text()[..type_node.start() - declaration.start()];
    // The order of the variables stays, because an initializer list depends on it.
    for (index, declarator) in declarators.iter().enumerate().filter(|_| declarators.len() > 1) {
        let format_part = |type_name: &str, part: &[Node]| {
            (!part.is_empty()).then(|| {
                format!("{prefix}{type_name} {};", part.iter().map(|node| node.text()).join(", "))
            })
        };
        let parts = [
            format_part(type_node.text(), &declarators[..index]),
            format_part(new_type, &[*declarator]),
            format_part(type_node.text(), &declarators[index + 1..]),
        ];
        proposals.push(Proposal::new(
            weight / 2.0,
            declaration.replace_with(parts.into_iter().flatten().join(" ")),
        ));
    }
    proposals
}

pub fn widen_type(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for node in code.find_all(Kind::Type) {
        for (old_type, new_type) in
            WIDER_TYPES.iter().filter(|(old_type, _)| *old_type == get_base_type(node))
        {
            proposals.extend(change_type(
                node,
                new_type,
                if old_type.starts_with("bool") { 0.3 } else { 1.0 },
            ));
        }
        if get_base_type(node) == "int" && node.language() != Language::Rust {
            let new_type = if node.language() == Language::Java { "long" } else { "long long" };
            proposals.push(Proposal::new(0.02, node.replace_with(new_type)));
        }
    }
    for width in code.root.descendants().filter(|node| node.grammar_kind() == "bitfield_clause") {
        proposals.push(Proposal::new(1.0, width.replace_with("")));
    }
    proposals
}

/// Narrows the type of a table or a field.
pub fn narrow_type(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for node in code
        .find_all(Kind::Type)
        .filter(|node| ["int", "long", "short"].contains(&get_base_type(*node)))
    {
        let Some(declaration) =
            node.ancestors().take(4).find(|node| node.has_kind(Kind::Declaration))
        else {
            continue;
        };
        if declaration.has_parent(Kind::Class)
            || declaration.has_token(&["[", "<"]) && !declaration.has_descendant(Kind::Index)
        {
            let smallest_type = if node.language() == Language::Java { "byte" } else { "char" };
            proposals.extend(
                ["short", smallest_type]
                    .into_iter()
                    .flat_map(|new_type| change_type(node, new_type, 1.0)),
            );
        }
    }
    proposals
}

pub fn initialize_variable(code: &Code) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for symbol in code.symbols.iter().filter(|symbol| !symbol.is_function) {
        let declarator = symbol.name.ancestors().nth(symbol.rank).unwrap_or(symbol.name);
        if declarator.has_parent(Kind::Declaration)
            && declarator.find_ancestor(Kind::Function).is_some()
        {
            let values = if symbol.get_type_class() == Some(("int", 0)) {
                &["0", "1", "-1"][..]
            } else {
                &["{0}"]
            };
            proposals.extend(
                values.iter().map(|value| {
                    Proposal::new(1.0, declarator.append_text(&format!(" = {value}")))
                }),
            );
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
    fn capacity_grows_to_a_size_that_the_problem_needs() {
        assert_repairs(enlarge_capacity, C, "#define N «(1 << 12)¦16384» // shapes\n");
        assert_repairs(enlarge_capacity, C, "int q[«N * N¦700000»];");
        assert_eq!(list_mutants(enlarge_capacity, C, "int a[20];"), ["int a[21];", "int a[22];"]);
    }

    #[test]
    fn capacity_shrinks() {
        assert_repairs(reduce_capacity, C, "int a[21][21][«1 << 16¦16384»];");
    }

    #[test]
    fn type_is_widened_for_one_variable() {
        assert_repairs(widen_type, C, "struct S { «unsigned char¦int» d; };");
        assert_repairs(widen_type, Cpp, "static char a[9]«, b[9]¦; static short b[9]»;");
        assert_repairs(widen_type, Rust, "struct S { d: «u8¦u32» }");
    }

    #[test]
    fn table_is_narrowed() {
        assert_repairs(narrow_type, C, "«int¦char» seen[21][21][16384];");
    }

    #[test]
    fn local_variable_is_initialized() {
        assert_repairs(initialize_variable, C, "void f() { int a = 1, k«¦ = 0»; }");
        assert_repairs(initialize_variable, C, "void f() { char a[9][9]«¦ = {0}»; }");
    }
}
