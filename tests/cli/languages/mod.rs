//! Tests of how each language is built and run, and how its errors are reported.

mod c;
mod java;
mod python;
mod rust;
mod sanitized;

use crate::support::{CommandOutput, SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory, run_command};

/// The text of a line comment in GBK, which is invalid UTF-8.
const GBK_COMMENT: &[u8] = b" \xc9\xdf\xb5\xc4\xd7\xb4\xcc\xac\n";

/// Returns a directory with `sample.in`, and `content` in the file `name`.
fn create_directory_with_sample(name: &str, content: impl AsRef<[u8]>) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("sample.in", SAMPLE_INPUT).write_file(name, content);
    directory
}

/// Replays the sample on `source`, saved as `file_name`, and asserts that no temporary file
/// remains. The source and temporary directories have spaces and non-ASCII characters in their names.
fn replay_source(file_name: &str, source: impl AsRef<[u8]>, options: &str) -> CommandOutput {
    let directory = create_directory_with_sample(&format!("我的 解法/{file_name}"), source);
    directory.write_file("临时 files/keep", "");
    let temporary_path = directory.get_path("临时 files");
    let arguments = format!("replay sample.in '我的 解法/{file_name}' --shrink-time 1ms {options}");
    let output = run_command(directory.create_command(&arguments).env("TMPDIR", &temporary_path));
    assert_eq!(temporary_path.read_dir().unwrap().count(), 1, "temporary files were not removed");
    output
}

/// Asserts that in a class, with its stricter sandbox, the correct `source` is accepted, and
/// `create_reader(PATH)`, a program that would print the answer file at `PATH`, is not.
fn assert_class_is_confined(file_name: &str, source: &str, create_reader: fn(&str) -> String) {
    let directory = create_directory_with_sample("sample.ans", SAMPLE_ANSWERS);
    let reader = create_reader(directory.get_path("sample.ans").to_str().unwrap());
    directory.write_file(&format!("class/ann/{file_name}"), source);
    directory.write_file(&format!("class/ben/{file_name}"), reader);
    let command = "judge class --data sample.in";
    directory.run_holedox(&format!("{command} --no-sandbox")).assert_exit_code(0);
    directory.run_holedox(&format!("{command} --feedback notes")).assert_exit_code(1);
    assert!(directory.read_file("notes/ann.txt").contains("accepted"));
    let feedback = directory.read_file("notes/ben.txt");
    assert!(feedback.contains("runtime-error") && feedback.contains("--no-sandbox"), "{feedback}");
}

/// Asserts that the only finding of a `--json` run has `verdict`, is located at `file` and `line`,
/// and contains `evidence`.
#[track_caller]
fn assert_evidence(output: CommandOutput, verdict: &str, file: &str, line: u32, evidence: &str) {
    let finding = output.get_only_finding();
    assert_eq!(finding["verdict"], verdict, "{finding}");
    assert_eq!(finding["location"], serde_json::json!({"file": file, "line": line}), "{finding}");
    assert!(finding["evidence"].to_string().contains(evidence), "{finding}");
}

#[test]
fn missing_compiler_unknown_file_type_and_unknown_encoding_are_errors() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", "").write_file("a.txt", "");
    run_command(directory.create_command("fuzz a.cpp").env("CXX", "no-such-c++"))
        .assert_exit_code(2)
        .assert_output_contains("cannot run no-such-c++");
    directory
        .run_holedox("fuzz a.txt")
        .assert_exit_code(2)
        .assert_output_contains("neither an executable nor a source file");
    directory
        .run_holedox("fuzz a.cpp --encoding klingon")
        .assert_exit_code(2)
        .assert_output_contains("such as gbk");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn compile_error_names_a_pasted_space_only_in_a_quoted_line() {
    for (source, expected) in [
        ("int main() {\u{a0}return x; }", true),
        ("int main() {\u{3000}return x; }", true),
        ("// a\u{a0}b\nint main() { return x; }", false),
    ] {
        let stderr = replay_source("a.cpp", source, "").assert_exit_code(2).stderr;
        assert_eq!(stderr.contains("no-break or full-width space"), expected, "{stderr}");
    }
}

#[test]
fn directory_or_input_given_as_solver_gets_specific_hint() {
    let directory = create_directory_with_sample("class/a.cpp", "");
    directory
        .run_holedox("fuzz class")
        .assert_exit_code(2)
        .assert_output_contains("holedox judge class");
    directory
        .run_holedox("fuzz sample.in")
        .assert_exit_code(2)
        .assert_output_contains("sample.in is an input file");
    for swapped_arguments in ["class/a.cpp sample.in", "class/a.cpp class", "bfs g1-maze-7-120"] {
        directory
            .run_holedox(&format!("replay {swapped_arguments}"))
            .assert_exit_code(2)
            .assert_output_contains("the cases first");
    }
}

#[test]
fn shell_that_cannot_find_program_gives_no_verdict() {
    let directory = create_directory_with_sample("keep", "");
    directory
        .run_holedox("replay sample.in -- sh -c ./missing")
        .assert_exit_code(2)
        .assert_output_contains("did not start");
    directory
        .run_holedox("replay sample.in -- sh -c 'exit 127'")
        .assert_exit_code(1)
        .assert_output_contains("runtime-error");
}
