//! `holedox show`

use std::io::{Cursor, IsTerminal};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::cli::inputs::{open_input, parse_case_id};
use crate::cli::status::ExitStatus;
use crate::cli::terminal::{print_error, print_styled, write_stdout};
use crate::corpus::entries::{self, CorpusEntry};
use crate::puzzle::case::{Case, Move};
use crate::puzzle::format::{CaseReader, Strictness, input_text, read_cases};
use crate::puzzle::render::svg::{SVG_FORMAT, render_svg};
use crate::puzzle::render::{format_route, render_board, render_legend};
use crate::puzzle::solvers::astar;
use crate::report::command::corpus::format_corpus;
use crate::util::files::OverwriteGuard;
use crate::util::text::{format_input_name, pluralize};

/// An animation takes about this long, unless a frame's time would leave the two bounds below.
const ANIMATION_TIME: Duration = Duration::from_secs(20);
const MIN_FRAME_TIME: Duration = Duration::from_millis(50);
const MAX_FRAME_TIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holedox show corpus
  holedox show cases.in --case 2
  holedox show g1-corridor-7-120 --play
  holedox show g1-corridor-7-120 --svg corridor.svg")]
pub struct ShowArgs {
    /// A case ID, an input file, or a corpus directory to list; - is standard input
    #[arg(value_name = "ID|PATH", default_value = "-")]
    target: PathBuf,
    /// Number of the case in the file [default: all; the first with --svg, --play or --after]
    #[arg(long, value_name = "K")]
    case: Option<NonZeroU64>,
    /// Draw the snake after this many moves of the route
    #[arg(long, value_name = "MOVES", conflicts_with = "play")]
    after: Option<usize>,
    /// Animate the route; in a pipe, print a board for each move
    #[arg(long)]
    play: bool,
    /// Also write an SVG animation of the route
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run_show(args: ShowArgs) -> Result<ExitStatus> {
    let needs_single_case = args.svg.is_some() || args.play || args.after.is_some();
    if args.target.is_dir() {
        ensure!(
            !needs_single_case && args.case.is_none(),
            "--case, --after, --play and --svg need a file, and {} is a directory",
            args.target.display()
        );
        return list_corpus(&args.target);
    }
    let mut guard = OverwriteGuard::default();
    guard.protect_input(&args.target)?;
    let input = match parse_case_id(&args.target)? {
        Some(id) => Box::new(Cursor::new(input_text(&[id.case()]))),
        None => open_input(&args.target)?,
    };
    let input_name = format_input_name(&args.target);

    let selected_number = args.case.map(NonZeroU64::get).or(needs_single_case.then_some(1));

    let mut reader = CaseReader::new(input, Strictness::Lenient);
    let mut case_number = 0;
    while selected_number != Some(case_number)
        && let Some(case) = reader.next_case().with_context(|| input_name.clone())?
    {
        case_number += 1;
        if selected_number.is_none_or(|selected| selected == case_number) {
            show_case(case_number, case, &args, &mut guard)?;
        }
    }
    if let Some(selected) = selected_number
        && selected > case_number
    {
        bail!("there is no case {selected}: {input_name} holds {}", pluralize(case_number, "case"));
    }
    print_styled(&(render_legend() + "\n"))?;
    Ok(ExitStatus::Success)
}

/// Lists the entries and the other inputs in `directory`, and prints an error for each damaged one.
fn list_corpus(directory: &Path) -> Result<ExitStatus> {
    let load_entry = |path: PathBuf| {
        let entry = if entries::is_entry(&path) {
            entries::load_entry(&path)?
        } else {
            let cases = read_cases(open_input(&path)?).with_context(|| format_input_name(&path))?;
            CorpusEntry { cases, ..CorpusEntry::default() }
        };
        anyhow::Ok((path, entry))
    };
    let results = entries::list_inputs(directory).map(|path| path.and_then(load_entry));
    let (entries, errors): (Vec<_>, Vec<_>) = results.partition_result();
    print_styled(&format_corpus(directory, &entries))?;
    errors.iter().for_each(print_error);
    Ok(if errors.is_empty() { ExitStatus::Success } else { ExitStatus::Error })
}

fn show_case(
    case_number: u64,
    case: &Case,
    args: &ShowArgs,
    guard: &mut OverwriteGuard,
) -> Result<()> {
    let route = astar::route(case);
    let moves = route.as_deref().unwrap_or_default();
    ensure!(
        args.after.unwrap_or(0) <= moves.len(),
        "the route has only {}",
        pluralize(moves.len(), "move")
    );
    if let Some(path) = &args.svg {
        let image = render_svg(case, route.as_deref());
        guard.create_output(path, &SVG_FORMAT)?.write_and_commit(image.as_bytes())?;
    }

    let title = format!(
        "Case {case_number}: {}x{}, a snake of {}, {}\n",
        case.rows(),
        case.cols(),
        case.snake().len(),
        pluralize(case.stones().len(), "stone")
    );
    let answer = format_route(route.as_deref()) + "\n\n";
    if args.play {
        print_styled(&title)?;
        play_route(case, moves)?;
        return print_styled(&answer);
    }
    let board = match args.after {
        Some(move_count) => render_frames(case, moves).nth(move_count).unwrap_or_default(),
        None => render_board(case, moves),
    };
    print_styled(&(title + &board + &answer))
}

/// Returns the board at the start and after each move of `route`, each with the rest of the route.
fn render_frames(case: &Case, route: &[Move]) -> impl Iterator<Item = String> {
    case.follow_route(route.iter().copied()).enumerate().map(|(move_count, position)| {
        let board = render_board(&position, &route[move_count..]);
        format!("{board}After {move_count} of {}\n", pluralize(route.len(), "move"))
    })
}

fn play_route(case: &Case, route: &[Move]) -> Result<()> {
    let frame_time =
        (ANIMATION_TIME / (route.len() as u32 + 1)).clamp(MIN_FRAME_TIME, MAX_FRAME_TIME);
    let mut previous_line_count = 0;
    for frame in render_frames(case, route) {
        if previous_line_count > 0 && std::io::stdout().is_terminal() {
            std::thread::sleep(frame_time);
            // Moves the cursor up, so that the frame overwrites the previous one.
            write_stdout(format!("\x1b[{previous_line_count}A").as_bytes())?;
        }
        print_styled(&frame)?;
        previous_line_count = frame.lines().count();
    }
    Ok(())
}
