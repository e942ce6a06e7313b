//! Tests of `show`.

use crate::support::{SAMPLE_INPUT, TestDirectory, quote_project_path};

#[test]
fn board_is_rendered_with_coordinates_snake_stones_and_route() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", "2 4 3 2 2 2 3 2 4 1 1 2");
    let expected = "\
Case 1: 2x4, a snake of 3, 1 stone
    1  2  3  4
 1 [*] #  .  .
 2  *  @  2  3
Answer: 2 moves, LU

@ head  2-8 body  # stone  [ ] exit  * best route
";
    assert_eq!(directory.run_holedox("show a.in").assert_exit_code(0).stdout, expected);
    directory
        .run_holedox("show a.in --after 1")
        .assert_exit_code(0)
        .assert_output_contains("2 @ 2 3 . After 1 of 2 moves");
    directory
        .run_holedox("show a.in --play")
        .assert_exit_code(0)
        .assert_output_contains("After 0 of 2")
        .assert_output_contains("1 [@] # . . 2 2 3 . . After 2 of 2");
    directory
        .run_holedox("show a.in --after 3")
        .assert_exit_code(2)
        .assert_output_contains("only 2 moves");
}

#[test]
fn case_option_selects_one_case() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", SAMPLE_INPUT);
    directory
        .run_holedox("show a.in --case 2")
        .assert_exit_code(0)
        .assert_output_contains("no way out")
        .assert_stdout_excludes("Case 1");
    directory
        .run_holedox("show a.in --case 3")
        .assert_exit_code(2)
        .assert_output_contains("a.in holds 2 cases");
}

#[test]
fn svg_of_long_route_is_small_and_well_formed() {
    let directory = TestDirectory::new();
    directory
        .run_holedox(&format!(
            "show {} --case 4 --svg a.svg",
            quote_project_path("corpus/curated/hard.in")
        ))
        .assert_exit_code(0);
    let svg = directory.read_file("a.svg");
    assert!(svg.len() < 16_000, "{} bytes", svg.len());
    let document = roxmltree::Document::parse(&svg).unwrap();
    let track = document.descendants().find(|node| node.attribute("id") == Some("track")).unwrap();
    assert_eq!(track.attribute("d").unwrap().matches(['h', 'v']).count(), 7 + 478);
}
