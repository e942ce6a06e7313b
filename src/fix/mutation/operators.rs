//! The table of mutation operators.

use Category::*;

use super::{
    Proposal, clauses, declarations, expressions, lists, marks, names, output, resets, start_test,
    statements, tokens,
};
use crate::fix::syntax::Code;
use crate::toolchain::Language::{self, C, Cpp, Java, Python, Rust};

/// The kind of bug that a mutation repairs, at which a finding can point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    /// Two names share one list.
    Alias,
    /// A value or a limit is off by one.
    Bound,
    Capacity,
    /// The input ends elsewhere than the program thinks.
    EndOfInput,
    /// A clause or a statement is missing.
    Guard,
    /// The key of a state is wrong.
    Key,
    /// A state is not marked as visited.
    Mark,
    Method,
    Name,
    Narrow,
    Operator,
    /// A statement or a clause comes too early or too late.
    Order,
    Output,
    /// One case leaves state to the next.
    Reset,
    /// A test rejects states or ends the search when it should not.
    Shortcut,
    StartTest,
    /// Other code should not be there.
    Surplus,
    Swap,
    /// A value is never set or returned.
    Unset,
    Widen,
}

pub struct MutationOperator {
    pub propose: fn(&Code) -> Vec<Proposal>,
    pub category: Category,
    /// A guess at the share of all bugs that it repairs.
    pub share: f64,
    pub languages: &'static [Language],
}

const ALL: &[Language] = &Language::ALL;
const C_FAMILY: &[Language] = &[C, Cpp];
const TYPED: &[Language] = &[C, Cpp, Java, Rust];

const fn define_operator(
    propose: fn(&Code) -> Vec<Proposal>,
    category: Category,
    percent: f64,
    languages: &'static [Language],
) -> MutationOperator {
    MutationOperator { propose, category, share: percent / 100.0, languages }
}

#[rustfmt::skip]
pub const OPERATORS: &[MutationOperator] = &[
    define_operator(names::replace_variable, Name, 14.0, ALL),
    define_operator(names::replace_field, Name, 4.0, ALL),
    define_operator(names::replace_field_access, Name, 1.0, ALL),
    define_operator(names::exchange_names, Swap, 2.0, ALL),
    define_operator(names::exchange_number_and_variable, Name, 1.0, ALL),
    define_operator(tokens::toggle_strictness, Bound, 6.0, ALL),
    define_operator(tokens::replace_operator, Operator, 8.0, ALL),
    define_operator(tokens::step_number, Bound, 8.0, ALL),
    define_operator(tokens::replace_method, Method, 2.0, &[Cpp, Java, Python, Rust]),
    define_operator(expressions::add_offset, Bound, 3.0, ALL),
    define_operator(expressions::remove_offset, Bound, 3.0, ALL),
    define_operator(expressions::remove_operand, Surplus, 1.0, ALL),
    define_operator(expressions::remove_clause, Shortcut, 2.0, ALL),
    define_operator(expressions::swap_operands, Swap, 2.0, ALL),
    define_operator(expressions::toggle_negation, Operator, 1.5, ALL),
    define_operator(expressions::move_increment, Operator, 1.0, &[C, Cpp, Java]),
    define_operator(expressions::add_parentheses, Operator, 1.0, ALL),
    define_operator(lists::change_slice, Bound, 1.0, &[Python]),
    define_operator(lists::copy_aliased_list, Alias, 2.0, &[Python, Java]),
    define_operator(marks::insert_mark, Mark, 3.0, ALL),
    define_operator(marks::mark_on_pop, Mark, 0.5, &[C, Cpp, Java]),
    define_operator(marks::mask_key, Key, 0.5, ALL),
    define_operator(marks::reverse_direction, Key, 0.5, ALL),
    define_operator(clauses::add_clause, Guard, 5.0, ALL),
    define_operator(clauses::insert_guard, Guard, 3.0, ALL),
    define_operator(clauses::mirror_code, Guard, 1.5, ALL),
    define_operator(clauses::move_clause, Order, 1.0, ALL),
    define_operator(clauses::add_end_of_input_test, EndOfInput, 1.0, ALL),
    define_operator(start_test::insert_start_test, StartTest, 3.0, ALL),
    define_operator(statements::delete_shortcut, Shortcut, 1.5, ALL),
    define_operator(statements::delete_statement, Surplus, 1.5, ALL),
    define_operator(statements::move_statement, Order, 1.5, ALL),
    define_operator(statements::change_nesting, Order, 0.5, ALL),
    define_operator(statements::insert_return, Unset, 1.0, &[C, Cpp, Python]),
    define_operator(resets::insert_reset, Reset, 5.0, ALL),
    define_operator(resets::clear_whole_array, Reset, 1.0, C_FAMILY),
    define_operator(declarations::enlarge_capacity, Capacity, 4.0, ALL),
    define_operator(declarations::reduce_capacity, Narrow, 0.3, ALL),
    define_operator(declarations::widen_type, Widen, 2.0, TYPED),
    define_operator(declarations::narrow_type, Narrow, 0.5, TYPED),
    define_operator(declarations::initialize_variable, Unset, 1.0, C_FAMILY),
    define_operator(output::correct_format, Output, 2.0, ALL),
    define_operator(output::complete_output, Output, 0.7, ALL),
];
