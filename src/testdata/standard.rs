//! Generates the standard test data, ordered from the sample to the extreme cases.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::TestFile;
use super::boundary_cases::build_boundary_cases;
use crate::corpus::curated::{self, CuratedFile};
use crate::generate::{
    Bounds, ExhaustiveCases, FIRST_UNCAPPED_INDEX, Family, GenerationPlan, SizeRange,
    generate_vast_cases,
};
use crate::judge::MAX_STANDARD_FILE_CASES;
use crate::puzzle::case::{Case, UNREACHABLE};
use crate::puzzle::solvers::astar;
use crate::util::parallel;

/// Starts the path by which commands name a standard file, as in `standard:vast`.
pub const PATH_PREFIX: &str = "standard:";
/// Ends that path if no snake starts on the exit. Case IDs use the same suffix.
const EXIT_FREE_SUFFIX: &str = "-x";

const BOTTLENECKS_DESCRIPTION: &str =
    "Rooms and long corridors, where one lost state changes the answer";

struct StandardFile {
    name: &'static str,
    /// What the file tests. It is written into exported packages.
    description: &'static str,
    generate: fn(StandardData) -> Vec<Case>,
}

/// A plain BFS solver clears tens of megabytes for each case, and needs tens of milliseconds for a
/// large open board. The case counts keep it well under half of the judge's time limit.
const FILES: &[StandardFile] = &[
    StandardFile {
        name: "sample",
        description: "The statement's two cases",
        generate: |data| data.load_curated(&curated::SAMPLE),
    },
    StandardFile { name: "tiny", description: "Boards of up to 2x3", generate: generate_tiny },
    StandardFile {
        name: "small",
        description: "Scattered stones on boards of up to 7x7",
        generate: |data| data.generate_family("scatter", 2..=7).take(100).collect(),
    },
    StandardFile {
        name: "open",
        description: "No stones, so only the body is in the way",
        generate: generate_open,
    },
    StandardFile {
        name: "edges",
        description: "Each limit of the statement, full boards and a sealed exit",
        generate: generate_edges,
    },
    StandardFile {
        name: "coiled",
        description: "Coiled and boxed-in snakes",
        generate: |data| data.generate_family("coiled", 3..=8).take(100).collect(),
    },
    StandardFile {
        name: "mazes",
        description: "Mazes with a few loops",
        generate: |data| data.generate_family("maze", 5..=20).take(60).collect(),
    },
    StandardFile {
        name: "turning",
        description: "Corridors with a room to turn round in",
        generate: |data| data.generate_family("corridor", 4..=12).take(80).collect(),
    },
    StandardFile {
        name: "detours",
        description: "Cases where the body costs many moves",
        generate: generate_detours,
    },
    StandardFile {
        name: "minimal",
        description: "The smallest cases that known mistakes get wrong",
        generate: |data| data.load_curated(&curated::MINIMAL),
    },
    StandardFile {
        name: "tail",
        description: "Cases that hinge on the last cells of the body",
        generate: generate_tail,
    },
    StandardFile {
        name: "many-cases",
        description: "More cases than a byte can count",
        generate: generate_many_cases,
    },
    StandardFile {
        name: "large-then-small",
        description: "Large boards, each followed by small ones",
        generate: generate_large_then_small,
    },
    StandardFile {
        name: "no-way-out",
        description: "The answer is -1, though stones alone would not block",
        generate: generate_unreachable,
    },
    StandardFile {
        name: "large-mazes",
        description: "Mazes of 20x20",
        generate: |data| data.generate_family("maze", 20..=20).take(40).collect(),
    },
    StandardFile {
        name: "large-scatter",
        description: "Scattered stones on 20x20",
        generate: |data| data.generate_family("scatter", 20..=20).take(30).collect(),
    },
    StandardFile {
        name: "long-corridors",
        description: "Answers past 127 and 255",
        generate: generate_long_corridors,
    },
    StandardFile {
        name: "longest",
        description: "Answers past the number of cells",
        generate: generate_longest,
    },
    StandardFile {
        name: "near-ties",
        description: "Several ways to turn round, of nearly the same length",
        generate: generate_near_ties,
    },
    StandardFile {
        name: "tight-turns",
        description: "One way to turn round, among many bodies with the same head",
        generate: |data| data.load_curated(&curated::TIGHT_TURNS),
    },
    StandardFile {
        name: "bottlenecks-1",
        description: BOTTLENECKS_DESCRIPTION,
        generate: |data| generate_bottlenecks(data, 0),
    },
    StandardFile {
        name: "bottlenecks-2",
        description: BOTTLENECKS_DESCRIPTION,
        generate: |data| generate_bottlenecks(data, 1),
    },
    StandardFile {
        name: "bottlenecks-3",
        description: BOTTLENECKS_DESCRIPTION,
        generate: |data| generate_bottlenecks(data, 2),
    },
    StandardFile {
        name: "extremes",
        description: "The widest queue, the most states, and the hardest for A*",
        generate: |data| data.load_curated(&curated::HARD),
    },
    StandardFile {
        name: "vast",
        description: "The longest snake on nearly empty 20x20 boards",
        generate: |data| generate_vast_cases(data.seed),
    },
];

