//! Exhaustive breadth-first search over bitboards, with no heuristic and no pruning.
//!
//! A state is a head cell and a shape. For each shape, one bitboard holds all the head cells, so
//! one shift and one mask apply a move to all states of that shape.
//!
//! The parity of a cell is `(row + col) % 2`, its colour on a checkerboard. Every move flips the
//! parity of the head, so all heads of one BFS level have the same parity. Rows `2k - 1` and `2k`
//! have their cells of one parity in different columns, so they are *folded* into one row `k`.
//! That halves the size of the bitboards.

use std::cell::RefCell;

use super::bitboard::{Bitboard, call_with_min_word_count};
use super::shape::{self, COLLISION, SHAPE_COUNT, Shape};
use crate::puzzle::case::{Case, Cell, CellSet, Move, UNREACHABLE};

/// The number of words in the bitboard of the largest folded board.
const MAX_FOLDED_WORD_COUNT: usize = 4;
const EXIT_PARITY: usize = 0;
/// The even-numbered columns of a [`CellSet`] row.
const EVEN_COLUMNS: u32 = 0x5555_5555;

pub struct SearchResult {
    pub answer: i32,
    /// The number of states within `answer` moves of the start, or of all reachable states if the
    /// exit is unreachable.
    pub state_count: u32,
}

/// Solves `case` and counts the states that the search visits.
pub fn search_all(case: &Case) -> SearchResult {
    let folded_row_count = case.rows().div_ceil(2);
    TABLES.with_borrow_mut(|tables| {
        call_with_min_word_count!(folded_row_count, case.cols(), run_search(case, tables))
    })
}

/// Returns the minimum number of moves that bring the head to the exit, or [`UNREACHABLE`].
pub fn solve(case: &Case) -> i32 {
    search_all(case).answer
}

/// The open cells of one parity, in folded rows.
struct FoldedBoard<const N: usize> {
    /// The cells in the upper row of each pair.
    upper: Bitboard<N>,
    /// The cells in the lower row of each pair.
    lower: Bitboard<N>,
}

impl<const N: usize> FoldedBoard<N> {
    fn new(open_cells: &CellSet, parity: usize) -> Self {
        let fold_rows = |first_row: usize| {
            let column_mask = EVEN_COLUMNS << ((first_row + parity) % 2);
            let alternate_rows = open_cells.0[first_row..].iter().step_by(2);
            let mut folded = CellSet::default();
            for (folded_row, row) in folded.0[1..].iter_mut().zip(alternate_rows) {
                *folded_row = row & column_mask;
            }
            Bitboard::from_set(&folded)
        };
        FoldedBoard { upper: fold_rows(1), lower: fold_rows(2) }
    }

    /// Returns the cells of this board that `heads`, which have the opposite parity, enter by one
    /// move in `direction`. A vertical move within a pair of rows stays in the same folded row.
    #[inline(always)]
    fn move_heads(&self, heads: Bitboard<N>, direction: Move) -> Bitboard<N> {
        let shifted = heads.shift_cells(direction);
        match direction {
            Move::Up => heads & self.upper | shifted & self.lower,
            Move::Down => heads & self.lower | shifted & self.upper,
            Move::Left | Move::Right => shifted & (self.upper | self.lower),
        }
    }
}

/// A set of shapes. Insertion is branchless, because its condition is unpredictable.
struct ShapeSet {
    is_member: [bool; SHAPE_COUNT],
    /// The first `len` elements are the members, in insertion order.
    shapes: [Shape; SHAPE_COUNT],
    len: usize,
}

impl ShapeSet {
    fn new() -> ShapeSet {
        ShapeSet { is_member: [false; SHAPE_COUNT], shapes: [COLLISION; SHAPE_COUNT], len: 0 }
    }

    #[inline(always)]
    fn insert_if(&mut self, shape: Shape, condition: bool) {
        let is_member = &mut self.is_member[usize::from(shape)];
        self.shapes[self.len] = shape;
        self.len += usize::from(condition & !*is_member);
        *is_member |= condition;
    }

    /// Removes and yields all members. The caller must exhaust the iterator.
    fn drain(&mut self) -> impl Iterator<Item = Shape> {
        let shapes = &self.shapes[..std::mem::take(&mut self.len)];
        shapes.iter().copied().inspect(|&shape| self.is_member[usize::from(shape)] = false)
    }
}

/// The search state for the heads of one parity. Bitboards are stored as plain words, so that one
/// allocation serves every bitboard size. Each search resets all words to zero before it returns.
struct StateTable {
    /// The visited head cells, indexed by shape.
    visited: Vec<u64>,
    /// The head cells of the newest level, indexed by shape class, because the shapes of a class
    /// have the same successors.
    frontier: Vec<u64>,
    /// The classes that have heads in `frontier`.
    frontier_classes: ShapeSet,
    /// The classes that this search has expanded.
    expanded_classes: ShapeSet,
}

