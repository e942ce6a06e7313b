//! Tests of commands as solvers, and of the lifetime and limits of their processes.

use std::process::Command;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::{HOLEDOX_PATH, SAMPLE_INPUT, TestDirectory, TestProcess, wait_until};

/// Returns a directory with `solver.sh`, which starts a background process, appends that process's
/// ID and its own to the file `pids`, and then runs `script`.
fn create_solver_with_descendant(script: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    let detach_command = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let pids_path = directory.get_path("pids");
    let prologue = format!("{detach_command} sleep 600 &\necho $! $$ >> '{}'", pids_path.display());
    directory.write_file("solver.sh", format!("{prologue}\n{script}"));
    directory
}

/// Returns the process IDs that the solver has appended to the file `pids`.
fn read_pids(directory: &TestDirectory) -> Vec<Pid> {
    let parse_pid = |text: &str| Pid::from_raw(text.parse().unwrap()).unwrap();
    directory.read_file("pids").split_whitespace().map(parse_pid).collect()
}

fn have_all_processes_exited(directory: &TestDirectory) -> bool {
    read_pids(directory).into_iter().all(|pid| test_kill_process(pid).is_err())
}

fn wait_for_solver_start(directory: &TestDirectory) {
    wait_until("the solver starts", || {
        directory.get_path("pids").exists() && directory.read_file("pids").ends_with('\n')
    });
}

#[test]
fn command_is_fuzzed_and_replayed_in_temporary_directory() {
    let directory = TestDirectory::new();
    directory.write_file(
        "solver.sh",
        format!("touch stray; exec '{HOLEDOX_PATH}' solve --solver \"$1\""),
    );
    directory.run_holedox("fuzz --seed 1 --cases 50 -- sh solver.sh astar").assert_exit_code(0);
    let output = directory
        .run_holedox("fuzz --seed 1 --fresh -- sh solver.sh wrong:key-4")
        .assert_exit_code(1)
        .assert_output_contains("Cause key-4");
    directory.run_shell(output.get_replay_command()).assert_exit_code(1);
    assert!(!directory.get_path("stray").exists());
}

#[test]
fn command_that_cannot_start_gives_no_finding() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("fuzz -- no-such-program")
        .assert_exit_code(2)
        .assert_output_contains("cannot run no-such-program");
    directory
        .run_holedox("fuzz -- sh -c 'exec ./elsewhere'")
        .assert_exit_code(2)
        .assert_output_contains("temporary directory");
}

#[test]
fn no_descendant_outlives_normal_exit() {
    let directory = create_solver_with_descendant(&format!("'{HOLEDOX_PATH}' solve"));
    directory.run_holedox("fuzz --seed 1 --cases 40 --fresh -- sh solver.sh").assert_exit_code(0);
    assert!(have_all_processes_exited(&directory));
}

#[test]
fn no_descendant_outlives_time_limit_or_end_of_run() {
    let directory = create_solver_with_descendant("sleep 600");
    directory
        .run_holedox("fuzz --seed 1 --cases 1 --fresh --time-limit 300ms -- sh solver.sh")
        .assert_exit_code(1)
        .assert_output_contains("time-limit");
    directory
        .run_holedox("fuzz --seed 1 --time 100ms --time-limit 300ms -- sh solver.sh")
        .assert_exit_code(1)
        .assert_output_contains("time-limit");
    assert!(have_all_processes_exited(&directory));
}

