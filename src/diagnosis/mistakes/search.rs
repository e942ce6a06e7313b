//! Simulates a typical contestant's breadth-first search, with any set of faults enabled.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Fault, Limit};
use super::rules::Rules;
use super::visited_set::{StampTable, VisitedSet};
use crate::judge::count_bfs_states;
use crate::puzzle::case::{Case, Cell, CellSet, MAX_SIDE, Move, UNREACHABLE};
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::DistanceField;
use crate::puzzle::solvers::shape::{Links, encode_links, truncate_links};

/// The number of states at which a solver with [`Fault::Revisits`] is assumed to crash. It is
/// roughly the capacity that a correct solver needs.
pub const MAX_STATES_WITH_REVISITS: usize = 500_000;

/// A smaller search takes less time than `SlotFunction::find_shared_slots` can save.
const MIN_STATES_TO_AVOID_SHARED_SLOTS: u64 = 400_000;

/// The data that a simulated solver keeps between cases, and the statistics of its last search.
#[derive(Clone, Default)]
pub struct SolverMemory {
    pub stones: CellSet,
    /// The cells that earlier flood fills reached, for [`Fault::StaleFloodFill`].
    pub flood_filled_cells: CellSet,
    /// `None` if the solver clears its visited set between cases.
    pub stamp_table: Option<StampTable>,
    /// Caches `SlotFunction::find_shared_slots` by the row count, column count and snake length.
    shared_slots: FxHashMap<(u8, u8, usize), Arc<FxHashSet<usize>>>,
    /// Every state of the last search, in order. The queue is a suffix of this list.
    states: Vec<State>,
    /// The maximum length of the queue during the last search.
    pub max_queue_length: usize,
}

#[derive(Clone, Copy)]
struct State {
    head: Cell,
    links: Links,
    move_count: i32,
    /// The head's distance from the exit around the stones, or 0 without a [`PruningBound`].
    exit_distance: u16,
}

/// Prunes the states that cannot reach the exit within `max_moves`, even if the body is ignored.
/// Such states reach each cell later than the others, so pruning does not change a fault's effect.
#[derive(Clone, Copy)]
struct PruningBound<'a> {
    distances: &'a DistanceField,
    max_moves: i32,
    /// The states in these slots are pruned too. No collision can cut a route without them.
    shared_slots: Option<&'a FxHashSet<usize>>,
}

impl SolverMemory {
    /// Returns the number of states that the last search generated.
    pub fn get_state_count(&self) -> usize {
        self.states.len()
    }

    /// Searches `open_cells` for a route under `rules`. Returns the value of the solver's move
    /// counter at the exit, or `None` if the solver does not find the exit.
    pub fn search_route(
        &mut self,
        rules: &Rules,
        case: &Case,
        open_cells: &CellSet,
        move_order: [Move; 4],
    ) -> Option<i32> {
        let shared_slots = self.get_shared_slots(rules, case);
        // The distance field covers only the cells that are open in `case`.
        let can_prune = (!rules.depends_on_every_state() || shared_slots.is_some())
            && open_cells.subtract(case.open_cells()).len() == 0;
        if can_prune {
            // Most faults change few answers, and few states lie on a route of the expected length,
            // so a pruned search is usually sufficient and much faster.
            let distances = DistanceField::from_case(case)?;
            let expected = astar::solve(case);
            let bound = PruningBound {
                distances: &distances,
                max_moves: expected,
                shared_slots: shared_slots.as_deref(),
            };
            if expected != UNREACHABLE
                && let Some(answer) = self.run_bfs(Some(bound), rules, case, open_cells, move_order)
            {
                return Some(answer);
            }
        }
        self.run_bfs(None, rules, case, open_cells, move_order)
    }

    /// Returns the slots that a pruned search of `case` must avoid, if such a search is worthwhile.
    fn get_shared_slots(&mut self, rules: &Rules, case: &Case) -> Option<Arc<FxHashSet<usize>>> {
        if !rules.has_only_shared_slots()
            || count_bfs_states(case) < MIN_STATES_TO_AVOID_SHARED_SLOTS
        {
            return None;
        }
        let entry = self.shared_slots.entry((case.rows(), case.cols(), rules.snake_length));
        Some(Arc::clone(
            entry.or_insert_with(|| rules.slot_function.find_shared_slots(case).into()),
        ))
    }

