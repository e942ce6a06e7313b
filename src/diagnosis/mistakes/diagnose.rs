//! Runs the probes and experiments that detect a solver's known mistakes.

use std::ptr;

use itertools::Either::{Left, Right};
use itertools::Itertools;

use super::catalogue::Mistake;
use super::detected::{DetectedMistake, MistakeEvidence};
use super::fault::{Fault, Limit};
use super::fit::ModelFit;
use super::model::FaultModel;
use super::profile::SolverProfile;
use super::route_tester::restrict_to_route;
use super::{capacity, long_file, stale_state};
use crate::corpus::curated;
use crate::diagnosis::probe::{AnsweredCase, Prober};
use crate::puzzle::case::Case;
use crate::puzzle::solvers::astar;
use crate::util::log::{enter_span, log_event};

/// Every fault that shows on one small case changes an answer within this prefix of the probes.
pub(super) const SCREENING_PROBE_COUNT: usize = 12;
/// This prefix of the probes distinguishes all faults. The rest matter only if the solver also has
/// an unknown fault, and do not justify a process each.
const CORE_PROBE_COUNT: usize = 147;

/// Two rounds of eight probes narrow a range of 81 depth limits to one value, and the curated
/// probes leave no range that wide.
const DEPTH_ROUND_COUNT: usize = 2;
const DEPTH_PROBES_PER_ROUND: usize = 8;

/// Probes the solver, and returns a profile with every known mistake that was detected.
pub fn diagnose_solver(prober: &Prober) -> SolverProfile {
    let _span = enter_span!("diagnose_solver");
    // This runs first, since a solver that hangs leaves no time for later experiments.
    let revisits = capacity::detect_revisits(prober);

    let probes = curated::PROBES.get_allowed_cases(prober.exit_free);
    let first_result = prober.run_and_parse(&probes);
    let answers = prober.retry_unanswered(&probes, &first_result);
    let order_dependent_cases = stale_state::find_order_dependent_cases(prober, &answers);
    let is_order_dependent = !order_dependent_cases.is_empty();
    let FitResult { mut detected, model, is_accurate } = if is_order_dependent {
        let isolated_answers = rerun_isolated(prober, &probes, &answers);
        fit_model(isolated_answers, |cases| prober.run_isolated(cases))
    } else {
        fit_model(answers.clone(), |cases| prober.run_batched(cases))
    };
    detected.extend(stale_state::detect_mistakes(prober, &model, &order_dependent_cases));

    if !answers.is_empty() {
        detected.extend(long_file::detect_mistakes(prober));
        // Otherwise another fault may enlarge the search until it overflows a sufficient capacity.
        if revisits.is_none() && is_accurate && !first_result.is_resource_limit() {
            detected.extend(capacity::measure_capacity(prober, &model));
        }
    }
    detected.extend(revisits);
    // `MISTAKES` is one slice, so sorting by address gives the catalogue's order.
    detected.sort_by_key(|&DetectedMistake { mistake, .. }| {
        (mistake.needs_snake_on_exit(), ptr::from_ref(mistake))
    });
    log_event!(
        mistakes = ?detected.iter().map(|detected| detected.mistake.name).collect_vec(),
        is_order_dependent,
        "detected mistakes"
    );

    let (passed_probes, failed_probes) = answers.into_iter().partition_map(|answered| {
        if answered.is_correct() { Left(answered.case) } else { Right(answered.case) }
    });
    SolverProfile {
        detected,
        model,
        is_order_dependent,
        passed_probes,
        failed_probes,
        ..SolverProfile::default()
    }
}

/// Reruns the core `probes` that have an answer in `batched_answers`, each in a separate process.
/// That is expensive, so it stops after the screening probes if all of those pass.
fn rerun_isolated(
    prober: &Prober,
    probes: &[Case],
    batched_answers: &[AnsweredCase],
) -> Vec<AnsweredCase> {
    let rerun_answered = |cases: &[Case]| {
        let mut cases = cases.to_vec();
        cases.retain(|case| batched_answers.iter().any(|answered| answered.case == *case));
        prober.run_isolated(&cases)
    };
    let mut answers = rerun_answered(&probes[..SCREENING_PROBE_COUNT]);
    if !answers.iter().all(AnsweredCase::is_correct) {
        answers.extend(rerun_answered(&probes[SCREENING_PROBE_COUNT..CORE_PROBE_COUNT]));
    }
    answers
}

