//! Tests of the findings that `fuzz` reports for C++ and Python sources with realistic bugs.

use crate::support::{
    CommandOutput, TestDirectory, apply_replacements, create_cpp_source, quote_project_path,
};

/// Fuzzes `student.cpp` with `injected_bugs`.
fn fuzz_with_bugs(injected_bugs: &[&str], options: &str) -> CommandOutput {
    TestDirectory::new()
        .write_file("student.cpp", create_cpp_source(injected_bugs))
        .run_holedox(&format!("fuzz student.cpp --seed 1 --cases 1000 {options}"))
}

#[test]
#[ignore = "needs a C++ compiler"]
fn passing_run_reports_slowest_file_time_and_peak_memory() {
    let report = fuzz_with_bugs(&[], "--json").assert_exit_code(0).parse_json();
    assert!(report["heavy_seconds"].as_f64() > Some(0.0), "{report}");
    assert!(report["peak_memory"].as_u64() > Some(7 << 20), "{report}");
    fuzz_with_bugs(&[], "--no-sanitize")
        .assert_exit_code(0)
        .assert_output_contains("on the slowest file, standard:")
        .assert_output_contains("of the 64 MiB allowed");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn three_bugs_give_three_findings_with_start_on_exit_last() {
    let injected_bugs = ["tail", "stale-stones", "no-start-test"];
    let first_finding = fuzz_with_bugs(&injected_bugs, "--json").get_only_finding();
    assert_ne!(first_finding["cause"], "start-on-exit", "{first_finding}");
    assert_eq!(first_finding["causes"].as_array().unwrap().len(), 3, "{first_finding}");
    let report =
        fuzz_with_bugs(&injected_bugs, "--json --keep-going").assert_exit_code(1).parse_json();
    let findings = report["findings"].as_array().unwrap();
    let mut causes: Vec<_> = findings.iter().map(|finding| finding["cause"].as_str()).collect();
    causes[..2].sort();
    assert_eq!(causes, ["stale-stones", "tail-free", "start-on-exit"].map(Some));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn undefined_behaviour_report_starts_with_source_line_and_corpus_entry_stores_it() {
    let directory = TestDirectory::new();
    directory.write_file("student.cpp", create_cpp_source(&["read-first"]));
    let output = directory.run_holedox("fuzz student.cpp --seed 1").assert_exit_code(1);
    let diagnostic = "student.cpp:32: index 21 is outside 0..20";
    let expected_start = format!("undefined-behaviour: student.cpp\n\n{diagnostic}\n");
    assert!(output.stdout.starts_with(&expected_start), "{}", output.stdout);
    let corpus_files = directory.read_files("corpus");
    assert!(
        corpus_files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(diagnostic))
    );
    directory
        .run_shell(output.get_replay_command())
        .assert_exit_code(1)
        .assert_output_contains(diagnostic);
    directory.run_holedox("replay corpus student.cpp --no-sanitize").assert_exit_code(0);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn wrong_answer_does_not_mask_out_of_bounds_index_on_another_input() {
    fuzz_with_bugs(&["tail", "read-first"], "")
        .assert_exit_code(1)
        .assert_output_contains("Cause tail-free")
        .assert_output_contains("undefined-behaviour: student.cpp student.cpp:32");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn uninitialized_variable_that_changes_output_is_reported_with_its_line() {
    let finding = fuzz_with_bugs(&["unset-counter"], "--json").get_only_finding();
    assert_eq!(finding["location"]["line"], 51);
    assert!(finding["evidence"].as_str().unwrap().contains("cas is used before it is set"));
}

/// Fuzzes the C++ program `source` after applying `replacements` to it.
fn fuzz_with_replacements(
    source: &str,
    replacements: &[(&str, &str)],
    options: &str,
) -> CommandOutput {
    let directory = TestDirectory::new();
    directory
        .write_file("a.cpp", apply_replacements(source, replacements))
        .run_holedox(&format!("fuzz a.cpp --seed 1 {options}"))
}

/// Fuzzes `file_name` in `tests/programs/misjudged`, whose programs are prone to a false verdict
/// or diagnosis.
fn fuzz_regression_program(file_name: &str, options: &str) -> CommandOutput {
    let source = quote_project_path(&format!("tests/programs/misjudged/{file_name}"));
    TestDirectory::new().run_holedox(&format!("fuzz {source} --seed 1 {options}"))
}

#[test]
#[ignore = "needs a C++ compiler"]
fn batch_size_and_shared_memory_do_not_fail_correct_solver() {
    let stores_1000_answers = &[
        ("int main() {", "int ans[1005];\nint main() {"),
        (
            "printf(\"Case %d: %d\\n\", ++cas, bfs());\n    }",
            "ans[++cas] = bfs();\n    }\n    for (int i = 1; i <= cas; i++) printf(\"Case %d: %d\\n\", i, ans[i]);",
        ),
    ];
    fuzz_with_replacements(&create_cpp_source(&[]), stores_1000_answers, "--cases 5000")
        .assert_exit_code(0);
    let calls_system = &[
        ("#include <queue>", "#include <queue>\n#include <cstdlib>"),
        ("int main() {", "int table[35<<18];\nint main() {\n    memset(table, -1, sizeof table);"),
        ("printf(\"Case", "system(\"\");\n        printf(\"Case"),
    ];
    fuzz_with_replacements(
        &create_cpp_source(&[]),
        calls_system,
        "--cases 40 --fresh --no-sanitize",
    )
    .assert_exit_code(0);
}

#[test]
#[ignore = "needs python3"]
fn solver_that_is_slow_on_many_small_cases_fails_on_standard_file() {
    let options = "--time-limit 500ms --memory-limit 256 --verbose";
    fuzz_regression_program("table_for_each_case.py", options)
        .assert_exit_code(1)
        .assert_output_contains("Found in standard:many-cases");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn short_run_never_passes_bug_that_only_sanitized_build_detects() {
    let reads_before_bounds_check = &[
        (
            "Node v; v.x = u.x + dx[d]; v.y = u.y + dy[d]; v.step = u.step + 1;",
            "Node v; v.x = u.x + dx[d]; v.y = u.y + dy[d]; v.step = u.step + 1;\n            if (stone[v.x][v.y]) continue;",
        ),
        ("stone[v.x][v.y] || hit", " hit"),
    ];
    for time in ["300ms", "1s"] {
        let report = fuzz_with_replacements(
            &create_cpp_source(&[]),
            reads_before_bounds_check,
            &format!("--time {time} --json"),
        )
        .parse_json();
        assert_ne!(report["outcome"].as_str().unwrap(), "passed");
    }
}

#[test]
#[ignore = "needs python3"]
fn move_past_last_column_is_reported_with_source_line_and_no_speculative_cause() {
    fuzz_regression_program("past_last_column.py", "--fresh")
        .assert_exit_code(1)
        .assert_output_contains("c <= m + 1")
        .assert_stdout_excludes("last column");
}

#[test]
#[ignore = "needs python3"]
fn slow_corpus_entry_does_not_prevent_diagnosis_of_later_finding() {
    let directory = TestDirectory::new();
    directory.write_file(
        "corpus/a.in",
        "20 20 8 20 20 20 19 20 18 20 17 20 16 20 15 20 14 20 13 0 0 0 0",
    );
    let source = quote_project_path("tests/programs/misjudged/slow_with_stale_stones.py");
    directory.write_file("corpus/b.in", "2 2 2 2 2 1 2 1 2 1  4 1 2 3 1 4 1 0 0 0 0");
    let output = directory.run_holedox(&format!("fuzz {source} --seed 1 --time-limit 1s"));
    output
        .assert_exit_code(1)
        .assert_output_contains("time-limit:")
        .assert_output_contains("Cause stale-stones");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn harmless_out_of_bounds_read_is_separate_finding_and_merges_no_others() {
    let options = "--cases 1000 --fresh --keep-going --json";
    let two_bugs_and_invalid_read = &[
        ("return v.step;", "return v.step + (v.step == 7);"),
        ("return -1;\n}", "return n == 5 ? 0 : -1;\n}"),
        ("int main() {", "int sink;\nint main() {"),
        (
            "for (int i = 0; i < L; i++) scanf(\"%d%d\", &bx[i], &by[i]);",
            "for (int i = 0; i < L; i++) scanf(\"%d%d\", &bx[i], &by[i]);\n        for (int d = 0; d <= 4; d++) sink += dx[d];",
        ),
    ];
    let report =
        fuzz_with_replacements(&create_cpp_source(&[]), two_bugs_and_invalid_read, options)
            .assert_exit_code(1)
            .parse_json();
    let findings = report["findings"].as_array().unwrap();
    let verdicts: Vec<_> = findings.iter().map(|finding| &finding["verdict"]).collect();
    assert_eq!(verdicts, ["wrong-answer", "wrong-answer", "undefined-behaviour"]);
    let has_location: Vec<_> =
        findings.iter().map(|finding| !finding["location"].is_null()).collect();
    assert_eq!(has_location, [false, false, true]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn memory_limit_finding_is_shrunk_against_actual_limit() {
    let options = "--cases 32 --shrink-time 60s --no-sanitize --json";
    let table_of_66_mib = &[
        ("#include <queue>", "#include <cstring>\n#include <queue>"),
        ("int main() {", "int table[66<<18];\nint main() {\n    memset(table, -1, sizeof table);"),
    ];
    let table_finding =
        fuzz_with_replacements(include_str!("../../examples/right.cpp"), table_of_66_mib, options)
            .get_only_finding();
    assert!(table_finding["text"].as_str().unwrap().starts_with("1 3 2\n"), "{table_finding}");
    assert_eq!(table_finding["minimal"], true, "{table_finding}");
    let leaks_4_mib_per_case = &[
        ("int main() {", "int *dist;\nint main() {"),
        (
            "memset(vis, 0, sizeof(vis));",
            "memset(vis, 0, sizeof(vis));\n        dist = new int[1<<20]; memset(dist, -1, 4<<20);",
        ),
    ];
    let leak_finding =
        fuzz_with_replacements(&create_cpp_source(&[]), leaks_4_mib_per_case, options)
            .get_only_finding();
    let case_count = leak_finding["expected"].as_array().unwrap().len();
    assert!(leak_finding["minimal"] == false || case_count <= 15, "{leak_finding}");
}
