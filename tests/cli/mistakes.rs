//! Tests that known mistakes are identified in external programs.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::support::{CommandOutput, TestDirectory, create_cpp_source, quote_project_path};

const FUZZ_OPTIONS: &str = "--seed 1 --cases 2000 --no-sanitize --shrink-time 60s --json";

fn get_causes(finding: &Value) -> Vec<&str> {
    finding["causes"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// Fuzzes `mistakes.cpp` with `mistake_names` enabled, and returns the only finding.
fn fuzz_with_mistakes(directory: &TestDirectory, mistake_names: &[&str]) -> CommandOutput {
    let format_define = |name: &&str| format!("-D{}", name.to_uppercase().replace('-', "_"));
    let defines = mistake_names.iter().map(format_define).join(" ");
    let source = quote_project_path("tests/programs/mistakes.cpp");
    directory.run_holedox(&format!("fuzz {source} --flags='{defines}' {FUZZ_OPTIONS} --fresh"))
}

/// Fuzzes the C++ program `source`, and returns the only finding.
fn fuzz_cpp_source(source: String, options: &str) -> Value {
    TestDirectory::new()
        .write_file("a.cpp", source)
        .run_holedox(&format!("fuzz a.cpp {FUZZ_OPTIONS} {options}"))
        .get_only_finding()
}

#[test]
#[ignore = "needs a C++ compiler"]
fn each_known_mistake_in_cpp_solver_is_detected_and_identified() {
    let directory = TestDirectory::new();
    let list = directory.run_holedox("list").stdout;
    let source = quote_project_path("tests/programs/mistakes.cpp");
    directory.run_holedox(&format!("fuzz {source} --seed 1 --cases 400")).assert_exit_code(0);
    for name in list.split_whitespace().filter_map(|word| word.strip_prefix("wrong:")) {
        let finding = fuzz_with_mistakes(&TestDirectory::new(), &[name]).get_only_finding();
        // No probe distinguishes a modulus from another hash function.
        let expected = if name == "key-modulo" { "key-hash" } else { name };
        assert_eq!(get_causes(&finding), [expected], "{finding}");
        assert_eq!(finding["cause"], expected, "{finding}");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn modulus_that_joins_only_top_and_bottom_rows_is_identified() {
    let source = quote_project_path("tests/programs/modulus.cpp");
    let finding = TestDirectory::new()
        .run_holedox(&format!("fuzz {source} --seed 1 --cases 2000 --no-sanitize --json"))
        .get_only_finding();
    assert_eq!(get_causes(&finding), ["key-hash"], "{finding}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn injected_bugs_are_identified_without_false_causes() {
    let expectations: [(&[&str], &str, &[&str]); 7] = [
        (
            &["no-start-test", "stale-stones", "tail"],
            "",
            &["tail-free", "stale-stones", "start-on-exit"],
        ),
        (&["exit-first", "char-steps", "debug-line"], "--exit-free", &["steps-7bit"]),
        (&["half-cleared"], "", &["stale-stones"]),
        (&["short-mask"], "", &["short-mask"]),
        (&["last-column"], "", &[]),
        (&["row-zero"], "", &[]),
        (&["last-column", "row-zero", "tail"], "", &["tail-free"]),
    ];
    for (injected_bugs, options, expected_causes) in expectations {
        assert_eq!(
            get_causes(&fuzz_cpp_source(create_cpp_source(injected_bugs), options)),
            expected_causes,
            "{injected_bugs:?}"
        );
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn partly_cleared_map_that_marks_body_is_not_identified_as_stale_visited() {
    let source = create_cpp_source(&["half-cleared"]);
    let marks_on_read = ("&bx[i], &by[i]);", "&bx[i], &by[i]), stone[bx[i]][by[i]] = true;");
    let marks_on_return =
        ("return v.step;", "return stone[u.x][u.y] = stone[1][1] = true, v.step;");
    for (old_text, new_text) in [marks_on_read, marks_on_return] {
        assert!(source.contains(old_text));
        let finding = fuzz_cpp_source(source.replace(old_text, new_text), "");
        assert!(!get_causes(&finding).contains(&"stale-visited"), "{finding}");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn corrupted_body_or_map_matches_no_known_mistake() {
    let replacements = [
        ("bx[i-1] + dx[d] == bx[i]", "bx[i-1] + dx[d] != bx[i]"),
        ("bx[i-1] + dx[d]", "bx[i+1] + dx[d]"),
        ("stone[v.x][v.y]", "stone[v.x][v.x]"),
    ];
    for (old_text, new_text) in replacements {
        assert_eq!(
            get_causes(&fuzz_cpp_source(create_cpp_source(&[]).replace(old_text, new_text), "")),
            [""; 0],
            "{new_text}"
        );
    }
}

/// Mistakes that all three solvers implement, and that do not mask each other.
const COMBINABLE_MISTAKES: [&str; 10] = [
    "tail-free",
    "exit-before-body",
    "start-on-exit",
    "key-3",
    "swapped-sizes",
    "swapped-stones",
    "stale-visited",
    "stale-stones",
    "no-newline",
    "prune-distance",
];
/// The minimum share of combined mistakes that must be identified.
const MIN_IDENTIFIED_PERCENT: usize = 90;

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn mistake_combinations_are_identified_in_three_solvers_without_false_causes() {
    let directory = TestDirectory::new();
    directory
        .run_shell(&format!(
            "c++ -O1 -o bodies {}",
            quote_project_path("tests/programs/bodies.cpp")
        ))
        .assert_exit_code(0);
    let python_command = format!("python3 {}", quote_project_path("tests/programs/levels.py"));
    let mut rng = ChaCha8Rng::seed_from_u64(1324);
    let mut injected_count = 0;
    let mut identified_count = 0;
    for round in 0..12 {
        let mistake_names =
            COMBINABLE_MISTAKES.sample(&mut rng, 2 + round % 2).copied().collect_vec();
        let arguments = mistake_names.join(" ").replace("prune-distance", "prune-distance=7");
        let fuzz_with_command = |command: &str| {
            directory.run_holedox(&format!("fuzz {FUZZ_OPTIONS} --fresh -- {command} {arguments}"))
        };
        let output = match round % 3 {
            0 => fuzz_with_mistakes(&directory, &mistake_names),
            1 => fuzz_with_command("./bodies"),
            _ => fuzz_with_command(&python_command),
        };
        // A run continues after a finding that needs the snake on the exit, so it may have two.
        let finding = output.assert_exit_code(1).parse_json()["findings"][0].take();
        let actual_causes = get_causes(&finding);
        assert!(
            actual_causes.iter().all(|name| mistake_names.contains(name)),
            "{mistake_names:?}: {finding}"
        );
        injected_count += mistake_names.len();
        identified_count += actual_causes.len();
    }
    assert!(
        100 * identified_count >= MIN_IDENTIFIED_PERCENT * injected_count,
        "identified only {identified_count} of {injected_count} mistakes"
    );
}

#[test]
#[ignore = "needs a C compiler"]
fn key_bug_that_affects_only_large_searches_is_not_identified_as_capacity_limit() {
    let correct_source = include_str!("../../scripts/solvers/ring_queue.c");
    let directory = TestDirectory::new();
    directory.write_file("a.c", correct_source.replace("int code = 0;", "int code = 1;"));
    let report = directory
        .run_holedox("fuzz a.c --seed 1 --shrink-time 1ms --json")
        .assert_exit_code(1)
        .parse_json();
    assert!(get_causes(&report["findings"][0]).is_empty(), "{report}");
}