/// The parameters that determine the content of the standard files.
#[derive(Clone, Copy)]
pub struct StandardData {
    pub seed: u64,
    /// Whether to exclude the cases in which the snake starts on the exit.
    pub exit_free: bool,
}

impl StandardData {
    /// Returns the data that `holedox judge` uses, and that paths such as `standard:vast` refer to.
    pub fn with_default_seed(exit_free: bool) -> StandardData {
        StandardData { seed: 1, exit_free }
    }

    /// Generates every standard file. The sample comes first.
    pub fn generate_files(self) -> Vec<TestFile> {
        parallel::map_slice(parallel::get_core_count(), FILES, |file| TestFile {
            description: file.description,
            ..TestFile::new(file.name.into(), self.get_path(file.name), (file.generate)(self))
        })
    }

    pub fn list_names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|file| file.name)
    }

    /// Returns the path by which commands refer to the standard file `name`.
    pub fn get_path(self, name: &str) -> PathBuf {
        let suffix = if self.exit_free { EXIT_FREE_SUFFIX } else { "" };
        format!("{PATH_PREFIX}{name}{suffix}").into()
    }

    /// Generates the cases of the file `name`, which is one of [`StandardData::list_names`].
    pub fn generate_cases(self, name: &str) -> Vec<Case> {
        let file = FILES.iter().find(|file| file.name == name);
        file.map(|file| (file.generate)(self)).unwrap_or_default()
    }

    fn get_bounds(self, sides: SizeRange) -> Bounds {
        Bounds { rows: sides, cols: sides, length: SizeRange::LENGTHS, exit_free: self.exit_free }
    }

    /// Returns an endless stream of cases of the family `name`, with row and column counts in `sides`.
    fn generate_family(
        self,
        name: &str,
        sides: RangeInclusive<u8>,
    ) -> impl Iterator<Item = Case> + use<> {
        let plan = GenerationPlan {
            families: vec![Family::from_name(name).expect("standard files use existing families")],
            bounds: self.get_bounds(SizeRange { min: *sides.start(), max: *sides.end() }),
            ..GenerationPlan::new(self.seed)
        };
        (FIRST_UNCAPPED_INDEX..).map(move |index| plan.get_case_id(index).case())
    }

    fn load_curated(self, file: &CuratedFile) -> Vec<Case> {
        file.get_allowed_cases(self.exit_free)
    }
}

/// Generates the cases of a standard file with the default seed. `suffixed_name` is the part of its
/// path after [`PATH_PREFIX`], such as `vast` or `vast-x`.
pub(super) fn generate_standard_cases(suffixed_name: &str) -> Result<Vec<Case>> {
    let name = suffixed_name.strip_suffix(EXIT_FREE_SUFFIX).unwrap_or(suffixed_name);
    ensure!(
        FILES.iter().any(|file| file.name == name),
        "the standard files are {}",
        StandardData::list_names().join(", ")
    );
    let exit_free = name != suffixed_name;
    Ok(StandardData::with_default_seed(exit_free).generate_cases(name))
}

/// Samples the enumeration of all boards of up to 2x3 at regular intervals.
fn generate_tiny(data: StandardData) -> Vec<Case> {
    const SAMPLE_COUNT: u64 = 120;
    let all_cases = ExhaustiveCases::new(Bounds {
        rows: SizeRange { min: 1, max: 2 },
        ..data.get_bounds(SizeRange { min: 1, max: 3 })
    });
    (0..SAMPLE_COUNT)
        .map(|index| all_cases.get_case(index * all_cases.case_count / SAMPLE_COUNT))
        .collect()
}

