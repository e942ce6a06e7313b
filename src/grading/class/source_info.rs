//! What the text of a source file shows of its role in a program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::toolchain::strip_comments;
use crate::toolchain::{CARGO_MANIFEST_NAME, Language, list_imported_names};
use crate::util::pattern::get_regex;

const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"];
/// Declares a Java module, as Eclipse does by default. A solver needs none, and with it javac would
/// reject the copy of the main source.
const JAVA_MODULE_NAME: &str = "module-info.java";

const MAIN_PATTERN: &str = r"(^|[^.\w])(_t|w)?main\s*\(";
/// Matches a top-level statement in Python that does more than define a name.
const PYTHON_ACTION_PATTERN: &str = r"(?m)^((if|for|while|try|with)\b|[\w.]+ *\()";
const INCLUDE_PATTERN: &str = r#"#\s*include\s*"(?:.*/)?(.+?)""#;
const RUST_MODULE_PATTERN: &str = r"\bmod\s+(\w+)\s*;";
const CLASS_USE_PATTERN: &str = r"\b([A-Z]\w*)\s*(?:\.|::)|\b(?:new|extends)\s+(\w+)";
const CLASS_DECLARATION_PATTERN: &str = r"\b(?:class|enum|record|interface)\s+(\w+)";

#[derive(Clone)]
pub struct SourceInfo {
    pub bytes: Arc<[u8]>,
    /// `None` for a header or a Cargo manifest.
    pub language: Option<Language>,
    pub has_main: bool,
    /// The names of the files that would hold what it imports, includes or calls.
    pub used_names: HashSet<String>,
    /// Whether one of its strings starts as an answer does.
    prints_answers: bool,
    runs_when_imported: bool,
}

impl SourceInfo {
    /// Returns whether `path` is that of a source, a header or a Cargo manifest.
    pub fn is_build_input(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let is_header = HEADER_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        // A course site puts a prefix before the name.
        let is_java_module = path.to_string_lossy().ends_with(JAVA_MODULE_NAME);
        is_header
            || path.ends_with(CARGO_MANIFEST_NAME)
            || (Language::from_path(path).is_some() && !is_java_module)
    }

    pub fn new(path: &Path, bytes: Vec<u8>) -> SourceInfo {
        let language = Language::from_path(path);
        let is_python = language == Some(Language::Python);
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace('\r', "\n");
        let code = if is_python { text } else { strip_comments(&text) };
        let main_pattern = if is_python { PYTHON_ACTION_PATTERN } else { MAIN_PATTERN };
        let has_main = language.is_some() && get_regex(main_pattern).is_match(&code);
        SourceInfo {
            bytes: bytes.into(),
            language,
            has_main,
            used_names: list_used_names(&code, language),
            prints_answers: code.contains("\"Case ") || code.contains("'Case "),
            runs_when_imported: is_python && has_main && !code.contains("__name__"),
        }
    }

    /// Returns false if both are whole solvers. One that imports `queue` does not mean a classmate's.
    pub fn can_use(&self, other: &SourceInfo) -> bool {
        !(self.prints_answers && other.prints_answers && other.runs_when_imported)
    }

    /// Returns the files beside `path` that Python or javac would load if this source were built there.
    pub fn find_implicit_imports(&self, path: &Path) -> Vec<PathBuf> {
        let names = match self.language {
            Some(Language::Python) => self.used_names.clone(),
            Some(Language::Java) => {
                let text = String::from_utf8_lossy(&self.bytes);
                let words =
                    text.split(|character: char| !character.is_alphanumeric() && character != '_');
                words.map(|word| format!("{word}.java")).collect()
            }
            _ => HashSet::new(),
        };
        let paths = names.iter().map(|name| path.with_file_name(name));
        paths.filter(|sibling| sibling != path && sibling.is_file()).collect()
    }
}

fn list_used_names(code: &str, language: Option<Language>) -> HashSet<String> {
    let capture_names = |pattern: &str| -> HashSet<&str> {
        let matches = get_regex(pattern).captures_iter(code);
        matches.filter_map(|groups| Some(groups.get(1).or(groups.get(2))?.as_str())).collect()
    };
    let (stems, suffix) = match language {
        Some(Language::Python) => {
            (list_imported_names(code).into_iter().chain(["__init__"]).collect(), ".py")
        }
        Some(Language::Java) => {
            (&capture_names(CLASS_USE_PATTERN) - &capture_names(CLASS_DECLARATION_PATTERN), ".java")
        }
        Some(Language::Rust) => (capture_names(RUST_MODULE_PATTERN), ".rs"),
        Some(Language::C | Language::Cpp) | None => (capture_names(INCLUDE_PATTERN), ""),
    };
    stems.iter().map(|stem| format!("{stem}{suffix}")).collect()
}
