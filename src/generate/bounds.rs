//! Limits on the size of generated cases.

use super::criteria::CountRange;
use crate::puzzle::case::{MAX_LENGTH, MAX_SIDE, MIN_LENGTH};

/// The inclusive range from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeRange {
    pub min: u8,
    pub max: u8,
}

impl SizeRange {
    pub const SIDES: SizeRange = SizeRange { min: 1, max: MAX_SIDE };
    pub const LENGTHS: SizeRange = SizeRange { min: MIN_LENGTH, max: MAX_LENGTH };

    /// Parses `text` as `N` or as the inclusive range `A..B`, which must be within this range.
    pub fn parse_within(self, text: &str) -> Result<SizeRange, String> {
        if let Ok(counts) = text.parse::<CountRange>()
            && let (Ok(min), Ok(max)) = (counts.min.try_into(), counts.max.try_into())
            && let Some(range) = self.narrow_to(min, max)
        {
            return Ok(range);
        }
        Err(format!("expected N or A..B, with {} <= A <= B <= {}", self.min, self.max))
    }

    /// Returns the range from `min` to `max`, or `None` if that is empty or not within this range.
    pub fn narrow_to(self, min: u8, max: u8) -> Option<SizeRange> {
        (self.min <= min && min <= max && max <= self.max).then_some(SizeRange { min, max })
    }
}

/// The constraints that every generated case satisfies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub rows: SizeRange,
    pub cols: SizeRange,
    pub length: SizeRange,
    /// Whether the snake must not cover the exit initially.
    pub exit_free: bool,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a snake of {} cells does not fit on a {}x{} board{}; lower --length, or raise --rows or --cols",
    .0.length.min, .0.rows.max, .0.cols.max, if .0.exit_free { " with the exit left free" } else { "" }
)]
pub struct SnakeTooLongError(Bounds);

impl Bounds {
    pub const UNRESTRICTED: Bounds = Bounds {
        rows: SizeRange::SIDES,
        cols: SizeRange::SIDES,
        length: SizeRange::LENGTHS,
        exit_free: false,
    };

    /// Returns the maximum length of a snake on a board of `rows` by `cols` cells. Every board has a
    /// path from the exit through all cells, so only the area matters.
    pub fn get_max_length(&self, rows: u8, cols: u8) -> u8 {
        rows.saturating_mul(cols) - u8::from(self.exit_free)
    }

    /// Checks that the shortest allowed snake fits on the largest allowed board.
    pub fn validate(self) -> Result<Bounds, SnakeTooLongError> {
        let fits = self.length.min <= self.get_max_length(self.rows.max, self.cols.max);
        if fits { Ok(self) } else { Err(SnakeTooLongError(self)) }
    }
}
