//! Selects advice on the usual causes of a failure.
//!
//! No run has confirmed these causes, so a report keeps them separate from the clues.

use std::time::Duration;

use crate::diagnosis::Clue;
use crate::executor::{ExitKind, MIB};
use crate::judge::{SMALL_SEARCH_MAX_STATES, Verdict};
use crate::triage::{Finding, ShrinkStatus};

/// Ten times what an interpreter spends on a state. If the time limit allows this much for each state,
/// the state count does not explain a timeout.
const MAX_TIME_PER_STATE: Duration = Duration::from_micros(100);
/// Several times the size of a state that is stored as a list of pairs in a tree. If the memory limit
/// allows this much for each state, the state count does not explain exceeding it.
const MAX_BYTES_PER_STATE: u64 = 2048;

const JAVA_REVISITS: &str = "Mark each state when it joins the queue, not when it leaves. A HashSet finds \
    a state again only if its class defines both equals and hashCode, which an array does not.";
const FLAKY: &str = "Usual causes: an unset variable, an index out of bounds, or use of the clock.";
const NONZERO_EXIT_CODE: &str = "A judge takes any status but 0 for a crash, so return 0.";
const IDLE_MEMORY: &str = "Usual causes: a table that is too large (a bool for each state takes under \
    7 MiB), or a runtime that needs a higher --memory-limit.";
const STALE_STATE: &str = "Usual cause: a table that is not wholly cleared for each case.";
const ANSWER_COUNT: &str =
    "Usual cause: a case is not read whole, or the line 0 0 0 does not end the input.";
const NO_OUTPUT: &str = "Usual cause: it uses files, and not standard input and output.";
const TOO_MANY_STATES: &str = "Pack a state into one int (the head, and 2 bits for each further cell), \
    and mark it in a plain array, not in a set, a map or a list. If it does that already, visit fewer \
    states: search with A*, and take the distance to the exit round the stones as the estimate.";
const SINGLE_CASE_TIMEOUT: &str =
    "Usual causes: a loop that never ends, or a slow lookup of the visited states.";
const MULTI_CASE_TIMEOUT: &str = "Usual causes: a large table that is made or cleared for each case, \
    or something that one case leaves to the next.";
const SINGLE_CASE_MEMORY: &str = "Usual causes: a table that is too large (a bool for each state takes \
    under 7 MiB), or a loop or recursion that never ends.";
const MULTI_CASE_MEMORY: &str = "Usual causes: memory that each case takes and never frees, or visited \
    marks that stop working after many cases.";

/// Returns the advice for `finding`: that of its known mistake, or else the usual causes of its symptoms.
pub fn select_advice(finding: &Finding) -> Option<&'static str> {
    let Finding { explanation, failed, .. } = finding;
    if let Some(cause) = &explanation.cause {
        let is_java_lookup =
            cause.mistake.name == "states-revisited" && finding.solver.ends_with(".java");
        return Some(if is_java_lookup { JAVA_REVISITS } else { cause.mistake.advice });
    }
    // A source location or a compiler warning is more specific than any usual cause.
    if finding.location().is_some() || !explanation.warnings.is_empty() {
        return None;
    }
    if finding.shrink_status == ShrinkStatus::Flaky {
        return Some(FLAKY);
    }
    let is_output_correct =
        Verdict::from_output(&failed.execution.stdout, &failed.expected).is_none();
    if is_output_correct && matches!(failed.execution.exit_kind, ExitKind::ExitCode(_)) {
        return Some(NONZERO_EXIT_CODE);
    }
    explanation.clues.iter().find_map(|clue| select_clue_advice(finding, clue))
}

/// Returns whether `finding` shows only that the solver's search is too slow or too large.
pub fn needs_better_search(finding: &Finding) -> bool {
    finding.is_inefficiency()
        && (finding.verdict() == Verdict::TimeLimit
            || select_advice(finding) == Some(TOO_MANY_STATES))
}

fn select_clue_advice(finding: &Finding, clue: &Clue) -> Option<&'static str> {
    match *clue {
        Clue::IdleMemory(bytes) if bytes + MIB > finding.limits.memory => Some(IDLE_MEMORY),
        Clue::StateCount(state_count) if finding.failed.verdict == Verdict::TimeLimit => {
            Some(select_timeout_advice(finding, state_count))
        }
        Clue::StateCount(state_count) => Some(select_memory_advice(finding, state_count)),
        Clue::StaleState { .. } => Some(STALE_STATE),
        Clue::AnswerCount(_) => Some(ANSWER_COUNT),
        Clue::NoOutput => Some(NO_OUTPUT),
        _ => None,
    }
}

/// `state_count` is the number of BFS states in all cases of `finding` together.
fn select_timeout_advice(finding: &Finding, state_count: u64) -> &'static str {
    let case_count = finding.failed.cases.len() as u64;
    let time_per_state = finding.limits.time.div_f64(state_count.max(1) as f64);
    if time_per_state < MAX_TIME_PER_STATE && state_count > SMALL_SEARCH_MAX_STATES * case_count {
        TOO_MANY_STATES
    } else if case_count == 1 {
        SINGLE_CASE_TIMEOUT
    } else {
        MULTI_CASE_TIMEOUT
    }
}

/// `state_count` is the number of BFS states in the largest case of `finding`.
fn select_memory_advice(finding: &Finding, state_count: u64) -> &'static str {
    let bytes_per_state = finding.limits.memory / state_count.max(1);
    if bytes_per_state < MAX_BYTES_PER_STATE {
        TOO_MANY_STATES
    } else if finding.failed.cases.len() == 1 {
        SINGLE_CASE_MEMORY
    } else {
        MULTI_CASE_MEMORY
    }
}
