//! Collects the warnings that can explain a failure, from the compiler and from two lints.
//!
//! Correct programs get these warnings too, so a warning alone is not evidence of a bug.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::executor::{CompilerWarning, Diagnostic, SourceLocation, Symptom};
use crate::toolchain::diagnostics::SourceLocator;
use crate::toolchain::patterns::{RewriteRule, rewrite_message};
use crate::toolchain::source::SourceFile;
use crate::util::pattern::{capture_groups, get_regex};

/// The warning flags of the sanitized build. Narrowing is an error by default, but the judge build's
/// `-w` permits it, so it must be permitted here too.
pub const WARNING_FLAGS: &str =
    "-Wreturn-type -Wuninitialized -Wformat -Wcomment -Wbool-compare -Wno-narrowing";

const MISSING_RETURN_PATTERN: &str =
    r"^(control reaches end|no return statement|non-void function does not return)";
/// Captures the path literal of a call that opens a file, the file name, and the rest of the line.
const OPEN_FILE_PATTERN: &str =
    r#"(?:\bfreopen|\bfopen|\.open|fstream\s+\w+)\s*\(\s*("(?:[^"]*[/\\])?([^"]+)")(.*)"#;
/// Captures a decimal or hexadecimal integer literal other than 0 and 1.
const NON_BOOLEAN_LITERAL_PATTERN: &str =
    r"(-\s*[1-9]\d*|[2-9]|[1-9]\d+|0[xX]0*(?:[2-9a-fA-F]|[1-9a-fA-F]\w+))";
/// Captures a type and its declarators, up to the end of the statement or a parenthesis.
const DECLARATION_PATTERN: &str =
    r"\b(bool|_Bool|char|short|int|long|unsigned|auto|float|double)\b([\w\s,*&\[\]<>+=]*)";

/// Rules for the warnings of GCC and Clang.
#[rustfmt::skip]
const WARNING_RULES: &[RewriteRule] = &[
    (r"^'([\w.\[\]]+)' is used uninitialized", "$1 is used before it is set"),
    (r"^'([\w.\[\]]+)' may be used uninitialized", "the compiler suspects that $1 is used before it is set"),
    (r"^variable '(\w+)' is uninitialized when used", "$1 is used before it is set"),
    (r"^variable '(\w+)' is used uninitialized whenever", "the compiler suspects that $1 is used before it is set"),
    (r"^format '(.+?)' expects argument of type '(.+?)'.* has type '(.+?)'", "$1 needs the type $2, but is given $3"),
    (r"^format specifies type '(.+?)'.* has type '(.+?)'", "the format needs the type $1, but is given $2"),
    (r"^format '.+' expects a matching|^more '%' conversions", "the format needs more arguments than it is given"),
    (r"comparison of constant '?(-?\d+)'? with (?:boolean expression|expression of type '(?:bool|_Bool)') is always (\w+)",
        "a bool is only 0 or 1, so this comparison with $1 is always $2"),
    (r"^multi-line (// )?comment", "this comment ends in a backslash, which makes the next line a comment too"),
];

/// Returns the recognized warnings in `compiler_output` from GCC or Clang, one for each message.
pub fn parse_warnings(compiler_output: &str, locator: &SourceLocator) -> Vec<CompilerWarning> {
    let warning_regex = get_regex(r"^(.+?):(\d+):\d+: warning: (.+)");
    let mut function_header = "";
    let mut warnings = Vec::new();
    for output_line in compiler_output.lines() {
        if output_line.contains("In function '") || output_line.contains("In member function '") {
            function_header = output_line;
        }
        let Some([file, line, description]) = capture_groups(warning_regex, output_line) else {
            continue;
        };
        let is_missing_return = get_regex(MISSING_RETURN_PATTERN).is_match(description);
        let message = if is_missing_return {
            Some(format!("{} can end without a return", format_function_name(function_header)))
        } else {
            rewrite_message(WARNING_RULES, description)
        };
        let is_undefined_value = is_missing_return || description.contains("uninitialized");
        let symptom = if is_undefined_value { Symptom::Nondeterministic } else { Symptom::Any };
        if let Some(message) = message
            && let Some(location) = locator.resolve_location(file, line)
        {
            warnings.push(create_warning(location, message, symptom));
        }
    }
    warnings.into_iter().unique_by(|warning| warning.diagnostic.message.clone()).collect()
}

fn create_warning(location: SourceLocation, message: String, symptom: Symptom) -> CompilerWarning {
    let diagnostic = Diagnostic { location: Some(location), caller: None, message: message.into() };
    CompilerWarning { diagnostic, symptom }
}

/// Returns a name such as `bfs()` from `text`, which is a declaration or GCC's `In function` line.
pub fn format_function_name(text: &str) -> String {
    match capture_groups(get_regex(r"(operator\W+?|\w+)(?: ?\(|':$)"), text) {
        Some([name]) => format!("{name}()"),
        None => "this function".into(),
    }
}

