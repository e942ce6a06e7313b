//! Builds conditions from the expressions that a program already has.

use itertools::{Itertools, iproduct};

use crate::fix::syntax::{Code, Kind, Node, Symbol, are_axis_partners};
use crate::toolchain::Language;

/// The number of operands, nearest first, from which the predicates at one location are built.
const MAX_OPERAND_COUNT: usize = 24;
/// The length in bytes of the code around a location that is searched for pairs.
const MAX_CONTEXT_LENGTH: usize = 4096;
/// The number of argument lists that are tried for one function.
const MAX_CALL_COUNT: usize = 12;
/// The number of predicates that are tried at one location.
const MAX_PREDICATE_COUNT: usize = 60;
/// A table, set or function that nothing reads is this many times as likely to be in the missing clause.
const UNREAD_WEIGHT: f64 = 10.0;

/// An expression that is in scope at some location.
#[derive(Clone)]
pub struct Operand {
    pub text: String,
    /// From 0 to 1: the nearer its use, the higher.
    pub weight: f64,
}

/// A condition that may reject a move, and its negation.
pub struct Predicate {
    pub rejecting: String,
    pub accepting: String,
    pub weight: f64,
    /// Whether it must come before the clauses that index an array.
    pub is_bounds_test: bool,
}

/// The expressions that are in scope at one location.
pub struct ExpressionPool<'a> {
    code: &'a Code<'a>,
    offset: usize,
    pub operands: Vec<Operand>,
    /// Each holds a row and a column.
    pub coordinates: Vec<[Operand; 2]>,
}

