//! Tests of the sanitized build of a C or C++ source, and of sanitizers that the user enables.

use super::{assert_evidence, create_directory_with_sample, replay_source};
use crate::support::create_cpp_source;

/// A 20x20 board on which a snake of length 8 reaches every cell of the last row and column.
const LARGEST_BOARD_INPUT: &str =
    "20 20 8\n20 20\n20 19\n20 18\n20 17\n20 16\n20 15\n20 14\n20 13\n1\n18 18\n\n0 0 0\n";
const UNDEFINED_BEHAVIOUR: &str = "undefined-behaviour";

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn each_common_bug_is_reported_with_line_and_message() {
    let source = include_str!("../../programs/faults.txt");
    let directory = create_directory_with_sample("a.cpp", source);
    for rows in 2..=17 {
        directory
            .write_file(&format!("cases/{rows}.in"), format!("{rows} 2 2\n1 2\n2 2\n0\n\n0 0 0\n"));
    }
    let report = directory
        .run_holedox("replay cases a.cpp --json --shrink-time 1ms")
        .assert_exit_code(1)
        .parse_json();
    let findings = report["findings"].as_array().unwrap();
    for (line_number, source_line) in (1..).zip(source.lines()) {
        let Some((_, expected_message)) = source_line.split_once(" // ") else { continue };
        let finding = findings.iter().find(|finding| finding["location"]["line"] == line_number);
        let evidence = finding.map(|finding| finding["evidence"].to_string());
        assert!(
            evidence.as_ref().is_some_and(|actual| actual.contains(expected_message)),
            "{source_line}: {evidence:?}"
        );
        // The judge build already reports the line of a failed assert, without a stack trace.
        if source_line.contains("    case ") && !source_line.contains("assert") {
            assert_eq!(finding.unwrap()["caller"]["line"], source.lines().count(), "{source_line}");
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn undefined_behaviour_with_correct_answers_is_a_finding_only_with_sanitizer() {
    let directory = create_directory_with_sample("a.cpp", create_cpp_source(&["read-first"]));
    directory.write_file("largest.in", LARGEST_BOARD_INPUT);
    let replay_largest = |options| {
        directory.run_holedox(&format!("replay largest.in --shrink-time 1ms --json {options}"))
    };
    let assert_detected = |options| {
        assert_evidence(
            replay_largest(options),
            UNDEFINED_BEHAVIOUR,
            "a.cpp",
            32,
            "index 21 is outside 0..20",
        )
    };
    assert_detected("a.cpp");
    replay_largest("a.cpp --no-sanitize").assert_exit_code(0);
    assert_detected("a.cpp --no-sanitize --flags -fsanitize=undefined");
    directory.run_shell("${CXX:-c++} -O1 -w -fsanitize=undefined a.cpp -o own").assert_exit_code(0);
    assert_detected("own");
    assert_detected("-- sh -c 'UBSAN_OPTIONS= \"$0\"' ./own");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn bug_in_header_is_located_there_with_its_caller() {
    let directory =
        create_directory_with_sample("a.cpp", "#include <mine.h>\nint main() { return first(); }");
    directory.write_file(
        "lib/mine.h",
        "#include <stack>\nint first() { return std::stack<int>().top(); }",
    );
    let output =
        directory.run_holedox("replay sample.in a.cpp --flags -Ilib --json --shrink-time 1ms");
    let finding =
        output.assert_output_contains("top() is called on an empty stack").get_only_finding();
    assert_eq!(finding["location"], serde_json::json!({"file": "lib/mine.h", "line": 2}));
    assert_eq!(finding["caller"], serde_json::json!({"file": "a.cpp", "line": 2}));
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn check_that_fails_only_in_sanitized_build_is_a_finding() {
    let out_of_bounds_main = "int main() { vector<int> v(2); v.reserve(3); volatile int x = v[2];";
    let source = format!(
        "#include <vector>\n{}",
        create_cpp_source(&[]).replace("int main() {", out_of_bounds_main)
    );
    replay_source("a.cpp", source, "")
        .assert_exit_code(1)
        .assert_output_contains(UNDEFINED_BEHAVIOUR)
        .assert_output_contains("an index is outside the vector");
}

#[test]
#[ignore = "needs GCC 12 or later, or Clang"]
fn uninitialized_variable_is_detected_and_named() {
    replay_source("a.cpp", create_cpp_source(&["unset-counter"]), "")
        .assert_exit_code(1)
        .assert_output_contains("cas is used before it is set");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn warnings_are_reported_with_finding() {
    let replay_failing = |source: String| replay_source("a.cpp", source, "").assert_exit_code(1);
    replay_failing(create_cpp_source(&["no-return"]))
        .assert_output_contains("bfs() ends without a return");
    let freopen_calls = "#ifndef ONLINE_JUDGE\nfreopen(\"out.txt\", \"w\", stdout);\n#endif\n\
                   freopen(\"in.txt\", \"r\", stdin); int cas";
    let output =
        replay_failing(create_cpp_source(&[]).replace("int cas", &format!("\n{freopen_calls}")));
    output.assert_output_contains("this opens the file in.txt").assert_stdout_excludes("out.txt");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn freopen_that_is_disabled_on_judge_is_not_reported() {
    let source = "#include <cstdio>\n#define LOCAL(x)\n#define UNUSED freopen(\"in\", \"r\", stdin)\n\
                  int main() { LOCAL(freopen(\"in\", \"r\", stdin));\n\
                  #ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\n}";
    replay_source("a.cpp", source, "").assert_exit_code(1).assert_stdout_excludes("opens the file");
    let source_using_macro = source.replace("main() {", "main() { UNUSED;");
    replay_source("a.cpp", source_using_macro, "")
        .assert_output_contains("a.cpp:3: this opens the file in");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn bool_assigned_or_compared_with_other_integer_gets_warning() {
    let source = "#include <cstdio>\n#include <cstring>\nbool seen[4][4], wall[4], v; int k, far[4];\n\
                  void f(bool b, int n) { int v; v = 5; n = 3; memset(far, -1, 16); wall[0] = 1; }\n\
                  int main() { memset(seen, -1, sizeof seen);\n\
                  wall[k + 1] = 2;\n\
                  puts(wall[k] == -1 ? \"\" : \"Case 1: 77\\nCase 2: 77\"); }";
    replay_source("a.cpp", source, "")
        .assert_output_contains(
            "a.cpp:5: seen is of type bool, which holds only 0 or 1, but is given -1",
        )
        .assert_output_contains("a.cpp:6: wall is of type bool")
        .assert_output_contains(
            "a.cpp:7: a bool is only 0 or 1, so this comparison with -1 is always false",
        )
        .assert_stdout_excludes("a.cpp:4");
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn harmless_behaviour_and_sanitizer_overhead_give_no_finding() {
    let harmless_main = r#"
        volatile int zero; char table[40 << 20];
        __attribute__((noinline)) int deep(int left) { char a[8], b[8], c[8];
            memset(a, 0, zero); memset(b, 0, zero); memset(c, 0, zero);
            return left ? deep(left - 1) + zero : 0; }
        int main() {
            fputs("a.cpp:1:1: runtime error: only a joke\n", stderr);
            memset(NULL, 0, zero); memset(table, 1, sizeof table); deep(100000);
            int none[zero]; zero = (zero - 1) << 2; delete new int[3]; new int;"#;
    replay_source("a.cpp", create_cpp_source(&[]).replace("int main() {", harmless_main), "")
        .assert_exit_code(0);
    let leaking_main =
        "int main() { char* volatile held = new char[60 << 20]; memset(held, 1, 60 << 20);";
    let source = create_cpp_source(&[]).replace("int main() {", leaking_main);
    replay_source("a.cpp", source, "--no-sanitize --flags -fsanitize=address").assert_exit_code(0);
}

#[test]
#[ignore = "needs a C++ compiler with its sanitizers"]
fn sanitized_build_that_cannot_start_is_reported_and_run_continues() {
    let script = "ulimit -v 8000000; holedox replay sample.in a.cpp";
    create_directory_with_sample("a.cpp", create_cpp_source(&[]))
        .run_shell(script)
        .assert_exit_code(0)
        .assert_output_contains("ulimit -v");
}
