//! Runs solvers inside this process, where resource limits do not apply.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::Instant;

use super::{ExecutionError, ExecutionResult, Executor, ExitKind, Limits};
use crate::puzzle::case::Case;
use crate::puzzle::format::push_answer;
use crate::util::cancellation::CancellationToken;

/// The number of cases that are solved between two polls of the cancellation token.
const CASES_PER_POLL: usize = 16;
/// The estimated length of an answer line in bytes, for preallocating the output.
const ANSWER_LINE_LENGTH: usize = 16;

/// A function that appends the answer line of a case to a buffer. It is called for each case of one
/// input file in order, and may keep state between the calls.
pub type AnswerPrinter<'a> = Box<dyn FnMut(&Case, &mut Vec<u8>) + 'a>;

/// Returns a printer that formats the answers of `solve` and numbers the cases from 1.
pub fn create_printer<'a>(solve: impl Fn(&Case) -> i32 + 'a) -> AnswerPrinter<'a> {
    let mut case_number = 0;
    Box::new(move |case, output| {
        case_number += 1;
        push_answer(output, case_number, solve(case));
    })
}

/// An executor for a function that maps a case to its answer.
pub struct FunctionExecutor<F>(pub F);

impl<F: Fn(&Case) -> i32 + Sync> Executor for FunctionExecutor<F> {
    fn name(&self) -> String {
        "the function under test".into()
    }

    fn has_limits(&self) -> bool {
        false
    }

    fn run_cases(
        &self,
        cases: &[Case],
        _limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        run_in_process(create_printer(&self.0), cases, cancellation)
    }
}

/// Calls `print_answer` on each of `cases`. A panic becomes [`ExitKind::UncaughtException`], with
/// its message as stderr.
pub fn run_in_process(
    mut print_answer: AnswerPrinter,
    cases: &[Case],
    cancellation: CancellationToken,
) -> Result<ExecutionResult, ExecutionError> {
    let start_time = Instant::now();
    let mut stdout = Vec::with_capacity(ANSWER_LINE_LENGTH * cases.len());
    let outcome = catch_panic_silently(|| {
        for chunk in cases.chunks(CASES_PER_POLL) {
            for case in chunk {
                print_answer(case, &mut stdout);
            }
            if cancellation.is_cancelled() {
                return Err(ExecutionError::Cancelled);
            }
        }
        Ok(())
    });
    let (exit_kind, stderr) = match outcome {
        Ok(Ok(())) => (ExitKind::Success, Vec::new()),
        Ok(Err(error)) => return Err(error),
        Err(panic_message) => (ExitKind::UncaughtException, panic_message.into_bytes()),
    };
    let time = start_time.elapsed();
    Ok(ExecutionResult {
        exit_kind,
        stdout,
        stderr,
        time,
        peak_memory: None,
        diagnostic: None,
        is_access_denied: false,
    })
}

thread_local! {
    /// `Some` while this thread is in [`catch_panic_silently`]. The panic hook stores the message here.
    static PANIC_MESSAGE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Calls `operation` and returns the message of a panic as the error. The message is not printed,
/// because shrinking repeats the same panic many times.
fn catch_panic_silently<T>(operation: impl FnOnce() -> T) -> Result<T, String> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| match PANIC_MESSAGE.try_with(Cell::take) {
            Ok(Some(_)) => PANIC_MESSAGE.set(Some(info.to_string())),
            _ => previous_hook(info),
        }));
    });
    PANIC_MESSAGE.set(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(operation));
    let message = PANIC_MESSAGE.take().unwrap_or_default();
    outcome.map_err(|_| message)
}
