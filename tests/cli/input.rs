//! Tests of `solve` and `validate` on files in various encodings and layouts.

mod layouts;

use crate::support::{
    SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory, quote_project_path, run_command,
};

/// Returns the file names in `tests/fixtures/{subdirectory}`.
fn list_fixtures(subdirectory: &str) -> Vec<String> {
    let path = format!("{}/tests/fixtures/{subdirectory}", env!("CARGO_MANIFEST_DIR"));
    let entries = std::fs::read_dir(path).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn every_variant_of_sample_is_solved_but_fails_strict_validation() {
    let directory = TestDirectory::new();
    assert_eq!(list_fixtures("same").len(), 10);
    for name in list_fixtures("same") {
        let file = quote_project_path(&format!("tests/fixtures/same/{name}"));
        assert_eq!(
            directory.run_holedox(&format!("solve {file}")).assert_exit_code(0).stdout,
            SAMPLE_ANSWERS,
            "{name}"
        );
        directory
            .run_holedox(&format!("validate {file}"))
            .assert_exit_code(0)
            .assert_output_contains("valid, 2 cases");
        directory
            .run_holedox(&format!("replay {file}"))
            .assert_exit_code(0)
            .assert_output_contains("in 2 cases");
        directory
            .run_holedox(&format!("validate --strict {file}"))
            .assert_exit_code(1)
            .assert_output_contains(": line ");
    }
}

#[test]
fn every_invalid_file_is_rejected_with_line_case_and_cause() {
    let expected_errors = [
        ("answers-not-input", "line 1, case 1: this looks like a file of answers"),
        ("board-too-large", "line 1, case 1: the board is 5x21"),
        ("body-crosses-itself", "line 5, case 1: the body crosses itself at (4,2)"),
        (
            "counted-from-zero",
            "line 2, case 1: (0,1) is off the 3x3 board; rows and columns count from 1",
        ),
        ("cut-short", "line 13, case 2: expected a cell of the snake: unexpected end of file"),
        ("empty", "line 1, case 1: the file is empty"),
        ("gap-in-body", "line 3, case 1: the body has a gap"),
        (
            "huge-stone-count",
            "line 6, case 1: expected the stone count: 99999999999999999999 is too large",
        ),
        ("stone-on-exit", "line 7, case 1: a stone lies on the exit"),
        ("stone-under-snake", "line 7, case 1: the stone at (4,2) lies under the snake"),
        ("title-above", "line 1, case 1: found the text \"Sample\""),
        ("two-files-joined", "line 23, case 3: unexpected data after the closing \"0 0 0\""),
    ];
    assert_eq!(list_fixtures("refused").len(), expected_errors.len());
    for (name, message) in expected_errors {
        let file = quote_project_path(&format!("tests/fixtures/refused/{name}.in"));
        for (command, exit_code) in [("validate", 1), ("solve", 2), ("replay", 2), ("show", 2)] {
            TestDirectory::new()
                .run_holedox(&format!("{command} {file}"))
                .assert_exit_code(exit_code)
                .assert_output_contains(&format!("{name}.in: {message}"));
        }
    }
}

#[test]
fn validate_checks_every_file_and_returns_highest_exit_code() {
    let directory = TestDirectory::new();
    directory.write_file("good.in", SAMPLE_INPUT).write_file("bad.in", "1 1");
    directory
        .run_holedox("validate --strict bad.in good.in")
        .assert_exit_code(1)
        .assert_output_contains("good.in: valid");
    directory
        .run_holedox("validate missing.in bad.in")
        .assert_exit_code(2)
        .assert_output_contains("cannot read missing.in")
        .assert_output_contains("bad.in: line 1");
}

#[test]
fn solve_prints_routes_and_state_counts_on_request() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", "1 4 2 1 3 1 4 0   1 2 2 1 1 1 2 0   1 2 2 1 2 1 1 0");
    assert_eq!(
        directory.run_holedox("solve a.in --route").assert_exit_code(0).stdout,
        "Case 1: 2\nRoute: LL\nCase 2: 0\nRoute:\nCase 3: -1\n"
    );
    directory
        .run_holedox("solve a.in --solver bfs --states")
        .assert_exit_code(0)
        .assert_output_contains("Case 1: 2 States: 3");
    directory
        .run_holedox("solve a.in --solver wrong:tail-free")
        .assert_exit_code(0)
        .assert_output_contains("Case 3: 1");
}

