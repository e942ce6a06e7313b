//! Runs the commands in the README and the docs as they are written.

use std::fs;
use std::path::Path;

use crate::support::{TestDirectory, quote_project_path};

/// Returns the lines of the `sh` blocks in `markdown`, except those that `.ci/run` runs itself.
fn extract_commands(markdown: &str) -> Vec<&str> {
    const CI_PREFIXES: [&str; 3] = ["cargo ", "scripts/", ".ci/"];
    let mut commands = Vec::new();
    for text_after_fence in markdown.split("```sh\n").skip(1) {
        let block = text_after_fence.split("```").next().unwrap();
        for line in block.lines() {
            if !CI_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) {
                commands.push(line);
            }
        }
    }
    commands
}

#[test]
#[ignore = "needs a C++ compiler, a JDK, python3 and GNU parallel"]
fn every_documented_command_exits_with_its_documented_code() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "md" {
            pages.push(path);
        }
    }

    let mut command_count = 0;
    for page in pages {
        let directory = TestDirectory::new();
        let copy_script = format!(
            "cp -R {} . && mkdir corpus && cp -R {} corpus",
            quote_project_path("examples"),
            quote_project_path("corpus/curated")
        );
        directory.run_shell(&copy_script).assert_exit_code(0);
        for command in extract_commands(&fs::read_to_string(&page).unwrap()) {
            println!("{}: {command}", page.display());
            let expected_exit_code = i32::from(command.contains("# exits 1"));
            directory.run_shell(command).assert_exit_code(expected_exit_code);
            command_count += 1;
        }
    }
    assert!(command_count > 20, "only {command_count} commands were found");
}
