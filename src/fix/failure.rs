//! What the search knows of one failure of one version of the program.

use crate::diagnosis::MistakeCategory;
use crate::executor::Diagnostic;
use crate::judge::{TestInput, Verdict};
use crate::puzzle::case::{Case, Cell};
use crate::puzzle::format::{is_longer_route, parse_aligned_answers, split_output_lines};

use crate::triage::Finding;

/// The symptoms by which two failures count as one fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symptoms {
    pub verdict: Verdict,
    /// Whether an answer is too large, or wrongly -1.
    pub is_lost_route: bool,
    /// Whether it needs several cases.
    pub is_sequence: bool,
    /// Whether the head starts on the exit.
    pub starts_on_exit: bool,
}

#[derive(Clone)]
pub struct Failure {
    pub cases: Vec<Case>,
    pub symptoms: Symptoms,
    pub has_wrong_line_count: bool,
    /// All routes to the exit have the same parity, so such an answer is miscounted.
    pub has_odd_error: bool,
    /// The source lines that a sanitizer, a runtime or a compiler names.
    pub line_numbers: Vec<usize>,
    /// The name of the known mistake behind it.
    pub cause: Option<&'static str>,
    /// Of all known mistakes that the version has.
    pub mistake_categories: Vec<MistakeCategory>,
    pub is_inefficiency: bool,
}

impl Failure {
    /// Describes a run on `cases` that printed `stdout`, without a diagnosis.
    pub fn from_run((cases, expected): TestInput, verdict: Verdict, stdout: &[u8]) -> Failure {
        let answers = parse_aligned_answers(stdout, cases.len());
        let mut pairs = answers.iter().map(|printed| printed.answer).zip(expected.iter().copied());
        let is_lost_route =
            pairs.clone().any(|(actual, expected)| is_longer_route(actual, expected));
        let has_odd_error = pairs
            .any(|(actual, expected)| actual.min(expected) >= 0 && (actual ^ expected) & 1 == 1);
        let starts_on_exit = cases.last().is_some_and(|case| case.head() == Cell::EXIT);
        Failure {
            cases: cases.into(),
            symptoms: Symptoms {
                verdict,
                is_lost_route,
                is_sequence: cases.len() > 1,
                starts_on_exit,
            },
            has_wrong_line_count: split_output_lines(stdout).count() != cases.len(),
            has_odd_error,
            line_numbers: Vec::new(),
            cause: None,
            mistake_categories: Vec::new(),
            is_inefficiency: false,
        }
    }

    pub fn from_finding(finding: &Finding) -> Failure {
        let (failed, explanation) = (&finding.failed, &finding.explanation);
        let mut failure = Failure {
            cause: finding.cause(),
            mistake_categories: explanation
                .causes
                .iter()
                .map(|detected| detected.mistake.category())
                .collect(),
            is_inefficiency: finding.is_inefficiency(),
            ..Failure::from_run(failed.as_test(), finding.verdict(), &failed.execution.stdout)
        };
        failure.add_diagnostics(explanation.diagnostic.iter().chain(&explanation.warnings));
        failure
    }

    pub fn add_diagnostics<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        let locations = diagnostics
            .into_iter()
            .flat_map(|diagnostic| [&diagnostic.location, &diagnostic.caller]);
        self.line_numbers.extend(locations.flatten().map(|location| location.line as usize));
    }
}
