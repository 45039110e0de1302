//! Judges a spec's descriptions and schemas. Pure: a spec goes in, findings and scores come out.

mod config;
pub mod credentials;
mod finding;
mod patterns;
pub mod rules;
mod schemas;

use crate::diagnostic::Diagnostic;
use crate::spec::{Spec, Tool};
pub use config::Config;
use finding::{Finding, Place};
use rules::Check;

#[derive(Debug, Default)]
pub struct Checked {
    pub findings: Vec<Diagnostic>,
}

/// Runs every rule.
pub fn check(spec: &Spec, config: &Config) -> Checked {
    let mut findings = blockers(spec);
    findings.extend(spec.warnings.iter().cloned());
    findings.retain(|finding| {
        !config
            .ignores
            .iter()
            .any(|ignore| ignore.covers(finding.rule.unwrap_or_default(), finding.tool.as_deref()))
    });
    Checked { findings }
}

/// Only the faults over which no server can be generated.
pub fn blockers(spec: &Spec) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for rule in rules::ALL {
        let mut found = Vec::new();
        match rule.check {
            Check::Schema(check) => {
                for tool in &spec.tools {
                    let mut own = Vec::new();
                    schemas::Subschema::all(tool)
                        .iter()
                        .for_each(|schema| check(schema, &mut own));
                    found.extend(own.into_iter().map(|finding| (tool, finding)));
                }
            }
            Check::Spec(check) => check(spec, &mut found),
        }
        findings.extend(
            found
                .into_iter()
                .map(|(tool, finding)| place(spec, tool, finding).rule(rule.name)),
        );
    }
    findings
}

fn place(spec: &Spec, tool: &Tool, finding: Finding) -> Diagnostic {
    let pointer = match finding.place {
        Place::Tool(within) => format!("{}{within}", tool.pointer),
        Place::Input(within) => tool.input_pointer(&within),
        Place::Output(within) => format!("{}/outputSchema{within}", tool.pointer),
        Place::Document(pointer) => pointer,
    };
    let mut diagnostic = Diagnostic::error(finding.message)
        .help(finding.help)
        .at(spec.document.locate(&pointer));
    diagnostic.tool = Some(tool.name.clone());
    diagnostic.pointer = Some(pointer);
    diagnostic
}
