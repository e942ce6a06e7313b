//! Triage step 1: narrows a failed run down to its failing case and the cases that it needs.

use itertools::Itertools;

use super::reproducer::Reproducer;
use super::{CaseFailure, Triage};
use crate::judge::Verdict;
use crate::puzzle::case::Case;
use crate::util::log::enter_span;

/// The number of chunks that the cases of an abnormal exit are split into at each step.
const CHUNK_COUNT: usize = 4;

/// A failure on a subset of the cases of the original run.
pub struct IsolatedFailure {
    pub failure: CaseFailure,
    /// The index of the failing case in the original run.
    pub original_index: usize,
    /// Whether the failure disappeared when the original cases were rerun.
    pub is_flaky: bool,
}

impl IsolatedFailure {
    /// Wraps `original`, with all of its cases.
    fn from_original(original: &CaseFailure) -> IsolatedFailure {
        IsolatedFailure {
            failure: original.clone(),
            original_index: original.case_index,
            is_flaky: false,
        }
    }

    /// Returns `original_index` if the failing case needs no other case in its run.
    pub fn get_single_case_index(&self) -> Option<usize> {
        (self.failure.failed.cases.len() == 1).then_some(self.original_index)
    }

    /// Returns whether the sanitized build failed only once and without a sanitizer report, which
    /// is not evidence of undefined behaviour.
    pub fn is_spurious(&self) -> bool {
        self.is_flaky
            && self.failure.signature.verdict == Verdict::UndefinedBehaviour
            && self.failure.failed.execution.diagnostic.is_none()
    }
}

impl Triage<'_> {
    /// Reproduces `original` on a subset of its cases, or else keeps all of them.
    pub(super) fn isolate_failure(&self, original: &CaseFailure) -> IsolatedFailure {
        let verdict = original.signature.verdict;
        let cases = &original.failed.cases;
        let _span = enter_span!("isolate", ?verdict, case_count = cases.len());
        if self.options.verdict_only {
            return IsolatedFailure::from_original(original);
        }

        let same_verdict = Reproducer::for_verdict(self, verdict);
        let same_signature = Reproducer::for_signature(self, &original.signature);
        let subset_failure = if verdict.is_output_mismatch() {
            // Alone, the case may fail with any key, since earlier cases may have affected the key.
            let index = original.case_index;
            find_failing_subset(same_verdict, cases, &[vec![index]]).or_else(|| {
                find_failing_subset(same_signature, cases, &list_prefix_subsets(cases, index))
            })
        } else {
            find_failing_chunk(same_verdict, cases)
        };

        let mut isolated = match subset_failure {
            Some(isolated) => isolated,
            // A time or memory failure is rerun in the confirmation step instead.
            None if !verdict.is_resource_limit() && same_signature.is_refuted_by(cases) => {
                return IsolatedFailure {
                    is_flaky: true,
                    ..IsolatedFailure::from_original(original)
                };
            }
            None => IsolatedFailure::from_original(original),
        };
        self.add_crash_location(&mut isolated.failure);
        isolated
    }
}

/// Returns the failure on the first failing subset. Each of `subsets` lists indices into `cases`.
fn find_failing_subset(
    reproducer: Reproducer,
    cases: &[Case],
    subsets: &[Vec<usize>],
) -> Option<IsolatedFailure> {
    let select_cases =
        |indices: &Vec<usize>| indices.iter().map(|&index| cases[index].clone()).collect();
    let inputs = subsets.iter().map(select_cases).collect();
    let (subset_index, failure) = reproducer.find_first_failure(inputs)?;
    let original_index = subsets[subset_index][failure.case_index];
    Some(IsolatedFailure { failure, original_index, is_flaky: false })
}

/// Lists growing subsets of the indices `0..=case_index`: the last two cases that leave the exit
/// free, all such cases, and then all cases. Each subset has at least two indices.
fn list_prefix_subsets(cases: &[Case], case_index: usize) -> Vec<Vec<usize>> {
    let exit_free = (0..=case_index).filter(|&index| !cases[index].starts_on_exit()).collect_vec();
    let last_pair = exit_free[exit_free.len().saturating_sub(2)..].to_vec();
    let whole_prefix = (0..=case_index).collect();
    let subsets = [last_pair, exit_free, whole_prefix];
    subsets.into_iter().filter(|indices| indices.len() > 1).dedup().collect()
}

/// Narrows an abnormal exit down by splitting `cases` into chunks for as long as one chunk fails.
fn find_failing_chunk(reproducer: Reproducer, cases: &[Case]) -> Option<IsolatedFailure> {
    if cases.len() <= 1 {
        return None;
    }
    // Many bugs show on any case, so the first case is tried alone.
    if let Some(isolated) = find_failing_subset(reproducer, cases, &[vec![0]]) {
        return Some(isolated);
    }
    let mut smallest = None;
    let mut indices = (0..cases.len()).collect_vec();
    while indices.len() > 1 {
        let chunk_size = indices.len().div_ceil(CHUNK_COUNT);
        let chunks = indices.chunks(chunk_size).map(Vec::from).collect_vec();
        let Some(isolated) = find_failing_subset(reproducer, cases, &chunks) else { break };
        // An abnormal exit is attributed to the last case of its chunk.
        let end = isolated.original_index + 1;
        indices = (end - isolated.failure.failed.cases.len()..end).collect();
        smallest = Some(isolated);
    }
    smallest
}
