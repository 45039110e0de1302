//! SARIF 2.1.0, within the limits of GitHub code scanning.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Report, RuleSummary, full_message, json, portable_path};
use crate::diagnostic::{Diagnostic, Location};

const MOST_RESULTS: usize = 25_000;
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    column_kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    invocations: Option<Value>,
    results: Vec<Alert<'a>>,
}

/// A result that is built only as it is written: all of them at once take more memory than the spec.
struct Alert<'a> {
    finding: &'a Diagnostic,
    fingerprint: &'a str,
}

impl Serialize for Alert<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        result(self.finding, self.fingerprint).serialize(serializer)
    }
}

pub fn render(report: &Report<'_>) -> String {
    let mut findings: Vec<_> = report.findings.iter().zip(fingerprints(report)).collect();
    findings.sort_by_key(|(finding, _)| Reverse(finding.severity));
    let left_out = findings.len().saturating_sub(MOST_RESULTS);
    findings.truncate(MOST_RESULTS);

    let log = Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: json!({ "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": report.rules.iter().map(rule).collect::<Value>(),
            } }),
            column_kind: "unicodeCodePoints",
            invocations: (left_out > 0).then(|| invocations(left_out)),
            results: findings
                .iter()
                .map(|(finding, fingerprint)| Alert {
                    finding,
                    fingerprint,
                })
                .collect(),
        }],
    };
    json::to_text(&log)
}

fn invocations(left_out: usize) -> Value {
    let text = format!(
        "the {left_out} least severe findings were left out, as GitHub takes {MOST_RESULTS}"
    );
    json!([{
        "executionSuccessful": true,
        "toolExecutionNotifications": [{ "level": "warning", "message": { "text": text } }],
    }])
}

fn rule(rule: &RuleSummary) -> Value {
    let documentation = rule.documentation.as_deref().unwrap_or(rule.summary);
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.summary },
        "help": { "text": documentation, "markdown": documentation },
        "defaultConfiguration": { "level": rule.severity },
    })
}

fn result(finding: &Diagnostic, fingerprint: &str) -> Value {
    // In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
    let text = full_message(finding)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    let mut result = json!({
        "ruleId": finding.rule.unwrap_or(env!("CARGO_PKG_NAME")),
        "level": finding.severity,
        "message": { "text": text },
        "partialFingerprints": {
            "bobMcp/v1": fingerprint,
            // The only one that GitHub reads.
            "primaryLocationLineHash": fingerprint,
        },
    });
    result["locations"] = finding.location.iter().map(location).collect();
    if let Some(edit) = &finding.edit {
        let (start, end) = (edit.location.start(), edit.location.end());
        result["fixes"] = json!([{ "artifactChanges": [{
            "artifactLocation": { "uri": uri(edit.location.source.name()) },
            "replacements": [{
                "deletedRegion": {
                    "startLine": start.line,
                    "startColumn": start.column,
                    "endLine": end.line,
                    "endColumn": end.column,
                },
                "insertedContent": { "text": edit.text },
            }],
        }] }]);
    }
    result
}

/// Only the first line of a place: an alert shows in a check only when all its lines are in the diff.
fn location(location: &Location) -> Value {
    let start = location.start();
    let line_end = location.source.line_span(start.line).end;
    let end = location.source.position(location.span.end.min(line_end));
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(location.source.name()) },
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": start.line,
            "endColumn": end.column.max(start.column),
        },
    } })
}

fn uri(name: &str) -> String {
    match url::Url::from_file_path(Path::new(name)) {
        Ok(absolute) => absolute.into(),
        Err(()) => utf8_percent_encode(&portable_path(name), ESCAPED_IN_PATHS).to_string(),
    }
}

/// Names each finding by its rule, tool and place in the tool, never by a line or an index.
fn fingerprints(report: &Report<'_>) -> Vec<String> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let fingerprint = |(index, finding): (usize, &Diagnostic)| {
        let place = report.places.get(index).cloned().unwrap_or_else(|| {
            let keys = finding.pointer.as_deref().unwrap_or_default().split('/');
            keys.filter(|key| key.parse::<usize>().is_err())
                .collect::<Vec<_>>()
                .join("/")
        });
        let digest = Sha256::digest(format!("{:?}", (finding.rule, &finding.tool, place)));
        let leading = digest[..12]
            .iter()
            .fold(0, |number, &byte| number << 8 | u128::from(byte));
        let hash = format!("{leading:024x}");
        let occurrence = seen.entry(hash.clone()).or_default();
        *occurrence += 1;
        format!("{hash}:{occurrence}")
    };
    report
        .findings
        .iter()
        .enumerate()
        .map(fingerprint)
        .collect()
}
