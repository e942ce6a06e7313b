//! Parses the input. A cell is `ROW_STRIDE * row + column`, so a closed border surrounds the board.

pub const ROW_STRIDE: usize = 32;
pub const CELL_COUNT: usize = 22 * ROW_STRIDE;

pub struct Case {
    /// The cells of the snake, head first.
    pub snake: Vec<usize>,
    pub is_open: [bool; CELL_COUNT],
}

/// Returns the cases of `input`, up to the line `0 0 0`.
pub fn parse_cases(input: &str) -> impl Iterator<Item = Case> {
    let mut numbers = input.split_ascii_whitespace().map_while(|word| word.parse().ok());
    std::iter::from_fn(move || parse_case(&mut numbers))
}

fn parse_case(numbers: &mut impl Iterator<Item = usize>) -> Option<Case> {
    let row_count = numbers.next().filter(|&count| count > 0)?;
    let column_count = numbers.next()?;
    let mut is_open = [false; CELL_COUNT];
    for row in 1..=row_count {
        is_open[ROW_STRIDE * row + 1..][..column_count].fill(true);
    }
    let snake = parse_cells(numbers)?;
    for stone in parse_cells(numbers)? {
        is_open[stone] = false;
    }
    Some(Case { snake, is_open })
}

/// Parses a count, and that many cells.
fn parse_cells(numbers: &mut impl Iterator<Item = usize>) -> Option<Vec<usize>> {
    let count = numbers.next()?;
    (0..count).map(|_| Some(ROW_STRIDE * numbers.next()? + numbers.next()?)).collect()
}
