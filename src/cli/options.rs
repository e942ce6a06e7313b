//! The flags that several commands share.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use encoding_rs::Encoding;

use crate::executor::{Limits, MIB};
use crate::generate::{
    AnswerCriterion, Bounds, CountRange, Criteria, DEFAULT_STEPS, FAMILIES, Family, GenerationPlan,
    MAX_STEPS, SizeRange,
};
use crate::report::command::flags::SolverFlags;
use crate::toolchain::BuildOptions;
use crate::util::parallel::get_core_count;

/// How long a run searches for failures without `--time` or `--cases`.
pub const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);

const BUILD_HEADING: &str = "Build and limits";

/// Returns a random seed that is short enough to type.
pub fn generate_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generation")]
pub struct GenerationArgs {
    /// Seed of the cases [default: random; printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Number of cases to generate
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    /// Use only this family (repeatable; see `holedox list`)
    #[arg(long, value_name = "NAME", value_parser = create_choice_parser(FAMILIES, |family| family.name), hide_possible_values = true)]
    family: Vec<&'static Family>,
    /// Rows of the board, as N or A..B
    #[arg(long, value_name = "N", value_parser = |text: &str| SizeRange::SIDES.parse_within(text))]
    rows: Option<SizeRange>,
    /// Columns of the board, as N or A..B
    #[arg(long, value_name = "N", value_parser = |text: &str| SizeRange::SIDES.parse_within(text))]
    cols: Option<SizeRange>,
    /// Length of the snake, as N or A..B
    #[arg(long, value_name = "N", value_parser = |text: &str| SizeRange::LENGTHS.parse_within(text))]
    length: Option<SizeRange>,
    /// No part of the snake starts on the exit
    #[arg(long)]
    pub exit_free: bool,
    /// Search steps for each case of the family `longest`
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STEPS, value_parser = value_parser!(u64).range(1..=MAX_STEPS))]
    steps: u64,
    #[command(flatten)]
    pub workers: WorkerArgs,
}

impl GenerationArgs {
    pub fn get_bounds(&self) -> Bounds {
        Bounds {
            rows: self.rows.unwrap_or(SizeRange::SIDES),
            cols: self.cols.unwrap_or(SizeRange::SIDES),
            length: self.length.unwrap_or(SizeRange::LENGTHS),
            exit_free: self.exit_free,
        }
    }

