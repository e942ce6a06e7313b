//! Tests of `fuzz` and `replay` on the built-in solvers.

use crate::support::{SAMPLE_INPUT, TestDirectory};

#[test]
fn passing_run_reports_coverage_and_writes_no_files() {
    let directory = TestDirectory::new();
    let output =
        directory.run_holedox("fuzz --seed 1 --cases 300 --fresh --verbose").assert_exit_code(0);
    assert_eq!(output.stderr, "");
    output
        .assert_output_contains("Nothing wrong with bfs and astar in 300 cases")
        .assert_output_contains("alternative 30")
        .assert_output_contains("to 20x20")
        .assert_output_contains("are -1");
    assert_eq!(directory.read_files(""), []);
}

#[test]
fn finding_is_minimal_saved_and_replays_until_solver_is_fixed() {
    let directory = TestDirectory::new();
    let finding =
        directory.run_holedox("fuzz wrong:tail-free --seed 1 --fresh --json").get_only_finding();
    let input_path = finding["input"].as_str().unwrap();
    let id = finding["id"].as_str().unwrap();
    assert_eq!(directory.read_file(input_path), "1 3 2\n1 3\n1 2\n0\n\n0 0 0\n");
    assert_eq!(directory.read_file(&input_path.replace(".in", ".ans")), "Case 1: -1\n");
    assert_eq!(
        [&finding["solver"], &finding["verdict"], &finding["cause"]],
        ["wrong:tail-free", "wrong-answer", "tail-free"]
    );
    for target in [input_path, id, "corpus"] {
        directory
            .run_holedox(&format!("replay {target} wrong:tail-free"))
            .assert_exit_code(1)
            .assert_output_contains("Expected Case 1: -1 Printed Case 1: 2");
        directory.run_holedox(&format!("replay {target} astar")).assert_exit_code(0);
    }
    directory
        .run_holedox("fuzz wrong:tail-free --verbose")
        .assert_exit_code(1)
        .assert_output_contains(&format!("Found in case 1 of {input_path}"));
}

#[cfg(unix)]
#[test]
fn replay_command_quotes_any_corpus_path() {
    let directory = TestDirectory::new();
    for corpus in ["my $HOME's {a,b}! 語料", "-dash", "bell\x07\nline"] {
        let arguments = format!(
            "fuzz wrong:key-3 --seed 1 {}",
            shell_words::quote(&format!("--corpus={corpus}"))
        );
        directory.run_holedox(&arguments).assert_exit_code(1).assert_stdout_excludes("\x07");
        let finding = directory.run_holedox(&format!("{arguments} --json")).get_only_finding();
        directory
            .run_shell(finding["replay"].as_str().unwrap())
            .assert_exit_code(1)
            .assert_output_contains("key-3");
    }
}

#[test]
fn finding_is_independent_of_job_count() {
    let get_finding = |jobs| {
        TestDirectory::new()
            .run_holedox(&format!(
                "fuzz wrong:key-7 --seed 3 --cases 3000 --fresh --json --jobs {jobs}"
            ))
            .get_only_finding()
    };
    assert_eq!(get_finding(1), get_finding(5));
}

#[test]
fn keep_going_and_directory_replay_report_one_finding_per_bug() {
    let directory = TestDirectory::new();
    let finding = directory
        .run_holedox("fuzz wrong:key-direction --seed 1 --cases 2000 --keep-going --json")
        .get_only_finding();
    assert_eq!(finding["cause"], "key-direction");
    directory.run_holedox("export --format plain -o data --seed 1").assert_exit_code(0);
    assert_eq!(
        directory.run_holedox("replay data wrong:stale-stones --json").get_only_finding()["cause"],
        "stale-stones"
    );
}

#[test]
fn inconclusive_run_is_undecided_in_every_report_format() {
    let directory = TestDirectory::new();
    directory.write_file("none.in", "0 0 0\n").write_file("a.rs", "fn main() { oops }");
    let runs = [
        ("replay none.in", "there was no case to run"),
        ("fuzz --cases 0 --fresh", "no new case ran"),
        ("fuzz --cases 2 --seed 1 --shard 3/3", "no new case ran"),
        ("fuzz naive --time 1ms", "--time ended the run"),
        ("replay missing.in", "cannot read missing.in"),
        ("fuzz a.rs", "a.rs does not compile"),
    ];
    for (command, reason) in runs {
        directory
            .run_holedox(command)
            .assert_exit_code(2)
            .assert_output_contains(reason)
            .assert_stdout_excludes("Nothing wrong");
        let report = directory
            .run_holedox(&format!("{command} --json --junit a.xml"))
            .assert_exit_code(2)
            .parse_json();
        assert_eq!(report["outcome"], "undecided", "{command}: {report}");
        assert!(report["reason"].as_str().unwrap().contains(reason), "{command}: {report}");
        let junit = directory.read_file("a.xml");
        let junit = roxmltree::Document::parse(&junit).unwrap();
        let error = junit.descendants().find(|node| node.has_tag_name("error")).unwrap();
        assert!(error.text().unwrap().contains(reason));
    }
}

