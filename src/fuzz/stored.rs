//! Loads batches from the corpus and from input files, and saves findings to the corpus.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::batch::{Batch, BatchSource, Batches, BuildSelection, Shard, create_single_batch};
use crate::corpus::entries::{self, CorpusEntry, EntryMetadata};
use crate::executor::MIB;
use crate::judge::{LimitScope, MAX_STANDARD_FILE_CASES};
use crate::puzzle::case::Case;
use crate::puzzle::format::{CaseReader, Strictness, read_cases};
use crate::testdata::InputFile;
use crate::triage::{CaseOrigin, Finding, ShrinkStatus};
use crate::util::text::format_input_name;

/// A longer file is replayed in chunks of this many cases, so that memory use stays constant.
pub const MAX_CASES_PER_RUN: usize = 4096;

/// How many bytes of the solver's stdout a corpus entry stores.
const MAX_SAVED_STDOUT_LENGTH: usize = 1 << 14;

/// Returns batches for the corpus entries in `directory` that are assigned to `shard`. Other input
/// files there run too, with limits on each case instead of on the whole file.
pub fn create_corpus_batches<'a>(directory: &Path, shard: Shard) -> Batches<'a> {
    let is_assigned = move |path: &Result<PathBuf>| match path {
        Ok(path) => shard.is_assigned_file(&path.file_name().unwrap_or_default().to_string_lossy()),
        Err(_) => true,
    };
    let load_file = |path: PathBuf| {
        if entries::is_entry(&path) {
            load_corpus_entry(path)
        } else {
            open_input_file(&InputFile::from_path(&path)?, LimitScope::Sequence)
        }
    };
    let paths = entries::list_inputs(directory).filter(is_assigned);
    Box::new(paths.flat_map(move |path| path.and_then(load_file).unwrap_or_else(report_error)))
}

/// Returns batches for `inputs`, which were discovered at the path `argument` that the user gave.
pub fn create_input_batches<'a>(argument: &'a Path, inputs: Vec<InputFile>) -> Batches<'a> {
    Box::new(inputs.into_iter().flat_map(move |input| -> Batches {
        if entries::is_entry(&input.path) {
            match load_corpus_entry(input.path.clone()) {
                Ok(batches) => return batches,
                Err(error) if input.path != argument => return report_error(error),
                // An entry that the user has edited and named explicitly runs as an ordinary file.
                Err(_) => {}
            }
        }
        let answer_errors = input.check_answers().err().into_iter().flat_map(report_error);
        let batches = open_input_file(&input, LimitScope::File).unwrap_or_else(report_error);
        Box::new(answer_errors.chain(batches))
    }))
}

fn report_error<'a>(error: anyhow::Error) -> Batches<'a> {
    create_single_batch(Err(format!("{error:#}")))
}

fn load_corpus_entry<'a>(path: PathBuf) -> Result<Batches<'a>> {
    let CorpusEntry { cases, is_judged_whole, .. } = entries::load_entry(&path)?;
    let scope = if is_judged_whole {
        LimitScope::File
    } else if cases.len() <= MAX_STANDARD_FILE_CASES {
        LimitScope::Sequence
    } else {
        LimitScope::Case
    };
    let source = BatchSource::Stored { path, case_offset: 0, cases };
    Ok(create_single_batch(Ok(Batch::new_required(source, scope, BuildSelection::Both))))
}

/// Returns a batch for each chunk of `input`. `scope` applies only if there is a single chunk.
fn open_input_file<'a>(input: &InputFile, scope: LimitScope) -> Result<Batches<'a>> {
    let mut chunks = ChunkReader {
        reader: Some(CaseReader::new(input.open()?, Strictness::Lenient)),
        lookahead: None,
    };
    let path = input.path.clone();
    Ok(Box::new((0..).step_by(MAX_CASES_PER_RUN).map_while(move |case_offset| {
        let cases = match chunks.read_chunk().with_context(|| format_input_name(&path)) {
            Ok(cases) if cases.is_empty() => return None,
            Ok(cases) => cases,
            Err(error) => return Some(Err(format!("{error:#}"))),
        };
        let source = BatchSource::Stored { path: path.clone(), case_offset, cases };
        let is_split = case_offset > 0 || chunks.lookahead.is_some();
        Some(Ok(if is_split {
            Batch::new_required(source, LimitScope::Sequence, BuildSelection::Sampled)
        } else {
            Batch::new_required(source, scope, BuildSelection::Both)
        }))
    })))
}

/// Reads [`MAX_CASES_PER_RUN`] cases at a time, and one more to learn whether another chunk follows.
struct ChunkReader {
    /// `None` after the end of the file, or after an error.
    reader: Option<CaseReader<Box<dyn Read + Send>>>,
    lookahead: Option<Case>,
}

impl ChunkReader {
    /// Returns the next chunk, which is empty after the last case.
    fn read_chunk(&mut self) -> Result<Vec<Case>> {
        let Some(mut reader) = self.reader.take() else { return Ok(Vec::new()) };
        let mut cases = Vec::from_iter(self.lookahead.take());
        cases.extend(reader.next_cases(MAX_CASES_PER_RUN + 1 - cases.len())?);
        if cases.len() > MAX_CASES_PER_RUN {
            self.lookahead = cases.pop();
            self.reader = Some(reader);
        }
        Ok(cases)
    }
}

/// Saves `finding` as a corpus entry in `directory`, and returns the path of its input.
pub fn save_finding(directory: &Path, finding: &Finding) -> Result<PathBuf> {
    let Finding { failed, explanation, .. } = finding;
    let stdout = &failed.execution.stdout;
    let saved_stdout = &stdout[..stdout.len().min(MAX_SAVED_STDOUT_LENGTH)];
    let metadata = EntryMetadata {
        solver: &finding.solver,
        verdict: finding.verdict().name(),
        id: finding.id().map(|id| id.to_string()),
        cause: finding.cause(),
        causes: explanation.causes.iter().map(|detected| detected.mistake.name).collect(),
        evidence: explanation.diagnostic.as_ref().map(ToString::to_string),
        flaky: finding.shrink_status == ShrinkStatus::Flaky,
        judged_whole: finding.has_file_scope(),
        built_with: finding.build_command.as_deref(),
        printed: String::from_utf8_lossy(saved_stdout).into_owned(),
    };
    entries::save_entry(directory, &failed.cases, &failed.expected, &metadata)
}

/// Returns the file that `finding` came from, if shrinking left its cases unchanged.
pub fn find_unchanged_input(finding: &Finding) -> Option<PathBuf> {
    let CaseOrigin::Stored(path, _) = &finding.origin else { return None };
    if path == "-" || !path.is_file() || path.metadata().ok()?.len() >= MIB {
        return None;
    }
    let cases = read_cases(File::open(path).ok()?).ok()?;
    (cases == finding.failed.cases).then(|| path.clone())
}
