//! A set of cells packed into a few machine words, so that a shift moves all cells at once.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::puzzle::case::{Cell, CellSet, MAX_SIDE, Move};

/// The number of words that hold the largest board.
pub const MAX_WORD_COUNT: usize = 8;

/// A set of cells with one bit per cell.
///
/// Rows are interleaved: the zero-based row `r` is in word `r % N`. A vertical move therefore
/// rotates the words and shifts only one of them.
#[derive(Clone, Copy)]
pub struct Bitboard<const N: usize>(pub [u64; N]);

/// Calls `function::<N>(arguments)` with the smallest supported word count `N` that holds a board
/// of `rows` by `cols` cells.
macro_rules! call_with_min_word_count {
    ($rows:expr, $cols:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::puzzle::solvers::bitboard::{Bitboard, MAX_WORD_COUNT};
        let rows = $rows;
        let cols = $cols;
        if Bitboard::<1>::can_hold(rows, cols) {
            $function::<1>($($argument),*)
        } else if Bitboard::<4>::can_hold(rows, cols) {
            $function::<4>($($argument),*)
        } else {
            $function::<MAX_WORD_COUNT>($($argument),*)
        }
    }};
}
pub(crate) use call_with_min_word_count;

impl<const N: usize> Bitboard<N> {
    pub const EMPTY: Self = Self([0; N]);
    /// The number of bits per row. The lowest is column 0, which is never open, so a horizontal
    /// move cannot wrap into an adjacent row.
    const ROW_STRIDE: usize = if N == 1 { 8 } else { MAX_SIDE as usize + 1 };
    const MAX_ROWS: usize = 64 / Self::ROW_STRIDE * N;

    /// Returns whether a board of `rows` by `cols` cells fits in `N` words.
    pub fn can_hold(rows: u8, cols: u8) -> bool {
        usize::from(rows) <= Self::MAX_ROWS && usize::from(cols) < Self::ROW_STRIDE
    }

    /// Returns the word index of the zero-based `row`, and the bit offset of its column 0.
    fn locate_row(row: usize) -> (usize, usize) {
        (row % N, row / N * Self::ROW_STRIDE)
    }

    pub fn from_set(cells: &CellSet) -> Self {
        let mut board = Self::EMPTY;
        for (row, &bits) in cells.0[1..].iter().take(Self::MAX_ROWS).enumerate() {
            let (word_index, bit_offset) = Self::locate_row(row);
            board.0[word_index] |= u64::from(bits) << bit_offset;
        }
        board
    }

    pub fn to_set(self) -> CellSet {
        let mut cells = CellSet::default();
        for (row, bits) in cells.0[1..].iter_mut().take(Self::MAX_ROWS).enumerate() {
            let (word_index, bit_offset) = Self::locate_row(row);
            *bits = (self.0[word_index] >> bit_offset) as u32 & ((1 << Self::ROW_STRIDE) - 1);
        }
        cells
    }

    pub fn from_cell(cell: Cell) -> Self {
        let (word_index, bit_offset) = Self::locate_row(usize::from(cell.row) - 1);
        Self(from_fn(|index| {
            u64::from(index == word_index) << (bit_offset + usize::from(cell.col))
        }))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Moves every cell one step in `direction`. The caller must mask the result with the open cells.
    #[inline(always)]
    pub fn shift_cells(self, direction: Move) -> Self {
        let words = self.0;
        Self(from_fn(|index| match direction {
            Move::Up if index == N - 1 => words[0] >> Self::ROW_STRIDE,
            Move::Up => words[index + 1],
            Move::Down if index == 0 => words[N - 1] << Self::ROW_STRIDE,
            Move::Down => words[index - 1],
            Move::Left => words[index] >> 1,
            Move::Right => words[index] << 1,
        }))
    }

    /// Returns the neighbours of all cells. The caller must mask the result with the open cells.
    #[inline(always)]
    pub fn get_neighbours(self) -> Self {
        self.shift_cells(Move::Up)
            | self.shift_cells(Move::Down)
            | self.shift_cells(Move::Left)
            | self.shift_cells(Move::Right)
    }
}

macro_rules! impl_bitwise_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Bitboard<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    )*};
}
impl_bitwise_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Bitboard<N> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|index| !self.0[index]))
    }
}
