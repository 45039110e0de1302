//! The report for people: each finding at its source line, the lowest scores, then a tally.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use anstyle::Style;
use rayon::prelude::*;

use super::{Report, counted, one_line};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::lint::{Earning, listing};
use crate::text::defuse;

const HEADING: Style = Style::new().bold();
/// With more findings than this, source lines would only bury them.
const MOST_DRAWN: usize = 500;
/// Further warnings of one rule are counted on one line.
const MOST_OF_A_RULE: usize = 5;
const FEWEST_SCORES: usize = 10;
const WIDEST_NAME: usize = 40;

pub fn render(report: &Report<'_>) -> String {
    let (mut shown, mut repeats) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for finding in report.shown() {
        let rule = finding.rule.unwrap_or_default();
        let count = counts.entry(rule).or_default();
        *count += 1;
        match finding.tool.as_deref() {
            Some(tool) if report.is_brief && !finding.is_error() && *count > MOST_OF_A_RULE => {
                repeats.entry(rule).or_default().push(tool)
            }
            _ => shown.push(finding),
        }
    }
    let is_abridged = shown.len() < report.findings.len();
    let mut text = if report.is_brief && shown.len() > MOST_DRAWN {
        shown.into_iter().map(short_form).collect::<String>() + "\n"
    } else {
        let draw = |finding: &&Diagnostic| finding.render(report.is_styled) + "\n\n";
        shown.par_iter().map(draw).collect()
    };
    for (rule, mut tools) in repeats {
        let count = tools.len();
        tools.dedup();
        let line = format!("warning[{rule}]: {count} more, in {}", listing(&tools));
        text += &(defuse(&one_line(&line)) + "\n\n");
    }
    text += &defuse(&scores(report));
    text += &report.tally();
    if !report.scores.is_empty() {
        text += &format!(" in {}", report.totals());
        let is_safe = |finding: &&Diagnostic| {
            finding
                .edit
                .as_ref()
                .is_some_and(|edit| edit.outcome.is_some())
        };
        match report.findings.iter().filter(is_safe).count() {
            0 => {}
            count => text += &format!("\n`--fix` repairs {}", counted(count, "finding")),
        }
        if is_abridged {
            text += "\n`--verbose` shows every finding, and `bob-mcp explain RULE` gives a rule's reasons";
        }
    }
    text + "\n"
}

/// A finding as one line, with its line break.
pub fn short_form(finding: &Diagnostic) -> String {
    let place = finding.location.as_ref().map_or(String::new(), |location| {
        let start = location.start();
        format!(
            "{}:{}:{}: ",
            location.source.name(),
            start.line,
            start.column
        )
    });
    let rule = finding.rule.map(|rule| format!("[{rule}]"));
    let help = finding.help.as_ref().map(|help| format!("; {help}"));
    let [rule, help] = [rule, help].map(Option::unwrap_or_default);
    let line = format!(
        "{place}{}{rule}: {}{help}",
        finding.severity, finding.message
    );
    defuse(&one_line(&line)) + "\n"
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
            one_line(&tool.score.missing_parts())
        );
        if let Some(earlier) = tool.earlier.filter(|&earlier| earlier != tool.score.points) {
            line += &format!(" (was {earlier})");
        }
        if report.scores.len() > 1 {
            line += &format!(" ({})", one_line(file));
        }
        let _ = writeln!(table, "{}", line.trim_end());
        for Earning {
            points,
            reason,
            text,
        } in tool.score.earnings.iter().filter(|_| !report.is_brief)
        {
            let _ = writeln!(
                table,
                "{points:>+11}  {reason:<10}  {}",
                one_line(&excerpt(text))
            );
        }
    }
    if hidden > 0 {
        let _ = writeln!(table, "       and {}", counted(hidden, "other"));
    }
    table + "\n"
}
