//! The legacy Kattis package format, which DOMjudge also imports.

use super::problem_package::{
    DescriptionFormat, SOURCE, SUBMISSIONS, TITLE, build_common_files, compute_uuid,
    render_statement,
};
use crate::executor::MIB;
use crate::puzzle::format::{format_answers, input_text};
use crate::testdata::export::{ExportData, Package};

/// All TeX markup that the statement uses, each with its plain-text replacement.
#[rustfmt::skip]
const TEX_REPLACEMENTS: [(&str, &str); 11] = [
    ("\\problemname{", ""), ("\\section*{", ""), ("\\emph{", ""), ("\\texttt{", ""),
    ("\\begin{itemize}\n", ""), ("\\end{itemize}\n", ""), ("\\item", "-"),
    ("\\ldots", "..."), ("\\le", "<="), ("}", ""), ("$", ""),
];
const PLAIN_STATEMENT_WIDTH: usize = 100;

const DESCRIPTION_FORMAT: DescriptionFormat =
    DescriptionFormat { extension: "desc", render: |description| format!("{description}\n") };

pub fn build_package(data: &ExportData) -> Package {
    let uuid = compute_uuid(data);
    let mebibytes = data.limits.memory / MIB;
    let config =
        format!("name: {TITLE}\nuuid: {uuid}\nsource: {SOURCE}\nlimits:\n  memory: {mebibytes}\n");
    // This format derives the time limit from the submissions, but DOMjudge needs an explicit one.
    let domjudge_config = format!("timelimit='{}'\n", data.limits.time.as_secs_f64());
    let mut package = vec![
        ("problem.yaml".into(), config.into()),
        ("domjudge-problem.ini".into(), domjudge_config.into()),
        ("problem_statement/problem.en.tex".into(), render_statement(data).into()),
        ("problem.txt".into(), render_plain_statement(data).into()),
    ];
    // The Kattis checker requires specific versions of Java and PyPy, so only C++ is included.
    let submissions = SUBMISSIONS.iter().filter(|submission| submission.path.ends_with(".cpp"));
    package.extend(build_common_files(data, submissions, &DESCRIPTION_FORMAT));
    package
}

/// Returns the statement and the sample as plain text. DOMjudge cannot display TeX, only a
/// `problem.pdf`, `problem.html` or `problem.txt`.
fn render_plain_statement(data: &ExportData) -> String {
    let mut text = render_statement(data);
    for (markup, replacement) in TEX_REPLACEMENTS {
        text = text.replace(markup, replacement);
    }
    let sample = &data.files[0];
    format!(
        "{}\nSample input\n\n{}\nSample output\n\n{}",
        textwrap::fill(&text, PLAIN_STATEMENT_WIDTH),
        input_text(&sample.cases),
        String::from_utf8_lossy(&format_answers(&sample.answers))
    )
}
