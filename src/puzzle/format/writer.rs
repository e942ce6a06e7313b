//! Writes cases in the judge's exact layout.

use core::fmt::NumBuffer;
use std::fmt;

use crate::puzzle::case::{Case, Cell};

/// The line that ends an input file.
pub const TERMINATOR: &[u8] = b"0 0 0\n";

/// The maximum size in bytes of two coordinates with their separators, as in `20 20\n`.
const MAX_PAIR_SIZE: usize = 6;

/// Appends `case` and the blank line after it to `text`.
pub fn push_case(text: &mut Vec<u8>, case: &Case) {
    push_pairs(text, &[Cell::new(case.rows(), case.cols())], b' ');
    push_count(text, case.snake());
    push_pairs(text, case.snake(), b'\n');
    push_count(text, case.stones());
    push_pairs(text, case.stones(), b'\n');
    text.push(b'\n');
}

fn push_count(text: &mut Vec<u8>, cells: &[Cell]) {
    text.extend_from_slice(cells.len().format_into(&mut NumBuffer::new()).as_bytes());
    text.push(b'\n');
}

/// Appends the row, a space, the column and `pair_separator` for each of `cells`.
///
/// Each number takes three stores and no branch. For a one-digit number, the second store
/// overwrites the tens digit.
fn push_pairs(text: &mut Vec<u8>, cells: &[Cell], pair_separator: u8) {
    let mut offset = text.len();
    text.resize(offset + MAX_PAIR_SIZE * cells.len(), 0);
    for cell in cells {
        for (number, separator) in [(cell.row, b' '), (cell.col, pair_separator)] {
            let ones_index = usize::from(number >= 10);
            let bytes = &mut text[offset..offset + 3];
            bytes[0] = b'0' + number / 10;
            bytes[ones_index] = b'0' + number % 10;
            bytes[ones_index + 1] = separator;
            offset += 2 + ones_index;
        }
    }
    text.truncate(offset);
}

/// Formats the case in the judge's format, without the trailing blank line or the terminator `0 0 0`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        push_case(&mut text, self);
        writeln!(f, "{}", String::from_utf8_lossy(text.trim_ascii_end()))
    }
}

/// Returns a complete input file for `cases`, in the judge's format.
pub fn input_text(cases: &[Case]) -> String {
    let mut text = Vec::new();
    for case in cases {
        push_case(&mut text, case);
    }
    text.extend_from_slice(TERMINATOR);
    String::from_utf8(text).expect("only ASCII was written")
}
