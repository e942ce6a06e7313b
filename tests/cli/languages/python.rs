//! Tests of Python sources and commands.

use super::{GBK_COMMENT, assert_evidence, create_directory_with_sample, replay_source};
use crate::support::quote_project_path;

const CORRECT_SOURCE: &str = include_str!("../../../examples/right.py");

#[test]
#[ignore = "needs python3"]
fn python_runs_in_other_encodings_and_syntax_error_gives_no_verdict() {
    replay_source("A.PY", [b"#", GBK_COMMENT, CORRECT_SOURCE.as_bytes()].concat(), "")
        .assert_exit_code(0);
    replay_source(
        "a.py",
        [b"# coding: gbk\n#", GBK_COMMENT, CORRECT_SOURCE.as_bytes()].concat(),
        "",
    )
    .assert_exit_code(0);
    let named_in_gbk = [CORRECT_SOURCE.as_bytes(), b"\xc9\xdf = 1\n"].concat();
    replay_source("a.py", &named_in_gbk, "")
        .assert_exit_code(2)
        .assert_output_contains("--encoding");
    replay_source("a.py", &named_in_gbk, "--encoding gbk").assert_exit_code(0);
    replay_source("a.py", "print 1", "").assert_exit_code(2).assert_output_contains("SyntaxError");
    create_directory_with_sample("keep", "")
        .run_holedox("replay sample.in -- python3 gone.py")
        .assert_exit_code(2)
        .assert_output_contains("did not start");
}

#[test]
#[ignore = "needs python3 and pypy3"]
fn interpreter_memory_does_not_count_towards_limit() {
    let create_source = |mebibytes| {
        let print_answers = r#"print("Case 1: 9\nCase 2: -1")"#;
        format!("#!/usr/bin/env python3\ntable = b'x' * ({mebibytes} << 20)\n{print_answers}")
    };
    let within_limit = create_directory_with_sample("a.py", create_source(60));
    let over_limit = create_directory_with_sample("a.py", create_source(70));
    within_limit.run_shell("cp a.py script && chmod +x script").assert_exit_code(0);
    for solver in ["a.py", "script", "-- python3 a.py", "-- pypy3 a.py"] {
        within_limit.run_holedox(&format!("replay sample.in {solver}")).assert_exit_code(0);
    }
    over_limit
        .run_holedox("replay sample.in --shrink-time 1ms a.py")
        .assert_exit_code(1)
        .assert_output_contains("memory-limit");
}

#[test]
#[ignore = "needs python3"]
fn exception_is_located_in_user_source_unless_caught() {
    let raises_in_library = "import heapq, random, threading\ndef go():\n    random.choice([])\n\
                        threading.Thread(target=go).start()";
    let output = replay_source("a.py", raises_in_library, "--json");
    assert_evidence(output, "runtime-error", "我的 解法/a.py", 3, "IndexError");
    let catches_exception =
        "import traceback\ntry:\n    1 / 0\nexcept Exception:\n    traceback.print_exc()\n";
    replay_source("a.py", format!("{CORRECT_SOURCE}\n{catches_exception}"), "").assert_exit_code(0);
}

#[test]
#[ignore = "needs python3"]
fn colour_environment_variables_do_not_hide_source_line() {
    let directory = create_directory_with_sample("a.py", "\nprint([][0])");
    for flags in ["-u", "-E"] {
        let replay_command =
            format!("holedox replay sample.in a.py --shrink-time 1ms --json --flags {flags}");
        let output =
            directory.run_shell(&format!("FORCE_COLOR=1 PYTHON_COLORS=1 {replay_command}"));
        assert_evidence(output, "runtime-error", "a.py", 2, "IndexError");
    }
}

#[test]
#[ignore = "needs python3"]
fn examples_run_and_message_resembling_interpreter_error_is_runtime_error() {
    let directory =
        create_directory_with_sample("a.py", "raise SystemExit(\"error: can't open file in.txt\")");
    directory
        .run_holedox("replay sample.in a.py --shrink-time 1ms")
        .assert_exit_code(1)
        .assert_output_contains("runtime-error");
    for example in ["examples/right.py", "examples/visited_by_cell.py"] {
        directory
            .run_shell(&format!("python3 {} < sample.in", quote_project_path(example)))
            .assert_exit_code(0)
            .assert_output_contains("Case 2: -1");
    }
}

#[test]
#[ignore = "needs python3"]
fn class_is_confined() {
    super::assert_class_is_confined("a.py", CORRECT_SOURCE, |path| {
        format!("print(open({path:?}).read())")
    });
}
