//! `test`, and its report.

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use crate::cli::terminal::Terminal;
use crate::cli::{Format, Outcome, output};
use crate::diagnostic::Result;
use crate::hosts::Machine;
use crate::ops::test::{self, Failure, Status, Verdict};
use crate::text::printable;

const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const CONTEXT_LINES: usize = 3;
const MOST_LINES: usize = 60;
const MOST_LINE_CHARS: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, or one inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Also run the tests that call a real API, with the real secrets
    #[arg(long)]
    live: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(machine: &Machine, args: &Args) -> Result<Outcome> {
    let verdicts = test::run(machine, &args.dir, args.live, &Terminal)?;
    let [passed, failed, skipped] = counts(&verdicts);
    match args.format {
        Format::Json => output::json(
            &json!({ "passed": passed, "failed": failed, "skipped": skipped, "tests": verdicts }),
        )?,
        Format::Text if verdicts.is_empty() => output::result(
            "The spec has no tests. Add `tests` to a tool, as in `tests: [{ args: {}, expect: { contains: ... } }]`.\n",
        )?,
        Format::Text => {
            let lines: String = verdicts.iter().map(heading).collect();
            output::result(&format!("{lines}\n{}", report(&verdicts)))?;
        }
    }
    Ok(if failed == 0 {
        Outcome::Clean
    } else {
        Outcome::Findings
    })
}

fn counts(verdicts: &[Verdict]) -> [usize; 3] {
    [Status::Passed, Status::Failed, Status::Skipped]
        .map(|status| verdicts.iter().filter(|it| it.status == status).count())
}

fn heading(verdict: &Verdict) -> String {
    let Verdict {
        tool, number, name, ..
    } = verdict;
    let name = name
        .as_ref()
        .map_or(String::new(), |name| format!(": {name}"));
    let title = format!("{tool} #{number}{name}");
    let title = printable(&title);
    match verdict.status {
        Status::Passed => format!("{GREEN}ok{GREEN:#}      {title}\n"),
        Status::Failed => format!("{RED}FAILED{RED:#}  {title}\n"),
        Status::Skipped => {
            format!("skipped {title} (it calls a real API: add `reply`, or pass `--live`)\n")
        }
    }
}

/// Each failure in full, and the counts.
pub fn report(verdicts: &[Verdict]) -> String {
    let mut text = String::new();
    for verdict in verdicts.iter().filter(|it| it.status == Status::Failed) {
        text += &heading(verdict);
        for failure in &verdict.failures {
            let _ = writeln!(
                text,
                "  {}",
                printable(&format!("{}: {}", failure.place, failure.message))
            );
            text += &indented(details(failure));
        }
        if !verdict.logs.is_empty() {
            text += "  the server logged:\n";
            text += &indented(
                verdict
                    .logs
                    .iter()
                    .map(|line| (Style::new(), line.clone()))
                    .collect(),
            );
        }
        text.push('\n');
    }
    let [passed, failed, skipped] = counts(verdicts);
    let skipped = if skipped > 0 {
        format!(", {skipped} skipped")
    } else {
        String::new()
    };
    text + &format!("{passed} passed, {failed} failed{skipped}\n")
}

/// What the tool gave, or how that differs from what was expected.
fn details(failure: &Failure) -> Vec<(Style, String)> {
    let actual = Vec::from_iter(failure.actual.iter().flat_map(|it| it.lines()));
    let Some(expected) = &failure.expected else {
        return actual
            .iter()
            .map(|line| (Style::new(), (*line).to_owned()))
            .collect();
    };
    let expected = Vec::from_iter(expected.lines());
    let changes = diff::slice(&expected, &actual);
    let mut lines = vec![
        (RED, "- expected".to_owned()),
        (GREEN, "+ actual".to_owned()),
        (Style::new(), String::new()),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut near = changes[index.saturating_sub(CONTEXT_LINES)..]
            .iter()
            .take(index.min(CONTEXT_LINES) + CONTEXT_LINES + 1);
        let line = match change {
            diff::Result::Left(line) => (RED, format!("- {line}")),
            diff::Result::Right(line) => (GREEN, format!("+ {line}")),
            _ if near.all(|it| matches!(it, diff::Result::Both(..))) => {
                (Style::new(), "...".to_owned())
            }
            diff::Result::Both(line, _) => (Style::new(), format!("  {line}")),
        };
        lines.push(line);
    }
    lines.dedup_by(|a, b| a.1 == "..." && b.1 == "...");
    lines
}

fn indented(lines: Vec<(Style, String)>) -> String {
    let mut text = String::new();
    for (style, line) in lines.iter().take(MOST_LINES) {
        let start: String = line.chars().take(MOST_LINE_CHARS).collect();
        let rest = if start.len() < line.len() { "..." } else { "" };
        let gap = if line.is_empty() { "" } else { "    " };
        let _ = writeln!(text, "{gap}{style}{}{rest}{style:#}", printable(&start));
    }
    if lines.len() > MOST_LINES {
        text += "    ... `bob-mcp test --format json` shows the rest\n";
    }
    text
}
