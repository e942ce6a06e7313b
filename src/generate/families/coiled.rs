//! Generates tightly coiled snakes with stones next to their bodies.

use crate::generate::builder::{CaseBuilder, SnakeLayout};
use crate::puzzle::case::Case;

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(3, 4..=8);
    let mut snake = builder.generate_snake(SnakeLayout::Coiled);
    // The generated head is inside the coil, where it often has no legal move, so usually reverse it.
    if !builder.random.sample_one_in(4) {
        snake.reverse();
    }
    let mut open_cells = builder.get_board_cells();
    for _ in 0..builder.random.sample_below(2 * snake.len()) {
        let neighbours = builder.random.choose_item(&snake).neighbours();
        open_cells.remove(builder.random.choose_item(&neighbours));
    }
    builder.build_case(&snake, open_cells)
}
