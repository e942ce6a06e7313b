//! Compares the CPU time and memory of a solver with those of a baseline.

use itertools::{Itertools, izip};

use super::results::{GradingResults, SolverResult};
use crate::judge::timing::{Timing, TimingRunner};
use crate::report::field::{Field, format_wrapped_fields};
use crate::util::cancellation::CancellationToken;
use crate::util::text::pluralize;

pub struct BaselineComparison {
    pub baseline_name: String,
    pub max_slowdown: f64,
    /// An error says why the two could not be compared.
    pub measurement: Result<Measurement, String>,
}

pub struct Measurement {
    pub timing: Timing,
    /// `None` if the memory of either solver is not measurable.
    pub memory_ratio: Option<f64>,
    /// The number of files that both pass, which are the only ones timed.
    pub file_count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ComparisonOutcome {
    Passed,
    Failed,
    Undecided,
}

impl BaselineComparison {
    /// Times the only solver of `results` against `baseline`, which was graded on the same files.
    pub fn compare_solvers(
        results: &GradingResults,
        baseline: &SolverResult,
        max_slowdown: f64,
        cancellation: CancellationToken,
    ) -> BaselineComparison {
        let measurement = measure_solvers(results, baseline, max_slowdown, cancellation);
        BaselineComparison { baseline_name: baseline.solver.name(), max_slowdown, measurement }
    }

    pub fn get_outcome(&self) -> ComparisonOutcome {
        match &self.measurement {
            Ok(measurement) if measurement.timing.get_ratio() > self.max_slowdown => {
                ComparisonOutcome::Failed
            }
            Ok(_) => ComparisonOutcome::Passed,
            Err(_) => ComparisonOutcome::Undecided,
        }
    }

    /// Returns one sentence with the outcome, and for a compile error further lines.
    pub fn describe_outcome(&self) -> String {
        let Self { baseline_name, max_slowdown, .. } = self;
        let ratio = match &self.measurement {
            Ok(measurement) => measurement.timing.get_ratio(),
            Err(reason) => return format!("Not compared with {baseline_name}: {reason}"),
        };
        let relation =
            if self.get_outcome() == ComparisonOutcome::Failed { "above" } else { "within" };
        format!(
            "{ratio:.2} times the CPU time of {baseline_name}, {relation} --max-slowdown {max_slowdown}."
        )
    }

    /// Returns the lines that follow the solver's verdict.
    pub fn format_text(&self) -> String {
        let mut fields = vec![Field::new("Baseline", self.describe_outcome())];
        if let Ok(Measurement { timing, memory_ratio, file_count }) = &self.measurement {
            let Timing { solver_time, baseline_time, repeat_count } = timing;
            let files = pluralize(*file_count, "file");
            let mut text = format!(
                "{solver_time:.1?} against {baseline_time:.1?}, on the {files} that both pass"
            );
            if *repeat_count > 1 {
                text += &format!(", with their cases repeated {repeat_count} times");
            }
            fields.push(Field::new("Time", text));
            fields.push(Field::new(
                "Memory",
                match memory_ratio {
                    Some(ratio) => format!("{ratio:.2} times the baseline's peak"),
                    None => "not measurable".into(),
                },
            ));
        }
        format_wrapped_fields(fields)
    }
}

fn measure_solvers(
    results: &GradingResults,
    baseline: &SolverResult,
    threshold: f64,
    cancellation: CancellationToken,
) -> Result<Measurement, String> {
    let row = &results.rows[0];
    let (Some(solver_executor), Some(baseline_executor)) = (&row.executor, &baseline.executor)
    else {
        return Err(baseline.describe_error().unwrap_or("the solver was not built".into()));
    };
    let passed_files = izip!(results.files, row.file_results(), baseline.file_results())
        .filter(|(_, solver, baseline)| solver.verdict.is_none() && baseline.verdict.is_none())
        .collect_vec();
    if passed_files.is_empty() {
        return Err("no file is passed by both".into());
    }

    let tests =
        passed_files.iter().map(|(file, ..)| (&file.cases[..], &file.answers[..])).collect_vec();
    let runner = TimingRunner {
        solver: &**solver_executor,
        baseline: &**baseline_executor,
        tests: &tests,
        limits: results.limits,
        threshold,
        cancellation,
    };
    let timing = runner.measure_slowdown().map_err(|error| error.to_string())?;
    let timing = timing.ok_or("one of the two failed a file that it had passed")?;

    let solver_peak = passed_files.iter().filter_map(|(_, result, _)| result.peak_memory).max();
    let baseline_peak = passed_files.iter().filter_map(|(_, _, result)| result.peak_memory).max();
    let peaks = solver_peak.zip(baseline_peak.filter(|&peak| peak > 0));
    let memory_ratio = peaks.map(|(solver, baseline)| solver as f64 / baseline as f64);
    Ok(Measurement { timing, memory_ratio, file_count: tests.len() })
}
