//! Runs a solver on probes, which are inputs constructed to reveal a specific fault.

use std::num::NonZeroUsize;
use std::time::Duration;

use itertools::Itertools;

use crate::executor::{Diagnostic, ExecutionResult, ExitKind};
use crate::judge::Judge;
use crate::puzzle::case::{Case, Cell, CellSet};
use crate::puzzle::format::{PrintedAnswer, parse_aligned_answers};
use crate::puzzle::solvers::astar;
use crate::util::cancellation::CancellationToken;
use crate::util::parallel;

/// The maximum timeout of a probe run in the judge build.
const PROBE_TIMEOUT: Duration = Duration::from_millis(1500);
/// Unanswered cases are split into this many batches and retried, at most twice.
const RETRY_BATCH_COUNT: usize = 4;

/// Runs probes on the solver of `judge`.
#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub judge: &'a Judge<'a>,
    pub jobs: NonZeroUsize,
    /// Whether to skip the probes in which the snake starts on the exit.
    pub exit_free: bool,
    pub cancellation: CancellationToken<'a>,
}

/// A case and the solver's answer to it.
#[derive(Clone, Debug)]
pub struct AnsweredCase {
    pub case: Case,
    pub answer: i32,
}

impl AnsweredCase {
    pub fn is_correct(&self) -> bool {
        self.answer == astar::solve(&self.case)
    }
}

/// The parsed result of one run.
pub struct ProbeResult {
    /// The answers to a prefix of the cases, or to all of them.
    pub printed_answers: Vec<PrintedAnswer>,
    /// `None` if the run was skipped, was cancelled or could not start.
    pub exit_kind: Option<ExitKind>,
}

impl ProbeResult {
    pub fn get_answer(&self, case_index: usize) -> Option<i32> {
        self.printed_answers.get(case_index).map(|printed| printed.answer)
    }

    /// Returns whether the run exceeded the time or the memory limit.
    pub fn is_resource_limit(&self) -> bool {
        matches!(self.exit_kind, Some(ExitKind::Timeout | ExitKind::OutOfMemory))
    }

    /// Pairs each printed answer with its case. `cases` is the input of the run.
    fn pair_with_cases(&self, cases: &[Case]) -> Vec<AnsweredCase> {
        cases
            .iter()
            .zip(&self.printed_answers)
            .map(|(case, printed)| AnsweredCase { case: case.clone(), answer: printed.answer })
            .collect()
    }
}

