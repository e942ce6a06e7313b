//! Tests of test data discovery under the naming conventions of other judges.

use crate::support::{SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory, create_zip, quote_project_path};

const ONE_MOVE_INPUT: &str = "1 3 2 1 2 1 3 0";

#[test]
fn answers_are_paired_and_checked_under_common_naming_conventions() {
    for names in [
        "tests/01 tests/01.a tests/02 tests/02.a",
        "input1.txt output1.txt input2.txt output2.txt",
        "in/1.in out/1.out in/2.in out/2.out",
        "1.in 1.OUT 2.in 2.OUT",
        "sample.in sample.out input2.txt output2.txt",
        "input/input00.txt output/output00.txt input/input01.txt output/output1.txt",
        "snake.in.1 snake.out.1 snake.in.2 snake.out.2",
        "snake.i1 snake.o1 snake.i2 snake.o2",
        "I.1 O.1 I.2 O.2",
        "easy/stdin easy/expected hard/stdin hard/expected",
        "in/small.in out/small.out in/large.in out/large.out",
        "in/small.txt out/small.ans in/large.txt out/large.ans",
        "easy/input.in easy/output.out hard/input.in hard/output.out",
        "inputA.txt outputA.txt inputB.txt outputB.txt",
        "input1.in output1.out input2.in output2.out",
        "a.in a.in.ans b.in b.in.ans",
        "t1.txt t1-expected.txt t2.txt t2-expected.txt",
        "输入1.txt 输出1.txt 输入2.txt 输出2.txt",
        "sample/1.in sample/1.ans secret/1.in secret/1.ans",
    ] {
        let directory = TestDirectory::new();
        let paths: Vec<String> = names.split(' ').map(|name| format!("data/{name}")).collect();
        for (path, text) in
            paths.iter().zip([SAMPLE_INPUT, SAMPLE_ANSWERS, ONE_MOVE_INPUT, "Case 1: 7\n"])
        {
            directory.write_file(path, text);
        }
        let expected_error =
            format!("{}: case 1: the file says 7, but the correct answer is 1", paths[3]);
        let output = directory
            .run_holedox("validate data")
            .assert_exit_code(1)
            .assert_output_contains(&expected_error);
        let output = output
            .assert_output_contains(&format!("{}: valid, 2 cases, answers are correct", paths[0]));
        assert_eq!(output.stderr, "");
    }
}

#[test]
fn every_command_discovers_same_files_and_lists_unused_ones() {
    let directory = TestDirectory::new();
    directory
        .write_file("data/01", ONE_MOVE_INPUT)
        .write_file("data/01.a", "Case 1: 7")
        .write_file("data/02.a", "Case 1: 1");
    directory.write_file("data/notes.txt", "1. Add more").write_file("data/a.out", "\x7fELF\0");
    for (command, exit_code) in [
        ("judge astar --data data", 2),
        ("audit data", 1),
        ("validate data", 1),
        ("replay data astar", 2),
        ("export --format plain -o new --add data", 2),
    ] {
        directory
            .run_holedox(command)
            .assert_exit_code(exit_code)
            .assert_output_contains("data/01.a: case 1: the file says 7")
            .assert_output_contains(
                "data/02.a: not checked: no input was found for this answer file",
            )
            .assert_output_contains("Not used as test data, 2 files of data: a.out, notes.txt");
    }
    directory
        .run_holedox("validate data/01")
        .assert_exit_code(1)
        .assert_output_contains("data/01.a: case 1");
}

