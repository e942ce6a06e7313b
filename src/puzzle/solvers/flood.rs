//! Flood fill: reachability and distances around the stones, ignoring the snake's body.

use super::bitboard::{Bitboard, MAX_WORD_COUNT, call_with_min_word_count};
use crate::puzzle::case::{Case, Cell, CellSet};

/// The distance from each reachable cell to the exit, compressed to one bit per cell.
///
/// The distance of a neighbour of a cell at distance `d` is `d - 1` or `d + 1`. These differ by 2,
/// so they differ in bit 1, the *phase bit*. A caller that starts at `head_distance` and moves one
/// cell at a time can therefore recover every distance from the phase bits alone.
pub struct DistanceField {
    /// The distance from the head's initial cell to the exit.
    pub head_distance: u16,
    /// The cells for which `distance & 2 != 0`.
    phase_bits: CellSet,
}

impl DistanceField {
    /// Returns `None` if stones separate the head from the exit.
    #[inline]
    pub fn from_case(case: &Case) -> Option<DistanceField> {
        call_with_min_word_count!(case.rows(), case.cols(), compute_distances(case))
    }

    /// Returns whether the open `neighbour` of a cell at `distance` is nearer to the exit than that
    /// cell.
    pub fn is_nearer(&self, neighbour: Cell, distance: u16) -> bool {
        self.phase_bits.contains(neighbour) == (distance.wrapping_sub(1) & 2 != 0)
    }

    /// Returns [`DistanceField::is_nearer`] and the distance of `neighbour`.
    #[inline(always)]
    pub fn step_to(&self, neighbour: Cell, distance: u16) -> (bool, u16) {
        let is_nearer = self.is_nearer(neighbour, distance);
        (is_nearer, distance + 1 - 2 * u16::from(is_nearer))
    }
}

fn compute_distances<const N: usize>(case: &Case) -> Option<DistanceField> {
    let head = Bitboard::<N>::from_cell(case.head());
    let mut frontier = Bitboard::from_cell(Cell::EXIT);
    let mut unvisited = Bitboard::from_set(case.open_cells()) ^ frontier;
    let mut phase_bits = Bitboard::EMPTY;
    let mut head_distance = 0;
    while !frontier.is_empty() {
        // The phase bit has a period of four steps.
        for step in 1..=4 {
            head_distance += u16::from(!(unvisited & head).is_empty());
            frontier = frontier.get_neighbours() & unvisited;
            unvisited = unvisited ^ frontier;
            if step & 2 != 0 {
                phase_bits = phase_bits | frontier;
            }
        }
    }
    let is_head_reached = (unvisited & head).is_empty();
    is_head_reached.then(|| DistanceField { head_distance, phase_bits: phase_bits.to_set() })
}

/// Returns the cells of `open_cells` that are reachable from `start` in one or more steps.
pub fn find_reachable_cells(start: Cell, open_cells: &CellSet) -> CellSet {
    let open_cells = Bitboard::<MAX_WORD_COUNT>::from_set(open_cells);
    let mut frontier = Bitboard::from_cell(start);
    let mut unvisited = open_cells;
    while !frontier.is_empty() {
        frontier = frontier.get_neighbours() & unvisited;
        unvisited = unvisited ^ frontier;
    }
    (open_cells ^ unvisited).to_set()
}
