//! The order of the batches in a complete fuzzing run.

use std::iter::empty;
use std::path::Path;
use std::sync::Arc;

use itertools::{Itertools, chain};

use super::batch::{self, Batch, BatchSource, Batches, BuildSelection, INITIAL_BATCH_COUNT, Shard};
use super::stored;
use crate::corpus::curated::{self, CuratedFile};
use crate::generate::GenerationPlan;
use crate::judge::{LimitScope, SMALL_SEARCH_MAX_STATES};
use crate::testdata::StandardData;

/// The standard file that is slowest for a solver with a high cost per case.
const MANY_CASES_FILE: &str = "many-cases";

/// The standard files that are slowest for a solver with a high cost per state.
const MANY_STATES_FILES: [&str; 2] = ["vast", "extremes"];

/// The first curated files are the sample and the minimal cases for the known mistakes.
const EARLY_CURATED_FILE_COUNT: usize = 2;

/// The first generated batches, which run three times: their small searches, their large ones, and sanitized.
type InitialBatches<'a> = std::vec::IntoIter<Result<Batch<'a>, String>>;

#[derive(Clone, Copy)]
pub struct Campaign<'a> {
    pub plan: &'a GenerationPlan,
    /// The number of new cases in all shards together.
    pub cases: u64,
    pub shard: Shard,
    /// Whether to skip the corpus, the curated cases and the standard data.
    pub fresh: bool,
    pub corpus: Option<&'a Path>,
}

impl<'a> Campaign<'a> {
    /// Returns all batches: the required ones in the judge build, the required ones in the sanitized
    /// build, which takes longest to compile, and then the remaining new cases.
    pub fn create_batches(&self) -> Batches<'a> {
        let initial_batches = self.create_initial_batches();
        let sanitized_batches = chain!(
            // An unreadable entry has been reported with the judge build's batches.
            self.create_corpus_batches().filter(Result::is_ok),
            self.create_curated_batches(&curated::ALL),
            initial_batches.clone(),
        );
        Box::new(chain!(
            self.create_judge_batches(initial_batches)
                .map_ok(|batch| Batch { builds: BuildSelection::Judge, ..batch }),
            sanitized_batches.map_ok(|batch| Batch { builds: BuildSelection::Sanitized, ..batch }),
            self.create_generated_batches().skip(INITIAL_BATCH_COUNT),
        ))
    }

    /// Returns the required batches, those that reveal a failure soonest first: small searches for wrong
    /// answers, then the standard files that are slowest, and large searches last.
    fn create_judge_batches(&self, initial_batches: InitialBatches<'a>) -> Batches<'a> {
        let (early_files, late_files) = curated::ALL.split_at(EARLY_CURATED_FILE_COUNT);
        let other_standard_files = StandardData::list_names()
            .filter(|name| *name != MANY_CASES_FILE && !MANY_STATES_FILES.contains(name));
        Box::new(chain!(
            self.create_corpus_batches(),
            self.create_curated_batches(early_files),
            initial_batches.clone().take(1).map_ok(select_small_searches),
            self.create_standard_batches([MANY_CASES_FILE].into_iter()),
            self.create_curated_batches(late_files).map_ok(select_small_searches),
            initial_batches.clone().skip(1).map_ok(select_small_searches),
            self.create_standard_batches(chain(MANY_STATES_FILES, other_standard_files)),
            self.create_curated_batches(late_files).map_ok(select_large_searches),
            initial_batches.map_ok(select_large_searches),
        ))
    }

    fn create_generated_batches(&self) -> Batches<'a> {
        batch::create_generated_batches(self.plan, self.cases, self.shard)
    }

    fn create_initial_batches(&self) -> InitialBatches<'a> {
        let batches = self.create_generated_batches().take(INITIAL_BATCH_COUNT);
        batches
            .map_ok(|batch| Batch { case_cache: Some(Arc::default()), ..batch })
            .collect_vec()
            .into_iter()
    }

    fn create_corpus_batches(&self) -> Batches<'a> {
        match self.corpus {
            Some(directory) if !self.fresh && directory.is_dir() => {
                stored::create_corpus_batches(directory, self.shard)
            }
            _ => Box::new(empty()),
        }
    }

    fn create_curated_batches(&self, files: &'static [&'static CuratedFile]) -> Batches<'a> {
        if self.fresh {
            Box::new(empty())
        } else {
            batch::create_curated_batches(files, self.shard)
        }
    }

    fn create_standard_batches(
        &self,
        names: impl Iterator<Item = &'static str> + Send + 'a,
    ) -> Batches<'a> {
        let Campaign { shard, fresh, .. } = *self;
        let data = StandardData::with_default_seed(self.plan.bounds.exit_free);
        let assigned_names = names.filter(move |name| !fresh && shard.is_assigned_file(name));
        Box::new(assigned_names.map(move |name| {
            let cases = data.generate_cases(name);
            let source = BatchSource::Stored { path: data.get_path(name), case_offset: 0, cases };
            Ok(Batch::new_required(source, LimitScope::File, BuildSelection::Judge))
        }))
    }
}

fn select_small_searches(batch: Batch) -> Batch {
    Batch { state_range: Some(0..=SMALL_SEARCH_MAX_STATES), ..batch }
}

fn select_large_searches(batch: Batch) -> Batch {
    let state_range = Some(SMALL_SEARCH_MAX_STATES + 1..=u64::MAX);
    Batch { state_range, scope: LimitScope::Case, ..batch }
}
