//! Embeds the test cases of `corpus/curated` in the binary.

use crate::puzzle::case::Case;
use crate::puzzle::format::read_cases;

/// An embedded input file.
pub struct CuratedFile {
    /// The file name without its extension.
    pub name: &'static str,
    text: &'static [u8],
}

macro_rules! embed_file {
    ($name:literal) => {
        CuratedFile {
            name: $name,
            text: include_bytes!(concat!("../../corpus/curated/", $name, ".in")),
        }
    };
}

/// The sample input of the problem statement.
pub static SAMPLE: CuratedFile = embed_file!("sample");
/// Cheap cases that distinguish the known mistakes from each other.
pub static DISTINGUISHING: CuratedFile = embed_file!("telling");
/// The same case several times.
pub static REPEATED: CuratedFile = embed_file!("repeated");
/// Cases on which a heuristic that overestimates the distance finds a suboptimal route.
pub static MISLEADING: CuratedFile = embed_file!("luring");
/// Cases that expose the mutants whose failures are too rare for random cases.
pub static RARE: CuratedFile = embed_file!("rare");
/// Cases whose critical states share their head cell with many other states.
pub static TIGHT_TURNS: CuratedFile = embed_file!("tight-turns");
/// Cases with very large answers.
pub static LONGEST: CuratedFile = embed_file!("longest");
/// Open boards with increasing state counts and queue sizes.
pub static LARGE_QUEUE: CuratedFile = embed_file!("crowded");
/// Extreme cases, such as the largest queue, the most states and the most A* expansions.
pub static HARD: CuratedFile = embed_file!("hard");
/// Cases with many states and many critical states, by increasing state count.
pub static BOTTLENECKS: CuratedFile = embed_file!("bottlenecks");
/// One case with a large queue but few states. The library runs it instead of the larger cases.
pub static WIDE_QUEUE: CuratedFile = embed_file!("wide");
/// Shrunk findings against the known mistakes.
pub static MINIMAL: CuratedFile = embed_file!("minimal");
/// Small cases that expose the known mistakes, singly and in combination. Only diagnosis runs them.
pub static PROBES: CuratedFile = embed_file!("isolating");

/// The files that test a solver, in execution order: cheapest first.
pub static ALL: [&CuratedFile; 9] = [
    &SAMPLE,
    &MINIMAL,
    &REPEATED,
    &DISTINGUISHING,
    &MISLEADING,
    &RARE,
    &LONGEST,
    &LARGE_QUEUE,
    &HARD,
];

impl CuratedFile {
    /// Parses the file and returns its cases.
    pub fn cases(&self) -> Vec<Case> {
        read_cases(self.text).expect("a test reads every curated file")
    }

    /// Returns the cases, excluding those whose snake covers the exit if `exit_free` is set.
    pub fn get_allowed_cases(&self, exit_free: bool) -> Vec<Case> {
        self.cases().into_iter().filter(|case| !(exit_free && case.starts_on_exit())).collect()
    }
}
