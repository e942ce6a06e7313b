//! Tests of `audit`.

use crate::support::{SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory};

#[test]
fn weak_data_is_reported_and_suggested_command_strengthens_it() {
    let directory = TestDirectory::new();
    directory.write_file("weak/1.in", SAMPLE_INPUT).write_file("weak/1.out", SAMPLE_ANSWERS);
    directory.write_file("weak/2.in", "1 5 2 1 4 1 5 0").write_file("stronger/mine", "");
    let output = directory
        .run_holedox("audit weak")
        .assert_exit_code(0)
        .assert_output_contains("2 of 2 files valid, with 3 cases")
        .assert_output_contains("1 correct, 0 wrong, 1 missing")
        .assert_output_contains(
            "Boards up to 25 cells 2 #################### 26 to 100 1 ##########",
        )
        .assert_output_contains("Snakes L = 2 1 ########## L = 3 0 L = 4 2")
        .assert_output_contains("Moves answer -1 1 ########## 0 to 9 2")
        .assert_output_contains("States under 100 3")
        .assert_output_contains("key-7 Different bodies")
        .assert_output_contains("key-hash Unrelated states")
        .assert_output_contains("Extremes missing: a 20x20 board with L = 8")
        .assert_output_contains("a long answer")
        .assert_output_contains("many cases")
        .assert_output_contains("layout is not kept in 1 input")
        .assert_stdout_excludes("tail-free")
        .assert_stdout_excludes("the answer -1");

    let suggested_command = output.stdout.lines().last().unwrap();
    directory.run_shell(suggested_command).assert_exit_code(0);
    directory
        .run_holedox("audit stronger1")
        .assert_exit_code(0)
        .assert_output_contains("26 correct, 0 wrong, 0 missing")
        .assert_output_contains("The data is valid and strong.");
    std::fs::remove_file(directory.get_path("stronger1/1.out")).unwrap();
    directory
        .run_holedox("audit stronger1")
        .assert_exit_code(0)
        .assert_output_contains("no answers were found for 1")
        .assert_stdout_excludes("The data is valid");
}

#[test]
fn every_invalid_input_and_incorrect_answer_file_is_reported() {
    let directory = TestDirectory::new();
    directory.write_file("1.in", SAMPLE_INPUT).write_file("1.ans", "Case 1: 9\nCase 2: 7\n");
    directory
        .run_holedox("audit .")
        .assert_exit_code(1)
        .assert_output_contains("1.ans: case 2: the file says 7")
        .assert_output_contains("holedox solve");
    directory.write_file("2.in", "1 1").write_file("3.in", "0 0 0");
    directory
        .run_holedox("audit .")
        .assert_exit_code(1)
        .assert_output_contains("1 of 3 files valid")
        .assert_output_contains("2.in: line 1, case 1")
        .assert_output_contains("3.in: the file contains no cases");
    directory
        .run_holedox("audit missing")
        .assert_exit_code(2)
        .assert_output_contains("cannot read missing");
}

#[test]
fn exit_free_rejects_snake_on_exit_and_omits_mistakes_that_require_it() {
    let directory = TestDirectory::new();
    directory.write_file("free.in", SAMPLE_INPUT).write_file("on.in", "1 2 2 1 1 1 2 0");
    directory
        .run_holedox("audit free.in")
        .assert_exit_code(0)
        .assert_output_contains("start-on-exit")
        .assert_output_contains("add --exit-free");
    directory
        .run_holedox("audit free.in --exit-free")
        .assert_exit_code(0)
        .assert_stdout_excludes("start-on-exit");
    directory
        .run_holedox("audit on.in --exit-free")
        .assert_exit_code(1)
        .assert_output_contains("case 1: the snake starts on the exit");
}
