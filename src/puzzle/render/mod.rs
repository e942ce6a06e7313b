//! Renders a case as terminal text or as an SVG image.

#[cfg(feature = "cli")]
pub mod svg;
mod terminal;

pub use terminal::{format_route, render_board, render_legend};

use super::case::Move;

/// Describes the answer. `route` is `None` if the exit is unreachable.
fn format_answer_caption(route: Option<&[Move]>) -> String {
    match route.map(<[Move]>::len) {
        None => "Answer -1: no way out".into(),
        Some(1) => "Answer: 1 move".into(),
        Some(move_count) => format!("Answer: {move_count} moves"),
    }
}
