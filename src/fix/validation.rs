//! Runs a patched program, built as the user would build it, on cases that the search never saw.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use itertools::{Itertools, chain};

use super::RepairContext;
use super::edit::TextEdit;
use crate::executor::Executor;
use crate::fuzz::batch::{
    Batch, BatchSource, BuildSelection, create_generated_batches, create_single_batch,
};
use crate::fuzz::campaign::Campaign;
use crate::fuzz::{self, Batches, Event, FuzzOptions, FuzzOutcome, FuzzSummary, Shard, TimeBudget};
use crate::generate::{INITIAL_PHASE_LENGTH, generate_variations};
use crate::judge::{LimitScope, count_bfs_states};
use crate::puzzle::case::Case;
use crate::toolchain::BuildProfile;
use crate::util::cancellation::CancellationToken;
use crate::util::log::enter_span;

/// The default number of new cases.
const NEW_CASE_COUNT: u64 = 600;
/// The most variations of one failed input, and the most states that they may have together.
const VARIATION_COUNT: u64 = 200;
const MAX_VARIATION_STATE_COUNT: u64 = 1_000_000;
/// A distrusted patch gets this many times the new cases and variations.
const DISTRUST_FACTOR: u64 = 10;
const MAX_EFFORT: u64 = 50;
/// A name is not worth a longer delay of the search.
const MAX_DIAGNOSIS_TIME: Duration = Duration::from_secs(1);

/// Returns the factor for the cases of a distrusted patch. It grows with `failed_validation_count`, the
/// number of earlier patches that only made a failure rare, since the search is then finding holes.
pub fn compute_effort(failed_validation_count: usize) -> u64 {
    (DISTRUST_FACTOR * (1 + failed_validation_count as u64)).min(MAX_EFFORT)
}

/// A default run of `fuzz` on the unmodified program, which ends with `failed_input` if there is one.
pub fn fuzz_original(
    context: &RepairContext,
    failed_input: Option<Vec<Case>>,
) -> Result<FuzzSummary> {
    let plan = &context.create_next_plan();
    let cases = context.options.case_count.unwrap_or(u64::MAX);
    let corpus = Some(context.options.corpus.as_path());
    let campaign = Campaign {
        plan,
        cases: if failed_input.is_some() { NEW_CASE_COUNT } else { cases },
        shard: Shard::WHOLE,
        fresh: false,
        corpus,
    };
    let failed_batch =
        failed_input.map(|cases| Ok(create_batch("a quick test", cases, LimitScope::Sequence)));
    let batches = Box::new(campaign.create_batches().chain(failed_batch));
    run_until_finding(context, context.program, batches, &context.options.fuzz)
}

/// Returns the name of the known mistake for which the unmodified program fails `cases`, if a short
/// diagnosis finds one.
pub fn name_cause(context: &RepairContext, cases: Vec<Case>) -> Option<&'static str> {
    let deadline = Instant::now() + MAX_DIAGNOSIS_TIME;
    let cancellation =
        CancellationToken(&|| context.interruption.is_cancelled() || Instant::now() > deadline);
    let batches =
        create_single_batch(Ok(create_batch("a quick test", cases, LimitScope::Sequence)));
    let summary = fuzz::run_batches(
        &[context.program],
        batches,
        &context.options.fuzz,
        cancellation,
        &mut |_| {},
    );
    summary.findings.first()?.cause()
}

/// Runs the program with `edits` on variations of `failed_inputs`, on all stored cases and on new ones.
/// `effort` multiplies the variations and the new cases. It passed unless the summary has a finding.
pub fn validate_patch(
    context: &RepairContext,
    edits: &[TextEdit],
    failed_inputs: &[Vec<Case>],
    effort: u64,
) -> Result<FuzzSummary> {
    let _span = enter_span!("validation", ?edits);
    let options = context.options;
    let profile =
        if options.build.sanitize { BuildProfile::Sanitized } else { BuildProfile::Judge };
    let program = context.executor.build_patch(edits, profile, context.interruption)?;

    let case_count = options.case_count.unwrap_or(NEW_CASE_COUNT).saturating_mul(effort);
    // Each plan starts with its strongest families, so many short runs beat one long run.
    let plan = context.create_next_plan();
    let run_length = INITIAL_PHASE_LENGTH.max(case_count / 1000);
    let more_runs = (run_length..case_count)
        .step_by(run_length as usize)
        .map(|start| (context.create_next_plan(), run_length.min(case_count - start)))
        .collect_vec();
    let corpus = Some(options.corpus.as_path());
    let campaign = Campaign {
        plan: &plan,
        cases: case_count.min(run_length),
        shard: Shard::WHOLE,
        fresh: false,
        corpus,
    };

    let create_round = |round| {
        failed_inputs.iter().map(move |cases| Ok(create_variation_batch(cases, plan.seed, round)))
    };
    let batches = chain!(
        create_round(0),
        campaign.create_batches(),
        (1..effort).flat_map(create_round),
        more_runs.iter().flat_map(|(plan, count)| create_generated_batches(
            plan,
            *count,
            Shard::WHOLE
        )),
    );
    let fuzz_options = FuzzOptions { budget: TimeBudget::Unlimited, ..options.fuzz };
    run_until_finding(context, &*program, Box::new(batches), &fuzz_options)
}

/// Returns a batch with variations of `cases`, up to a total number of states.
fn create_variation_batch(cases: &[Case], seed: u64, round: u64) -> Batch<'static> {
    let indices = round * VARIATION_COUNT..(round + 1) * VARIATION_COUNT;
    let variations = generate_variations(cases, seed, indices);
    let mut state_count = 0;
    let is_within_budget = |case: &Case| {
        state_count += count_bfs_states(case);
        state_count <= MAX_VARIATION_STATE_COUNT
    };
    create_batch(
        "the variations of a failed input",
        variations.take_while(is_within_budget).collect(),
        LimitScope::Case,
    )
}

fn create_batch(name: &str, cases: Vec<Case>, scope: LimitScope) -> Batch<'static> {
    let source = BatchSource::Stored { path: name.into(), case_offset: 0, cases };
    Batch::new_required(source, scope, BuildSelection::Judge)
}

fn run_until_finding(
    context: &RepairContext,
    program: &dyn Executor,
    batches: Batches,
    options: &FuzzOptions,
) -> Result<FuzzSummary> {
    // After a minor finding, `fuzz` would search on for a more severe one. Here each gets its turn.
    let has_finding = AtomicBool::new(false);
    let cancellation =
        CancellationToken(&|| context.interruption.is_cancelled() || has_finding.load(Relaxed));
    let mut record_event =
        |event: Event| _ = has_finding.fetch_or(matches!(event, Event::Found(_)), Relaxed);
    let summary = fuzz::run_batches(&[program], batches, options, cancellation, &mut record_event);
    if let FuzzOutcome::Undecided(reason) = summary.outcome() {
        bail!(reason);
    }
    Ok(summary)
}
