//! Parses the reports of sanitizers, failed assertions and uncaught exceptions into diagnostics.

use signal_hook::consts::{SIGABRT, SIGSEGV};

use super::{symbols, warnings};
use crate::executor::{DiagnosticMessage, ExitKind, SourceLocation};
use crate::toolchain::diagnostics::{CrashReport, STACK_OVERFLOW_MESSAGE, SourceLocator};
use crate::toolchain::patterns::{
    RewriteRule, get_first_line, parse_index_error, rewrite_message, skip_to_line_containing,
};
use crate::util::pattern::{capture_groups, get_regex};

const UBSAN_INDEX_PATTERN: &str =
    r"^index (?<index>\S+) out of bounds(?: for type '.*?\[(?<length>\d+)\])?";
/// Matches the message of the `std::out_of_range` that `at()` throws in libstdc++.
const OUT_OF_RANGE_PATTERN: &str = r"\(which is (?<index>\d+)\) >= .*\(which is (?<length>\d+)\)";

/// Rules for the messages of UndefinedBehaviorSanitizer.
#[rustfmt::skip]
const UBSAN_RULES: &[RewriteRule] = &[
    (r"^signed integer overflow: (.+) cannot be represented in type '(.+?)'", "$1 does not fit in $2"),
    (r"^shift exponent (\d+) is too large for (\d+)-bit", "a number of $2 bits is shifted by $1"),
    (r"^shift exponent (-\d+) is negative", "a number is shifted by $1, which is negative"),
    (r"^load of value (\d+), .* type '(?:const )?(?:bool|_Bool)'",
        "a bool holds $1, which is neither true nor false: it was never set, or was overwritten"),
    (r"^division by zero", "a number is divided by zero"),
    (r"null pointer of type", "a null pointer is used"),
    (r"with insufficient space for an object", "a pointer leads outside its array"),
];

/// Rules for invalid accesses that AddressSanitizer reports. A global variable is named only within
/// 30 bytes of the access, since a more distant one is unlikely to be the intended target.
#[rustfmt::skip]
const INVALID_ACCESS_RULES: &[RewriteRule] = &[
    (r"located [12]?\d bytes (?:to the right of|after) global variable '(.+?)'", "past the end of $1"),
    (r"located [12]?\d bytes (?:to the left of|before) global variable '(.+?)'", "before the start of $1"),
    (r"'(\w+)'.* <== Memory access at offset \d+ (?:partially )?overflows", "past the end of $1"),
    (r"'(\w+)'.* <== Memory access at offset \d+ (?:partially )?underflows", "before the start of $1"),
    (r"\A.*heap-use-after-free", "memory that was freed, as by delete, pop() or a vector that grew"),
    (r"\A.*stack-use-after-", "a local variable that no longer exists"),
    (r"\A.*heap-buffer-overflow", "outside a block from new, malloc or a container"),
    (r"\A.*(?:buffer-overflow|buffer-underflow|container-overflow)", "outside an array"),
    (r"address points to the zero page", "through a null pointer"),
    (r"\A.*(?:SEGV|BUS|unknown-crash)", "memory that is not the program's, through a bad index or pointer"),
];

/// Rules for the other errors that AddressSanitizer reports.
#[rustfmt::skip]
const INVALID_OPERATION_RULES: &[RewriteRule] = &[
    (r"^attempting double-free", "memory is freed twice"),
    (r"^attempting free", "memory is freed that did not come from new or malloc"),
    (r"^(\w+)-param-overlap", "$1 copies between ranges that overlap; memmove allows that"),
    (r"^negative-size-param", "a negative number is given as a size"),
    (r"^FPE", "a number is divided by zero"),
];

/// Rules for the assertion messages of libstdc++.
#[rustfmt::skip]
const LIBRARY_ASSERTION_RULES: &[RewriteRule] = &[
    (r"std::(?:__cxx11::)?(?:basic_)?(\w+)<.*?>::operator\[\]", "an index is outside the $1"),
    (r"std::(?:__cxx11::)?(?:basic_)?(\w+)<.*?>::(\w+)\(.*Assertion '.*empty", "$2() is called on an empty $1"),
    (r"Assertion '(.*)' failed", "the standard library is called although $1 does not hold"),
];

