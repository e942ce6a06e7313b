//! A mock solver whose output, time and memory are specified by the test.

use std::sync::Mutex;
use std::time::Duration;

use super::{
    CompilerWarning, Diagnostic, ExecutionError, ExecutionResult, Executor, ExitKind, Limits,
    SourceLocation, Symptom,
};
use crate::puzzle::case::Case;
use crate::puzzle::format::format_answers;
use crate::puzzle::solvers::astar;
use crate::util::cancellation::CancellationToken;

type RunHandler<'a> = Box<dyn Fn(&[Case]) -> Result<ExecutionResult, ExecutionError> + Sync + 'a>;

/// An executor that gets each result from a closure. Its time is simulated, so no test sleeps.
pub struct MockExecutor<'a> {
    handler: RunHandler<'a>,
    sanitized: Option<Box<MockExecutor<'a>>>,
    warnings: Vec<CompilerWarning>,
    runs: Mutex<Vec<RecordedRun>>,
}

struct RecordedRun {
    case_count: usize,
    time: Duration,
    limits: Limits,
}

/// Returns a successful result that prints `answers` and uses negligible time and memory.
pub fn result_with_answers(answers: impl IntoIterator<Item = i32>) -> ExecutionResult {
    let answers: Vec<_> = answers.into_iter().collect();
    ExecutionResult {
        exit_kind: ExitKind::Success,
        stdout: format_answers(&answers),
        stderr: Vec::new(),
        time: Duration::from_millis(1),
        peak_memory: Some(1),
        diagnostic: None,
        is_access_denied: false,
    }
}

/// Returns a result with the correct answers to `cases`.
pub fn correct_result(cases: &[Case]) -> ExecutionResult {
    result_with_answers(cases.iter().map(astar::solve))
}

/// Returns a result with the correct answers to `cases` and a time of `milliseconds`.
pub fn result_with_time(milliseconds: u64, cases: &[Case]) -> ExecutionResult {
    ExecutionResult { time: Duration::from_millis(milliseconds), ..correct_result(cases) }
}

/// Returns the result of a crash before stdout was flushed, with a diagnostic at `line` if given.
pub fn crash_result(exit_kind: ExitKind, line: Option<u32>) -> ExecutionResult {
    let diagnostic = line.map(create_diagnostic);
    ExecutionResult { exit_kind, diagnostic, ..result_with_answers([]) }
}

fn create_diagnostic(line: u32) -> Diagnostic {
    let location = SourceLocation { file: "a.cpp".into(), line, text: String::new() };
    Diagnostic { location: Some(location), caller: None, message: "oops".into() }
}

impl<'a> MockExecutor<'a> {
    pub fn new(handler: impl Fn(&[Case]) -> ExecutionResult + Sync + 'a) -> Self {
        MockExecutor::from_fallible(move |cases| Ok(handler(cases)))
    }

    pub fn from_fallible(
        handler: impl Fn(&[Case]) -> Result<ExecutionResult, ExecutionError> + Sync + 'a,
    ) -> Self {
        MockExecutor {
            handler: Box::new(handler),
            sanitized: None,
            warnings: Vec::new(),
            runs: Mutex::default(),
        }
    }

    /// Adds a sanitized build whose results come from `handler`.
    pub fn with_sanitized(self, handler: impl Fn(&[Case]) -> ExecutionResult + Sync + 'a) -> Self {
        MockExecutor { sanitized: Some(Box::new(MockExecutor::new(handler))), ..self }
    }

    /// Sets the only compiler warning, which is at `line` and can explain `symptom`.
    pub fn with_warning(self, line: u32, symptom: Symptom) -> Self {
        let warning = CompilerWarning { diagnostic: create_diagnostic(line), symptom };
        MockExecutor { warnings: vec![warning], ..self }
    }

    /// Returns the limits of each run so far.
    pub fn recorded_limits(&self) -> Vec<Limits> {
        self.runs.lock().unwrap().iter().map(|run| run.limits).collect()
    }

    /// Returns the number of cases in each run so far.
    pub fn recorded_case_counts(&self) -> Vec<usize> {
        self.runs.lock().unwrap().iter().map(|run| run.case_count).collect()
    }

    /// Returns the total simulated time of all runs so far.
    pub fn elapsed(&self) -> Duration {
        self.runs.lock().unwrap().iter().map(|run| run.time).sum()
    }
}

impl Executor for MockExecutor<'_> {
    fn name(&self) -> String {
        "scripted".into()
    }

    fn run_cases(
        &self,
        cases: &[Case],
        limits: Limits,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        if cancellation.is_cancelled() {
            return Err(ExecutionError::Cancelled);
        }
        let mut result = (self.handler)(cases)?;
        if result.time > limits.time {
            result = ExecutionResult {
                time: limits.time + Duration::from_millis(1),
                ..crash_result(ExitKind::Timeout, None)
            };
        } else if result.peak_memory > Some(limits.memory) {
            result.exit_kind = ExitKind::OutOfMemory;
        }
        let run = RecordedRun { case_count: cases.len(), time: result.time, limits };
        self.runs.lock().unwrap().push(run);
        Ok(result)
    }

    fn wait_for_sanitized_build(&self, _cancellation: CancellationToken) -> Option<&dyn Executor> {
        Some(self.sanitized.as_deref()?)
    }

    fn collect_warnings(&self, _cancellation: CancellationToken) -> Vec<CompilerWarning> {
        self.warnings.clone()
    }
}
