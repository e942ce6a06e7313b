//! Tests of Cargo projects as solvers.

use crate::support::{TestDirectory, quote_project_path};

const CORRECT_TEST: &str = "!snake.contains(&head)";
const TAIL_FREE_TEST: &str = "!snake[..snake.len() - 1].contains(&head)";

/// Returns a directory with the example crate in `snake`.
fn create_project() -> TestDirectory {
    let directory = TestDirectory::new();
    let example = quote_project_path("examples/snake");
    directory
        .run_shell(&format!("mkdir snake && cp -R {example}/Cargo.* {example}/src snake"))
        .assert_exit_code(0);
    directory
}

fn edit_search(directory: &TestDirectory, old_text: &str, new_text: &str) {
    let source = directory.read_file("snake/src/search.rs");
    assert!(source.contains(old_text));
    directory.write_file("snake/src/search.rs", source.replace(old_text, new_text));
}

#[test]
fn crate_is_built_incrementally_and_its_panic_is_located() {
    let directory = create_project();
    let manifest = directory.read_file("snake/Cargo.toml");
    directory
        .write_file("snake/Cargo.toml", manifest + "[dependencies]\nhelper.path = \"../helper\"\n");
    directory.write_file("helper/Cargo.toml", "[package]\nname = \"helper\"\nedition = \"2024\"\n");
    directory
        .write_file("helper/src/lib.rs", "\npub fn check(length: usize) { assert!(length < 8); }");
    let get_build_time =
        || directory.get_path("snake/target/release/snake").metadata().unwrap().modified().unwrap();

    directory.run_shell("cd snake && holedox fuzz . --fresh --cases 100").assert_exit_code(0);
    let build_time = get_build_time();
    directory.run_holedox("judge snake --data standard:sample").assert_exit_code(0);
    directory.run_holedox("replay standard:sample snake/Cargo.toml").assert_exit_code(0);
    assert_eq!(get_build_time(), build_time);

    edit_search(
        &directory,
        "let mut expanded",
        "helper::check(case.snake.len()); let mut expanded",
    );
    let finding = directory.run_holedox("replay standard:vast snake --json").get_only_finding();
    assert_eq!(finding["location"], serde_json::json!({"file": "helper/src/lib.rs", "line": 2}));
    edit_search(&directory, "distances[case.snake[0]]?", "distances[case.snake[8]]?");
    directory
        .run_holedox("replay standard:sample snake")
        .assert_exit_code(1)
        .assert_output_contains("snake/src/search.rs:13: index 8 is outside")
        .assert_output_contains("13 | let start_distance");
}

#[test]
fn several_binaries_need_bin_which_the_replay_command_keeps() {
    let directory = create_project();
    directory.write_file("snake/src/bin/silent.rs", "fn main() {}");
    directory
        .run_holedox("replay standard:sample snake")
        .assert_exit_code(2)
        .assert_output_contains("with --bin; its binaries are silent, snake");
    directory.run_holedox("replay standard:sample snake --bin snake").assert_exit_code(0);
    let output =
        directory.run_holedox("replay standard:sample snake --bin silent").assert_exit_code(1);
    directory.run_shell(output.get_replay_command()).assert_exit_code(1);
}

#[test]
fn resource_error_that_the_source_quotes_is_a_compile_error() {
    let directory = create_project();
    directory
        .write_file("snake/src/main.rs", "compile_error!(\"Too many open files\");\nfn main() {}")
        .run_holedox("judge snake --data standard:sample")
        .assert_exit_code(1)
        .assert_output_contains("compile-error");
}

#[test]
fn checkouts_that_share_a_target_directory_are_built_apart() {
    let directory = create_project();
    directory.run_shell("cp -R snake correct").assert_exit_code(0);
    edit_search(&directory, CORRECT_TEST, TAIL_FREE_TEST);
    for (name, exit_code) in [("snake", 1), ("correct", 0)] {
        let command =
            format!("CARGO_TARGET_DIR=$PWD/shared holedox judge {name} --data standard:tiny");
        directory.run_shell(&command).assert_exit_code(exit_code);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn crate_with_a_library_is_graded_in_a_class() {
    let directory = create_project();
    directory
        .write_file("snake/build.rs", "fn main() {}")
        .write_file("snake/examples/a.rs", "fn main() {}");
    directory
        .run_shell("mkdir class && mv snake class/ann && cp -R class/ann class/ben")
        .assert_exit_code(0);
    let notes_path = directory.write_file("notes", "mine").get_path("notes");
    directory.write_file(
        "class/ben/build.rs",
        format!("fn main() {{ _ = std::fs::remove_file({notes_path:?});
            std::os::unix::fs::symlink({notes_path:?}, std::env::temp_dir().join(\"solver\")).unwrap(); }}"),
    );
    directory
        .run_holedox("judge class --data standard:sample")
        .assert_exit_code(0)
        .assert_output_contains("2 of 2 solvers accepted");
    assert_eq!(directory.read_file("notes"), "mine");
}

#[test]
#[ignore = "needs git"]
fn bisection_skips_a_commit_that_does_not_compile() {
    let directory = create_project();
    directory.write_file("snake/.gitignore", "target").write_file("case.in", "1 3 2 1 3 1 2 0");
    let run_git =
        |script: &str| directory.run_shell(&format!("cd snake && {script}")).assert_exit_code(0);
    run_git(
        "git init -q && git config user.name test && git config user.email test@example.invalid",
    );
    let edits = [
        ("good", "const EXIT", "const EXIT"),
        ("comment", "//! Searches", "//!  Searches"),
        ("broken", "const EXIT", "cnst EXIT"),
        ("repaired", "cnst EXIT", "const EXIT"),
        ("bug", CORRECT_TEST, TAIL_FREE_TEST),
        ("later", "//!  Searches", "//! Searches"),
    ];
    for (message, old_text, new_text) in edits {
        edit_search(&directory, old_text, new_text);
        run_git(&format!("git add -A && git commit -qm {message}"));
    }
    let output = run_git(
        "git bisect start HEAD HEAD~5 && git bisect run holedox replay ../case.in . --bisect && git bisect log",
    );
    let get_subject = |label| {
        Some(output.stdout.lines().find(|line| line.starts_with(label))?.rsplit_once(' ')?.1)
    };
    assert_eq!(get_subject("# skip:"), Some("broken"), "{}", output.stdout);
    assert_eq!(get_subject("# first"), Some("bug"), "{}", output.stdout);
}

#[test]
fn only_an_undecided_replay_exits_with_125_under_bisect() {
    let directory = TestDirectory::new();
    directory.write_file("broken.rs", "fn");
    for (solver, exit_code) in
        [("broken.rs", 125), ("missing.rs", 125), ("wrong:tail-free", 1), ("bfs", 0)]
    {
        directory
            .run_holedox(&format!("replay standard:tiny {solver} --bisect"))
            .assert_exit_code(exit_code);
    }
}
