//! Renders a case as an SVG image in which the snake moves along its route.
//!
//! The *track* is one path from the tail to the exit. The snake is a single dash on that path, and
//! a CSS animation changes the dash offset. The file therefore grows by only a few bytes per move,
//! and a viewer without animation shows the initial state.

use std::fmt::Write;

use svg::Document;
use svg::node::element::{Circle, Definitions, Group, Path, Rectangle, Style, Text, Title, Use};

use super::format_answer_caption;
use crate::puzzle::case::{Case, Cell, Move};
use crate::util::files::OutputFormat;

/// Recognises an image by its title. Earlier releases wrote the same title, so it must not change.
pub const SVG_FORMAT: OutputFormat = OutputFormat {
    description: "an SVG image written by holedox",
    matches_prefix: |text| text.starts_with("<svg ") && text.contains("<title>A snake of "),
};

/// The side of a cell in SVG user units.
const CELL_SIZE: u32 = 10;
const PIXELS_PER_UNIT: u32 = 4;
/// The minimum width of the image in user units, which fits the caption.
const MIN_WIDTH: u32 = 64;
/// The head is a dash so short that only its round line caps are visible.
const HEAD_DASH_LENGTH: f32 = 0.1;

/// A CSS class, and its colour in the light and dark colour schemes.
#[derive(Clone, Copy)]
struct Colour {
    class: &'static str,
    light: &'static str,
    dark: &'static str,
}

const PAGE: Colour = Colour { class: "page", light: "#ffffff", dark: "#0d1117" };
const FLOOR: Colour = Colour { class: "floor", light: "#eef1f4", dark: "#21262d" };
const STONE: Colour = Colour { class: "stone", light: "#57606a", dark: "#8b949e" };
const TEXT: Colour = Colour { class: "ink", light: "#424a53", dark: "#c9d1d9" };
const BODY: Colour = Colour { class: "body", light: "#2da44e", dark: "#2ea043" };
const HEAD: Colour = Colour { class: "head", light: "#0f5323", dark: "#aff5b4" };
const EXIT: Colour = Colour { class: "exit", light: "#bf3989", dark: "#f778ba" };
const ROUTE: Colour = Colour { class: "route", light: "#0969da", dark: "#58a6ff" };

/// Returns the SVG document for `case`. `route` is `None` if the exit is unreachable.
pub fn render_svg(case: &Case, route: Option<&[Move]>) -> String {
    let caption = format_answer_caption(route);
    let route = route.unwrap_or_default();
    let move_count = route.len() as u32;
    let body_length = (case.snake().len() as u32 - 1) * CELL_SIZE;
    let width = (u32::from(case.cols()) * CELL_SIZE + 10).max(MIN_WIDTH);
    let height = u32::from(case.rows()) * CELL_SIZE + 16;

    let title = format!(
        "A snake of {} on a {}x{} board. {caption}",
        case.snake().len(),
        case.rows(),
        case.cols()
    );
    let css = format_dark_scheme_css() + &format_animation_css(move_count, body_length);
    let track = Path::new().set("id", "track").set("d", format_track_path(case, route));
    let background = Rectangle::new()
        .set("x", -2)
        .set("y", -2)
        .set("width", width)
        .set("height", height)
        .set("rx", 2);
    let document = Document::new()
        .set("viewBox", (-2, -2, width, height))
        .set("width", width * PIXELS_PER_UNIT)
        .set("height", height * PIXELS_PER_UNIT)
        .set("role", "img")
        .add(Title::new(title))
        .add(Style::new(css))
        .add(Definitions::new().add(track))
        .add(apply_colour(background, "fill", PAGE))
        .add(apply_colour(draw_cells(&case.open_cells().to_vec()), "fill", FLOOR))
        .add(apply_colour(draw_cells(case.stones()), "fill", STONE))
        .add(draw_labels(case, &caption))
        .add(draw_snake(move_count, body_length))
        .add(draw_exit());
    document.to_string() + "\n"
}

/// Sets `property` of `node` to `colour`. The light colour is an attribute, so that it also applies
/// in viewers that ignore style sheets.
fn apply_colour<N: svg::Node>(mut node: N, property: &str, colour: Colour) -> N {
    node.assign(property, colour.light);
    node.assign("class", colour.class);
    node
}

fn format_dark_scheme_css() -> String {
    let format_rule = |property: &str, Colour { class, dark, .. }: Colour| {
        format!(".{class}{{{property}:{dark}}}")
    };
    let fills = [PAGE, FLOOR, STONE, TEXT].map(|colour| format_rule("fill", colour));
    let strokes = [BODY, HEAD, EXIT, ROUTE].map(|colour| format_rule("stroke", colour));
    format!("@media(prefers-color-scheme:dark){{{}{}}}", fills.concat(), strokes.concat())
}

