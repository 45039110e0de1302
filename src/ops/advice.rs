//! Warnings about a project's entries in its clients.

use crate::diagnostic::Diagnostic;
use crate::files::shell_word;
use crate::hosts::{Entry, Scope, ToolList};
use crate::project::Project;
use crate::project::registration::Registration;
use crate::text::closest;

/// What will not work as the user expects, now that the entries are written.
pub fn warnings(
    registration: &Registration<'_>,
    entries: &[Entry],
    tools: &[String],
) -> Vec<Diagnostic> {
    let Project {
        folder,
        settings,
        local,
    } = registration.project;
    let mut warnings = Vec::new();
    if settings.scope == Scope::Project
        && settings.url.is_none()
        && !folder.starts_with(&registration.machine.root)
    {
        let message = "the server lies outside the project, so its entry works only here";
        let help = "to share it, create it without `--dir` or BOB_MCP_DIR";
        warnings.push(Diagnostic::warning(message).help(help));
    }
    let added: Vec<&str> = tools
        .iter()
        .filter(|it| !local.tools.contains(it))
        .map(String::as_str)
        .collect();
    let longest = registration.spec.longest_timeout_seconds();
    for entry in entries {
        let (host, name) = (entry.host, &settings.name);
        if host.timeout.is_none() && longest > 60.0 {
            let message =
                format!("a tool may take {longest} s, but an entry of {host} has no timeout");
            warnings.push(
                Diagnostic::warning(message).help(format!("{host} may give up on the call sooner")),
            );
        }
        let mut place = format!("--scope {}", settings.scope.name());
        place.extend(
            local
                .configs
                .get(host.id)
                .map(|it| format!(" --config {}", shell_word(it))),
        );
        let disabled = entry.tools(ToolList::Disabled).into_iter();
        for old in disabled.filter(|old| !tools.iter().any(|it| it == old)) {
            let only = added.first().copied().filter(|_| added.len() == 1);
            let new = only
                .or(closest(old, added.iter().copied()))
                .unwrap_or("NEW_NAME");
            let [disable, enable] = [("disable", new), ("enable", old)]
                .map(|(verb, tool)| host.command_line(&format!("{verb} {name} {tool} {place}")));
            let message =
                format!("`{old}` is disabled in {host}, but the server no longer lists it");
            let help = format!(
                "if it was renamed, it is on again: run `{disable}`\nto clear the old name, run `{enable}`"
            );
            warnings.push(Diagnostic::warning(message).help(help));
        }
    }
    warnings
}
