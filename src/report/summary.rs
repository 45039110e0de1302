//! The Markdown summary of a GitHub Actions step.

use std::cmp::Reverse;
use std::fmt::Write;

use super::{Report, counted, one_line, portable_path};
use crate::diagnostic::{Diagnostic, Severity};

/// Three tables of this size stay inside the mebibyte that GitHub takes.
const MOST_TABLE_BYTES: usize = 300_000;
const FINDINGS_HEAD: &str = "| Level | Rule | Place | Finding | Fix |\n|---|---|---|---|---|\n";

pub fn render(report: &Report<'_>) -> String {
    let mut page = format!(
        "## bob-mcp lint\n\n**{}** in {}\n",
        report.tally(),
        report.totals()
    );
    let (mut serious, notes): (Vec<&Diagnostic>, Vec<&Diagnostic>) = report
        .findings
        .iter()
        .partition(|finding| finding.severity > Severity::Note);
    serious.sort_by_key(|finding| Reverse(finding.severity));
    page += &table(FINDINGS_HEAD, serious.into_iter().map(finding_row));

    let mut tools = report.worst_first();
    tools.sort_by_key(|(_, tool)| tool.earlier == Some(tool.score.points));
    let is_compared = report
        .scores
        .iter()
        .any(|scores| scores.checked.earlier_tokens.is_some());
    let rows = tools.into_iter().map(|(file, tool)| {
        let change = match tool
            .earlier
            .map(|earlier| i16::from(tool.score.points) - i16::from(earlier))
        {
            Some(0) => String::new(),
            Some(change) => format!("{change:+}"),
            None => if is_compared { "new" } else { "" }.to_owned(),
        };
        let (name, file) = (code(&tool.name), code(&portable_path(file)));
        format!(
            "| {name} | {} | {change} | {} | {} | {file} |\n",
            tool.score.points,
            code(&tool.score.missing_parts()),
            tool.tokens
        )
    });
    page += &table(
        "| Tool | Score | Change | Missing | Tokens | File |\n|---|--:|--:|---|--:|---|\n",
        rows,
    );

    if !notes.is_empty() {
        let title = counted(notes.len(), "note");
        let _ = writeln!(
            page,
            "\n<details><summary>{title}</summary>\n{}\n</details>",
            table(FINDINGS_HEAD, notes.into_iter().map(finding_row))
        );
    }
    page + "\n"
}

fn table(head: &str, mut rows: impl ExactSizeIterator<Item = String>) -> String {
    if rows.len() == 0 {
        return String::new();
    }
    let mut table = format!("\n{head}");
    while table.len() < MOST_TABLE_BYTES
        && let Some(row) = rows.next()
    {
        table += &row;
    }
    if rows.len() > 0 {
        let _ = writeln!(table, "\n{} did not fit.", counted(rows.len(), "more row"));
    }
    table
}

fn finding_row(finding: &Diagnostic) -> String {
    let place = finding.location.as_ref().map(|location| {
        format!(
            "{}:{}",
            portable_path(location.source.name()),
            location.start().line
        )
    });
    let [place, message, help] = [
        place.as_deref(),
        Some(&finding.message),
        finding.help.as_deref(),
    ]
    .map(|text| code(text.unwrap_or_default()));
    format!(
        "| {} | {} | {place} | {message} | {help} |\n",
        finding.severity,
        finding.rule.unwrap_or_default()
    )
}

/// Text as a code span, the only place where GitHub makes no link of an address or an `@name`.
/// What could end the span or its cell becomes a look-alike, which is safe in any renderer.
fn code(text: &str) -> String {
    const LONGEST: usize = 400;
    let safe = |c| match c {
        '`' => '\'',
        '|' => '¦',
        '<' => '‹',
        '>' => '›',
        other => other,
    };
    let text: String = one_line(text).chars().take(LONGEST).map(safe).collect();
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("`{}`", text.replace("](", "] ("))
    }
}
