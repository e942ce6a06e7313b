//! Tests of each verdict on a real program: `solver.rs`, or `behave.cpp` where safe Rust cannot.
//!
//! Most bugs of both programs occur only on a case whose answer is 7.

use crate::support::{
    CommandOutput, TestDirectory, create_rust_source, get_cpp_solver_command,
    get_rust_solver_command,
};

/// Small boards keep the runs fast, and often have the answer 7.
const GENERATION_OPTIONS: &str = "--seed 1 --fresh --family scatter --rows 2..7 --cols 2..7";
/// A case with the answer 7, and one whose answer changes if the head may move onto the tail.
const TRIGGER_INPUT: &str = "1 9 2  1 8  1 9  0   1 3 2  1 3  1 2  0   0 0 0";

fn run_fuzz(directory: &TestDirectory, options: &str, solver_command: &str) -> CommandOutput {
    directory.run_holedox(&format!("fuzz {GENERATION_OPTIONS} {options} -- {solver_command}"))
}

/// Asserts that `solver_command` passes 100 generated cases.
#[track_caller]
fn assert_fuzz_passes(options: &str, solver_command: &str) {
    let options = format!("--cases 100 {options}");
    run_fuzz(&TestDirectory::new(), &options, solver_command)
        .assert_exit_code(0)
        .assert_output_contains("in 100 cases");
}

/// Fuzzes the Rust solver in `mode`, and asserts that it fails.
#[track_caller]
fn fuzz_until_failure(options: &str, mode: &str) -> CommandOutput {
    let options = format!("--cases 400 {options}");
    run_fuzz(&TestDirectory::new(), &options, &get_rust_solver_command(mode)).assert_exit_code(1)
}

/// Runs `judge`, `replay` and `fuzz` on the Rust solver in `mode`, with the limit options `limits`.
/// Asserts that each gives `verdict`, and that the reports of `replay` and `fuzz` contain `details`.
#[track_caller]
fn assert_verdict(mode: &str, limits: &str, verdict: &str, details: &[&str]) {
    let directory = TestDirectory::new();
    directory.write_file("a.in", TRIGGER_INPUT);
    let solver_command = get_rust_solver_command(mode);
    let judge_arguments = format!("judge --data a.in --json {limits} -- {solver_command}");
    let report = directory.run_holedox(&judge_arguments).assert_exit_code(1).parse_json();
    assert_eq!(report["solvers"][0]["verdict"], verdict, "{report}");

    // A run that exceeds a limit is slow, so such a finding is shrunk only briefly.
    let shrink_time = if verdict.ends_with("-limit") { "300ms" } else { "60s" };
    let options = format!("{limits} --shrink-time {shrink_time}");
    let replay_output =
        directory.run_holedox(&format!("replay a.in {options} -- {solver_command}"));
    for mut output in [replay_output.assert_exit_code(1), fuzz_until_failure(&options, mode)] {
        assert!(output.stdout.starts_with(&format!("{verdict}: ")), "{}", output.stdout);
        for detail in details {
            output = output.assert_output_contains(detail);
        }
    }
}

/// Returns the peak memory in MiB that a `memory-limit` report states.
fn parse_peak_mebibytes(output: CommandOutput) -> u32 {
    let report = output
        .assert_output_contains("memory-limit")
        .assert_output_contains("Expected Case 1: 7")
        .stdout;
    let (text_before_unit, _) = report.split_once(" MiB resident").unwrap();
    text_before_unit.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn correct_solver_is_accepted() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", TRIGGER_INPUT);
    let solver_command = get_rust_solver_command("correct");
    let report = directory
        .run_holedox(&format!("judge --data a.in --json -- {solver_command}"))
        .assert_exit_code(0)
        .parse_json();
    assert_eq!(report["solvers"][0]["verdict"], "accepted");
    directory
        .run_holedox(&format!("replay a.in -- {solver_command}"))
        .assert_exit_code(0)
        .assert_output_contains("in 2 cases");
    assert_fuzz_passes("", &solver_command);
}

