//! A correct solver: A*, whose estimate is the distance to the exit around the stones.

mod case;
mod search;

pub use case::{Case, parse_cases};
pub use search::count_min_moves;
