//! The stop policy: when a search ends, and what it skips until then. All of it is pure functions.
//!
//! ```text
//! Searching --minor finding--> Extended --rejection, or enough cases--> Finished
//!     '------------------------rejection--------------------------------^
//! ```
//!
//! A finding is minor if its severity is below `Rejected`. It may hide a failure that a judge would
//! report first, so the search goes on without the cases that would only repeat it. After `Finished`,
//! the collector may enter `FinalCheck` once.

use std::time::Duration;

use super::options::{FuzzOptions, TimeBudget};
use crate::judge::{SMALL_SEARCH_MAX_STATES, Verdict, count_bfs_states};
use crate::puzzle::case::Case;
use crate::triage::Severity;

/// The maximum number of findings that one run records.
pub const MAX_FINDINGS: usize = 20;

/// The extended search ends once this many new cases have run. They include cases for every known mistake.
const EXTENDED_SEARCH_CASES: u64 = 900;

/// A slow solver would need too long for those cases, so under a soft budget it gets only this time.
const EXTENDED_SEARCH_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// There is no finding yet, or `keep_going` asks for more.
    Searching,
    /// There is a minor finding, and the search looks for a more severe one.
    Extended,
    /// No further failure is triaged.
    Finished,
    /// The search has finished, and a failure of the sanitized build is being triaged.
    FinalCheck,
}

/// The checks that are skipped because they would only repeat a finding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CaseFilter {
    pub skips_snake_on_exit: bool,
    pub skips_large_searches: bool,
    /// Whether limits apply to each case instead of to the whole file.
    pub skips_file_limits: bool,
    pub skips_sanitized_build: bool,
}

impl CaseFilter {
    /// Returns whether `case` should still run.
    pub fn allows_case(self, case: &Case) -> bool {
        let is_skipped = self.skips_snake_on_exit && case.starts_on_exit()
            || self.skips_large_searches && count_bfs_states(case) > SMALL_SEARCH_MAX_STATES;
        !is_skipped
    }
}

/// The inputs of the policy when a finding has been recorded.
#[derive(Clone, Copy)]
pub struct FindingFacts {
    pub verdict: Verdict,
    pub severity: Severity,
    /// Whether the failure needs the limits to apply to a whole file.
    pub has_file_scope: bool,
    /// The number of distinct findings so far, including this one.
    pub finding_count: usize,
    /// The time spent searching so far.
    pub search_time: Duration,
    pub is_interrupted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchState {
    pub phase: Phase,
    pub filter: CaseFilter,
    pub budget: TimeBudget,
}

impl SearchState {
    pub fn new(options: &FuzzOptions) -> SearchState {
        let filter =
            CaseFilter { skips_snake_on_exit: options.triage.exit_free, ..CaseFilter::default() };
        SearchState { phase: Phase::Searching, filter, budget: options.budget }
    }

    /// Returns the state that follows `finding`.
    pub fn after_finding(mut self, finding: FindingFacts, options: &FuzzOptions) -> SearchState {
        self.filter.skips_file_limits |= finding.verdict.is_resource_limit();
        if options.keep_going {
            // If the file as a whole was over the limit, a single large search may still pass.
            self.filter.skips_large_searches |=
                finding.severity == Severity::ResourceLimit && !finding.has_file_scope;
        } else {
            self.phase = Phase::Extended;
            match finding.severity {
                Severity::Rejected => self.phase = Phase::Finished,
                Severity::ResourceLimit => {
                    self.filter.skips_large_searches = true;
                    self.filter.skips_sanitized_build = true;
                }
                Severity::UndefinedBehaviour => self.filter.skips_sanitized_build = true,
                Severity::SnakeOnExit => self.filter.skips_snake_on_exit = true,
            }
            if finding.verdict == Verdict::TimeLimit
                && matches!(options.budget, TimeBudget::Soft(_))
            {
                self.budget = TimeBudget::Hard(finding.search_time + EXTENDED_SEARCH_TIME);
            }
        }
        if options.triage.verdict_only
            || finding.finding_count == MAX_FINDINGS
            || finding.is_interrupted
        {
            self.phase = Phase::Finished;
        }
        self
    }