#[test]
fn no_descendant_outlives_signal() {
    for (signal, expected_exit_code) in
        [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
    {
        let directory = create_solver_with_descendant("sleep 600");
        // Both limits exceed the test's timeout, so only the signal can end the run in time.
        let mut command = directory
            .create_command("fuzz --seed 1 --jobs 1 --time 10m --time-limit 10m -- sh solver.sh");
        let process = TestProcess::spawn(command.env("TMPDIR", directory.get_path("")));
        wait_for_solver_start(&directory);
        process.send_signal(signal);
        assert_eq!(process.wait_for_output().exit_code, expected_exit_code);
        wait_until("all descendants exit", || have_all_processes_exited(&directory));
        assert!(!directory.get_path("corpus").exists());
    }
}

/// Starts `fuzz` with `options` on a solver that appends its process ID to the file `pids` and then
/// runs `script`. `launcher` is the shell code that executes holedox. Returns once the solver runs.
fn start_fuzz(
    directory: &TestDirectory,
    launcher: &str,
    options: &str,
    script: &str,
) -> TestProcess {
    directory.write_file(
        "solver.sh",
        format!("echo $$ >> '{}'\n{script}", directory.get_path("pids").display()),
    );
    let command_line = format!("{launcher} fuzz --seed 1 --fresh --json {options} -- sh solver.sh");
    let mut command = Command::new("sh");
    let process =
        TestProcess::spawn(command.args(["-c", &command_line]).current_dir(directory.get_path("")));
    wait_for_solver_start(directory);
    process
}

#[test]
fn interrupt_preserves_detected_failure() {
    for signal in [Signal::INT, Signal::TERM] {
        let directory = TestDirectory::new();
        let script = format!("sleep 0.1; '{HOLEDOX_PATH}' solve --solver wrong:tail-free");
        let process =
            start_fuzz(&directory, &format!("exec '{HOLEDOX_PATH}'"), "--cases 32", &script);
        wait_until("triage reruns the solver", || read_pids(&directory).len() > 1);
        process.send_signal(signal);
        let report = process.wait_for_output().assert_exit_code(130).parse_json();
        assert_eq!(report["outcome"], "failed");
        directory.run_shell(report["findings"][0]["replay"].as_str().unwrap()).assert_exit_code(1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn run_survives_sighup_under_nohup_and_removal_of_its_binary() {
    let directory = TestDirectory::new();
    let launcher = format!("cp '{HOLEDOX_PATH}' copy && exec nohup ./copy");
    let script = format!("sleep 0.2; '{HOLEDOX_PATH}' solve");
    let process = start_fuzz(&directory, &launcher, "--cases 400 --jobs 1", &script);
    std::fs::remove_file(directory.get_path("copy")).unwrap();
    process.send_signal(Signal::HUP);
    assert_eq!(process.wait_for_output().assert_exit_code(0).parse_json()["cases"], 400);
}

#[cfg(target_os = "linux")]
#[test]
fn time_while_holedox_and_solver_are_stopped_does_not_count() {
    let directory = TestDirectory::new();
    let launcher = format!("exec '{HOLEDOX_PATH}'");
    let script = format!("kill -STOP $$; exec '{HOLEDOX_PATH}' solve");
    let process = start_fuzz(&directory, &launcher, "--cases 1 --time-limit 300ms", &script);
    process.send_signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(1));
    let [solver_pid] = read_pids(&directory)[..] else {
        panic!("the solver started more than once")
    };
    process.send_signal(Signal::CONT);
    rustix::process::kill_process(solver_pid, Signal::CONT).unwrap();
    assert_eq!(process.wait_for_output().assert_exit_code(0).parse_json()["outcome"], "passed");
}

/// Returns a directory with `sample.in` and `solver.sh`, which runs `script` and then answers
/// correctly.
fn create_correct_solver(script: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory
        .write_file("sample.in", SAMPLE_INPUT)
        .write_file("solver.sh", format!("{script}\n'{HOLEDOX_PATH}' solve"));
    directory
}

#[test]
fn file_size_is_limited() {
    // Seeking creates a large sparse file without filling the disk.
    let write_at_offset = |offset_mebibytes| {
        let write_script =
            format!("dd if=/dev/zero of=stray bs=1048576 count=1 seek={offset_mebibytes} || exit");
        create_correct_solver(&write_script)
            .run_holedox("replay sample.in --shrink-time 1ms -- sh solver.sh")
    };
    write_at_offset(255).assert_exit_code(0);
    write_at_offset(256).assert_exit_code(1).assert_output_contains("runtime-error");
}

#[test]
fn stderr_may_exceed_file_size_limit() {
    let script =
        "for part in $(seq 30); do head -c 10000000 /dev/zero >&2 || exit; sleep 0.02; done";
    create_correct_solver(script)
        .run_holedox("replay sample.in --time-limit 1m -- sh solver.sh")
        .assert_exit_code(0);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a C compiler"]
fn memory_shared_between_processes_is_counted_once() {
    let directory = create_correct_solver("");
    directory.write_file("shares.c", include_str!("../programs/shares_memory.c"));
    directory.run_shell("cc shares.c -o shares").assert_exit_code(0);
    for spawn_method in ["vfork", "fork", "system"] {
        directory
            .run_holedox(&format!("replay sample.in --time-limit 1m -- ./shares {spawn_method}"))
            .assert_exit_code(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a C compiler"]
fn output_is_captured_without_memfd_create() {
    let directory = create_correct_solver("");
    directory.write_file("without.c", include_str!("../programs/without_syscall.c"));
    directory
        .run_shell("cc -DDISABLED_SYSCALL=SYS_memfd_create without.c && ./a.out holedox replay sample.in -- sh solver.sh")
        .assert_exit_code(0);
}
