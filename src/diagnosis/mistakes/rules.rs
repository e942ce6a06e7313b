//! Derives the puzzle rules that a solver with a set of faults applies to one case.

use super::fault::{Fault, Limit};
use super::visited_set::SlotFunction;
use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, MAX_SIDE, Move};
use crate::puzzle::solvers::shape::{Links, body_covers, truncate_links};

/// The value of a [`Limit`] that no fault sets. It also fits an `i32`.
pub const UNLIMITED: u32 = i32::MAX as u32;

/// The effects of `faults` on one case, precomputed for the search loop.
pub struct Rules<'a> {
    faults: &'a [Fault],
    /// The number of snake cells that the solver reads from the input.
    pub snake_length: usize,
    /// The number of snake cells in a state, which may include the cell that the tail vacated.
    stored_cell_count: usize,
    /// The number of snake cells in a key of the visited set.
    pub key_cell_count: usize,
    pub slot_function: SlotFunction,
    /// The number of states that each level of the search keeps.
    pub level_width: usize,
    /// The number of snake cells that the collision test covers in the initial state.
    blocking_cell_count: usize,
    /// The link of [`Fault::ExtraSegment`], shifted to its position behind the tail.
    extra_link: Links,
    constant_last_link: Option<Move>,
    reverses_direction: bool,
    /// The minimum and maximum of the move counter, if it wraps around.
    step_counter_range: Option<(i32, i32)>,
    /// Indexed by [`Limit`].
    limits: [u32; Limit::Queue as usize + 1],
}

/// Wraps `value` into `min..=max`, as integer overflow does.
pub fn wrap_into_range(value: i32, min: i32, max: i32) -> i32 {
    (value - min).rem_euclid(max - min + 1) + min
}

