//! Defines the shrinking passes, each of which lists its largest reductions first.

use std::iter;
use std::ops::Range;

use super::MAX_TINY_AREA;
use crate::puzzle::case::{Case, Cell, Move};
use crate::puzzle::solvers::astar;

type Candidates<'a, T> = Box<dyn Iterator<Item = T> + Send + 'a>;

/// Lazily lists variants of `input`. The shrinker discards those that are not simpler.
pub type Pass = for<'a> fn(input: &'a [Case], minimal_case: &'a Case) -> Candidates<'a, Vec<Case>>;

/// The passes that remove or replace whole cases.
pub const INPUT_PASSES: &[Pass] = &[drop_or_replace_cases];
/// The passes that simplify one case at a time.
pub const CASE_PASSES: &[Pass] = &[
    |input, _| simplify_each_case(input, move_off_exit),
    |input, _| simplify_each_case(input, reduce_to_strip),
    |input, _| simplify_each_case(input, crop_board),
    |input, _| simplify_each_case(input, shorten_snake),
    |input, _| simplify_each_case(input, remove_stones),
    |input, _| simplify_each_case(input, move_snake),
    |input, _| simplify_each_case(input, sort_stones),
];

/// Lists `0..length`, then its halves, its quarters, and so on down to single indices.
fn list_halving_ranges(length: usize) -> impl Iterator<Item = Range<usize>> {
    let first_size = (length > 0).then_some(length);
    let sizes = iter::successors(first_size, |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| {
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    })
}

fn remove_range<T: Clone>(items: &[T], range: Range<usize>) -> Vec<T> {
    [&items[..range.start], &items[range.end..]].concat()
}

/// Removes each range of cases, or replaces its cases with `minimal_case`.
///
/// A failure that needs many cases seldom depends on their content. Once the cases are identical,
/// most removals give the same input, which the predicate tests only once.
fn drop_or_replace_cases<'a>(
    input: &'a [Case],
    minimal_case: &'a Case,
) -> Candidates<'a, Vec<Case>> {
    let variants = list_halving_ranges(input.len()).flat_map(move |range| {
        let mut replaced = input.to_vec();
        replaced[range.clone()].fill(minimal_case.clone());
        [remove_range(input, range), replaced]
    });
    Box::new(variants.filter(|cases| !cases.is_empty()))
}

/// Lists the variants of `input` in which `simplify` has changed exactly one case.
fn simplify_each_case<'a>(
    input: &'a [Case],
    simplify: fn(&Case) -> Candidates<Case>,
) -> Candidates<'a, Vec<Case>> {
    Box::new(input.iter().enumerate().flat_map(move |(index, case)| {
        simplify(case)
            .map(move |variant| [&input[..index], &[variant], &input[index + 1..]].concat())
    }))
}

/// Lists `case` with an empty first column, first row, or both, which takes any snake off the exit.
pub fn shift_away_from_exit(case: &Case) -> impl Iterator<Item = Case> {
    [(0, 1), (1, 0), (1, 1)].into_iter().filter_map(|(row_offset, col_offset)| {
        let shift_cell = |cell: Cell| Some(Cell::new(cell.row + row_offset, cell.col + col_offset));
        case.map_cells(case.rows() + row_offset, case.cols() + col_offset, shift_cell)
    })
}

/// Moves the snake off the exit, along its route or by enlarging the board, because the original
/// judge sees only failures with a free exit. A tiny board is not enlarged.
fn move_off_exit(case: &Case) -> Candidates<'_, Case> {
    if !case.starts_on_exit() {
        return Box::new(iter::empty());
    }
    let route = astar::route(case).unwrap_or_default();
    let moved = case.follow_route(route).filter(|moved| !moved.starts_on_exit()).take(1);
    let shifted = shift_away_from_exit(case).filter(|_| case.area() > MAX_TINY_AREA.into());
    Box::new(moved.chain(shifted))
}

/// Lists stone-free boards of one row or one column that keep only one size of `case`: its row
/// count, column count or snake length. An out-of-bounds index often depends on nothing else.
fn reduce_to_strip(case: &Case) -> Candidates<'_, Case> {
    let snake_length = case.snake().len() as u8;
    let sizes = [(case.rows(), 2), (case.cols(), 2), (snake_length + 1, snake_length)];
    Box::new(
        sizes
            .into_iter()
            .flat_map(|(strip_length, snake_length)| create_strips(strip_length, snake_length)),
    )
}

