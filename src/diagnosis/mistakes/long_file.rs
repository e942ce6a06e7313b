//! Detects the mistakes that show on a file with more cases than a byte can count.

use itertools::Itertools;

use super::detected::{DetectedMistake, Experiment};
use super::fault::Fault;
use crate::diagnosis::probe::{ProbeResult, Prober, build_case_from_open_cells, to_cells};
use crate::puzzle::case::Case;
use crate::puzzle::format::{PrintedAnswer, is_longer_route};

/// A case that is repeated to detect a visited stamp that wraps around after `period` cases.
///
/// After the stamp wraps, a case sees the states that it visited one period earlier as visited.
/// The cases in between share no state with it, so they do not overwrite those stamps.
struct StampProbe {
    period: usize,
    /// The index of the occurrence whose stamps are still there one period later.
    stamping_index: usize,
    snake: [(u8, u8); 2],
}

const STAMP_PROBES: [StampProbe; 2] = [
    StampProbe { period: 128, stamping_index: 2, snake: [(1, 5), (1, 6)] },
    StampProbe { period: 256, stamping_index: 3, snake: [(5, 1), (6, 1)] },
];
const FILLER_SNAKE: [(u8, u8); 2] = [(2, 1), (2, 2)];
/// The file ends with the last occurrence of the probe with the longest period.
const CASE_COUNT: usize = STAMP_PROBES[1].get_wrapped_index() + 2;

impl StampProbe {
    /// Returns the index of the only occurrence that can encounter its own stamp.
    const fn get_wrapped_index(&self) -> usize {
        self.stamping_index + self.period
    }

    /// Returns the indices of the other occurrences, which a wrapping stamp does not affect.
    fn get_control_indices(&self) -> [usize; 3] {
        [self.stamping_index - 2, self.stamping_index, self.get_wrapped_index() + 1]
    }

    /// Returns whether the controls in `result` agree, and the wrapped occurrence is longer.
    fn shows_wraparound(&self, result: &ProbeResult) -> bool {
        let control_answers = self.get_control_indices().map(|index| result.get_answer(index));
        let wrapped_answer = result.get_answer(self.get_wrapped_index());
        control_answers.iter().all_equal()
            && wrapped_answer
                .zip(control_answers[0])
                .is_some_and(|(wrapped, control)| is_longer_route(wrapped, control))
    }
}

/// Runs one long file, and detects a wrapping stamp, a wrapping case number and missing newlines.
pub fn detect_mistakes(prober: &Prober) -> Vec<DetectedMistake> {
    let result = prober.run_and_parse(&build_long_file());
    let mut detected = Vec::new();
    if let Some(probe) = STAMP_PROBES.iter().find(|probe| probe.shows_wraparound(&result)) {
        let fault = Fault::StampModulus(probe.period as u32);
        detected.push(DetectedMistake::from_experiment(fault, Experiment::PeriodicRepeat));
    }
    if let Some(fault) = find_case_counter_fault(&result.printed_answers) {
        detected.push(DetectedMistake::from_experiment(fault, Experiment::CaseNumberWraps));
    }
    if let [leading_answers @ .., _] = &result.printed_answers[..]
        && !leading_answers.is_empty()
        && leading_answers.iter().all(|printed| printed.is_joined)
    {
        detected.push(DetectedMistake::from_experiment(Fault::NoNewline, Experiment::JoinedLines));
    }
    detected
}

fn build_long_file() -> Vec<Case> {
    let build_case = |snake: &[(u8, u8)]| {
        build_case_from_open_cells(6, 6, &to_cells(snake), |cell| cell.row == 1 || cell.col == 1)
    };
    let mut cases = vec![build_case(&FILLER_SNAKE); CASE_COUNT];
    for probe in &STAMP_PROBES {
        for index in probe.get_control_indices().into_iter().chain([probe.get_wrapped_index()]) {
            cases[index] = build_case(&probe.snake);
        }
    }
    cases
}

/// Returns a [`Fault::CaseCounter`] if the case numbers overflow like an 8-bit integer.
fn find_case_counter_fault(printed_answers: &[PrintedAnswer]) -> Option<Fault> {
    let case_numbers = printed_answers.iter().map(|printed| printed.case_number);
    case_numbers.tuple_windows().find_map(|consecutive_numbers| match consecutive_numbers {
        (255, 0) => Some(Fault::CaseCounter { min: 0, max: 255 }),
        (127, -128) => Some(Fault::CaseCounter { min: -128, max: 127 }),
        _ => None,
    })
}
