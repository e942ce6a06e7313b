//! Reads and validates an answer file, one case at a time.

use core::fmt::NumBuffer;
use std::io::{self, Read};

use super::tokens::{Strictness, TokenError, Tokenizer};

/// An error in reading an answer file.
#[derive(Debug, thiserror::Error)]
pub enum AnswerError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: expected \"Case {case_number}:\" and its answer: {reason}")]
    InvalidLine { line: u64, case_number: u64, reason: String },
    #[error(
        "line {line}: unexpected data after the answer to the last case, which is case {case_count}"
    )]
    TrailingData { line: u64, case_count: u64 },
}

/// A streaming parser for lines of the form `Case N: ANSWER`.
pub struct AnswerReader<R> {
    tokenizer: Tokenizer<R>,
    /// The one-based number of the most recent case.
    case_number: u64,
}

impl<R: Read> AnswerReader<R> {
    pub fn new(source: R, strictness: Strictness) -> Self {
        AnswerReader { tokenizer: Tokenizer::new(source, strictness), case_number: 0 }
    }

    /// Reads the answer to the next case. The end of the file is an error.
    pub fn next_answer(&mut self) -> Result<i32, AnswerError> {
        self.case_number += 1;
        self.read_answer_line().map_err(|error| match error {
            TokenError::Io(error) => error.into(),
            _ => AnswerError::InvalidLine {
                line: self.tokenizer.token_line,
                case_number: self.case_number,
                reason: error.to_string(),
            },
        })
    }

    fn read_answer_line(&mut self) -> Result<i32, TokenError> {
        let previous_line = if self.case_number > 1 { self.tokenizer.token_line } else { 0 };
        self.expect_token("Case")?;
        let line = self.tokenizer.token_line;
        if line == previous_line {
            return Err(TokenError::Layout { actual: Some('C'), expected: "a line end" });
        }
        self.expect_token(&format!("{}:", self.case_number))?;
        let token = self.tokenizer.read_text(b'\n')?;
        // A judge compares text, so `07` and `+7` do not match `7`.
        if let Ok(answer) = token.parse::<i32>()
            && answer.format_into(&mut NumBuffer::new()) == token.as_str()
            && self.tokenizer.token_line == line
        {
            return Ok(answer);
        }
        Err(TokenError::UnexpectedText(token.to_string()))
    }

    fn expect_token(&mut self, expected: &str) -> Result<(), TokenError> {
        let token = self.tokenizer.read_text(b' ')?;
        if token == *expected { Ok(()) } else { Err(TokenError::UnexpectedText(token.to_string())) }
    }

    /// Checks that no data follows the answers that have been read.
    pub fn finish(&mut self) -> Result<(), AnswerError> {
        if self.tokenizer.is_at_end()? {
            return Ok(());
        }
        let line = self.tokenizer.token_line;
        Err(AnswerError::TrailingData { line, case_count: self.case_number })
    }
}
