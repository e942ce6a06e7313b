//! Program repair: searches for a few edits that make an incorrect solver correct, and validates them.

mod cost;
mod edit;
mod executor;
mod failure;
mod hints;
mod mutation;
mod overfitting;
mod patch_runner;
mod schema;
mod screening;
mod search;
mod suite;
mod syntax;
mod test_pool;
#[cfg(test)]
mod tests;
mod text;
mod validation;
mod version;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;

pub use self::edit::TextEdit;
use self::executor::{PatchExecutor, SourceExecutor};
use self::failure::{Failure, Symptoms};
use self::mutation::{Category, list_mutations};
use self::search::RepairSearch;
use self::suite::Test;
use self::syntax::{Code, SyntaxTree};
use self::test_pool::TestPool;
pub use self::text::{ChangedLines, SourceText};
use self::validation::{fuzz_original, name_cause};
use crate::executor::Executor;
use crate::fuzz::{FuzzOptions, FuzzSummary, Shard, stored};
use crate::generate::GenerationPlan;

use crate::toolchain::{BuildOptions, BuildProfile, Language, Program, SourceFile};

use crate::util::cancellation::CancellationToken;
use crate::util::parallel::{get_core_count, join_tasks};

/// Judges accept no longer source.
const MAX_SOURCE_LENGTH: u64 = 64 << 10;

/// The search needs a failing input that runs quickly, but not the smallest one.
const SHRINK_TIME: Duration = Duration::from_secs(3);

pub struct RepairOptions {
    pub build: BuildOptions,
    /// For the fuzzing runs that find a failure and validate a patch.
    pub fuzz: FuzzOptions,
    pub plan: GenerationPlan,
    /// The number of new cases in a validation, or `None` for the default.
    pub case_count: Option<u64>,
    /// The directory of stored findings, which a patch must pass too.
    pub corpus: PathBuf,
    /// No edit is tried after it, but a validation that has started is finished.
    pub deadline: Instant,
}

pub enum RepairEvent<'a> {
    Searching {
        tried_count: usize,
    },
    /// `edits` have passed the screening tests.
    Validating {
        edits: &'a [TextEdit],
    },
    ValidationFailed,
}

struct RepairContext<'a> {
    /// The user's file, as `fuzz` builds it.
    program: &'a dyn Executor,
    executor: &'a dyn PatchExecutor,
    code: &'a Code<'a>,
    options: &'a RepairOptions,
    interruption: CancellationToken<'a>,
    on_event: &'a (dyn Fn(RepairEvent) + Sync),
    used_seed_count: AtomicU64,
}