#[cfg(unix)]
#[test]
fn broken_pipe_does_not_change_exit_code() {
    let script = "holedox fuzz wrong:tail-free --junit /dev/stdout | true";
    TestDirectory::new().run_shell(script).assert_exit_code(1);
}

#[test]
fn junit_report_overwrites_neither_solver_nor_input() {
    let directory = TestDirectory::new();
    directory.write_file("sol.cpp", "int main() {}").write_file("a.in", SAMPLE_INPUT);
    let original_files = directory.read_files("");
    directory
        .run_holedox("fuzz --junit sol.cpp")
        .assert_exit_code(2)
        .assert_output_contains("is not a JUnit report");
    directory
        .run_holedox("replay a.in --junit a.in")
        .assert_exit_code(2)
        .assert_output_contains("which this command reads");
    assert_eq!(directory.read_files(""), original_files);
}

#[cfg(unix)]
#[test]
fn printed_replay_command_works_without_corpus() {
    for mistake in ["tail-free", "stale-stones", "case-counter-8bit", "steps-8bit"] {
        let output = TestDirectory::new()
            .run_holedox(&format!("fuzz wrong:{mistake} --seed 1"))
            .assert_exit_code(1);
        TestDirectory::new()
            .run_shell(output.get_replay_command())
            .assert_exit_code(1)
            .assert_output_contains(&format!("Cause {mistake}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn replay_command_preserves_non_utf8_path() {
    let directory = TestDirectory::new();
    let finding = directory
        .run_shell("holedox fuzz wrong:key-3 --seed 1 --json --corpus $'\\xc9\\xdf'")
        .get_only_finding();
    directory
        .run_shell(finding["replay"].as_str().unwrap())
        .assert_exit_code(1)
        .assert_output_contains("key-3");
}

#[test]
fn replay_reports_incorrect_answer_file_and_still_runs_its_input() {
    let directory = TestDirectory::new();
    directory
        .write_file("data/1.in", SAMPLE_INPUT)
        .write_file("data/1.out", "Case 1: 8\nCase 2: -1\n");
    for target in ["data", "data/1.in"] {
        directory
            .run_holedox(&format!("replay {target}"))
            .assert_exit_code(2)
            .assert_output_contains("1.out: case 1")
            .assert_output_contains("in 2 cases");
    }
}

#[test]
fn report_states_when_failure_requires_several_cases() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("fuzz wrong:stale-stones --seed 1 --fresh")
        .assert_exit_code(1)
        .assert_output_contains("Alone, case 2 gets the correct answer")
        .assert_output_contains("Case 2 of 2");
    directory
        .run_holedox("fuzz wrong:case-counter-8bit --seed 1 --fresh")
        .assert_exit_code(1)
        .assert_output_contains("needs all 256 cases")
        .assert_output_contains("Printed Case 0: 1");
}

#[test]
fn exit_free_is_suggested_only_for_bugs_that_require_snake_on_exit() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("fuzz wrong:exit-before-body --seed 1")
        .assert_exit_code(1)
        .assert_output_contains("--exit-free looks for other faults");
    directory
        .run_holedox("fuzz wrong:exit-before-body --seed 1 --cases 200 --exit-free")
        .assert_exit_code(0);
    directory
        .run_holedox("fuzz wrong:tail-free --seed 1")
        .assert_exit_code(1)
        .assert_stdout_excludes("--exit-free");
    let finding = directory
        .run_holedox("fuzz wrong:tail-free --seed 1 --exit-free --json")
        .get_only_finding();
    assert_eq!(finding["text"], "1 3 2\n1 3\n1 2\n0\n\n0 0 0\n");
}

/// Runs `fuzz` with `options` on each of `shards`, and returns the sums of their case counts.
fn sum_shard_counts(options: &str, shards: &[&str]) -> [u64; 3] {
    let count_pointers = ["/cases", "/stored", "/coverage/unreachable"];
    let mut totals = [0; 3];
    for shard in shards {
        let arguments = format!("fuzz astar {options} --json --shard {shard}");
        let report = TestDirectory::new().run_holedox(&arguments).assert_exit_code(0).parse_json();
        for (total, pointer) in totals.iter_mut().zip(count_pointers) {
            *total += report.pointer(pointer).unwrap().as_u64().unwrap();
        }
    }
    totals
}

#[test]
fn shard_totals_equal_unsharded_totals() {
    for options in ["--seed 4 --cases 500 --family maze --family edges", "--exhaustive 3x3"] {
        let sharded_totals = sum_shard_counts(options, &["1/3", "2/3", "3/3"]);
        assert_eq!(sharded_totals, sum_shard_counts(options, &["1/1"]));
    }
    TestDirectory::new()
        .run_holedox("fuzz --shard 1/2")
        .assert_exit_code(2)
        .assert_output_contains("--shard needs --seed");
    TestDirectory::new()
        .run_holedox("fuzz --shard 0/2")
        .assert_exit_code(2)
        .assert_output_contains("1 <= I <= N");
}

#[test]
fn exhaustive_run_reports_case_count_and_rejects_infeasible_sizes() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("fuzz --exhaustive 1x3")
        .assert_exit_code(0)
        .assert_output_contains("Nothing wrong with bfs and astar in 10 cases");
    directory
        .run_holedox("fuzz wrong:key-cell --exhaustive 3x3")
        .assert_exit_code(1)
        .assert_output_contains("of the exhaustive run");
    directory
        .run_holedox("fuzz --exhaustive 5x6")
        .assert_exit_code(2)
        .assert_output_contains("cases, and a run takes at most 1,000,000,000");
    directory
        .run_holedox("fuzz --exhaustive 20x20")
        .assert_exit_code(2)
        .assert_output_contains("e124 cases");
    directory
        .run_holedox("fuzz --exhaustive 4x5 --time 100ms")
        .assert_exit_code(2)
        .assert_output_contains("--time ended the run after");
}