    /// Returns the plan, with a new random seed if `--seed` is absent.
    pub fn create_plan(&self, criteria: Criteria) -> Result<GenerationPlan> {
        Ok(GenerationPlan {
            seed: self.seed.unwrap_or_else(generate_seed),
            families: self.family.clone(),
            bounds: self.get_bounds().validate()?,
            steps: self.steps,
            criteria,
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct CriteriaArgs {
    /// Only cases with such an answer, as N, A..B, A.. or ..B
    #[arg(long, value_name = "RANGE")]
    moves: Option<CountRange>,
    /// Only cases whose answer is -1
    #[arg(long, conflicts_with = "moves")]
    unreachable: bool,
    /// Only cases in which a BFS visits this many states, as N, A..B, A.. or ..B
    #[arg(long, value_name = "RANGE")]
    states: Option<CountRange>,
}

impl CriteriaArgs {
    pub fn to_criteria(&self) -> Criteria {
        let answer = match self.moves {
            Some(range) => AnswerCriterion::Moves(range),
            None if self.unreachable => AnswerCriterion::Unreachable,
            None => AnswerCriterion::Any,
        };
        Criteria { answer, states: self.states }
    }
}

#[derive(clap::Args)]
pub struct WorkerArgs {
    /// Worker threads; the result does not depend on their number [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl WorkerArgs {
    pub fn get_job_count(&self) -> NonZeroUsize {
        self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())).unwrap_or_else(get_core_count)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = BUILD_HEADING)]
pub struct BuildArgs {
    /// Time limit for one run, such as 500ms [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Limit on peak resident memory in MiB, which is also the stack size [default: 64]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(8..=1 << 20))]
    memory_limit: Option<u64>,
    /// Additional compiler flags, such as "-std=c++20 -O0"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// Encoding of sources and file names that are not UTF-8, such as gbk, big5 or shift_jis
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// The binary to build, if the solver is a crate with several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Let programs built from source write anywhere and use the network
    #[arg(long)]
    no_sandbox: bool,
}

impl BuildArgs {
    /// Returns the limits, taking those that no flag sets from `defaults`.
    pub fn get_limits(&self, defaults: Limits) -> Limits {
        Limits {
            time: self.time_limit.unwrap_or(defaults.time),
            memory: self.memory_limit.map_or(defaults.memory, |mib| mib * MIB),
        }
    }

    /// Returns the options for a judge build, without a sanitized build.
    pub fn to_build_options(&self) -> Result<BuildOptions> {
        let flags = shell_words::split(self.flags.as_deref().unwrap_or_default())
            .context("cannot parse --flags")?;
        Ok(BuildOptions {
            flags,
            encoding: self.encoding,
            binary_name: self.bin.clone(),
            no_sandbox: self.no_sandbox,
            ..BuildOptions::default()
        })
    }
}

// `BuildArgs` for the commands that also make a sanitized build. clap would show a docstring in the help.
#[derive(clap::Args)]
pub struct SanitizedBuildArgs {
    #[command(flatten)]
    build: BuildArgs,
    /// Skip the second, sanitized build of a C or C++ source
    #[arg(long, help_heading = BUILD_HEADING)]
    no_sanitize: bool,
}

impl SanitizedBuildArgs {
    pub fn get_limits(&self) -> Limits {
        self.build.get_limits(Limits::JUDGE)
    }

    pub fn to_build_options(&self) -> Result<BuildOptions> {
        Ok(BuildOptions { sanitize: !self.no_sanitize, ..self.build.to_build_options()? })
    }

    /// Returns the flags as the user gave them, for a replay command.
    pub fn to_arguments(&self) -> Vec<OsString> {
        let flags = SolverFlags {
            time_limit: self.build.time_limit,
            memory_limit_mib: self.build.memory_limit,
            compiler_flags: self.build.flags.clone(),
            encoding: self.build.encoding,
            binary_name: self.build.bin.clone(),
            no_sandbox: self.build.no_sandbox,
        };
        let mut arguments = flags.to_arguments();
        if self.no_sanitize {
            arguments.push("--no-sanitize".into());
        }
        arguments
    }
}

/// Returns a parser that selects one of `choices` by its name.
pub fn create_choice_parser<T: Sync>(
    choices: &'static [T],
    get_name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = &'static T> {
    PossibleValuesParser::new(choices.iter().map(get_name)).map(move |name| {
        let choice = choices.iter().find(|choice| get_name(choice) == name);
        choice.expect("the parser accepts only the names of choices")
    })
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as gbk, big5, shift_jis, euc-kr, windows-1251 or utf-16le")
}

/// Like [`parse_duration`], but rejects a large number without a unit. Judges state their limits in
/// milliseconds, so it would be ambiguous.
fn parse_time_limit(text: &str) -> Result<Duration, String> {
    if text.parse::<f64>().is_ok_and(|number| number >= 100.0) {
        return Err(format!("give the unit: {text}ms or {text}s"));
    }
    parse_duration(text)
}

/// Parses a duration such as `500ms`. A number without a unit is in seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let valid_range = Duration::from_millis(1)..=Duration::from_hours(365 * 24);
    let text = if text.parse::<f64>().is_ok() { format!("{text}s") } else { text.into() };
    match humantime::parse_duration(&text) {
        Ok(duration) if valid_range.contains(&duration) => Ok(duration),
        _ => Err("expected a time from 1ms to a year, such as 500ms, 10s or 5m".into()),
    }
}