/// The model that best fits a solver's answers, and the mistakes that those answers demonstrate.
struct FitResult {
    detected: Vec<DetectedMistake>,
    model: FaultModel,
    /// See [`ModelFit::is_accurate`].
    is_accurate: bool,
}

/// Fits a model to `answers`. If the model has a depth limit, calls `run_probes` to measure it.
fn fit_model(
    mut answers: Vec<AnsweredCase>,
    run_probes: impl Fn(&[Case]) -> Vec<AnsweredCase>,
) -> FitResult {
    let mut model = ModelFit::optimize_model(FaultModel::default(), &answers).model;
    for _ in 0..DEPTH_ROUND_COUNT {
        let probes =
            build_depth_probes(&ModelFit::new(model.clone(), &answers)).unwrap_or_default();
        if probes.is_empty() {
            break;
        }
        answers.extend(run_probes(&probes));
        model = ModelFit::optimize_model(model, &answers).model;
    }
    let controls = build_route_controls(&ModelFit::new(model.clone(), &answers));
    if !controls.is_empty() {
        // A control repeats a probe, so only a contradiction is new evidence.
        answers.extend(run_probes(&controls).into_iter().filter(AnsweredCase::is_correct));
    }

    let fit = ModelFit::new(model, &answers).remove_unsupported_faults();
    let mut detected = Vec::new();
    for &fault in &fit.model.faults {
        if Mistake::from_fault(fault).is_some() && !fit.is_ambiguous(fault) {
            detected.push(build_detected_mistake(&fit, fault));
        }
    }
    FitResult { detected, is_accurate: fit.is_accurate(), model: fit.model }
}

/// Builds cases whose answers are evenly spaced over the possible values of the model's depth
/// limit, if it has one. Each is a probe that exceeds the limit, advanced along its route.
fn build_depth_probes(fit: &ModelFit) -> Option<Vec<Case>> {
    let depth_limit = fit.model.faults.iter().find_map(|&fault| match fault {
        Fault::Limited(Limit::Depth, value) => Some(value),
        _ => None,
    })?;
    let range = fit.find_consistent_range(Limit::Depth, depth_limit);
    let supporting = fit.collect_evidence(Fault::Limited(Limit::Depth, depth_limit)).supporting;
    let (case, route) = supporting
        .into_iter()
        .filter_map(|answered| Some((&answered.case, astar::route(&answered.case)?)))
        .min_by_key(|(_, route)| route.len())?;

    let route_length = route.len();
    let mut candidates = Vec::new();
    for (move_count, advanced_case) in case.follow_route(route).enumerate().skip(1) {
        let remaining_moves = (route_length - move_count) as u32;
        if *range.start() < remaining_moves && remaining_moves <= *range.end() {
            candidates.push(advanced_case);
        }
    }
    let stride = candidates.len() / (DEPTH_PROBES_PER_ROUND + 1) + 1;
    Some(candidates.into_iter().skip(stride - 1).step_by(stride).collect())
}

/// Restricts each probe that supports a limit on the depth or the distance to its shortest route,
/// and transposes it. Such a limit fails these cases too. A solver that loses states also fails the
/// longest routes most often, but passes some of these.
fn build_route_controls(fit: &ModelFit) -> Vec<Case> {
    let limits_route = |fault: &&Fault| {
        matches!(
            fault,
            Fault::DepthLimitedByArea | Fault::Limited(Limit::Depth | Limit::Distance, _)
        )
    };
    let faults = fit.model.faults.iter().filter(limits_route);
    let supporting = faults.flat_map(|&fault| fit.collect_evidence(fault).supporting);
    supporting.map(|answered| restrict_to_route(&answered.case).to_transposed()).collect()
}

fn build_detected_mistake(fit: &ModelFit, fault: Fault) -> DetectedMistake {
    let evidence = fit.collect_evidence(fault);
    let matching_count = evidence.supporting.len();
    let relevant_count =
        matching_count + evidence.contradicting_count + evidence.inconclusive_count;
    let detected =
        DetectedMistake::new(fault, MistakeEvidence::Probes { matching_count, relevant_count });
    match fault {
        Fault::Limited(limit, value) => {
            detected.with_measured_limit(limit, fit.find_consistent_range(limit, value))
        }
        _ => detected,
    }
}