    /// Returns the state that follows a batch, when `new_case_count` new cases have run in total.
    pub fn after_batch(mut self, new_case_count: u64) -> SearchState {
        if self.phase == Phase::Extended && new_case_count >= EXTENDED_SEARCH_CASES {
            self.phase = Phase::Finished;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRONG_ANSWER: FindingFacts = FindingFacts {
        verdict: Verdict::WrongAnswer,
        severity: Severity::Rejected,
        has_file_scope: false,
        finding_count: 1,
        search_time: Duration::from_secs(3),
        is_interrupted: false,
    };
    const SLOW_SEARCH: FindingFacts = FindingFacts {
        verdict: Verdict::TimeLimit,
        severity: Severity::ResourceLimit,
        ..WRONG_ANSWER
    };

    fn apply_finding(finding: FindingFacts, options: FuzzOptions) -> SearchState {
        SearchState::new(&options).after_finding(finding, &options)
    }

    fn create_keep_going_options() -> FuzzOptions {
        FuzzOptions { keep_going: true, ..FuzzOptions::default() }
    }

    #[test]
    fn a_search_without_findings_never_finishes() {
        let state = SearchState::new(&FuzzOptions::default());
        assert_eq!(state.after_batch(u64::MAX).phase, Phase::Searching);
    }

    #[test]
    fn a_rejection_finishes_the_search() {
        assert_eq!(apply_finding(WRONG_ANSWER, FuzzOptions::default()).phase, Phase::Finished);
    }

    #[test]
    fn a_minor_finding_extends_the_search_until_enough_cases_have_run() {
        let state = apply_finding(SLOW_SEARCH, FuzzOptions::default());
        assert_eq!(state.after_batch(EXTENDED_SEARCH_CASES - 1).phase, Phase::Extended);
        assert_eq!(state.after_batch(EXTENDED_SEARCH_CASES).phase, Phase::Finished);
    }

    #[test]
    fn a_minor_finding_skips_only_the_checks_that_would_repeat_it() {
        let get_filter = |verdict, severity| {
            let finding = FindingFacts { verdict, severity, ..WRONG_ANSWER };
            apply_finding(finding, FuzzOptions::default()).filter
        };
        assert_eq!(
            get_filter(Verdict::WrongAnswer, Severity::SnakeOnExit),
            CaseFilter { skips_snake_on_exit: true, ..CaseFilter::default() }
        );
        assert_eq!(
            get_filter(Verdict::UndefinedBehaviour, Severity::UndefinedBehaviour),
            CaseFilter { skips_sanitized_build: true, ..CaseFilter::default() }
        );
        assert_eq!(
            get_filter(Verdict::MemoryLimit, Severity::ResourceLimit),
            CaseFilter {
                skips_snake_on_exit: false,
                skips_large_searches: true,
                skips_file_limits: true,
                skips_sanitized_build: true,
            }
        );
    }

    #[test]
    fn a_timeout_shortens_only_a_soft_budget() {
        let get_budget = |budget| {
            apply_finding(SLOW_SEARCH, FuzzOptions { budget, ..Default::default() }).budget
        };
        let minute = Duration::from_secs(60);
        assert_eq!(get_budget(TimeBudget::Soft(minute)), TimeBudget::Hard(Duration::from_secs(5)));
        assert_eq!(get_budget(TimeBudget::Hard(minute)), TimeBudget::Hard(minute));
        assert_eq!(get_budget(TimeBudget::Unlimited), TimeBudget::Unlimited);
    }

    #[test]
    fn keep_going_finishes_only_at_the_finding_limit_or_on_interruption() {
        let get_phase = |finding| {
            apply_finding(finding, create_keep_going_options()).after_batch(u64::MAX).phase
        };
        assert_eq!(get_phase(WRONG_ANSWER), Phase::Searching);
        let last_finding = FindingFacts { finding_count: MAX_FINDINGS, ..WRONG_ANSWER };
        assert_eq!(get_phase(last_finding), Phase::Finished);
        assert_eq!(
            get_phase(FindingFacts { is_interrupted: true, ..WRONG_ANSWER }),
            Phase::Finished
        );
    }

    #[test]
    fn keep_going_still_runs_large_searches_after_a_slow_file() {
        let get_filter = |finding| apply_finding(finding, create_keep_going_options()).filter;
        assert!(get_filter(SLOW_SEARCH).skips_large_searches);
        assert_eq!(
            get_filter(FindingFacts { has_file_scope: true, ..SLOW_SEARCH }),
            CaseFilter { skips_file_limits: true, ..CaseFilter::default() }
        );
    }
}
