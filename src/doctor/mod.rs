//! Audits Bob's configs. Only [`probe`] starts anything.

pub mod checks;
mod fields;
mod generated;
mod paths;
mod probe;
mod safety;

use std::path::Path;

use crate::bob::{Bob, ConfigFile, Scope, Server, Standing};
use crate::diagnostic::{Diagnostic, Result, Severity, display_name};
use checks::{CONFIG_INVALID, FILE_UNREAD, JSON_NONSTANDARD};

pub use fields::malformed;
pub use generated::{endpoint, known_tools, staleness};
pub use paths::needs_cwd;
pub use probe::{Health, probe, protocol_warning};

pub struct Audit {
    pub servers: Vec<Server>,
    pub findings: Vec<Diagnostic>,
}

/// A server under examination.
struct Case<'a> {
    bob: &'a Bob,
    server: &'a Server,
    /// What `${workspaceFolder}` stands for.
    workspace: &'a Path,
    /// True when other people use the file too.
    is_shared: bool,
}

/// Checks the files of one scope or of both, or only `config`.
pub fn audit(bob: &Bob, scope: Option<Scope>, config: Option<&Path>) -> Result<Audit> {
    let (files, faults) = bob.read_files(scope, config)?;
    let mut findings: Vec<_> = faults
        .into_iter()
        .map(|it| CONFIG_INVALID.claim(it))
        .collect();
    let servers = Server::all_in(&files);
    for file in &files {
        let is_shared = file.scope == Scope::Project
            || scope.is_none() && config.is_some_and(|config| !bob.is_global_file(config));
        let workspace = bob.workspace_of(&file.path);
        let mut found = fields::check_root(file);
        found.extend(file.beyond_json().map(|it| JSON_NONSTANDARD.claim(it)));
        for server in servers
            .iter()
            .filter(|server| server.file.path == file.path)
        {
            let case = Case {
                bob,
                server,
                workspace: &workspace,
                is_shared,
            };
            case.check(&mut found);
            found.extend(generated::staleness(bob, server));
        }
        found.sort_by_key(|finding| finding.location.as_ref().map(|it| it.span.start));
        findings.append(&mut found);
    }
    Ok(Audit { servers, findings })
}

/// What is wrong with one entry, as warnings to pass on beside another command's outcome.
pub fn advice(bob: &Bob, server: &Server) -> Vec<Diagnostic> {
    let case = Case {
        bob,
        server,
        workspace: &bob.workspace_of(&server.file.path),
        is_shared: server.file.scope == Scope::Project,
    };
    let mut findings = Vec::new();
    case.check(&mut findings);
    for finding in &mut findings {
        finding.severity = finding.severity.min(Severity::Warning);
    }
    findings
}

impl Case<'_> {
    fn check(&self, findings: &mut Vec<Diagnostic>) {
        if self.server.standing == Standing::Unread {
            findings.push(self.unread(&self.server.file));
        }
        fields::check(self, findings);
        safety::check(self, findings);
        paths::check(self, findings);
    }

    fn unread(&self, file: &ConfigFile) -> Diagnostic {
        let read = match (file.scope, self.bob.files(Scope::Global, None)) {
            (Scope::Global, Ok(files)) => display_name(&files[0]),
            _ => ".bob/mcp.json".to_owned(),
        };
        let message = "the installed Bob is not known to read this file";
        (FILE_UNREAD.at(self.server, "", message)).help(format!("move the entry to {read}"))
    }
}
