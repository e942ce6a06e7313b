//! Simulates a solver with a set of faults on the successive cases of one input file.

use super::fault::{Fault, Limit};
use super::model::FaultModel;
use super::rules::{Rules, UNLIMITED, wrap_into_range};
use super::search::{MAX_STATES_WITH_REVISITS, SolverMemory};
use crate::puzzle::case::{Case, Cell, CellSet, UNREACHABLE};
use crate::puzzle::format::push_answer;
use crate::puzzle::solvers::astar;
use crate::puzzle::solvers::flood::find_reachable_cells;

/// A simulated solver, with the state that it carries from one case to the next.
#[derive(Clone)]
pub struct FaultySolver {
    model: FaultModel,
    /// The number of cases read so far.
    case_count: u32,
    has_crashed: bool,
    memory: SolverMemory,
}

impl FaultySolver {
    pub fn new(model: &FaultModel) -> FaultySolver {
        FaultySolver {
            model: model.clone(),
            case_count: 0,
            has_crashed: false,
            memory: SolverMemory::default(),
        }
    }

    /// Solves `case` and appends its answer line to `output`, unless the solver has crashed.
    pub fn print_answer(&mut self, case: &Case, output: &mut Vec<u8>) {
        let Some(answer) = self.solve_next(case) else { return };
        let mut case_number = self.case_count as i32;
        for &fault in &self.model.faults {
            if let Fault::CaseCounter { min, max } = fault {
                case_number = wrap_into_range(case_number, min, max);
            }
        }
        push_answer(output, case_number.into(), answer);
        if self.model.faults.contains(&Fault::NoNewline) {
            output.pop();
        }
    }

    /// Reads `case` as the next case of the file, without solving it.
    pub fn read_case(&mut self, case: &Case) {
        self.case_count += 1;
        if !self.model.faults.contains(&Fault::StaleStones) {
            self.memory.stones = CellSet::default();
        }
        Rules::new(&self.model.faults, case).mark_stones(case, &mut self.memory.stones);
    }

    /// Reads and solves `case` as the next case of the file. Returns `None` once the solver has
    /// crashed.
    pub fn solve_next(&mut self, case: &Case) -> Option<i32> {
        if self.has_crashed {
            return None;
        }
        self.read_case(case);
        self.update_stamp();
        let FaultySolver { model, memory, .. } = self;
        let rules = Rules::new(&model.faults, case);
        let open_cells = rules.compute_board_cells(case).subtract(&memory.stones);

        let mut move_count = None;
        if rules.has_fault(Fault::BoundAsAnswer) {
            let mut cells_outside_snake = open_cells;
            for &cell in case.snake() {
                cells_outside_snake.remove(cell);
            }
            move_count = memory.search_route(&rules, case, &cells_outside_snake, model.move_order);
        }
        if move_count.is_none() {
            move_count = memory.search_route(&rules, case, &open_cells, model.move_order);
        }
        if rules.has_fault(Fault::StaleFloodFill) {
            let unmarked_cells = open_cells.subtract(&memory.flood_filled_cells);
            let reachable_cells = find_reachable_cells(case.head(), &unmarked_cells);
            memory.flood_filled_cells.extend(reachable_cells.to_vec());
            move_count =
                move_count.filter(|&count| count == 0 || reachable_cells.contains(Cell::EXIT));
        }

        if rules.has_fault(Fault::Revisits) && memory.get_state_count() > MAX_STATES_WITH_REVISITS {
            self.has_crashed = true;
            return None;
        }
        Some(self.convert_to_answer(move_count))
    }

    /// Sets the stamp for the current case, if the solver does not clear its visited set.
    fn update_stamp(&mut self) {
        let stamp = self.model.faults.iter().find_map(|fault| match *fault {
            Fault::StampModulus(modulus) => Some((self.case_count % modulus) as u8),
            Fault::StaleVisited => Some(1),
            _ => None,
        });
        if let Some(stamp) = stamp {
            self.memory.stamp_table.get_or_insert_default().current_stamp = stamp;
        }
    }

    /// Returns the number that the solver prints for the search result `move_count`.
    fn convert_to_answer(&self, move_count: Option<i32>) -> i32 {
        for &fault in &self.model.faults {
            if let Fault::StepBool(unreachable_answer) = fault {
                return move_count.map_or(unreachable_answer, |count| i32::from(count != 0));
            }
        }
        move_count.unwrap_or(UNREACHABLE)
    }
}

impl FaultModel {
    /// Returns the model's answer to a file that contains only `case`, or `None` if it crashes.
    pub fn solve(&self, case: &Case) -> Option<i32> {
        if self.faults.is_empty() {
            Some(astar::solve(case))
        } else {
            FaultySolver::new(self).solve_next(case)
        }
    }

    /// Returns whether the model's answer to `case` equals `answer`.
    pub fn predicts_answer(&self, case: &Case, answer: i32) -> bool {
        self.solve(case) == Some(answer)
    }

    /// Returns the number of states that the search of `case` stores in `limit`, which is
    /// [`Limit::Pool`] or [`Limit::Queue`].
    pub fn compute_required_capacity(&self, limit: Limit, case: &Case) -> u32 {
        let mut solver = FaultySolver::new(&self.with_fault(Fault::Limited(limit, UNLIMITED)));
        solver.solve_next(case);
        if limit == Limit::Queue {
            solver.memory.max_queue_length as u32
        } else {
            solver.memory.get_state_count() as u32
        }
    }
}
