//! A syntax tree that is the same for all languages, with the names that it declares.

mod editing;
mod kind;
mod node;
mod parse;
mod queries;
mod symbols;

pub use kind::Kind;
pub use node::Node;
pub use parse::SyntaxTree;
pub use queries::are_axis_partners;
pub use symbols::{Code, Symbol};
