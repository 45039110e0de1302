//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use std::cmp::Reverse;

use super::{Report, full_message, one_line, portable_path};
use crate::diagnostic::{Diagnostic, Location, Severity};

pub fn render(report: &Report<'_>) -> String {
    // GitHub shows only the first ten of each level.
    let mut findings: Vec<&Diagnostic> = report.shown().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let totals = if report.scores.is_empty() {
        String::new()
    } else {
        format!(" in {}", report.totals())
    };
    findings.into_iter().map(annotation).collect::<String>() + &report.tally() + &totals + "\n"
}

fn annotation(finding: &Diagnostic) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let mut properties = String::new();
    // A running server's tool list, named as in `<server>`, is no file of the repository.
    let is_in_file = |location: &&Location| !location.source.name().starts_with('<');
    if let Some(location) = finding.location.as_ref().filter(is_in_file) {
        let (start, end) = (location.start(), location.end());
        let file = property(&portable_path(location.source.name()));
        properties = format!("file={file},line={},col={},", start.line, start.column);
        if start.line == end.line {
            properties += &format!("endColumn={},", end.column);
        }
    }
    let title = property(finding.rule.unwrap_or(env!("CARGO_PKG_NAME")));
    format!(
        "::{level} {properties}title={title}::{}\n",
        data(&full_message(finding))
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\n', "%0A")
        .replace("##[", "##\\[")
}

fn property(text: &str) -> String {
    data(&one_line(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
