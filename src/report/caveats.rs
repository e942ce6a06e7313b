//! Lists the caveats of a finding, which its report shows as `Note` fields.

use super::Detail;
use crate::diagnosis::Clue;
use crate::executor::{DENIED_ACCESS_NOTE, ExitKind};
use crate::judge::Verdict;
use crate::triage::{Finding, ShrinkStatus};

const SANITIZER_REPORT: &str =
    "What follows this is undefined: it may do no harm here, and fail on a judge.";
const SANITIZED_BUILD_DIFFERS: &str = "The judge build answers correctly. This is the sanitized one, \
    which fills unset variables with a pattern.";
const SNAKE_ON_EXIT: &str = "This needs the snake to start on the exit. The statement allows that, but \
    the original judge's data seems to lack it: --exit-free looks for other faults only.";
const INTERNAL_ERROR: &str =
    "This is a bug in holedox: two of its solvers disagree. It says nothing of your program.";

/// Returns the caveats that apply to `finding`, one or two sentences each.
pub fn list_caveats(finding: &Finding, detail: Detail) -> Vec<String> {
    let mut caveats = Vec::from_iter(describe_shrink_status(finding, detail));
    if finding.verdict() == Verdict::UndefinedBehaviour {
        let has_report = finding.failed.execution.exit_kind == ExitKind::UndefinedBehaviour;
        caveats.push(if has_report { SANITIZER_REPORT } else { SANITIZED_BUILD_DIFFERS }.into());
    }
    if finding.failed.execution.is_access_denied {
        caveats.push(DENIED_ACCESS_NOTE.into());
    }
    if finding.needs_snake_on_exit {
        caveats.push(SNAKE_ON_EXIT.into());
    }
    if finding.is_internal_error {
        caveats.push(INTERNAL_ERROR.into());
    }
    caveats
}

/// Says why the input of `finding` may not be minimal, or why it has several cases.
fn describe_shrink_status(finding: &Finding, detail: Detail) -> Option<String> {
    let text = match finding.shrink_status {
        ShrinkStatus::Skipped => return None,
        ShrinkStatus::Complete => return describe_required_cases(finding),
        ShrinkStatus::LargeSearch => {
            "This input may not be minimal: large searches are shrunk only roughly."
        }
        ShrinkStatus::TimedOut if detail == Detail::Fixed => "This input may not be minimal.",
        ShrinkStatus::TimedOut => {
            "This input may not be minimal; --shrink-time gives shrinking more time."
        }
        ShrinkStatus::Interrupted => "This input may not be minimal: shrinking was interrupted.",
        ShrinkStatus::Inconclusive => {
            "This input may not be minimal: some smaller ones gave no clear result."
        }
        ShrinkStatus::Flaky => "The failure did not repeat on the same input.",
    };
    Some(text.into())
}

/// Says that the fully shrunk `finding` needs all of its cases, unless it has only one or a clue
/// already says so.
fn describe_required_cases(finding: &Finding) -> Option<String> {
    let has_stale_state_clue =
        finding.explanation.clues.iter().any(|clue| matches!(clue, Clue::StaleState { .. }));
    match finding.failed.cases.len() {
        1 => None,
        2 if has_stale_state_clue => None,
        2 => Some("The failure needs a second case: neither fails this way alone.".into()),
        case_count => Some(format!(
            "The failure needs all {case_count} cases: with any one left out, it does not fail this way."
        )),
    }
}
