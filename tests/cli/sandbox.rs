//! Tests of the sandbox. They use only files and loopback listeners that they create.

use std::net::TcpListener;

use crate::support::{CommandOutput, SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory};

/// Returns a directory with the sample in `data`.
fn create_directory_with_data() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("data/1.in", SAMPLE_INPUT).write_file("data/1.ans", SAMPLE_ANSWERS);
    directory
}

/// Returns a Rust program that runs `statements`, and then prints the sample's answers.
fn create_program(statements: &str) -> String {
    format!("fn main() {{ {statements}\nprint!({SAMPLE_ANSWERS:?}); }}")
}

fn get_verdicts(output: &CommandOutput) -> Vec<String> {
    let solvers = output.parse_json()["solvers"].as_array().unwrap().clone();
    solvers.iter().map(|solver| solver["verdict"].as_str().unwrap().into()).collect()
}

#[test]
fn program_writes_only_to_its_temporary_directory() {
    let directory = create_directory_with_data();
    let notes_path = directory.write_file("notes", "mine").get_path("notes");
    let statements = format!(
        r#"std::fs::read({notes_path:?}).unwrap();
        for path in [std::env::temp_dir().join("a"), "b".into(), "/dev/null".into(), "/dev/stderr".into()] {{
            std::fs::write(path, "x").unwrap();
        }}
        std::fs::write({notes_path:?}, "overwritten").unwrap();"#
    );
    directory.write_file("a.rs", create_program(&statements));
    directory
        .run_holedox("replay data/1.in a.rs --shrink-time 1ms")
        .assert_exit_code(1)
        .assert_output_contains("a.rs:5: panic")
        .assert_output_contains("--no-sandbox");
    directory
        .run_holedox("judge a.rs --data data")
        .assert_exit_code(1)
        .assert_output_contains("--no-sandbox");
    for command in ["replay data/1.in a.rs --shrink-time 1ms", "judge a.rs --data data"] {
        directory.run_holedox(&format!("{command} --json")).assert_output_contains("--no-sandbox");
    }
    directory.run_holedox("fix a.rs --time 1s").assert_exit_code(1);
    assert_eq!(directory.read_file("notes"), "mine");
    directory.run_holedox("judge a.rs --data data --no-sandbox").assert_exit_code(0);
    assert_eq!(directory.read_file("notes"), "overwritten");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn program_opens_no_connection_and_signals_no_outside_process() {
    let directory = create_directory_with_data();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let connect = format!("std::net::TcpStream::connect(\"{address}\").unwrap();");
    // Signal 0 only checks the permission.
    let signal = format!(
        "unsafe extern \"C\" {{ safe fn kill(pid: u32, signal: i32) -> i32; }}
        assert!(kill({}, 0) == 0 || kill(std::os::unix::process::parent_id(), 0) == 0);",
        std::process::id()
    );
    directory.write_file("a.rs", create_program(&connect));
    directory.write_file("b.rs", create_program(&signal));
    let command = "judge a.rs b.rs --data data --json";
    assert_eq!(get_verdicts(&directory.run_holedox(command)), ["runtime-error"; 2]);
    let output = directory.run_holedox(&format!("{command} --no-sandbox"));
    assert_eq!(get_verdicts(&output), ["accepted"; 2]);
}

#[test]
fn program_with_too_many_processes_is_stopped() {
    let directory = create_directory_with_data();
    let statements = "unsafe extern \"C\" { safe fn fork() -> i32; }
        for _ in 0..400 { if fork() == 0 { break; } }
        std::thread::sleep(std::time::Duration::from_secs(60));";
    directory.write_file("a.rs", create_program(statements));
    directory
        .run_holedox("replay data/1.in a.rs --shrink-time 1ms --memory-limit 4096 --time-limit 1m")
        .assert_exit_code(1)
        .assert_output_contains("more than 256 processes");
}

#[test]
fn submission_reads_no_answer_classmate_or_variable_of_the_teacher() {
    let directory = create_directory_with_data();
    directory.write_file("solution.rs", create_program("// private solution"));
    let [answers, solution, classmate] =
        ["data/1.ans", "solution.rs", "class/a.rs"].map(|path| directory.get_path(path));
    let submissions = [
        ("a", create_program("")),
        ("b", create_program(&format!("std::fs::read({answers:?}).unwrap();"))),
        ("c", create_program(&format!("std::fs::read({classmate:?}).unwrap();"))),
        ("d", format!("include!({solution:?});")),
        (
            "e",
            create_program("panic!(\"{:?}\", (option_env!(\"TOKEN\"), std::env::var(\"TOKEN\")));"),
        ),
        // A report quotes the line that a crash message names.
        (
            "f",
            format!(
                "fn main() {{ eprintln!(\"thread 'main' panicked at {}:1:1:\\nx\"); std::process::exit(1) }}",
                solution.display()
            ),
        ),
    ];
    for (name, source) in submissions {
        directory.write_file(&format!("class/{name}.rs"), source);
    }
    // The flag makes the teacher's directory readable, except for the class and the data.
    let named_directory = "holedox judge class --data data --json --flags -Clink-arg=-L.";
    assert_eq!(
        get_verdicts(&directory.run_shell(named_directory))[..4],
        ["accepted", "runtime-error", "runtime-error", "accepted"]
    );

    let output = directory
        .run_shell("TOKEN=private holedox judge class --data data --feedback notes")
        .assert_output_contains("1 compile-error, 4 runtime-error")
        .assert_output_contains("class/d.rs: its error shows a denied access; see --no-sandbox");
    assert!(!output.stdout.contains("private"));
    for (name, feedback) in directory.read_files("notes") {
        assert!(!String::from_utf8(feedback).unwrap().contains("private"), "{name}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn kernel_without_landlock_refuses_class_and_fix_and_runs_own_program_with_notice() {
    let directory = create_directory_with_data();
    directory.write_file("class/a.rs", create_program(""));
    directory.write_file("without.c", include_str!("../programs/without_syscall.c"));
    directory
        .run_shell("cc -DDISABLED_SYSCALL=SYS_landlock_create_ruleset without.c")
        .assert_exit_code(0);
    let run_holedox = |arguments| directory.run_shell(&format!("./a.out holedox {arguments}"));
    for arguments in ["judge class --data data", "fix class/a.rs"] {
        run_holedox(arguments).assert_exit_code(2).assert_output_contains("--no-sandbox runs");
    }
    run_holedox("judge class --data data --no-sandbox").assert_exit_code(0);
    for arguments in ["judge class/a.rs --data data", "replay data/1.in class/a.rs"] {
        run_holedox(arguments).assert_exit_code(0).assert_output_contains("without a sandbox");
    }
}
