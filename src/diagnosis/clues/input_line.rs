//! Finds the input line that a solver was reading when it threw an exception.

use itertools::Itertools;

use super::clue::Clue;
use crate::diagnosis::probe::Prober;
use crate::executor::{Diagnostic, ExitKind};
use crate::judge::FailedRun;
use crate::puzzle::format::input_text;

/// A line that no parser accepts as input.
const INVALID_LINE: &str = "x x x x";

/// Returns a [`Clue::InputLine`] if `failed_run` threw an exception while it parsed the input.
///
/// Bisects for the shortest suffix of the input whose corruption changes the exception. If the new
/// exception has the same source location, then that location reads the suffix's first line.
pub fn find_failing_line(prober: &Prober, failed_run: &FailedRun) -> Option<Clue> {
    if failed_run.execution.exit_kind != ExitKind::UncaughtException {
        return None;
    }
    let original_exception = failed_run.execution.diagnostic.as_ref()?;
    let input = input_text(&failed_run.cases);
    let lines = input.lines().collect_vec();
    let run_corrupted_from = |line_index: usize| -> Option<Diagnostic> {
        let invalid_lines = std::iter::repeat_n(INVALID_LINE, lines.len() + 1 - line_index);
        let text = lines[..line_index].iter().copied().chain(invalid_lines).join("\n") + "\n";
        let timeout = prober.judge.compute_timeout(&failed_run.cases);
        prober.judge.run_on_text(&text, timeout, prober.cancellation)?.diagnostic
    };

    let line_indices = (0..=lines.len()).collect_vec();
    let read_line_count = line_indices
        .partition_point(|&index| run_corrupted_from(index).as_ref() != Some(original_exception));
    let line_index = read_line_count.checked_sub(1)?;
    let new_exception = run_corrupted_from(line_index)?;
    let is_same_location = new_exception.location.is_some()
        && new_exception.location == original_exception.location
        && new_exception.caller == original_exception.caller;
    let text = lines.get(line_index).map(ToString::to_string);
    is_same_location.then_some(Clue::InputLine { line_number: line_index + 1, text })
}
