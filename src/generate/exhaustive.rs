//! Enumerates every valid case within given bounds, by index, so that workers can split the range.

use itertools::Itertools;

use super::bounds::Bounds;
use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, Snake};
use crate::puzzle::solvers::shape::{self, Links};

/// A snake at one position on one board. It has a case for each subset of `vacant_cells` as stones.
struct Placement {
    first_case_index: u64,
    /// The case without stones.
    base_case: Case,
    vacant_cells: Vec<Cell>,
}

/// All valid cases within some bounds, in order of board area.
pub struct ExhaustiveCases {
    placements: Vec<Placement>,
    pub case_count: u64,
}

impl ExhaustiveCases {
    /// Returns the number of cases within `bounds` without enumerating them. Exact up to 2^53.
    pub fn count_cases(bounds: Bounds) -> f64 {
        let mut case_count = 0.0;
        for snake in list_normalized_snakes(bounds) {
            // Only the position in the top left corner can cover the exit.
            let on_exit_count = f64::from(u8::from(snake.cells.contains(&Cell::EXIT)));
            for (rows, cols) in list_board_sizes(bounds) {
                if !snake.fits_board(rows, cols) {
                    continue;
                }
                let position_count =
                    f64::from(rows - snake.height + 1) * f64::from(cols - snake.width + 1);
                let free_cell_count = i32::from(rows) * i32::from(cols) - snake.cells.len() as i32;
                let subset_count = 2f64.powi(free_cell_count);
                // The exit cannot have a stone, which halves the subsets unless the snake covers it.
                case_count += (position_count - on_exit_count) * subset_count / 2.0;
                if !bounds.exit_free {
                    case_count += on_exit_count * subset_count;
                }
            }
        }
        case_count
    }

    /// Indexes the cases within `bounds`. The caller must first check that
    /// [`ExhaustiveCases::count_cases`] fits in 64 bits.
    pub fn new(bounds: Bounds) -> ExhaustiveCases {
        let board_sizes = list_board_sizes(bounds)
            .sorted_by_key(|&(rows, cols)| u32::from(rows) * u32::from(cols));
        let snakes = list_normalized_snakes(bounds).collect_vec();
        let mut placements = Vec::new();
        let mut case_count = 0;
        for (rows, cols) in board_sizes {
            for snake in snakes.iter().filter(|snake| snake.fits_board(rows, cols)) {
                let corners =
                    CellSet::from_board_size(rows - snake.height + 1, cols - snake.width + 1);
                for corner in corners.to_vec() {
                    let base_case = Case::new(rows, cols, &snake.translate_to(corner), &[])
                        .expect("the snake fits on the board");
                    if bounds.exit_free && base_case.starts_on_exit() {
                        continue;
                    }
                    let vacant_cells = base_case.get_vacant_cells().to_vec();
                    let first_case_index = case_count;
                    case_count += 1 << vacant_cells.len();
                    placements.push(Placement { first_case_index, base_case, vacant_cells });
                }
            }
        }
        ExhaustiveCases { placements, case_count }
    }

    /// Returns the case at `index`, which must be below `case_count`.
    pub fn get_case(&self, index: u64) -> Case {
        let placement_index =
            self.placements.partition_point(|placement| placement.first_case_index <= index) - 1;
        let Placement { first_case_index, base_case, vacant_cells } =
            &self.placements[placement_index];
        let stone_mask = index - first_case_index;
        let mut stones = Vec::with_capacity(vacant_cells.len());
        for (bit_index, &cell) in vacant_cells.iter().enumerate() {
            if stone_mask >> bit_index & 1 == 1 {
                stones.push(cell);
            }
        }
        base_case.with_stones(&stones).expect("the stones are on vacant cells")
    }
}

/// A snake whose bounding box, of `height` by `width` cells, starts at (1,1).
struct NormalizedSnake {
    cells: Snake,
    height: u8,
    width: u8,
}

impl NormalizedSnake {
    fn from_links(links: Links, length: usize) -> NormalizedSnake {
        // From this head, no body reaches row or column 0.
        let head = Cell::new(MAX_LENGTH, MAX_LENGTH);
        let mut cells = Snake::from_iter([head]);
        let mut min = head;
        let mut max = head;
        for index in 0..length - 1 {
            let cell = cells[index].step(shape::get_link(links, index));
            cells.push(cell);
            min = Cell::new(min.row.min(cell.row), min.col.min(cell.col));
            max = Cell::new(max.row.max(cell.row), max.col.max(cell.col));
        }
        for cell in &mut cells {
            *cell = Cell::new(cell.row - min.row + 1, cell.col - min.col + 1);
        }
        NormalizedSnake { cells, height: max.row - min.row + 1, width: max.col - min.col + 1 }
    }

    fn fits_board(&self, rows: u8, cols: u8) -> bool {
        self.height <= rows && self.width <= cols
    }

    /// Returns the cells with the top left corner of the bounding box moved to `corner`.
    fn translate_to(&self, corner: Cell) -> Snake {
        let translate_cell =
            |cell: &Cell| Cell::new(cell.row + corner.row - 1, cell.col + corner.col - 1);
        self.cells.iter().map(translate_cell).collect()
    }
}

/// Lists every `(rows, cols)` within the bounds.
fn list_board_sizes(Bounds { rows, cols, .. }: Bounds) -> impl Iterator<Item = (u8, u8)> {
    itertools::iproduct!(rows.min..=rows.max, cols.min..=cols.max)
}

/// Lists one snake for every shape whose length is within `bounds`.
fn list_normalized_snakes(bounds: Bounds) -> impl Iterator<Item = NormalizedSnake> {
    let lengths = usize::from(bounds.length.min)..=usize::from(bounds.length.max);
    lengths.flat_map(|length| {
        shape::list_valid_links(length).map(move |links| NormalizedSnake::from_links(links, length))
    })
}
