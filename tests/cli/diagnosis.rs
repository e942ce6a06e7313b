//! Tests of the diagnosis that a report gives for a bug that matches no known mistake.

use crate::support::{CommandOutput, TestDirectory, create_cpp_source};

/// Replays `cases` on the C++ solver with `injected_bug`, and asserts that the solver fails.
fn replay_with_bug(injected_bug: &str, cases: &str) -> CommandOutput {
    let directory = TestDirectory::new();
    directory.write_file("student.cpp", create_cpp_source(&[injected_bug]));
    directory.write_file("small.in", format!("{cases} 0 0 0"));
    directory.run_holedox("replay small.in student.cpp").assert_exit_code(1)
}

const TAIL_ON_EXIT: &str = "1 2 2  1 2  1 1  0";

#[test]
fn solver_without_output_gets_hint_about_standard_streams() {
    TestDirectory::new()
        .run_holedox("fuzz --seed 1 -- true")
        .assert_exit_code(1)
        .assert_output_contains("not standard input and output");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn answer_below_optimum_is_explained_by_illegal_move() {
    replay_with_bug("tail", TAIL_ON_EXIT).assert_output_contains("where the tail still lies");
    replay_with_bug("row-zero", TAIL_ON_EXIT)
        .assert_output_contains("a step off the top of the board");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn body_lost_after_first_move_is_not_diagnosed_as_move_off_board() {
    replay_with_bug("short-mask", "1 3 2  1 2  1 1  0")
        .assert_output_contains("where the tail still lies")
        .assert_output_contains("Cause short-mask");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn missed_route_is_explained_by_move_into_last_column() {
    replay_with_bug("last-column", "3 1 2  2 1  3 1  0")
        .assert_output_contains("Move 1 of the best route goes up from (2,1) to (1,1)")
        .assert_output_contains("never enters the last column");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn partly_cleared_map_is_explained_by_stale_stone() {
    replay_with_bug("half-cleared", "2 2 2  1 2  1 1  1  2 1   2 2 2  1 2  1 1  0")
        .assert_output_contains("Without the stone at (2,1) in case 1 it is correct");
}

#[test]
#[ignore = "needs python3"]
fn exception_while_reading_reports_input_line() {
    let fuzz_python = |source: &str| {
        TestDirectory::new()
            .write_file("a.py", source)
            .run_holedox("fuzz a.py --seed 1")
            .assert_exit_code(1)
    };
    let line_reader = "while True:\n    n, m, length = map(int, input().split())\n    if n == 0: break\n    \
        for _ in range(length): input()\n    for _ in range(int(input())): input()\n";
    fuzz_python(line_reader)
        .assert_output_contains("It fails as it reads line 5 of the input, which is blank.");
    fuzz_python("while True: list(map(int, input().split()))")
        .assert_output_contains("reads past the end of the input");
    fuzz_python("import sys\nnumbers = list(map(int, sys.stdin.read().split()))\nnumbers[999]")
        .assert_stdout_excludes("Reading");
}
