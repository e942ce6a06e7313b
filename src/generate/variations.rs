//! Generates cases that differ only slightly from a given one.

use std::ops::Range;

use super::random::Random;
use crate::puzzle::case::{Case, Cell, MAX_SIDE, Move};

/// The most changes that one variation makes.
const MAX_CHANGE_COUNT: u8 = 4;

/// Yields a variation for each of `indices`, of each of `cases` in turn, since a failure may need them in
/// sequence.
pub fn generate_variations(
    cases: &[Case],
    seed: u64,
    indices: Range<u64>,
) -> impl Iterator<Item = Case> {
    indices
        .zip(cases.iter().cycle())
        .map(move |(index, case)| generate_variation(case, seed, index))
}

/// Returns the variation of `case` that `seed` and `index` select.
fn generate_variation(case: &Case, seed: u64, index: u64) -> Case {
    let random = &mut Random::new(seed, "variation", index);
    // The mirror image has the same answer, but any order of moves reaches its states in another order.
    let mut variation = if random.sample_one_in(2) { case.to_transposed() } else { case.clone() };
    for _ in 0..random.sample_range(1..=MAX_CHANGE_COUNT) {
        variation = change_case(&variation, random).unwrap_or(variation);
    }
    variation
}

/// Makes one random change, or returns `None` if that is invalid.
fn change_case(case: &Case, random: &mut Random) -> Option<Case> {
    let (rows, cols) = (case.rows(), case.cols());
    let cell = Cell::new(random.sample_range(1..=rows), random.sample_range(1..=cols));
    let direction = random.choose_item(&Move::ALL);
    let snake = case.snake();
    match random.sample_below(8) {
        0 => case.after(direction),
        1 => case.with_snake(&[snake, &[snake[snake.len() - 1].step(direction)]].concat()),
        2 => case.with_snake(&snake[..snake.len() - 1]),
        3 => case.with_snake(&snake.iter().rev().copied().collect::<Vec<_>>()),
        // Inserts an empty row above `cell`, which shifts every key behind it.
        4 if rows < MAX_SIDE => case.map_cells(rows + 1, cols, |old| {
            Some(if old.row >= cell.row { Cell::new(old.row + 1, old.col) } else { old })
        }),
        _ => {
            let mut changed = case.clone();
            changed.toggle_stone(cell);
            Some(changed)
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzle::case::testing::{
        arbitrary_case, create_proptest_config, read_curated_cases,
    };
    use crate::puzzle::format::{input_text, read_cases};

    proptest! {
        #![proptest_config(create_proptest_config(64))]

        #[test]
        fn variations_are_valid(case in arbitrary_case(MAX_SIDE)) {
            let variations = (0..20).map(|index| generate_variation(&case, 1, index)).collect_vec();
            prop_assert_eq!(read_cases(input_text(&variations).as_bytes()).unwrap(), variations);
        }
    }

    #[test]
    fn most_variations_differ() {
        let case = read_curated_cases("sample.in").remove(0);
        let texts = (0..100).map(|index| input_text(&[generate_variation(&case, 1, index)]));
        assert!(texts.unique().count() > 60);
    }
}
