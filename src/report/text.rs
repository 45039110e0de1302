//! The report for people: each finding at its source line, then a tally.

use std::fmt::Write;

use super::Report;

pub fn render(report: &Report<'_>) -> String {
    let mut text = String::new();
    for finding in report.shown() {
        let _ = writeln!(text, "{}\n", finding.render(true));
    }
    text + &report.tally() + "\n"
}