impl<'a> ExpressionPool<'a> {
    /// Collects the expressions of the function around `anchor` that are in scope at its start.
    pub fn new(code: &'a Code<'a>, anchor: Node<'a>) -> ExpressionPool<'a> {
        let offset = anchor.start();
        let get_distance = |node: &Node| {
            if anchor.is_statement() || !anchor.contains(*node) {
                node.start().abs_diff(offset)
            } else {
                0
            }
        };
        let is_operand = |node: &Node| {
            node.is_operand()
                && !node.has_side_effect()
                && code.resolve_name(node.get_root_name()).is_some_and(|symbol| {
                    !symbol.is_function && symbol.rank <= node.get_root_name().count_indices()
                })
        };
        let nodes = anchor
            .find_scope()
            .descendants()
            .filter(|node| node.is_operand())
            .sorted_by_key(get_distance);
        let nodes = nodes
            .unique_by(|node| node.text())
            .filter(|node| is_operand(node) && code.is_usable_at(*node, offset))
            .take(MAX_OPERAND_COUNT);
        let operands = (4..)
            .zip(nodes)
            .map(|(rank, node)| Operand { text: node.text().into(), weight: 4.0 / f64::from(rank) })
            .collect_vec();

        // Two operands are also a row and a column if nearby code has them as two indices or as a pair.
        let nearby_text = anchor
            .ancestors()
            .take_while(|node| node.span().len() <= MAX_CONTEXT_LENGTH)
            .last()
            .map_or("", Node::text);
        let is_indexed_by = |row: &Operand, column: &Operand| {
            let (row, column) = (&row.text, &column.text);
            nearby_text.contains(&format!("[{row}][{column}]"))
                || nearby_text.contains(&format!("({row}, {column})"))
        };
        let pairs = iproduct!(&operands, &operands).filter(|(row, column)| {
            are_axis_partners(&row.text, &column.text) || is_indexed_by(row, column)
        });
        let coordinates = pairs.map(|(row, column)| [row.clone(), column.clone()]).collect();
        ExpressionPool { code, offset, operands, coordinates }
    }

    /// Returns the likeliest predicates.
    pub fn list_predicates(&self) -> Vec<Predicate> {
        let mut predicates = self.list_comparisons();
        for symbol in self.code.list_visible_symbols(self.offset) {
            let start = predicates.len();
            if symbol.is_function {
                predicates.extend(self.list_calls(symbol));
            } else {
                predicates.extend(self.list_lookups(symbol));
                predicates.extend(self.list_membership_tests(symbol));
            }
            if symbol.is_unread() {
                predicates[start..]
                    .iter_mut()
                    .for_each(|predicate| predicate.weight *= UNREAD_WEIGHT);
            }
        }
        predicates.sort_by(|first, second| second.weight.total_cmp(&first.weight));
        predicates
            .into_iter()
            .unique_by(|predicate| predicate.rejecting.clone())
            .take(MAX_PREDICATE_COUNT)
            .collect()
    }

    /// Returns `test` and its negation, each as the rejecting condition.
    fn create_both_polarities(&self, test: String, weights: [f64; 2]) -> [Predicate; 2] {
        let negation = format!("{}{test}", self.code.root.select_spelling("!", "not "));
        [(&test, &negation, weights[0]), (&negation, &test, weights[1])].map(
            |(rejecting, accepting, weight)| Predicate {
                rejecting: rejecting.clone(),
                accepting: accepting.clone(),
                weight,
                is_bounds_test: false,
            },
        )
    }

    /// Compares a coordinate with the first and the last row or column.
    fn list_comparisons(&self) -> Vec<Predicate> {
        let is_size = |symbol: &&Symbol| {
            symbol.count_dimensions() == 0
                && symbol.uses.iter().all(|name| !name.has_parent(Kind::Index))
        };
        let sizes = self
            .code
            .list_variables(self.offset)
            .filter(is_size)
            .map(|symbol| symbol.name.text())
            .collect_vec();
        let size_pairs = iproduct!(&sizes, &sizes)
            .filter(|(rows, columns)| are_axis_partners(rows, columns))
            .take(3)
            .collect_vec();
        let root = self.code.root;
        let (or, and) =
            (root.select_spelling(" || ", " or "), root.select_spelling(" && ", " and "));
        let mut predicates = Vec::new();
        let mut push_tests = |tests: &[(&Operand, &str, &str, &str)], weight: f64| {
            predicates.push(Predicate {
                rejecting: tests
                    .iter()
                    .map(|(value, operator, _, limit)| format!("{} {operator} {limit}", value.text))
                    .join(or),
                accepting: tests
                    .iter()
                    .map(|(value, _, operator, limit)| format!("{} {operator} {limit}", value.text))
                    .join(and),
                weight: weight * tests[0].0.weight,
                is_bounds_test: true,
            });
        };
        for [row, column] in &self.coordinates {
            for (first, exceeds, fits) in [("1", ">", "<="), ("0", ">=", "<")] {
                let lower = [(row, "<", ">=", first), (column, "<", ">=", first)];
                let mut groups = vec![lower.to_vec()];
                for (rows, columns) in size_pairs.iter().filter(|(rows, _)| **rows != row.text) {
                    let upper = [(row, exceeds, fits, **rows), (column, exceeds, fits, **columns)];
                    groups.push(upper.to_vec());
                    push_tests(&[lower[0], upper[0], lower[1], upper[1]], 0.3);
                }
                for group in groups {
                    push_tests(&group, 0.3);
                    group.iter().for_each(|test| push_tests(&[*test], 0.6));
                }
            }
        }
        predicates
    }

    /// Looks up a cell or a state in `table`.
    fn list_lookups(&self, table: &Symbol<'a>) -> Vec<Predicate> {
        let name = table.name.text();
        let dimension_count = table.count_dimensions();
        let is_written = table.is_written();
        let mut elements = Vec::new();
        for element in table
            .uses
            .iter()
            .filter(|name| dimension_count > 0 && name.count_indices() == dimension_count)
            .map(|name| name.get_whole_access())
        {
            if is_written
                && !element.has_side_effect()
                && self.code.is_usable_at(element, self.offset)
            {
                elements.push((1.0, element.text().to_owned()));
            }
        }
        // A parameter has no uses that tell its dimensions, if its only lookup is missing.
        let counts = if table.uses.is_empty() && table.type_node.is_none() {
            vec![1, 2]
        } else {
            vec![dimension_count]
        };
        for count in counts.into_iter().filter(|_| is_written || table.is_unread()) {
            if count == 1 {
                elements.extend(
                    self.operands
                        .iter()
                        .take(8)
                        .map(|index| (0.5 * index.weight, format!("{name}[{}]", index.text))),
                );
            }
            for [row, column] in self.coordinates.iter().filter(|_| count == 2) {
                elements.push((row.weight, format!("{name}[{}][{}]", row.text, column.text)));
            }
            for ([row, column], key) in
                iproduct!(&self.coordinates, self.operands.iter().take(8)).filter(|_| count == 3)
            {
                elements.push((
                    0.3 * row.weight * key.weight,
                    format!("{name}[{}][{}][{}]", row.text, column.text, key.text),
                ));
            }
        }

        let mut predicates = Vec::new();
        let stored_values = list_stored_values(table).into_iter().filter(|value| {
            value.evaluate_constant().is_some_and(|value| value != 1)
                || value.is_operand() && self.code.is_usable_at(*value, self.offset)
        });
        let values = stored_values
            .map(|value| (value.text(), "==", "!="))
            .chain([("-1", "!=", "==")])
            .unique()
            .collect_vec();
        for (weight, element) in elements {
            predicates.extend(values.iter().map(|(value, rejects, accepts)| Predicate {
                rejecting: format!("{element} {rejects} {value}"),
                accepting: format!("{element} {accepts} {value}"),
                weight: 0.3 * weight,
                is_bounds_test: false,
            }));
            predicates.extend(self.create_both_polarities(element, [weight, 0.2 * weight]));
        }
        predicates
    }

    /// Tests whether `collection` contains a cell or a state.
    fn list_membership_tests(&self, collection: &Symbol<'a>) -> Vec<Predicate> {
        let name = collection.name.text();
        let language = collection.name.language();
        let is_collection = collection.has_method_call(&["add", "insert"])
            || language == Language::Python
                && (collection.is_unread()
                    || collection.count_dimensions() == 1
                    || collection.has_method_call(&["append"])
                    || collection.uses.iter().any(|name| {
                        name.field_name() == "right"
                            || name.has_parent(Kind::Binary)
                                && name
                                    .parent()
                                    .is_some_and(|node| node.has_token(&["in", "not in"]))
                    }));
        if !is_collection || language == Language::C {
            return Vec::new();
        }
        let (open, close) = if language == Language::Cpp { ("{", "}") } else { ("(", ")") };
        let pairs = self.coordinates.iter().map(|[row, column]| Operand {
            text: format!("{open}{}, {}{close}", row.text, column.text),
            weight: row.weight,
        });
        let is_inserted = |node: &Node| node.is_call_of(&["add", "insert"]);
        let inserted = collection
            .uses
            .iter()
            .map(|name| name.get_whole_access())
            .filter(is_inserted)
            .flat_map(Node::list_arguments);
        let inserted = inserted
            .filter(|node| self.code.is_usable_at(*node, self.offset))
            .map(|node| Operand { text: node.text().into(), weight: 1.5 });
        let nearest =
            self.operands.iter().take(8).filter(|_| language == Language::Python).cloned();
        let elements = inserted.chain(pairs).chain(nearest).filter(|element| element.text != name);
        let create_predicate = |Operand { text, weight }| {
            let (rejecting, accepting) = match language {
                Language::Python => (format!("{text} in {name}"), format!("{text} not in {name}")),
                Language::Cpp => {
                    (format!("{name}.count({text})"), format!("!{name}.count({text})"))
                }
                Language::Rust => {
                    (format!("{name}.contains(&{text})"), format!("!{name}.contains(&{text})"))
                }
                _ => (format!("{name}.contains({text})"), format!("!{name}.contains({text})")),
            };
            Predicate { rejecting, accepting, weight, is_bounds_test: false }
        };
        elements.map(create_predicate).collect()
    }

    /// Calls `function`, if nothing else does, with the nearest operands that fit its parameters.
    fn list_calls(&self, function: &Symbol<'a>) -> Vec<Predicate> {
        let definition = function
            .name
            .ancestors()
            .find(|node| matches!(node.kind(), Kind::Function | Kind::Macro));
        let Some(definition) = definition.filter(|node| {
            function.is_unread()
                && !node.span().contains(&self.offset)
                && function.name.text() != "main"
        }) else {
            return Vec::new();
        };
        let is_void = definition.get_field("type").is_some_and(|node| node.text() == "void");
        if is_void
            || definition.has_kind(Kind::Macro) && definition.has_token(&["for", "while", "memset"])
        {
            return Vec::new();
        }
        let is_parameter = |symbol: &&Symbol| {
            definition.contains(symbol.name)
                && symbol.name.ancestors().take(4).any(|node| node.field_name() == "parameters")
        };
        let parameters = self.code.symbols.iter().filter(is_parameter).collect_vec();

        let mut argument_lists = vec![(1.0, Vec::new())];
        let mut remaining = &parameters[..];
        while let [parameter, rest @ ..] = remaining {
            let is_pair = rest
                .first()
                .is_some_and(|next| are_axis_partners(parameter.name.text(), next.name.text()));
            let choices = if is_pair {
                self.coordinates
                    .iter()
                    .map(|[row, column]| Operand {
                        text: format!("{}, {}", row.text, column.text),
                        weight: row.weight,
                    })
                    .collect_vec()
            } else {
                self.list_arguments(parameter)
            };
            remaining = &rest[usize::from(is_pair)..];
            let extend = |((weight, list), choice): (&(f64, Vec<String>), &Operand)| {
                (weight * choice.weight, [&list[..], std::slice::from_ref(&choice.text)].concat())
            };
            argument_lists = iproduct!(&argument_lists, &choices)
                .map(extend)
                .sorted_by(|first, second| second.0.total_cmp(&first.0))
                .take(MAX_CALL_COUNT)
                .collect();
        }
        let calls = argument_lists.into_iter().map(|(weight, list)| {
            (weight, format!("{}({})", function.name.text(), list.join(", ")))
        });
        calls.flat_map(|(weight, call)| self.create_both_polarities(call, [weight; 2])).collect()
    }

    /// Returns the operands and variables that may be passed for `parameter`.
    fn list_arguments(&self, parameter: &Symbol<'a>) -> Vec<Operand> {
        let expected_type = parameter.get_type_class();
        let mut arguments = Vec::new();
        for variable in self.code.list_variables(self.offset) {
            let is_same_type =
                expected_type.is_some() && variable.get_type_class() == expected_type;
            if variable.name.text() == parameter.name.text() {
                arguments.push(Operand { text: variable.name.text().into(), weight: 1.5 });
            } else if is_same_type && expected_type != Some(("int", 0)) {
                arguments.push(Operand { text: variable.name.text().into(), weight: 1.0 });
            }
        }
        let weight_factor =
            if matches!(expected_type, None | Some(("int", 0))) { 1.0 } else { 0.1 };
        arguments.extend(
            self.operands.iter().map(|operand| Operand {
                weight: operand.weight * weight_factor,
                ..operand.clone()
            }),
        );
        arguments
    }
}

/// Returns the values that the program assigns to elements of `table`.
pub fn list_stored_values<'a>(table: &Symbol<'a>) -> Vec<Node<'a>> {
    let elements = table
        .uses
        .iter()
        .map(|name| name.get_whole_access())
        .filter(|node| node.field_name() == "left");
    elements
        .filter_map(|element| element.get_parent_if(Kind::Assignment)?.get_field("right"))
        .collect()
}
