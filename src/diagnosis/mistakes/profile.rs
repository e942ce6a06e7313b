//! Stores the diagnosis of one solver, and attributes each failure to one of its mistakes.

use std::sync::OnceLock;

use itertools::{Itertools, chain};

use super::detected::DetectedMistake;
use super::fault::{Fault, Limit};
use super::faulty_solver::FaultySolver;
use super::model::FaultModel;
use super::rules::wrap_into_range;
use crate::executor::SourceLocation;
use crate::judge::{FailedRun, Verdict};
use crate::puzzle::case::{Case, Move, UNREACHABLE};
use crate::puzzle::format::{PrintedAnswer, is_longer_route, parse_aligned_answers};
use crate::puzzle::solvers::astar;

/// A class of moves that a solver never makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingMoves {
    LastRow,
    LastColumn,
    Direction(Move),
}

/// The result of probing one solver. It is independent of any particular finding.
#[derive(Default)]
pub struct SolverProfile {
    /// The detected mistakes. Those that need the snake on the exit come last.
    pub detected: Vec<DetectedMistake>,
    /// Predicts the answer to one small case. It may contain faults that are not in `detected`.
    pub(super) model: FaultModel,
    /// Whether the answers to the probes depend on the order of the probes.
    pub(super) is_order_dependent: bool,
    /// The probes that the solver answered correctly.
    pub(in crate::diagnosis) passed_probes: Vec<Case>,
    /// The probes that the solver answered incorrectly.
    pub failed_probes: Vec<Case>,
    /// The location of the undefined behaviour that a sanitizer reports on `passed_probes`.
    pub(in crate::diagnosis) harmless_location: OnceLock<Option<SourceLocation>>,
}

impl SolverProfile {
    /// Returns, for each case of `failed_run`, the mistake that explains its failure, if any.
    pub fn find_causes(&self, failed_run: &FailedRun) -> Vec<Option<&DetectedMistake>> {
        let cases = &failed_run.cases;
        if self.detected.is_empty() {
            return vec![None; cases.len()];
        }
        let printed_answers = parse_aligned_answers(&failed_run.execution.stdout, cases.len());
        let mut stale_stones_solver = FaultySolver::new(&self.model.with_fault(Fault::StaleStones));
        let mut causes = Vec::new();
        for (index, printed) in printed_answers.into_iter().enumerate() {
            let case = &cases[index];
            causes.push(if printed.answer == astar::solve(case) {
                self.find_format_cause(index, printed, failed_run.verdict)
            } else {
                self.find_answer_cause(index, case, printed.answer, &stale_stones_solver)
            });
            stale_stones_solver.read_case(case);
        }
        // A crash discards buffered output, so any unanswered case may have caused it.
        let crash_cause = cases[causes.len()..]
            .iter()
            .find_map(|case| self.find_capacity_cause(case, |detected| detected.fault));
        causes.resize(cases.len(), crash_cause);
        causes
    }

    /// Returns the mistake that would make the solver fail on `case` in isolation, if any. The
    /// failure must occur for every possible value of the measured limits.
    pub fn predict_mistake(&self, case: &Case) -> Option<&DetectedMistake> {
        if self.detected.is_empty() {
            return None;
        }
        let capacity_cause =
            self.find_capacity_cause(case, DetectedMistake::get_fault_with_max_limit);
        if capacity_cause.is_some() {
            return capacity_cause;
        }
        let answer = self.model.solve(case)?;
        if answer == astar::solve(case) {
            return None;
        }
        let max_limit_model = self.build_max_limit_model();
        if max_limit_model != self.model && !max_limit_model.predicts_answer(case, answer) {
            return None;
        }
        self.attribute_answer(&self.model, case, answer)
    }

    /// Returns the class of moves whose absence causes the incorrect `answer` to `case`, if any.
    pub fn find_missing_moves(&self, case: &Case, answer: i32) -> Option<MissingMoves> {
        self.model.faults.iter().find_map(|&fault| {
            let missing_moves = match fault {
                Fault::EdgeExcluded(Move::Down) => MissingMoves::LastRow,
                Fault::EdgeExcluded(Move::Right) => MissingMoves::LastColumn,
                Fault::MissingMove(direction) => MissingMoves::Direction(direction),
                _ => return None,
            };
            let is_necessary = self.model.predicts_answer(case, answer)
                && !self.model.without_fault(fault).predicts_answer(case, answer);
            is_necessary.then_some(missing_moves)
        })
    }

    /// Returns whether one case is known to affect the answers to later cases.
    pub fn carries_state(&self) -> bool {
        self.is_order_dependent
            || self.find_detected(|fault| matches!(fault, Fault::StampModulus(_))).is_some()
    }

    fn find_detected(&self, predicate: impl Fn(Fault) -> bool) -> Option<&DetectedMistake> {
        self.detected.iter().find(|detected| predicate(detected.fault))
    }

    /// Returns `self.model` with each measured limit at its maximum possible value.
    fn build_max_limit_model(&self) -> FaultModel {
        let mut model = self.model.clone();
        for fault in &mut model.faults {
            if let Some(detected) = self.find_detected(|other| other == *fault) {
                *fault = detected.get_fault_with_max_limit();
            }
        }
        model
    }

