//! Tests of `export`. `scripts/check-packages` checks the packages with the judges' own tools.

use crate::support::{
    SAMPLE_INPUT, STANDARD_FILE_COUNT, TestDirectory, create_zip, quote_project_path,
};
#[cfg(unix)]
use crate::support::{apply_replacements, create_rust_source};

#[test]
fn plain_export_is_strictly_valid_with_correct_answers_and_preserves_other_files() {
    let directory = TestDirectory::new();
    directory.write_file("data/1.in", "old").write_file("data/notes", "mine");
    directory
        .run_holedox("export --format plain -o data --seed 1 --force")
        .assert_exit_code(0)
        .assert_output_contains("rejects tail-free")
        .assert_output_contains("They reject all")
        .assert_output_contains("These files hold no limits");
    assert_eq!(directory.read_file("data/notes"), "mine");
    assert_eq!(directory.read_files("").len(), 2 * STANDARD_FILE_COUNT + 1);
    directory.run_holedox("validate --strict data").assert_exit_code(0);
    for number in 1..=STANDARD_FILE_COUNT {
        let output = directory.run_holedox(&format!("solve data/{number}.in --solver bfs"));
        assert_eq!(output.stdout, directory.read_file(&format!("data/{number}.out")));
    }
}

#[test]
fn exit_free_export_has_no_snake_on_exit() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("export --format icpc -o holedox --seed 2 --exit-free")
        .assert_exit_code(0)
        .assert_output_contains("known mistakes that can occur with the exit free");
    for (name, content) in
        directory.read_files("holedox").iter().filter(|(name, _)| name.ends_with(".in"))
    {
        let cases = holedox::read_cases(&content[..]).unwrap();
        assert!(!cases.is_empty(), "{name}");
        assert!(cases.iter().all(|case| !case.snake().contains(&holedox::Cell::EXIT)), "{name}");
    }
    let validator = directory.read_file("holedox/input_validators/validate.cpp");
    assert!(validator.contains("EXIT_FREE = true"));
    let statement = directory.read_file("holedox/statement/problem.en.tex");
    assert!(statement.contains("No part of the snake starts on the exit."));
}

#[test]
fn same_seed_gives_identical_archive_with_config_at_root() {
    let directory = TestDirectory::new();
    directory.run_holedox("export --format kattis -o a.zip --seed 3").assert_exit_code(0);
    directory.run_holedox("export --format kattis -o b.zip --seed 3").assert_exit_code(0);
    let files = directory.read_files("");
    assert_eq!(files[0].1, files[1].1);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&files[0].1)).unwrap();
    assert_eq!(
        archive.by_name("problem.yaml").unwrap().last_modified(),
        Some(zip::DateTime::DEFAULT)
    );
    let statement = std::io::read_to_string(archive.by_name("problem.txt").unwrap()).unwrap();
    assert!(
        statement.contains("(1 <= n, m <= 20, 2 <= L <= 8)") && statement.contains(SAMPLE_INPUT)
    );
    assert!(!statement.contains(['\\', '{', '$', '@']), "{statement}");
    assert!(archive.by_name("submissions/time_limit_exceeded/too_slow.cpp").is_ok());
}

#[test]
fn icpc_archive_has_one_root_directory_and_valid_time_limit() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("export --format icpc -o My-Snake.zip")
        .assert_exit_code(2)
        .assert_output_contains("only a-z and 0-9");
    let arguments =
        "--format icpc -o snake.zip --seed 1 --time-limit 2500ms --solution wrong:tail-free";
    let output = directory.run_holedox(&format!("export {arguments}")).assert_exit_code(1);
    directory.run_shell(output.get_replay_command()).assert_exit_code(1);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(directory.get_path("snake.zip")).unwrap())
            .unwrap();
    assert!(archive.file_names().all(|name| name.unwrap().starts_with("snake/")));
    let config = std::io::read_to_string(archive.by_name("snake/problem.yaml").unwrap()).unwrap();
    assert!(config.contains("time_limit: 2.5\n  time_resolution: 2.5\n"), "{config}");
}

#[test]
fn added_files_are_normalized_and_count_towards_hydro_total_time() {
    let directory = TestDirectory::new();
    directory
        .write_file("mine.txt", "1 5 2\r\n1 4\r\n1 5\r\n0")
        .write_file("again.in", SAMPLE_INPUT);
    let add_options = format!(
        "--add mine.txt --add again.in --add {}",
        quote_project_path("tests/fixtures/corpus-1")
    );
    directory
        .run_holedox(&format!("export --format hydro -o data --seed 1 {add_options}"))
        .assert_exit_code(0)
        .assert_output_contains("Wrote 28 files")
        .assert_output_contains("Skipped 1 added file")
        .assert_output_contains("Each file gets 1071 ms and 512 MiB");
    assert_eq!(directory.read_file("data/26.in"), "1 5 2\n1 4\n1 5\n0\n\n0 0 0\n");
    assert_eq!(directory.read_file("data/26.out"), "Case 1: 3\n");
    assert_eq!(directory.read_file("data/config.yaml"), "time: 1071ms\nmemory: 512m\n");

    let original_files = directory.read_files("");
    directory
        .run_holedox("export --format plain -o data --force --add data")
        .assert_exit_code(2)
        .assert_output_contains("this command reads");
    assert_eq!(directory.read_files(""), original_files);
}

