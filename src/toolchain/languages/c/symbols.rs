//! Symbolizes a sanitizer's stack trace, and maps its frames to locations in the user's source.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use itertools::Itertools;

use crate::executor::SourceLocation;
use crate::toolchain::diagnostics::SourceLocator;
use crate::toolchain::patterns::skip_to_line_containing;
use crate::util::parallel::lock_mutex;
use crate::util::pattern::{capture_groups, get_regex};

/// Takes an executable and an address, and prints one line for each function inlined at the address.
const SYMBOLIZER_COMMAND: &[&str] = if cfg!(target_os = "macos") {
    &["atos", "-i", "-fullPath", "-o"]
} else {
    &["addr2line", "-ifCp", "-e"]
};
/// Capture the function, the file and the line in the output of a sanitizer, atos and addr2line.
const CALL_PATTERNS: [&str; 3] = [
    r"^0x\w+ in (.*) (.+?):(\d+)(?::\d+)?$",
    r"^(.*) \(in .+?\) \((.+):(\d+)\)$",
    r"^(.*?) at (.+):(\d+|\?)(?: \(discriminator \d+\))?$",
];

/// A function call in a stack trace. A frame contains several if functions were inlined.
pub struct Call {
    pub function: String,
    pub file: String,
    /// The line number, or `?` if the debug information lacks it.
    line: String,
}

impl Call {
    fn resolve_location(&self, locator: &SourceLocator) -> Option<SourceLocation> {
        locator.resolve_location(&self.file, &self.line)
    }

    /// Returns whether the call is in an existing file of the user, with or without a line number.
    fn is_in_user_file(&self, locator: &SourceLocator) -> bool {
        let first_line = locator.resolve_location(&self.file, "1");
        first_line.is_some_and(|location| Path::new(&location.file).is_file())
    }
}

/// Returns the locations in the user's code of the stack trace in `report`, innermost first. Frames
/// are symbolized lazily.
///
/// The locations end at a call in the user's code that has no line number, so that its caller is
/// never mistaken for the faulty line.
pub fn resolve_user_frames(
    report: &str,
    locator: &SourceLocator,
) -> impl Iterator<Item = SourceLocation> {
    let calls = parse_frames(report).flat_map(symbolize_frame);
    calls
        .map(|call| (call.resolve_location(locator), call))
        .take_while(|(location, call)| location.is_some() || !call.is_in_user_file(locator))
        .filter_map(|(location, _)| location)
}

/// Returns the function of the C++ library that the user's code called, if `report` ends in one.
pub fn find_library_call(report: &str, locator: &SourceLocator) -> Option<Call> {
    let calls = parse_frames(report).flat_map(symbolize_frame);
    let outermost_call =
        calls.take_while(|call| call.resolve_location(locator).is_none()).last()?;
    outermost_call.file.contains("/c++/").then_some(outermost_call)
}

/// Returns the location of the most frequent call in the stack trace in `report`. The innermost
/// call of a stack overflow is arbitrary, so it is used only if no call in the user's code repeats.
pub fn find_recursive_call(report: &str, locator: &SourceLocator) -> Option<SourceLocation> {
    let repeated_frames = parse_frames(report)
        .counts()
        .into_iter()
        .filter(|&(_, count)| count > 1)
        .sorted_by_key(|&(frame, count)| (Reverse(count), frame))
        .map(|(frame, _)| frame);
    let mut calls = repeated_frames.chain(parse_frames(report)).flat_map(symbolize_frame);
    calls.find_map(|call| call.resolve_location(locator))
}

/// Returns the frames of the first stack trace in `report`, innermost first, without their numbers.
fn parse_frames(report: &str) -> impl Iterator<Item = &str> {
    let trace = skip_to_line_containing("    #0 0x", report).unwrap_or_default();
    trace.lines().map_while(|line| {
        let (_number, frame) = line.strip_prefix("    #")?.split_once(' ')?;
        Some(frame)
    })
}

/// Returns the calls in `frame`, innermost first. A raw address in a shared library has none.
fn symbolize_frame(frame: &str) -> Vec<Call> {
    // This matches `(MODULE+OFFSET)`. On macOS, `:ARCHITECTURE` follows the module.
    let address_regex = get_regex(r"\((.+?)(?::\w+)?\+(0x\w+)\)");
    let symbolized_text = match capture_groups(address_regex, frame) {
        Some([module, _]) if get_regex(r"\.(so[.\d]*|dylib)$").is_match(module) => {
            return Vec::new();
        }
        Some([module, offset]) => symbolize_address(module, offset),
        None => frame.into(),
    };
    symbolized_text.lines().filter_map(parse_call).collect()
}

fn parse_call(text: &str) -> Option<Call> {
    let [function, file, line] =
        CALL_PATTERNS.iter().find_map(|pattern| capture_groups(get_regex(pattern), text))?;
    Some(Call { function: function.into(), file: file.into(), line: line.into() })
}

/// Returns the symbolizer's output for `offset` in the executable `module`, or an empty string if
/// the symbolizer cannot be run. It is cached, because shrinking hits the same addresses repeatedly.
fn symbolize_address(module: &str, offset: &str) -> String {
    static CACHE: Mutex<BTreeMap<(String, String), String>> = Mutex::new(BTreeMap::new());
    let run_symbolizer = || {
        let mut command = Command::new(SYMBOLIZER_COMMAND[0]);
        command.args(&SYMBOLIZER_COMMAND[1..]).args([module, offset]).env("LC_ALL", "C");
        command
            .output()
            .map(|output| String::from_utf8_lossy_owned(output.stdout))
            .unwrap_or_default()
    };
    lock_mutex(&CACHE).entry((module.into(), offset.into())).or_insert_with(run_symbolizer).clone()
}