#[test]
fn junit_report_has_one_test_case_per_solver_or_finding() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("fuzz --seed 1 --cases 20 --fresh --junit reports/clean.xml")
        .assert_exit_code(0);
    let passing_report = directory.read_file("reports/clean.xml");
    assert_eq!(passing_report.matches("<testcase").count(), 2);
    assert_eq!(passing_report.matches("<failure").count(), 0);

    directory.run_holedox("fuzz wrong:tail-free --seed 1 --junit found.xml").assert_exit_code(1);
    let failing_report = directory.read_file("found.xml");
    let document = roxmltree::Document::parse(&failing_report).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("message"), Some("wrong-answer: tail-free"));
    let test_case = failure.parent().unwrap();
    assert_eq!(test_case.attribute("name"), Some("wrong:tail-free"));
    assert!(test_case.has_attribute("time"));
    assert!(passing_report.contains("name=\"astar\""));
    let failure_text = failure.text().unwrap();
    assert!(failure_text.contains("Input     1 3 2\n"), "{failure_text}");
    assert!(failure_text.contains("Saved     corpus/"), "{failure_text}");
}

#[test]
fn long_file_is_replayed_completely_and_failing_case_is_identified() {
    let directory = TestDirectory::new();
    directory.write_file("long.in", "1 2 2 1 1 1 2 0\n".repeat(8192) + "1 2 2 1 2 1 1 0");
    assert_eq!(
        directory.run_holedox("replay long.in --json").assert_exit_code(0).parse_json()["cases"],
        8193
    );
    directory
        .run_holedox("replay long.in")
        .assert_exit_code(0)
        .assert_output_contains("only the answers were checked");
    directory
        .run_holedox("replay long.in wrong:tail-free")
        .assert_exit_code(1)
        .assert_output_contains("case 8193 of long.in");
}

#[test]
fn common_usage_errors_suggest_correction() {
    let directory = TestDirectory::new();
    directory.write_file("found/a.in", "");
    directory
        .run_holedox("fuzz tail-free")
        .assert_exit_code(2)
        .assert_output_contains("is wrong:tail-free");
    directory
        .run_holedox("fuzz --time-limit 5000")
        .assert_exit_code(2)
        .assert_output_contains("5000ms or 5000s");
    directory
        .run_holedox("replay found/a.in found")
        .assert_exit_code(2)
        .assert_output_contains("the cases first and the solver second");
}