#[test]
fn luogu_config_lists_limits_for_each_input() {
    let directory = TestDirectory::new();
    directory
        .run_holedox("export --format luogu -o data --seed 1 --time-limit 2s --memory-limit 128")
        .assert_exit_code(0);
    let format_entry = |number| format!("{number}.in:\n  timeLimit: 2000\n  memoryLimit: 131072\n");
    assert_eq!(
        directory.read_file("data/config.yml"),
        (1..=STANDARD_FILE_COUNT).map(format_entry).collect::<String>()
    );
    assert_eq!(directory.read_files("data").len(), 2 * STANDARD_FILE_COUNT + 1);
}

#[cfg(unix)]
#[test]
fn solutions_are_judged_under_package_limits() {
    let directory = TestDirectory::new();
    // 70 MiB exceed the default memory limit, but not Hydro's.
    let allocation = [("run_before_cases(mode);", "leak_memory(70);")];
    directory
        .write_file("large.rs", apply_replacements(&create_rust_source("correct"), &allocation));
    directory
        .run_holedox("export --format hydro -o data --seed 1 --solution large.rs")
        .assert_exit_code(0)
        .assert_output_contains("of 1.2 s")
        .assert_output_contains("of 512 MiB");
    assert_eq!(directory.read_file("data/config.yaml"), "time: 1200ms\nmemory: 512m\n");
}

#[test]
fn invalid_added_file_aborts_export() {
    let directory = TestDirectory::new();
    directory
        .write_file("a.in", SAMPLE_INPUT)
        .write_file("a.ans", "Case 1: 3")
        .write_file("b.in", "1 2 2 1 1 1 2 0");
    for (arguments, message) in [
        ("a.in", "a.ans: case 1: the file says 3"),
        ("b.in --exit-free", "b.in: case 1: the snake starts on the exit"),
        ("a.ans", "a file of answers"),
    ] {
        directory
            .run_holedox(&format!("export --format plain -o data --add {arguments}"))
            .assert_exit_code(2)
            .assert_output_contains(message);
    }
    assert!(!directory.get_path("data").exists());
}

#[test]
fn existing_output_is_not_overwritten_without_force() {
    let directory = TestDirectory::new();
    directory.write_file("data/1.in", "mine").write_file("a.zip", "mine");
    directory
        .run_holedox("export --format plain -o data")
        .assert_exit_code(2)
        .assert_output_contains("--force");
    directory
        .run_holedox("export --format plain -o a.zip")
        .assert_exit_code(2)
        .assert_output_contains("--force");
    directory
        .run_holedox("export --format kattis -o My-Problem")
        .assert_exit_code(2)
        .assert_output_contains("only a-z and 0-9");
    assert_eq!(directory.read_file("data/1.in"), "mine");
}

#[cfg(unix)]
#[test]
fn full_disk_leaves_no_partial_package() {
    let directory = TestDirectory::new();
    directory
        .run_shell("trap '' XFSZ; ulimit -f 4; holedox export --format plain -o new/data --seed 1")
        .assert_exit_code(2)
        .assert_output_contains("cannot write new/data");
    assert_eq!(std::fs::read_dir(directory.get_path("")).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn solutions_get_one_verdict_per_file() {
    let directory = TestDirectory::new();
    directory.write_file("correct.rs", create_rust_source("correct"));
    let arguments =
        "export --format plain -o data --seed 1 --solution correct.rs --solution wrong:key-7";
    let output = directory.run_holedox(arguments).assert_exit_code(1).assert_output_contains("MiB");
    let (correct_section, incorrect_section) = output.stdout.split_once("wrong:key-7\n").unwrap();
    assert_eq!(correct_section.matches(" accepted ").count(), STANDARD_FILE_COUNT);
    assert!(
        incorrect_section.contains(" accepted ") && incorrect_section.contains(" wrong-answer ")
    );
}

#[test]
fn forced_export_keeps_other_archive_members() {
    let directory = TestDirectory::new();
    directory.write_file("data.zip", create_zip(&[("1.in", b"old"), ("docs/notes.txt", b"mine")]));
    directory.run_holedox("export --format plain -o data.zip --seed 1 --force").assert_exit_code(0);
    let file = std::fs::File::open(directory.get_path("data.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    assert_eq!(archive.len(), 2 * STANDARD_FILE_COUNT + 1);
    for (name, expected) in [("docs/notes.txt", "mine"), ("1.in", SAMPLE_INPUT)] {
        assert_eq!(std::io::read_to_string(archive.by_name(name).unwrap()).unwrap(), expected);
    }
}

#[test]
fn forced_export_refuses_old_answer_file_that_would_contradict_a_new_input() {
    for old_name in ["3.ans", "3.bak", "backup/3.out"] {
        let directory = TestDirectory::new();
        let old_files = [("3.in", SAMPLE_INPUT.as_bytes()), (old_name, b"Case 1: 9\nCase 2: -1\n")];
        directory.write_file("data.zip", create_zip(&old_files));
        for (name, content) in old_files {
            directory.write_file(&format!("data/{name}"), content);
        }
        let original_files = directory.read_files("");
        for output in ["data", "data.zip"] {
            directory
                .run_holedox(&format!("export --format plain -o {output} --seed 1 --force"))
                .assert_exit_code(2)
                .assert_output_contains(&format!("first: {output}/{old_name}"));
            assert_eq!(directory.read_files(""), original_files);
        }
    }
}
