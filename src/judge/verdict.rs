//! Classifies a run by its exit kind and its output.

use crate::executor::{ExecutionResult, ExitKind};
use crate::puzzle::format::{
    format_answers, parse_aligned_answers, parse_integers, split_output_lines,
};

/// The way in which a run failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    WrongAnswer,
    /// The numbers are correct, but their format is not.
    Presentation,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    /// The answers are correct, but depend on undefined behaviour.
    UndefinedBehaviour,
}

impl Verdict {
    /// Returns the verdict on `execution`, or `None` if it exited normally and printed the
    /// `expected` answers.
    pub fn from_execution(execution: &ExecutionResult, expected: &[i32]) -> Option<Verdict> {
        match execution.exit_kind {
            ExitKind::Success => Verdict::from_output(&execution.stdout, expected),
            ExitKind::ExitCode(_)
            | ExitKind::Signal(_)
            | ExitKind::UncaughtException
            | ExitKind::ProcessLimit => Some(Verdict::RuntimeError),
            ExitKind::UndefinedBehaviour => Some(Verdict::UndefinedBehaviour),
            ExitKind::Timeout => Some(Verdict::TimeLimit),
            ExitKind::OutOfMemory => Some(Verdict::MemoryLimit),
            ExitKind::OutputLimit => Some(Verdict::OutputLimit),
        }
    }

    /// Returns the verdict on `output`, or `None` if it has the `expected` answers in the required
    /// format. Trailing whitespace is ignored.
    pub fn from_output(output: &[u8], expected: &[i32]) -> Option<Verdict> {
        let expected_output = format_answers(expected);
        if output == expected_output
            || split_output_lines(output).eq(split_output_lines(&expected_output))
        {
            return None;
        }
        let actual_numbers = parse_integers(output);
        let has_unlabelled_answers = !output.contains(&b':')
            && actual_numbers.iter().copied().eq(expected.iter().copied().map(i64::from));
        let has_correct_numbers =
            has_unlabelled_answers || actual_numbers == parse_integers(&expected_output);
        // A line of text without digits is extra output, not a formatting error.
        let has_extra_line = split_output_lines(output)
            .any(|line| !line.is_empty() && !line.iter().any(u8::is_ascii_digit));
        if has_correct_numbers && !has_extra_line {
            Some(Verdict::Presentation)
        } else {
            Some(Verdict::WrongAnswer)
        }
    }

    /// Returns whether the run exited normally with incorrect output.
    pub fn is_output_mismatch(self) -> bool {
        matches!(self, Verdict::WrongAnswer | Verdict::Presentation)
    }

    /// Returns whether the run exceeded the time or memory limit, which depends on machine load.
    pub fn is_resource_limit(self) -> bool {
        matches!(self, Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// Returns the stable name that reports use and scripts match.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::WrongAnswer => "wrong-answer",
            Verdict::Presentation => "presentation",
            Verdict::TimeLimit => "time-limit",
            Verdict::MemoryLimit => "memory-limit",
            Verdict::OutputLimit => "output-limit",
            Verdict::RuntimeError => "runtime-error",
            Verdict::UndefinedBehaviour => "undefined-behaviour",
        }
    }
}

/// Returns, in ascending order, the indices of the cases whose answers in `output` differ from
/// `expected`. If no parsable answer differs, returns the index of the first case whose line does.
pub fn find_mismatched_indices(output: &[u8], expected: &[i32]) -> Vec<usize> {
    let actual = parse_aligned_answers(output, expected.len());
    let mismatched_indices: Vec<usize> =
        (0..actual.len()).filter(|&index| actual[index].answer != expected[index]).collect();
    if !mismatched_indices.is_empty() || expected.is_empty() {
        return mismatched_indices;
    }
    let expected_output = format_answers(expected);
    let matching_line_count = split_output_lines(output)
        .zip(split_output_lines(&expected_output))
        .take_while(|(actual_line, expected_line)| actual_line == expected_line)
        .count();
    vec![matching_line_count.min(expected.len() - 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_is_classified_as_on_an_online_judge() {
        use Verdict::{Presentation, WrongAnswer};
        let outputs = [
            ("Case 1: 9\nCase 2: -1\n", None),
            ("Case 1: 9 \t\r\nCase 2: -1", None),
            ("Case 1: 9\nCase 2: -1\n\n\n", None),
            ("Case 1: 9Case 2: -1", Some(Presentation)),
            ("Case 1: 9\n\nCase 2: -1\n", Some(Presentation)),
            ("case #1:9\ncase #2:-1\n", Some(Presentation)),
            ("9\n-1\n", Some(Presentation)),
            ("9: -1\n", Some(WrongAnswer)),
            ("9\n1\n", Some(WrongAnswer)),
            ("Case 1: 9\nCase 2: 1\n", Some(WrongAnswer)),
            ("Case 0: 9\nCase 1: -1\n", Some(WrongAnswer)),
            ("Case 1: 9\n", Some(WrongAnswer)),
            ("Case 1: 9\nCase 2: -1\nCase 3: 0\n", Some(WrongAnswer)),
            ("Case 1: 9\nCase 2: -1\ndone\n", Some(WrongAnswer)),
            ("", Some(WrongAnswer)),
        ];
        for (output, expected) in outputs {
            assert_eq!(Verdict::from_output(output.as_bytes(), &[9, -1]), expected, "{output:?}");
        }
    }

    #[test]
    fn verdict_names_are_stable() {
        use Verdict::*;
        assert_eq!(
            [
                WrongAnswer,
                Presentation,
                TimeLimit,
                MemoryLimit,
                OutputLimit,
                RuntimeError,
                UndefinedBehaviour
            ]
            .map(Verdict::name)
            .join(" "),
            "wrong-answer presentation time-limit memory-limit output-limit runtime-error \
             undefined-behaviour"
        );
    }

    #[test]
    fn mismatches_are_the_wrong_answers_or_else_the_first_differing_line() {
        let find_indices = |output: &str| find_mismatched_indices(output.as_bytes(), &[5, 6, 7]);
        assert_eq!(find_indices("Case 1: 0Case 2: 6Case 3: 0"), [0, 2]);
        assert_eq!(find_indices("Case 1: 5\nCase 2"), [1]);
        assert_eq!(find_indices("Case 1: 5\nCase 2: 6\nCase 3: 7\nmore"), [2]);
    }
}
