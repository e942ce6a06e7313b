//! Tests the text of each kind of clue, using solvers with one injected bug.

use std::num::NonZeroUsize;

use itertools::Itertools;
use proptest::prelude::*;

use crate::diagnosis::builtin::BuiltinSolver;
use crate::diagnosis::{Prober, SolverProfile, diagnose_solver, explain_failure, with_prober};
use crate::executor::testing::{MockExecutor, correct_result, result_with_answers};
use crate::executor::{ExecutionResult, Executor, FunctionExecutor};
use crate::judge::{FailedRun, Verdict, find_mismatched_indices};
use crate::puzzle::case::testing::{arbitrary_case, create_proptest_config, parse_board};
use crate::puzzle::case::{Case, Cell, CellSet, Move, UNREACHABLE};
use crate::puzzle::solvers::astar::{route, solve};
use crate::report::clues::describe_clues;

/// Diagnoses the failed `execution` of `cases`, and returns one `label: text` line for each clue.
fn format_clues(
    prober: &Prober,
    profile: &SolverProfile,
    cases: &[Case],
    execution: ExecutionResult,
) -> String {
    let expected = cases.iter().map(solve).collect_vec();
    let verdict = Verdict::from_execution(&execution, &expected).unwrap();
    let failing_case_index = find_mismatched_indices(&execution.stdout, &expected)[0];
    let failed = FailedRun { verdict, cases: cases.into(), expected, execution };
    let explanation = explain_failure(prober, profile, &failed, failing_case_index);
    let fields = describe_clues(&failed, &explanation.clues);
    fields.iter().map(|field| format!("{}: {}", field.label, field.text)).join("\n")
}

fn explain_executor(executor: &dyn Executor, cases: &[Case]) -> String {
    with_prober(executor, |prober| {
        format_clues(prober, &SolverProfile::default(), cases, prober.run_cases(cases).unwrap())
    })
}

fn explain_function(solver: impl Fn(&Case) -> i32 + Sync, board: &str) -> String {
    explain_executor(&FunctionExecutor(solver), &[parse_board(board)])
}

/// Returns the clues for a run on `boards` that printed `stdout`. The probes are answered correctly.
fn explain_output(boards: &[&str], stdout: &str) -> String {
    let cases = boards.iter().copied().map(parse_board).collect_vec();
    let execution = ExecutionResult { stdout: stdout.into(), ..correct_result(&cases) };
    with_prober(&FunctionExecutor(solve), |prober| {
        format_clues(prober, &SolverProfile::default(), &cases, execution)
    })
}

