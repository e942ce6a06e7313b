//! Tests of `judge`.

mod baseline;
mod class;
mod regrading;
mod students;

use crate::support::{
    SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory, create_cpp_source, create_rust_source, create_zip,
};

/// A case whose answer changes if the head may move onto the tail, as `wrong:tail-free` allows.
const TAIL_COLLISION_INPUT: &str = "2 3 4  2 2  2 3  1 3  1 2  1  2 1";

/// Returns a directory with two inputs in `data`. `wrong:tail-free` fails only the second.
fn create_directory_with_data() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("data/1.in", "1 3 2 1 2 1 3 0").write_file("data/1.out", "Case 1: 1\r\n");
    directory.write_file("data/2.in", TAIL_COLLISION_INPUT);
    directory
}

#[test]
fn single_solver_gets_one_line_per_file_and_overall_verdict() {
    let directory = create_directory_with_data();
    directory
        .run_holedox("judge bfs --data data")
        .assert_exit_code(0)
        .assert_output_contains("2 2.in accepted")
        .assert_output_contains("accepted: 2 files");
    directory
        .run_holedox("judge wrong:tail-free --data data")
        .assert_exit_code(1)
        .assert_output_contains("1 1.in accepted")
        .assert_output_contains("Verdict wrong-answer on case 1 of 2.in; it passes 1 of 2 files");
}

#[test]
fn replay_command_reproduces_failure_for_any_data_source() {
    let directory = create_directory_with_data();
    directory.write_file("-it's here/1.in", TAIL_COLLISION_INPUT);
    let entries =
        [("__MACOSX/._1.in", &b"\0"[..]), ("tests\\1.in", TAIL_COLLISION_INPUT.as_bytes())];
    directory.write_file("a.zip", create_zip(&entries));
    for data_option in ["", "--exit-free", "--data data", "--data a.zip", "--data=\"-it's here\""] {
        let output = directory
            .run_holedox(&format!("judge wrong:tail-free {data_option}"))
            .assert_exit_code(1);
        directory
            .run_shell(output.get_replay_command())
            .assert_exit_code(1)
            .assert_output_contains("wrong-answer");
    }
}

#[test]
fn bug_that_requires_snake_on_exit_gets_note_and_exit_free_files_omit_it() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("judge wrong:start-on-exit")
        .assert_exit_code(1)
        .assert_output_contains("--exit-free");
    directory.run_holedox("solve standard:tiny").assert_exit_code(0).assert_output_contains(": 0 ");
    directory
        .run_holedox("solve standard:tiny-x")
        .assert_exit_code(0)
        .assert_stdout_excludes(": 0\n");
    directory
        .run_holedox("solve standard:huge")
        .assert_exit_code(2)
        .assert_output_contains("sample, tiny");
}

#[test]
fn several_solvers_share_one_table_and_json_report() {
    let directory = create_directory_with_data();
    let arguments = "judge astar wrong:tail-free --data data";
    let table = directory
        .run_holedox(arguments)
        .assert_exit_code(1)
        .assert_output_contains("1 of 2 solvers accepted, 1 wrong-answer.");
    assert!(table.stdout.lines().nth(2).unwrap().ends_with(" . W"), "{}", table.stdout);

    let json =
        directory.run_holedox(&format!("{arguments} --json")).assert_exit_code(1).parse_json();
    let incorrect_solver = &json["solvers"][1];
    assert_eq!(json["solvers"][0]["verdict"], "accepted");
    assert_eq!(
        [&incorrect_solver["solver"], &incorrect_solver["verdict"]],
        ["wrong:tail-free", "wrong-answer"]
    );
    let file = &incorrect_solver["files"][1];
    assert_eq!([&file["name"], &file["verdict"]], ["2.in", "wrong-answer"]);
    assert!(file["seconds"].is_f64() && file["memory"].is_null());
}

