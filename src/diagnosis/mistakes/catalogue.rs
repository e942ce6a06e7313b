//! Lists the known mistakes, with their names, descriptions and advice.

use super::fault::Fault;
use super::fault::Fault::*;
use super::fault::Limit::*;
use super::faulty_solver::FaultySolver;
use super::model::FaultModel;
use crate::puzzle::case::Move::{Down, Left, Right, Up};

/// A known mistake: a named group of equivalent faults.
#[derive(Debug)]
pub struct Mistake {
    pub name: &'static str,
    /// Must be true of every solver in which this mistake is detected.
    pub description: &'static str,
    /// The usual fix. Unlike `description`, it is not verified by probes.
    pub advice: &'static str,
    /// The variants that diagnosis recognises. The built-in solver has the first. The value in a
    /// `Limited` fault is only an example, since diagnosis measures the actual value.
    pub(super) faults: &'static [Fault],
}

/// The part of a solver that a mistake affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MistakeCategory {
    /// The collision test covers too few or too many cells of the body.
    BodyLength,
    /// States are encoded or marked incorrectly.
    StateKey,
    /// The search takes a shortcut that is not valid.
    InvalidShortcut,
    ExitTestOrder,
    MissingStartTest,
    /// An array is too small.
    Capacity,
    /// An integer type is too narrow.
    IntegerOverflow,
    SwappedCoordinates,
    /// State survives from one case to the next.
    StaleState,
    OutputFormat,
}

impl Mistake {
    pub fn category(&self) -> MistakeCategory {
        match self.faults[0] {
            TailFree | ExtraSegment(_) | VacatedCellBlocks | ConstantLastLink(_) => {
                MistakeCategory::BodyLength
            }
            DirectionNotReversed | Revisits | KeyCells(_) | KeyModulo(_) | KeyHash(_) => {
                MistakeCategory::StateKey
            }
            Shortcut
            | BoundAsAnswer
            | BodyAsStones
            | BodyTestLimitedByLength(_)
            | DepthLimitedByArea
            | MissingMove(_)
            | LevelWidth(_)
            | Limited(Depth | Distance | Visits | BodyTest, _) => MistakeCategory::InvalidShortcut,
            ExitBeforeBody => MistakeCategory::ExitTestOrder,
            StartUntested { .. } => MistakeCategory::MissingStartTest,
            Limited(Pool | Queue, _)
            | SmallBoardArray
            | SmallBodyArray
            | EdgeExcluded(_)
            | EdgeUnchecked(_) => MistakeCategory::Capacity,
            StepCounter { .. } | StepBool(_) | CaseCounter { .. } | StampModulus(_) => {
                MistakeCategory::IntegerOverflow
            }
            SwappedSizes | SwappedStones => MistakeCategory::SwappedCoordinates,
            StaleVisited | StaleStones | StaleFloodFill => MistakeCategory::StaleState,
            NoNewline => MistakeCategory::OutputFormat,
        }
    }

    /// Returns the mistake of which `fault` is a variant. The value of a limit is ignored.
    pub(super) fn from_fault(fault: Fault) -> Option<&'static Mistake> {
        let is_match = |&variant: &Fault| match variant {
            Limited(..) => variant.conflicts_with(fault),
            _ => variant == fault,
        };
        MISTAKES.iter().find(|mistake| mistake.faults.iter().any(is_match))
    }

    /// Creates the built-in solver with this mistake, ready for the first case of a file.
    pub fn create_solver(&self) -> FaultySolver {
        FaultySolver::new(&FaultModel::default().with_fault(self.faults[0]))
    }

    /// Returns whether the mistake is purely in the logic, as opposed to an array or a variable
    /// that is too small.
    pub fn is_logic_error(&self) -> bool {
        let is_storage_error = matches!(
            self.faults[0],
            SmallBoardArray | SmallBodyArray | Limited(Pool | Queue, _) | Revisits | StepBool(_)
        );
        !is_storage_error
    }

    /// Returns whether the mistake shows only on cases with many states and few shortest routes.
    #[cfg(test)]
    pub fn loses_states(&self) -> bool {
        self.faults[0].loses_states()
    }

    /// Returns whether the mistake affects the answer only when the snake starts on the exit.
    pub fn needs_snake_on_exit(&self) -> bool {
        matches!(self.faults[0], ExitBeforeBody | StartUntested { .. })
    }
}

const fn define_mistake(
    name: &'static str,
    faults: &'static [Fault],
    description: &'static str,
    advice: &'static str,
) -> Mistake {
    Mistake { name, description, advice, faults }
}

