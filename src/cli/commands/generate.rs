//! `holedox gen`

use std::cell::Cell;
use std::io::IsTerminal;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::cli::options::{CriteriaArgs, GenerationArgs};
use crate::cli::signals::{INTERRUPTION, install_signal_handlers, is_interrupted};
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{create_progress_bar, print_notice, write_stdout};
use crate::generate::{CaseId, FIRST_UNCAPPED_INDEX, GenerationPlan, select_cases};
use crate::puzzle::case::Case;
use crate::puzzle::format::{CaseReader, Strictness, TERMINATOR, push_answer, push_case};
use crate::puzzle::solvers::astar;
use crate::testdata::export::{Destination, build_numbered_files};
use crate::util::files::{AtomicFile, OutputFormat, OverwriteGuard};
use crate::util::parallel::map_ordered;
use crate::util::text::format_thousands;

const DEFAULT_CASE_COUNT: u64 = 100;

/// Distinct cases are held in memory until all are found.
const MAX_DISTINCT_CASE_COUNT: u64 = 1_000_000;

/// The progress bar has this many steps for each case, so that it moves during one long search too.
const PROGRESS_STEPS_PER_CASE: u64 = 1000;

const INPUT_FORMAT: OutputFormat = OutputFormat {
    description: "an input file",
    matches_prefix: |text| {
        CaseReader::new(text.as_bytes(), Strictness::Lenient).next_case().is_ok()
    },
};
const ANSWERS_FORMAT: OutputFormat = OutputFormat {
    description: "an answer file",
    matches_prefix: |text| text.starts_with("Case 1:"),
};

#[derive(clap::Args)]
#[command(after_help = "\
Without --cases, it generates 100 cases.

Examples:
  holedox gen --seed 1 -o cases.in --answers cases.ans
  holedox gen --family maze --rows 20 --cols 20 --cases 5
  holedox gen --moves 30..60 --cases 50
  holedox gen --files 10 --cases 1 --moves 20..90 -o data
  holedox gen --family longest --cases 1 --steps 2000000")]
pub struct GenerateArgs {
    /// Write the cases to this file, or with --files to this directory [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write 1.in, 1.out and so on up to N, each with --cases cases; no file is replaced
    #[arg(long, value_name = "N", requires = "output", conflicts_with_all = ["answers", "id"], value_parser = clap::value_parser!(u64).range(1..))]
    files: Option<u64>,
    /// Write the expected answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Generate only the case with this ID
    #[arg(long, conflicts_with_all = ["seed", "cases", "family", "rows", "cols", "length", "exit_free", "steps", "moves", "unreachable", "states"])]
    id: Option<CaseId>,
    #[command(flatten)]
    generation: GenerationArgs,
    #[command(flatten)]
    criteria: CriteriaArgs,
}

/// The text of consecutive cases, and of their answers.
struct Chunk {
    /// The index after the last case.
    end_index: u64,
    cases: Vec<u8>,
    answers: Vec<u8>,
}

struct ChunkWriter {
    /// `None` for stdout.
    case_file: Option<AtomicFile>,
    answer_file: Option<AtomicFile>,
    bar: ProgressBar,
    case_count: u64,
}

pub fn run_generate(args: GenerateArgs) -> Result<ExitStatus> {
    let plan = args.generation.create_plan(args.criteria.to_criteria())?;
    let case_count =
        if args.id.is_some() { 1 } else { args.generation.cases.unwrap_or(DEFAULT_CASE_COUNT) };
    install_signal_handlers()?;
    match (args.files, &args.output) {
        (Some(file_count), Some(directory)) => {
            write_numbered_files(&args, &plan, directory, file_count, case_count)?;
        }
        _ => write_single_file(&args, &plan, case_count)?,
    }
    Ok(ExitStatus::Success)
}

fn print_random_seed(args: &GenerateArgs, plan: &GenerationPlan) {
    if args.id.is_none() && args.generation.seed.is_none() {
        print_notice(&format!("Seed {}", plan.seed));
    }
}

/// Writes `file_count` inputs of `case_count` cases each, and their answers, to `directory`.
fn write_numbered_files(
    args: &GenerateArgs,
    plan: &GenerationPlan,
    directory: &Path,
    file_count: u64,
    case_count: u64,
) -> Result<()> {
    ensure!(directory != "-", "--files writes to a directory, so -o cannot be -");
    ensure!(case_count > 0, "--files needs --cases of 1 or more");
    let destination = Destination::for_numbered_files(directory, file_count)?;
    print_random_seed(args, plan);
    let first_index = if plan.criteria.is_empty() { FIRST_UNCAPPED_INDEX } else { 0 };
    let cases =
        select_distinct_cases(args, plan, first_index, file_count.saturating_mul(case_count))?;
    let answers: Vec<i32> = cases.iter().map(astar::solve).collect();
    let files = cases.chunks(case_count as usize).zip(answers.chunks(case_count as usize));
    destination.write_package(&build_numbered_files(files), &mut OverwriteGuard::default())
}

