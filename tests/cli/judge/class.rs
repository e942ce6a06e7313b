//! Tests of `judge` on the submissions of a class, as course sites export them.

use super::create_directory_with_data;
use crate::support::{CommandOutput, TestDirectory, create_cpp_source, create_zip};

const CORRECT_PYTHON: &str = include_str!("../../../examples/right.py");
const CORRECT_JAVA: &str = include_str!("../../../examples/Right.java");
const INCORRECT_PYTHON: &str = "print('Case 1: 1')\n";

/// Returns each solver of a `--json` report as its path relative to `root`, and its verdict.
fn get_verdict_rows(output: &CommandOutput, root: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for solver in output.parse_json()["solvers"].as_array().unwrap() {
        let path = solver["solver"].as_str().unwrap().strip_prefix(root).unwrap();
        let verdict = solver["verdict"].as_str().unwrap();
        rows.push(format!("{} {verdict}", path.trim_start_matches('/')));
    }
    rows
}

/// Judges the submissions in `class_path`, and returns the rows of [`get_verdict_rows`].
fn judge_class(directory: &TestDirectory, class_path: &str) -> Vec<String> {
    get_verdict_rows(
        &directory.run_holedox(&format!("judge {class_path} --data data --json")),
        class_path,
    )
}

/// Returns the correct Python solver without its call of `main`.
fn create_python_module() -> String {
    CORRECT_PYTHON.strip_suffix("main()\n").unwrap().into()
}

/// Returns the correct C++ solver with `main` renamed to `run`. `main` remains only in a comment.
fn create_cpp_library() -> String {
    create_cpp_source(&[]).replace("int main(", "// int main(\nint run(")
}

#[test]
fn student_without_program_gets_row_that_lists_submitted_files() {
    let directory = create_directory_with_data();
    directory.write_file("class/ann/report.pdf", "").write_file("class/ben/.git/HEAD", "");
    directory.write_file("class/cy.zip", "damaged").write_file("class/README.md", "");
    directory
        .write_file("class/dee/myenv/pyvenv.cfg", "")
        .write_file("class/dee/myenv/bin/tool.py", "run()");
    assert_eq!(
        judge_class(&directory, "class"),
        ["ann missing", "ben missing", "cy.zip missing", "dee missing"]
    );
    directory
        .run_holedox("judge class --data data")
        .assert_exit_code(1)
        .assert_output_contains("class/ann: no program was found among: report.pdf")
        .assert_output_contains("class/ben: no file was handed in")
        .assert_output_contains("cy.zip (cannot be read:")
        .assert_output_contains("of no student: class/README.md")
        .assert_output_contains("0 of 4 solvers accepted, 4 missing");
}

#[test]
fn archive_over_size_or_depth_limit_is_rejected_and_others_are_still_judged() {
    let directory = create_directory_with_data();
    let nested_zip = (0..4).fold(Vec::new(), |inner, _| create_zip(&[("a.zip", &inner)]));
    let mut oversized_zip = create_zip(&[("ann/main.c", b"int main;")]);
    // Sets the uncompressed size in the central directory header to 2 GiB.
    let size_offset =
        oversized_zip.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap() + 24;
    oversized_zip[size_offset..size_offset + 4].copy_from_slice(&(2u32 << 30).to_le_bytes());
    directory.write_file("huge.zip", &oversized_zip);
    directory
        .run_holedox("judge huge.zip")
        .assert_exit_code(2)
        .assert_output_contains("huge.zip: the archive unpacks to more than 1024 MiB");
    directory.write_file(
        "class.zip",
        create_zip(&[("deep.zip", &nested_zip), ("huge.zip", &oversized_zip), ("x/a.pdf", b"")]),
    );
    directory
        .run_holedox("judge class.zip --data data")
        .assert_exit_code(1)
        .assert_output_contains("nested more than 3 deep")
        .assert_output_contains("huge.zip (cannot be read: the archive unpacks to more")
        .assert_output_contains("3 missing");
}