/// Lists the horizontal and then the vertical strips with a snake at the far end, facing the exit
/// and facing away from it.
fn create_strips(strip_length: u8, snake_length: u8) -> impl Iterator<Item = Case> {
    let first_col = strip_length.saturating_sub(snake_length) + 1;
    let facing_exit: Vec<Cell> = (first_col..=strip_length).map(|col| Cell::new(1, col)).collect();
    let facing_away = facing_exit.iter().rev().copied().collect();
    let horizontal =
        [facing_exit, facing_away].map(|snake| Case::new(1, strip_length, &snake, &[]).ok());
    let vertical = horizontal.each_ref().map(|strip| strip.as_ref().map(Case::to_transposed));
    horizontal.into_iter().chain(vertical).flatten()
}

/// A range of rows or columns to remove: `count` of them, from the 1-based coordinate `first`.
#[derive(Clone, Copy)]
struct Cut {
    first: u8,
    count: u8,
}

impl Cut {
    const EMPTY: Cut = Cut { first: 1, count: 0 };
    /// Longer cuts are numerous, and those that preserve a failure nearly always touch an edge.
    const MAX_INTERIOR_COUNT: u8 = 2;

    /// Lists the cuts of `count` lines worth trying on an axis of `axis_length`, farthest from the
    /// exit first.
    fn list_cuts(axis_length: u8, count: u8) -> impl Iterator<Item = Cut> {
        let max_first = (axis_length + 1).saturating_sub(count);
        (1..=max_first)
            .rev()
            .filter(move |&first| {
                count <= Cut::MAX_INTERIOR_COUNT || first == 1 || first == max_first
            })
            .map(move |first| Cut { first, count })
    }

    /// Returns the value of `coordinate` after the cut, or `None` if the cut removes it.
    fn map_coordinate(self, coordinate: u8) -> Option<u8> {
        if coordinate < self.first {
            Some(coordinate)
        } else if coordinate >= self.first + self.count {
            Some(coordinate - self.count)
        } else {
            None
        }
    }
}

/// Removes a range of rows or of columns, with the stones and the ends of the snake in that range.
fn crop_board(case: &Case) -> Candidates<'_, Case> {
    let counts = (1..case.rows().max(case.cols())).rev();
    let cuts = counts.flat_map(move |count| {
        let row_cuts = Cut::list_cuts(case.rows(), count).map(|cut| (cut, Cut::EMPTY));
        let col_cuts = Cut::list_cuts(case.cols(), count).map(|cut| (Cut::EMPTY, cut));
        row_cuts.chain(col_cuts)
    });
    Box::new(cuts.filter_map(move |(row_cut, col_cut)| {
        let map_cell = |cell: Cell| {
            Some(Cell::new(row_cut.map_coordinate(cell.row)?, col_cut.map_coordinate(cell.col)?))
        };
        case.map_cells(case.rows() - row_cut.count, case.cols() - col_cut.count, map_cell)
    }))
}

/// Keeps a prefix or a suffix of the snake.
fn shorten_snake(case: &Case) -> Candidates<'_, Case> {
    let snake = case.snake();
    let shorter_snakes =
        (2..snake.len()).flat_map(|length| [&snake[..length], &snake[snake.len() - length..]]);
    Box::new(shorter_snakes.filter_map(|shorter_snake| case.with_snake(shorter_snake)))
}

fn remove_stones(case: &Case) -> Candidates<'_, Case> {
    let ranges = list_halving_ranges(case.stones().len());
    Box::new(ranges.filter_map(|range| case.with_stones(&remove_range(case.stones(), range))))
}

fn move_snake(case: &Case) -> Candidates<'_, Case> {
    Box::new(Move::ALL.into_iter().filter_map(|direction| case.after(direction)))
}

fn sort_stones(case: &Case) -> Candidates<'_, Case> {
    let mut stones = case.stones().to_vec();
    stones.sort();
    Box::new(case.with_stones(&stones).into_iter())
}
