//! Generates boards without stones, on which the body is the only obstacle.

use crate::generate::builder::{ANY_LENGTH, CaseBuilder, SnakeLayout};
use crate::puzzle::case::Case;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(2, ANY_LENGTH);
    let snake = builder.generate_snake(SnakeLayout::RandomWalk);
    builder.build_case(&snake, builder.get_board_cells())
}
