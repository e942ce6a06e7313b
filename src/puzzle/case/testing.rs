//! Creates cases for tests, from text diagrams or with proptest.

use std::fs::File;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Case, Cell, MAX_LENGTH, Move};
use crate::puzzle::format::read_cases;

/// Parses `diagram`, whose rows are separated by whitespace. `#` is a stone, `1` is the head, `2` is
/// the next cell of the snake, and so on.
pub fn parse_board(diagram: &str) -> Case {
    let mut segments = Vec::new();
    let mut stones = Vec::new();
    let mut last_cell = Cell::default();
    for (row, line) in (1..).zip(diagram.split_whitespace()) {
        for (col, symbol) in (1..).zip(line.chars()) {
            last_cell = Cell::new(row, col);
            match symbol {
                '#' => stones.push(last_cell),
                '0'..='9' => segments.push((symbol, last_cell)),
                _ => {}
            }
        }
    }
    segments.sort();
    let snake: Vec<Cell> = segments.into_iter().map(|(_, cell)| cell).collect();
    Case::new(last_cell.row, last_cell.col, &snake, &stones).unwrap()
}

/// Returns the diagram of an empty 20x20 board with the longest snake in the far corner.
pub fn draw_largest_open_board() -> String {
    format!("{}............12345678", ".................... ".repeat(19))
}

/// Returns a strategy for cases with at most `max_side` rows and columns. It is independent of the
/// generator's families.
pub fn arbitrary_case(max_side: u8) -> impl Strategy<Value = Case> {
    (1..=max_side, 1..=max_side)
        .prop_flat_map(|(rows, cols)| {
            let cell = (1..=rows, 1..=cols).prop_map(|(row, col)| Cell::new(row, col));
            let max_stone_count = usize::from(rows) * usize::from(cols) / 2;
            let stone_candidates = prop::collection::vec(cell.clone(), 0..=max_stone_count);
            let move_indices = prop::collection::vec(0..Move::ALL.len(), 1..24);
            (Just(rows), Just(cols), cell, move_indices, stone_candidates)
        })
        .prop_filter_map(
            "the snake has one cell",
            |(rows, cols, head, move_indices, candidates)| {
                let mut snake = vec![head];
                for move_index in move_indices {
                    let cell = snake.last().unwrap().step(Move::ALL[move_index]);
                    let is_on_board =
                        (1..=rows).contains(&cell.row) && (1..=cols).contains(&cell.col);
                    if is_on_board
                        && !snake.contains(&cell)
                        && snake.len() < usize::from(MAX_LENGTH)
                    {
                        snake.push(cell);
                    }
                }
                let mut stones = Vec::new();
                for cell in candidates {
                    if cell != Cell::EXIT && !snake.contains(&cell) && !stones.contains(&cell) {
                        stones.push(cell);
                    }
                }
                Case::new(rows, cols, &snake, &stones).ok()
            },
        )
}

/// Returns a configuration that runs `case_count` cases with a fixed seed.
pub fn create_proptest_config(case_count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: case_count,
        rng_seed: RngSeed::Fixed(1324),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Returns the path of `file_name` in `corpus/curated`, for tests in layers below `corpus`.
pub fn get_curated_path(file_name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/curated").join(file_name)
}

pub fn read_curated_cases(file_name: &str) -> Vec<Case> {
    read_cases(File::open(get_curated_path(file_name)).unwrap()).unwrap()
}
