//! Tests of the corpus: old, damaged and newer entries, and failed writes.

use crate::support::{TestDirectory, TestProcess, quote_project_path};

const ENTRY_HASH: &str = "ae29bd24d53e2e15";

/// Returns a directory whose corpus has two entries, one of them named [`ENTRY_HASH`].
fn create_directory_with_corpus() -> TestDirectory {
    let directory = TestDirectory::new();
    for solver in ["wrong:tail-free", "wrong:body-too-long"] {
        directory.run_holedox(&format!("fuzz {solver} --seed 1 --fresh")).assert_exit_code(1);
    }
    directory
}

#[test]
fn entries_of_format_1_are_readable() {
    let directory = TestDirectory::new();
    let corpus = quote_project_path("tests/fixtures/corpus-1");
    assert_eq!(
        directory.run_holedox(&format!("replay {corpus} --json")).assert_exit_code(0).parse_json()
            ["cases"],
        3
    );
    directory
        .run_holedox(&format!("replay {corpus} wrong:key-7"))
        .assert_exit_code(1)
        .assert_output_contains("Cause key-7");
    directory
        .run_holedox(&format!("replay {corpus} wrong:stale-stones"))
        .assert_exit_code(1)
        .assert_output_contains("Cause stale-stones");
}

#[test]
fn invalid_entry_is_reported_and_unmodified_and_other_entries_still_run() {
    let corruptions = [
        ("in", "1 2 2 1 1 1 2 0", "is damaged: content hash"),
        ("in", "1 2 2 1", "is damaged: line 1, case 1"),
        ("ans", "Case 1: 5\n", "is damaged: the .ans file does not contain the correct answers"),
        ("json", "{\"form", "is damaged: the .json file is not valid JSON"),
        ("json", "{\"format\": 2}", "has format 2, but this holedox reads only up to 1"),
    ];
    for (extension, content, message) in corruptions {
        let directory = create_directory_with_corpus();
        directory.write_file(&format!("corpus/{ENTRY_HASH}.{extension}"), content);
        let original_files = directory.read_files("corpus");
        let message = format!("{ENTRY_HASH}.in {message}");
        directory
            .run_holedox("replay corpus")
            .assert_exit_code(2)
            .assert_output_contains(&message)
            .assert_output_contains("in 1 case");
        directory
            .run_holedox("fuzz wrong:body-too-long")
            .assert_exit_code(1)
            .assert_output_contains("in case 1 of corpus");
        directory
            .run_holedox("fuzz astar --cases 9")
            .assert_exit_code(2)
            .assert_output_contains("fix or remove")
            .assert_output_contains(&message);
        let output = directory
            .run_holedox("fuzz wrong:tail-free --seed 1 --fresh --verbose")
            .assert_exit_code(1);
        output.assert_output_contains(&format!("Saved corpus/{ENTRY_HASH}-2.in"));
        directory
            .run_holedox(&format!("replay corpus/{ENTRY_HASH}-2.in wrong:tail-free"))
            .assert_exit_code(1);
        assert!(original_files.iter().all(|file| directory.read_files("corpus").contains(file)));
    }
}

#[test]
fn crlf_line_endings_do_not_invalidate_entries() {
    let directory = create_directory_with_corpus();
    for (name, content) in directory.read_files("corpus") {
        let crlf_content = String::from_utf8(content).unwrap().replace('\n', "\r\n");
        directory.write_file(&format!("corpus/{name}"), crlf_content);
    }
    directory.run_holedox("replay corpus").assert_exit_code(0).assert_output_contains("in 2 cases");
}

#[test]
fn finding_is_printed_and_replayable_when_saving_fails() {
    let directory = TestDirectory::new();
    directory.write_file("file", "");
    let output = directory
        .run_holedox("fuzz wrong:tail-free --seed 1 --fresh --corpus file/corpus")
        .assert_exit_code(1);
    directory.run_shell(output.get_replay_command()).assert_exit_code(1);
    output
        .assert_output_contains("in g1-")
        .assert_output_contains("the finding is not saved")
        .assert_output_contains("Input 1 3 2");
}

#[cfg(unix)]
#[test]
fn full_disk_leaves_no_partial_entry() {
    let directory = TestDirectory::new();
    let output = directory
        .run_shell("trap '' XFSZ; ulimit -f 1; holedox fuzz wrong:case-counter-8bit --seed 1")
        .assert_exit_code(1)
        .assert_output_contains("the finding is not saved");
    assert_eq!(directory.read_files(""), []);
    directory
        .run_shell(output.get_replay_command())
        .assert_exit_code(1)
        .assert_output_contains("needs all 256 cases");
}

#[cfg(unix)]
#[test]
fn fifo_in_corpus_is_never_opened() {
    let directory = create_directory_with_corpus();
    directory
        .run_shell("mkfifo corpus/pipe.in && holedox fuzz astar --cases 9")
        .assert_exit_code(0);
    let script = format!(
        "rm corpus/{ENTRY_HASH}.ans && mkfifo corpus/{ENTRY_HASH}.ans && holedox replay corpus"
    );
    directory
        .run_shell(&script)
        .assert_exit_code(2)
        .assert_output_contains("is not a regular file");
}

#[test]
fn concurrent_processes_can_write_to_one_corpus() {
    let directory = TestDirectory::new();
    let arguments = "fuzz wrong:key-cell --seed 1 --cases 200 --fresh --keep-going";
    let processes = [(); 4].map(|()| TestProcess::spawn(&mut directory.create_command(arguments)));
    for process in processes {
        process.wait_for_output().assert_exit_code(1);
    }
    let entry_count =
        directory.run_holedox("replay corpus --json").assert_exit_code(0).parse_json()["cases"]
            .as_u64()
            .unwrap();
    // An entry consists of an .in, an .ans and a .json file.
    assert_eq!(directory.read_files("corpus").len() as u64, 3 * entry_count);
}
