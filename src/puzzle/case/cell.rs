//! Defines cells, moves and sets of cells.

use std::fmt;

use super::MAX_SIDE;

/// A square of the board. Rows and columns are numbered from 1, as in the judge's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(2))]
pub struct Cell {
    /// The row number, from 1 at the top.
    pub row: u8,
    /// The column number, from 1 at the left.
    pub col: u8,
}

impl Cell {
    /// The cell that the head must reach.
    pub const EXIT: Cell = Cell::new(1, 1);

    /// The number of distinct values of [`Cell::index`].
    pub(crate) const INDEX_COUNT: usize = PADDED_SIDE * PADDED_SIDE;

    /// Creates the cell at `row` and `col`.
    pub const fn new(row: u8, col: u8) -> Cell {
        Cell { row, col }
    }

    /// Returns the adjacent cell in `direction`, which may be off the board.
    pub const fn step(self, direction: Move) -> Cell {
        let (row_delta, col_delta) = [(-1, 0), (1, 0), (0, -1), (0, 1)][direction as usize];
        Cell::new(self.row.wrapping_add_signed(row_delta), self.col.wrapping_add_signed(col_delta))
    }

    /// Returns the four adjacent cells in the order of [`Move::ALL`]. They may be off the board.
    pub fn neighbours(self) -> [Cell; 4] {
        Move::ALL.map(|direction| self.step(direction))
    }

    /// Returns the Manhattan distance to `other`.
    pub(crate) const fn distance_to(self, other: Cell) -> u32 {
        self.row.abs_diff(other.row) as u32 + self.col.abs_diff(other.col) as u32
    }

    /// Returns the direction of `neighbour`, which must be adjacent to this cell.
    pub(crate) fn direction_to(self, neighbour: Cell) -> Move {
        let is_horizontal = self.row == neighbour.row;
        let is_increasing = (neighbour.row > self.row) | (neighbour.col > self.col);
        Move::ALL[2 * usize::from(is_horizontal) + usize::from(is_increasing)]
    }

    /// Returns the cells that `route` enters from this cell, without checking that it is legal.
    pub(crate) fn trace_route(self, route: &[Move]) -> impl Iterator<Item = Cell> {
        route.iter().scan(self, |head, &direction| {
            *head = head.step(direction);
            Some(*head)
        })
    }

    pub(crate) fn to_transposed(self) -> Cell {
        Cell::new(self.col, self.row)
    }

    /// Returns an index below [`Cell::INDEX_COUNT`] that is unique on the largest padded board.
    pub(crate) fn index(self) -> usize {
        usize::from(self.row) * PADDED_SIDE + usize::from(self.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// One step of the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// To the previous row.
    Up,
    /// To the next row.
    Down,
    /// To the previous column.
    Left,
    /// To the next column.
    Right,
}

impl Move {
    /// The four moves.
    pub const ALL: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

    pub(crate) const fn opposite(self) -> Move {
        Move::ALL[self as usize ^ 1]
    }

    /// Returns `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }
}

/// The side of the largest board plus a border of cells that are never open. The border removes
/// the need for edge checks in searches.
const PADDED_SIDE: usize = MAX_SIDE as usize + 2;

/// A bit set of cells, in which bit `col` of word `row` represents a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellSet(pub [u32; PADDED_SIDE]);

impl CellSet {
    /// Returns the set of all cells on a board of `rows` by `cols` cells.
    pub fn from_board_size(rows: u8, cols: u8) -> CellSet {
        let full_row = (2 << cols) - 2;
        CellSet(std::array::from_fn(|row| {
            if (row as u32).wrapping_sub(1) < u32::from(rows) { full_row } else { 0 }
        }))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[usize::from(cell.row)] >> cell.col & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[usize::from(cell.row)] |= 1 << cell.col;
    }

    pub fn remove(&mut self, cell: Cell) {
        self.0[usize::from(cell.row)] &= !(1 << cell.col);
    }

    /// Returns the cells that are in this set but not in `other`.
    pub fn subtract(&self, other: &CellSet) -> CellSet {
        CellSet(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Returns the cells in row-major order.
    pub fn to_vec(self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.len());
        for (row, mut bits) in (0..).zip(self.0) {
            while bits != 0 {
                cells.push(Cell::new(row, bits.trailing_zeros() as u8));
                bits &= bits - 1;
            }
        }
        cells
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}
