//! Helpers that run the binary in a temporary directory and check its output.

mod directory;
mod output;
mod process;
#[cfg(unix)]
mod solvers;

use std::io::{Cursor, Write};

pub use directory::TestDirectory;
pub use output::CommandOutput;
pub use process::*;
#[cfg(unix)]
pub use solvers::*;
use zip::write::SimpleFileOptions;

pub const HOLEDOX_PATH: &str = env!("CARGO_BIN_EXE_holedox");
pub const STANDARD_FILE_COUNT: usize = 25;
pub const SAMPLE_INPUT: &str = include_str!("../../../corpus/curated/sample.in");
pub const SAMPLE_ANSWERS: &str = "Case 1: 9\nCase 2: -1\n";

/// Returns the absolute path of `relative_path` in the checkout, quoted for a command line.
pub fn quote_project_path(relative_path: &str) -> String {
    shell_words::quote(&format!("{}/{relative_path}", env!("CARGO_MANIFEST_DIR"))).into()
}

/// Returns a ZIP archive of `entries`, each a name and its content. The content `-> TARGET`
/// creates a symbolic link.
pub fn create_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix(b"-> ") {
            writer.add_symlink(name, str::from_utf8(target).unwrap(), options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(content).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}
