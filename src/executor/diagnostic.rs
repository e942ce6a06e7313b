//! Diagnostics from sanitizers, language runtimes and compilers, located in the solver's source.

use std::fmt;

/// A line in one of the user's source files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLocation {
    /// The path of the file, in the form in which the user gave it.
    pub file: String,
    /// The 1-based line number.
    pub line: u32,
    /// The trimmed text of the line. It is empty if the file cannot be read.
    pub text: String,
}

/// A message from a sanitizer, a runtime or a compiler, reworded for students.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub location: Option<SourceLocation>,
    /// The line of the user's code that called the function containing `location`.
    pub caller: Option<SourceLocation>,
    pub message: DiagnosticMessage,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(SourceLocation { file, line, .. }) = &self.location {
            write!(f, "{file}:{line}: ")?;
        }
        self.message.fmt(f)
    }
}

/// What a [`Diagnostic`] reports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DiagnosticMessage {
    /// An access at `index`, outside an array of `length` elements.
    IndexOutOfBounds {
        index: i64,
        /// `None` if the tool does not state it.
        length: Option<u64>,
        /// The name of the exception that reported the access, if any.
        exception: Option<String>,
    },
    /// A message that is only displayed, never interpreted.
    Text(String),
}

impl fmt::Display for DiagnosticMessage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            DiagnosticMessage::Text(text) => f.write_str(text),
            DiagnosticMessage::IndexOutOfBounds { index, length, exception } => {
                if let Some(exception) = exception {
                    write!(f, "{exception}: ")?;
                }
                match length {
                    None => write!(f, "index {index} is outside the array"),
                    Some(0) => write!(f, "index {index} is used, but there are no elements"),
                    Some(length) => write!(f, "index {index} is outside 0..{}", length - 1),
                }
            }
        }
    }
}

impl From<String> for DiagnosticMessage {
    fn from(text: String) -> DiagnosticMessage {
        DiagnosticMessage::Text(text)
    }
}

impl From<&str> for DiagnosticMessage {
    fn from(text: &str) -> DiagnosticMessage {
        DiagnosticMessage::Text(text.into())
    }
}

/// A suspicious construct in a source file. Correct programs get warnings too, so a warning alone
/// is not evidence of a bug.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompilerWarning {
    pub diagnostic: Diagnostic,
    pub symptom: Symptom,
}

/// The kind of failure that a [`CompilerWarning`] can explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// The result differs between builds or runs, as with an uninitialized variable.
    Nondeterministic,
    /// The solver prints nothing, as when it redirects stdout to a file.
    NoOutput,
    /// Any failure that has no other explanation.
    Any,
}