/// Returns `case_count` distinct cases that meet the criteria of `plan`, and shows the progress.
fn select_distinct_cases(
    args: &GenerateArgs,
    plan: &GenerationPlan,
    first_index: u64,
    case_count: u64,
) -> Result<Vec<Case>> {
    ensure!(
        case_count <= MAX_DISTINCT_CASE_COUNT,
        "with a filter or --files, one run generates at most {} cases; lower --cases",
        format_thousands(MAX_DISTINCT_CASE_COUNT)
    );
    let bar = create_progress_bar(Some(case_count)).with_message("searching for cases");
    let jobs = args.generation.workers.get_job_count();
    let on_progress = |found_count| bar.set_position(found_count as u64);
    Ok(select_cases(plan, first_index, case_count as usize, jobs, INTERRUPTION, on_progress)?)
}

/// Writes `case_count` cases to `--output` or stdout, and their answers to `--answers`.
fn write_single_file(args: &GenerateArgs, plan: &GenerationPlan, case_count: u64) -> Result<()> {
    let mut guard = OverwriteGuard::default();
    let case_path = args.output.as_ref().filter(|path| *path != "-");
    let case_file = case_path.map(|path| guard.create_output(path, &INPUT_FORMAT)).transpose()?;
    let answer_path = args.answers.as_ref();
    let answer_file =
        answer_path.map(|path| guard.create_output(path, &ANSWERS_FORMAT)).transpose()?;
    print_random_seed(args, plan);
    // A search may fail, so it ends before the first case is written. Other cases are streamed.
    let selected_cases = if plan.criteria.is_empty() {
        Vec::new()
    } else {
        select_distinct_cases(args, plan, 0, case_count)?
    };

    // A bar would be interleaved with cases that go to the terminal.
    let bar = if case_file.is_none() && std::io::stdout().is_terminal() && case_count > 1 {
        ProgressBar::hidden()
    } else {
        create_progress_bar(Some(case_count.saturating_mul(PROGRESS_STEPS_PER_CASE)))
    };
    let generate_chunk = |indices: Range<u64>| {
        let mut chunk = Chunk { end_index: indices.end, cases: Vec::new(), answers: Vec::new() };
        for index in indices {
            let case = match selected_cases.get(index as usize) {
                Some(case) => case,
                None => &generate_case(args.id.unwrap_or_else(|| plan.get_case_id(index)), &bar),
            };
            push_case(&mut chunk.cases, case);
            if answer_path.is_some() {
                push_answer(&mut chunk.answers, index as i64 + 1, astar::solve(case));
            }
        }
        chunk
    };

    let mut writer = ChunkWriter { case_file, answer_file, bar: bar.clone(), case_count };
    let chunk_size = plan.get_max_batch_size();
    let chunk_starts = (0..case_count).step_by(chunk_size as usize);
    let chunk_indices =
        chunk_starts.map(|start| start..case_count.min(start.saturating_add(chunk_size)));
    let write_chunk =
        |chunk| writer.write_chunk(chunk).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let jobs = args.generation.workers.get_job_count();
    if let ControlFlow::Break(error) = map_ordered(jobs, chunk_indices, generate_chunk, write_chunk)
    {
        return Err(error);
    }
    writer.finish_files()
}

/// Generates the case of `id`, and advances `bar` during a long search.
fn generate_case(id: CaseId, bar: &ProgressBar) -> Case {
    let to_progress = |steps: u64| steps * PROGRESS_STEPS_PER_CASE / id.steps;
    let total_steps = Cell::new(0);
    id.generate_with_progress(&|new_steps| {
        let previous_steps = total_steps.replace(total_steps.get() + new_steps);
        bar.inc(to_progress(total_steps.get()) - to_progress(previous_steps));
        !is_interrupted()
    })
}

impl ChunkWriter {
    fn write_chunk(&mut self, chunk: Chunk) -> Result<()> {
        ensure!(!is_interrupted(), "interrupted");
        let position = chunk.end_index.saturating_mul(PROGRESS_STEPS_PER_CASE);
        self.bar.set_position(self.bar.position().max(position));
        self.write_cases(&chunk.cases)?;
        self.answer_file.as_mut().map_or(Ok(()), |file| file.append_bytes(&chunk.answers))
    }

    fn write_cases(&mut self, text: &[u8]) -> Result<()> {
        match &mut self.case_file {
            Some(file) => file.append_bytes(text),
            None if self.case_count == 1 => self.bar.suspend(|| write_stdout(text)),
            None => write_stdout(text),
        }
    }

    fn finish_files(mut self) -> Result<()> {
        self.write_cases(TERMINATOR)?;
        self.case_file.into_iter().chain(self.answer_file).try_for_each(AtomicFile::commit)
    }
}