/// Returns the CSS that moves the snake by `move_count` cells. `body_length` is in user units.
fn format_animation_css(move_count: u32, body_length: u32) -> String {
    // The snake moves faster on long routes, and pauses for 10% of the duration at each end.
    let seconds = 2 + move_count.min(30) / 3 + move_count / 20;
    let format_animation = |class: &str, start_offset: f32| {
        let end_offset = start_offset - (move_count * CELL_SIZE) as f32;
        format!(
            ".{class}{{animation:{class} {seconds}s linear infinite}}\
             @keyframes {class}{{0%,10%{{stroke-dashoffset:{start_offset}px}}\
             90%,to{{stroke-dashoffset:{end_offset}px}}}}"
        )
    };
    format!(
        "@media(prefers-reduced-motion:no-preference){{{}{}}}",
        format_animation(BODY.class, 0.0),
        format_animation(HEAD.class, get_head_dash_offset(body_length))
    )
}

/// Returns the dash offset that puts the head at the front end of the body.
fn get_head_dash_offset(body_length: u32) -> f32 {
    HEAD_DASH_LENGTH - body_length as f32
}

/// Returns the `(x, y)` coordinates of the centre of `cell`.
fn get_centre(cell: Cell) -> (u32, u32) {
    (u32::from(cell.col) * CELL_SIZE, u32::from(cell.row) * CELL_SIZE)
}

/// Returns the path data that starts at the tail and follows the body, then `route`.
fn format_track_path(case: &Case, route: &[Move]) -> String {
    let snake = case.snake();
    let (x, y) = get_centre(snake[snake.len() - 1]);
    let body_moves = snake.windows(2).rev().map(|pair| pair[1].direction_to(pair[0]));
    let mut path_data = format!("M{x} {y}");
    for direction in body_moves.chain(route.iter().copied()) {
        path_data.push_str(match direction {
            Move::Up => "v-10",
            Move::Down => "v10",
            Move::Left => "h-10",
            Move::Right => "h10",
        });
    }
    path_data
}

/// Draws a square on each of `cells`.
fn draw_cells(cells: &[Cell]) -> Path {
    let mut path_data = String::new();
    for &cell in cells {
        let (x, y) = get_centre(cell);
        _ = write!(path_data, "M{} {}h9v9h-9z", x - CELL_SIZE / 2, y - CELL_SIZE / 2);
    }
    Path::new().set("d", path_data).set("transform", "translate(.5 .5)")
}

/// Draws the row numbers, the column numbers and `caption`.
fn draw_labels(case: &Case, caption: &str) -> Group {
    let draw_number =
        |number: u8, x: u32, y: u32| Text::new(number.to_string()).set("x", x).set("y", y + 1);
    let mut group = Group::new()
        .set("font-family", "sans-serif")
        .set("font-size", 3.5)
        .set("text-anchor", "middle");
    for row in 1..=case.rows() {
        group = group.add(draw_number(row, 2, u32::from(row) * CELL_SIZE));
    }
    for col in 1..=case.cols() {
        group = group.add(draw_number(col, u32::from(col) * CELL_SIZE, 2));
    }
    let caption = Text::new(caption)
        .set("x", 5)
        .set("y", u32::from(case.rows()) * CELL_SIZE + 11)
        .set("text-anchor", "start")
        .set("font-size", 4.5);
    apply_colour(group.add(caption), "fill", TEXT)
}

/// Draws the route, the body and the head as three strokes of the track.
fn draw_snake(move_count: u32, body_length: u32) -> Group {
    // A gap longer than the track keeps the dash from repeating.
    let gap = body_length + move_count * CELL_SIZE + CELL_SIZE;
    let stroke_track = |colour, width: f32| {
        apply_colour(Use::new().set("href", "#track").set("stroke-width", width), "stroke", colour)
    };
    let body = stroke_track(BODY, 5.5).set("stroke-dasharray", format!("{body_length} {gap}"));
    let head = stroke_track(HEAD, 7.5)
        .set("stroke-dasharray", format!(".1 {gap}")) // `.1` is `HEAD_DASH_LENGTH`.
        .set("stroke-dashoffset", get_head_dash_offset(body_length));
    Group::new()
        .set("fill", "none")
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .add(stroke_track(ROUTE, 0.8))
        .add(body)
        .add(head)
}

fn draw_exit() -> Circle {
    let (x, y) = get_centre(Cell::EXIT);
    let circle = Circle::new()
        .set("cx", x)
        .set("cy", y)
        .set("r", 4.3)
        .set("fill", "none")
        .set("stroke-width", 1);
    apply_colour(circle, "stroke", EXIT)
}
