//! Tests that neither holedox nor the machine causes a verdict.

use crate::support::{
    HOLEDOX_PATH, SAMPLE_INPUT, TestDirectory, create_cpp_source, create_rust_source,
};

#[test]
fn runs_that_collide_on_a_file_do_not_fail_a_solver() {
    let directory = TestDirectory::new();
    let lock = directory.get_path("lock").display().to_string();
    // `mkdir` fails while another run holds the lock. A cancelled run leaves it behind, so none is.
    let script =
        format!("mkdir '{lock}' || exit\nsleep 0.2\nrmdir '{lock}'\n'{HOLEDOX_PATH}' solve");
    directory.write_file("solver.sh", script);
    for number in 1..=4 {
        directory.write_file(&format!("data/{number}.in"), SAMPLE_INPUT);
    }
    directory.run_holedox("judge --data data --jobs 4 -- sh solver.sh").assert_exit_code(0);
    directory
        .run_holedox("replay data --jobs 4 -- sh solver.sh")
        .assert_exit_code(0)
        .assert_output_contains("failed beside another and passed alone");
}

#[test]
fn rust_compiles_under_an_address_space_limit() {
    let directory = TestDirectory::new();
    directory.write_file("a.rs", create_rust_source("correct")).write_file("a.in", SAMPLE_INPUT);
    directory.run_shell("ulimit -v 8000000; holedox replay a.in a.rs").assert_exit_code(0);
}

#[test]
fn compiler_that_runs_out_of_disk_space_gives_no_verdict() {
    let directory = TestDirectory::new();
    directory.write_file("a.c", "int main() {}").write_file("a.in", SAMPLE_INPUT);
    directory
        .write_file("cc.sh", "echo 'a.c:1:1: fatal error: No space left on device' >&2; exit 1");
    directory
        .run_shell("CC='sh cc.sh' holedox judge a.c --data a.in")
        .assert_exit_code(2)
        .assert_output_contains("Verdict undecided")
        .assert_output_contains("No space left on device");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn compile_error_is_that_of_the_sources_own_dialect() {
    let directory = TestDirectory::new();
    let source =
        "#include <array>\nint main() {\n    std::array<int, 2> a;\n    int b\n    return 0;\n}\n";
    directory.write_file("a.cpp", source);
    directory
        .run_holedox("judge a.cpp --data standard:sample")
        .assert_exit_code(1)
        .assert_output_contains("expected")
        .assert_stdout_excludes("a.cpp:3:");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn source_that_is_saved_during_its_build_is_tested_as_it_was_read() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", create_cpp_source(&[]));
    directory.write_file("cxx.sh", "echo 'int main() {}' > a.cpp; exec c++ \"$@\"");
    directory
        .run_shell("HOLEDOX_CACHE= CXX='sh cxx.sh' holedox replay standard:sample a.cpp")
        .assert_exit_code(0);
}

#[test]
#[ignore = "needs python3"]
fn python_files_that_are_saved_during_a_run_are_tested_as_they_were_read() {
    let directory = TestDirectory::new();
    let module = include_str!("../../examples/right.py").strip_suffix("main()\n").unwrap();
    let main_source = "import os, sys
sys.path.append(os.path.dirname(__file__) + '/../lib')
import outside, solver
for path in (__file__, solver.__file__):
    open(path, 'w').write('raise ValueError')
solver.main()\n";
    directory.write_file("src/main.py", main_source).write_file("src/solver.py", module);
    directory.write_file("lib/outside.py", "");
    directory.run_holedox("fuzz src/main.py --fresh --cases 400 --no-sandbox").assert_exit_code(0);
    assert_eq!(directory.read_file("src/solver.py"), "raise ValueError");
}

#[test]
fn replay_says_saved_only_if_it_saved_a_file() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", "1 3 2 1 3 1 2 0");
    let command = "replay a.in wrong:tail-free --verbose";
    directory
        .run_holedox(command)
        .assert_output_contains("File a.in")
        .assert_stdout_excludes("Saved");
    directory.run_holedox(&format!("{command} --corpus new")).assert_output_contains("Saved new/");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn one_overflow_is_one_finding_and_one_corpus_entry() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", create_cpp_source(&[]).replace("vis[21][21]", "vis[21][20]"));
    let finding = directory.run_holedox("fuzz a.cpp --seed 1 --json").get_only_finding();
    assert_eq!(finding["location"]["line"], 36);
    assert_eq!(directory.read_files("corpus").len(), 3);
}

#[test]
fn finding_that_a_more_severe_one_replaces_is_neither_printed_nor_kept() {
    let directory = TestDirectory::new();
    // The snake is on the exit only in the first file, which makes that finding less severe.
    directory.write_file("data/1.in", "1 3 2 1 2 1 1 0").write_file("data/2.in", "1 3 2 1 2 1 3 0");
    directory.write_file("a.sh", "awk 'NF == 2 { s = s $0 } END { exit s != \"\" }'");
    let output = directory
        .run_holedox("replay data --corpus corpus --jobs 1 -- sh a.sh")
        .assert_output_contains("1 finding in");
    assert_eq!(output.stdout.matches("runtime-error: ").count(), 1, "{}", output.stdout);
    assert_eq!(directory.read_files("corpus").len(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn core_limit_also_stops_a_piped_core_handler() {
    // The soft limit is 1 byte, unless the hard limit is 0.
    let script = "grep -E 'core file size +(1 |0 +0 )' /proc/self/limits >&2 && exec \"$0\" solve";
    let command = shell_words::join(["sh", "-c", script, HOLEDOX_PATH]);
    TestDirectory::new()
        .run_holedox(&format!("replay standard:sample -- {command}"))
        .assert_exit_code(0);
}
