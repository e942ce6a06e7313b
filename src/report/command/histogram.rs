//! Formats histograms of the cases in test data.

use crate::testdata::audit::CaseProperties;
use crate::util::table::{Align, format_table};
use crate::util::text::format_thousands;

const MAX_BAR_WIDTH: usize = 30;

struct Histogram {
    label: &'static str,
    get_value: fn(&CaseProperties) -> i64,
    /// The minimum value and the description of each bin, in ascending order.
    bins: &'static [(i64, &'static str)],
}

#[rustfmt::skip]
const HISTOGRAMS: [Histogram; 4] = [
    Histogram { label: "Boards", get_value: |case| case.area.into(), bins: &[
        (1, "up to 25 cells"), (26, "26 to 100"), (101, "101 to 225"), (226, "226 to 399"), (400, "400"),
    ] },
    Histogram { label: "Snakes", get_value: |case| case.snake_length as i64, bins: &[
        (2, "L = 2"), (3, "L = 3"), (4, "L = 4"), (5, "L = 5"), (6, "L = 6"), (7, "L = 7"), (8, "L = 8"),
    ] },
    Histogram { label: "Moves", get_value: |case| case.answer.into(), bins: &[
        (-1, "answer -1"), (0, "0 to 9"), (10, "10 to 29"), (30, "30 to 99"), (100, "100 to 255"),
        (256, "256 or more"),
    ] },
    Histogram { label: "States", get_value: |case| case.state_count.into(), bins: &[
        (1, "under 100"), (100, "100 to 999"), (1000, "1,000 to 9,999"), (10_000, "10,000 to 99,999"),
        (100_000, "100,000 or more"),
    ] },
];

/// Returns the histograms of board size, snake length, answer and state count, on one scale.
pub fn format_histograms(cases: &[CaseProperties]) -> String {
    let mut rows = Vec::new();
    for Histogram { label, get_value, bins } in HISTOGRAMS {
        let mut counts = vec![0; bins.len()];
        for value in cases.iter().map(get_value) {
            counts[bins.partition_point(|&(min, _)| min <= value) - 1] += 1;
        }
        for (index, ((_, description), count)) in bins.iter().zip(counts).enumerate() {
            rows.push(vec![
                format!("{:8}", if index == 0 { label } else { "" }),
                description.to_string(),
                format_thousands(count as u64),
                "#".repeat(usize::div_ceil(count * MAX_BAR_WIDTH, cases.len())),
            ]);
        }
    }
    format_table(&[Align::Left, Align::Left, Align::Right, Align::Left], rows)
}