// The parameters of two built-in solvers. Diagnosis does not measure a solver's actual values.
pub(super) const TYPICAL_HASH_BITS: u32 = 26;
pub(super) const TYPICAL_LEVEL_WIDTH: u32 = 20_000;

const PARTIAL_KEY_DESCRIPTION: &str =
    "Different bodies count as one visited state, as if the key lacked a part.";
const FULL_KEY_ADVICE: &str =
    "Mark a state as visited by its head and all L-1 directions of its body.";
const OWN_SLOT_ADVICE: &str = "Give each state its own slot (400 * 16,384 suffice), or store \
    the whole key in the table and compare it.";
const NO_PRUNING_ADVICE: &str = "Drop the cut: the visited states alone keep the search small.";
const CAPACITY_ADVICE: &str = "Either the queue is too small (it needs room for 400 * 2172 \
    states), or a broken lookup lets states join it more than once.";
const STEP_COUNTER_ADVICE: &str = "Count moves in an int: an answer can be as large as 488.";

/// Every known mistake, in the order in which reports list them.
#[rustfmt::skip]
pub static MISTAKES: &[Mistake] = &[
    define_mistake("tail-free", &[TailFree],
        "The head may step onto the cell that the tail is about to leave.",
        "Test the new head against all L cells of the body, before the body moves."),
    define_mistake("body-too-long",
        &[ExtraSegment(Up), ExtraSegment(Down), ExtraSegment(Left),
          ExtraSegment(Right), VacatedCellBlocks],
        "A cell behind the tail blocks the head.",
        "A snake of L cells has L-1 directions: stop the loop there."),
    define_mistake("direction-not-reversed", &[DirectionNotReversed],
        "After a move, the body is looked for on the wrong side of the head.",
        "Store the opposite of the move: the neck lies behind the head."),
    define_mistake("short-mask",
        &[ConstantLastLink(Up), ConstantLastLink(Down), ConstantLastLink(Left),
          ConstantLastLink(Right)],
        "A move loses the body's last direction, so the tail is looked for in the wrong place.",
        "Keep all L-1 directions when the body moves: at 2 bits each, mask 2 * (L-1) bits."),
    define_mistake("body-as-stones", &[BodyAsStones],
        "The cells where the snake starts stay blocked for ever.",
        "Keep the body out of the map of stones, and test it state by state."),
    define_mistake("body-ignored",
        &[BodyTestLimitedByLength(2), BodyTestLimitedByLength(1), BodyTestLimitedByLength(3),
          Limited(BodyTest, 20)],
        "After some moves the body no longer blocks the head.",
        "Test the body on every move: a snake may have to turn round far from its start."),
    define_mistake("exit-before-body", &[ExitBeforeBody],
        "The head enters the exit although the body covers it.",
        "Check that a move is legal before you check whether it reaches the exit."),
    define_mistake("start-on-exit",
        &[StartUntested { exit_before_visited: true },
          StartUntested { exit_before_visited: false }],
        "A head that starts on the exit is not noticed.",
        "Answer 0 if the head starts on (1,1)."),
    define_mistake("shortcut", &[Shortcut],
        "Once no stone lies between head and exit, the rest is taken as a straight run.",
        "The body can be in the way too: search on until the head is on the exit."),
    define_mistake("bound-as-answer", &[BoundAsAnswer],
        "A route round the cells where the snake starts is taken to be the shortest.",
        "That route is only an upper bound: the body moves on, and may free a shorter one."),
    define_mistake("key-cell", &[KeyCells(1)],
        "It tells visited states apart as if by the head alone.", FULL_KEY_ADVICE),
    define_mistake("key-direction", &[KeyCells(2)],
        "It tells visited states apart as if by the head and its direction alone.",
        FULL_KEY_ADVICE),
    define_mistake("key-3", &[KeyCells(3)], PARTIAL_KEY_DESCRIPTION, FULL_KEY_ADVICE),
    define_mistake("key-4", &[KeyCells(4)], PARTIAL_KEY_DESCRIPTION, FULL_KEY_ADVICE),
    define_mistake("key-5", &[KeyCells(5)], PARTIAL_KEY_DESCRIPTION, FULL_KEY_ADVICE),
    define_mistake("key-6", &[KeyCells(6)], PARTIAL_KEY_DESCRIPTION, FULL_KEY_ADVICE),
    define_mistake("key-7", &[KeyCells(7)], PARTIAL_KEY_DESCRIPTION, FULL_KEY_ADVICE),
    // A modulus is a hash function too, so diagnosis reports this mistake as `key-hash`.
    define_mistake("key-modulo", &[KeyModulo(6_000_028)],
        "States whose keys are equal modulo a table size count as one visited state.",
        OWN_SLOT_ADVICE),
    define_mistake("key-hash", &[KeyHash(TYPICAL_HASH_BITS)],
        "Unrelated states count as one visited state, as if a hash or a modulus gave them one slot.",
        OWN_SLOT_ADVICE),
    define_mistake("states-revisited", &[Revisits],
        "States are visited again and again, so even a small search does not end.",
        "Mark each state when it joins the queue, not when it leaves, and look it up under the same key."),
    define_mistake("prune-distance", &[Limited(Distance, 8)],
        "States are cut once the head strays too far beyond its first distance from the exit.",
        NO_PRUNING_ADVICE),
    define_mistake("prune-depth", &[DepthLimitedByArea, Limited(Depth, 400)],
        "The search gives up after a set number of moves.", NO_PRUNING_ADVICE),
    define_mistake("prune-visits", &[Limited(Visits, 16)],
        "The head may enter each cell only so many times.", NO_PRUNING_ADVICE),
    define_mistake("prune-level", &[LevelWidth(TYPICAL_LEVEL_WIDTH)],
        "When a level of the search has many states, those far from the exit are dropped.",
        NO_PRUNING_ADVICE),
    define_mistake("small-pool", &[Limited(Pool, 100_000)],
        "It fails once a search has many states.", CAPACITY_ADVICE),
    define_mistake("small-queue", &[Limited(Queue, 32_768)],
        "It fails once many states wait in the queue at the same time.", CAPACITY_ADVICE),
    define_mistake("steps-8bit", &[StepCounter { min: 0, max: 255 }],
        "The count of moves wraps round after 255.", STEP_COUNTER_ADVICE),
    define_mistake("steps-7bit",
        &[StepCounter { min: -128, max: 127 }, StepCounter { min: 0, max: 127 }],
        "The count of moves wraps round after 127.", STEP_COUNTER_ADVICE),
    define_mistake("steps-bool", &[StepBool(-1), StepBool(1)],
        "The count of moves never gets past 1, as if it were a bool.", STEP_COUNTER_ADVICE),
    define_mistake("case-counter-8bit",
        &[CaseCounter { min: 0, max: 255 }, CaseCounter { min: -128, max: 127 }],
        "The case number wraps round, as if it were a byte.",
        "Count cases in an int: a file may hold any number."),
    define_mistake("case-stamp-8bit", &[StampModulus(256), StampModulus(128)],
        "States that were visited 128 or 256 cases earlier count as visited again.",
        "If you stamp states with the case number, use an int, or clear the table."),
    define_mistake("swapped-sizes", &[SwappedSizes],
        "Rows are checked against the number of columns, and columns against that of rows.",
        "The first number of a case is the rows, the second the columns."),
    define_mistake("swapped-stones", &[SwappedStones],
        "Stones are stored with row and column swapped.",
        "A stone's line gives its row first, as the snake's lines do."),
    define_mistake("small-board", &[SmallBoardArray],
        "Row 20 and column 20 are lost.",
        "Rows and columns run from 1 to 20: size the arrays 21 or more."),
    define_mistake("small-body", &[SmallBodyArray],
        "The eighth cell of the snake is lost.",
        "Make room for 8 cells, or 14 bits of directions."),
    define_mistake("stale-visited", &[StaleVisited],
        "States visited in one case still count as visited in the next.",
        "Clear the visited table before each case."),
    define_mistake("stale-stones", &[StaleStones],
        "Stones of one case are still there in the next.",
        "Before each case, clear the map and every table made from it."),
    define_mistake("stale-flood", &[StaleFloodFill],
        "Cells that a first search, without the body, reached in one case stay marked in the next.",
        "Clear the tables of both searches before each case."),
    define_mistake("no-newline", &[NoNewline],
        "No line end follows an answer, so the lines run together.",
        "End each \"Case k: answer\" with a newline."),
];

/// Faults without a name, since a clue that shows the route explains them better. They are modelled
/// so that diagnosis neither confuses them with a known mistake nor misses one that they mask.
#[rustfmt::skip]
pub(super) const UNNAMED_FAULTS: &[Fault] = &[
    EdgeExcluded(Down), EdgeExcluded(Right),
    EdgeUnchecked(Up), EdgeUnchecked(Down), EdgeUnchecked(Left), EdgeUnchecked(Right),
    MissingMove(Up), MissingMove(Down), MissingMove(Left), MissingMove(Right),
];
