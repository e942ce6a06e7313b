//! Tests of the annotations and the job summary in GitHub Actions.

use crate::support::{CommandOutput, TestDirectory};

/// Prints workflow commands and Markdown, and panics on line 3 if it is given a stone.
const NOISY_SOURCE: &str = r###"fn main() {
    eprintln!("a\n  ::warning::b\n##[error]c\n```\n# d\r::notice::e");
    assert!(!std::io::read_to_string(std::io::stdin()).unwrap().contains("\n1\n"), "100%");
    println!("Case 1: 7\n::add-mask::1");
}"###;

fn run_in_actions(directory: &TestDirectory, arguments: &str) -> CommandOutput {
    let variables = "GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY=$PWD/summary.md";
    directory
        .run_shell(&format!("export {variables}; cd sub && holedox {arguments}"))
        .assert_exit_code(1)
}

/// Returns the lines of stdout and stderr that the runner would take for commands.
fn list_commands(output: &CommandOutput) -> Vec<&str> {
    let lines =
        [&output.stdout, &output.stderr].into_iter().flat_map(|text| text.split(['\n', '\r']));
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn finding_is_the_only_command_and_solver_output_stays_text() {
    let directory = TestDirectory::new();
    directory.write_file("sub/a,b.rs", NOISY_SOURCE).write_file("summary.md", "earlier step\n");
    directory
        .write_file("sub/open.in", "1 2 2 1 2 1 1 0")
        .write_file("sub/stone.in", "2 2 2 1 2 1 1 1 2 2");
    for options in ["", "--verbose", "--json"] {
        let output = run_in_actions(&directory, &format!("replay open.in a,b.rs {options}"));
        let [command] = list_commands(&output)[..] else { panic!("{output:?}") };
        assert!(command.starts_with("::error file=sub/a%2Cb.rs,title=wrong-answer::"), "{command}");
        if options == "--json" {
            assert!(
                output.parse_json()["findings"][0]["stderr"]
                    .as_str()
                    .unwrap()
                    .contains("##[error]")
            );
        }
    }
    let summary = directory.read_file("summary.md");
    assert!(
        summary.starts_with("earlier step\n\n### holedox: wrong-answer\n\n````text\n"),
        "{summary}"
    );
    for expected in ["@ head", "Expected  Case 1:", "Printed   Case 1: 7", "holedox replay"] {
        assert!(summary.contains(expected), "{summary}");
    }

    let output = run_in_actions(&directory, "replay stone.in a,b.rs");
    let [command] = list_commands(&output)[..] else { panic!("{output:?}") };
    assert!(
        command.starts_with("::error file=sub/a%2Cb.rs,line=3,") && command.contains("100%25"),
        "{command}"
    );
    let output = run_in_actions(&directory, "judge a,b.rs --data open.in");
    assert_eq!(list_commands(&output).len(), 1);
}