/// Rules for a library assertion that printed no message. They match `FUNCTION in FILE`.
#[rustfmt::skip]
const SILENT_ASSERTION_RULES: &[RewriteRule] = &[
    (r"operator\[\].* in .*/(?:stl_|basic_)?(vector|deque|string|array)(?:\.h)?$", "an index is outside the $1"),
    (r"\b(front|back|top|pop|pop_front|pop_back)\b.* in .*/(?:stl_|basic_)?([a-z]+)(?:\.h)?$", "$1() is called on an empty $2"),
];

/// The format of a report in one C or C++ library.
struct ReportFormat {
    /// A substring of the report's first line.
    marker: &'static str,
    pattern: &'static str,
}

/// The formats of a failed `assert` in glibc and on macOS.
const ASSERTION_FORMATS: [ReportFormat; 2] = [
    ReportFormat {
        marker: ": Assertion `",
        pattern: r".*: (?<file>.+?):(?<line>\d+): .*: Assertion `(?<condition>.*)' failed",
    },
    ReportFormat {
        marker: "Assertion failed: (",
        pattern: r"failed: \((?<condition>.*)\), function .*, file (?<file>.+), line (?<line>\d+)",
    },
];

/// The formats of an uncaught exception in libstdc++ and libc++. They capture its type and `what()`.
const EXCEPTION_FORMATS: [ReportFormat; 2] = [
    ReportFormat {
        marker: "terminate called after throwing",
        pattern: r"instance of '(.+)'(?:\n  what\(\): +(.*))?",
    },
    ReportFormat { marker: "libc++abi", pattern: r"uncaught exception of type (.+?)(?:: (.*))?\n" },
];

/// Parses any kind of C or C++ crash report in `stderr`.
pub fn parse_crash_report(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    // AddressSanitizer comes last, because it also reports the abort that follows a failed assertion
    // or an uncaught exception.
    parse_ubsan_report(stderr, locator)
        .or_else(|| parse_library_assertion(stderr, locator))
        .or_else(|| parse_user_assertion(stderr, locator))
        .or_else(|| parse_uncaught_exception(stderr, locator))
        .or_else(|| parse_asan_report(stderr, locator))
}

fn parse_ubsan_report(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    let report = skip_to_line_containing(": runtime error: ", stderr)?;
    let header_regex = get_regex(r"^(.+):(\d+):\d+: runtime error: (.+)");
    let [file, line, description] = capture_groups(header_regex, get_first_line(report))?;
    let trace = resolve_trace_from_location(file, line, report, locator);
    let message: DiagnosticMessage =
        if description.contains("reached the end of a value-returning function") {
            let declaration = trace.first().map_or("", |location| &location.text);
            format!("{} ends without a return", warnings::format_function_name(declaration)).into()
        } else if let Some(message) = parse_index_error(UBSAN_INDEX_PATTERN, description, None) {
            message
        } else {
            rewrite_message(UBSAN_RULES, description).unwrap_or_else(|| description.into()).into()
        };
    Some(CrashReport::new(ExitKind::UndefinedBehaviour, trace, message))
}

/// Returns the location that `file` and `line` in the first line of `report` denote, followed by its
/// callers in the report's stack trace.
fn resolve_trace_from_location(
    file: &str,
    line: &str,
    report: &str,
    locator: &SourceLocator,
) -> Vec<SourceLocation> {
    let reported_location = locator.resolve_location(file, line);
    let mut frames = symbols::resolve_user_frames(report, locator);
    let innermost_frame = frames.next();
    // `file` may start with output of the program, which makes it unreadable. The paths in the stack
    // trace are not affected.
    let location = match reported_location {
        Some(location) if !location.text.is_empty() => Some(location),
        unreadable_location => innermost_frame.clone().or(unreadable_location),
    };
    // A trace that starts at another location may lack a frame, so its next frame may not be the
    // caller.
    let has_callers = innermost_frame == location;
    let mut trace = Vec::from_iter(location);
    if has_callers {
        trace.extend(frames);
    }
    trace
}

