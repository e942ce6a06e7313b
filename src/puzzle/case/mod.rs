//! Defines a case, which is valid by construction, and the puzzle's limits.

mod cell;
#[cfg(test)]
pub(crate) mod testing;

use arrayvec::ArrayVec;
pub(crate) use cell::CellSet;
pub use cell::{Cell, Move};

/// The maximum number of rows, and of columns, of a board.
pub const MAX_SIDE: u8 = 20;
/// The minimum number of cells of a snake.
pub const MIN_LENGTH: u8 = 2;
/// The maximum number of cells of a snake.
pub const MAX_LENGTH: u8 = 8;
/// The answer when the head cannot reach the exit.
pub const UNREACHABLE: i32 = -1;

/// The cells of a snake, head first.
pub(crate) type Snake = ArrayVec<Cell, { MAX_LENGTH as usize }>;

/// A board, a snake and stones that obey the puzzle's rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    rows: u8,
    cols: u8,
    snake: Snake,
    /// In file order, because the behaviour of an incorrect solver may depend on it.
    stones: Vec<Cell>,
    /// The cells of the board that have no stone.
    open_cells: CellSet,
}

/// The rule of the puzzle that an invalid case violates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
#[non_exhaustive]
pub enum CaseError {
    #[error("the board is {0}x{1}, but rows and columns must each be 1 to {MAX_SIDE}")]
    BoardSize(u32, u32),
    #[error("the snake's length is {0}, but must be {MIN_LENGTH} to {MAX_LENGTH}")]
    Length(u32),
    #[error("({row},{col}) is off the {rows}x{cols} board; rows and columns count from 1")]
    OffBoard { row: u32, col: u32, rows: u8, cols: u8 },
    #[error("the body has a gap: {1} is not next to {0}")]
    Gap(Cell, Cell),
    #[error("the body crosses itself at {0}")]
    Crossing(Cell),
    #[error("a stone lies on the exit (1,1)")]
    StoneOnExit,
    #[error("the stone at {0} lies under the snake")]
    StoneUnderSnake(Cell),
    #[error("the stone at {0} is listed twice")]
    RepeatedStone(Cell),
}

impl Case {
    /// Validates the arguments and creates a case. `snake` lists the head first.
    ///
    /// ```
    /// use holedox::{Case, Cell};
    ///
    /// let case = Case::new(1, 3, &[Cell::new(1, 2), Cell::new(1, 3)], &[])?;
    /// assert_eq!(holedox::solve(&case), 1);
    /// # Ok::<(), holedox::CaseError>(())
    /// ```
    pub fn new(rows: u8, cols: u8, snake: &[Cell], stones: &[Cell]) -> Result<Case, CaseError> {
        let mut case = Case::create_empty();
        let length = snake.len().try_into().unwrap_or(u32::MAX);
        case.reset_dimensions(rows.into(), cols.into(), length)?;
        for cell in snake {
            case.push_segment(cell.row.into(), cell.col.into())?;
        }
        case.stones.reserve_exact(stones.len());
        let mut vacant_cells = case.get_vacant_cells();
        for cell in stones {
            case.push_stone(cell.row.into(), cell.col.into(), &mut vacant_cells)?;
        }
        Ok(case)
    }

    /// Returns the number of rows of the board.
    pub fn rows(&self) -> u8 {
        self.rows
    }

    /// Returns the number of columns of the board.
    pub fn cols(&self) -> u8 {
        self.cols
    }

    /// Returns the snake's cells, head first.
    pub fn snake(&self) -> &[Cell] {
        &self.snake
    }

    /// Returns the first cell of the snake.
    pub fn head(&self) -> Cell {
        self.snake[0]
    }

    /// Returns the stones, in file order.
    pub fn stones(&self) -> &[Cell] {
        &self.stones
    }

    /// Returns whether `cell` is on the board and has no stone. The snake may occupy an open cell.
    pub fn is_open(&self, cell: Cell) -> bool {
        cell.row <= self.rows && cell.col <= self.cols && self.open_cells.contains(cell)
    }

    /// Returns the case after one move in `direction`, or `None` if that move is illegal.
    pub fn after(&self, direction: Move) -> Option<Case> {
        let mut next = self.clone();
        self.move_snake(&mut next.snake, direction).then_some(next)
    }

    /// Yields this case, then the case after each move of `route`, up to the first illegal move.
    pub(crate) fn follow_route<R: IntoIterator<Item = Move>>(
        &self,
        route: R,
    ) -> impl Iterator<Item = Case> + use<R> {
        let mut route = route.into_iter();
        std::iter::successors(Some(self.clone()), move |case| case.after(route.next()?))
    }

    /// Returns whether every move of `route` is legal and the head ends on the exit.
    pub(crate) fn is_solved_by(&self, route: &[Move]) -> bool {
        let mut snake = self.snake.clone();
        route.iter().all(|&direction| self.move_snake(&mut snake, direction))
            && snake[0] == Cell::EXIT
    }

    /// Moves `snake` one step in `direction`, even if that is illegal. Returns whether it is legal.
    fn move_snake(&self, snake: &mut Snake, direction: Move) -> bool {
        let mut cell = snake[0].step(direction);
        let is_legal = self.is_open(cell) && !snake.contains(&cell);
        snake.iter_mut().for_each(|segment| std::mem::swap(segment, &mut cell));
        is_legal
    }

    /// Creates the smallest case whose snake does not cover the exit.
    pub(crate) fn create_minimal() -> Case {
        Case::new(1, 3, &[Cell::new(1, 2), Cell::new(1, 3)], &[])
            .expect("the minimal case is valid")
    }

    pub(crate) fn open_cells(&self) -> &CellSet {
        &self.open_cells
    }