#[test]
fn csv_escapes_formulas_numbers_and_control_characters_in_names() {
    let directory = TestDirectory::new();
    directory.write_file("data/=1+1.in", "1 3 2 1 2 1 3 0");
    let names = ["=SUM(1,2)", "007", "a\n\x1b[2J"];
    for name in names {
        directory.write_file(name, "#!/bin/sh\necho Case 1: 1\n");
    }
    let judge_command =
        format!("holedox judge {} --data data --csv g.csv", shell_words::join(names));
    let script = format!("chmod +x *; {judge_command} && {judge_command}");
    directory.run_shell(&script).assert_exit_code(0).assert_stdout_excludes("\x1b");
    let mut reader = csv::Reader::from_path(directory.get_path("g.csv")).unwrap();
    assert_eq!(&reader.headers().unwrap()[5], "./=1+1.in");
    let solver_names: Vec<_> = reader.records().map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(solver_names, ["./=SUM(1,2)", "./007", "a\\n\\u{1b}[2J"]);
    directory
        .run_holedox("judge 007 --data data --csv 007")
        .assert_exit_code(2)
        .assert_output_contains("which this command reads");
}

#[test]
fn invalid_data_is_an_error_and_gives_no_verdict() {
    let directory = TestDirectory::new();
    directory
        .write_file("a.in", SAMPLE_INPUT)
        .write_file("a.ans", SAMPLE_ANSWERS.replace('9', "8"));
    directory
        .write_file("empty.in", "0 0 0")
        .write_file("bulk.in", "1 2 2 1 1 1 2 0\n".repeat(200_001));
    directory
        .run_holedox("judge astar --data .")
        .assert_exit_code(2)
        .assert_output_contains("a.ans: case 1: the file says 8");
    directory
        .run_holedox("judge astar --data empty.in")
        .assert_exit_code(2)
        .assert_output_contains("contains no cases");
    directory
        .run_holedox("judge astar --data bulk.in")
        .assert_exit_code(2)
        .assert_output_contains("more than 200,000 cases");
    directory
        .run_holedox("judge astar .")
        .assert_exit_code(2)
        .assert_output_contains("give test data with --data");
}

#[test]
fn solver_without_compiler_is_undecided_and_others_are_still_judged() {
    let directory = create_directory_with_data();
    directory.write_file("a.cpp", create_cpp_source(&[]));
    let script = "CXX=no-such-compiler holedox judge a.cpp astar --data data --json";
    let json = directory
        .run_shell(script)
        .assert_exit_code(2)
        .assert_output_contains("a.cpp was not judged")
        .parse_json();
    assert_eq!([0, 1].map(|row| &json["solvers"][row]["verdict"]), ["undecided", "accepted"]);
}

#[test]
fn replay_command_keeps_limits_of_judged_command() {
    let directory = create_directory_with_data();
    let output = directory
        .run_holedox("judge --data data --time-limit 100ms -- sleep 60")
        .assert_exit_code(1);
    assert!(
        output.get_replay_command().ends_with("replay data/1.in --time-limit 100ms -- sleep 60")
    );
    output.assert_output_contains("time-limit on 1.in");

    directory.write_file("bulk.in", "1 2 2 1 1 1 2 0\n".repeat(5000));
    directory
        .run_holedox("judge --data bulk.in --time-limit 100ms -- sleep 60")
        .assert_exit_code(1)
        .assert_output_contains("for all 5,000 cases")
        .assert_stdout_excludes("Replay");
}

#[test]
fn class_is_graded_to_csv_despite_compile_error() {
    let directory = create_directory_with_data();
    directory.write_file("class/2/a.rs", create_rust_source("correct"));
    directory.write_file("class/10/a.rs", create_rust_source("tail-free"));
    directory
        .write_file("class/bad.rs", "fn main() { oops }")
        .write_file("class/other.pas", "begin end.");
    let output = directory
        .run_holedox("judge class --data data --csv -")
        .assert_exit_code(1)
        .assert_output_contains("class/other.pas");

    let rows: Vec<Vec<_>> = output.stdout.lines().map(|line| line.split(',').collect()).collect();
    let leading_columns: Vec<_> = rows.iter().map(|row| &row[..3]).collect();
    let expected = [
        ["solver", "verdict", "passed"],
        ["class/2/a.rs", "accepted", "2"],
        ["class/10/a.rs", "wrong-answer", "1"],
        ["class/bad.rs", "compile-error", "0"],
    ];
    assert_eq!(leading_columns, expected);
    directory
        .run_holedox("judge class/bad.rs --data data")
        .assert_exit_code(1)
        .assert_output_contains("bad.rs:1")
        .assert_output_contains("Verdict compile-error");
}