fn parse_library_assertion(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    let report = skip_to_line_containing(": Assertion '", stderr)?;
    let header = get_first_line(report);
    if !header.contains("/c++/") {
        return None;
    }
    let message = rewrite_message(LIBRARY_ASSERTION_RULES, header)?;
    let trace = symbols::resolve_user_frames(report, locator);
    Some(CrashReport::new(ExitKind::UndefinedBehaviour, trace, message))
}

fn parse_user_assertion(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    let groups = ASSERTION_FORMATS.iter().find_map(|format| {
        let report = skip_to_line_containing(format.marker, stderr)?;
        get_regex(format.pattern).captures(get_first_line(report))
    })?;
    let message = format!("assert({}) fails", &groups["condition"]);
    let trace = resolve_trace_from_location(&groups["file"], &groups["line"], stderr, locator);
    Some(CrashReport::new(ExitKind::Signal(SIGABRT), trace, message))
}

fn parse_uncaught_exception(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    EXCEPTION_FORMATS.iter().find_map(|format| {
        let report = skip_to_line_containing(format.marker, stderr)?;
        let [type_name, description] = capture_groups(get_regex(format.pattern), report)?;
        let message = parse_index_error(OUT_OF_RANGE_PATTERN, description, Some(type_name))
            .unwrap_or_else(|| format_exception(type_name, description).into());
        let trace = symbols::resolve_user_frames(report, locator);
        Some(CrashReport::new(ExitKind::UncaughtException, trace, message))
    })
}

/// Returns the message for an exception of type `type_name` whose `what()` is `description`.
fn format_exception(type_name: &str, description: &str) -> String {
    let is_container_name = matches!(description, "vector" | "deque" | "basic_string");
    if description.is_empty() || description == type_name {
        format!("an exception of type {type_name} is not caught")
    } else if type_name == "std::out_of_range" && is_container_name {
        let container = description.trim_start_matches("basic_");
        format!("{type_name}: an index is outside the {container}")
    } else {
        format!("{type_name}: {description}")
    }
}

fn parse_asan_report(stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
    let (_, report) = stderr.split_once("ERROR: AddressSanitizer: ")?;
    if report.starts_with("stack-overflow") {
        let location = symbols::find_recursive_call(report, locator);
        return Some(CrashReport::new(ExitKind::Signal(SIGSEGV), location, STACK_OVERFLOW_MESSAGE));
    }
    let trace = symbols::resolve_user_frames(report, locator);
    if ["ABRT", "ILL", "TRAP"].iter().any(|signal| report.starts_with(signal)) {
        // This may be a library assertion without a message: libc++ traps silently, and GCC before
        // version 12 prints to stdout, whose buffer is lost.
        if let Some(call) = symbols::find_library_call(report, locator)
            && let call_text = format!("{} in {}", call.function, call.file)
            && let Some(message) = rewrite_message(SILENT_ASSERTION_RULES, &call_text)
        {
            return Some(CrashReport::new(ExitKind::UndefinedBehaviour, trace, message));
        }
        return Some(CrashReport::new(ExitKind::Signal(SIGABRT), trace, "the program aborts"));
    }
    // A report that matches no rule means that the sanitizer itself ran out of memory.
    let message = rewrite_message(INVALID_OPERATION_RULES, report)
        .or_else(|| format_invalid_access(report))?;
    Some(CrashReport::new(ExitKind::UndefinedBehaviour, trace, message))
}

/// Returns the message for the invalid memory access in AddressSanitizer's `report`, if any.
fn format_invalid_access(report: &str) -> Option<String> {
    let target = rewrite_message(INVALID_ACCESS_RULES, report)?;
    let verb = if report.contains("WRITE") {
        "writes"
    } else if report.contains("READ") {
        "reads"
    } else {
        "uses"
    };
    Some(format!("this {verb} {target}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_diagnostic(stderr: &str) -> String {
        parse_crash_report(stderr, &SourceLocator::default()).unwrap().diagnostic.to_string()
    }

    #[test]
    fn macos_assertions_and_exceptions_are_parsed() {
        assert_eq!(
            format_diagnostic("Assertion failed: (f(n) > 0), function main, file a.cpp, line 7.\n"),
            "a.cpp:7: assert(f(n) > 0) fails"
        );
        assert_eq!(
            format_diagnostic("libc++abi.dylib: terminating with uncaught exception of type int\n"),
            "an exception of type int is not caught"
        );
    }
}
