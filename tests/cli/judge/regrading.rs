//! Tests that grading again discards no edit of a teacher.

use super::create_directory_with_data;

const COMMAND: &str = "judge class --data data --csv grades.csv --feedback notes";

#[test]
fn edited_output_needs_force() {
    let directory = create_directory_with_data();
    directory.write_file("class/ann/a.pdf", "").write_file("class/ben/a.pdf", "");
    directory.run_holedox(COMMAND).assert_exit_code(1);
    for path in ["grades.csv", "notes/ann.txt"] {
        let original_text = directory.read_file(path);
        directory.write_file(path, original_text.replace("missing", "accepted"));
        let edited_files = directory.read_files("");
        directory
            .run_holedox(COMMAND)
            .assert_exit_code(2)
            .assert_output_contains(&format!("{path}: the file has changed"))
            .assert_output_contains("--force");
        assert_eq!(directory.read_files(""), edited_files);
        directory.run_holedox(&format!("{COMMAND} --force")).assert_exit_code(1);
        assert_eq!(directory.read_file(path), original_text);
    }
    directory
        .write_file("mine.csv", "name,grade\n")
        .run_holedox("judge class --data data --csv mine.csv --force")
        .assert_exit_code(2)
        .assert_output_contains("not a CSV table");
}

#[test]
fn feedback_of_a_removed_row_is_removed_unless_it_was_edited() {
    let directory = create_directory_with_data();
    for name in ["ann", "ben", "cy", "dee"] {
        directory.write_file(&format!("class/{name}/a.pdf"), "");
    }
    directory.run_holedox(COMMAND).assert_exit_code(1);
    directory.write_file("notes/cy.txt", "See me").write_file("notes/todo.txt", "mine");
    directory
        .run_shell(&format!("rm -r class/cy class/dee; holedox {COMMAND}"))
        .assert_exit_code(1)
        .assert_output_contains("Kept notes/cy.txt")
        .assert_output_contains("Removed notes/dee.txt");
    directory.run_shell("ls notes").assert_output_contains("ann.txt ben.txt cy.txt todo.txt");
}

#[test]
fn feedback_says_that_its_board_was_shrunk() {
    let directory = create_directory_with_data();
    directory.run_holedox("judge wrong:tail-free --data data --feedback notes").assert_exit_code(1);
    assert!(directory.read_file("notes/wrong-tail-free.txt").contains("it was shrunk"));
}