    pub(crate) fn area(&self) -> u32 {
        u32::from(self.rows) * u32::from(self.cols)
    }

    /// Returns whether any cell of the snake is on the exit.
    pub(crate) fn starts_on_exit(&self) -> bool {
        self.snake.contains(&Cell::EXIT)
    }

    /// Returns a copy with its stones replaced by `stones`, or `None` if that is invalid.
    pub(crate) fn with_stones(&self, stones: &[Cell]) -> Option<Case> {
        Case::new(self.rows, self.cols, &self.snake, stones).ok()
    }

    /// Returns a copy on a board of `rows` by `cols` cells, or `None` if that is invalid.
    /// `transform` maps each stone and snake cell to its new position, or to `None` to remove it.
    pub(crate) fn map_cells(
        &self,
        rows: u8,
        cols: u8,
        transform: impl Fn(Cell) -> Option<Cell>,
    ) -> Option<Case> {
        let snake: Snake = self.snake.iter().copied().filter_map(&transform).collect();
        let stones: Vec<Cell> = self.stones.iter().copied().filter_map(&transform).collect();
        Case::new(rows, cols, &snake, &stones).ok()
    }

    /// Returns a copy with rows and columns swapped.
    pub(crate) fn to_transposed(&self) -> Case {
        self.map_cells(self.cols, self.rows, |cell| Some(cell.to_transposed()))
            .expect("the transpose of a valid case is valid")
    }
}

/// Mutations for the generators. Each preserves validity.
impl Case {
    /// Adds or removes a stone at `cell`. Does nothing on the exit or under the snake.
    pub(crate) fn toggle_stone(&mut self, cell: Cell) {
        if let Some(index) = self.stones.iter().position(|&stone| stone == cell) {
            self.stones.swap_remove(index);
            self.open_cells.insert(cell);
        } else {
            _ = self.push_stone(cell.row.into(), cell.col.into(), &mut self.get_vacant_cells());
        }
    }

    /// Returns a copy with `snake` as its snake and the stones under it removed, or `None` if that
    /// is invalid.
    pub(crate) fn with_snake(&self, snake: &[Cell]) -> Option<Case> {
        let stones: Vec<Cell> =
            self.stones.iter().copied().filter(|stone| !snake.contains(stone)).collect();
        Case::new(self.rows, self.cols, snake, &stones).ok()
    }
}

/// Incremental construction, which lets the reader report the line of a rule violation and reuse
/// one allocation for a whole file. The case is valid once its last segment has been pushed.
impl Case {
    pub(crate) fn create_empty() -> Case {
        Case {
            rows: 0,
            cols: 0,
            snake: Snake::new(),
            stones: Vec::new(),
            open_cells: CellSet::default(),
        }
    }

    /// Validates the sizes and resets the case to an empty board of `rows` by `cols` cells. The
    /// caller must then push `length` segments.
    #[inline]
    pub(crate) fn reset_dimensions(
        &mut self,
        rows: u32,
        cols: u32,
        length: u32,
    ) -> Result<(), CaseError> {
        let valid_sides = 1..=u32::from(MAX_SIDE);
        if !valid_sides.contains(&rows) || !valid_sides.contains(&cols) {
            return Err(CaseError::BoardSize(rows, cols));
        }
        if !(u32::from(MIN_LENGTH)..=u32::from(MAX_LENGTH)).contains(&length) {
            return Err(CaseError::Length(length));
        }
        self.rows = rows as u8;
        self.cols = cols as u8;
        self.open_cells = CellSet::from_board_size(self.rows, self.cols);
        self.snake.clear();
        self.stones.clear();
        Ok(())
    }

    /// Appends the cell at `row` and `col` to the tail of the snake.
    #[inline]
    pub(crate) fn push_segment(&mut self, row: u32, col: u32) -> Result<(), CaseError> {
        let cell = self.validate_cell(row, col)?;
        if self.snake.contains(&cell) {
            return Err(CaseError::Crossing(cell));
        }
        if let Some(&tail) = self.snake.last()
            && tail.distance_to(cell) != 1
        {
            return Err(CaseError::Gap(tail, cell));
        }
        self.snake.push(cell);
        Ok(())
    }

    /// Returns the cells on which a stone may be added.
    #[inline]
    pub(crate) fn get_vacant_cells(&self) -> CellSet {
        let mut vacant_cells = self.open_cells;
        vacant_cells.remove(Cell::EXIT);
        self.snake.iter().for_each(|&cell| vacant_cells.remove(cell));
        vacant_cells
    }

    /// Adds a stone at `row` and `col`. `vacant_cells` must be the result of
    /// [`Case::get_vacant_cells`]; this method updates it for the next call.
    #[inline]
    pub(crate) fn push_stone(
        &mut self,
        row: u32,
        col: u32,
        vacant_cells: &mut CellSet,
    ) -> Result<(), CaseError> {
        let cell = self.validate_cell(row, col)?;
        if !vacant_cells.contains(cell) {
            return Err(match cell {
                Cell::EXIT => CaseError::StoneOnExit,
                _ if self.snake.contains(&cell) => CaseError::StoneUnderSnake(cell),
                _ => CaseError::RepeatedStone(cell),
            });
        }
        vacant_cells.remove(cell);
        self.open_cells.remove(cell);
        self.stones.push(cell);
        Ok(())
    }

    /// Returns the cell at `row` and `col`, or an error if that is off the board.
    #[inline]
    fn validate_cell(&self, row: u32, col: u32) -> Result<Cell, CaseError> {
        let Case { rows, cols, .. } = *self;
        if row.wrapping_sub(1) < rows.into() && col.wrapping_sub(1) < cols.into() {
            Ok(Cell::new(row as u8, col as u8))
        } else {
            Err(CaseError::OffBoard { row, col, rows, cols })
        }
    }
}
