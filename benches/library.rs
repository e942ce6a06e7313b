//! Times the library's public functions, and prints table rows for `scripts/benchmark.py`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use holedox::{Case, CaseId, Fuzzer};

const MAZE_COUNT: u64 = 100_000;
const FUZZ_CASE_COUNT: u64 = 2_000;
const ROUND_COUNT: usize = 3;

/// Prints `name`, a tab, and the minimum microseconds per case of `operation`, which processes
/// `case_count` cases in each call.
fn measure_operation<T>(name: &str, case_count: u64, mut operation: impl FnMut() -> T) {
    let mut min_duration = Duration::MAX;
    for _ in 0..ROUND_COUNT {
        let start_time = Instant::now();
        black_box(operation());
        min_duration = min_duration.min(start_time.elapsed());
    }
    let microseconds_per_case = min_duration.as_secs_f64() * 1e6 / case_count as f64;
    println!("`{name}`\t{microseconds_per_case:.2}");
}

fn main() {
    let case_ids: Vec<CaseId> =
        (0..MAZE_COUNT).map(|index| format!("g1-maze-77-{index}").parse().unwrap()).collect();
    let generate_cases = || case_ids.iter().map(CaseId::case).collect::<Vec<Case>>();
    let cases = generate_cases();
    let input_text = holedox::input_text(&cases);

    measure_operation("CaseId::case", MAZE_COUNT, generate_cases);
    measure_operation("read_cases", MAZE_COUNT, || holedox::read_cases(input_text.as_bytes()));
    measure_operation("solve", MAZE_COUNT, || cases.iter().map(holedox::solve).sum::<i32>());
    measure_operation("route", MAZE_COUNT, || cases.iter().filter_map(holedox::route).count());
    measure_operation("Fuzzer::check", FUZZ_CASE_COUNT, || {
        Fuzzer::new().cases(FUZZ_CASE_COUNT).check(holedox::solve)
    });
}
