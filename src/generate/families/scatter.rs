//! Generates boards with stones on random cells, covering up to 40% of the board.

use crate::generate::builder::{ANY_LENGTH, CaseBuilder, SnakeLayout};
use crate::puzzle::case::Case;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(2, ANY_LENGTH);
    let snake = builder.generate_snake(SnakeLayout::RandomWalk);
    let stone_count = builder.random.sample_below(builder.get_board_cells().len() * 2 / 5 + 1);
    let open_cells = builder.scatter_stones(stone_count);
    builder.build_case(&snake, open_cells)
}
