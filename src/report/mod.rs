//! Renders findings as text, JSON, SARIF or GitHub annotations.

mod github;
mod json;
mod sarif;
mod text;

use std::borrow::Cow;

use crate::diagnostic::{Diagnostic, Severity, printable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
}

/// What SARIF says of a rule, beside its findings.
#[derive(Clone, Debug)]
pub struct RuleSummary {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    /// Longer documentation, in Markdown.
    pub documentation: Option<String>,
}

/// Everything that one run has to say. Only `findings` is needed.
#[derive(Clone, Copy, Default)]
pub struct Report<'a> {
    pub findings: &'a [Diagnostic],
    pub rules: &'a [RuleSummary],
    /// For each finding, a name for its place that survives moves. Without these its pointer serves.
    pub places: &'a [String],
    /// Text and annotations count notes without showing them.
    pub fold_notes: bool,
}

impl Report<'_> {
    /// The whole output, ending in a line break. Text is in colour, for the printer to strip.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => defuse(&text::render(self)),
            Format::Json => json::render(self),
            Format::Sarif => sarif::render(self),
            Format::Github => github::render(self),
        }
    }

    fn shown(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_shown =
            |finding: &&Diagnostic| !self.fold_notes || finding.severity > Severity::Note;
        self.findings.iter().filter(is_shown)
    }

    /// Such as "1 error, 2 warnings".
    fn tally(&self) -> String {
        let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .map(|severity| {
                (
                    self.findings
                        .iter()
                        .filter(|f| f.severity == severity)
                        .count(),
                    severity,
                )
            })
            .filter(|&(count, _)| count > 0)
            .map(|(count, severity)| counted(count, &severity.to_string()))
            .collect();
        if counts.is_empty() {
            "no findings".to_owned()
        } else {
            counts.join(", ")
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A finding's message with its help, as one text.
fn full_message(finding: &Diagnostic) -> String {
    let message = one_line(&finding.message);
    match &finding.help {
        Some(help) => format!("{message}\nhelp: {}", one_line(help)),
        None => message.into_owned(),
    }
}

fn one_line(text: &str) -> Cow<'_, str> {
    match printable(text) {
        text if text.contains(['\n', '\t']) => text.replace(['\n', '\t'], " ").into(),
        text => text,
    }
}

/// A file's name as GitHub wants it: with forward slashes and no leading `./`.
fn portable_path(name: &str) -> String {
    let name = name.replace(std::path::MAIN_SEPARATOR, "/");
    name.trim_start_matches("./").to_owned()
}

/// Breaks what a CI runner would obey: `::` at the start of a line, and `##[` anywhere.
fn defuse(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.replace("##[", "##\\[").split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe.push('\\');
        }
        safe.push_str(line);
    }
    safe
}
