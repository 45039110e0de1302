//! Finds faults in clients' configs, by each client's rules. Only [`probe`] starts anything.

pub mod checks;
mod fields;
mod generated;
mod paths;
mod probe;
mod safety;

use crate::diagnostic::{Diagnostic, Result, Severity, display_name};
use crate::hosts::{Machine, Scope, Selection, Server, Standing};
use checks::{CONFIG_INVALID, Case, FILE_UNREAD, JSON_NONSTANDARD};

pub use fields::malformed;
pub use generated::{Inspection, project};
pub use paths::has_unanchored_path;
pub use probe::{Health, probe, protocol_warning};

pub struct Audit {
    pub servers: Vec<Server>,
    pub findings: Vec<Diagnostic>,
}

pub fn audit(machine: &Machine, selection: &Selection) -> Result<Audit> {
    let inventory = selection.inventory(machine)?;
    let faults = inventory.faults.into_iter();
    let mut findings: Vec<_> = faults.map(|it| CONFIG_INVALID.claim(it)).collect();
    let is_named = selection.scope.is_none() && selection.config.is_some();
    for file in &inventory.files {
        let is_shared = file.scope == Scope::Project
            || is_named && !file.host.is_global_file(machine, &file.path);
        let mut found = fields::check_root(file);
        found.extend(file.beyond_json().map(|it| JSON_NONSTANDARD.claim(it)));
        for server in (inventory.servers.iter()).filter(|it| std::sync::Arc::ptr_eq(&it.file, file))
        {
            found.extend(check(&Case {
                machine,
                server,
                is_shared,
            }));
            found.extend(Inspection::of(server).staleness());
        }
        found.sort_by_key(|finding| finding.location.as_ref().map(|it| it.span.start));
        findings.append(&mut found);
    }
    Ok(Audit {
        servers: inventory.servers,
        findings,
    })
}

/// What is wrong with one entry, as warnings to pass on beside another command's outcome.
pub fn advice(machine: &Machine, server: &Server) -> Vec<Diagnostic> {
    let is_shared = server.file.scope == Scope::Project;
    let mut findings = check(&Case {
        machine,
        server,
        is_shared,
    });
    for finding in &mut findings {
        finding.severity = finding.severity.min(Severity::Warning);
    }
    findings
}

fn check(case: &Case<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(unread(case));
    fields::check(case, &mut findings);
    safety::check(case, &mut findings);
    paths::check(case, &mut findings);
    findings
}

fn unread(
    &Case {
        machine, server, ..
    }: &Case<'_>,
) -> Option<Diagnostic> {
    let host = (server.standing == Standing::Unread).then_some(server.entry.host)?;
    let read = match server.file.scope {
        Scope::Global => display_name(&host.files(machine, Scope::Global).ok()?.written[0]),
        Scope::Project => (*host.project.first()?).to_owned(),
    };
    let message = format!("the installed {host} is not known to read this file");
    Some(
        FILE_UNREAD
            .at(server, "", message)
            .help(format!("move the entry to {read}")),
    )
}
