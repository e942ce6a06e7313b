//! Copies the modules that a Python solver imports, so that an edit during a run has no effect.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use walkdir::WalkDir;

use crate::toolchain::Language;
use crate::toolchain::source::{SourceFile, write_with_parents};
use crate::util::files::{get_parent_directory, resolve_path};
use crate::util::pattern::get_regex;

/// [`crate::toolchain::diagnostics::is_library_path`] recognises this name.
const RUNNER_NAME: &str = "holedox_runner.py";

/// Returns the identifiers in the import statements of the Python code `text`.
pub fn list_imported_names(text: &str) -> Vec<&str> {
    let statements = get_regex(r"(?m)(?:^|[;:])[ \t]*(?:import|from)\s.*").find_iter(text);
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let words = statements.flat_map(|statement| statement.as_str().split(is_separator));
    words.filter(|word| !["", "import", "from", "as"].contains(word)).unique().collect()
}

/// Writes the runner to `build_directory`, with the modules that `source` imports from its own
/// directory, directly or not. Returns the runner's path.
pub fn write_snapshot(source: &SourceFile, build_directory: &Path) -> Result<PathBuf> {
    let script_path = resolve_path(&source.path)?;
    let script_directory = get_parent_directory(&script_path);
    let mut visited_paths = HashSet::new();
    let mut pending_texts = vec![source.text.clone()];
    while let Some(text) = pending_texts.pop() {
        let candidates = list_imported_names(&text).into_iter().flat_map(|name| {
            [script_directory.join(format!("{name}.py")), script_directory.join(name)]
        });
        for candidate in candidates.filter(|path| visited_paths.insert(path.clone())) {
            for path in list_python_files(&candidate) {
                let Ok(bytes) = fs::read(&path) else { continue };
                write_with_parents(
                    &build_directory.join("modules").join(path.strip_prefix("/")?),
                    &bytes,
                )?;
                pending_texts.push(String::from_utf8_lossy_owned(bytes));
            }
        }
    }
    let runner_path = build_directory.join(RUNNER_NAME);
    write_with_parents(&runner_path, include_bytes!("holedox_runner.py"))?;
    Ok(runner_path)
}

/// Returns the Python files at or below `path`.
fn list_python_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(path).into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| Language::from_path(path) == Some(Language::Python) && path.is_file())
}
