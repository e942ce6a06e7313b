//! Defines the defects that the simulated search can have. `catalogue` names and describes them.

use std::mem::discriminant;

use crate::puzzle::case::Move;

/// A quantity that a solver caps at some value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The number of moves in a route.
    Depth,
    /// The amount by which the head's distance from the exit may exceed its initial distance.
    Distance,
    /// The number of times that the head may enter a cell.
    Visits,
    /// The number of moves during which body collisions are tested.
    BodyTest,
    /// The total number of states in a search.
    Pool,
    /// The number of states in the queue at one time.
    Queue,
}

/// One modelled defect of a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The collision test omits the tail.
    TailFree,
    /// The collision test includes an extra cell, next to the tail in this direction.
    ExtraSegment(Move),
    /// The collision test includes the cell that the tail has just vacated.
    VacatedCellBlocks,
    /// The link behind the head stores the direction of the move instead of its opposite.
    DirectionNotReversed,
    /// After a move, the last link always has this direction.
    ConstantLastLink(Move),
    /// The snake's initial cells stay blocked.
    BodyAsStones,
    /// [`Limit::BodyTest`] is this multiple of the snake's length.
    BodyTestLimitedByLength(u32),
    /// A move is tested for the exit before it is tested for a body collision.
    ExitBeforeBody,
    /// The initial state is not tested for the exit. With `exit_before_visited`, a successor is
    /// tested for the exit before it is looked up in the visited set.
    StartUntested { exit_before_visited: bool },
    /// Once no stone lies between the head and the exit, their Manhattan distance is added to the
    /// move count and returned.
    Shortcut,
    /// A route that avoids the snake's initial cells is returned, though it is only an upper bound.
    BoundAsAnswer,
    /// The key of the visited set contains only this many cells of the snake.
    KeyCells(usize),
    /// The visited set is indexed by the key modulo this table size, and compares no keys.
    KeyModulo(u32),
    /// The visited set is indexed by this many bits of a well-mixed hash, and compares no keys.
    KeyHash(u32),
    /// Each level of the search keeps only this many states: those nearest to the exit.
    LevelWidth(u32),
    /// The visited set has no effect.
    Revisits,
    /// [`Limit::Depth`] is the area of the board.
    DepthLimitedByArea,
    /// The quantity is capped at this value.
    Limited(Limit, u32),
    /// The move count wraps around within `min..=max`.
    StepCounter { min: i32, max: i32 },
    /// The move count is a `bool`, and an unreachable exit is printed as this value.
    StepBool(i32),
    /// The printed case number wraps around within `min..=max`.
    CaseCounter { min: i32, max: i32 },
    /// Visited states are stamped with the case number modulo this value, and never cleared.
    StampModulus(u32),
    /// The row count and the column count are swapped.
    SwappedSizes,
    /// The row and the column of each stone are swapped.
    SwappedStones,
    /// The board array lacks the last row and column of the largest board.
    SmallBoardArray,
    /// The body array lacks the last cell of the longest snake.
    SmallBodyArray,
    /// The visited set is not cleared between cases.
    StaleVisited,
    /// The stones are not cleared between cases.
    StaleStones,
    /// The visited cells of a preliminary flood fill are not cleared between cases.
    StaleFloodFill,
    /// No newline follows an answer.
    NoNewline,
    /// The head never enters the last row or column on this side.
    EdgeExcluded(Move),
    /// The head may move one cell beyond this side of the board.
    EdgeUnchecked(Move),
    /// The head never moves in this direction.
    MissingMove(Move),
}

impl Fault {
    /// Returns whether the order in which a solver tries the four moves affects its answers.
    pub fn depends_on_move_order(self) -> bool {
        matches!(self, Fault::KeyCells(_) | Fault::Limited(Limit::Visits, _) | Fault::Shortcut)
    }

    /// Returns whether states that lie on no short route can affect the solver's output.
    pub fn depends_on_every_state(self) -> bool {
        use Fault::*;
        self.is_capacity_fault()
            || self.loses_states()
            || matches!(self, Shortcut | StampModulus(_) | StaleVisited)
    }

    /// Returns whether the solver loses some states of a large search, which changes its answer
    /// only if they cut every shortest route.
    pub fn loses_states(self) -> bool {
        matches!(self, Fault::KeyModulo(_) | Fault::KeyHash(_) | Fault::LevelWidth(_))
    }

    /// Returns whether the solver stops testing for body collisions after some number of moves.
    pub fn ignores_body(self) -> bool {
        matches!(self, Fault::BodyTestLimitedByLength(_) | Fault::Limited(Limit::BodyTest, _))
    }

    /// Returns whether the answer to a single small case can reveal this fault. Every other fault
    /// has a dedicated experiment.
    pub fn shows_on_one_small_case(self) -> bool {
        use Fault::*;
        let needs_several_cases = matches!(
            self,
            CaseCounter { .. }
                | StampModulus(_)
                | StaleVisited
                | StaleStones
                | StaleFloodFill
                | NoNewline
        );
        !needs_several_cases && !self.is_capacity_fault() && !self.loses_states()
    }

    /// Returns whether this fault makes the solver fail once a search has too many states.
    fn is_capacity_fault(self) -> bool {
        matches!(self, Fault::Revisits | Fault::Limited(Limit::Pool | Limit::Queue, _))
    }

    /// Returns whether `self` and `other` are values of one parameter, so that no solver has both.
    pub fn conflicts_with(self, other: Fault) -> bool {
        let canonicalize = |fault| match fault {
            Fault::DepthLimitedByArea => Fault::Limited(Limit::Depth, 0),
            Fault::BodyTestLimitedByLength(_) => Fault::Limited(Limit::BodyTest, 0),
            Fault::VacatedCellBlocks => Fault::ExtraSegment(Move::Up),
            Fault::KeyModulo(_) => Fault::KeyHash(0),
            _ => fault,
        };
        match (canonicalize(self), canonicalize(other)) {
            (Fault::Limited(limit, _), Fault::Limited(other_limit, _)) => limit == other_limit,
            (Fault::EdgeExcluded(_) | Fault::EdgeUnchecked(_), _) => self == other,
            (first, second) => discriminant(&first) == discriminant(&second),
        }
    }
}
