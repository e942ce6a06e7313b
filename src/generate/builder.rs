//! The steps that every family shares: choosing a size, generating a snake and adding stones.

use std::ops::RangeInclusive;

use super::bounds::{Bounds, SizeRange};
use super::criteria::Criteria;
use super::id::CaseId;
use super::random::Random;
use super::rejection::{WORK_BUDGET, WORK_PER_STEP};
use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, MAX_SIDE, MIN_LENGTH, Snake};

/// The sizes that a family prefers. The user's [`Bounds`] take precedence.
pub type PreferredRange = RangeInclusive<u8>;
pub const ANY_SIDE: PreferredRange = 1..=MAX_SIDE;
pub const FULL_SIDE: PreferredRange = MAX_SIDE..=MAX_SIDE;
pub const ANY_LENGTH: PreferredRange = MIN_LENGTH..=MAX_LENGTH;
pub const FULL_LENGTH: PreferredRange = MAX_LENGTH..=MAX_LENGTH;

const SMALL_BOARD_MAX_SIDE: u8 = 7;
/// How many head cells [`CaseBuilder::generate_snake_within`] tries before its fallback.
const MAX_HEAD_ATTEMPTS: usize = 16;

/// Receives the number of steps that a long search has taken since the previous call. Returning
/// `false` cancels the search.
pub type ProgressCallback<'a> = &'a dyn Fn(u64) -> bool;

/// How the body of a random snake is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnakeLayout {
    /// Each cell extends the body in a random direction.
    RandomWalk,
    /// Each cell is as close as possible to the cells before it.
    Coiled,
}

/// The state for generating one case. A family must first call one of the `choose_*size` methods,
/// which set `rows`, `cols` and `length`.
pub struct CaseBuilder<'a> {
    pub random: Random,
    pub bounds: Bounds,
    pub criteria: Criteria,
    /// What is left of [`WORK_BUDGET`] for the search for a case that meets `criteria`.
    remaining_work: u64,
    /// By how much `rows` and `cols` may exceed their lower bounds.
    max_growth: u8,
    /// The search budget of the `longest` family.
    pub steps: u64,
    pub on_progress: ProgressCallback<'a>,
    pub rows: u8,
    pub cols: u8,
    /// The length of the snake.
    pub length: u8,
}

impl<'a> CaseBuilder<'a> {
    pub fn new(id: &CaseId, on_progress: ProgressCallback<'a>) -> Self {
        // The first cases of a run are small, unless criteria may need a large board.
        let max_growth = if id.criteria.is_empty() { 3 + id.index / 2 } else { u64::MAX };
        CaseBuilder {
            random: Random::new(id.seed, id.family.name, id.index),
            bounds: id.bounds,
            criteria: id.criteria,
            remaining_work: WORK_BUDGET,
            max_growth: max_growth.min(MAX_SIDE.into()) as u8,
            steps: id.steps,
            on_progress,
            rows: 0,
            cols: 0,
            length: 0,
        }
    }

    /// Returns whether the search has work left and is not cancelled.
    pub fn may_continue(&self) -> bool {
        self.remaining_work > 0 && (self.on_progress)(0)
    }

    /// Charges the work of generating a case of an expensive family.
    pub fn charge_search_steps(&mut self) {
        self.charge_work(WORK_PER_STEP * self.steps);
    }

    pub fn charge_work(&mut self, work: u64) {
        self.remaining_work = self.remaining_work.saturating_sub(work);
    }

    /// Chooses a random size from the preferred ranges, with `rows` and `cols` capped by `max_growth`.
    pub fn choose_size(
        &mut self,
        rows: PreferredRange,
        cols: PreferredRange,
        length: PreferredRange,
    ) {
        let apply_cap = |preferred: PreferredRange, allowed: SizeRange| {
            let cap = allowed.min + self.max_growth;
            cap.min(*preferred.start())..=cap.min(*preferred.end())
        };
        let rows = apply_cap(rows, self.bounds.rows);
        let cols = apply_cap(cols, self.bounds.cols);
        self.sample_size(rows, cols, length);
    }

    /// Chooses the largest size that the bounds allow.
    pub fn choose_max_size(&mut self) {
        self.sample_size(FULL_SIDE, FULL_SIDE, FULL_LENGTH);
    }

    /// Chooses the size of `case`.
    pub fn copy_size(&mut self, case: &Case) {
        self.rows = case.rows();
        self.cols = case.cols();
        self.length = case.snake().len() as u8;
    }

    /// Chooses a size with sides of at least `min_side`. The board is usually small, because a large
    /// board is far more expensive to search and exposes few additional bugs.
    pub fn choose_typical_size(&mut self, min_side: u8, length: PreferredRange) {
        let max_side = if self.random.sample_one_in(6) { MAX_SIDE } else { SMALL_BOARD_MAX_SIDE };
        // `max_side` is relative to the lower bound, so `--rows 10..20` also gives more than 10 rows.
        let get_range = |allowed: SizeRange| min_side..=max_side + allowed.min - 1;
        self.choose_size(get_range(self.bounds.rows), get_range(self.bounds.cols), length);
    }