impl StateTable {
    fn new() -> StateTable {
        StateTable {
            visited: vec![0; SHAPE_COUNT * MAX_FOLDED_WORD_COUNT],
            frontier: vec![0; SHAPE_COUNT * MAX_FOLDED_WORD_COUNT],
            frontier_classes: ShapeSet::new(),
            expanded_classes: ShapeSet::new(),
        }
    }
}

thread_local! {
    /// Indexed by parity.
    static TABLES: RefCell<Box<[StateTable; 2]>> =
        RefCell::new(Box::new([StateTable::new(), StateTable::new()]));
}

/// Views `words` as one bitboard of `N` words per shape.
fn as_bitboards<const N: usize>(words: &mut [u64]) -> &mut [[u64; N]] {
    &mut words.as_chunks_mut().0[..SHAPE_COUNT]
}

/// Returns the bitboard of `shape`, and resets it to zero.
fn take_bitboard<const N: usize>(bitboards: &mut [[u64; N]], shape: Shape) -> Bitboard<N> {
    Bitboard(std::mem::replace(&mut bitboards[usize::from(shape)], [0; N]))
}

/// Returns the table of `parity`, followed by that of the opposite parity.
#[inline(always)]
fn split_tables(tables: &mut [StateTable; 2], parity: usize) -> [&mut StateTable; 2] {
    tables.get_disjoint_mut([parity, 1 - parity]).expect("the parity is 0 or 1")
}

fn run_search<const N: usize>(case: &Case, tables: &mut [StateTable; 2]) -> SearchResult {
    let boards = [0, 1].map(|parity| FoldedBoard::<N>::new(case.open_cells(), parity));
    let Cell { row, col } = case.head();
    let start_shape = shape::from_snake(case.snake());
    let start_class = shape::get_class(start_shape);
    let start_parity = usize::from(row + col) % 2;
    let mut level_heads = Bitboard::<N>::from_cell(Cell::new(row.div_ceil(2), col));
    let start_table = &mut tables[start_parity];
    as_bitboards(&mut start_table.visited)[usize::from(start_shape)] = level_heads.0;
    as_bitboards(&mut start_table.frontier)[usize::from(start_class)] = level_heads.0;
    start_table.frontier_classes.insert_if(start_class, true);

    let mut parity = start_parity;
    let mut move_count = 0;
    let answer = loop {
        if level_heads.is_empty() {
            break UNREACHABLE;
        }
        if parity == EXIT_PARITY && !(level_heads & Bitboard::from_cell(Cell::EXIT)).is_empty() {
            break move_count;
        }
        let [current, next] = split_tables(tables, parity);
        level_heads = expand_level(current, next, &boards[1 - parity]);
        parity = 1 - parity;
        move_count += 1;
    };

    // Count the visited states while resetting the tables. Every visited shape is the start shape
    // or a successor of an expanded class.
    let start_visited = as_bitboards::<N>(&mut tables[start_parity].visited);
    let mut state_count = take_bitboard(start_visited, start_shape).len();
    for parity in 0..2 {
        let [current, next] = split_tables(tables, parity);
        for class in current.frontier_classes.drain() {
            take_bitboard::<N>(as_bitboards(&mut current.frontier), class);
        }
        for shape in current.expanded_classes.drain().flat_map(shape::get_successors) {
            state_count += take_bitboard::<N>(as_bitboards(&mut next.visited), shape).len();
        }
    }
    SearchResult { answer, state_count }
}

/// Expands the frontier of `current` into that of `next`, and returns all head cells of the new
/// level. `next_board` has the parity of `next`.
fn expand_level<const N: usize>(
    current: &mut StateTable,
    next: &mut StateTable,
    next_board: &FoldedBoard<N>,
) -> Bitboard<N> {
    let visited = as_bitboards(&mut next.visited);
    let next_frontier = as_bitboards(&mut next.frontier);
    // Marking every head of `COLLISION` as visited discards body collisions without a branch.
    visited[usize::from(COLLISION)] = [u64::MAX; N];
    let mut level_heads = Bitboard::EMPTY;
    for class in current.frontier_classes.drain() {
        current.expanded_classes.insert_if(class, true);
        let heads = take_bitboard(as_bitboards(&mut current.frontier), class);
        for (direction, shape) in Move::ALL.into_iter().zip(shape::get_successors(class)) {
            let visited_heads = Bitboard(visited[usize::from(shape)]);
            let new_heads = next_board.move_heads(heads, direction) & !visited_heads;
            visited[usize::from(shape)] = (visited_heads | new_heads).0;
            let class_heads = &mut next_frontier[usize::from(shape::get_class(shape))];
            *class_heads = (Bitboard(*class_heads) | new_heads).0;
            next.frontier_classes.insert_if(shape::get_class(shape), !new_heads.is_empty());
            level_heads = level_heads | new_heads;
        }
    }
    visited[usize::from(COLLISION)] = [0; N];
    level_heads
}
