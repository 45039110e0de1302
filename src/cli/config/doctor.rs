//! `doctor`: the audit, and its report.

use std::time::Duration;

use serde_json::{Value, json};

use super::selector::{Place, seconds};
use super::table;
use crate::bob::Bob;
use crate::cli::{Outcome, output};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::doctor::{self, Audit, Health, checks};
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
    place: Place,
}

impl Doctor {
    pub fn run(self, bob: &Bob) -> Result<Outcome> {
        let mut audit = doctor::audit(bob, self.place.scope, self.place.config.as_deref())?;
        let count = audit.servers.len();
        let plural = if count == 1 { "" } else { "s" };
        output::step("Checked", &format!("{count} server{plural}"));
        let healths = self.connect.then(|| self.probe(bob, &mut audit));
        self.report(&audit.findings, healths.as_deref())?;
        let fails = |finding: &Diagnostic| finding.severity >= self.fail_on;
        Ok(match audit.findings.iter().any(fails) {
            true => Outcome::Findings,
            false => Outcome::Clean,
        })
    }

    fn probe(&self, bob: &Bob, audit: &mut Audit) -> Vec<Health> {
        let mut agreed = Vec::new();
        for server in audit.servers.iter().filter(|server| server.is_active()) {
            match self.place.confirm(server) {
                Ok(()) => agreed.push(server),
                Err(refusal) => {
                    let skipped = refusal
                        .0
                        .into_iter()
                        .map(|it| checks::CONNECT_SKIPPED.claim(it));
                    audit.findings.extend(skipped);
                }
            }
        }
        let mut healths = doctor::probe(bob, &agreed, self.timeout);
        for health in &mut healths {
            audit.findings.append(&mut health.findings);
        }
        healths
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
            Some(health.name.clone()),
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
