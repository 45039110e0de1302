//! `doctor`: the audit, and its report.

use std::time::Duration;

use serde_json::{Value, json};

use super::selector::{AnyPlace, seconds};
use super::table;
use crate::cli::terminal::Terminal;
use crate::cli::{Outcome, output};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::doctor::{Health, checks};
use crate::hosts::{BOB, Machine};
use crate::ops::config;
use crate::report::{Format, Report, RuleSummary};

#[derive(clap::Args)]
pub struct Doctor {
    /// Also start each enabled server, and look at its tools
    #[arg(long)]
    connect: bool,
    /// Seconds to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The least severity that fails the run
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: Severity,
    #[command(flatten)]
    place: AnyPlace,
}

impl Doctor {
    pub fn run(self, machine: &Machine) -> Result<Outcome> {
        let connect = self.connect.then_some(self.timeout);
        let (audit, healths) = config::audit(machine, &self.place.selection(), connect, &Terminal)?;
        self.report(&audit.findings, self.connect.then_some(&healths))?;
        let fails = |finding: &Diagnostic| finding.severity >= self.fail_on;
        Ok(match audit.findings.iter().any(fails) {
            true => Outcome::Findings,
            false => Outcome::Clean,
        })
    }

    fn report(&self, findings: &[Diagnostic], healths: Option<&[Health]>) -> Result<()> {
        let summarise = |check: &checks::Check| RuleSummary {
            name: check.name,
            severity: check.severity,
            summary: check.summary,
            documentation: None,
        };
        let rules: Vec<_> = checks::ALL.iter().map(summarise).collect();
        let report = Report {
            findings,
            rules: &rules,
            is_styled: output::is_styled(),
            ..Report::default()
        };
        let rendered = report.render(self.format);
        match (self.format, healths) {
            (Format::Json, Some(healths)) => {
                let mut merged: Value = serde_json::from_str(&rendered).unwrap_or_default();
                merged["servers"] = json!(healths);
                output::json(&merged)
            }
            (Format::Text, Some(healths @ [_, ..])) => {
                output::result(&format!("{}\n{rendered}", health_table(healths)))
            }
            _ => output::result(&rendered),
        }
    }
}

fn health_table(healths: &[Health]) -> String {
    let rows = healths.iter().map(|health| {
        [
            Some(match health.client == BOB {
                true => health.name.clone(),
                false => format!("{} ({})", health.name, health.client.id),
            }),
            Some(if health.connected { "ok" } else { "failed" }.to_owned()),
            health.startup_ms.map(|time| format!("{time} ms")),
            health.tools.map(|count| count.to_string()),
            health.tokens.map(|count| format!("~{count} tokens")),
            health.score.map(|score| format!("{score}/100")),
        ]
        .map(Option::unwrap_or_default)
    });
    table::render(
        ["SERVER", "STATUS", "START-UP", "TOOLS", "CONTEXT", "SCORE"],
        rows,
    )
}
