//! Resolves arguments that name input: a file, a directory, `-` for stdin, or a case ID.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::terminal::print_notice;
use crate::generate::CaseId;
use crate::testdata::{self, DiscoveredFiles, InputFile};
use crate::util::files::OverwriteGuard;

pub fn open_input(path: &Path) -> Result<Box<dyn Read + Send>> {
    prompt_if_interactive(path);
    InputFile::from_path(path)?.open()
}

/// Returns the file `path`, or each input in that directory or archive.
pub fn find_inputs(path: &Path) -> Result<Vec<InputFile>> {
    prompt_if_interactive(path);
    testdata::find_inputs(path, &mut OverwriteGuard::default(), &print_notice)
}

/// Like [`find_inputs`], for a command that reports unpaired answer files itself.
pub fn discover_files(path: &Path) -> Result<DiscoveredFiles> {
    prompt_if_interactive(path);
    testdata::discover_files(path, &mut OverwriteGuard::default(), &print_notice)
}

fn prompt_if_interactive(path: &Path) {
    if path == "-" && io::stdin().is_terminal() {
        print_notice("Reading cases from the keyboard. End with 0 0 0, then Ctrl-D.");
    }
}

/// Parses `argument` as a case ID. Returns `None` if it is, or looks like, a path.
pub fn parse_case_id(argument: &Path) -> Result<Option<CaseId>> {
    let is_path = argument == "-"
        || argument.exists()
        || testdata::parse_standard_name(argument).is_some()
        || argument.components().count() > 1
        || argument.extension().is_some_and(|extension| extension == "in");
    if is_path {
        return Ok(None);
    }
    Ok(Some(argument.to_string_lossy().parse().context("there is no such file")?))
}
