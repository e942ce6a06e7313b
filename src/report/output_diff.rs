//! Describes how a solver's stdout differs from the expected output.

use itertools::Itertools;

use crate::puzzle::format::{format_answers, parse_integers, split_output_lines};
use crate::util::text::pluralize;

/// A longer quotation is truncated.
const MAX_QUOTED_CHARS: usize = 60;

/// Describes the formatting error in `stdout`, which contains the `expected` answers.
pub fn describe_format_error(stdout: &[u8], expected: &[i32]) -> String {
    let difference = match stdout {
        [0xef, 0xbb, 0xbf, ..] => {
            "An invisible byte-order mark (the bytes EF BB BF) comes before the first line.".into()
        }
        // A UTF-16 byte-order mark, or the start of "Case" in either byte order.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'C', 0, b'a', 0, ..] | [0, b'C', 0, b'a', ..] => {
            "The output is in UTF-16, with an invisible zero byte beside each letter.".into()
        }
        _ => {
            let expected_lines = decode_lines(&format_answers(expected));
            describe_first_difference(&decode_lines(stdout), &expected_lines)
        }
    };
    format!("The answers are correct. {difference}")
}

/// Describes `stdout` whose `answer_count` differs from `case_count`. Returns `None` if it is blank.
pub fn describe_answer_count(
    stdout: &[u8],
    answer_count: usize,
    case_count: usize,
) -> Option<String> {
    let first_line = decode_lines(stdout).into_iter().find(|line| !line.is_empty())?;
    Some(if answer_count == 0 {
        format!("No line reads \"Case k: answer\". The first is {}.", quote_text(&first_line))
    } else {
        let answers = pluralize(answer_count, "answer");
        format!("It prints {answers} for {}.", pluralize(case_count, "case"))
    })
}

/// Describes `stdout` that was truncated at the output limit, quoting its middle line as a sample.
pub fn describe_truncated_output(stdout: &[u8], case_count: usize) -> String {
    let lines = decode_lines(stdout);
    let middle_line = lines.get(lines.len() / 2).map_or("", String::as_str);
    format!(
        "It had printed {} for {} when it was stopped, such as {}.",
        pluralize(lines.len(), "line"),
        pluralize(case_count, "case"),
        quote_text(middle_line)
    )
}

fn decode_lines(output: &[u8]) -> Vec<String> {
    split_output_lines(output).map(|line| String::from_utf8_lossy(line).into()).collect()
}

/// Describes the first line in which `actual` differs from `expected`.
fn describe_first_difference(actual: &[String], expected: &[String]) -> String {
    let index = count_common_prefix(actual.iter(), expected.iter());
    let line_number = index + 1;
    let line = actual.get(index).map_or("", String::as_str);
    if line.is_empty() {
        return describe_blank_line(actual, expected, index);
    }

    let describe_extra_line =
        |reason| format!("Line {line_number}, {}, is extra: {reason}.", quote_text(line));
    let expected_line = match expected.get(index) {
        Some(expected_line) if !actual[index..].contains(expected_line) => expected_line,
        None if line.starts_with(&format!("Case {line_number}:")) => {
            return describe_extra_line("the closing 0 0 0 is no case, and gets no answer");
        }
        // The expected line follows later, or all expected lines have been printed.
        _ => return describe_extra_line("the judge wants nothing but the answers"),
    };

    if let Some(next_line) = expected.get(index + 1)
        && line.starts_with(&format!("{expected_line}{next_line}"))
    {
        return "No line end follows an answer, so the lines run together.".into();
    }
    if let [case_number, _answer] = parse_integers(line.as_bytes())[..]
        && case_number != line_number as i64
        && line.starts_with(&format!("Case {case_number}:"))
    {
        return format!(
            "Case {line_number} is numbered {case_number}, but the cases of a file count up from 1."
        );
    }
    let difference = describe_line_difference(line, expected_line);
    format!("Line {line_number} must read \"{expected_line}\", but it {difference}.")
}

/// Describes the blank line at `index` of `actual`, and the next line that is not in `expected`.
fn describe_blank_line(actual: &[String], expected: &[String], index: usize) -> String {
    let is_double_spaced = actual.iter().step_by(2).eq(expected)
        && actual.iter().skip(1).step_by(2).all(String::is_empty);
    let observation = if index == 0 {
        "A blank line comes before the first answer".into()
    } else if is_double_spaced {
        "A blank line follows each answer".into()
    } else {
        format!("Line {} is blank", index + 1)
    };
    let mut text = format!("{observation}, and the judge wants none.");
    let mut later_lines = actual.iter().enumerate().skip(index);
    if let Some((extra_index, extra_line)) =
        later_lines.find(|(_, line)| !line.is_empty() && !expected.contains(line))
    {
        text += &format!(" Line {} reads {}.", extra_index + 1, quote_text(extra_line));
    }
    text
}

/// Describes how `actual` differs from `expected` between their common prefix and suffix.
fn describe_line_difference(actual: &str, expected: &str) -> String {
    // `expected` is ASCII, so both lengths fall on character boundaries.
    let prefix_length = count_common_prefix(actual.bytes(), expected.bytes());
    let actual = &actual[prefix_length..];
    let expected = &expected[prefix_length..];
    let suffix_length = count_common_prefix(actual.bytes().rev(), expected.bytes().rev());
    let actual = &actual[..actual.len() - suffix_length];
    let expected = &expected[..expected.len() - suffix_length];
    if actual.is_empty() {
        format!("lacks {}", describe_fragment(expected))
    } else if expected.is_empty() {
        format!("has {} too many", describe_fragment(actual))
    } else {
        format!("has {} in place of {}", describe_fragment(actual), describe_fragment(expected))
    }
}

fn count_common_prefix<T: PartialEq>(
    first: impl Iterator<Item = T>,
    second: impl Iterator<Item = T>,
) -> usize {
    first.zip(second).take_while(|(first, second)| first == second).count()
}

/// Quotes `fragment`, or names it if it would be hard to see between quotation marks.
fn describe_fragment(fragment: &str) -> String {
    if fragment.bytes().all(|byte| byte == b' ') {
        return pluralize(fragment.len(), "space");
    }
    match fragment.chars().exactly_one() {
        Ok('\t') => "a tab".into(),
        Ok(character) if !character.is_ascii_graphic() => {
            format!("the character U+{:04X}", u32::from(character))
        }
        _ => quote_text(fragment),
    }
}

fn quote_text(text: &str) -> String {
    let prefix: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let ellipsis = if prefix.len() < text.len() { "..." } else { "" };
    format!("{prefix:?}{ellipsis}")
}
