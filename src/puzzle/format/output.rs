//! Writes the judge's exact output format, and leniently parses what a solver prints.

use core::fmt::NumBuffer;

use itertools::Itertools;

/// Appends the line `Case {case_number}: {answer}` to `text`.
pub fn push_answer(text: &mut Vec<u8>, case_number: i64, answer: i32) {
    text.extend_from_slice(b"Case ");
    text.extend_from_slice(case_number.format_into(&mut NumBuffer::new()).as_bytes());
    text.extend_from_slice(b": ");
    text.extend_from_slice(answer.format_into(&mut NumBuffer::new()).as_bytes());
    text.push(b'\n');
}

/// Returns the output file for `answers`, with cases numbered from 1.
pub fn format_answers(answers: &[i32]) -> Vec<u8> {
    let mut text = Vec::new();
    for (case_number, &answer) in (1..).zip(answers) {
        push_answer(&mut text, case_number, answer);
    }
    text
}

/// Splits `text` into lines, and removes what judges ignore: trailing whitespace on each line, and
/// trailing blank lines.
pub fn split_output_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

/// Returns every integer in `text`, ignoring all other characters. Values saturate on overflow.
pub fn parse_integers(text: &[u8]) -> Vec<i64> {
    let append_digit =
        |value: i64, digit: &u8| value.saturating_mul(10).saturating_add((digit - b'0').into());
    let mut integers = Vec::new();
    let mut sign = 1;
    for chunk in text.chunk_by(|byte, next| byte.is_ascii_digit() == next.is_ascii_digit()) {
        if chunk[0].is_ascii_digit() {
            integers.push(sign * chunk.iter().fold(0, append_digit));
        } else {
            sign = if chunk.ends_with(b"-") { -1 } else { 1 };
        }
    }
    integers
}

/// What a solver printed for one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrintedAnswer {
    pub case_number: i64,
    pub answer: i32,
    /// Whether the next case follows on the same line.
    pub is_joined: bool,
    /// Whether the line has no further integer that could also be the answer.
    pub is_unambiguous: bool,
}

impl PrintedAnswer {
    /// Creates an unambiguous answer on a line of its own, with `answer` clamped to `i32`.
    fn new(case_number: i64, answer: i64) -> PrintedAnswer {
        let answer = answer.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        PrintedAnswer { case_number, answer, is_joined: false, is_unambiguous: true }
    }
}

/// Returns every answer in `output`, ignoring any other text.
///
/// If no answer is labelled with the word "case", the integers count as answers only if there are
/// exactly `case_count` of them, or exactly `case_count` pairs of a case number and an answer.
pub fn parse_all_answers(output: &[u8], case_count: usize) -> Vec<PrintedAnswer> {
    // Removing the NUL bytes converts UTF-16 output to ASCII.
    let text = String::from_utf8_lossy(output).replace('\0', "").to_ascii_lowercase();
    let mut answers = text.split("case").skip(1).filter_map(parse_labelled_answer).collect_vec();
    if let Some(last_answer) = answers.last_mut() {
        last_answer.is_joined = false;
        return answers;
    }
    let integers = parse_integers(text.as_bytes());
    let create_answer = |(case_number, answer)| PrintedAnswer::new(case_number, answer);
    if integers.len() == 2 * case_count {
        integers.into_iter().tuples().map(create_answer).collect()
    } else if integers.len() == case_count && !text.contains(':') {
        (1..).zip(integers).map(create_answer).collect()
    } else {
        Vec::new()
    }
}

/// Returns the answers in `output` to a prefix of the `case_count` cases, in case order. The result
/// is empty if the answers cannot be matched to cases.
pub fn parse_aligned_answers(output: &[u8], case_count: usize) -> Vec<PrintedAnswer> {
    let mut answers = parse_all_answers(output, case_count);
    if answers.len() == case_count {
        return answers;
    }
    let starts_at_first_case = answers.first().is_some_and(|first| first.case_number <= 1);
    let is_consecutive = answers
        .array_windows()
        .all(|[previous, next]| previous.case_number.checked_add(1) == Some(next.case_number));
    let is_truncated = answers.len() < case_count && starts_at_first_case && is_consecutive;
    if !is_truncated {
        return Vec::new();
    }
    if output.last().is_some_and(u8::is_ascii_digit) {
        // A solver that terminated early may have written only part of the last number.
        answers.pop();
    }
    answers
}

/// Parses the `text` that follows the word "case": ` 3: 14`, or a variant such as ` #3 14`.
fn parse_labelled_answer(text: &str) -> Option<PrintedAnswer> {
    let mut lines = text.lines();
    let line = lines.next()?;
    // After a trailing colon, the answer may be on the next line.
    let next_line = lines.next().filter(|_| line.trim_end().ends_with(':')).unwrap_or_default();
    let mut integers =
        [line, next_line].into_iter().flat_map(|line| parse_integers(line.as_bytes()));
    let (case_number, answer) = integers.next_tuple()?;
    let label = line.trim_start_matches([' ', '#', '-']);
    if !label.starts_with(|character: char| character.is_ascii_digit()) {
        return None;
    }
    Some(PrintedAnswer {
        is_joined: !text.contains('\n'),
        is_unambiguous: integers.next().is_none(),
        ..PrintedAnswer::new(case_number, answer)
    })
}

/// Returns whether `answer` is greater than `other`, where -1 (unreachable) exceeds every length.
pub fn is_longer_route(answer: i32, other: i32) -> bool {
    answer.cast_unsigned() > other.cast_unsigned()
}
