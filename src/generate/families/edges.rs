//! Generates the edge cases of the puzzle's rules.

use super::GenerateFn;
use crate::generate::builder::{ANY_LENGTH, ANY_SIDE, CaseBuilder, FULL_SIDE, SnakeLayout};
use crate::puzzle::case::{Case, Cell, CellSet, Snake};

pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    let variants: [GenerateFn; 8] = [
        generate_single_row,
        generate_single_column,
        generate_border_path,
        generate_full_board,
        generate_head_on_exit,
        generate_body_on_exit,
        generate_body_on_exit,
        generate_blocked_exit,
    ];
    let generate_variant = builder.random.choose_item(&variants);
    generate_variant(builder)
}

fn generate_single_row(builder: &mut CaseBuilder) -> Case {
    builder.choose_size(1..=1, ANY_SIDE, ANY_LENGTH);
    build_without_stones(builder)
}

fn generate_single_column(builder: &mut CaseBuilder) -> Case {
    builder.choose_size(ANY_SIDE, 1..=1, ANY_LENGTH);
    build_without_stones(builder)
}

fn build_without_stones(builder: &mut CaseBuilder) -> Case {
    let snake = builder.generate_snake(SnakeLayout::RandomWalk);
    builder.build_case(&snake, builder.get_board_cells())
}

/// Generates the largest board, open only along two adjacent sides that connect the exit to the
/// far corner.
fn generate_border_path(builder: &mut CaseBuilder) -> Case {
    builder.choose_size(FULL_SIDE, FULL_SIDE, ANY_LENGTH);
    let CaseBuilder { rows, cols, .. } = *builder;
    let mut open_cells = CellSet::default();
    let (row, col) = builder.random.choose_item(&[(1, cols), (rows, 1)]);
    open_cells.extend((1..=cols).map(|col| Cell::new(row, col)));
    open_cells.extend((1..=rows).map(|row| Cell::new(row, col)));
    let snake = match builder.generate_snake_at(
        Cell::new(rows, cols),
        &open_cells,
        SnakeLayout::RandomWalk,
    ) {
        // Reversing puts the tail in the far corner.
        Some(snake) => snake.into_iter().rev().collect(),
        None => builder.generate_snake(SnakeLayout::RandomWalk),
    };
    builder.build_case(&snake, open_cells)
}

/// Generates a board with a stone on every cell except the snake and the exit.
fn generate_full_board(builder: &mut CaseBuilder) -> Case {
    let side = builder.random.choose_item(&[2, 3, 4, 20]);
    builder.choose_size(side..=side, side..=side, ANY_LENGTH);
    let snake = generate_snake_preferring_head(builder, Cell::new(1, 2));
    builder.build_case(&snake, CellSet::default())
}

fn generate_head_on_exit(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(1, ANY_LENGTH);
    let snake = generate_snake_preferring_head(builder, Cell::EXIT);
    let open_cells = builder.scatter_stones(usize::from(builder.rows));
    builder.build_case(&snake, open_cells)
}

fn generate_body_on_exit(builder: &mut CaseBuilder) -> Case {
    const MAX_RETRIES: usize = 8;
    builder.choose_typical_size(2, ANY_LENGTH);
    let head = builder.random.choose_item(&[Cell::new(1, 2), Cell::new(2, 1), Cell::new(2, 2)]);
    let mut snake = generate_snake_preferring_head(builder, head);
    for _ in 0..MAX_RETRIES {
        if snake.contains(&Cell::EXIT) {
            break;
        }
        snake = generate_snake_preferring_head(builder, head);
    }
    let open_cells = builder.scatter_stones(usize::from(builder.rows) / 2);
    builder.build_case(&snake, open_cells)
}

fn generate_blocked_exit(builder: &mut CaseBuilder) -> Case {
    builder.choose_typical_size(3, ANY_LENGTH);
    let mut open_cells = builder.get_board_cells();
    for cell in Cell::EXIT.neighbours() {
        open_cells.remove(cell);
    }
    let snake = builder.generate_snake_within(&open_cells);
    builder.build_case(&snake, open_cells)
}

/// Returns a snake that starts at `head`, or any snake if the bounds allow no such snake.
fn generate_snake_preferring_head(builder: &mut CaseBuilder, head: Cell) -> Snake {
    builder
        .generate_snake_at(head, &builder.get_board_cells(), SnakeLayout::RandomWalk)
        .unwrap_or_else(|| builder.generate_snake(SnakeLayout::RandomWalk))
}