    /// Samples each dimension from its preferred range clamped to the bounds, then adjusts the
    /// dimensions so that the snake fits.
    fn sample_size(&mut self, rows: PreferredRange, cols: PreferredRange, length: PreferredRange) {
        let bounds = self.bounds;
        let mut sample_clamped = |preferred: PreferredRange, SizeRange { min, max }| {
            let (start, end) = preferred.into_inner();
            self.random.sample_range(start.clamp(min, max)..=end.clamp(min, max))
        };
        self.rows = sample_clamped(rows, bounds.rows);
        self.cols = sample_clamped(cols, bounds.cols);
        self.length = sample_clamped(length, bounds.length);
        while bounds.get_max_length(self.rows, self.cols) < bounds.length.min {
            let prefers_column = self.cols >= self.rows || self.rows == bounds.rows.max;
            if prefers_column && self.cols < bounds.cols.max {
                self.cols += 1;
            } else {
                self.rows += 1;
            }
        }
        self.length = self.length.min(bounds.get_max_length(self.rows, self.cols));
    }

    /// Returns the set of all cells of the board.
    pub fn get_board_cells(&self) -> CellSet {
        CellSet::from_board_size(self.rows, self.cols)
    }

    /// Returns a random cell of the board.
    pub fn choose_cell(&mut self) -> Cell {
        let row = self.random.sample_range(1..=self.rows);
        let col = self.random.sample_range(1..=self.cols);
        Cell::new(row, col)
    }

    /// Returns the cells that stay open after `stone_count` stones are put on random cells, which may
    /// repeat.
    pub fn scatter_stones(&mut self, stone_count: usize) -> CellSet {
        let mut open_cells = self.get_board_cells();
        for _ in 0..stone_count {
            open_cells.remove(self.choose_cell());
        }
        open_cells
    }

    /// Returns a random snake anywhere on the board.
    pub fn generate_snake(&mut self, layout: SnakeLayout) -> Snake {
        let board_cells = self.get_board_cells();
        // The size was chosen so that the snake fits, so this loop terminates.
        loop {
            let head = self.choose_cell();
            if let Some(snake) = self.generate_snake_at(head, &board_cells, layout) {
                return snake;
            }
        }
    }

    /// Returns a random snake on `open_cells`. If [`MAX_HEAD_ATTEMPTS`] attempts fail, the snake may
    /// be anywhere on the board.
    pub fn generate_snake_within(&mut self, open_cells: &CellSet) -> Snake {
        for _ in 0..MAX_HEAD_ATTEMPTS {
            let head = self.choose_cell();
            if let Some(snake) = self.generate_snake_at(head, open_cells, SnakeLayout::RandomWalk) {
                return snake;
            }
        }
        self.generate_snake(SnakeLayout::RandomWalk)
    }

    /// Returns a random snake on `open_cells` that starts at `head`, or `None` if none exists.
    pub fn generate_snake_at(
        &mut self,
        head: Cell,
        open_cells: &CellSet,
        layout: SnakeLayout,
    ) -> Option<Snake> {
        let mut free_cells = *open_cells;
        if self.bounds.exit_free {
            free_cells.remove(Cell::EXIT);
        }
        if !free_cells.contains(head) {
            return None;
        }
        let mut snake = Snake::new();
        self.extend_snake(&mut snake, head, &mut free_cells, layout).then_some(snake)
    }

    /// Appends `cell` to `snake`, then completes the snake on `free_cells` by backtracking. On
    /// failure, restores both and returns `false`.
    fn extend_snake(
        &mut self,
        snake: &mut Snake,
        cell: Cell,
        free_cells: &mut CellSet,
        layout: SnakeLayout,
    ) -> bool {
        snake.push(cell);
        if snake.len() == usize::from(self.length) {
            return true;
        }
        free_cells.remove(cell);
        let mut candidates = self.random.shuffle_array(cell.neighbours());
        if layout == SnakeLayout::Coiled {
            candidates = sort_by_distance(candidates, snake);
        }
        for next in candidates {
            if free_cells.contains(next) && self.extend_snake(snake, next, free_cells, layout) {
                return true;
            }
        }
        free_cells.insert(cell);
        snake.pop();
        false
    }

    /// Creates the case with a stone on every cell except `open_cells`, `snake` and the exit. The
    /// stones are listed in random order.
    pub fn build_case(&mut self, snake: &[Cell], mut open_cells: CellSet) -> Case {
        open_cells.extend(snake.iter().copied());
        open_cells.insert(Cell::EXIT);
        let mut stones = self.get_board_cells().subtract(&open_cells).to_vec();
        self.random.shuffle_slice(&mut stones);
        Case::new(self.rows, self.cols, snake, &stones).expect("the family generates a valid snake")
    }
}

/// Sorts `cells` by their total distance to the cells of `snake`, stably and without branches. A
/// library sort would take a third of the run time of the `coiled` family.
fn sort_by_distance(cells: [Cell; 4], snake: &[Cell]) -> [Cell; 4] {
    // A key is `4 * total_distance + index`, so the keys are distinct and ties keep their order.
    let mut keys = [0, 1, 2, 3];
    for &segment in snake {
        for (key, cell) in keys.iter_mut().zip(cells) {
            *key += 4 * segment.distance_to(cell);
        }
    }
    let mut sorted = cells;
    for (key, cell) in keys.into_iter().zip(cells) {
        let rank = keys.iter().filter(|&&other_key| other_key < key).count();
        sorted[rank] = cell;
    }
    sorted
}
