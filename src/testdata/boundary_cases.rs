//! Builds cases that are at the limits of the problem statement, and whose answers depend on that.

use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, MAX_SIDE, MIN_LENGTH};

/// Returns the boundary cases for the min and the max snake length, each in both orientations.
pub fn build_boundary_cases() -> Vec<Case> {
    let cases = [MIN_LENGTH, MAX_LENGTH].into_iter().flat_map(build_cases_with_length);
    cases.flat_map(|case| [case.to_transposed(), case]).collect()
}

fn build_cases_with_length(length: u8) -> Vec<Case> {
    // Straight snakes in `row` that extend rightwards from `first_col`.
    let facing_left = |row: u8, first_col: u8| -> Vec<Cell> {
        (first_col..first_col + length).map(|col| Cell::new(row, col)).collect()
    };
    let facing_right = |row: u8, first_col: u8| -> Vec<Cell> {
        facing_left(row, first_col).into_iter().rev().collect()
    };
    let max_first_col = MAX_SIDE + 1 - length;

    let far_corner = Cell::new(MAX_SIDE, MAX_SIDE);
    let is_on_border = |cell: Cell| cell.row == 1 || cell.row == MAX_SIDE || cell.col == MAX_SIDE;
    let in_last_row = facing_right(MAX_SIDE, 1);

    // The gap is the only cell between the head of `behind_gap` and the exit.
    let gap = Cell::new(1, 2);
    let behind_gap = facing_left(1, 3);
    let gap_is_first_stone = build_filled_case(&behind_gap, |cell| cell == Cell::EXIT);
    let mut stones_with_gap_last = gap_is_first_stone.stones().to_vec();
    stones_with_gap_last.sort_by_key(|&stone| stone == gap);

    vec![
        // A single row, with the snake at the far end.
        build_case(1, &facing_left(1, max_first_col), &[]),
        build_case(1, &facing_right(1, max_first_col), &[]),
        // No stones, and the max distance from the exit.
        build_case(MAX_SIDE, &facing_right(MAX_SIDE, max_first_col), &[]),
        // The only route follows the last row and column, unless a stone in their corner blocks it.
        build_filled_case(&in_last_row, is_on_border),
        build_filled_case(&in_last_row, |cell| is_on_border(cell) && cell != far_corner),
        // As many stones as fit, of which the first or the last decides the answer.
        build_filled_case(&facing_left(1, 2), |cell| cell == Cell::EXIT),
        build_filled_case(&behind_gap, |cell| cell == Cell::EXIT || cell == gap),
        build_case(MAX_SIDE, &behind_gap, &stones_with_gap_last),
        gap_is_first_stone,
        // One more stone fits if the snake covers the exit.
        build_filled_case(&facing_left(1, 1), |_| false),
        build_filled_case(&facing_right(1, 1), |_| false),
    ]
}

/// Returns a board of the max size with a stone on every cell, except under `snake` and where `is_open`.
fn build_filled_case(snake: &[Cell], is_open: impl Fn(Cell) -> bool) -> Case {
    let mut stones = CellSet::from_board_size(MAX_SIDE, MAX_SIDE).to_vec();
    stones.retain(|cell| !is_open(*cell) && !snake.contains(cell));
    build_case(MAX_SIDE, snake, &stones)
}

/// Returns a case with `row_count` rows and the max number of columns.
fn build_case(row_count: u8, snake: &[Cell], stones: &[Cell]) -> Case {
    Case::new(row_count, MAX_SIDE, snake, stones).expect("a unit test builds every boundary case")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::solvers::naive;

    #[test]
    fn boundary_cases_have_the_intended_answers() {
        let solve_cases =
            |length| build_cases_with_length(length).iter().map(naive::solve).collect::<Vec<_>>();
        assert_eq!(solve_cases(2), [18, -1, 38, 56, -1, 1, 2, -1, -1, 0, -1]);
        assert_eq!(solve_cases(8), [12, -1, 38, 50, -1, 1, 2, -1, -1, 0, -1]);
    }

    #[test]
    fn truncating_the_stone_list_at_any_length_changes_an_answer() {
        let cases = build_boundary_cases();
        for max_stones in 0..397 {
            let changes_answer = |case: &Case| {
                let stones = &case.stones()[..max_stones.min(case.stones().len())];
                let truncated = Case::new(case.rows(), case.cols(), case.snake(), stones).unwrap();
                naive::solve(&truncated) != naive::solve(case)
            };
            let mut exit_free_cases = cases.iter().filter(|case| !case.starts_on_exit());
            assert!(exit_free_cases.any(changes_answer), "{max_stones}");
        }
    }
}
