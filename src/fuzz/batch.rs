//! Batches, the units of work of a fuzzing run, and their division among shards.

use std::hash::BuildHasher;
use std::iter::StepBy;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::corpus::curated::CuratedFile;
use crate::generate::{CaseId, ExhaustiveCases, GenerationPlan, MAX_BATCH_SIZE};
use crate::judge::{LimitScope, MAX_STANDARD_FILE_CASES, count_bfs_states};
use crate::puzzle::case::Case;
use crate::triage::CaseOrigin;
use crate::util::cancellation::CancellationToken;

/// The number of generated batches that a pass requires.
pub(super) const INITIAL_BATCH_COUNT: usize = 2;

/// The first batch is small, for an early result. The second is as large as a standard file, and the
/// later ones double in size until the cost of starting a process is negligible.
const FIRST_BATCH_SIZE: u64 = 32;

/// One of `count` disjoint parts of a run.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Zero-based.
    pub index: u64,
    pub count: u64,
}

/// The indices of the cases of one batch.
type CaseIndices = StepBy<Range<u64>>;

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Returns how many of `total_count` cases this shard runs.
    pub fn count_assigned_cases(self, total_count: u64) -> u64 {
        total_count.saturating_sub(self.index).div_ceil(self.count)
    }

    /// Returns whether this shard runs the file called `name`. Files are assigned by name and not by
    /// index, because other shards may add to the corpus concurrently.
    pub fn is_assigned_file(self, name: &str) -> bool {
        rustc_hash::FxBuildHasher.hash_one(name) % self.count == self.index
    }

    /// Splits this shard's indices below `total_count` into batches of at most `max_batch_size`.
    fn split_indices(
        self,
        total_count: u64,
        max_batch_size: u64,
    ) -> impl Iterator<Item = CaseIndices> {
        let later_sizes = std::iter::successors(Some(MAX_STANDARD_FILE_CASES as u64), |size| {
            Some(size.saturating_mul(2))
        });
        let mut next_start = self.index;
        std::iter::once(FIRST_BATCH_SIZE).chain(later_sizes).map_while(move |size| {
            let start = next_start;
            let end = start.saturating_add(size.min(max_batch_size) * self.count).min(total_count);
            next_start = end;
            (start < end).then(|| (start..end).step_by(self.count as usize))
        })
    }
}

/// Where the cases of a batch come from.
#[derive(Clone)]
pub enum BatchSource<'a> {
    Generated(&'a GenerationPlan, CaseIndices),
    Exhaustive(&'a ExhaustiveCases, CaseIndices),
    Single(CaseId),
    Stored {
        path: PathBuf,
        /// The number of cases in the file before `cases`.
        case_offset: usize,
        cases: Vec<Case>,
    },
    Curated(&'static CuratedFile),
    /// The origin and the shrunk input of a finding.
    Shrunk(CaseOrigin, Vec<Case>),
}

impl BatchSource<'_> {
    /// Generates or copies the cases. Returns `None` if `cancellation` interrupts the generator.
    pub fn load_cases(&self, cancellation: CancellationToken) -> Option<Vec<Case>> {
        match self {
            BatchSource::Generated(plan, indices) => {
                let ids = indices.clone().map(|index| plan.get_case_id(index));
                ids.map(|id| generate_case(id, cancellation)).collect()
            }
            BatchSource::Exhaustive(all_cases, indices) => {
                Some(indices.clone().map(|index| all_cases.get_case(index)).collect())
            }
            BatchSource::Single(id) => Some(vec![generate_case(*id, cancellation)?]),
            BatchSource::Stored { cases, .. } | BatchSource::Shrunk(_, cases) => {
                Some(cases.clone())
            }
            BatchSource::Curated(file) => Some(file.cases()),
        }
    }

    /// Returns the origin of the case at `batch_index`.
    pub(super) fn get_origin(&self, batch_index: usize) -> CaseOrigin {
        let get_index = |indices: &CaseIndices| {
            indices.clone().nth(batch_index).expect("batch_index is within the batch")
        };
        match self {
            BatchSource::Generated(plan, indices) => {
                CaseOrigin::Generated(plan.get_case_id(get_index(indices)))
            }
            BatchSource::Exhaustive(_, indices) => CaseOrigin::Exhaustive(get_index(indices) + 1),
            BatchSource::Single(id) => CaseOrigin::Generated(*id),
            BatchSource::Stored { path, case_offset, .. } => {
                CaseOrigin::Stored(path.clone(), case_offset + batch_index + 1)
            }
            BatchSource::Curated(file) => CaseOrigin::Curated(file.name, batch_index + 1),
            BatchSource::Shrunk(origin, _) => origin.clone(),
        }
    }

    /// Returns a short description for the debug log.
    pub(super) fn get_label(&self) -> String {
        match self {
            BatchSource::Generated(_, indices) | BatchSource::Exhaustive(_, indices) => {
                format!("{} new cases", indices.clone().count())
            }
            BatchSource::Single(id) => id.to_string(),
            BatchSource::Stored { path, .. } => path.display().to_string(),
            BatchSource::Curated(file) => format!("curated file {}", file.name),
            BatchSource::Shrunk(..) => "shrunk input".into(),
        }
    }

    /// Returns whether the cases are generated or enumerated, rather than stored.
    pub(super) fn is_new(&self) -> bool {
        matches!(
            self,
            BatchSource::Generated(..) | BatchSource::Exhaustive(..) | BatchSource::Single(_)
        )
    }
}

fn generate_case(id: CaseId, cancellation: CancellationToken) -> Option<Case> {
    let case = id.generate_with_progress(&|_| !cancellation.is_cancelled());
    // This is checked after generation: a cancelled search returns a valid case, but not that of `id`.
    let may_be_incomplete = id.is_expensive() && cancellation.is_cancelled();
    (!may_be_incomplete).then_some(case)
}

/// The builds of the solver that run a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildSelection {
    Judge,
    Sanitized,
    Both,
    /// The judge build runs all cases, and the sanitized build a small sample.
    Sampled,
}

