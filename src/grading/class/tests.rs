//! Tests of layouts and their detection, on classes in memory.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::LAYOUTS;
use super::detection::detect_layout;
use super::listing::{Content, ListedEntry};
use super::roster::{Roster, Upload};
use super::source_info::SourceInfo;

const ROOT: &str = "class";
const UUID: &str = "0f8fad5b-d9cb-469f-a165-70867728950e";

/// Returns the listing of a class with a file at each of `paths`. A source has a `main` unless its
/// name contains `helper`, and it includes `part-1.h`.
fn create_entries(paths: &[impl AsRef<str>]) -> Vec<ListedEntry> {
    let files = paths.iter().map(|path| Path::new(ROOT).join(path.as_ref())).unique().collect_vec();
    let directories = files.iter().flat_map(|path| path.ancestors().skip(1));
    let directories: HashSet<_> = directories.filter(|path| path.iter().count() > 1).collect();
    let create_entry = |path: &Path| {
        let is_helper = path.to_string_lossy().contains("helper");
        let text = if is_helper { "int run();" } else { "#include \"part-1.h\"\nint main() {}" };
        let content = if directories.contains(path) {
            Content::Directory
        } else if SourceInfo::is_build_input(path) {
            Content::Source(SourceInfo::new(path, text.into()))
        } else {
            Content::Other
        };
        ListedEntry { path: path.into(), content }
    };
    let paths = files.iter().map(AsRef::as_ref).chain(directories.iter().copied());
    paths.sorted().dedup().map(create_entry).collect()
}

/// Returns the detected layout of the class with `paths`, and each student's name, ID and files.
fn describe_class(paths: &[&str]) -> Result<String, String> {
    let entries = create_entries(paths);
    let uploads = Upload::group_entries(Path::new(ROOT), &entries.iter().collect_vec());
    let layout = detect_layout(&uploads).map_err(|error| error.to_string())?;
    let mut students = Roster::new(&uploads, layout).students.into_iter().map(|student| {
        let files = student.files.iter().map(|(path, _)| path.display()).join(" ");
        format!("{} [{}] {files}", student.identity.name, student.identity.id.unwrap_or_default())
    });
    Ok(format!("{}: {}", layout.name, students.join(", ")))
}

#[test]
fn names_that_only_resemble_canvas_are_plain() {
    for paths in [
        &["poj_1324_20240001_snake.zip/main.c", "poj_1324_20240002_snake.zip/main.c"][..],
        &["hw_3_20231001_sol.cpp", "hw_3_20231002_helper.cpp", "hw_3_20231003_helper.cpp"],
        &["hw_3_1_a.c", "hw_3_2_a.c", "hw_4_3_a.c"],
        &["hw_1001_1_a.c", "hw_1002_1_a.c"],
        &["ann_2023_1_a.c", "ben_2023_2_b.c"],
        &["ann_1_1_a.c", "ben_2_2_a.c", "cy.c"],
    ] {
        let description = describe_class(paths).unwrap();
        assert!(description.starts_with("plain: "), "{description}");
        assert_eq!(description.matches("[]").count(), paths.len(), "{description}");
    }
}

#[test]
fn class_with_two_readings_is_refused() {
    for paths in [
        &["hw_3_1_a.c", "hw_3_2_b.c", "poj_1324_3_c.c"][..],
        &["Ann_1_assignsubmission_file_a.c", "Ann_1_assignsubmission_file_helper.c", "late.c"],
    ] {
        assert!(describe_class(paths).unwrap_err().contains("--layout plain"), "{paths:?}");
    }
}

#[test]
fn each_site_gives_names_ids_and_original_file_names() {
    let uuid_name = format!("lee_11_504_helper-{UUID}.c");
    let classes: [(&[&str], &str); 4] = [
        (
            &[
                ".Ann_1_assignsubmission_file_/a.c",
                "Default group_assignsubmission_file_a.c",
                "Default group_assignsubmission_file_helper.c",
            ],
            "moodle: .Ann [1] a.c, Default group [] a.c helper.c",
        ),
        (
            &[
                "lee_11_501_a-2.c",
                "lee_11_502_part-1.h",
                "lee_11_503_poj-1324.h",
                &uuid_name,
                "wu_12_505_a.pdf",
            ],
            "canvas: lee [11] a.c part-1.h poj-1324.h helper.c, wu [12] a.pdf",
        ),
        (
            &["LATE_anon_aB3xZ_1_a.c", "LATE_anon_aB3xZ_2_b.c", "anon_77777_3_a.c"],
            "canvas: anon_aB3xZ [aB3xZ] a.c b.c, anon_77777 [77777] a.c",
        ),
        (
            &[
                "HW_3_ann_lee_attempt_2026-01-02-03-04-05_a.c",
                "HW_3_ben_attempt_2026-01-02-03-04-06.txt",
            ],
            "blackboard: ann_lee [ann_lee] 2026-01-02-03-04-05/a.c, ben [ben] 2026-01-02-03-04-06.txt",
        ),
    ];
    for (paths, expected) in classes {
        assert_eq!(describe_class(paths).unwrap(), expected);
    }
}

#[test]
fn attribute_files_of_macos_do_not_rule_out_a_site() {
    let description = describe_class(&["._lee_11_1_a.pdf", "lee_11_1_a.pdf", "wu_12_2_a.c"]);
    assert_eq!(description.unwrap(), "canvas: lee [11] a.pdf, wu [12] a.c");
}

/// Returns paths with the prefixes of every site, from few parts so that they often collide.
fn generate_path() -> impl Strategy<Value = String> {
    let students = select(&["ann", "ann_lee", ".b", "anon", "hw_3"][..]);
    let prefixes = select(
        &[
            "/",
            "_",
            "_1_assignsubmission_file_",
            "_1_assignsubmission_file_/",
            "_1_assignsubmission_comments_/",
            "_assignsubmission_file/",
            "_1_5_",
            "_1_6_",
            "_LATE_2_7_",
            "_u_attempt_2026-01-02-03-04-05_",
        ][..],
    );
    let files = select(
        &["a.c", "a-1.c", "a-2.c", "helper.c", "part-1.h", "a.pdf", "a.zip/a.c", "src/a.c"][..],
    );
    (students, prefixes, files).prop_map(|(student, prefix, file)| [student, prefix, file].concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1324),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_file_has_one_owner_and_its_own_path(paths in prop::collection::vec(generate_path(), 1..25)) {
        let entries = create_entries(&paths);
        let uploads = Upload::group_entries(Path::new(ROOT), &entries.iter().collect_vec());
        let files = entries.iter().filter(|entry| !matches!(entry.content, Content::Directory));
        let expected_paths = files.map(|entry| entry.path.as_path()).sorted().collect_vec();
        for layout in LAYOUTS {
            let Roster { students, unused_paths } = Roster::new(&uploads, layout);
            let owned_files = students.iter().flat_map(|student| &student.files);
            let actual_paths = owned_files.map(|(_, entry)| entry.path.as_path()).chain(unused_paths);
            prop_assert_eq!(&actual_paths.sorted().collect_vec(), &expected_paths);
            prop_assert!(students.iter().map(|student| &student.identity).all_unique());
            for student in &students {
                prop_assert!(student.files.iter().map(|(path, _)| path).all_unique());
            }
        }
    }
}