    /// Returns the mistake that explains a format error in `printed`, whose answer is correct.
    fn find_format_cause(
        &self,
        case_index: usize,
        printed: PrintedAnswer,
        verdict: Verdict,
    ) -> Option<&DetectedMistake> {
        let case_number = case_index as i32 + 1;
        self.find_detected(|fault| match fault {
            Fault::NoNewline => printed.is_joined && verdict == Verdict::Presentation,
            Fault::CaseCounter { min, max } => {
                let wrapped_number = wrap_into_range(case_number, min, max);
                case_number > max && printed.case_number == i64::from(wrapped_number)
            }
            _ => false,
        })
    }

    /// Returns the mistake that explains the incorrect `answer` to `case`. `stale_stones_solver`
    /// has read the `case_index` preceding cases and has kept their stones.
    fn find_answer_cause(
        &self,
        case_index: usize,
        case: &Case,
        answer: i32,
        stale_stones_solver: &FaultySolver,
    ) -> Option<&DetectedMistake> {
        let isolated_answer = self.model.solve(case)?;
        if isolated_answer == answer {
            return self.attribute_answer(&self.model, case, answer);
        }
        let stale_stones = self.find_detected(|fault| fault == Fault::StaleStones);
        let stale_stones_answer =
            stale_stones.and_then(|_| stale_stones_solver.clone().solve_next(case));
        if stale_stones_answer == Some(answer) {
            return stale_stones;
        }
        // Which stale entries a case encounters depends on how the solver encodes its states, and
        // which stale stones on how much of the board it clears. So a longer answer is accepted
        // here even though the simulation does not reproduce it.
        if case_index > 0 && is_longer_route(answer, isolated_answer) {
            let stale_visited = self.find_detected(|fault| match fault {
                Fault::StampModulus(modulus) => case_index + 1 >= modulus as usize,
                _ => matches!(fault, Fault::StaleVisited | Fault::StaleFloodFill),
            });
            if stale_visited.is_some() {
                return stale_visited;
            }
            if stale_stones.is_some() && stale_stones_answer != Some(isolated_answer) {
                return stale_stones;
            }
        }
        self.find_capacity_cause(case, |detected| detected.fault)
            .or_else(|| self.find_cause_in_model_variants(case, answer))
            .or_else(|| self.find_exclusive_depth_limit(case, answer))
    }

    /// Returns a detected [`Fault::DepthLimitedByArea`] if `answer` misses a route of exactly that
    /// length. A solver may test the limit before the exit, and shrinking ends on such a case.
    fn find_exclusive_depth_limit(&self, case: &Case, answer: i32) -> Option<&DetectedMistake> {
        let is_at_limit = answer == UNREACHABLE && astar::solve(case) == case.area() as i32;
        self.find_detected(|fault| is_at_limit && fault == Fault::DepthLimitedByArea)
    }

    /// Attributes `answer` using the variants of the model that the probes did not rule out: the
    /// maximum limits, other move orders, and each fault in isolation.
    fn find_cause_in_model_variants(&self, case: &Case, answer: i32) -> Option<&DetectedMistake> {
        let model = &self.model;
        let single_fault_models = model.faults.iter().map(|&fault| model.with_only_fault(fault));
        let mut variants =
            chain!([self.build_max_limit_model()], model.permute_move_order(), single_fault_models);
        let matching_variant =
            variants.find(|variant| variant != model && variant.predicts_answer(case, answer))?;
        self.attribute_answer(&matching_variant, case, answer)
    }

    /// Returns the detected mistake that causes `model` to give the incorrect `answer` to `case`.
    ///
    /// A fault that is sufficient for `answer` is preferred. Otherwise the result is a fault that
    /// is necessary for `answer`, preferably one that also fails `case` in isolation.
    fn attribute_answer(
        &self,
        model: &FaultModel,
        case: &Case,
        answer: i32,
    ) -> Option<&DetectedMistake> {
        let find_model_fault = |detected: &DetectedMistake| {
            let forms = [detected.fault, detected.get_fault_with_max_limit()];
            model.faults.iter().copied().find(|fault| forms.contains(fault))
        };
        let candidates = self
            .detected
            .iter()
            .filter_map(|detected| Some((detected, find_model_fault(detected)?)))
            .collect_vec();
        for &(detected, fault) in &candidates {
            if model.faults.len() == 1 || model.with_only_fault(fault).predicts_answer(case, answer)
            {
                return Some(detected);
            }
        }
        let is_necessary = |fault| !model.without_fault(fault).predicts_answer(case, answer);
        let passes_in_isolation =
            |fault| model.with_only_fault(fault).predicts_answer(case, astar::solve(case));
        candidates
            .into_iter()
            .filter(|&(_, fault)| is_necessary(fault))
            .min_by_key(|&(_, fault)| passes_in_isolation(fault))
            .map(|(detected, _)| detected)
    }

    /// Returns the detected mistake by which the search of `case` exceeds the solver's capacity.
    /// `get_fault` selects the minimum or the maximum possible value of that capacity.
    fn find_capacity_cause(
        &self,
        case: &Case,
        get_fault: fn(&DetectedMistake) -> Fault,
    ) -> Option<&DetectedMistake> {
        self.detected.iter().find(|detected| match get_fault(detected) {
            Fault::Revisits => self.model.with_fault(Fault::Revisits).solve(case).is_none(),
            Fault::Limited(limit @ (Limit::Pool | Limit::Queue), capacity) => {
                self.model.compute_required_capacity(limit, case) > capacity
            }
            _ => false,
        })
    }
}
