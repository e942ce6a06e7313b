//! Reads and writes the judge's input and output formats.

mod answers;
mod output;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

pub use answers::{AnswerError, AnswerReader};
pub use output::{
    PrintedAnswer, format_answers, is_longer_route, parse_aligned_answers, parse_all_answers,
    parse_integers, push_answer, split_output_lines,
};
pub use reader::{CaseReader, ReadError, read_cases};
pub use tokens::Strictness;
pub use writer::{TERMINATOR, input_text, push_case};
