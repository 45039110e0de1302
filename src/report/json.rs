//! The report for programs.

use std::fmt::Write;

use serde::Serialize;

use super::{BATCH, Report};
use crate::diagnostic::{Diagnostic, Severity};
use crate::lint::Part;
use crate::parallel;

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
        findings: parallel::map_batched(report.findings, BATCH, Finding::of),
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
        }
    }
}

/// Indented JSON, with escapes for what a terminal or a CI runner would obey.
pub fn to_text(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string_pretty(value).expect("reports have only text keys");
    text.push('\n');
    if memchr::memmem::find(text.as_bytes(), b"##[").is_some() {
        text = text.replace("##[", "##\\u005b");
    }
    let is_hazard =
        |c| matches!(c, '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let (mut safe, mut copied) = (String::new(), 0);
    // The first bytes of DEL, the C1 controls and the bidi controls.
    for at in memchr::memchr3_iter(0x7f, 0xc2, 0xe2, text.as_bytes()) {
        if let Some(hazard) = text[at..].chars().next().filter(|&c| is_hazard(c)) {
            let _ = write!(safe, "{}\\u{:04x}", &text[copied..at], u32::from(hazard));
            copied = at + hazard.len_utf8();
        }
    }
    text.replace_range(..copied, &safe);
    text
}
