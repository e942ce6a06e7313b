//! Describes the clues that diagnosis collected about a failed run.

use itertools::Itertools;

use super::field::Field;
use super::output_diff::{describe_answer_count, describe_format_error, describe_truncated_output};
use crate::diagnosis::{AnswerPattern, Clue, IllegalRoute, MissingMoves, Obstacle};
use crate::executor::MIB;
use crate::judge::{FailedRun, Verdict};
use crate::puzzle::case::{Cell, Move};
use crate::util::text::pluralize;

/// The moves of a longer route are not listed.
const MAX_LISTED_MOVES: usize = 20;
/// If there are more stones, their positions are not listed.
const MAX_LISTED_STONES: usize = 4;

/// Returns the report fields for `clues`, plus one for the output if `failed` exceeded the output limit.
pub fn describe_clues(failed: &FailedRun, clues: &[Clue]) -> Vec<Field> {
    let mut fields = clues.iter().filter_map(|clue| describe_clue(failed, clue)).collect_vec();
    if failed.verdict == Verdict::OutputLimit {
        let text = describe_truncated_output(&failed.execution.stdout, failed.cases.len());
        fields.push(Field::new("Output", text));
    }
    fields
}

fn describe_clue(failed: &FailedRun, clue: &Clue) -> Option<Field> {
    let stdout = &failed.execution.stdout;
    Some(match clue {
        Clue::IllegalStep(routes) => Field::new("Move", describe_illegal_step(routes)),
        Clue::AmbiguousIllegalStep { moves, obstacles } => {
            Field::new("Rule", describe_ambiguous_step(*moves, obstacles))
        }
        &Clue::MissedMove { kind, move_number, from, direction } => {
            Field::new("Move", describe_missed_move(kind, move_number, from, direction))
        }
        Clue::StaleState { case_index, actual, stones } => {
            let expected = failed.expected[*case_index];
            Field::new("Earlier", describe_stale_state(*case_index, expected, *actual, stones))
        }
        Clue::AnswerPattern(pattern) => Field::new("Number", describe_answer_pattern(*pattern)),
        Clue::OutputFormat => Field::new("Layout", describe_format_error(stdout, &failed.expected)),
        Clue::AnswerCount(answer_count) => {
            Field::new("Output", describe_answer_count(stdout, *answer_count, failed.cases.len())?)
        }
        Clue::NoOutput => Field::new("Output", "It prints nothing, here or for other cases."),
        Clue::InputLine { line_number, text } => {
            Field::new("Reading", describe_input_line(*line_number, text.as_deref()))
        }
        Clue::StateCount(state_count) => {
            Field::new("States", describe_state_count(failed, *state_count))
        }
        Clue::IdleMemory(bytes) => {
            let mebibytes = bytes.div_ceil(MIB);
            Field::new("Memory", format!("It uses {mebibytes} MiB before the first case."))
        }
    })
}

/// Describes the first of `routes`, which must not be empty, and names the blocked cells of the others.
fn describe_illegal_step(routes: &[IllegalRoute]) -> String {
    let IllegalRoute { route, legal_move_count, blocked_cell, obstacle } = &routes[0];
    let step = if route.len() == 1 {
        format!("a step onto {blocked_cell} would give")
    } else {
        let route_name: String = if route.len() <= MAX_LISTED_MOVES {
            route.iter().map(|direction| direction.letter()).collect()
        } else {
            "such a route".into()
        };
        let violation = describe_violation(*obstacle);
        let move_number = legal_move_count + 1;
        format!(
            "a step {violation} would give: move {move_number} of {route_name} enters {blocked_cell}"
        )
    };
    let reason = describe_obstacle(*obstacle, *blocked_cell);
    let mut text = format!("Its answer equals what {step}, {reason}.");
    if routes.len() > 1 {
        let other_cells = routes[1..].iter().map(|route| route.blocked_cell).join(" or ");
        text += &format!(" Such a step onto {other_cells} would do too.");
    }
    text
}

fn describe_ambiguous_step(move_count: usize, obstacles: &[Obstacle]) -> String {
    let violations = obstacles.iter().copied().map(describe_violation).join(", or ");
    let moves = pluralize(move_count, "move");
    format!("A route of {moves} needs an illegal step, such as one {violations}.")
}

