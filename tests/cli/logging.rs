//! The debug log that `HOLEDOX_LOG` enables.

use crate::support::{CommandOutput, SAMPLE_INPUT, TestDirectory, create_rust_source, run_command};

fn run_with_filter(directory: &TestDirectory, filter: &str, arguments: &str) -> CommandOutput {
    run_command(directory.create_command(arguments).env("HOLEDOX_LOG", filter))
}

#[test]
fn log_shows_builds_runs_timeouts_and_phases_with_durations() {
    let directory = TestDirectory::new();
    directory.write_file("a.rs", create_rust_source("tail-free"));
    let output = run_with_filter(&directory, "debug", "fuzz a.rs --seed 1 --fresh --json");

    let has_line = |parts: &[&str]| {
        output.stderr.lines().any(|line| parts.iter().all(|part| line.contains(part)))
    };
    for span in ["build", "batch", "isolate", "shrink", "diagnose"] {
        assert!(has_line(&[span, "close", "time.busy="]), "no span {span} in:\n{}", output.stderr);
    }
    assert!(has_line(&["solver run", "timeout=", " time="]));
    assert!(has_line(&["predicted", "timeout="]));
    assert!(has_line(&["phase=Finished"]));
    // The log must not corrupt stdout.
    assert_eq!(output.get_only_finding()["verdict"], "wrong-answer");
}

#[test]
fn log_is_off_for_an_empty_filter_and_for_other_modules() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", SAMPLE_INPUT);
    for filter in ["", "holedox::toolchain=debug"] {
        let output = run_with_filter(&directory, filter, "replay a.in astar").assert_exit_code(0);
        assert_eq!(output.stderr, "");
    }
}

#[test]
fn log_escapes_control_characters_in_paths() {
    let directory = TestDirectory::new();
    directory.write_file("\x1b[31m.in", SAMPLE_INPUT);
    let output =
        run_with_filter(&directory, "debug", "replay '\x1b[31m.in' astar").assert_exit_code(0);
    assert!(
        output.stderr.contains("[31m.in") && !output.stderr.contains('\x1b'),
        "{:?}",
        output.stderr
    );
}

#[test]
fn invalid_filter_is_an_error() {
    run_with_filter(&TestDirectory::new(), "holedox=loud", "list")
        .assert_exit_code(2)
        .assert_output_contains("invalid filter \"holedox=loud\" in HOLEDOX_LOG");
}