/// Ends with long snakes near the exit. Their bodies have no time to change, so these cases reach the exit
/// in many different shapes, each of which is a critical state.
fn generate_open(data: StandardData) -> Vec<Case> {
    let is_long_and_near = |case: &Case| {
        let length = case.snake().len();
        length >= 7 && (1..length as i32).contains(&astar::solve(case))
    };
    let near_cases = data.generate_family("open", 8..=8).filter(is_long_and_near).take(70);
    data.generate_family("open", 2..=10).take(50).chain(near_cases).collect()
}

fn generate_edges(data: StandardData) -> Vec<Case> {
    let mut boundary_cases = build_boundary_cases();
    if data.exit_free {
        boundary_cases.retain(|case| !case.starts_on_exit());
    }
    data.generate_family("edges", 1..=20).take(80).chain(boundary_cases).collect()
}

fn generate_detours(data: StandardData) -> Vec<Case> {
    let generated = data.generate_family("guided", 4..=10).take(110);
    generated.chain(data.load_curated(&curated::MISLEADING)).collect()
}

/// Selects the curated cases with the longest snakes, and among those the most A* expansions.
fn generate_tail(data: StandardData) -> Vec<Case> {
    let mut cases = data.load_curated(&curated::DISTINGUISHING);
    cases.sort_by_cached_key(|case| Reverse((case.snake().len(), astar::count_expansions(case))));
    cases.truncate(120);
    cases
}

/// Targets solvers that mark visited states with a one-byte case number instead of clearing them.
///
/// After the number wraps, it equals either 0, the mark of states that no case has visited, or the
/// mark of an earlier case, on states that no case has visited since. To expose both, every 32nd case
/// has a far larger board than the others, and the sequence repeats after 256 cases.
fn generate_many_cases(data: StandardData) -> Vec<Case> {
    const PERIOD: usize = 256;
    const LARGE_CASE_INTERVAL: usize = 32;
    let mut small_cases =
        data.generate_family("coiled", 4..=6).filter(|case| astar::solve(case) > 1);
    let mut large_cases =
        data.generate_family("maze", 20..=20).filter(|case| astar::solve(case) > 20);
    let mut sequence = Vec::new();
    for case_number in 1..=PERIOD {
        let is_large = case_number % LARGE_CASE_INTERVAL == 0;
        sequence.extend(if is_large { large_cases.next() } else { small_cases.next() });
    }
    sequence.into_iter().cycle().take(MAX_STANDARD_FILE_CASES).collect()
}

fn generate_large_then_small(data: StandardData) -> Vec<Case> {
    let large_cases = data.generate_family("maze", 15..=20);
    let small_cases = data.generate_family("open", 2..=4);
    large_cases.interleave(small_cases).take(60).collect()
}

fn generate_unreachable(data: StandardData) -> Vec<Case> {
    let corridors = data.generate_family("corridor", 4..=20);
    corridors.filter(|case| astar::solve(case) == UNREACHABLE).take(40).collect()
}

fn generate_long_corridors(data: StandardData) -> Vec<Case> {
    let corridors = data.generate_family("corridor", 16..=20);
    corridors.filter(|case| astar::solve(case) > i32::from(i8::MAX)).take(30).collect()
}

fn generate_longest(data: StandardData) -> Vec<Case> {
    let generated = data.generate_family("longest", 1..=20).take(6);
    generated.chain(data.load_curated(&curated::LONGEST)).collect()
}

fn generate_near_ties(data: StandardData) -> Vec<Case> {
    let generated = data.generate_family("alternative", 1..=20).take(60);
    generated.chain(data.load_curated(&curated::RARE)).collect()
}

/// Returns every third bottleneck case, from `file_index` on. All of them in one file would take a plain
/// BFS longer than `vast` does.
fn generate_bottlenecks(data: StandardData, file_index: usize) -> Vec<Case> {
    let small_cases = data.generate_family("bottleneck", 5..=13).take(45);
    let cases = small_cases.chain(data.load_curated(&curated::BOTTLENECKS));
    cases.skip(file_index).step_by(3).collect()
}
