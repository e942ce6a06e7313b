//! The languages that holedox builds.

use std::fmt;
use std::path::Path;

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Cpp,
    C,
    Rust,
    Java,
    Python,
}

impl Language {
    pub const ALL: [Language; 5] =
        [Language::Cpp, Language::C, Language::Rust, Language::Java, Language::Python];

    /// Returns the language that the extension of `path` denotes.
    pub fn from_path(path: &Path) -> Option<Language> {
        let extension = path.extension()?.to_str()?;
        // Compilers treat the extension `.C` as C++.
        if extension == "C" {
            return Some(Language::Cpp);
        }
        let extension = extension.to_ascii_lowercase();
        Language::ALL.into_iter().find(|language| language.extensions().contains(&&*extension))
    }

    /// Returns the file extensions of the language, the most common first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Language::Cpp => &["cpp", "cc", "cxx", "c++"],
            Language::C => &["c"],
            Language::Rust => &["rs"],
            Language::Java => &["java"],
            Language::Python => &["py"],
        }
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Language::C | Language::Cpp)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Language::Cpp => "C++",
            Language::C => "C",
            Language::Rust => "Rust",
            Language::Java => "Java",
            Language::Python => "Python",
        })
    }
}
