//! Defines the observations that diagnosis can make about a failure.

use super::answer_pattern::AnswerPattern;
use super::relaxed_search::{IllegalRoute, Obstacle};
use crate::diagnosis::mistakes::MissingMoves;
use crate::puzzle::case::{Cell, Move};

/// A fact that a run demonstrated or that the puzzle's rules imply. A clue is never a guess.
#[derive(Clone, Debug)]
pub enum Clue {
    /// Routes whose length equals the incorrect answer. All make the same kind of illegal step,
    /// and the solver answers the probes as if it made that step.
    IllegalStep(Vec<IllegalRoute>),
    /// A route of length `moves` must cross one of `obstacles`, but no probe determined which.
    AmbiguousIllegalStep { moves: usize, obstacles: Vec<Obstacle> },
    /// The solver never makes moves of this `kind`, and the shortest route contains one.
    MissedMove { kind: MissingMoves, move_number: usize, from: Cell, direction: Move },
    /// The case at `case_index` is answered correctly in isolation. If `stones` is not empty, it is
    /// also answered correctly once these stones are removed from the preceding case.
    StaleState { case_index: usize, actual: i32, stones: Vec<Cell> },
    /// The incorrect answer follows a pattern that also holds on trivial cases.
    AnswerPattern(AnswerPattern),
    /// The answers are correct, but the text around them is not.
    OutputFormat,
    /// The number of printed answers, which differs from the number of cases.
    AnswerCount(usize),
    /// The solver prints nothing, even for trivial cases.
    NoOutput,
    /// The solver throws an exception while it reads this input line. `text` is `None` if the line
    /// is past the end of the input.
    InputLine { line_number: usize, text: Option<String> },
    /// The number of states that a plain breadth-first search visits: the sum over all cases for a
    /// time limit, and the maximum for a memory limit.
    StateCount(u64),
    /// The peak memory in bytes on an input without cases.
    IdleMemory(u64),
}
