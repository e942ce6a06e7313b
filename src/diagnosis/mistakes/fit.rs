//! Finds the set of faults that best explains a solver's answers, and weighs the evidence for each.
//!
//! Evaluating a model on a case runs a search, so the iterators here are lazy and exit early.

use std::ops::RangeInclusive;

use itertools::{Itertools, chain};

use super::catalogue::{MISTAKES, Mistake, UNNAMED_FAULTS};
use super::fault::{Fault, Limit};
use super::model::FaultModel;
use crate::diagnosis::probe::AnsweredCase;
use crate::puzzle::format::is_longer_route;

/// Real solvers have two or three mistakes, and a model with many faults would overfit.
const MAX_FAULTS: usize = 5;
/// The minimum number of answers that support a fault, since one or two can match by chance.
const MIN_SUPPORTING_ANSWERS: usize = 3;
/// The minimum number of matched positive answers. A solver that finds almost no routes fits many
/// models, which is evidence for none of them.
const MIN_MATCHED_ROUTES: usize = 10;
/// The number of matched answers that outweigh one mismatch. A fault that changes nearly every
/// answer easily has enough supporting answers, so this ratio is required as well.
const MATCHES_PER_MISMATCH: usize = 20;
/// The number of supporting answers that outweigh one mismatch.
const SUPPORTING_ANSWERS_PER_MISMATCH: usize = 4;
/// Keys of these lengths fail mostly where two states tie, so the move order is decisive.
const LONG_KEY_CELL_COUNTS: RangeInclusive<usize> = 6..=7;

/// A model, and the solver's answers partitioned by whether the model predicts them.
pub struct ModelFit<'a> {
    pub model: FaultModel,
    mismatched: Vec<&'a AnsweredCase>,
    matched: Vec<&'a AnsweredCase>,
}

/// The solver's answers to the probes on which one fault changes the model's prediction.
pub struct FaultEvidence<'a> {
    /// The answers that the model predicts only with the fault.
    pub supporting: Vec<&'a AnsweredCase>,
    /// The number of answers that the model predicts only without the fault.
    pub contradicting_count: usize,
    /// The number of answers that match neither prediction, which indicates another fault.
    pub inconclusive_count: usize,
}

fn is_predicted(model: &FaultModel, answered: &AnsweredCase) -> bool {
    model.predicts_answer(&answered.case, answered.answer)
}

/// Returns whether the solver's answer is longer than `model` predicts. -1 counts as the longest.
fn exceeds_prediction(model: &FaultModel, answered: &AnsweredCase) -> bool {
    model.solve(&answered.case).is_some_and(|predicted| is_longer_route(answered.answer, predicted))
}

/// Returns whether one mismatch refutes `fault`, because other faults give nearly the same answers.
/// A key with an inner gap imitates a shorter key, and lost states imitate a high depth limit.
fn needs_exact_fit(fault: Fault) -> bool {
    matches!(fault, Fault::KeyCells(3..) | Fault::Limited(Limit::Depth, _))
}

/// Returns the values of `limit` that the probes can distinguish, in ascending order.
fn list_limit_values(limit: Limit) -> Vec<u32> {
    match limit {
        Limit::Depth => (1..=512).collect(),
        // A limit of one visit is equivalent to `KeyCells(1)`.
        Limit::Visits => (2..=128).collect(),
        _ => (0..=128).collect(),
    }
}

