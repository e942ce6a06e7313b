//! Tests of the way from a finding into a debugger.

use crate::support::{
    SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory, create_cpp_source, quote_project_path,
};

/// Replays the sample on `solver` with `--debug`, and returns the debugger's command.
fn prepare_debugger(directory: &TestDirectory, solver: &str) -> String {
    let output =
        directory.run_holedox(&format!("replay standard:sample {solver} --debug \"it's here\""));
    let command = output.stdout.lines().find_map(|line| line.strip_prefix("Debug "));
    command.unwrap_or_else(|| panic!("{output:?}")).into()
}

#[test]
fn stderr_of_the_shrunk_case_is_shown_and_cut_by_default() {
    let directory = TestDirectory::new();
    directory.write_file("a.sh", "seq -f 'trace %g' 30 >&2; head -n 1 >&2; echo Case 1: 99");
    let command = "replay standard:sample";
    directory
        .run_holedox(&format!("{command} -- sh a.sh"))
        .assert_output_contains("(25 lines before these; --verbose shows more) trace 26")
        .assert_output_contains("trace 30 1 3 2")
        .assert_stdout_excludes("trace 25");
    directory
        .run_holedox(&format!("{command} --verbose -- sh a.sh"))
        .assert_output_contains("Stderr trace 1 trace 2");
}

#[test]
fn report_names_the_saved_input_and_show_lists_it() {
    let directory = TestDirectory::new();
    let output = directory.run_holedox("fuzz wrong:tail-free --seed 1 --fresh");
    let path = output.stdout.lines().find_map(|line| line.strip_prefix("Saved ")).unwrap().trim();
    directory
        .run_holedox("show corpus")
        .assert_exit_code(0)
        .assert_output_contains(&format!("{path} wrong-answer tail-free 1x3, L=2 g1-"));
    directory.write_file("corpus/mine.in", SAMPLE_INPUT).write_file(path, SAMPLE_INPUT);
    directory
        .run_holedox("show corpus")
        .assert_exit_code(2)
        .assert_output_contains("corpus/mine.in - - 2 cases -")
        .assert_output_contains("is damaged");
}

#[test]
fn debug_directory_has_the_failing_input_and_loses_no_file() {
    let directory = TestDirectory::new();
    directory
        .run_shell("echo 1 3 2 1 3 1 2 0 | holedox replay - wrong:tail-free --debug out")
        .assert_exit_code(1);
    assert_eq!(directory.read_file("out/case.in"), "1 3 2\n1 3\n1 2\n0\n\n0 0 0\n");
    assert_eq!(directory.read_file("out/case.ans"), "Case 1: -1\n");
    directory
        .run_holedox("replay standard:sample bfs --debug out --json")
        .assert_exit_code(0)
        .parse_json();
    assert_eq!(directory.read_file("out/case.ans"), SAMPLE_ANSWERS);

    directory.write_file("out/case.in", "edited").write_file("project/build/a.o", "mine");
    let original_files = directory.read_files("");
    for path in ["out", "project"] {
        directory
            .run_holedox(&format!("replay standard:sample bfs --debug {path}"))
            .assert_exit_code(2);
    }
    assert_eq!(directory.read_files(""), original_files);
}

#[test]
#[ignore = "needs a C++ compiler and gdb"]
fn gdb_stops_at_a_breakpoint_on_the_input() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", create_cpp_source(&[]));
    let example = quote_project_path("examples/snake");
    directory.run_shell(&format!("mkdir snake && cp -R {example}/Cargo.* {example}/src snake"));
    for (solver, breakpoint, variable) in
        [("a.cpp", "a.cpp:20", "n"), ("snake", "case.rs:23", "row_count")]
    {
        let command = prepare_debugger(&directory, solver);
        directory
            .run_shell(&format!(
                "{command} -batch -ex 'break {breakpoint}' -ex continue -ex 'print {variable}'"
            ))
            .assert_output_contains("Breakpoint 2, ")
            .assert_output_contains("$1 = 5");
    }
}

#[test]
#[ignore = "needs python3"]
fn pdb_reads_commands_from_stdin_while_the_script_reads_the_input() {
    let directory = TestDirectory::new();
    directory.write_file("a.py", include_str!("../../examples/right.py"));
    let command = prepare_debugger(&directory, "a.py");
    directory
        .run_shell(&format!(
            "printf 'break 14\\ncontinue\\np len(start)\\nclear 1\\ncontinue\\n' | {command}"
        ))
        .assert_output_contains("(Pdb) 4")
        .assert_output_contains(SAMPLE_ANSWERS);
}

#[test]
#[ignore = "needs a JDK"]
fn jdb_runs_the_program_on_the_input() {
    let directory = TestDirectory::new();
    directory.write_file("a.java", include_str!("../../examples/Right.java"));
    let command = prepare_debugger(&directory, "a.java");
    // jdb takes each command at once, so the next must wait for the output of the last.
    let script = r#"wait_for() { for _ in $(seq 600); do grep -q "$1" log && break; sleep 0.1; done; }
        echo stop at Right:42; echo run; wait_for 'int cell'; echo print rows; wait_for 'rows = [0-9]'"#;
    directory
        .run_shell(&format!("touch log; ({script}) | {command} > log; cat log"))
        .assert_output_contains("42 int cell")
        .assert_output_contains("rows = 5");
}