impl Prober<'_> {
    /// Runs the solver once on `cases`. Returns `None` if the run was skipped, was cancelled or
    /// could not start, which is no evidence about the solver.
    pub fn run_cases(&self, cases: &[Case]) -> Option<ExecutionResult> {
        if self.exit_free && cases.iter().any(Case::starts_on_exit) {
            return None;
        }
        let timeout = self.judge.compute_timeout(cases).min(PROBE_TIMEOUT);
        self.judge.run_cases(cases, timeout, self.cancellation).ok()
    }

    /// Runs the sanitized build once on `cases`, if the solver has such a build.
    pub fn run_sanitized(&self, cases: &[Case]) -> Option<ExecutionResult> {
        let timeout = self.judge.compute_timeout(cases);
        self.judge.run_sanitized(cases, timeout, self.cancellation).ok()?
    }

    /// Returns the undefined behaviour that a sanitizer reports on `cases`, if any.
    pub fn detect_undefined_behaviour(&self, cases: &[Case]) -> Option<Diagnostic> {
        let execution = self.run_sanitized(cases)?;
        execution.diagnostic.filter(|_| execution.exit_kind == ExitKind::UndefinedBehaviour)
    }

    /// Runs the solver once on `cases`, and parses its answers.
    pub fn run_and_parse(&self, cases: &[Case]) -> ProbeResult {
        match self.run_cases(cases) {
            Some(execution) => ProbeResult {
                printed_answers: parse_aligned_answers(&execution.stdout, cases.len()),
                exit_kind: Some(execution.exit_kind),
            },
            None => ProbeResult { printed_answers: Vec::new(), exit_kind: None },
        }
    }

    /// Runs the two `batches` in parallel, and returns the answer to the last case of each.
    pub fn collect_last_answers(&self, batches: [&[Case]; 2]) -> [Option<i32>; 2] {
        let answers = parallel::map_slice(self.jobs, &batches, |batch| {
            self.run_and_parse(batch).get_answer(batch.len() - 1)
        });
        [answers[0], answers[1]]
    }

    /// Runs each of `cases` in a separate process, so that no case affects another.
    pub fn run_isolated(&self, cases: &[Case]) -> Vec<AnsweredCase> {
        self.run_in_parallel(&cases.chunks(1).collect_vec())
    }

    /// Runs `cases` in one process, and retries the unanswered ones in smaller batches.
    pub fn run_batched(&self, cases: &[Case]) -> Vec<AnsweredCase> {
        self.retry_unanswered(cases, &self.run_and_parse(cases))
    }

    /// Returns the answers in `first_result`, which is a run on all `cases`, followed by the
    /// answers that smaller batches give for the remaining cases.
    pub fn retry_unanswered(
        &self,
        cases: &[Case],
        first_result: &ProbeResult,
    ) -> Vec<AnsweredCase> {
        let mut answers = first_result.pair_with_cases(cases);
        let mut unanswered = cases[answers.len()..].to_vec();
        // The unsigned cast sorts `UNREACHABLE` last.
        unanswered.sort_by_cached_key(|case| astar::solve(case).cast_unsigned());
        for batch in split_into_batches(&unanswered) {
            let result = self.run_and_parse(batch);
            answers.extend(result.pair_with_cases(batch));
            // Later batches are harder, and each would take a full timeout.
            if result.is_resource_limit() {
                break;
            }
            if result.exit_kind != Some(ExitKind::Success) {
                let remaining = &batch[result.printed_answers.len()..];
                answers.extend(self.run_in_parallel(&split_into_batches(remaining)));
            }
        }
        answers
    }

    fn run_in_parallel(&self, batches: &[&[Case]]) -> Vec<AnsweredCase> {
        let answers_by_batch = parallel::map_slice(self.jobs, batches, |batch| {
            self.run_and_parse(batch).pair_with_cases(batch)
        });
        answers_by_batch.concat()
    }
}

fn split_into_batches(cases: &[Case]) -> Vec<&[Case]> {
    let batch_size = cases.len().div_ceil(RETRY_BATCH_COUNT).max(1);
    cases.chunks(batch_size).collect()
}

/// Builds a case with a stone on every cell except the exit, `snake` and those that satisfy
/// `is_open`.
pub fn build_case_from_open_cells(
    rows: u8,
    cols: u8,
    snake: &[Cell],
    is_open: impl Fn(Cell) -> bool,
) -> Case {
    let mut stones = CellSet::from_board_size(rows, cols).to_vec();
    stones.retain(|&cell| !is_open(cell) && cell != Cell::EXIT && !snake.contains(&cell));
    Case::new(rows, cols, snake, &stones).expect("the snake of a probe must fit its board")
}

/// Converts `(row, col)` pairs to cells.
pub fn to_cells(coordinates: &[(u8, u8)]) -> Vec<Cell> {
    coordinates.iter().map(|&(row, col)| Cell::new(row, col)).collect()
}

#[cfg(test)]
pub mod testing {
    use super::*;
    use crate::executor::{Executor, Limits};
    use crate::judge::Scheduler;

    /// Calls `callback` with a prober for `solver` whose clock never advances.
    pub fn with_prober<T>(solver: &dyn Executor, callback: impl FnOnce(&Prober) -> T) -> T {
        let scheduler = Scheduler::with_clock(|| Duration::ZERO);
        let judge = Judge::new(solver, Limits::JUDGE, &scheduler);
        callback(&Prober {
            judge: &judge,
            jobs: parallel::get_core_count(),
            exit_free: false,
            cancellation: CancellationToken::NEVER,
        })
    }
}
