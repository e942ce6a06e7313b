//! Writes results to stdout, and notices, errors and progress bars to stderr.

use std::io::{self, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::report::command::github::escape_commands;
use crate::util::text::escape_control_characters;

const ERROR_LABEL_STYLE: Style = AnsiColor::Red.on_default().bold();
const PROGRESS_REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write the output")
}

/// Writes `text` to stdout, with its colours only if stdout supports them.
pub fn print_styled(text: &str) -> Result<()> {
    write_stdout(render_text(text, AutoStream::choice(&io::stdout())).as_bytes())
}

/// Returns `text` as it is written to a stream with `colour_choice`. The colours are stripped in
/// memory, because a stripping stream would write each line separately.
fn render_text(text: &str, colour_choice: ColorChoice) -> String {
    let text = match colour_choice {
        ColorChoice::Never => anstream::adapter::strip_str(text).to_string(),
        _ => text.into(),
    };
    if is_github_actions() { escape_commands(&text) } else { text }
}

pub fn is_github_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Like [`print_styled`], for a command whose exit status a closed pipe must not change.
pub fn print_result(text: &str) -> Result<()> {
    ignore_broken_pipe(print_styled(text))
}

pub fn ignore_broken_pipe(result: Result<()>) -> Result<()> {
    result.or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })
}

pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes the line `text`, which may hold colours, to stderr. A write error has nowhere to be reported.
pub fn print_styled_notice(text: &str) {
    _ = writeln!(io::stderr(), "{}", render_text(text, AutoStream::choice(&io::stderr())));
}

/// Writes the line `text` to stderr, with its control characters escaped.
pub fn print_notice(text: &str) {
    print_styled_notice(&escape_control_characters(text));
}

pub fn print_error(error: &anyhow::Error) {
    print_labelled_error("error", error);
}

pub fn print_warning(error: &anyhow::Error) {
    print_labelled_error("warning", error);
}

fn print_labelled_error(label: &str, error: &anyhow::Error) {
    let message = escape_control_characters(&format!("{error:#}"));
    print_styled_notice(&format!("{ERROR_LABEL_STYLE}{label}{ERROR_LABEL_STYLE:#}: {message}"));
}

/// Returns a bar of `length` steps, or a spinner for `None`. It is drawn only if stderr is a terminal,
/// and erased when it is dropped.
pub fn create_progress_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:30} {elapsed:>3}  {wide_msg}"),
        None => (ProgressBar::new_spinner(), "{spinner} {elapsed:>3}  {wide_msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(PROGRESS_REDRAW_INTERVAL);
    }
    bar.with_finish(ProgressFinish::AndClear)
}
