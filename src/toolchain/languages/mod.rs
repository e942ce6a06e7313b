//! The toolchain of each supported language.

mod c;
mod java;
mod python;
mod rust;

pub use python::{list_imported_names, prepare_fork_server as prepare_python_fork_server};

use super::Language;
use super::interface::Toolchain;

pub fn get_toolchain(language: Language) -> &'static dyn Toolchain {
    match language {
        Language::Cpp => &c::CPP,
        Language::C => &c::C,
        Language::Rust => &rust::Rust,
        Language::Java => &java::Java,
        Language::Python => &python::Python,
    }
}
