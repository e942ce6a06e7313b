//! Splits a byte stream into whitespace-separated tokens, and tracks their line numbers.

use std::hint::select_unpredictable;
use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// How closely a file must follow the judge's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Accepts any whitespace between tokens, as editors and web pages produce.
    Lenient,
    /// Requires the judge's layout, byte for byte.
    Strict,
}

#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("unexpected end of file")]
    EndOfFile,
    #[error("found the text {0:?}")]
    UnexpectedText(String),
    #[error("{0} is too large")]
    TooLarge(String),
    #[error("{0} has a leading zero")]
    LeadingZero(String),
    /// `actual` is `None` at the end of the file.
    #[error("found {}, but the judge's layout has {expected} there", describe_character(*actual))]
    Layout { actual: Option<char>, expected: &'static str },
}

fn describe_character(character: Option<char>) -> String {
    match character {
        None => "the end of the file".into(),
        Some(' ') => "a space".into(),
        Some('\t') => "a tab".into(),
        Some('\n') => "a line end".into(),
        Some('\r') => "a carriage return (CR)".into(),
        Some('\u{feff}') => "a byte-order mark".into(),
        Some(other) => format!("{other:?}"),
    }
}

/// Returns whether `character` separates tokens. This includes the zero-width spaces of web pages,
/// the byte-order marks of concatenated files, and the Ctrl-Z that ends a DOS file.
fn is_whitespace(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

const READ_CHUNK_SIZE: u64 = 1 << 16;
/// Reading a token stops once it exceeds this many bytes, so an infinite token fails immediately.
const MAX_TOKEN_LENGTH: usize = 24;

type Token = arrayvec::ArrayString<{ MAX_TOKEN_LENGTH + char::MAX_LEN_UTF8 }>;

/// A buffered token reader. A `separator` argument is the byte, a space or a newline, that follows
/// the token in the judge's layout. Only [`Strictness::Strict`] enforces it.
pub struct Tokenizer<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// The index in `buffer` of the next unread byte.
    offset: usize,
    is_source_exhausted: bool,
    /// The line number at `offset`.
    current_line: u64,
    /// The line number of the most recent token, which error messages report.
    pub token_line: u64,
    pub strictness: Strictness,
}

impl<R: Read> Tokenizer<R> {
    pub fn new(source: R, strictness: Strictness) -> Self {
        let source = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .bom_sniffing(strictness == Strictness::Lenient)
            .build(source);
        Tokenizer {
            source,
            buffer: Vec::new(),
            offset: 0,
            is_source_exhausted: false,
            current_line: 1,
            token_line: 1,
            strictness,
        }
    }

    /// Reads an unsigned number and the `separator` after it.
    #[inline(always)]
    pub fn read_number(&mut self, separator: u8) -> Result<u32, TokenError> {
        // Fast path: nearly every number has one or two digits. The digit count is unpredictable,
        // so both forms are parsed without branching on it.
        if let Some(&[first, second, third]) = self.buffer.get(self.offset..self.offset + 3) {
            let [first_digit, second_digit] =
                [first, second].map(|byte| u32::from(byte.wrapping_sub(b'0')));
            let has_two_digits = second_digit < 10;
            let value =
                select_unpredictable(has_two_digits, first_digit * 10 + second_digit, first_digit);
            let next_byte = select_unpredictable(has_two_digits, third, second);
            // The first digit must be in `min_digit..10`, which rules out a leading zero.
            let min_digit = u32::from(has_two_digits);
            if first_digit.wrapping_sub(min_digit) < 10 - min_digit && next_byte == separator {
                self.offset += 2 + usize::from(has_two_digits);
                self.token_line = self.current_line;
                self.current_line += u64::from(separator == b'\n');
                return Ok(value);
            }
        }
        self.read_number_slow(separator)
    }

