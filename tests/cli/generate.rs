//! Tests of `gen`.

use crate::support::TestDirectory;

#[test]
fn output_is_strictly_valid_and_independent_of_job_count() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("gen --seed 5 --cases 1100 --jobs 3 -o a.in --answers a.ans")
        .assert_exit_code(0);
    assert_eq!(
        directory.run_holedox("gen --seed 5 --cases 1100 --jobs 1").assert_exit_code(0).stdout,
        directory.read_file("a.in")
    );
    directory
        .run_holedox("validate --strict a.in")
        .assert_exit_code(0)
        .assert_output_contains("1,100 cases");
    assert_eq!(
        directory.run_holedox("solve a.in --solver bfs").stdout,
        directory.read_file("a.ans")
    );
}

#[test]
fn random_seed_is_printed_and_reproduces_cases() {
    let directory = TestDirectory::new();
    let first_run = directory.run_holedox("gen --cases 5").assert_exit_code(0);
    let seed = first_run.stderr.trim().strip_prefix("Seed ").unwrap();
    assert_eq!(
        directory.run_holedox(&format!("gen --cases 5 --seed {seed}")).stdout,
        first_run.stdout
    );
}

#[test]
fn id_reproduces_case_at_its_index() {
    let directory = TestDirectory::new();
    let all_cases = directory
        .run_holedox("gen --seed 9 --cases 3 --family maze --rows 5..9 --length 4 --exit-free")
        .stdout;
    let last_case =
        directory.run_holedox("gen --id g1-maze-9-2-r5..9-l4-x").assert_exit_code(0).stdout;
    assert!(all_cases.ends_with(&format!("\n\n{last_case}")));
}

#[test]
fn filtered_cases_have_the_answers_and_replay_from_their_ids() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("gen --seed 2 --moves 200..205 --cases 50 -o a.in --answers a.ans")
        .assert_exit_code(0);
    directory
        .run_holedox("validate --strict a.in")
        .assert_exit_code(0)
        .assert_output_contains("50 cases");
    for line in directory.read_file("a.ans").lines() {
        let answer: i32 = line.split_once(": ").unwrap().1.parse().unwrap();
        assert!((200..=205).contains(&answer), "{line}");
    }
    let last_case = directory.run_holedox("gen --id g1-tuned-2-49-m200..205").assert_exit_code(0);
    assert!(directory.read_file("a.in").ends_with(&last_case.stdout));
}

#[test]
fn impossible_filter_reports_the_reached_range_and_writes_nothing() {
    let directory = TestDirectory::new();
    for command in ["gen", "gen -o a.in --answers a.ans", "gen --files 2 -o data", "fuzz"] {
        let output = directory
            .run_holedox(&format!(
                "{command} --family open --rows 1 --cols 9 --moves 9000 --seed 1"
            ))
            .assert_exit_code(2)
            .assert_output_contains("no case with --moves 9000; the closest cases have 7 moves");
        assert_eq!(output.stdout, "");
        assert_eq!(directory.read_files(""), []);
    }
}

#[test]
fn fuzz_runs_and_counts_only_new_cases_that_meet_the_filters() {
    let report = TestDirectory::new()
        .run_holedox("fuzz astar --seed 1 --cases 40 --moves 30..35 --json")
        .assert_exit_code(0)
        .parse_json();
    assert!(report["stored"].as_u64().unwrap() > 0);
    let coverage = &report["coverage"];
    assert_eq!(report["cases"], 40);
    assert_eq!(coverage["families"], serde_json::json!({"tuned": 40}));
    assert_eq!(coverage["unreachable"], 0);
    assert_eq!(coverage["longest_answer"], 35);
}

#[test]
fn fuzz_is_incomplete_if_some_cases_miss_the_filters() {
    // The first cases of a run are small, so only they can have so few states.
    let report = TestDirectory::new()
        .run_holedox("fuzz astar --seed 1 --fresh --cases 4 --family vast --moves 2 --json")
        .parse_json();
    assert_eq!(report["complete"], report["cases"] == 4, "{report}");
}

#[test]
fn numbered_files_have_answers_and_replace_nothing() {
    let directory = TestDirectory::new();
    directory.write_file("data/notes.txt", "Case 1: keep");
    directory.write_file("data/3.ans", "Case 1: 5");
    let old_files = directory.read_files("data");
    directory
        .run_holedox("gen --seed 1 --files 3 --cases 2 -o data")
        .assert_exit_code(2)
        .assert_output_contains("data/3.ans already exists");
    assert_eq!(directory.read_files("data"), old_files);

    directory.run_holedox("gen --seed 1 --files 2 --cases 3 -o data").assert_exit_code(0);
    assert_eq!(directory.read_files("data").len(), 6);
    assert_eq!(directory.read_file("data/notes.txt"), "Case 1: keep");
    directory
        .run_holedox("validate --strict data/2.in")
        .assert_exit_code(0)
        .assert_output_contains("3 cases");
    assert_eq!(directory.run_holedox("solve data/2.in").stdout, directory.read_file("data/2.out"));
}

#[test]
fn unsatisfiable_options_are_rejected() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("gen --rows 2 --cols 2 --length 8")
        .assert_exit_code(2)
        .assert_output_contains("does not fit on a 2x2 board");
    directory
        .run_holedox("fuzz --rows 2 --cols 2 --length 4 --exit-free")
        .assert_exit_code(2)
        .assert_output_contains("with the exit left free");
    directory
        .run_holedox("gen --rows 7..3")
        .assert_exit_code(2)
        .assert_output_contains("1 <= A <= B <= 20");
    directory
        .run_holedox("gen -o a --answers ./a")
        .assert_exit_code(2)
        .assert_output_contains("the same file");
}

#[cfg(unix)]
#[test]
fn broken_pipe_exits_without_error() {
    let output = TestDirectory::new()
        .run_shell("holedox gen --seed 1 --family open --cases 1000000000 | head -1")
        .assert_exit_code(0);
    assert_eq!(output.stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn full_disk_error_names_output_file() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("gen --seed 1 --cases 9 -o /dev/full")
        .assert_exit_code(2)
        .assert_output_contains("cannot write /dev/full: No space left");
    directory
        .run_shell("holedox gen --seed 1 --cases 9 >/dev/full")
        .assert_exit_code(2)
        .assert_output_contains("No space left");
}

#[cfg(unix)]
#[test]
fn failed_write_preserves_existing_file() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", "old");
    directory
        .run_shell("trap '' XFSZ; ulimit -f 1; holedox gen --seed 1 -o a.in")
        .assert_exit_code(2)
        .assert_output_contains("cannot write a.in");
    assert_eq!(directory.read_files(""), [("a.in".into(), b"old".into())]);
}
