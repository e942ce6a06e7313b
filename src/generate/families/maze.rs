//! Generates mazes with passages one cell wide, and removes a few walls to create loops.

use crate::generate::builder::{ANY_LENGTH, CaseBuilder};
use crate::puzzle::case::{Case, Cell, CellSet, Move};

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(3, ANY_LENGTH);
    // The sidewinder algorithm: nodes are on odd rows and columns, and each horizontal run of
    // connected nodes has one passage to the row above.
    let mut open_cells = CellSet::default();
    for row in (1..=builder.rows).step_by(2) {
        let mut run_start = 1;
        for col in (1..=builder.cols).step_by(2) {
            open_cells.insert(Cell::new(row, col));
            if col + 2 <= builder.cols && (row == 1 || !builder.random.sample_one_in(3)) {
                open_cells.insert(Cell::new(row, col).step(Move::Right));
            } else if row > 1 {
                // Round down to an odd column.
                let passage_col = (builder.random.sample_range(run_start..=col) - 1) | 1;
                open_cells.insert(Cell::new(row - 1, passage_col));
                run_start = col + 2;
            }
        }
    }
    let opening_count = 2 + builder.random.sample_below(builder.get_board_cells().len() / 4 + 1);
    for _ in 0..opening_count {
        open_cells.insert(builder.choose_cell());
    }
    let mut snake = builder.generate_snake_within(&open_cells);
    // A snake that faces away from the exit can seldom turn round, and the answer -1 exposes few bugs.
    let faces_away =
        snake[snake.len() - 1].distance_to(Cell::EXIT) < snake[0].distance_to(Cell::EXIT);
    if faces_away && !builder.random.sample_one_in(3) {
        snake.reverse();
    }
    builder.build_case(&snake, open_cells)
}
