//! Tests whether a solver loses the shortest route of a case, and narrows such a search with stones.

use std::slice;

use itertools::Itertools;

use super::model::FaultModel;
use crate::diagnosis::probe::{Prober, build_case_from_open_cells};
use crate::judge::count_bfs_states;
use crate::puzzle::case::Case;
use crate::puzzle::format::is_longer_route;
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::find_reachable_cells;

/// The budget of [`RouteTester::narrow_search`], in states. A run costs at least `MIN_RUN_COST`.
const NARROWING_BUDGET: u64 = 4_000_000;
const MIN_RUN_COST: u64 = 20_000;

/// Runs a solver on single cases.
pub struct RouteTester<'a> {
    pub prober: &'a Prober<'a>,
    /// The solver's other faults.
    pub model: &'a FaultModel,
}

impl RouteTester<'_> {
    pub fn run_case(&self, case: &Case) -> Option<i32> {
        self.prober.run_and_parse(slice::from_ref(case)).get_answer(0)
    }

    pub fn finds_route(&self, case: &Case) -> bool {
        self.run_case(case) == Some(astar::solve(case))
    }

    pub fn loses_route(&self, case: &Case) -> bool {
        self.run_case(case).is_some_and(|answer| self.is_lost_route(case, answer))
    }

    /// Returns whether `answer` is too long for `case`, and not because of a fault in the model.
    pub fn is_lost_route(&self, case: &Case, answer: i32) -> bool {
        let expected = astar::solve(case);
        is_longer_route(answer, expected) && self.model.predicts_answer(case, expected)
    }

    /// Adds stones to `case`, outside its shortest route, for as long as the solver still loses that
    /// route. Tries large groups of cells first, and stops when [`NARROWING_BUDGET`] is used up.
    pub fn narrow_search(&self, case: &Case) -> Case {
        let route_case = restrict_to_route(case);
        let list_side_cells = |case: &Case| {
            let reachable_cells = find_reachable_cells(case.head(), case.open_cells());
            reachable_cells.subtract(route_case.open_cells()).to_vec()
        };
        let mut narrow_case = case.clone();
        let mut side_cells = list_side_cells(case);
        let mut group_size = side_cells.len();
        let mut cost = 0;
        while group_size > 1 {
            group_size = group_size.div_ceil(2);
            let mut start = 0;
            while start < side_cells.len() && cost < NARROWING_BUDGET {
                let mut candidate = narrow_case.clone();
                for &cell in side_cells[start..].iter().take(group_size) {
                    candidate.toggle_stone(cell);
                }
                cost += count_bfs_states(&candidate).max(MIN_RUN_COST);
                if self.loses_route(&candidate) {
                    side_cells = list_side_cells(&candidate);
                    narrow_case = candidate;
                } else {
                    start += group_size;
                }
            }
        }
        narrow_case
    }
}

/// Returns `case` with a stone on every cell outside its shortest route. The board size, the snake
/// and the answer are unchanged, but the search is small.
pub fn restrict_to_route(case: &Case) -> Case {
    let route = astar::route(case).unwrap_or_default();
    let route_cells = case.head().trace_route(&route).collect_vec();
    build_case_from_open_cells(case.rows(), case.cols(), case.snake(), |cell| {
        route_cells.contains(&cell)
    })
}
