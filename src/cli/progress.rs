//! Shows the progress and the findings of a fuzzing run while it is running.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use indicatif::ProgressBar;

use super::signals::ExtendedGracePeriod;
use super::terminal;
use crate::corpus::entries;
use crate::fuzz::stored::{find_unchanged_input, save_finding};
use crate::fuzz::{Event, FuzzSummary};
use crate::report::command::ReplayContext;
use crate::report::{Detail, format_finding, format_origin};
use crate::triage::{Finding, Severity};
use crate::util::text::{format_thousands, pluralize};

pub struct ProgressOptions<'a> {
    /// How much of each finding to print, or `None` to print nothing.
    pub detail: Option<Detail>,
    /// The directory in which findings are saved.
    pub corpus: Option<&'a Path>,
    /// The length of the progress bar, if it is known.
    pub new_case_count: Option<u64>,
    /// The length of the progress bar otherwise.
    pub search_time: Option<Duration>,
}

pub struct ProgressReporter<'a> {
    options: ProgressOptions<'a>,
    replay: &'a mut ReplayContext,
    bar: ProgressBar,
    /// The inputs that were in the corpus before the run.
    old_entries: HashSet<PathBuf>,
    /// Held while there is a failure to save.
    grace_period: Option<ExtendedGracePeriod>,
}

impl<'a> ProgressReporter<'a> {
    /// The path of each saved finding is added to `replay`.
    pub fn new(options: ProgressOptions<'a>, replay: &'a mut ReplayContext) -> Self {
        let search_milliseconds = options.search_time.map(|time| time.as_millis() as u64);
        let bar = terminal::create_progress_bar(options.new_case_count.or(search_milliseconds));
        let old_entries =
            options.corpus.into_iter().flat_map(entries::list_inputs).flatten().collect();
        ProgressReporter { options, replay, bar, old_entries, grace_period: None }
    }

    pub fn handle_event(&mut self, event: Event) {
        match event {
            Event::Progress(summary) => {
                if summary.findings.is_empty() {
                    self.grace_period = None;
                }
                self.update_bar(summary);
            }
            Event::TriageStarted => {
                self.grace_period.get_or_insert_with(ExtendedGracePeriod::new);
                self.bar.set_message("triaging a failure");
            }
            Event::Confirmed(verdict, origin) => {
                if self.options.detail.is_some() {
                    let origin = format_origin(origin);
                    let notice =
                        format!("Found {} in {origin}; diagnosing the cause.", verdict.name());
                    self.bar.suspend(|| terminal::print_notice(&notice));
                }
            }
            Event::Found(finding) => {
                if let Some(path) = self.store_input(finding) {
                    self.replay.saved_paths.insert(finding.failed.cases.clone(), path);
                }
                if !is_deferred(finding) {
                    self.print_finding(finding);
                }
            }
            Event::InputError(message) => {
                self.bar.suspend(|| terminal::print_error(&anyhow!("{message}")));
            }
        }
    }

    /// Prints the findings that were held back, and removes the new corpus entry of each finding that a
    /// more severe one of the same fault has replaced.
    pub fn finish_run(self, summary: &FuzzSummary) {
        for (cases, path) in &self.replay.saved_paths {
            let is_replaced = summary.findings.iter().all(|finding| finding.failed.cases != *cases);
            if is_replaced && self.options.corpus.is_some() && !self.old_entries.contains(path) {
                entries::remove_entry(path);
            }
        }
        for finding in summary.findings.iter().filter(|finding| is_deferred(finding)) {
            self.print_finding(finding);
        }
    }

    fn update_bar(&self, summary: &FuzzSummary) {
        if self.bar.is_hidden() {
            return;
        }
        let elapsed = self.bar.elapsed();
        self.bar.set_position(match self.options.new_case_count {
            Some(_) => summary.statistics.new.count,
            None => elapsed.as_millis() as u64,
        });
        let case_count = summary.statistics.case_count();
        let rate = format_thousands((case_count as f64 / elapsed.as_secs_f64()) as u64);
        let findings = pluralize(summary.findings.len(), "finding");
        self.bar.set_message(format!("{}, {rate}/s, {findings}", pluralize(case_count, "case")));
    }

    fn print_finding(&self, finding: &Finding) {
        if let Some(detail) = self.options.detail {
            let text =
                format_finding(finding, &self.replay.get_replay_info(finding), detail) + "\n";
            // A write error is reported when the summary is printed.
            _ = self.bar.suspend(|| terminal::print_styled(&text));
        }
    }

    /// Saves `finding` if there is a corpus, and returns the path of a file with its input, if any.
    fn store_input(&self, finding: &Finding) -> Option<PathBuf> {
        let Some(directory) = self.options.corpus else { return find_unchanged_input(finding) };
        match save_finding(directory, finding) {
            Ok(path) => Some(path),
            Err(error) => {
                let error = error
                    .context("the finding is not saved; choose another directory with --corpus");
                self.bar.suspend(|| terminal::print_warning(&error));
                None
            }
        }
    }
}

/// Returns whether a more severe finding may replace `finding`, which is then printed last.
fn is_deferred(finding: &Finding) -> bool {
    finding.severity() > Severity::Rejected
}
