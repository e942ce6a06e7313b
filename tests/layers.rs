//! A module imports only from the layers below it, so the source has no import cycles.

use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules, lowest first.
const CRATE_LAYERS: &[&str] = &[
    "util",
    "puzzle",
    "generate",
    "corpus",
    "executor",
    "toolchain",
    "judge",
    "diagnosis",
    "triage",
    "testdata",
    "fuzz",
    "report",
    "fix",
    "grading",
    "cli",
];

/// The modules of `cli`, lowest first.
const CLI_LAYERS: &[&str] = &[
    "status",
    "signals",
    "terminal",
    "logging",
    "usage",
    "inputs",
    "options",
    "sandbox",
    "solver_args",
    "progress",
    "github",
    "debugging",
    "session",
    "grading",
    "grading_outputs",
    "commands",
];

#[test]
fn top_level_modules_import_only_from_lower_layers() {
    assert_eq!(find_violations(&[], CRATE_LAYERS), Vec::<String>::new());
}

#[test]
fn cli_modules_import_only_from_lower_layers() {
    assert_eq!(find_violations(&["cli"], CLI_LAYERS), Vec::<String>::new());
}

#[test]
fn a_wrong_layer_order_is_detected() {
    for (parent, layers) in [(&[][..], CRATE_LAYERS), (&["cli"], CLI_LAYERS)] {
        let reversed_layers: Vec<_> = layers.iter().rev().copied().collect();
        assert!(!find_violations(parent, &reversed_layers).is_empty());
    }
}

#[test]
fn relative_and_grouped_imports_are_resolved() {
    let source =
        "use super::{a::{b, c}, d};\nuse super::super::e;\n// crate::f\nlet x = crate::g::h();";
    let paths = find_imports(source, &["cli", "session"]);
    let paths: Vec<_> = paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["cli::a::b", "cli::a::c", "cli::d", "e", "g::h"]);
}

/// Returns a message for each import among the children of the module `parent` that breaks the order of
/// `layers`. An import of an item of `parent` itself is a violation too.
fn find_violations(parent: &[&str], layers: &[&str]) -> Vec<String> {
    let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let get_rank = |name: &str| layers.iter().position(|&layer| layer == name);
    let mut violations = Vec::new();
    for file in list_source_files(&source_directory) {
        let relative_path = file.strip_prefix(&source_directory).unwrap().with_extension("");
        let segments = relative_path.iter().map(|segment| segment.to_str().unwrap());
        let module: Vec<_> =
            segments.filter(|name| !["mod", "lib", "main"].contains(name)).collect();
        let Some([layer, ..]) = module.strip_prefix(parent) else { continue };
        let rank =
            get_rank(layer).unwrap_or_else(|| panic!("{layer} is missing from the layer order"));

        let source = fs::read_to_string(&file).unwrap();
        for import in find_imports(&source, &module) {
            if let Some([imported_layer, ..]) = import.strip_prefix(parent)
                && get_rank(imported_layer).is_none_or(|imported_rank| imported_rank > rank)
            {
                violations.push(format!("{} imports {}", file.display(), import.join("::")));
            }
        }
    }
    violations
}

fn list_source_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(list_source_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// Returns the absolute form of each path in `source` that starts with `crate` or `super`. `module` is
/// the path of the source's own module.
fn find_imports<'a>(source: &'a str, module: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut imports = Vec::new();
    let mut module = module.to_vec();
    let mut tokens = tokenize_source(source).peekable();
    while let Some(&token) = tokens.peek() {
        if token == "crate" || token == "super" {
            parse_use_tree(&mut tokens, module.clone(), &mut imports);
            continue;
        }
        tokens.next();
        // An inline module, such as `mod tests`, is the last item of its file.
        if token == "mod"
            && let (Some(name), Some("{")) = (tokens.next(), tokens.peek().copied())
        {
            module.push(name);
        }
    }
    imports
}

/// Reads a path or a group of paths from `tokens`, relative to `path`, and adds them to `imports`.
fn parse_use_tree<'a>(
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    mut path: Vec<&'a str>,
    imports: &mut Vec<Vec<&'a str>>,
) {
    while let Some(token) = tokens.next() {
        match token {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "{" => {
                while tokens.next_if_eq(&"}").is_none() {
                    parse_use_tree(tokens, path.clone(), imports);
                    tokens.next_if_eq(&",");
                }
                return;
            }
            name => path.push(name),
        }
        if tokens.next_if_eq(&":").and(tokens.next_if_eq(&":")).is_none() {
            // Without `::`, the keyword is a visibility, as in `pub(super)`.
            if token != "crate" && token != "super" {
                imports.push(path);
            }
            return;
        }
    }
}

/// Splits `source` into words and punctuation characters, skipping comment lines.
fn tokenize_source(source: &str) -> impl Iterator<Item = &str> {
    let is_word_byte =
        |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let code_lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    code_lines
        .flat_map(move |line| {
            line.as_bytes().chunk_by(move |a, b| is_word_byte(a) && is_word_byte(b))
        })
        .map(|token| str::from_utf8(token).unwrap())
        .filter(|token| !token.trim().is_empty())
}