/// Returns the clues for a run on `boards` of the built-in solver with the known mistake `name`.
fn explain_mistake(name: &str, boards: &[&str]) -> String {
    let solver = BuiltinSolver::from_name(&format!("wrong:{name}")).unwrap();
    explain_executor(&solver, &boards.iter().copied().map(parse_board).collect_vec())
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// Returns a BFS solver whose head may enter any cell that `is_free` accepts and the snake is not on.
fn create_relaxed_solver(
    is_free: impl Fn(&Case, Cell) -> bool + Sync,
) -> impl Fn(&Case) -> i32 + Sync {
    move |case| {
        let mut queue = vec![(case.snake().to_vec(), 0)];
        for index in 0.. {
            let Some((snake, move_count)) = queue.get(index).cloned() else { break };
            if snake[0] == Cell::EXIT {
                return move_count;
            }
            for head in snake[0].neighbours() {
                let next_snake = [&[head], &snake[..snake.len() - 1]].concat();
                let is_unvisited = queue.iter().all(|(visited, _)| *visited != next_snake);
                if is_free(case, head) && !snake.contains(&head) && is_unvisited {
                    queue.push((next_snake, move_count + 1));
                }
            }
        }
        UNREACHABLE
    }
}

/// Returns a solver whose head may go one cell beyond the edge of the board in `direction`.
fn create_out_of_bounds_solver(direction: Move) -> impl Fn(&Case) -> i32 + Sync {
    create_relaxed_solver(move |case, cell| {
        let is_on_board = |cell: Cell| {
            (1..=case.rows()).contains(&cell.row) && (1..=case.cols()).contains(&cell.col)
        };
        let is_beyond_edge = !is_on_board(cell) && is_on_board(cell.step(direction.opposite()));
        case.is_open(cell) || is_beyond_edge
    })
}

/// Solves `case` like a solver that never enters the last column.
fn solve_without_last_column(case: &Case) -> i32 {
    let is_in_last_column = |cell: Cell| cell.col == case.cols();
    let mut blocked_case = case.clone();
    for cell in case.get_vacant_cells().to_vec() {
        if is_in_last_column(cell) {
            blocked_case.toggle_stone(cell);
        }
    }
    // The cells under the snake cannot be blocked, so a route may still enter them.
    let enters_last_column = route(&blocked_case)
        .is_some_and(|moves| blocked_case.head().trace_route(&moves).any(is_in_last_column));
    if enters_last_column { UNREACHABLE } else { solve(&blocked_case) }
}

#[test]
fn probes_distinguish_edges_that_give_the_same_answer() {
    for (direction, board, step) in [
        (Move::Up, ".#12", "top of the board would give: move 1 of ULLD enters (0,3)"),
        (Move::Down, ".#12", "bottom of the board would give: move 1 of DLLU enters (2,3)"),
        (Move::Left, ". # 1 2", "left side of the board would give: move 1 of LUUR enters (3,0)"),
        (Move::Right, ". # 1 2", "right side of the board would give: move 1 of RUUL enters (3,2)"),
    ] {
        let expected = format!("Move: Its answer equals what a step off the {step}");
        assert_contains(
            &explain_function(create_out_of_bounds_solver(direction), board),
            &expected,
        );
    }
}

#[test]
fn indistinguishable_violations_are_all_listed() {
    let text = explain_function(
        |case| if *case == parse_board(".#12.") { 4 } else { solve(case) },
        ".#12.",
    );
    assert_contains(
        &text,
        "needs an illegal step, such as one off the top of the board, or off the bottom",
    );
}

#[test]
fn ignored_stone_is_identified_or_both_candidates_are_listed() {
    let ignore_stone =
        |ignored| create_relaxed_solver(move |case, cell| case.is_open(cell) || cell == ignored);
    for stone in [Cell::new(1, 2), Cell::new(2, 1)] {
        let text = explain_function(ignore_stone(stone), ".#.. ##.. ..12");
        let expected = format!("enters {stone}, where a stone lies.");
        assert!(text.lines().next().unwrap().ends_with(&expected), "{text}");
        assert_contains(
            &explain_function(ignore_stone(stone), ".#. #12"),
            "lies. Such a step onto (2,1) would do too.",
        );
    }
}

#[test]
fn ignoring_all_stones_is_not_reported_as_a_tail_collision() {
    let solver = create_relaxed_solver(|case, cell| {
        CellSet::from_board_size(case.rows(), case.cols()).contains(cell)
    });
    assert_contains(
        &explain_function(solver, ".43 #12"),
        "Move: Its answer equals what a step onto a stone",
    );
}

#[test]
fn missed_move_is_reported_only_if_probes_confirm_its_kind() {
    let explain_with_profile = |executor: &dyn Executor| {
        let cases = [parse_board("... ##. 21.")];
        with_prober(executor, |prober| {
            format_clues(
                prober,
                &diagnose_solver(prober),
                &cases,
                prober.run_cases(&cases).unwrap(),
            )
        })
    };
    let text = explain_with_profile(&FunctionExecutor(solve_without_last_column));
    assert_contains(&text, "never enters the last column");
    assert_contains(&text, "Move 1 of the best route goes right from (3,2) to (3,3)");
    let unrelated_bug =
        FunctionExecutor(|case: &Case| if case.area() == 9 { UNREACHABLE } else { solve(case) });
    assert_eq!(explain_with_profile(&unrelated_bug), "");
}

#[test]
fn line_with_several_numbers_is_not_parsed_as_an_answer() {
    assert_eq!(explain_output(&["..12"], "Case 1: [4] 2\n"), "");
}

#[test]
fn stale_stones_are_traced_to_the_previous_case() {
    let text = explain_mistake("stale-stones", &[".#12", "..12"]);
    assert_contains(&text, "Alone, case 2 gets the correct answer, 2. After case 1 it gets -1.");
    assert_contains(&text, "Without the stone at (1,2) in case 1 it is correct.");
}

#[test]
fn other_stale_state_is_not_attributed_to_stones() {
    let text = explain_mistake("stale-visited", &["...12#", "...12"]);
    assert!(text.ends_with("After case 1 it gets -1."), "{text}");
}

#[test]
fn error_on_every_board_is_not_attributed_to_a_move() {
    let add_offset =
        |offset: i32| move |case: &Case| if solve(case) < 0 { -1 } else { solve(case) + offset };
    for (text, expected) in [
        (explain_function(add_offset(1), ".12"), "Number: Its count is 1 too large"),
        (explain_function(add_offset(2), ".12"), "Number: Its count is 2 too large"),
        (explain_function(add_offset(-1), ".12"), "Number: Its count is 1 too small"),
        (explain_function(|_| 0, ".12"), "Number: It answers 0 here, and on all other boards"),
        (
            explain_function(|case| solve(case).max(0), "21"),
            "Number: Where no route exists it answers 0",
        ),
    ] {
        assert!(text.starts_with(expected) && !text.contains('\n'), "{text}");
    }
}

#[test]
fn format_errors_describe_the_difference() {
    let utf16 = "Case 1: 1\nCase 2: -1\n".chars().flat_map(|character| [character, '\0']).join("");
    for (output, expected) in [
        ("Case 1: 1\n\nCase 2: -1\n\n", "A blank line follows each answer"),
        ("\nCase 1: 1\nCase 2: -1\n", "A blank line comes before the first answer"),
        ("n=1\nCase 1: 1\nn=1\nCase 2: -1\n", "Line 1, \"n=1\", is extra"),
        (
            "Case 1: 1\nCase 2: -1\n0.01 s\n",
            "Line 3, \"0.01 s\", is extra: the judge wants nothing but",
        ),
        ("Case 1: 1\nCase 2: -1\nCase 3: 0\n", "the closing 0 0 0 is no case"),
        ("\u{feff}Case 1: 1\nCase 2: -1\n", "byte-order mark"),
        (&utf16, "UTF-16"),
        ("Case 1: 1Case 2: -1", "the lines run together"),
        ("Case 0: 1\nCase 1: -1\n", "Case 1 is numbered 0"),
        ("Case 1: 1\nCase 1: -1\n", "Case 2 is numbered 1"),
        ("Case #1: 1\nCase #2: -1\n", "has \"#\" too many"),
        ("Case 1:1\nCase 2:-1\n", "lacks 1 space"),
        ("case 1: 1\ncase 2: -1\n", "has \"c\" in place of \"C\""),
        ("Case 1\u{ff1a} 1\nCase 2: -1\n", "the character U+FF1A in place of \":\""),
        ("\nn=1\nCase 1: 1\nCase 2: -1\n", "none. Line 2 reads \"n=1\""),
        ("Case 1:\t1\nCase 2: -1\n", "has a tab in place of 1 space"),
        ("Case 1: 1\n\nCase 2: -1\nend\n", "Line 2 is blank"),
        ("Case 1: 1\n\n\nCase 2: -1\n", "Line 2 is blank"),
        ("Case 1: 1\nCase 2: -1\n\nend\n", "Line 3 is blank"),
        ("1\n-1\n", "lacks \"Case 1: \""),
        ("\x1b[2J\nCase 1: 1\nCase 2: -1\n", "\"\\u{1b}[2J\""),
    ] {
        let text = explain_output(&[".12", "21"], output);
        assert!(text.starts_with("Layout: The answers are correct. "), "{text}");
        assert_contains(&text, expected);
    }
}

#[test]
fn wrong_answer_among_debug_lines_is_not_a_format_error() {
    let text = explain_output(&["21"], "Case 1: 1\nbest=-1\n");
    assert!(text.starts_with("Rule: A route of 1 move needs an illegal step"), "{text}");
}

#[test]
fn missing_answers_are_counted() {
    let text = explain_output(&[".12", "21"], "Case 1: 1\n");
    assert_contains(&text, "Output: It prints 1 answer for 2 cases");
    let text = explain_output(&[".12"], "");
    assert_eq!(text, "");
    let text = explain_output(&[".12"], "no way\n");
    assert_contains(&text, "No line reads \"Case k: answer\". The first is \"no way\".");
    let silent_solver = MockExecutor::new(|_| result_with_answers([]));
    assert_contains(
        &explain_executor(&silent_solver, &[parse_board(".12")]),
        "It prints nothing, here or for other cases",
    );
}

#[test]
fn wrong_answer_after_a_debug_line_is_attributed_to_its_case() {
    let text = explain_output(&[".12", "..12"], "n=1\nCase 1: 1\nCase 2: 1\n");
    assert_contains(&text, "Alone, case 2 gets the correct answer, 2.");
}

#[test]
fn stale_stones_are_listed_only_if_few() {
    let explain_after = |first_board| explain_mistake("stale-stones", &[first_board, "..12"]);
    assert_contains(&explain_after(".#12#"), "Without the stones at (1,2) (1,5) in case 1");
    assert_contains(&explain_after(".#12####"), "Without the stones in case 1");
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn wrong_answer_gets_at_most_one_clue_independent_of_job_count(case in arbitrary_case(5), offset in -9..9) {
        let executor = FunctionExecutor(|case: &Case| solve(case) + offset * (1 + case.area() as i32 % 2));
        let cases = [case];
        prop_assume!(offset != 0);
        let [sequential, parallel] = [1, 3].map(|jobs| with_prober(&executor, |prober| {
            let prober = Prober { jobs: NonZeroUsize::new(jobs).unwrap(), ..*prober };
            format_clues(&prober, &SolverProfile::default(), &cases, prober.run_cases(&cases).unwrap())
        }));
        prop_assert!(sequential.lines().count() <= 1, "{sequential}");
        prop_assert_eq!(sequential, parallel);
    }

    #[test]
    fn arbitrary_output_gets_at_most_one_clue(output in "(Case|case| |:|\n|\n|1|2|-|é|\u{0}|9{20}){0,14}") {
        prop_assume!(Verdict::from_output(output.as_bytes(), &[1]).is_some());
        prop_assert!(explain_output(&[".12"], &output).lines().count() <= 1);
    }
}
