//! Renders a board as text. Colour is redundant: the characters carry all the information.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::format_answer_caption;
use crate::puzzle::case::{Case, Cell, CellSet, Move};

const HEAD: Style = AnsiColor::Green.on_default().bold().invert();
const BODY: Style = AnsiColor::Green.on_default().bold();
const ROUTE: Style = AnsiColor::Cyan.on_default();
const EXIT: Style = AnsiColor::Magenta.on_default().bold();
const FAINT: Style = Style::new().dimmed();

const MOVES_PER_GROUP: usize = 10;
const MOVES_PER_LINE: usize = 6 * MOVES_PER_GROUP;

/// Renders the board of `case` with the cells of `route` marked. The text contains ANSI styles.
pub fn render_board(case: &Case, route: &[Move]) -> String {
    let mut route_cells = CellSet::default();
    route_cells.extend(case.head().trace_route(route));
    let column_numbers = (1..=case.cols()).map(|col| format!("{col:>2}")).join(" ");
    let mut text = format!("   {FAINT}{column_numbers}{FAINT:#}\n");
    for row in 1..=case.rows() {
        _ = write!(text, "{FAINT}{row:>2}{FAINT:#} ");
        for cell in (1..=case.cols()).map(|col| Cell::new(row, col)) {
            let (symbol, style) = match case.snake().iter().position(|&segment| segment == cell) {
                Some(0) => ('@', HEAD),
                Some(index) => (char::from(b'1' + index as u8), BODY),
                None if !case.is_open(cell) => ('#', Style::new()),
                None if route_cells.contains(cell) => ('*', ROUTE),
                None => ('.', FAINT),
            };
            _ = match cell {
                Cell::EXIT => {
                    write!(text, "{EXIT}[{EXIT:#}{style}{symbol}{style:#}{EXIT}]{EXIT:#}")
                }
                _ => write!(text, " {style}{symbol}{style:#} "),
            };
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text
}

/// Returns one line that explains the symbols of [`render_board`].
pub fn render_legend() -> String {
    format!(
        "{HEAD}@{HEAD:#} head  {BODY}2-8{BODY:#} body  # stone  {EXIT}[ ]{EXIT:#} exit  {ROUTE}*{ROUTE:#} best route"
    )
}

/// Formats the answer and the moves of `route`, which is `None` if the exit is unreachable.
pub fn format_route(route: Option<&[Move]>) -> String {
    let caption = format_answer_caption(route);
    let lines = route.unwrap_or_default().chunks(MOVES_PER_LINE).map(format_moves).collect_vec();
    match &lines[..] {
        [] => caption,
        [line] => format!("{caption}, {line}"),
        _ => format!("{caption}\n{}", lines.join("\n")),
    }
}

/// Formats `moves` as letters, in space-separated groups.
fn format_moves(moves: &[Move]) -> String {
    let format_group =
        |group: &[Move]| -> String { group.iter().copied().map(Move::letter).collect() };
    moves.chunks(MOVES_PER_GROUP).map(format_group).join(" ")
}