impl<'a> ModelFit<'a> {
    /// Evaluates `model` on `answers`.
    pub fn new(
        model: FaultModel,
        answers: impl IntoIterator<Item = &'a AnsweredCase>,
    ) -> ModelFit<'a> {
        // Small boards come first, so that an early exit skips the expensive searches.
        let sorted_answers = answers.into_iter().sorted_by_key(|answered| answered.case.area());
        let (matched, mismatched) =
            sorted_answers.partition(|answered| is_predicted(&model, answered));
        ModelFit { model, mismatched, matched }
    }

    /// Fits `answers` by hill climbing from `initial_model`, changing one fault at a time.
    pub fn optimize_model(initial_model: FaultModel, answers: &'a [AnsweredCase]) -> ModelFit<'a> {
        let mut fit = ModelFit::new(initial_model, answers);
        while let Some(better_model) = fit.find_better_model() {
            fit = ModelFit::new(better_model, answers);
        }
        fit
    }

    fn iter_answers(&self) -> impl Iterator<Item = &'a AnsweredCase> {
        chain(&self.mismatched, &self.matched).copied()
    }

    /// Returns the number of answers that `model` does not predict, or `None` as soon as that
    /// number reaches `bound`.
    fn count_mismatches(&self, model: &FaultModel, bound: usize) -> Option<usize> {
        let mismatches = self.iter_answers().filter(|answered| !is_predicted(model, answered));
        let mismatch_count = mismatches.take(bound).count();
        (mismatch_count < bound).then_some(mismatch_count)
    }

    /// Returns the first of `candidates` with the fewest mismatches, if it has fewer than `bound`.
    fn select_best_model(
        &self,
        candidates: impl Iterator<Item = FaultModel>,
        mut bound: usize,
    ) -> Option<FaultModel> {
        let mut best_model = None;
        for candidate in candidates {
            if let Some(mismatch_count) = self.count_mismatches(&candidate, bound) {
                best_model = Some(candidate);
                bound = mismatch_count;
            }
            if bound == 0 {
                break;
            }
        }
        best_model
    }

    /// Returns a model that has one fault fewer and no more mismatches, or else a model that has
    /// fewer mismatches. Cheap changes are tried before expensive ones.
    fn find_better_model(&self) -> Option<FaultModel> {
        let model = &self.model;
        let mismatch_count = self.mismatched.len();
        let iter_removals = || model.faults.iter().map(|&fault| model.without_fault(fault));
        let simpler_model = self.select_best_model(iter_removals(), mismatch_count + 1);
        if simpler_model.is_some() || mismatch_count == 0 {
            return simpler_model;
        }

        let additions =
            self.iter_extended_models().filter(|model| model.faults.len() <= MAX_FAULTS);
        // Under the wrong move order, a long key causes as many mismatches as it removes. So the
        // key and the move order must change in the same step.
        let long_keys = LONG_KEY_CELL_COUNTS
            .flat_map(|count| model.with_fault(Fault::KeyCells(count)).permute_move_order());
        let replacements = iter_removals().flat_map(|reduced_model| {
            ModelFit::new(reduced_model, self.iter_answers()).iter_extended_models().collect_vec()
        });
        self.select_best_model(model.permute_move_order(), mismatch_count)
            .or_else(|| self.select_best_model(additions, mismatch_count))
            .or_else(|| self.select_best_model(long_keys, mismatch_count))
            .or_else(|| self.select_best_model(replacements, mismatch_count))
    }

    /// Iterates over the models that add one fault that might explain a mismatch.
    fn iter_extended_models(&self) -> impl Iterator<Item = FaultModel> {
        let model = &self.model;
        // A search that ignores the body is expensive, and can only explain a shorter answer.
        let has_shorter_answer =
            self.mismatched.iter().any(|answered| !exceeds_prediction(model, answered));
        let is_candidate = move |fault: &Fault| {
            fault.shows_on_one_small_case() && (has_shorter_answer || !fault.ignores_body())
        };
        let named_faults = MISTAKES.iter().flat_map(|mistake| mistake.faults);
        let candidates = chain(UNNAMED_FAULTS, named_faults).copied().filter(is_candidate);
        candidates.map(move |fault| match fault {
            Fault::Limited(limit, _) => {
                model.with_fault(Fault::Limited(limit, self.find_min_consistent_limit(limit)))
            }
            _ => model.with_fault(fault),
        })
    }

    /// Returns the minimum value of `limit` that is consistent with every matched answer.
    fn find_min_consistent_limit(&self, limit: Limit) -> u32 {
        let values = list_limit_values(limit);
        let mut remaining_values = &values[..];
        // A lower `BodyTest` limit gives shorter routes, so too short an answer also bounds it.
        let shorter_answers = self.mismatched.iter().filter(|answered| {
            limit == Limit::BodyTest && !exceeds_prediction(&self.model, answered)
        });
        for answered in chain(&self.matched, shorter_answers) {
            let is_too_low = |&value: &u32| {
                let limited_model = self.model.with_fault(Fault::Limited(limit, value));
                if limit == Limit::BodyTest {
                    exceeds_prediction(&limited_model, answered)
                } else {
                    !is_predicted(&limited_model, answered)
                }
            };
            if is_too_low(&remaining_values[0]) {
                let too_low_count = remaining_values.partition_point(is_too_low);
                remaining_values =
                    &remaining_values[too_low_count.min(remaining_values.len() - 1)..];
            }
        }
        remaining_values[0]
    }

    /// Returns the values of `limit` that fit the answers as well as the model's `value` does.
    pub fn find_consistent_range(&self, limit: Limit, value: u32) -> RangeInclusive<u32> {
        let is_consistent = |&candidate: &u32| {
            let model = self.model.with_fault(Fault::Limited(limit, candidate));
            self.matched.iter().all(|answered| is_predicted(&model, answered))
        };
        let values = list_limit_values(limit);
        let value_index = values.partition_point(|&candidate| candidate < value);
        let (lower_values, upper_values) = values.split_at(value_index);
        let min_index = lower_values.partition_point(|candidate| !is_consistent(candidate));
        let min = lower_values.get(min_index).copied().unwrap_or(value);
        let max_index = upper_values.partition_point(is_consistent).saturating_sub(1);
        min..=upper_values[max_index]
    }

    /// Returns the evidence for and against `fault`, which is one of the model's faults.
    pub fn collect_evidence(&self, fault: Fault) -> FaultEvidence<'a> {
        let reduced_model = self.model.without_fault(fault);
        let mut supporting = self.matched.clone();
        supporting.retain(|answered| !is_predicted(&reduced_model, answered));
        let mut evidence =
            FaultEvidence { supporting, contradicting_count: 0, inconclusive_count: 0 };
        for answered in &self.mismatched {
            let reduced_prediction = reduced_model.solve(&answered.case);
            if reduced_prediction == Some(answered.answer) {
                evidence.contradicting_count += 1;
            } else if reduced_prediction != self.model.solve(&answered.case) {
                evidence.inconclusive_count += 1;
            }
        }
        evidence
    }

    /// Returns whether the model predicts nearly every answer.
    pub fn is_accurate(&self) -> bool {
        MATCHES_PER_MISMATCH * self.mismatched.len() <= self.matched.len()
    }

    /// Repeatedly removes the faults that lack evidence. The answers that they explained then count
    /// against the remaining faults, so that a combination of weakly supported faults cannot
    /// imitate an unknown one.
    pub fn remove_unsupported_faults(mut self) -> ModelFit<'a> {
        loop {
            let mut model = self.model.clone();
            model.faults.retain(|&fault| self.is_supported(fault));
            if model == self.model {
                return self;
            }
            self = ModelFit::new(model, self.iter_answers());
        }
    }

    /// Returns whether the evidence for `fault` outweighs the mismatches.
    fn is_supported(&self, fault: Fault) -> bool {
        let evidence = self.collect_evidence(fault);
        let reduced_model = self.model.without_fault(fault);
        // A mismatch that errs in the same direction as the supporting answers (too long or too
        // short) suggests an unknown fault, which may be the actual cause of those answers too.
        let error_directions = evidence
            .supporting
            .iter()
            .map(|answered| exceeds_prediction(&reduced_model, answered))
            .collect_vec();
        let similar_mismatches = self.mismatched.iter().filter(|answered| {
            error_directions.contains(&exceeds_prediction(&self.model, answered))
        });
        let mismatch_count = similar_mismatches.count().max(evidence.contradicting_count);
        if needs_exact_fit(fault) && mismatch_count > 0 {
            return false;
        }

        let min_supporting_count = MIN_SUPPORTING_ANSWERS
            .max(evidence.inconclusive_count)
            .max(SUPPORTING_ANSWERS_PER_MISMATCH * mismatch_count);
        let min_route_count = MIN_MATCHED_ROUTES.max(MATCHES_PER_MISMATCH * mismatch_count);
        let route_count = self.matched.iter().filter(|answered| answered.answer > 0).count();
        evidence.supporting.len() >= min_supporting_count && route_count >= min_route_count
    }

    /// Returns whether replacing `fault` with a different mistake fits the answers equally well.
    pub fn is_ambiguous(&self, fault: Fault) -> bool {
        let supporting = self.collect_evidence(fault).supporting;
        let get_name = |fault| Mistake::from_fault(fault).map(|mistake| mistake.name);
        let reduced_fit = ModelFit::new(self.model.without_fault(fault), self.iter_answers());
        reduced_fit.iter_extended_models().any(|alternative| {
            alternative.faults.last().is_some_and(|&added| get_name(added) != get_name(fault))
                && supporting.iter().all(|answered| is_predicted(&alternative, answered))
                && self.count_mismatches(&alternative, self.mismatched.len() + 1).is_some()
        })
    }
}