#[derive(Clone)]
pub struct Batch<'a> {
    pub source: BatchSource<'a>,
    pub scope: LimitScope,
    pub builds: BuildSelection,
    /// Whether the run is undecided unless this batch completes.
    pub is_required: bool,
    /// If set, only the cases whose BFS state count is in this range run.
    pub state_range: Option<RangeInclusive<u64>>,
    /// If set, the clones of this batch generate its cases only once.
    pub case_cache: Option<Arc<OnceLock<Vec<Case>>>>,
}

impl<'a> Batch<'a> {
    pub fn new_required(
        source: BatchSource<'a>,
        scope: LimitScope,
        builds: BuildSelection,
    ) -> Batch<'a> {
        Batch { source, scope, builds, is_required: true, state_range: None, case_cache: None }
    }

    /// Like [`BatchSource::load_cases`], through the cache.
    pub(super) fn load_cases(&self, cancellation: CancellationToken) -> Option<Vec<Case>> {
        let Some(cache) = &self.case_cache else { return self.source.load_cases(cancellation) };
        if cache.get().is_none() {
            _ = cache.set(self.source.load_cases(cancellation)?);
        }
        cache.get().cloned()
    }

    pub(super) fn includes_case(&self, case: &Case) -> bool {
        // A search that fails to meet the criteria returns the closest case.
        let is_miss = matches!(self.source, BatchSource::Generated(plan, _) if !plan.criteria.accepts_case(case));
        !is_miss
            && self.state_range.as_ref().is_none_or(|range| range.contains(&count_bfs_states(case)))
    }
}

/// A lazy sequence of batches. An error says why an input file cannot be used; the run reports it and
/// continues.
pub type Batches<'a> = Box<dyn Iterator<Item = Result<Batch<'a>, String>> + Send + 'a>;

pub fn create_single_batch(batch: Result<Batch, String>) -> Batches {
    Box::new(std::iter::once(batch))
}

/// Returns the batches that `shard` runs of the first `total_count` cases of `plan`.
pub fn create_generated_batches(
    plan: &GenerationPlan,
    total_count: u64,
    shard: Shard,
) -> Batches<'_> {
    let batch_indices = shard.split_indices(total_count, plan.get_max_batch_size());
    Box::new((1..).zip(batch_indices).map(|(batch_number, indices)| {
        // The last initial batch is never split, so that even a slow solver gets one run with enough
        // cases to overflow an 8-bit counter.
        let is_last_initial = batch_number == INITIAL_BATCH_COUNT;
        Ok(Batch {
            source: BatchSource::Generated(plan, indices),
            scope: if is_last_initial { LimitScope::Sequence } else { LimitScope::Case },
            builds: BuildSelection::Sampled,
            is_required: batch_number <= INITIAL_BATCH_COUNT,
            state_range: None,
            case_cache: None,
        })
    }))
}

/// Returns the batches that `shard` runs of `all_cases`.
pub fn create_exhaustive_batches(all_cases: &ExhaustiveCases, shard: Shard) -> Batches<'_> {
    Box::new(shard.split_indices(all_cases.case_count, MAX_BATCH_SIZE).map(|indices| {
        let source = BatchSource::Exhaustive(all_cases, indices);
        Ok(Batch::new_required(source, LimitScope::Case, BuildSelection::Sampled))
    }))
}

/// Returns a batch for each of `files` that is assigned to `shard`.
pub fn create_curated_batches<'a>(
    files: &'static [&'static CuratedFile],
    shard: Shard,
) -> Batches<'a> {
    let assigned_files = files.iter().filter(move |file| shard.is_assigned_file(file.name));
    Box::new(assigned_files.map(|file| {
        Ok(Batch::new_required(BatchSource::Curated(file), LimitScope::Case, BuildSelection::Both))
    }))
}
