//! Formats a [`Failure`] for users of the library.

use std::{fmt, slice};

use super::{Detail, ReplayInfo, format_finding, format_other_mistakes};
use crate::fuzz::fuzzer::Failure;

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let replay_expression =
            self.id().map(|id| format!("\"{id}\".parse::<holedox::CaseId>().unwrap().case()"));
        let replay = ReplayInfo { command: replay_expression, ..ReplayInfo::default() };
        let mut report = format_finding(&self.finding, &replay, Detail::Verbose);
        report += &format_other_mistakes(slice::from_ref(&self.finding));
        f.write_str(&strip_colour_codes(&report))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}

/// Removes the ANSI colour codes from `report`, without a dependency on `anstream`.
///
/// A report escapes all control characters in external text, so each escape sequence in it is a colour
/// code, which ends with `m`.
fn strip_colour_codes(report: &str) -> String {
    let mut segments = report.split('\x1b');
    let mut plain_text = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        if let Some((_code, text)) = segment.split_once('m') {
            plain_text += text;
        }
    }
    plain_text
}
