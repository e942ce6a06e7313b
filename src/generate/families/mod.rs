//! The table of case families. Each submodule implements one family.

mod alternative;
mod bottleneck;
mod coiled;
mod corridor;
mod edges;
mod guided;
mod longest;
mod maze;
mod open;
mod scatter;
mod tuned;
mod vast;

use super::builder::CaseBuilder;
use crate::puzzle::case::Case;

type GenerateFn = fn(&mut CaseBuilder) -> Case;

/// A generator for one kind of case.
#[derive(Debug)]
pub struct Family {
    /// Part of case IDs and of the random generator's key, so it must never change.
    pub name: &'static str,
    pub description: &'static str,
    /// The weight in the default mix during the initial phase of a run.
    pub(super) initial_weight: u64,
    /// The weight in the default mix after the initial phase.
    pub(super) steady_weight: u64,
    /// Whether generating or solving a case takes milliseconds rather than microseconds.
    pub is_expensive: bool,
    /// Whether the generated case depends on `--steps`.
    pub(super) takes_steps: bool,
    pub(super) generate_case: GenerateFn,
}

/// All families. The default mix depends on their order.
pub static FAMILIES: &[Family] = &[
    Family {
        name: "scatter",
        description: "Stones dropped at random",
        initial_weight: 40,
        steady_weight: 1000,
        is_expensive: false,
        takes_steps: false,
        generate_case: scatter::generate_case,
    },
    Family {
        name: "open",
        description: "No stones: the body is the only obstacle",
        initial_weight: 8,
        steady_weight: 300,
        is_expensive: false,
        takes_steps: false,
        generate_case: open::generate_case,
    },
    Family {
        name: "maze",
        description: "Mazes with a few loops",
        initial_weight: 25,
        steady_weight: 600,
        is_expensive: false,
        takes_steps: false,
        generate_case: maze::generate_case,
    },
    Family {
        name: "corridor",
        description: "A long corridor that ends in a room to turn round in",
        initial_weight: 50,
        steady_weight: 1000,
        is_expensive: false,
        takes_steps: false,
        generate_case: corridor::generate_case,
    },
    Family {
        name: "coiled",
        description: "Coiled and boxed-in snakes",
        initial_weight: 35,
        steady_weight: 700,
        is_expensive: false,
        takes_steps: false,
        generate_case: coiled::generate_case,
    },
    Family {
        name: "edges",
        description: "One row or column, 20x20, a full board, a snake on the exit, a sealed exit",
        initial_weight: 30,
        steady_weight: 370,
        is_expensive: false,
        takes_steps: false,
        generate_case: edges::generate_case,
    },
    Family {
        name: "vast",
        description: "Nearly empty 20x20 boards with L = 8: the most states and the widest queue",
        initial_weight: 1,
        steady_weight: 1,
        is_expensive: true,
        takes_steps: false,
        generate_case: vast::generate_case,
    },
    Family {
        name: "guided",
        description: "Hill climbing toward cases whose answer depends on the body",
        initial_weight: 60,
        steady_weight: 30,
        is_expensive: true,
        takes_steps: false,
        generate_case: guided::generate_case,
    },
    Family {
        name: "longest",
        description: "Searches for the largest answer; --steps sets the search budget",
        initial_weight: 1,
        steady_weight: 1,
        is_expensive: true,
        takes_steps: true,
        generate_case: longest::generate_case,
    },
    Family {
        name: "bottleneck",
        description: "Open rooms joined by long corridors: many states, and few shortest routes",
        initial_weight: 20,
        steady_weight: 6,
        is_expensive: true,
        takes_steps: false,
        generate_case: bottleneck::generate_case,
    },
    Family {
        name: "alternative",
        description: "Two very different ways to turn round, of which one is 2 moves longer",
        initial_weight: 30,
        steady_weight: 50,
        is_expensive: true,
        takes_steps: false,
        generate_case: alternative::generate_case,
    },
    Family {
        name: "tuned",
        description: "Cases of other families, changed until they meet --moves, --unreachable or --states",
        initial_weight: 0,
        steady_weight: 0,
        is_expensive: true,
        takes_steps: false,
        generate_case: tuned::generate_case,
    },
];

impl Family {
    pub fn from_name(name: &str) -> Option<&'static Family> {
        FAMILIES.iter().find(|family| family.name == name)
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Family) -> bool {
        self.name == other.name
    }
}