#[test]
fn harmless_whitespace_stderr_output_deep_recursion_and_slow_start_are_accepted() {
    for mode in ["crlf", "no-final-newline", "verbose-stderr", "deep-recursion", "slow-start"] {
        assert_fuzz_passes("", &get_rust_solver_command(mode));
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn untouched_static_array_and_memory_shared_after_fork_are_accepted() {
    for mode in ["untouched", "shared"] {
        assert_fuzz_passes("", &get_cpp_solver_command(mode));
    }
}

#[test]
fn batch_that_exceeds_time_limit_only_in_total_is_accepted() {
    assert_fuzz_passes("--time-limit 400ms", &get_rust_solver_command("slow"));
}

#[test]
fn known_mistake_is_wrong_answer_with_its_cause() {
    assert_verdict(
        "tail-free",
        "",
        "wrong-answer",
        &["Cause tail-free", "where the tail still lies"],
    );
}

#[test]
fn missing_or_extra_line_is_wrong_answer_and_extra_line_is_quoted() {
    assert_verdict("missing-line", "", "wrong-answer", &["Expected Case 1: 7 Printed (nothing)"]);
    assert_verdict(
        "extra-line",
        "",
        "wrong-answer",
        &["Printed debug Case 1: 7", "\"debug\", is extra"],
    );
}

#[test]
fn joined_lines_are_presentation_error() {
    assert_verdict("joined-lines", "", "presentation", &["Printed Case 1: 1 Case 2: 1"]);
}

#[test]
fn panic_is_runtime_error_with_its_source_line() {
    let source = create_rust_source("panic");
    let line_index = source.lines().position(|line| line.contains("injected panic")).unwrap();
    let diagnostic = format!("solver.rs:{}: panic: injected panic", line_index + 1);
    assert_verdict("panic", "", "runtime-error", &[&diagnostic, "Expected Case 1: 7"]);
}

#[test]
fn nonzero_exit_status_is_runtime_error_with_stderr() {
    let details = ["exit status: 3, after it printed the correct answers", "Stderr last words"];
    assert_verdict("exit-status", "", "runtime-error", &details);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn segmentation_fault_and_stack_overflow_are_runtime_errors_with_signal_name() {
    let fuzz_cpp =
        |mode| run_fuzz(&TestDirectory::new(), "--cases 400", &get_cpp_solver_command(mode));
    fuzz_cpp("segfault")
        .assert_exit_code(1)
        .assert_output_contains("runtime-error")
        .assert_output_contains("SIGSEGV")
        .assert_output_contains("without the correct answers")
        .assert_output_contains("Expected Case 1: 7");
    fuzz_cpp("unbounded-recursion")
        .assert_exit_code(1)
        .assert_output_contains("runtime-error")
        .assert_output_contains("SIGSEGV");
}

#[test]
fn busy_loop_is_time_limit() {
    let limits = "--time-limit 400ms";
    assert_verdict("busy-loop", limits, "time-limit", &["Expected Case 1: 7", limits]);
}

#[test]
fn hang_while_sleeping_writing_polling_or_waiting_for_child_is_time_limit() {
    for mode in ["sleep", "stderr-loop", "polling-loop", "busy-loop-in-child"] {
        fuzz_until_failure("--time-limit 400ms --shrink-time 300ms", mode)
            .assert_output_contains("time-limit")
            .assert_output_contains("Expected Case 1: 7")
            .assert_output_contains("--time-limit 400ms");
    }
}

#[test]
fn hang_on_second_case_is_reported_as_requiring_two_cases() {
    fuzz_until_failure("--time-limit 400ms --shrink-time 60s", "busy-loop-on-second-case")
        .assert_output_contains("time-limit")
        .assert_output_contains("needs a second case");
}

#[test]
fn allocation_over_limit_is_memory_limit() {
    assert_verdict("large-allocation", "", "memory-limit", &["Expected Case 1: 7"]);
    let solver_command = get_rust_solver_command("large-allocation");
    run_fuzz(&TestDirectory::new(), "--cases 32 --memory-limit 400", &solver_command)
        .assert_exit_code(0);
}

#[test]
fn peak_memory_is_reported_and_unbounded_allocation_is_stopped() {
    for (mode, expected_range) in [("large-allocation", 70..80), ("unbounded-allocation", 64..400)]
    {
        let peak_mebibytes = parse_peak_mebibytes(fuzz_until_failure("--shrink-time 2s", mode));
        assert!(expected_range.contains(&peak_mebibytes), "{mode}: {peak_mebibytes} MiB");
    }
}

#[test]
fn memory_is_summed_over_processes_and_cases() {
    fuzz_until_failure("--shrink-time 1ms", "allocation-in-two-processes")
        .assert_output_contains("memory-limit");
    fuzz_until_failure("", "leak")
        .assert_output_contains("memory-limit")
        .assert_output_contains("in the largest of these");
}

#[test]
fn unbounded_output_is_output_limit() {
    let details = ["stopped after 4 MiB", "Expected Case 1: 7"];
    assert_verdict("unbounded-output", "", "output-limit", &details);
}

#[test]
fn compile_error_is_verdict_in_judge_and_error_in_fuzz_and_replay() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", TRIGGER_INPUT).write_file("a.rs", "fn main() {\n    oops\n}");
    let report =
        directory.run_holedox("judge a.rs --data a.in --json").assert_exit_code(1).parse_json();
    assert_eq!(report["solvers"][0]["verdict"], "compile-error");
    for arguments in ["fuzz a.rs", "replay a.in a.rs"] {
        directory
            .run_holedox(arguments)
            .assert_exit_code(2)
            .assert_output_contains("a.rs does not compile")
            .assert_output_contains("a.rs:2:5");
    }
}

#[test]
fn unreproducible_failure_is_flaky_and_its_input_is_saved() {
    let directory = TestDirectory::new();
    let marker_path = directory.get_path("marker");
    let quoted_path = shell_words::quote(marker_path.to_str().unwrap());
    let solver_command = format!("{} {quoted_path}", get_rust_solver_command("abort-once"));
    let finding = run_fuzz(&directory, "--cases 32 --json", &solver_command).get_only_finding();
    assert_eq!(finding["flaky"], true);
    directory
        .run_holedox(&format!("validate {}", finding["input"]))
        .assert_output_contains("32 cases");
}

#[test]
fn binary_solver_output_is_escaped_in_text_and_junit_reports() {
    let directory = TestDirectory::new();
    run_fuzz(&directory, "--cases 400 --junit a.xml", &get_rust_solver_command("binary-output"))
        .assert_exit_code(1)
        .assert_output_contains("\\u{1b}[2J")
        .assert_stdout_excludes("\x1b")
        .assert_stdout_excludes("\0");
    roxmltree::Document::parse(&directory.read_file("a.xml")).unwrap();
}

#[test]
fn case_counter_overflow_is_detected_although_slow_batches_are_split() {
    fuzz_until_failure("--shrink-time 1ms", "slow-with-8-bit-counter")
        .assert_output_contains("Printed Case 0:");
}

#[test]
fn time_limit_applies_to_whole_input_file_but_per_case_to_corpus_entry() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("gen --seed 1 --cases 100 --family open --rows 4 --cols 4 -o a.in")
        .assert_exit_code(0);
    let solver_command = get_rust_solver_command("slow");
    let run_replay =
        |arguments| directory.run_holedox(&format!("replay {arguments} -- {solver_command}"));
    run_replay("a.in").assert_exit_code(0);
    let output = run_replay("a.in --time-limit 300ms --corpus kept").assert_exit_code(1);
    directory.run_shell(output.get_replay_command()).assert_exit_code(1);
    output.assert_output_contains("time-limit").assert_output_contains("which is for all");

    // Without the metadata that records the scope of the limit, the entry is an ordinary one.
    let files = directory.read_files("kept");
    let (metadata_name, _) = files.iter().find(|(name, _)| name.ends_with(".json")).unwrap();
    directory.write_file(&format!("kept/{metadata_name}"), "{\"format\": 1}");
    run_replay("kept --time-limit 300ms").assert_exit_code(0);
}
