//! Publishes failures as annotations and a job summary when holedox runs in GitHub Actions.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::terminal::{ignore_broken_pipe, is_github_actions, print_warning, write_stdout};
use crate::report::command::github::Annotation;
use crate::util::files::resolve_path;

/// What the command prints to stdout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StdoutFormat {
    Text,
    /// JSON or CSV. The annotations then go to stderr, where the runner reads them too.
    Data,
}

/// Publishes `annotations`. An error is only a warning, so that it cannot change the exit status.
pub fn publish_annotations(
    annotations: impl IntoIterator<Item = Annotation>,
    format: StdoutFormat,
) {
    if !is_github_actions() {
        return;
    }
    for mut annotation in annotations {
        annotation.file = annotation.file.map(|path| get_workspace_path(&path).unwrap_or(path));
        if let Err(error) = publish_annotation(&annotation, format) {
            print_warning(&error);
        }
    }
}

fn publish_annotation(annotation: &Annotation, format: StdoutFormat) -> Result<()> {
    let command = annotation.format_command();
    match format {
        StdoutFormat::Text => ignore_broken_pipe(write_stdout(command.as_bytes()))?,
        StdoutFormat::Data => _ = io::stderr().write_all(command.as_bytes()),
    }
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(annotation.format_summary().as_bytes()))
        .context("cannot write the job summary")
}

/// Returns `path` relative to the root of the checkout, as GitHub expects it.
fn get_workspace_path(path: &Path) -> Option<PathBuf> {
    let workspace = PathBuf::from(env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into()));
    Some(resolve_path(path).ok()?.strip_prefix(workspace.canonicalize().ok()?).ok()?.into())
}