impl<'a> Rules<'a> {
    pub fn new(faults: &'a [Fault], case: &Case) -> Rules<'a> {
        let has_fault = |fault| faults.contains(&fault);
        let max_length = usize::from(MAX_LENGTH) - usize::from(has_fault(Fault::SmallBodyArray));
        let snake_length = case.snake().len().min(max_length);
        let stored_cell_count = snake_length + usize::from(has_fault(Fault::VacatedCellBlocks));
        let mut rules = Rules {
            faults,
            snake_length,
            stored_cell_count,
            key_cell_count: stored_cell_count,
            slot_function: SlotFunction::Injective,
            level_width: usize::MAX,
            blocking_cell_count: snake_length - usize::from(has_fault(Fault::TailFree)),
            extra_link: 0,
            constant_last_link: None,
            reverses_direction: !has_fault(Fault::DirectionNotReversed),
            step_counter_range: None,
            limits: [UNLIMITED; _],
        };
        for &fault in faults {
            match fault {
                Fault::ExtraSegment(direction) => {
                    rules.extra_link = (direction as Links) << (2 * (snake_length - 1));
                    rules.blocking_cell_count += 1;
                }
                Fault::ConstantLastLink(direction) => rules.constant_last_link = Some(direction),
                Fault::KeyCells(count) => rules.key_cell_count = count.min(stored_cell_count),
                Fault::KeyModulo(table_size) => {
                    let link_bits = 2 * (stored_cell_count as u32 - 1);
                    rules.slot_function =
                        SlotFunction::Modulo { table_size, cols: case.cols(), link_bits };
                }
                Fault::KeyHash(bits) => rules.slot_function = SlotFunction::Hash { bits },
                Fault::LevelWidth(width) => rules.level_width = width as usize,
                Fault::StepCounter { min, max } => rules.step_counter_range = Some((min, max)),
                Fault::BodyTestLimitedByLength(factor) => {
                    rules.set_limit(Limit::BodyTest, factor * snake_length as u32);
                }
                Fault::DepthLimitedByArea => rules.set_limit(Limit::Depth, case.area()),
                Fault::Limited(limit, value) => rules.set_limit(limit, value),
                _ => {}
            }
        }
        rules
    }

    fn set_limit(&mut self, limit: Limit, value: u32) {
        self.limits[limit as usize] = value;
    }

    pub fn get_limit(&self, limit: Limit) -> u32 {
        self.limits[limit as usize]
    }

    pub fn has_fault(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    /// Returns whether [`Fault::depends_on_every_state`] holds for any fault.
    pub fn depends_on_every_state(&self) -> bool {
        self.faults.iter().any(|fault| fault.depends_on_every_state())
    }

    /// Returns whether `slot_function` is the only difference from a correct solver.
    pub fn has_only_shared_slots(&self) -> bool {
        matches!(self.faults, [Fault::KeyModulo(_) | Fault::KeyHash(_)])
    }

    /// Returns the value of the solver's move counter after `move_count` moves.
    pub fn wrap_move_count(&self, move_count: i32) -> i32 {
        match self.step_counter_range {
            Some((min, max)) => wrap_into_range(move_count, min, max),
            None => move_count,
        }
    }

    /// Returns whether the solver detects a body collision at `target` for the snake given by
    /// `head` and `links`, after `move_count` moves.
    #[inline]
    pub fn collides_with_body(
        &self,
        head: Cell,
        links: Links,
        move_count: i32,
        target: Cell,
    ) -> bool {
        let vacated_cell_count =
            if move_count > 0 { self.stored_cell_count - self.snake_length } else { 0 };
        let cell_count = self.blocking_cell_count + vacated_cell_count;
        self.wrap_move_count(move_count) < self.get_limit(Limit::BodyTest) as i32
            && body_covers(head, links | self.extra_link, cell_count, target)
    }

    /// Returns the links that the solver stores after a snake with `links` moves in `direction`.
    #[inline]
    pub fn advance_links(&self, links: Links, direction: Move) -> Links {
        let first_link = if self.reverses_direction { direction.opposite() } else { direction };
        let links = links << 2 | first_link as Links;
        match self.constant_last_link {
            Some(last_link) => {
                let intact_cell_count = self.stored_cell_count - 1;
                let last_link_shift = 2 * (intact_cell_count - 1);
                truncate_links(links, intact_cell_count) | (last_link as Links) << last_link_shift
            }
            None => truncate_links(links, self.stored_cell_count),
        }
    }

    /// Returns the cells that the solver treats as being on the board of `case`.
    pub fn compute_board_cells(&self, case: &Case) -> CellSet {
        let mut rows = case.rows();
        let mut cols = case.cols();
        if self.has_fault(Fault::SwappedSizes) {
            std::mem::swap(&mut rows, &mut cols);
        }
        let max_side = MAX_SIDE - u8::from(self.has_fault(Fault::SmallBoardArray));
        let adjust_size = |size: u8, side| {
            size.min(max_side) + u8::from(self.has_fault(Fault::EdgeUnchecked(side)))
                - u8::from(self.has_fault(Fault::EdgeExcluded(side)))
        };
        let mut board =
            CellSet::from_board_size(adjust_size(rows, Move::Down), adjust_size(cols, Move::Right));
        // Rows and columns are numbered from 1, so these faults add row 0 and column 0.
        if self.has_fault(Fault::EdgeUnchecked(Move::Up)) {
            board.0[0] = board.0[1];
        }
        if self.has_fault(Fault::EdgeUnchecked(Move::Left)) {
            for row_bits in &mut board.0 {
                *row_bits |= *row_bits >> 1;
            }
        }
        board
    }

    /// Adds to `stones` the cells that the solver treats as stones in `case`.
    pub fn mark_stones(&self, case: &Case, stones: &mut CellSet) {
        if self.has_fault(Fault::SwappedStones) {
            stones.extend(case.stones().iter().map(|stone| stone.to_transposed()));
        } else {
            stones.extend(case.stones().iter().copied());
        }
        if self.has_fault(Fault::BodyAsStones) {
            stones.extend(case.snake()[..self.snake_length].iter().copied());
        }
    }
}
