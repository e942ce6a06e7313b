//! Grading results as JSON.

use serde::Serialize;

use super::baseline::{BaselineComparison, ComparisonOutcome};
use super::results::{Grade, GradingResults, SolverResult};
use crate::executor::DENIED_ACCESS_NOTE;
use crate::report::command::to_json_text;

#[derive(Serialize)]
struct GradingJson<'a> {
    solvers: Vec<SolverJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<BaselineJson<'a>>,
}

#[derive(Serialize)]
struct BaselineJson<'a> {
    solver: &'a str,
    outcome: ComparisonOutcome,
    reason: Option<&'a String>,
    max_slowdown: f64,
    time_ratio: Option<f64>,
    memory_ratio: Option<f64>,
    files: usize,
}

#[derive(Serialize)]
struct SolverJson<'a> {
    solver: String,
    verdict: &'static str,
    reason: Option<String>,
    note: Option<&'static str>,
    replay: Option<String>,
    files: Vec<FileJson<'a>>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    name: &'a str,
    verdict: &'static str,
    seconds: f64,
    memory: Option<u64>,
}

pub fn format_json(results: &GradingResults, comparison: Option<&BaselineComparison>) -> String {
    let solvers = results.rows.iter().map(|row| to_solver_json(results, row)).collect();
    to_json_text(&GradingJson { solvers, baseline: comparison.map(to_baseline_json) })
}

fn to_baseline_json(comparison: &BaselineComparison) -> BaselineJson<'_> {
    let measurement = comparison.measurement.as_ref().ok();
    BaselineJson {
        solver: &comparison.baseline_name,
        outcome: comparison.get_outcome(),
        reason: comparison.measurement.as_ref().err(),
        max_slowdown: comparison.max_slowdown,
        time_ratio: measurement.map(|measurement| measurement.timing.get_ratio()),
        memory_ratio: measurement.and_then(|measurement| measurement.memory_ratio),
        files: measurement.map_or(0, |measurement| measurement.file_count),
    }
}

fn to_solver_json<'a>(results: &'a GradingResults, row: &SolverResult) -> SolverJson<'a> {
    let files = results.files.iter().zip(row.file_results()).map(|(file, result)| FileJson {
        name: &file.name,
        verdict: Grade::from_file_result(result).name(),
        seconds: result.time.as_secs_f64(),
        memory: result.peak_memory,
    });
    SolverJson {
        solver: row.solver.name(),
        verdict: row.grade().name(),
        reason: row.describe_error(),
        note: row.is_access_denied().then_some(DENIED_ACCESS_NOTE),
        replay: results.format_replay_command(row),
        files: files.collect(),
    }
}
