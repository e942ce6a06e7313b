//! Checks that test data covers the extremes of the problem's constraints.

use super::TestFile;
use crate::puzzle::case::{Case, MAX_LENGTH, MAX_SIDE, MIN_LENGTH, UNREACHABLE};
use crate::puzzle::solvers::{astar, bfs};

/// The stone count from which a board of the max size is nearly full.
const NEARLY_FULL_STONE_COUNT: usize = 390;
/// With fewer states in a file, a solver that keeps its visited states in a tree is still fast enough.
const HEAVY_FILE_STATE_COUNT: u32 = 3_000_000;

struct Extreme {
    description: &'static str,
    is_covered_by: fn(&TestFile) -> bool,
}

const EXTREMES: &[Extreme] = &[
    Extreme {
        description: "a 20x20 board with L = 8",
        is_covered_by: |file| file.cases.iter().any(has_max_size),
    },
    Extreme {
        description: "a board of one row, with a way out",
        is_covered_by: |file| has_case(file, |case, answer| case.rows() == 1 && answer > 0),
    },
    Extreme {
        description: "a board of one column, with a way out",
        is_covered_by: |file| has_case(file, |case, answer| case.cols() == 1 && answer > 0),
    },
    Extreme {
        description: "the shortest snake, L = 2",
        is_covered_by: |file| file.cases.iter().any(has_min_length),
    },
    Extreme {
        description: "a board with no stones",
        is_covered_by: |file| file.cases.iter().any(|case| case.stones().is_empty()),
    },
    Extreme {
        description: "390 stones or more, of which the last decides the answer",
        is_covered_by: |file| has_case(file, depends_on_last_of_many_stones),
    },
    Extreme {
        description: "the answer -1",
        is_covered_by: |file| file.answers.contains(&UNREACHABLE),
    },
    Extreme {
        description: "a long answer, of more than 255 moves",
        is_covered_by: |file| file.answers.iter().any(|&answer| answer > i32::from(u8::MAX)),
    },
    Extreme {
        description: "many cases, more than 255 in one file",
        is_covered_by: |file| file.cases.len() > usize::from(u8::MAX),
    },
    Extreme {
        description: "a file that slow solvers fail: 3 million states on 20x20 boards with L = 8",
        is_covered_by: is_heavy,
    },
];

/// Returns the description of each extreme that none of `files` covers.
pub fn find_missing_extremes(files: &[TestFile]) -> Vec<&'static str> {
    EXTREMES
        .iter()
        .filter(|extreme| !files.iter().any(extreme.is_covered_by))
        .map(|extreme| extreme.description)
        .collect()
}

/// Returns whether `predicate` holds for any case of `file` and its answer.
fn has_case(file: &TestFile, predicate: fn(&Case, i32) -> bool) -> bool {
    file.cases.iter().zip(&file.answers).any(|(case, &answer)| predicate(case, answer))
}

fn has_max_size(case: &Case) -> bool {
    case.rows() == MAX_SIDE
        && case.cols() == MAX_SIDE
        && case.snake().len() == usize::from(MAX_LENGTH)
}

fn has_min_length(case: &Case) -> bool {
    case.snake().len() == usize::from(MIN_LENGTH)
}

/// Returns whether the board of `case` is nearly full, and `answer` changes without its last stone.
fn depends_on_last_of_many_stones(case: &Case, answer: i32) -> bool {
    let stones = case.stones();
    if stones.len() < NEARLY_FULL_STONE_COUNT {
        return false;
    }
    let without_last_stone = case.with_stones(&stones[..stones.len() - 1]);
    without_last_stone.is_some_and(|case| astar::solve(&case) != answer)
}

fn is_heavy(file: &TestFile) -> bool {
    let mut state_count = 0;
    for case in file.cases.iter().filter(|case| has_max_size(case)) {
        state_count += bfs::search_all(case).state_count;
        if state_count >= HEAVY_FILE_STATE_COUNT {
            return true;
        }
    }
    false
}
