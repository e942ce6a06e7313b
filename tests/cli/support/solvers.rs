//! The solvers in `tests/programs`, as sources with injected bugs and as executables.

use std::fs;
use std::process::{self, Command};
use std::sync::LazyLock;

use super::run_command;

/// Returns the correct solver `student.cpp` with `injected_bugs`, which name rows of `slips.tsv`.
pub fn create_cpp_source(injected_bugs: &[&str]) -> String {
    let replacements: Vec<_> = injected_bugs.iter().map(|name| find_replacement(name)).collect();
    apply_replacements(include_str!("../../programs/student.cpp"), &replacements)
}

/// Returns the old and the new text that inject the bug `bug_name` into `student.cpp`.
fn find_replacement(bug_name: &str) -> (&'static str, &'static str) {
    for row in include_str!("../../programs/slips.tsv").lines() {
        let columns: Vec<_> = row.split('\t').collect();
        if columns[0] == bug_name {
            return (columns[1], columns[2]);
        }
    }
    panic!("slips.tsv has no row {bug_name:?}");
}

/// Returns the source of `solver.rs`, with `mode` as its default mode.
pub fn create_rust_source(mode: &str) -> String {
    let source = include_str!("../../programs/solver.rs");
    apply_replacements(source, &[("\"correct\"", &format!("{mode:?}"))])
}

/// Returns `source` with the first occurrence of each old text replaced by the new text.
pub fn apply_replacements(source: &str, replacements: &[(&str, &str)]) -> String {
    let mut source = source.to_owned();
    for (old_text, new_text) in replacements {
        assert!(source.contains(old_text), "the source does not contain {old_text:?}");
        source = source.replacen(old_text, new_text, 1);
    }
    source
}

/// Returns the command line that runs `solver.rs` in `mode`. The first call compiles it.
pub fn get_rust_solver_command(mode: &str) -> String {
    static EXECUTABLE: LazyLock<String> = LazyLock::new(|| {
        compile_program("solver.rs", Command::new("rustc").args(["-O", "--edition", "2024"]))
    });
    format!("{} {mode}", *EXECUTABLE)
}

/// Returns the command line that runs `behave.cpp` in `mode`. The first call compiles it.
pub fn get_cpp_solver_command(mode: &str) -> String {
    static EXECUTABLE: LazyLock<String> =
        LazyLock::new(|| compile_program("behave.cpp", Command::new("c++").args(["-O2", "-w"])));
    format!("{} {mode}", *EXECUTABLE)
}

/// Compiles `file_name` in `tests/programs` with `compiler`, and returns the executable's path,
/// quoted for a command line.
fn compile_program(file_name: &str, compiler: &mut Command) -> String {
    let source_path = format!("{}/tests/programs/{file_name}", env!("CARGO_MANIFEST_DIR"));
    let executable_path =
        format!("{}/{}", env!("CARGO_TARGET_TMPDIR"), file_name.replace('.', "-"));
    // The rename is atomic, so a concurrent test run never starts a partly written executable.
    let temporary_path = format!("{executable_path}-{}", process::id());
    run_command(compiler.args([&source_path, "-o", &temporary_path])).assert_exit_code(0);
    fs::rename(temporary_path, &executable_path).unwrap();
    shell_words::quote(&executable_path).into()
}