    #[inline(never)]
    fn read_number_slow(&mut self, separator: u8) -> Result<u32, TokenError> {
        let token = self.read_token()?;
        if !token.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(TokenError::UnexpectedText(token.to_string()));
        }
        if self.strictness == Strictness::Strict && token.len() > 1 && token.starts_with('0') {
            return Err(TokenError::LeadingZero(token.to_string()));
        }
        let value = match token.parse() {
            Ok(value) if token.len() <= MAX_TOKEN_LENGTH => value,
            _ => return Err(TokenError::TooLarge(token.to_string())),
        };
        self.expect_separator(separator)?;
        Ok(value)
    }

    /// Reads any token and the `separator` after it.
    pub fn read_text(&mut self, separator: u8) -> Result<Token, TokenError> {
        let token = self.read_token()?;
        self.expect_separator(separator)?;
        Ok(token)
    }

    fn read_token(&mut self) -> Result<Token, TokenError> {
        self.skip_whitespace()?;
        let first = self.peek_char()?.ok_or(TokenError::EndOfFile)?;
        self.token_line = self.current_line;
        if is_whitespace(first) {
            return Err(TokenError::Layout {
                actual: Some(first),
                expected: "a digit or a letter",
            });
        }
        let mut token = Token::new();
        while let Some(character) = self.peek_char()?
            && !is_whitespace(character)
        {
            token.push(character);
            // U+FFFD may stand for a single byte of invalid UTF-8.
            self.offset +=
                if character == char::REPLACEMENT_CHARACTER { 1 } else { character.len_utf8() };
            if token.len() > MAX_TOKEN_LENGTH {
                break;
            }
        }
        Ok(token)
    }

    fn expect_separator(&mut self, separator: u8) -> Result<(), TokenError> {
        match separator {
            b' ' => self.expect_whitespace(' ', "one space"),
            _ => self.expect_whitespace('\n', "a line end (LF)"),
        }
    }

    /// Consumes the blank line after a case.
    #[inline]
    pub fn expect_blank_line(&mut self) -> Result<(), TokenError> {
        if self.buffer.get(self.offset) == Some(&b'\n') {
            self.offset += 1;
            self.current_line += 1;
            return Ok(());
        }
        self.expect_whitespace('\n', "a blank line")
    }

    /// Consumes exactly `expected` in strict mode, and any whitespace in lenient mode.
    /// `description` names `expected` in an error.
    fn expect_whitespace(
        &mut self,
        expected: char,
        description: &'static str,
    ) -> Result<(), TokenError> {
        if self.strictness == Strictness::Lenient {
            return Ok(self.skip_whitespace()?);
        }
        self.token_line = self.current_line;
        let actual = self.peek_char()?;
        if actual != Some(expected) {
            return Err(TokenError::Layout { actual, expected: description });
        }
        self.offset += 1;
        self.current_line += u64::from(expected == '\n');
        Ok(())
    }

    /// Returns whether the input is exhausted. If not, `token_line` is the line of the remaining data.
    pub fn is_at_end(&mut self) -> io::Result<bool> {
        self.skip_whitespace()?;
        self.token_line = self.current_line;
        Ok(self.peek_char()?.is_none())
    }

    /// Does nothing in strict mode. LF, CRLF and a lone CR each count as one line ending.
    fn skip_whitespace(&mut self) -> io::Result<()> {
        while self.strictness == Strictness::Lenient
            && let Some(character) = self.peek_char()?
            && is_whitespace(character)
        {
            self.offset += character.len_utf8();
            if character == '\n' || (character == '\r' && self.peek_char()? != Some('\n')) {
                self.current_line += 1;
            }
        }
        Ok(())
    }

    #[inline]
    fn peek_char(&mut self) -> io::Result<Option<char>> {
        match self.buffer.get(self.offset) {
            Some(&byte) if byte.is_ascii() => Ok(Some(byte.into())),
            _ => self.peek_char_slow(),
        }
    }

    /// Decodes the next character, after refilling the buffer if it may hold only part of one.
    #[cold]
    fn peek_char_slow(&mut self) -> io::Result<Option<char>> {
        if self.buffer.len() - self.offset < char::MAX_LEN_UTF8 && !self.is_source_exhausted {
            self.buffer.drain(..self.offset);
            self.offset = 0;
            let byte_count =
                self.source.by_ref().take(READ_CHUNK_SIZE).read_to_end(&mut self.buffer)?;
            self.is_source_exhausted = byte_count < READ_CHUNK_SIZE as usize;
        }
        let unread = &self.buffer[self.offset..];
        let prefix = &unread[..unread.len().min(char::MAX_LEN_UTF8)];
        Ok(String::from_utf8_lossy(prefix).chars().next())
    }
}