/// Returns the phrase that follows "a step" for a step into `obstacle`.
fn describe_violation(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Tail => "onto the tail",
        Obstacle::Body(_) => "onto the body",
        Obstacle::Stone => "onto a stone",
        Obstacle::Edge(Move::Up) => "off the top of the board",
        Obstacle::Edge(Move::Down) => "off the bottom of the board",
        Obstacle::Edge(Move::Left) => "off the left side of the board",
        Obstacle::Edge(Move::Right) => "off the right side of the board",
    }
}

/// Returns a clause that says why the head cannot enter `blocked_cell`.
fn describe_obstacle(obstacle: Obstacle, blocked_cell: Cell) -> String {
    match obstacle {
        Obstacle::Tail => {
            "where the tail still lies: it leaves only after the head has moved".into()
        }
        Obstacle::Body(index) => format!("where cell {} of the snake lies", index + 1),
        Obstacle::Stone => "where a stone lies".into(),
        Obstacle::Edge(Move::Up) => "but rows count from 1".into(),
        Obstacle::Edge(Move::Left) => "but columns count from 1".into(),
        Obstacle::Edge(Move::Down) => format!("but the last row is {}", blocked_cell.row - 1),
        Obstacle::Edge(Move::Right) => format!("but the last column is {}", blocked_cell.col - 1),
    }
}

fn describe_missed_move(
    kind: MissingMoves,
    move_number: usize,
    from: Cell,
    direction: Move,
) -> String {
    let missing_moves = match kind {
        MissingMoves::LastRow => "enters the last row".into(),
        MissingMoves::LastColumn => "enters the last column".into(),
        MissingMoves::Direction(direction) => format!("moves {}", format_direction(direction)),
    };
    let step = format!("{} from {from} to {}", format_direction(direction), from.step(direction));
    format!(
        "It answers as a search does that never {missing_moves}, here and on the probes. \
         Move {move_number} of the best route goes {step}."
    )
}

fn format_direction(direction: Move) -> String {
    format!("{direction:?}").to_lowercase()
}

/// Describes a case that gets `expected` alone, but `actual` after the earlier cases. Removing `stones`
/// from the previous case, if any are given, also gives `expected`.
fn describe_stale_state(case_index: usize, expected: i32, actual: i32, stones: &[Cell]) -> String {
    let case_number = case_index + 1;
    let earlier_cases =
        if case_index == 1 { "case 1".into() } else { format!("the {case_index} earlier cases") };
    let text = format!(
        "Alone, case {case_number} gets the correct answer, {expected}. \
         After {earlier_cases} it gets {actual}."
    );
    let stones = match stones {
        [] => return text,
        [stone] => format!("the stone at {stone}"),
        _ if stones.len() <= MAX_LISTED_STONES => {
            format!("the stones at {}", stones.iter().join(" "))
        }
        _ => "the stones".into(),
    };
    format!("{text} Without {stones} in case {} it is correct.", case_number - 1)
}

fn describe_answer_pattern(pattern: AnswerPattern) -> String {
    match pattern {
        AnswerPattern::Constant(answer) => {
            format!("It answers {answer} here, and on all other boards tried.")
        }
        AnswerPattern::NoRoute(answer) => {
            format!(
                "Where no route exists it answers {answer}: here, and on all such boards tried."
            )
        }
        AnswerPattern::Offset(offset) => {
            let magnitude = offset.abs();
            let adjective = if offset > 0 { "large" } else { "small" };
            format!(
                "Its count is {magnitude} too {adjective}: here, and on all empty boards tried."
            )
        }
    }
}

/// Describes the input line that the solver failed to read. `text` is `None` past the end of the input.
fn describe_input_line(line_number: usize, text: Option<&str>) -> String {
    let position = match text {
        None => "past the end of the input".into(),
        Some("") => format!("line {line_number} of the input, which is blank"),
        Some(text) => format!("line {line_number} of the input, which is \"{text}\""),
    };
    format!("It fails as it reads {position}.")
}

fn describe_state_count(failed: &FailedRun, state_count: u64) -> String {
    let case_count = failed.cases.len();
    let scope = if case_count == 1 {
        "this case".into()
    } else if failed.verdict == Verdict::TimeLimit {
        format!("these {case_count} cases together")
    } else {
        format!("the largest of these {case_count} cases")
    };
    format!("A plain search meets {} in {scope}.", pluralize(state_count, "state"))
}
