//! Tests of who the students of a class are, and of the grade book.

use super::create_directory_with_data;
use crate::support::{TestDirectory, create_rust_source, create_zip};

/// Returns the grade book of `class`, without its header.
fn get_gradebook(directory: &TestDirectory, class: &str) -> Vec<String> {
    let output = directory.run_holedox(&format!("judge {class} --data data --gradebook -"));
    assert!(output.stdout.starts_with("student,id,verdict,score,cause\n"), "{output:?}");
    output.stdout.lines().skip(1).map(String::from).collect()
}

/// Returns an archive with an empty file for each of `names`, which need not be UTF-8 or distinct.
fn create_zip_with_raw_names(names: &[&[u8]]) -> Vec<u8> {
    let placeholders: Vec<_> = names
        .iter()
        .zip('A'..)
        .map(|(name, letter)| letter.to_string().repeat(name.len()))
        .collect();
    let mut bytes =
        create_zip(&placeholders.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>());
    for (placeholder, name) in placeholders.iter().zip(names) {
        while let Some(offset) =
            bytes.windows(name.len()).position(|window| window == placeholder.as_bytes())
        {
            bytes[offset..][..name.len()].copy_from_slice(name);
        }
    }
    bytes
}

#[test]
fn gradebook_has_each_student_once_with_the_best_program() {
    let directory = create_directory_with_data();
    let [correct, incorrect] = ["correct", "tail-free"].map(create_rust_source);
    directory.write_file("class/Ann_11_assignsubmission_file_/a.rs", &incorrect);
    directory.write_file("class/Ann_11_assignsubmission_file_/b.rs", &correct);
    directory.write_file("class/.Ben_12_assignsubmission_file_/a.rs", &incorrect);
    directory.write_file("class/=Cy_013_assignsubmission_file_/a.pdf", "");
    assert_eq!(
        get_gradebook(&directory, "class"),
        [
            ".Ben,12,wrong-answer,50,tail-free",
            "./=Cy,./013,missing,0,no program was found among: a.pdf",
            "Ann,11,accepted,100,"
        ]
    );

    let output = directory
        .run_holedox("judge class")
        .assert_output_contains("class: 3 students, in the layout moodle.")
        .assert_output_contains(
            "3 students by cause: 1 accepted 1 missing 1 tail-free: The head may",
        );
    assert!(output.stdout.lines().all(|line| line.chars().count() <= 100), "{}", output.stdout);
}

#[test]
fn ambiguous_class_is_refused_until_layout_is_given() {
    let directory = create_directory_with_data();
    for name in ["hw_3_1_a.rs", "hw_3_2_b.rs", "poj_1324_3_c.rs"] {
        directory.write_file(&format!("class/{name}"), "fn main() {}");
    }
    directory
        .run_holedox("judge class")
        .assert_exit_code(2)
        .assert_output_contains("--layout canvas");
    assert_eq!(get_gradebook(&directory, "class --layout plain").len(), 3);
    assert_eq!(get_gradebook(&directory, "class --layout canvas").len(), 2);
}

#[test]
fn legacy_names_are_decoded_by_encoding_or_refused() {
    let directory = create_directory_with_data();
    // In Big5, the second byte of the first character is that of a backslash.
    let names: [&[u8]; 2] = [b"\xb3\x5c\xa4\x40/a.pdf", b"\xb3\x5c\xa4\x47/a.pdf"];
    directory.write_file("class.zip", create_zip_with_raw_names(&names));
    directory
        .run_holedox("judge class.zip")
        .assert_exit_code(2)
        .assert_output_contains("--encoding");
    let mut classes = vec!["class.zip"];
    if cfg!(target_os = "linux") {
        directory
            .run_shell(r"mkdir -p class/$'\xb3\x5c\xa4\x40' class/$'\xb3\x5c\xa4\x47'")
            .assert_exit_code(0);
        classes.push("class");
    }
    for class in classes {
        let rows = get_gradebook(&directory, &format!("{class} --encoding big5"));
        assert!(rows[0].starts_with("許一,") && rows[1].starts_with("許二,"), "{rows:?}");
    }
}

#[test]
fn archive_members_of_one_name_are_all_graded() {
    let directory = create_directory_with_data();
    directory.write_file(
        "class.zip",
        create_zip_with_raw_names(&[b"first.rs", b"first.rs", b"other.rs"]),
    );
    directory
        .run_holedox("judge class.zip --data data")
        .assert_output_contains("class.zip/first~2.rs is so named")
        .assert_output_contains("3 compile-error");
}

#[test]
fn link_to_a_classmates_or_the_teachers_source_is_not_followed() {
    let directory = create_directory_with_data();
    let source = create_rust_source("correct");
    directory.write_file("solution.rs", &source).write_file("class/ben/a.pdf", "");
    directory
        .run_shell("mkdir class/ann && ln -s ../../solution.rs class/ann/a.rs")
        .assert_exit_code(0);
    directory.write_file(
        "class.zip",
        create_zip(&[("ann/a.rs", b"-> ../ben/a.rs"), ("ben/a.rs", source.as_bytes())]),
    );
    for class in ["class", "class.zip"] {
        let row = &get_gradebook(&directory, class)[0];
        assert!(row.starts_with("ann,,missing") && row.contains("the link leads out"), "{row}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn eclipse_project_and_blackboard_attempt_are_accepted() {
    let directory = create_directory_with_data();
    let source = include_str!("../../../examples/Right.java");
    let project = [
        ("hw/src/module-info.java", &b"module hw {}"[..]),
        ("hw/src/a/Right.java", &format!("package a;{source}").into_bytes()),
    ];
    let prefix = "class/HW 3_ann_attempt_2026-01-02-03-04-05";
    directory
        .write_file(&format!("{prefix}_hw.zip"), create_zip(&project))
        .write_file(&format!("{prefix}.txt"), "");
    directory.write_file("class/HW 3_ben_attempt_2026-01-02-03-04-05.txt", "");
    let rows = get_gradebook(&directory, "class");
    assert_eq!(rows[0], "ann,ann,accepted,100,");
    assert!(rows[1].starts_with("ben,ben,missing,0,") && rows.len() == 2, "{rows:?}");
}
