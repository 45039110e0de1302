//! The report for programs.

use serde::Serialize;

use super::Report;
use crate::diagnostic::{Diagnostic, Severity};
use crate::lint::Part;
use crate::text::hidden;

#[derive(Serialize)]
struct Output<'a> {
    findings: Vec<Finding<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tool<'a> {
    file: &'a str,
    name: &'a str,
    score: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier_score: Option<u8>,
    missing: &'a [Part],
    tokens: usize,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: Option<&'a str>,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    tool: Option<&'a str>,
    pointer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix<'a>>,
}

/// Text to write in place of a range of the finding's file. The end is not part of the range.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix<'a> {
    /// True when `--fix` makes it.
    safe: bool,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: &'a str,
}

pub fn render(report: &Report<'_>) -> String {
    let tools = report.tools().map(|(file, tool)| Tool {
        file,
        name: &tool.name,
        score: tool.score.points,
        earlier_score: tool.earlier,
        missing: &tool.score.missing,
        tokens: tool.tokens,
    });
    to_text(&Output {
        tools: tools.collect(),
        findings: report.findings.iter().map(Finding::of).collect(),
    })
}

impl<'a> Finding<'a> {
    fn of(finding: &'a Diagnostic) -> Self {
        let start = finding.location.as_ref().map(|location| location.start());
        Self {
            rule: finding.rule,
            severity: finding.severity,
            message: &finding.message,
            help: finding.help.as_deref(),
            file: finding
                .location
                .as_ref()
                .map(|location| location.source.name()),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            tool: finding.tool.as_deref(),
            pointer: finding.pointer.as_deref(),
            fix: finding.edit.as_deref().map(|edit| {
                let (start, end) = (edit.location.start(), edit.location.end());
                Fix {
                    safe: edit.outcome.is_some(),
                    line: start.line,
                    column: start.column,
                    end_line: end.line,
                    end_column: end.column,
                    text: &edit.text,
                }
            }),
        }
    }
}

/// Indented JSON, with escapes for what a terminal or a CI runner would obey.
pub fn to_text(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("reports have only text keys");
    let escape = |c: char| {
        let mut units = [0; 2];
        let units = c.encode_utf16(&mut units).iter();
        units.map(|unit| format!("\\u{unit:04x}")).collect()
    };
    hidden::replace(&text, escape).replace("##[", "##\\u005b") + "\n"
}
