//! Tests of `fix`.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{
    CommandOutput, TestDirectory, TestProcess, apply_replacements, create_cpp_source,
    create_rust_source, wait_until,
};

/// Few validation cases keep the tests fast. The search time leaves a margin for a slow machine;
/// a successful search ends much earlier.
const FIX_OPTIONS: &str = "--cases 50 --time 3m";

/// Runs `fix` on `source`, saved as `file_name`, and asserts that no file is changed or created.
fn run_fix(file_name: &str, source: &str, options: &str) -> CommandOutput {
    let directory = TestDirectory::new();
    let output =
        directory.write_file(file_name, source).run_holedox(&format!("fix {file_name} {options}"));
    assert_eq!(directory.read_files(""), [(file_name.into(), source.into())]);
    output
}

#[test]
fn correct_program_gets_no_edit() {
    let source = create_rust_source("correct");
    let output = run_fix("a.rs", &source, &format!("{FIX_OPTIONS} --json"))
        .assert_exit_code(0)
        .assert_output_contains("Nothing to fix");
    assert_eq!(output.parse_json(), json!({"outcome": "passed", "edits": [], "source": source}));
}

#[test]
fn off_by_one_in_rust_source_is_repaired() {
    let correct_source = create_rust_source("correct");
    let injected_bug = ("column > case.column_count", "column >= case.column_count");
    let source = apply_replacements(&correct_source, &[injected_bug]);
    let report =
        run_fix("a.rs", &source, &format!("{FIX_OPTIONS} --json")).assert_exit_code(0).parse_json();
    assert_eq!(report["outcome"], "mended");
    assert_eq!(report["source"], correct_source);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn variable_name_is_corrected_although_deleting_its_line_also_passes() {
    let output =
        run_fix("a.cpp", &create_cpp_source(&["start-askew"]), &format!("{FIX_OPTIONS} --json"));
    let [before, after] =
        ["y", "x"].map(|field| format!("    vis[st.{field}][st.y][st.s] = true;"));
    let edits = [json!({"line": 26, "before": before, "after": after})];
    assert_eq!(
        output
            .assert_exit_code(0)
            .assert_output_contains("The edit at line 26 fixes the wrong answer.")
            .parse_json(),
        json!({"outcome": "mended", "edits": edits, "source": create_cpp_source(&[])})
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn two_bugs_are_repaired_independently_of_job_count() {
    let source = create_cpp_source(&["stale-stones", "last-column"]);
    let [single_job, three_jobs] = [1, 3].map(|jobs| {
        run_fix("a.cpp", &source, &format!("{FIX_OPTIONS} --jobs {jobs}")).assert_exit_code(0)
    });
    assert_eq!(single_job.stdout, three_jobs.stdout);
    assert_eq!(single_job.stdout.lines().filter(|line| line.starts_with("+ ")).count(), 2);
    single_job
        .assert_output_contains("line 32 fixes the wrong answer")
        .assert_output_contains("line 46 fixes the wrong answer")
        .assert_output_contains("With them,");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn undefined_behaviour_is_repaired() {
    run_fix("a.cpp", &create_cpp_source(&["read-first"]), FIX_OPTIONS)
        .assert_exit_code(0)
        .assert_output_contains("fixes the undefined behaviour");
}

#[test]
#[ignore = "needs python3"]
fn python_source_is_repaired() {
    let correct_source = include_str!("../programs/tuples.py");
    let directory = TestDirectory::new();
    directory.write_file("a.py", correct_source.replace("nx <= n", "nx < n"));
    assert_eq!(
        directory
            .run_holedox(&format!("fix a.py {FIX_OPTIONS} --json"))
            .assert_exit_code(0)
            .parse_json()["source"],
        correct_source
    );
}

#[test]
#[ignore = "needs a C++ compiler, patch and git"]
fn diff_applies_and_preserves_encoding_and_line_endings() {
    // Adds a GBK comment, converts to CRLF and removes the final line ending.
    let encode_source = |source: String| {
        [b"// \xc9\xdf\r\n", source.trim_end().replace('\n', "\r\n").as_bytes()].concat()
    };
    let directory = TestDirectory::new();
    let name = "my code/a.cpp";
    let incorrect_source = encode_source(create_cpp_source(&["last-column"]));
    directory
        .write_file(name, &incorrect_source)
        .run_shell(&format!("holedox fix './{name}' {FIX_OPTIONS} > fix.diff"))
        .assert_exit_code(0);
    for apply_command in ["patch -p1 < fix.diff", "git apply fix.diff"] {
        directory.write_file(name, &incorrect_source).run_shell(apply_command).assert_exit_code(0);
        assert_eq!(
            fs::read(directory.get_path(name)).unwrap(),
            encode_source(create_cpp_source(&[])),
            "{apply_command}"
        );
    }
}

/// Returns a source whose bug is in a string that is no output format, which `fix` never edits.
fn create_unrepairable_source() -> String {
    let source = apply_replacements(&create_rust_source("correct"), &[("Case {}", "{LABEL} {}")]);
    source + "const LABEL: &str = \"Test\";\n"
}

#[test]
fn failed_search_reports_finding_and_no_edit() {
    let output =
        run_fix("a.rs", &create_unrepairable_source(), "--time 1ms --json").assert_exit_code(1);
    let output = output
        .assert_output_contains("Test 1:")
        .assert_output_contains("0 edits tried, and a longer --time tries more");
    assert_eq!(
        output.parse_json(),
        json!({"outcome": "not-mended", "edits": [], "source": create_unrepairable_source()})
    );
}

#[test]
#[ignore = "needs python3"]
fn repairing_one_of_two_bugs_is_reported_as_improved() {
    // `fix` edits only a.py, so it cannot repair the assertion in the imported module, and it
    // exhausts its few candidates quickly.
    let library = include_str!("../programs/tuples.py")
        .replace("\nmain()\n", "")
        .replace("def main()", "def main(first: int)")
        .replace("case = 0", "case = first")
        .replace("return steps", "assert steps < 300\n            return steps");
    let directory = TestDirectory::new();
    directory
        .write_file("search.py", library)
        .write_file("a.py", "from search import main\nmain(1)\n");
    let output =
        directory.run_holedox(&format!("fix a.py {FIX_OPTIONS} --json")).assert_exit_code(1);
    let report = output
        .assert_output_contains("AssertionError")
        .assert_output_contains("no more are left")
        .parse_json();
    assert_eq!(report["outcome"], "improved");
    assert_eq!(report["edits"][0]["after"], "main(0)");
}

#[test]
fn unusable_source_is_undecided() {
    let directory = TestDirectory::new();
    directory
        .write_file("broken.rs", "fn main( {")
        .write_file("a.in", "0 0 0")
        .write_file("long.c", [b' '; 70_000]);
    for (file, message) in [
        ("broken.rs", "does not compile"),
        ("a.in", "is not a C, C++, Rust, Java or Python source"),
        ("none.cpp", "there is no file"),
        ("long.c", "longer than 64 KiB"),
    ] {
        let output = directory
            .run_holedox(&format!("fix {file} --json"))
            .assert_exit_code(2)
            .assert_output_contains(message);
        assert_eq!(output.parse_json()["outcome"], "undecided");
    }
}

#[test]
fn interrupt_removes_temporary_files() {
    let directory = TestDirectory::new();
    directory.write_file("a.rs", create_unrepairable_source());
    let temporary_path = directory.get_path("tmp");
    fs::create_dir(&temporary_path).unwrap();
    let mut command = directory.create_command("fix a.rs --time 3m --json");
    let mut process = TestProcess::spawn(command.env("TMPDIR", &temporary_path));

    // An edited source is written to a directory named `changed`.
    wait_until("fix builds an edited source", || {
        assert!(process.is_running(), "fix exited before it built an edited source");
        let mut entries = walkdir::WalkDir::new(&temporary_path).into_iter().flatten();
        entries.any(|entry| entry.file_name() == "changed")
    });
    process.send_signal(Signal::INT);
    let output = process.wait_for_output().assert_exit_code(130);
    assert!(!output.stderr.contains("--time"), "{}", output.stderr);
    let report = output.parse_json();
    assert_ne!(report["outcome"], "mended");
    assert_eq!(fs::read_dir(temporary_path).unwrap().count(), 0);
}

#[test]
#[ignore = "needs a C++ compiler and patch"]
fn diff_for_a_source_outside_the_directory_applies_to_no_other_file() {
    let directory = TestDirectory::new();
    let source = create_cpp_source(&["tail"]);
    directory.write_file("安 n/main.cpp", &source).write_file("ben/main.cpp", &source);
    let output = directory
        .run_shell(&format!("cd ben && holedox fix '../安 n/main.cpp' {FIX_OPTIONS} > fix.diff"))
        .assert_exit_code(0);
    let header = "--- \"a/../\\345\\256\\211 n/main.cpp\"\t\n";
    assert!(directory.read_file("ben/fix.diff").starts_with(header));
    directory.run_shell("cd ben; patch -f -p1 < fix.diff || git apply fix.diff");
    assert_eq!(directory.read_file("ben/main.cpp"), source);

    let (_, command) = output.stderr.trim_end().rsplit_once("directory to: ").unwrap();
    directory.run_shell(&format!("cd ben; {command} < fix.diff")).assert_exit_code(0);
    directory.run_holedox("replay standard:tail '安 n/main.cpp'").assert_exit_code(0);
}

/// Asserts that `fix` restores the solver `file_name` after each of `bugs`, a text and its replacement.
fn assert_restores_solver(file_name: &str, correct_source: &str, bugs: &[(&str, &str)]) {
    for bug in bugs {
        let source = apply_replacements(correct_source, &[*bug]);
        let output = run_fix(file_name, &source, &format!("{FIX_OPTIONS} --json"))
            .assert_exit_code(0)
            .assert_output_contains("Validating a patch that passes the quick tests:");
        let remove_spaces = |text: &str| text.split_whitespace().collect::<String>();
        let patched_source = remove_spaces(output.parse_json()["source"].as_str().unwrap());
        assert_eq!(patched_source, remove_spaces(correct_source), "{bug:?}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn larger_bugs_are_repaired_among_macros() {
    let bugs = [("\"Case %d", "\"Case #%d"), ("vis[nx][ny][ns]=1;", ""), ("||stone[nx][ny]", "")];
    // A lookup is appended to its condition.
    let source = include_str!("../programs/repair/tuning/macros.c").replace(
        "||stone[nx][ny]||hit(u.x,u.y,u.s,nx,ny)",
        "||hit(u.x,u.y,u.s,nx,ny)||stone[nx][ny]",
    );
    assert_restores_solver("a.c", &source, &bugs);
}

#[test]
#[ignore = "needs python3"]
fn aliased_list_is_repaired() {
    let source = include_str!("../programs/repair/tuning/heap_astar.py");
    assert_restores_solver(
        "a.py",
        source,
        &[("[[False] * m for _ in range(n)]", "[[False] * m] * n")],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_source_is_repaired() {
    let source = include_str!("../programs/Levels.java");
    assert_restores_solver("Levels.java", source, &[("boolean[21][21]", "boolean[21][20]")]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn larger_modulus_is_no_repair() {
    let output = run_fix("a.cpp", include_str!("../programs/modulus.cpp"), "--time 20s --json");
    // A table with a slot for every key loses no state.
    let report = output.parse_json();
    let has_all_keys = report["source"].as_str().unwrap().contains(&(484 << 14).to_string());
    assert!(report["outcome"] == "not-mended" || has_all_keys, "{report}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn search_survives_the_deletion_of_the_header_cache() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", create_cpp_source(&["stale-stones", "last-column"]));
    let cache_path = directory.get_path("cache");
    let mut command = directory.create_command(&format!("fix a.cpp {FIX_OPTIONS} --json"));
    let process = TestProcess::spawn(command.env("HOLEDOX_CACHE", &cache_path));
    for _ in 0..10 {
        std::thread::sleep(std::time::Duration::from_millis(400));
        _ = fs::remove_dir_all(&cache_path);
    }

    assert_eq!(process.wait_for_output().assert_exit_code(0).parse_json()["outcome"], "mended");
}

#[test]
fn copy_that_does_not_compile_is_reported() {
    let directory = TestDirectory::new();
    let source = create_unrepairable_source() + "#[path = \"../lib/unused.rs\"]\nmod unused;\n";
    directory.write_file("main/a.rs", source).write_file("lib/unused.rs", "");
    directory.run_holedox("fix main/a.rs").assert_exit_code(1).assert_output_contains(
        "No edit was tried: an unmodified copy of the source does not compile",
    );
}

#[test]
fn options_and_corpus_are_checked_before_the_build() {
    let directory = TestDirectory::new();
    directory.write_file("a.rs", "fn main( {").write_file("bad/1.in", "1 1 x");
    for (options, message) in [
        ("--cases 0", "--cases"),
        ("--corpus a.rs", "expected a directory"),
        ("--corpus bad", "1.in"),
    ] {
        directory
            .run_holedox(&format!("fix a.rs {options}"))
            .assert_exit_code(2)
            .assert_output_contains(message);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn slow_solver_is_offered_neither_fix_nor_more_time() {
    let directory = TestDirectory::new();
    directory.write_file("a.cpp", include_str!("../programs/set_of_ints.cpp"));
    directory
        .run_holedox("fuzz a.cpp --time-limit 500ms")
        .assert_exit_code(1)
        .assert_stdout_excludes("holedox fix");
    let output =
        directory.run_holedox("fix a.cpp --time-limit 500ms --time 1ms").assert_exit_code(1);
    assert!(!output.stderr.contains("longer --time"), "{}", output.stderr);
}

/// Asserts that `fix` repairs `source`, and runs several mutants at once in the build `profile`. It would
/// otherwise fall back to one build for each, which is only slower.
fn assert_uses_fork_server(file_name: &str, source: &str, profile: &str) {
    let directory = TestDirectory::new();
    directory
        .write_file(file_name, source)
        .run_shell(&format!("HOLEDOX_LOG=holedox::fix=debug holedox fix {file_name} {FIX_OPTIONS}"))
        .assert_exit_code(0)
        .assert_output_contains(&format!("profile={profile}"))
        .assert_output_contains("mutants run mutant_count=32");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn cpp_mutants_share_a_fork_server() {
    assert_uses_fork_server("a.cpp", &create_cpp_source(&["last-column"]), "Quick");
    assert_uses_fork_server("a.cpp", &create_cpp_source(&["read-first"]), "Sanitized");
}

#[test]
#[ignore = "needs python3"]
fn python_mutants_share_a_fork_server() {
    let source = include_str!("../programs/tuples.py").replace("nx <= n", "nx < n");
    // Python 3.8 cannot subscript `tuple` or `set`.
    assert_uses_fork_server(
        "a.py",
        &format!(
            "from __future__ import annotations\n{}",
            source.replace("tuple[int, int]\n", "tuple\n")
        ),
        "Quick",
    );
}