impl RepairContext<'_> {
    fn should_stop(&self) -> bool {
        self.interruption.is_cancelled() || Instant::now() > self.options.deadline
    }

    /// Returns the generation plan with the next unused seed.
    fn create_next_plan(&self) -> GenerationPlan {
        let seed = self.options.plan.seed.wrapping_add(self.used_seed_count.fetch_add(1, Relaxed));
        GenerationPlan { seed, ..self.options.plan.clone() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RepairOutcome {
    Passed,
    #[serde(rename = "mended")]
    Repaired,
    Improved,
    #[serde(rename = "not-mended")]
    NotRepaired,
    #[default]
    Undecided,
}

/// Why a search ended without a repair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SearchEnd {
    #[default]
    Interrupted,
    TimedOut,
    Exhausted,
    /// An unmodified copy of the source does not compile. Holds the compiler's output.
    CopyDoesNotCompile(String),
    /// An unmodified copy fails a case that the user's file passes.
    CopyBehavesDifferently,
    /// An unmodified copy passes the input that the user's file failed.
    NotReproduced,
}

/// One mutation of a patch, and the failure that it repairs.
#[derive(Clone)]
pub struct Step {
    pub edits: Vec<TextEdit>,
    pub symptoms: Symptoms,
    /// The name of the known mistake behind the failure.
    pub cause: Option<&'static str>,
    category: Category,
    /// Whether its failure shows on many small cases.
    is_common: bool,
}

pub fn collect_edits(steps: &[Step]) -> Vec<TextEdit> {
    steps.iter().flat_map(|step| step.edits.clone()).collect()
}

#[derive(Default)]
pub struct RepairResult {
    pub outcome: RepairOutcome,
    pub steps: Vec<Step>,
    /// Of the validation with those steps made.
    pub summary: FuzzSummary,
    pub tried_count: usize,
    pub search_end: SearchEnd,
    /// Why undefined behaviour may have been missed.
    pub sanitizer_error: Option<String>,
}

/// Reads the source at `path`, after checking that it can be repaired.
pub fn read_source(path: &Path, encoding: Option<&'static Encoding>) -> Result<SourceText> {
    let name = path.display();
    ensure!(path.is_file(), "there is no file {name}");
    detect_language(path)?;
    ensure!(path.metadata()?.len() <= MAX_SOURCE_LENGTH, "{name} is longer than 64 KiB");
    Ok(SourceText::from_source(&SourceFile::read(path, encoding)?))
}

fn detect_language(path: &Path) -> Result<Language> {
    Language::from_path(path)
        .with_context(|| format!("{} is not a C, C++, Rust, Java or Python source", path.display()))
}

/// Fails for options with which no validation could pass, so that no search is wasted.
fn check_options(options: &RepairOptions) -> Result<()> {
    ensure!(options.case_count != Some(0), "--cases 0: a validation needs at least 1 new case");
    let corpus = &options.corpus;
    if corpus.exists() {
        ensure!(
            corpus.is_dir(),
            "--corpus {}: expected a directory, found a file",
            corpus.display()
        );
        let mut batches = stored::create_corpus_batches(corpus, Shard::WHOLE);
        batches
            .try_for_each(|batch| batch.map(drop))
            .map_err(|error| anyhow!("--corpus: {error}"))?;
    }
    Ok(())
}

/// Searches for a patch to `text`, the source at `path`. It updates `result` as it goes, so that after an
/// error or an `interruption`, `result` holds the best patch so far.
pub fn repair_source(
    path: &Path,
    text: &SourceText,
    mut options: RepairOptions,
    interruption: CancellationToken,
    on_event: &(dyn Fn(RepairEvent) + Sync),
    result: &mut RepairResult,
) -> Result<()> {
    check_options(&options)?;
    // A compiler keeps a core busy, so more workers would only use more memory.
    options.fuzz.triage.jobs = options.fuzz.triage.jobs.min(get_core_count());
    options.fuzz.triage.shrink_time = Some(SHRINK_TIME);
    let program = &Program::from_file(path, &options.build, interruption)?;
    let tree = SyntaxTree::parse(&text.original, detect_language(path)?);
    let context = RepairContext {
        program,
        executor: &SourceExecutor { program, text, root: tree.get_root() },
        code: &Code::new(tree.get_root()),
        options: &options,
        interruption,
        on_event,
        used_seed_count: AtomicU64::new(0),
    };
    repair_program(&context, result)
}

fn repair_program(context: &RepairContext, result: &mut RepairResult) -> Result<()> {
    let mut setup = TestPool::new(context)?;
    // A quick test shows most bugs long before `fuzz` has shrunk and diagnosed one. But where each mutant
    // costs a build, the diagnosis saves more time than it takes.
    let mut quick_failure = None;
    if let Ok((pool, original)) = &mut setup
        && context.executor.can_share_build(&[], BuildProfile::Quick)
        && let Some(failure) = pool.find_quick_failure(original)?
    {
        quick_failure = Test::new(failure.cases, BuildProfile::Judge).run_program(context)?;
    }
    let quick_input = quick_failure.as_ref().map(|failure| failure.cases.clone());
    if quick_failure.is_none() {
        result.summary = fuzz_original(context, None)?;
    }
    let failure =
        quick_failure.or_else(|| result.summary.findings.first().map(Failure::from_finding));
    result.outcome =
        if failure.is_some() { RepairOutcome::NotRepaired } else { RepairOutcome::Passed };

    match (setup, failure) {
        (_, None) => {}
        (Err(search_end), _) => result.search_end = search_end,
        (Ok((pool, original)), Some(failure)) => {
            let mutations =
                list_mutations(context.code, CancellationToken(&|| context.should_stop()));
            let search = RepairSearch::new(context, &mutations, pool, result);
            let symptoms = failure.symptoms;
            let (cause, search_end) = join_tasks(
                context.options.fuzz.triage.jobs,
                || name_cause(context, quick_input.clone()?),
                || search.search_patch(original, failure),
            );
            result.search_end = search_end?;
            if let Some(step) = result.steps.first_mut().filter(|step| step.symptoms == symptoms) {
                step.cause = step.cause.or(cause);
            }
        }
    }
    if quick_input.is_some() && result.outcome == RepairOutcome::NotRepaired {
        result.summary = fuzz_original(context, quick_input)?;
    }
    let is_incomplete = result.summary.unsanitized_count > 0;
    let limit_error = is_incomplete.then_some("the sanitized build ran out of time or memory");
    result.sanitizer_error = context.program.sanitizer_error().or(limit_error).map(String::from);
    Ok(())
}