    fn run_bfs(
        &mut self,
        bound: Option<PruningBound>,
        rules: &Rules,
        case: &Case,
        open_cells: &CellSet,
        move_order: [Move; 4],
    ) -> Option<i32> {
        let takes_shortcut = rules.has_fault(Fault::Shortcut);
        let revisits_states = rules.has_fault(Fault::Revisits);
        let exit_before_body = rules.has_fault(Fault::ExitBeforeBody);
        let exit_before_visited =
            rules.has_fault(Fault::StartUntested { exit_before_visited: true });
        let skips_start_test = exit_before_visited
            || rules.has_fault(Fault::StartUntested { exit_before_visited: false });
        let directions = move_order.map(|direction| {
            (!rules.has_fault(Fault::MissingMove(direction))).then_some(direction)
        });
        let max_states = if revisits_states {
            MAX_STATES_WITH_REVISITS
        } else {
            rules.get_limit(Limit::Pool) as usize
        };
        let max_distance = case.head().distance_to(Cell::EXIT) + rules.get_limit(Limit::Distance);
        let mut visit_counts = [0; Cell::INDEX_COUNT];

        let start = State {
            head: case.head(),
            links: encode_links(&case.snake()[..rules.snake_length]),
            move_count: 0,
            exit_distance: bound.map_or(0, |bound| bound.distances.head_distance),
        };
        self.max_queue_length = 0;
        self.states = Vec::with_capacity(200);
        if start.head == Cell::EXIT && !skips_start_test {
            return Some(0);
        }
        let mut visited = VisitedSet::new(rules.slot_function, self.stamp_table.as_mut());
        let mut mark_visited = |state: State| {
            visited.insert_state(state.head, truncate_links(state.links, rules.key_cell_count))
        };
        mark_visited(start);
        self.states.push(start);

        let mut front_index = 0;
        let mut level_end = 1;
        while let Some(&State { head, links, move_count, exit_distance }) =
            self.states.get(front_index)
        {
            front_index += 1;
            self.max_queue_length = self.max_queue_length.max(self.states.len() - front_index);
            if self.states.len() > max_states
                || self.max_queue_length > rules.get_limit(Limit::Queue) as usize
                || rules.wrap_move_count(move_count) >= rules.get_limit(Limit::Depth) as i32
            {
                return None;
            }
            if takes_shortcut && is_exit_rectangle_clear(head, &self.stones) {
                return Some(
                    rules.wrap_move_count(move_count) + head.distance_to(Cell::EXIT) as i32,
                );
            }
            for direction in directions.into_iter().flatten() {
                let next_head = head.step(direction);
                if next_head == Cell::EXIT && exit_before_body {
                    return Some(rules.wrap_move_count(move_count + 1));
                }
                let next_distance =
                    bound.map_or(0, |bound| bound.distances.step_to(next_head, exit_distance).1);
                if next_head.row.max(next_head.col) > MAX_SIDE + 1
                    || !open_cells.contains(next_head)
                    || next_head.distance_to(Cell::EXIT) > max_distance
                    || bound.is_some_and(|bound| {
                        move_count + i32::from(next_distance) >= bound.max_moves
                    })
                    || visit_counts[next_head.index()] >= rules.get_limit(Limit::Visits)
                    || rules.collides_with_body(head, links, move_count, next_head)
                {
                    continue;
                }
                let successor = State {
                    head: next_head,
                    links: rules.advance_links(links, direction),
                    move_count: move_count + 1,
                    exit_distance: next_distance,
                };
                if let Some(PruningBound { shared_slots: Some(slots), .. }) = bound
                    && slots.contains(&rules.slot_function.compute_slot(next_head, successor.links))
                {
                    continue;
                }
                let is_new = revisits_states || mark_visited(successor);
                if next_head == Cell::EXIT && (is_new || exit_before_visited) {
                    return Some(rules.wrap_move_count(move_count + 1));
                }
                if is_new {
                    visit_counts[next_head.index()] += 1;
                    self.states.push(successor);
                }
            }
            if front_index == level_end {
                truncate_level(&mut self.states, front_index, rules.level_width);
                level_end = self.states.len();
            }
        }
        None
    }
}

/// Keeps the `width` states nearest to the exit in the level `states[level_start..]`.
fn truncate_level(states: &mut Vec<State>, level_start: usize, width: usize) {
    let level = &mut states[level_start..];
    if level.len() > width {
        level.select_nth_unstable_by_key(width, |state| state.head.distance_to(Cell::EXIT));
        states.truncate(level_start + width);
    }
}

/// Returns whether the rectangle between `head` and the exit contains none of `stones`.
fn is_exit_rectangle_clear(head: Cell, stones: &CellSet) -> bool {
    let rectangle = CellSet::from_board_size(head.row, head.col);
    rectangle.subtract(stones) == rectangle
}