#[test]
fn feedback_overwrites_only_feedback_and_is_not_a_submission() {
    let directory = create_directory_with_data();
    directory.write_file("class/ann/a.pdf", "").write_file("class/Ann/a.doc", "");
    let command = "judge class --data data --feedback class/notes --csv class/grades.csv";
    directory.run_holedox(command).assert_exit_code(1);
    let original_files = directory.read_files("class");
    directory.run_holedox(command).assert_exit_code(1);
    assert_eq!(directory.read_files("class"), original_files);
    assert_eq!(
        directory.read_file("class/notes/Ann.txt"),
        "holedox feedback for Ann\n\nVerdict   missing\n\nno program was found among: a.doc\n"
    );
    assert!(directory.read_file("class/notes/ann~2.txt").contains("a.pdf"));
    directory.write_file("class/notes/Ann.txt", "Talk to her");
    directory
        .run_holedox(command)
        .assert_exit_code(2)
        .assert_output_contains("Ann.txt: the file has changed");
    assert_eq!(directory.read_file("class/notes/Ann.txt"), "Talk to her");
}

#[test]
#[ignore = "needs Python"]
fn course_site_exports_give_one_row_per_student() {
    let directory = create_directory_with_data();
    let module = create_python_module();
    let solver_source = CORRECT_PYTHON.as_bytes();
    let main_source = &b"import solver\nsolver.main()\n"[..];
    let student_zip = create_zip(&[
        ("hw/main.py", main_source),
        ("hw/solver.py", module.as_bytes()),
        ("__MACOSX/hw/._main.py", b""),
    ]);
    let moodle = [
        ("Ann Lee_11_assignsubmission_file_/hw.zip", &student_zip[..]),
        ("Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html", b""),
        ("Bo_12_assignsubmission_file/a.pdf", b""),
        ("Cy_13_assignsubmission_file_main.py", main_source),
        ("Cy_13_assignsubmission_file_solver.py", module.as_bytes()),
    ];
    let canvas = [
        ("leeann_LATE_11_501_main-1.py", main_source),
        ("leeann_LATE_11_502_solver-2.py", module.as_bytes()),
        ("wubo_12_503_a.pdf", b""),
        ("xucy_13_text.html", b""),
    ];
    let guarded_module = format!("{module}if __name__ == '__main__':\n    main()\n");
    let classroom = [
        ("hw/hw-ann/main.py", main_source),
        ("hw/hw-ann/solver.py", guarded_module.as_bytes()),
        ("hw/hw-ann/test_main.py", b"import main\nprint(1)\n"),
        ("hw/hw-ann/venv/lib/site-packages/x.py", solver_source),
        ("hw/hw-bo/README.md", b""),
    ];
    directory
        .write_file("moodle.zip", create_zip(&moodle))
        .write_file("canvas.zip", create_zip(&canvas));
    directory.write_file("classroom.zip", create_zip(&classroom));
    assert_eq!(
        judge_class(&directory, "moodle.zip"),
        [
            "Ann Lee_11_assignsubmission_file_/hw.zip/hw/main.py accepted",
            "Bo_12 missing",
            "Cy_13_assignsubmission_file_main.py accepted"
        ]
    );
    assert_eq!(
        judge_class(&directory, "canvas.zip"),
        ["leeann_LATE_11_501_main-1.py accepted", "wubo_12 missing", "xucy_13 missing"]
    );
    assert_eq!(
        judge_class(&directory, "classroom.zip"),
        ["hw/hw-ann/main.py accepted", "hw/hw-bo missing"]
    );
}

