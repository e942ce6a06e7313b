//! Describes the known mistakes that diagnosis detected, and the evidence for them.

use itertools::Itertools;

use super::field::{Field, format_wrapped_fields};
use crate::diagnosis::{DetectedMistake, Experiment, Limit, MistakeEvidence};
use crate::triage::Finding;
use crate::util::text::format_thousands;

/// Formats the known mistakes that were detected in a solver but are the cause of none of its `findings`.
pub fn format_other_mistakes(findings: &[Finding]) -> String {
    let all_detected = findings.iter().flat_map(|finding| &finding.explanation.causes);
    let mut fields = Vec::new();
    for detected in all_detected.unique_by(|detected| detected.mistake.name) {
        let mistake = detected.mistake;
        if findings.iter().any(|finding| finding.cause() == Some(mistake.name)) {
            continue;
        }
        let mut text = describe_mistake(detected);
        if mistake.needs_snake_on_exit() {
            text += " (Only with the snake on the exit.)";
        }
        fields.push(Field::new("Also", format!("{text} Advice: {}", mistake.advice)));
    }
    format_wrapped_fields(fields)
}

/// Returns the name and description of the `detected` mistake, and its measured limit if it has one.
pub fn describe_mistake(detected: &DetectedMistake) -> String {
    let summary = format!("{}: {}", detected.mistake.name, detected.mistake.description);
    match &detected.measured_limit {
        Some((limit, range)) => {
            format!("{summary} {}", describe_limit(limit, *range.start(), *range.end()))
        }
        None => summary,
    }
}

/// Describes a `limit` that was measured to be between `min` and `max`.
fn describe_limit(limit: &Limit, min: u32, max: u32) -> String {
    let unit = match limit {
        Limit::Distance => "cells",
        Limit::Visits => "visits",
        Limit::Depth | Limit::BodyTest => "moves",
        Limit::Pool | Limit::Queue => {
            // The solver's own state count is only approximated, so the range is rounded outwards.
            let precision = if min < 10_000 { 100 } else { 1000 };
            let range = format_range(min / precision * precision, max.next_multiple_of(precision));
            return format!("That is where a plain search would hold about {range}.");
        }
    };
    format!("The limit is about {} {unit}.", format_range(min, max))
}

fn format_range(min: u32, max: u32) -> String {
    if min == max {
        format_thousands(min.into())
    } else {
        format!("{} to {}", format_thousands(min.into()), format_thousands(max.into()))
    }
}

/// Describes the experiment or the probes that show the `detected` mistake.
pub fn describe_evidence(detected: &DetectedMistake) -> String {
    match detected.evidence {
        MistakeEvidence::Experiment(experiment) => describe_experiment(experiment).into(),
        MistakeEvidence::Probes { matching_count, relevant_count } => {
            let quantity = if matching_count == relevant_count {
                format!("all {matching_count}")
            } else {
                format!("{matching_count} of the {relevant_count}")
            };
            let name = detected.mistake.name;
            format!("It answers as {name} does on {quantity} probes where that matters.")
        }
    }
}

fn describe_experiment(experiment: Experiment) -> &'static str {
    match experiment {
        Experiment::RoomVersusCorridor => {
            "It answers in long corridors, but not if one starts in a room of 4x4."
        }
        Experiment::BoardSizeSeries => {
            "It fails on open boards where a plain search holds that many, \
        but not on smaller ones, nor once stones narrow the search."
        }
        Experiment::PeriodicRepeat => {
            "It loses a route only when the same case came 128 or 256 cases before."
        }
        Experiment::CaseNumberWraps => {
            "In a long file, the case number that it prints wraps round."
        }
        Experiment::JoinedLines => {
            "It prints the answers to a long file with no line end between them."
        }
        Experiment::PrecedingStones => {
            "It loses a route after a case with stones on it, and finds it if that case lacks them."
        }
        Experiment::ImmediateRepeat => {
            "Given the same case twice, it finds the route only the first time."
        }
        Experiment::PrecedingFloodFill => {
            "It loses a route after a case whose snake cannot move, unless stones shut that snake in."
        }
        Experiment::UnrelatedBranch => {
            "It loses a route in a small search, but finds it once stones close a side branch, \
        and with rows and columns swapped."
        }
        Experiment::RoomSizeSeries => {
            "It loses a corridor that leads from a large room away from the exit, \
        but not if the room is smaller, nor if the corridor leads towards the exit."
        }
    }
}
