//! Maps the node kinds of the five tree-sitter grammars to one set.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Arguments,
    Assignment,
    /// Includes a chained comparison of Python.
    Binary,
    Block,
    Call,
    Class,
    /// `a ? b : c`
    Conditional,
    /// Of variables or fields, but not of parameters.
    Declaration,
    /// Text that did not parse.
    Error,
    ExpressionStatement,
    /// `a.b`
    Field,
    /// The `b` of `a.b`.
    FieldName,
    Function,
    Identifier,
    If,
    /// `a[b]`
    Index,
    /// `break` or `continue`.
    Jump,
    List,
    Loop,
    /// A `#define`.
    Macro,
    Number,
    Other,
    Parenthesized,
    Return,
    Slice,
    /// A string or character literal. Its children are the expressions that it interpolates.
    String,
    /// A keyword, an operator or punctuation.
    Token,
    Tuple,
    /// The name of a type.
    Type,
    Unary,
    /// `a++` or `--a`
    Update,
}

impl Kind {
    /// Returns the kind of a named node of a grammar.
    pub fn from_grammar_kind(grammar_kind: &str) -> Kind {
        match grammar_kind {
            "argument_list" | "arguments" => Kind::Arguments,
            "assignment_expression"
            | "assignment"
            | "augmented_assignment"
            | "compound_assignment_expr" => Kind::Assignment,
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "range_expression" => Kind::Binary,
            "compound_statement" | "block" | "module" | "constructor_body" => Kind::Block,
            "call_expression" | "call" | "method_invocation" | "macro_invocation" => Kind::Call,
            "field_declaration_list" | "class_body" | "class_definition" => Kind::Class,
            "conditional_expression" | "ternary_expression" => Kind::Conditional,
            "declaration"
            | "field_declaration"
            | "local_variable_declaration"
            | "let_declaration"
            | "const_item"
            | "static_item" => Kind::Declaration,
            "ERROR" => Kind::Error,
            "expression_statement" => Kind::ExpressionStatement,
            "field_expression" | "attribute" | "field_access" => Kind::Field,
            "field_identifier" => Kind::FieldName,
            "function_definition"
            | "lambda_expression"
            | "lambda"
            | "method_declaration"
            | "constructor_declaration"
            | "function_item"
            | "closure_expression" => Kind::Function,
            "identifier" => Kind::Identifier,
            "if_statement" | "elif_clause" | "if_expression" => Kind::If,
            "subscript_expression" | "subscript" | "array_access" | "index_expression" => {
                Kind::Index
            }
            "break_statement"
            | "continue_statement"
            | "break_expression"
            | "continue_expression" => Kind::Jump,
            "list" | "initializer_list" | "array_initializer" | "array_expression" => Kind::List,
            "for_statement"
            | "while_statement"
            | "do_statement"
            | "for_range_loop"
            | "enhanced_for_statement"
            | "for_expression"
            | "while_expression"
            | "loop_expression" => Kind::Loop,
            "preproc_def" | "preproc_function_def" => Kind::Macro,
            "number_literal"
            | "integer"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "integer_literal" => Kind::Number,
            "parenthesized_expression" | "condition_clause" => Kind::Parenthesized,
            "return_statement" | "return_expression" => Kind::Return,
            "slice" => Kind::Slice,
            "string_literal" | "raw_string_literal" | "string" | "char_literal"
            | "character_literal" => Kind::String,
            "true" | "false" => Kind::Token,
            "tuple" | "tuple_expression" | "expression_list" | "pattern_list" | "tuple_pattern" => {
                Kind::Tuple
            }
            "primitive_type"
            | "sized_type_specifier"
            | "integral_type"
            | "boolean_type"
            | "void_type"
            | "type_identifier" => Kind::Type,
            "unary_expression" | "unary_operator" | "not_operator" => Kind::Unary,
            "update_expression" => Kind::Update,
            _ => Kind::Other,
        }
    }
}