#[test]
#[ignore = "needs Python"]
fn archive_is_extracted_only_into_temporary_directory_that_is_removed() {
    let directory = create_directory_with_data();
    let absolute_path = "/holedox-test/absolute.py";
    let names = [
        "ann/../../../up.py",
        absolute_path,
        "bo\\..\\..\\up.py",
        "x_1_assignsubmission_file_../up.py",
    ];
    directory
        .write_file("class.zip", create_zip(&names.map(|name| (name, CORRECT_PYTHON.as_bytes()))));
    let original_files = directory.read_files("");
    let script = "mkdir -p a/b && TMPDIR=a/b holedox judge class.zip --data data && rmdir a/b a";
    directory
        .run_shell(script)
        .assert_exit_code(0)
        .assert_output_contains("4 of 4 solvers accepted");
    assert_eq!(directory.read_files(""), original_files);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn submissions_are_isolated_from_each_other() {
    let directory = create_directory_with_data();
    let alice = CORRECT_JAVA
        .replace("Right", "Alice")
        .replace("import java.util.ArrayDeque;", "import java.util.*;");
    let alice = alice.replace("class Alice {", "class Alice { Queue<Long> unused;");
    directory
        .write_file("all/accepted/Alice.java", alice)
        .write_file("all/accepted/Queue.java", CORRECT_JAVA.replace("Right", "Queue"));
    directory.write_file(
        "all/accepted/bob.py",
        CORRECT_PYTHON.replace("import sys", "import sys, queue\nqueue.Queue()"),
    );
    directory.write_file("all/accepted/eve.py", format!("import queue\n{INCORRECT_PYTHON}"));
    directory
        .write_file("all/accepted/queue.py", CORRECT_PYTHON)
        .write_file("all/other/a.py", CORRECT_PYTHON);
    let expected = [
        "Alice.java accepted",
        "Queue.java accepted",
        "bob.py accepted",
        "eve.py wrong-answer",
        "queue.py accepted",
    ];
    for paths in ["all/accepted", "all/accepted/[AQ]* all/accepted/*.py"] {
        let output = directory.run_shell(&format!("holedox judge {paths} --data data --json"));
        assert_eq!(get_verdict_rows(&output, "all/accepted"), expected);
        // eve.py gets no replay command, because `replay` would let it import queue.py.
        assert!(output.parse_json()["solvers"][3]["replay"].is_null());
    }
    assert_eq!(judge_class(&directory, "all")[..5], expected.map(|row| format!("accepted/{row}")));
}

#[test]
#[ignore = "needs a C++ compiler and a JDK"]
fn source_files_of_one_student_are_built_together() {
    let directory = create_directory_with_data();
    directory.write_file("class/ann/src/main.cpp", "#include \"solve.h\"\nint main() { run(); }");
    directory
        .write_file("class/ann/include/solve.h", "int run();")
        .write_file("class/ann/src/solve.cpp", create_cpp_library());
    directory.write_file("class/ann/cmake-build-debug/id.cpp", "int main() {}");
    directory.write_file("class/ben/main.cpp", "#include \"solve.cpp\"\nint main() { run(); }");
    directory
        .write_file("class/ben/solve.cpp", create_cpp_library())
        .write_file("class/ben/scrap.cpp", "for (");
    let java_main =
        "package a; public class Main { public static void main(String[] x) { b.Right.main(x); } }";
    directory
        .write_file("class/cy/a/Main.java", java_main)
        .write_file("class/cy/b/Right.java", format!("\u{feff}package b;{CORRECT_JAVA}"));
    assert_eq!(
        judge_class(&directory, "class"),
        ["ann/src/main.cpp accepted", "ben/main.cpp accepted", "cy/a/Main.java accepted"]
    );
    assert_eq!(judge_class(&directory, "class/ann"), ["src/main.cpp accepted"]);
}

#[test]
#[ignore = "needs a C++ compiler, Python and a JDK"]
fn flags_apply_only_to_their_language() {
    let directory = create_directory_with_data();
    directory.write_file(
        "class/ann.cpp",
        format!(
            "static_assert(__cplusplus == 201402L && N == 2, \"\");\n{}",
            create_cpp_source(&[])
        ),
    );
    directory
        .write_file("class/Right.java", CORRECT_JAVA)
        .write_file("class/cy.py", CORRECT_PYTHON);
    directory
        .run_holedox("judge class --data data --flags '-std=c++14 -D N=2 -Xlint:none'")
        .assert_exit_code(0);
    directory
        .write_file("one/cy.py", CORRECT_PYTHON)
        .run_holedox("judge one --data data --flags -std=c++14")
        .assert_exit_code(0);
    let output = directory.run_holedox("judge class --data data --flags -g").assert_exit_code(2);
    assert_eq!(
        output
            .assert_output_contains("cannot tell which of Java, C++, Python the flag -g is for")
            .stdout,
        ""
    );
}

#[test]
#[ignore = "needs a JDK"]
fn invalid_java_main_method_fails_only_its_submission() {
    let directory = create_directory_with_data();
    directory.write_file(
        "class/ann/Right.java",
        CORRECT_JAVA.replace("public static void main", "static void main"),
    );
    directory.write_file("class/ben/Right.java", CORRECT_JAVA);
    directory
        .run_holedox("judge class --data data")
        .assert_exit_code(1)
        .assert_output_contains("1 of 2 solvers accepted")
        .assert_stdout_excludes("undecided");
}

#[test]
#[ignore = "needs Python"]
fn two_programs_of_one_student_get_separate_rows_and_modules() {
    let directory = create_directory_with_data();
    let main_source = "import solver\nsolver.main()\n";
    directory
        .write_file("class/ann/new/main.py", main_source)
        .write_file("class/ann/new/solver.py", create_python_module());
    directory
        .write_file("class/ann/old/main.py", main_source)
        .write_file("class/ann/old/solver.py", "def main(): pass");
    directory.write_file("class/ben/solver.py", CORRECT_PYTHON);
    directory
        .run_holedox("judge class --data data --feedback notes")
        .assert_exit_code(1)
        .assert_output_contains("2 of 3 solvers accepted");
    assert!(directory.read_file("notes/ann-new-main.py.txt").contains("accepted"));
    assert!(!directory.read_file("notes/ann-old-main.py.txt").contains("accepted"));
    assert!(directory.read_file("notes/ben.txt").contains("accepted"));
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn feedback_and_csv_give_cause_without_leaking_paths_or_other_students() {
    let directory = create_directory_with_data();
    directory
        .write_file("class/张三/a.cpp", create_cpp_source(&["tail"]))
        .write_file("class/dee/a.py", CORRECT_PYTHON);
    directory.write_file(
        "class/ben/a.cpp",
        "#include <vector>\nint main() { std::vector<int>().at(); }",
    );
    directory.write_file("class/cyd/main.py", "import solver\nsolver.go()\n");
    directory.write_file("class/cyd/solver.py", "def go():\n    return 1 /zero/ 2\n");
    let class_path = directory.get_path("class").display().to_string();
    directory
        .run_shell(&format!(
            "TMPDIR=. holedox judge {class_path} --data $PWD/data --csv g.csv --feedback notes"
        ))
        .assert_exit_code(1);

    let grades = directory.read_file("g.csv");
    assert!(grades.starts_with("\u{feff}solver,verdict,") && grades.contains("张三"));
    let mut reader = csv::Reader::from_reader(grades.as_bytes());
    assert_eq!(&reader.headers().unwrap()[7], "cause");
    let causes: Vec<_> = reader.records().map(|row| row.unwrap()[7].to_owned()).collect();
    assert!(causes[0].starts_with("a.cpp:2:") && causes[0].contains("error:"), "{causes:?}");
    assert!(causes[1].starts_with("solver.py:2: NameError"), "{causes:?}");
    assert_eq!(causes[2..], ["", "tail-free"]);

    let students = [
        ("ben", "compile-error", "a.cpp:2:"),
        ("cyd", "runtime-error", "return 1 /zero/ 2"),
        ("dee", "accepted", "2 files"),
        ("张三", "wrong-answer", "tail-free"),
    ];
    assert_eq!(directory.read_files("notes").len(), students.len() + 1, "one is the manifest");
    for (name, verdict, detail) in students {
        let text = directory.read_file(&format!("notes/{name}.txt"));
        assert!(text.contains(&format!("Verdict   {verdict}")) && text.contains(detail), "{text}");
        let other_names = students.iter().map(|(name, ..)| *name).filter(|&other| other != name);
        for private_text in other_names.chain([".tmp", "/usr", "class/", "\x1b"]) {
            assert!(
                !text.contains(private_text),
                "the feedback contains {private_text:?}:\n{text}"
            );
        }
    }
}