/// A lint's match in a source line, which may be excluded from compilation by the preprocessor.
struct LintMatch<'a> {
    /// Text that appears in the preprocessor's output if the line is compiled.
    marker: &'a str,
    message: String,
    symptom: Symptom,
}

/// Returns warnings about `source` that no compiler gives. `preprocess` returns the preprocessor's
/// output. It is slow, so it is called only to confirm a match.
pub fn lint_source(
    source: &SourceFile,
    preprocess: impl FnOnce() -> Option<String>,
) -> Vec<CompilerWarning> {
    let code = source.strip_comments();
    let mut candidates = Vec::new();
    for (line_number, line) in (1..).zip(code.lines()) {
        if let Some(lint) = lint_file_access(line).or_else(|| lint_bool_assignment(line, &code)) {
            candidates.push((line_number, line, lint));
        }
    }
    if candidates.is_empty() {
        return Vec::new();
    }

    let preprocessed_lines = group_preprocessed_lines(&preprocess().unwrap_or_default());
    let mut warnings = Vec::new();
    for (line_number, line, lint) in candidates {
        // The body of a macro appears on the lines where the macro is expanded.
        let is_directive = line.trim_start().starts_with('#');
        let is_compiled = preprocessed_lines.iter().any(|(&number, text)| {
            (is_directive || number == line_number) && text.contains(lint.marker)
        });
        if is_compiled {
            let location = source.get_location(line_number);
            warnings.push(create_warning(location, lint.message, lint.symptom));
        }
    }
    warnings
}

/// Matches a `line` that opens a file, other than a standard stream or a file for stderr.
fn lint_file_access(line: &str) -> Option<LintMatch<'_>> {
    let [path_literal, file_name, suffix] = capture_groups(get_regex(OPEN_FILE_PATTERN), line)?;
    if file_name.starts_with("std") || suffix.contains("stderr") {
        return None;
    }
    let message =
        format!("this opens the file {file_name}, but a judge uses only standard input and output");
    Some(LintMatch { marker: path_literal, message, symptom: Symptom::NoOutput })
}

/// Matches a `line` that stores a constant other than 0 and 1, by assignment or `memset`, in a
/// variable that `code` declares only as `bool`.
fn lint_bool_assignment<'a>(line: &'a str, code: &str) -> Option<LintMatch<'a>> {
    let literal = NON_BOOLEAN_LITERAL_PATTERN;
    let assignment_regex = get_regex(&format!(r"\b(\w+)\s*(?:\[[^=;]*\]\s*)?=\s*{literal}\s*;"));
    let memset_regex = get_regex(&format!(r"\bmemset\s*\(\s*(\w+)\s*,\s*{literal}\s*,"));
    for groups in assignment_regex.captures_iter(line).chain(memset_regex.captures_iter(line)) {
        let (_, [name, value]) = groups.extract();
        if is_declared_only_as_bool(name, code) {
            let message =
                format!("{name} is of type bool, which holds only 0 or 1, but is given {value}");
            return Some(LintMatch { marker: name, message, symptom: Symptom::Any });
        }
    }
    None
}

/// Returns whether `code` declares `name`, and every such declaration has the type `bool`.
fn is_declared_only_as_bool(name: &str, code: &str) -> bool {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let mut is_declared = false;
    for groups in get_regex(DECLARATION_PATTERN).captures_iter(code) {
        let (_, [type_name, declarators]) = groups.extract();
        if !declarators.split(is_separator).contains(name) {
            continue;
        }
        // In a parameter list, `name` may belong to a second type that follows the first.
        let has_second_type = get_regex(r"\w\s+\w").is_match(declarators);
        if !matches!(type_name, "bool" | "_Bool") || has_second_type {
            return false;
        }
        is_declared = true;
    }
    is_declared
}

/// Maps each line number of the main source file to its text in `preprocessor_output`.
fn group_preprocessed_lines(preprocessor_output: &str) -> BTreeMap<u32, String> {
    let line_marker_regex = get_regex(r#"^# (\d+) "(.*)""#);
    // The first line marker names the main file, escaped in the same way as in later markers.
    let main_file = capture_groups(line_marker_regex, preprocessor_output).map(|[_, file]| file);
    let mut lines = BTreeMap::<u32, String>::new();
    // This is `None` while the output comes from another file.
    let mut next_line_number = None;
    for text in preprocessor_output.lines() {
        if text.starts_with('#')
            && let Some([line_number, file]) = capture_groups(line_marker_regex, text)
        {
            next_line_number = line_number.parse().ok().filter(|_| Some(file) == main_file);
        } else if let Some(line_number) = &mut next_line_number {
            lines.entry(*line_number).or_default().push_str(text);
            *line_number += 1;
        }
    }
    lines
}
