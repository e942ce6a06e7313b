//! `holedox fuzz`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::cli::options::{
    CriteriaArgs, DEFAULT_SEARCH_TIME, GenerationArgs, SanitizedBuildArgs, parse_duration,
};
use crate::cli::session::{ReportArgs, Session};
use crate::cli::solver_args::SolverArgs;
use crate::cli::status::ExitStatus;
use crate::cli::terminal::print_notice;
use crate::fuzz::batch::create_exhaustive_batches;
use crate::fuzz::campaign::Campaign;
use crate::fuzz::{FuzzOptions, Shard, TimeBudget};
use crate::generate::{Bounds, ExhaustiveCases, SizeRange, select_cases};
use crate::triage::TriageOptions;
use crate::util::cancellation::CancellationToken;
use crate::util::text::{format_thousands, pluralize};

/// This many cases take the built-in solvers a quarter of an hour, and a fast program a day.
const MAX_EXHAUSTIVE_CASES_PER_SHARD: f64 = 1e9;

/// Beyond this, enumerating the snakes would itself take too long, however many shards there are.
const MAX_EXHAUSTIVE_CASES: f64 = 1e15;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holedox fuzz solution.cpp
  holedox fuzz --exit-free --time 1m -- node solver.js
  holedox fuzz --exhaustive 4x4")]
pub struct FuzzArgs {
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    generation: GenerationArgs,
    #[command(flatten)]
    criteria: CriteriaArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    build: SanitizedBuildArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// Time budget [default: 10s, or longer for the required checks; none with --cases or --exhaustive]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Run shard I of N; the shards of one seed together are the whole run
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Run every valid case on every board up to this size
    #[arg(long, value_name = "RxC", value_parser = parse_board_size, conflicts_with_all = ["cases", "family", "rows", "cols", "moves", "unreachable", "states"])]
    exhaustive: Option<[SizeRange; 2]>,
    /// Directory in which findings are saved; they run first the next time
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    /// Run only new cases: skip the corpus, the built-in cases and the standard data
    #[arg(long)]
    fresh: bool,
    /// Continue after a finding, and report one for each fault, up to 20
    #[arg(long)]
    keep_going: bool,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    if let Some((number, count)) = text.split_once('/')
        && let (Ok(number), Ok(count)) = (number.parse::<u32>(), count.parse::<u32>())
        && (1..=count).contains(&number)
    {
        return Ok(Shard { index: u64::from(number) - 1, count: count.into() });
    }
    Err("expected I/N with 1 <= I <= N, such as 1/4")
}

/// Parses `RxC` as the ranges `1..=R` of rows and `1..=C` of columns.
fn parse_board_size(text: &str) -> Result<[SizeRange; 2], &'static str> {
    let parse_side = |side: &str| SizeRange::SIDES.narrow_to(1, side.parse().ok()?);
    if let Some((rows, cols)) = text.split_once(['x', 'X', '×'])
        && let (Some(rows), Some(cols)) = (parse_side(rows), parse_side(cols))
    {
        return Ok([rows, cols]);
    }
    Err("expected rows and columns from 1 to 20, such as 4x4")
}

pub fn run_fuzz(args: FuzzArgs) -> Result<ExitStatus> {
    let FuzzArgs { solver, generation, criteria, search, build, report } = &args;
    let shard = search.shard.unwrap_or(Shard::WHOLE);
    let budget = match search.time {
        Some(time) => TimeBudget::Hard(time),
        None if generation.cases.is_some() || search.exhaustive.is_some() => TimeBudget::Unlimited,
        None => TimeBudget::Soft(DEFAULT_SEARCH_TIME),
    };
    let jobs = generation.workers.get_job_count();
    let triage =
        TriageOptions { jobs, exit_free: generation.exit_free, ..TriageOptions::default() };
    let mut session = Session {
        solver,
        build,
        report,
        options: FuzzOptions {
            triage,
            budget,
            keep_going: search.keep_going,
            ..FuzzOptions::default()
        },
        input_paths: Vec::new(),
        corpus: Some(&search.corpus),
        seed: None,
        is_seed_random: generation.seed.is_none(),
        new_case_count: generation.cases.map(|count| shard.count_assigned_cases(count)),
    };

    if let Some([rows, cols]) = search.exhaustive {
        let bounds = Bounds { rows, cols, ..generation.get_bounds() }.validate()?;
        let all_cases = enumerate_cases(bounds, shard)?;
        let cases = pluralize(all_cases.case_count, "case");
        print_notice(&format!("There are {cases} on boards up to {}x{}.", rows.max, cols.max));
        session.new_case_count = Some(shard.count_assigned_cases(all_cases.case_count));
        return session.run_and_report(Ok(create_exhaustive_batches(&all_cases, shard)));
    }

    let plan = generation.create_plan(criteria.to_criteria())?;
    session.seed = Some(plan.seed);
    if session.is_seed_random {
        ensure!(shard.count == 1, "--shard needs --seed, with the same value for every shard");
        print_notice(&format!("Seed {}", plan.seed));
    }
    // Filters that no case meets end the run before the solver is built.
    if !plan.criteria.is_empty()
        && let Err(error) = select_cases(&plan, 0, 1, jobs, CancellationToken::NEVER, |_| {})
    {
        return session.run_and_report(Err(error.into()));
    }
    let campaign = Campaign {
        plan: &plan,
        cases: generation.cases.unwrap_or(u64::MAX),
        shard,
        fresh: search.fresh,
        corpus: Some(&search.corpus),
    };
    session.run_and_report(Ok(campaign.create_batches()))
}

/// Returns all cases within `bounds`, or an error if they are too many for `shard`.
fn enumerate_cases(bounds: Bounds, shard: Shard) -> Result<ExhaustiveCases> {
    let count = ExhaustiveCases::count_cases(bounds);
    if count / shard.count as f64 > MAX_EXHAUSTIVE_CASES_PER_SHARD || count > MAX_EXHAUSTIVE_CASES {
        let count = if count < MAX_EXHAUSTIVE_CASES {
            format_thousands(count as u64)
        } else {
            format!("about {count:.1e}")
        };
        bail!(
            "boards up to {}x{} hold {count} cases, and a run takes at most {}; choose a smaller size, or divide it with --shard",
            bounds.rows.max,
            bounds.cols.max,
            format_thousands(MAX_EXHAUSTIVE_CASES_PER_SHARD as u64)
        );
    }
    Ok(ExhaustiveCases::new(bounds))
}
