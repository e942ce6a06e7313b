//! Tests of `judge --baseline`. The benchmark measures how reliable the ratio is.

use super::create_directory_with_data;

#[test]
fn outcome_follows_the_threshold_in_text_json_and_junit() {
    let directory = create_directory_with_data();
    // No measured ratio comes near either threshold, so load cannot change the outcome.
    for (threshold, exit_code, outcome) in [("1e9", 0, "passed"), ("1e-9", 1, "failed")] {
        let command =
            format!("judge bfs --baseline wrong:tail-free --data data --max-slowdown {threshold}");
        directory
            .run_holedox(&command)
            .assert_exit_code(exit_code)
            .assert_output_contains("times the CPU time of wrong:tail-free")
            .assert_output_contains("on the 1 file that both pass");
        let output = directory.run_holedox(&format!("{command} --json --junit junit.xml"));
        let comparison = &output.assert_exit_code(exit_code).parse_json()["baseline"];
        assert_eq!(comparison["outcome"], outcome);
        assert!(comparison["time_ratio"].as_f64().unwrap() > 0.0);

        let xml = directory.read_file("junit.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        let root = document.root_element();
        assert_eq!(root.attribute("tests"), Some("2"));
        assert_eq!(root.attribute("failures"), Some(exit_code.to_string().as_str()));
        assert_eq!(root.attribute("skipped"), None, "the schema of Jenkins forbids it");
    }
}

#[test]
fn baseline_that_does_not_compile_is_undecided() {
    let directory = create_directory_with_data();
    directory
        .write_file("old.rs", "fn")
        .run_holedox("judge bfs --baseline old.rs --data data")
        .assert_exit_code(2)
        .assert_output_contains("Not compared with old.rs: old.rs does not compile");
    directory
        .run_holedox("judge bfs astar --baseline bfs")
        .assert_exit_code(2)
        .assert_output_contains("--baseline needs one solver");
}
