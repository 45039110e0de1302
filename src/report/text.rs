//! The report for people: each finding at its source line, the lowest scores, then a tally.

use std::fmt::Write;

use anstyle::Style;

use super::{Report, counted, one_line};
use crate::diagnostic::{Severity, defuse};
use crate::lint::parallel;

const HEADING: Style = Style::new().bold();
const FEWEST_SCORES: usize = 10;
const WIDEST_NAME: usize = 40;

pub fn render(report: &Report<'_>) -> String {
    const BATCH: usize = 128;
    let shown: Vec<_> = report.shown().collect();
    let batches: Vec<_> = shown.chunks(BATCH).collect();
    let draw = |batch: usize| {
        batches[batch]
            .iter()
            .map(|finding| finding.render(report.is_styled) + "\n\n")
            .collect::<String>()
    };
    let mut text = parallel::map(batches.len(), batches.len(), draw).concat();
    text += &defuse(&scores(report));
    text += &report.tally();
    if !report.scores.is_empty() {
        text += &format!(" in {}", report.totals());
        if report.is_brief
            && report
                .findings
                .iter()
                .any(|finding| finding.severity == Severity::Note)
        {
            text +=
                "\n`--verbose` shows the notes, and `bob-mcp explain RULE` tells why a rule speaks";
        }
    }
    text + "\n"
}

fn scores(report: &Report<'_>) -> String {
    let mut tools = report.worst_first();
    let mut hidden = 0;
    if report.is_brief {
        tools.retain(|(_, tool)| tool.earlier != Some(tool.score.points));
        hidden = tools.len().saturating_sub(FEWEST_SCORES);
        tools.truncate(FEWEST_SCORES);
    }
    if tools.is_empty() {
        return String::new();
    }
    let width = tools
        .iter()
        .map(|(_, tool)| tool.name.chars().count())
        .fold("tool".len(), usize::max)
        .min(WIDEST_NAME);
    let heading = if report.is_styled {
        HEADING
    } else {
        Style::new()
    };
    let mut table = format!("{heading}score  {:width$}  missing{heading:#}\n", "tool");
    for (file, tool) in tools {
        let mut line = format!(
            "{:>5}  {:width$}  {}",
            tool.score.points,
            one_line(&tool.name),
            tool.score.missing_parts()
        );
        if let Some(earlier) = tool.earlier.filter(|&earlier| earlier != tool.score.points) {
            line += &format!(" (was {earlier})");
        }
        if report.scores.len() > 1 {
            line += &format!(" ({})", one_line(file));
        }
        let _ = writeln!(table, "{}", line.trim_end());
    }
    if hidden > 0 {
        let _ = writeln!(table, "       and {}", counted(hidden, "other"));
    }
    table + "\n"
}