#[test]
fn unknown_name_error_lists_valid_names() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("solve --solver astra")
        .assert_exit_code(2)
        .assert_output_contains("naive, bfs, astar, wrong:tail-free");
    directory
        .run_holedox("fuzz wrong:tailfree")
        .assert_exit_code(2)
        .assert_output_contains("wrong:tail-free");
    directory
        .run_holedox("gen --family mace")
        .assert_exit_code(2)
        .assert_output_contains("scatter, open, maze");
    directory
        .run_holedox("replay g1-mace-1-2")
        .assert_exit_code(2)
        .assert_output_contains("scatter, open, maze");
    directory
        .run_holedox("fuzz solution.cpp")
        .assert_exit_code(2)
        .assert_output_contains("there is no file solution.cpp");
}

#[test]
fn validate_sorts_directory_numerically_and_skips_other_files() {
    let directory = TestDirectory::new();
    directory
        .write_file("data/10.in", SAMPLE_INPUT)
        .write_file("data/2.IN", SAMPLE_INPUT)
        .write_file("data/2.OUT", SAMPLE_ANSWERS);
    directory
        .write_file("data/._2.in", "\0")
        .write_file("data/invalid_input/1.in", "1")
        .write_file("none/a", "");
    assert_eq!(
        directory.run_holedox("validate data").assert_exit_code(0).stdout.replace('\\', "/"),
        "data/2.IN: valid, 2 cases, answers are correct\ndata/10.in: valid, 2 cases\n"
    );
    directory
        .run_holedox("validate none")
        .assert_exit_code(2)
        .assert_output_contains("none contains no input file");
}

#[test]
fn answer_file_is_read_in_any_encoding_and_line_ending() {
    let directory = TestDirectory::new();
    let utf16 =
        format!("\u{feff}{SAMPLE_ANSWERS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "\u{feff}Case 1: 9\r\nCase 2: -1",
        "Case 1: 9\rCase 2: -1\r",
        "\n Case 1:\t9 \n\nCase 2: -1\n\x1a",
    ];
    for content in texts.map(Vec::from).into_iter().chain([utf16]) {
        directory.write_file("a.in", SAMPLE_INPUT).write_file("a.out", content);
        directory
            .run_holedox("validate a.in")
            .assert_exit_code(0)
            .assert_output_contains("answers are correct");
        directory
            .run_holedox("validate --strict a.in")
            .assert_exit_code(1)
            .assert_output_contains("a.out: line ");
    }
}

#[test]
fn incorrect_answer_file_is_reported_with_its_case() {
    let directory = TestDirectory::new();
    for (answers, message) in [
        ("Case 1: 9\nCase 2: 4\n", "case 2: the file says 4, but the correct answer is -1"),
        ("Case 1: 9\n", "line 1: expected \"Case 2:\" and its answer: unexpected end of file"),
        (
            "Case 1: 9\nCase 2: -1\nCase 3: 0\n",
            "line 3: unexpected data after the answer to the last case",
        ),
        ("9\n-1\n", "line 1: expected \"Case 1:\" and its answer: found the text \"9\""),
        ("Case 1: 09\nCase 2: -1\n", "line 1: expected \"Case 1:\""),
        ("Case 1: 9 Case 2: -1\n", "line 1: expected \"Case 2:\""),
        ("", "line 1: expected \"Case 1:\""),
    ] {
        directory.write_file("a.in", SAMPLE_INPUT).write_file("a.ans", answers);
        directory
            .run_holedox("validate a.in")
            .assert_exit_code(1)
            .assert_output_contains(&format!("a.ans: {message}"));
    }
}

#[test]
fn solver_command_without_double_dash_gets_hint() {
    let directory = TestDirectory::new();
    for arguments in [
        "fuzz python3 x.py",
        "fuzz java -cp . Main",
        "replay a.in python3 x.py",
        "judge python3 x.py",
    ] {
        directory
            .run_holedox(arguments)
            .assert_exit_code(2)
            .assert_output_contains("goes last, after --");
    }
    assert!(
        !directory.run_holedox("fuzz --sed 1").assert_exit_code(2).stderr.contains("goes last")
    );
}

#[test]
fn usage_errors_escape_control_characters() {
    for arguments in
        ["\x1b[2J", "fuzz --\x1b[2J", "gen --seed \x1b[2J", "gen --id \x1b[2J", "list \x1b[2J"]
    {
        let directory = TestDirectory::new();
        let output = run_command(directory.create_command(arguments).env("CLICOLOR_FORCE", "1"));
        let message = output.assert_exit_code(2).stderr;
        assert!(message.contains("\\u{1b}[2J") && !message.contains("\x1b[2J"), "{message}");
    }
}