#[test]
fn ambiguous_or_unmatched_answer_file_is_not_paired() {
    let directory = TestDirectory::new();
    directory
        .write_file("two/input1.txt", SAMPLE_INPUT)
        .write_file("two/test1.txt", ONE_MOVE_INPUT);
    directory.write_file("two/output1.txt", SAMPLE_ANSWERS);
    directory
        .run_holedox("validate two")
        .assert_exit_code(1)
        .assert_output_contains("ambiguous: the input may be two/input1.txt or two/test1.txt");
    directory.write_file("other/a.in", SAMPLE_INPUT).write_file("other/b.out", SAMPLE_ANSWERS);
    directory
        .run_holedox("audit other")
        .assert_exit_code(1)
        .assert_output_contains("0 correct, 0 wrong, 1 missing")
        .assert_output_contains("b.out: not checked");
    directory
        .run_holedox("judge astar --data other")
        .assert_exit_code(0)
        .assert_output_contains("b.out: not checked");
}

#[test]
fn invalid_file_is_reported_under_any_name() {
    let directory = TestDirectory::new();
    directory.write_file("input1.txt", SAMPLE_INPUT).write_file("output1.txt", SAMPLE_ANSWERS);
    directory.write_file("input2.txt", SAMPLE_INPUT).write_file("output2.txt", "");
    directory.write_file("input3.txt", "Title").write_file("big.txt", "30 30 2\n");
    directory
        .run_holedox("validate .")
        .assert_exit_code(1)
        .assert_output_contains("output2.txt: line 1: expected")
        .assert_output_contains("input3.txt: line 1")
        .assert_output_contains("big.txt: line 1");
}

#[test]
fn archive_is_detected_by_content_and_symlinks_resolve_only_inside_it() {
    let directory = TestDirectory::new();
    let archive = create_zip(&[
        ("sample/1.in", SAMPLE_INPUT.as_bytes()),
        ("sample/1.ans", SAMPLE_ANSWERS.as_bytes()),
        ("secret/1.in", b"-> ../sample/1.in"),
        ("secret/1.ans", b"-> ../sample/1.ans"),
        ("../2.in", ONE_MOVE_INPUT.as_bytes()),
    ]);
    directory.write_file("a.kpp", archive).write_file("outside.in", SAMPLE_INPUT);
    directory
        .run_holedox("validate a.kpp")
        .assert_exit_code(0)
        .assert_output_contains("secret/1.in: valid, 2 cases, answers are correct")
        .assert_output_contains("2.in: valid");
    directory
        .run_holedox("solve a.kpp/secret/1.in")
        .assert_exit_code(0)
        .assert_output_contains(SAMPLE_ANSWERS);
    directory
        .write_file("b.zip", create_zip(&[("1.in", b"-> ../outside.in"), ("2.in", b"-> 2.in")]));
    directory
        .run_holedox("validate b.zip")
        .assert_exit_code(2)
        .assert_output_contains("1.in: the archive has no such file")
        .assert_output_contains("form a loop");
}

#[test]
fn corpus_validates_without_warnings() {
    let corpus = quote_project_path("tests/fixtures/corpus-1");
    assert_eq!(
        TestDirectory::new().run_holedox(&format!("validate {corpus}")).assert_exit_code(0).stderr,
        ""
    );
}

#[test]
fn forced_export_names_each_answer_file_that_would_become_stale() {
    let directory = TestDirectory::new();
    directory
        .write_file("data/1.in", ONE_MOVE_INPUT)
        .write_file("data/1.ans", "Case 1: 1")
        .write_file("data/2.OUT", "Case 1: 1");
    directory.write_file("data/3.in", ONE_MOVE_INPUT).write_file("data/answers/3.txt", "Case 1: 1");
    directory.write_file("data/mine.in", ONE_MOVE_INPUT).write_file("data/mine.ans", "Case 1: 1");
    let command = "holedox export --format plain -o data --seed 1 --force";
    directory
        .run_shell(command)
        .assert_exit_code(2)
        .assert_output_contains("first: data/1.ans, data/2.OUT, data/answers/3.txt");
    directory
        .run_shell(&format!("rm -r data/1.ans data/2.OUT data/answers; {command}"))
        .assert_exit_code(0);
    assert_eq!(directory.read_file("data/mine.ans"), "Case 1: 1");
    directory.run_holedox("validate data").assert_exit_code(0);
}
