//! Reads and validates the judge's input format, one case at a time.

use std::io::Read;
use std::str::FromStr;

use super::tokens::{Strictness, TokenError, Tokenizer};
use crate::puzzle::case::{Case, CaseError, MAX_SIDE};

/// An error in reading an input file, with the line and the case at which it occurred.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, case {case_number}: {kind}")]
pub struct ReadError {
    line: u64,
    case_number: u64,
    kind: ReadErrorKind,
}

impl ReadError {
    /// Returns whether this is an I/O error, in which case the file itself may be valid.
    pub(crate) fn is_io(&self) -> bool {
        matches!(self.kind, ReadErrorKind::Token(_, TokenError::Io(_)))
    }
}

#[derive(Debug, thiserror::Error)]
enum ReadErrorKind {
    #[error("expected {0}: {1}")]
    Token(&'static str, TokenError),
    #[error(transparent)]
    InvalidCase(#[from] CaseError),
    #[error("the file is empty")]
    EmptyFile,
    #[error("this looks like a file of answers (\"Case 1: ...\"), not of input")]
    AnswerFile,
    #[error("found the text {0:?}, but a file holds only numbers; remove any title or comment")]
    Title(String),
    #[error("the stone count {0} is too large: no board has that many cells")]
    TooManyStones(u32),
    #[error(
        "unexpected data after the closing \"0 0 0\"; to join two files, remove the first \"0 0 0\""
    )]
    TrailingData,
    #[error("expected exactly one case; `read_cases` reads any number")]
    NotSingleCase,
}

/// Describes the first line of a case in error messages.
const HEADER_DESCRIPTION: &str = "rows, columns and length, or the closing \"0 0 0\"";

/// A streaming parser for an input file.
pub struct CaseReader<R> {
    tokenizer: Tokenizer<R>,
    /// The most recent case. It is overwritten by the next, which avoids an allocation per case.
    case: Case,
    /// The one-based number of `case`.
    case_number: u64,
}

impl<R: Read> CaseReader<R> {
    pub fn new(source: R, strictness: Strictness) -> Self {
        let tokenizer = Tokenizer::new(source, strictness);
        CaseReader { tokenizer, case: Case::create_empty(), case_number: 0 }
    }

    /// Reads the next case, or returns `None` at the end of the input. Do not call this again after
    /// `None` or an error.
    pub fn next_case(&mut self) -> Result<Option<&Case>, ReadError> {
        self.case_number += 1;
        match self.parse_case() {
            Ok(has_case) => Ok(has_case.then_some(&self.case)),
            Err(kind) => Err(self.create_error(kind)),
        }
    }

    /// Reads `max_count` cases, or fewer if the input ends first.
    pub fn next_cases(&mut self, max_count: usize) -> Result<Vec<Case>, ReadError> {
        let mut cases = Vec::new();
        while cases.len() < max_count
            && let Some(case) = self.next_case()?
        {
            cases.push(case.clone());
        }
        Ok(cases)
    }

    fn create_error(&self, kind: ReadErrorKind) -> ReadError {
        ReadError { line: self.tokenizer.token_line, case_number: self.case_number, kind }
    }

    /// Parses one case into `self.case`. Returns `false` at the end of the input.
    fn parse_case(&mut self) -> Result<bool, ReadErrorKind> {
        let is_lenient = self.tokenizer.strictness == Strictness::Lenient;
        let rows = match self.tokenizer.read_number(b' ') {
            Ok(rows) => rows,
            Err(TokenError::EndOfFile) if self.case_number == 1 => {
                return Err(ReadErrorKind::EmptyFile);
            }
            Err(TokenError::EndOfFile) if is_lenient => return Ok(false),
            Err(TokenError::UnexpectedText(text)) if text == "Case" => {
                return Err(ReadErrorKind::AnswerFile);
            }
            Err(TokenError::UnexpectedText(text)) if text.starts_with(char::is_alphabetic) => {
                return Err(ReadErrorKind::Title(text));
            }
            Err(error) => return Err(ReadErrorKind::Token(HEADER_DESCRIPTION, error)),
        };
        let (cols, length) = self.read_pair(HEADER_DESCRIPTION)?;
        if (rows, cols, length) == (0, 0, 0) {
            return match self.tokenizer.is_at_end() {
                Ok(true) => Ok(false),
                Ok(false) => Err(ReadErrorKind::TrailingData),
                Err(error) => Err(ReadErrorKind::Token("the end", error.into())),
            };
        }

        self.case.reset_dimensions(rows, cols, length)?;
        for _ in 0..length {
            let (row, col) = self.read_pair("a cell of the snake")?;
            self.case.push_segment(row, col)?;
        }

        let stone_count = self.read_number(b'\n', "the stone count")?;
        if stone_count > u32::from(MAX_SIDE).pow(2) {
            return Err(ReadErrorKind::TooManyStones(stone_count));
        }
        let mut vacant_cells = self.case.get_vacant_cells();
        for _ in 0..stone_count {
            let (row, col) = self.read_pair("a stone")?;
            match self.case.push_stone(row, col, &mut vacant_cells) {
                Err(CaseError::RepeatedStone(_)) if is_lenient => {}
                result => result?,
            }
        }
        self.tokenizer
            .expect_blank_line()
            .map_err(|error| ReadErrorKind::Token("the end of the case", error))?;
        Ok(true)
    }

    /// Reads the two numbers that end a line. `description` names them in an error.
    #[inline(always)]
    fn read_pair(&mut self, description: &'static str) -> Result<(u32, u32), ReadErrorKind> {
        Ok((self.read_number(b' ', description)?, self.read_number(b'\n', description)?))
    }

    #[inline(always)]
    fn read_number(
        &mut self,
        separator: u8,
        description: &'static str,
    ) -> Result<u32, ReadErrorKind> {
        self.tokenizer
            .read_number(separator)
            .map_err(|error| ReadErrorKind::Token(description, error))
    }
}

/// Reads every case from `source`, which is in the judge's input format with any whitespace and
/// line endings.
///
/// ```
/// let cases = holedox::read_cases("1 3 2\n1 2\n1 3\n0\n\n0 0 0\n".as_bytes())?;
/// assert_eq!(cases[0].cols(), 3);
/// # Ok::<(), holedox::ReadError>(())
/// ```
pub fn read_cases(source: impl Read) -> Result<Vec<Case>, ReadError> {
    CaseReader::new(source, Strictness::Lenient).next_cases(usize::MAX)
}

/// Parses one case in the judge's format, optionally followed by the terminator `0 0 0`.
///
/// ```
/// let case: holedox::Case = "1 3 2  1 2  1 3  0".parse()?;
/// assert_eq!(case.to_string(), "1 3 2\n1 2\n1 3\n0\n");
/// assert!("0 0 0".parse::<holedox::Case>().is_err());
/// # Ok::<(), holedox::ReadError>(())
/// ```
impl FromStr for Case {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Case, ReadError> {
        let mut reader = CaseReader::new(text.as_bytes(), Strictness::Lenient);
        match <[Case; 1]>::try_from(reader.next_cases(2)?) {
            Ok([case]) => Ok(case),
            Err(_) => Err(reader.create_error(ReadErrorKind::NotSingleCase)),
        }
    }
}
