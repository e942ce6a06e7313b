//! Generates the longest snake on the largest board with few stones, which maximizes the state
//! count and the queue size.

use crate::generate::builder::{CaseBuilder, SnakeLayout};
use crate::puzzle::case::{Case, Cell};

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_max_size();
    let stone_count = builder.random.choose_item(&[0, 0, 0, 8]);
    let mut open_cells = builder.scatter_stones(stone_count);
    // BFS from the far corner visits the most states before it reaches the exit, and BFS from the
    // middle has the largest levels. If the exit is blocked, BFS visits every state.
    let corner = Cell::new(builder.rows, builder.cols);
    let middle = Cell::new(builder.rows / 2 + 1, builder.cols / 2 + 1);
    let head = builder.random.choose_item(&[corner, middle]);
    if builder.random.sample_one_in(5) {
        for cell in Cell::EXIT.neighbours() {
            open_cells.remove(cell);
        }
    }
    let snake = builder
        .generate_snake_at(head, &open_cells, SnakeLayout::RandomWalk)
        .unwrap_or_else(|| builder.generate_snake_within(&open_cells));
    builder.build_case(&snake, open_cells)
}
