//! What `new` and `sync` say when they end.

use serde_json::{Value, json};

use crate::cli::{Format, Outcome, output};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::shell_word;
use crate::generate::Language;
use crate::hosts::{self, BOB, Host, Notation, Scope};
use crate::ops::{self, Options, Summary};
use crate::project::hosting::{self, Auth};
use crate::project::{Change, Project, Settings, Survey, Verb};
use crate::report::{self, Report, counted};
use crate::text::printable;

const MOST_LISTED: usize = 8;

pub fn print(outcome: ops::Outcome, options: &Options, format: Format) -> Result<Outcome> {
    let summary = match outcome {
        ops::Outcome::Done(summary) => summary,
        ops::Outcome::Refused(findings) => {
            let errors = counted(findings.iter().filter(|it| it.is_error()).count(), "error");
            let fault = Diagnostic::error(format!("the spec has {errors}, so nothing was written"));
            let help = "fix it (`bob-mcp explain RULE` has examples), or pass `--no-lint`";
            output::diagnostics(&[fault.help(help)]);
            if format == Format::Json {
                output::json(&json!({ "findings": findings_json(&findings) }))?;
            }
            return Ok(Outcome::Findings);
        }
    };
    match format {
        Format::Json => output::json(&as_json(&summary, options))?,
        Format::Text if options.dry_run => {
            let diffs: String = summary.configs.iter().map(hosts::Change::diff).collect();
            let (folder, files) = (
                summary.project.folder.display(),
                file_lines(&summary.survey.changes),
            );
            let text =
                format!("In {folder}:\n{files}{diffs}This was a dry run: nothing was changed.\n");
            output::result(&printable(&text))?;
        }
        Format::Text => output::result(&printable(&text(&summary, options)))?,
    }
    Ok(Outcome::Clean)
}

pub fn print_check(project: &Project, survey: &Survey, format: Format) -> Result<Outcome> {
    let has_drifted = survey.has_drifted(project);
    let outcome = if has_drifted {
        Outcome::Findings
    } else {
        Outcome::Clean
    };
    if format == Format::Json {
        output::json(&json!({
            "project": project.folder.to_string_lossy(),
            "drift": has_drifted,
            "upgrade": !has_drifted && !survey.changes.is_empty(),
            "files": survey.changes,
            "toolChanges": survey.tool_changes,
            "orphans": survey.orphans,
        }))?;
        return Ok(outcome);
    }
    output::diagnostics(&survey.hand_edits(&project.folder));
    output::diagnostics(&survey.orphan_warnings());
    let Settings {
        name, generator, ..
    } = &project.settings;
    let sync = format!("`bob-mcp sync {}`", shell_word(&project.folder));
    let text = if has_drifted {
        let files = file_lines(&survey.changes);
        format!("{files}{name} is out of step with its spec. Run {sync}.\n")
    } else if survey.changes.is_empty() {
        format!("{name} is in step with its spec.\n")
    } else {
        format!(
            "{name} is in step with its spec, as bob-mcp {generator} wrote it.\n{sync} would upgrade it.\n"
        )
    };
    output::result(&printable(&text)).map(|()| outcome)
}

fn as_json(summary: &Summary, options: &Options) -> Value {
    let Summary {
        project,
        source,
        survey,
        ..
    } = summary;
    let settings = &project.settings;
    let configs = summary
        .configs
        .iter()
        .map(|it| it.file.path.to_string_lossy());
    json!({
        "name": settings.name,
        "project": project.folder.to_string_lossy(),
        "spec": project.folder.join(&source.file_name).to_string_lossy(),
        "language": settings.language,
        "scope": settings.scope,
        "clients": settings.clients,
        "transport": settings.transport,
        "url": settings.url,
        "auth": summary.auth,
        "tools": Vec::from_iter(source.spec.tools.iter().map(|tool| &tool.name)),
        "dryRun": options.dry_run,
        "built": summary.is_built,
        "registered": summary.is_registered,
        "files": survey.changes,
        "toolChanges": survey.tool_changes,
        "configs": Vec::from_iter(configs),
        "unwritten": survey.unwritten,
        "orphans": survey.orphans,
        "unsetVariables": summary.unset,
        "findings": findings_json(&summary.findings),
        "next": next_steps(summary, options),
    })
}

fn text(summary: &Summary, options: &Options) -> String {
    let Summary {
        project,
        source,
        survey,
        ..
    } = summary;
    let clients = Vec::from_iter(project.settings.clients.iter().map(|host| host.title));
    let state = match (
        summary.is_registered && !clients.is_empty(),
        summary.is_built,
    ) {
        (true, _) => &format!("is registered in {}", clients.join(", ")),
        (_, true) => "is built and answers, but is not registered",
        _ => "is written, but not built or registered",
    };
    let count = counted(source.spec.tools.len(), "tool");
    let mut text = format!("\n{} {state} ({count}).\n\n", project.settings.name);
    let mut row = |label: &str, value: String| text += &format!("  {label:<9}{value}\n");
    row("Project", project.folder.display().to_string());
    if survey.changes.iter().any(|it| it.path == source.file_name) {
        let spec = project.folder.join(&source.file_name);
        row(
            "Spec",
            format!("{} (from now on, edit this copy)", spec.display()),
        );
    }
    for change in &summary.configs {
        row("Config", change.file.path.display().to_string());
    }
    if let Some(copies) = &summary.copies {
        row(
            "Replaced",
            format!("your earlier files are in {}", copies.display()),
        );
    }
    for path in survey.unwritten.iter().take(MOST_LISTED) {
        row("To write", path.clone());
    }
    if let Some(more @ 1..) = survey.unwritten.len().checked_sub(MOST_LISTED) {
        row("", format!("and {more} more"));
    }
    match next_steps(summary, options).as_slice() {
        [] => text,
        steps => format!("{text}\nNext:\n  {}\n", steps.join("\n  ")),
    }
}

/// What a sentence calls the project's clients.
fn client_name(settings: &Settings) -> &'static str {
    match settings.clients.as_slice() {
        [only] => only.title,
        _ => "each client",
    }
}

fn next_steps(summary: &Summary, options: &Options) -> Vec<String> {
    let Summary {
        project,
        survey,
        configs,
        ..
    } = summary;
    let (settings, client) = (&project.settings, client_name(&project.settings));
    let flag = if options.no_lint { " --no-lint" } else { "" };
    let sync = format!("bob-mcp sync {}{flag}", shell_word(&project.folder));
    let mut steps = Vec::new();
    if !summary.unset.is_empty() {
        let names = summary.unset.join(", ");
        let needs_stored =
            |host: &&&Host| host.notation == Notation::Plain && host.forwarding.is_none();
        let reason = match settings.clients.iter().find(needs_stored) {
            Some(host) => format!("Since {host} cannot pass on {names}"),
            None => format!("Unless {client}'s environment has {names}"),
        };
        steps.push(format!(
            "{reason}, run this in a terminal to be asked: {sync}"
        ));
    }
    if !survey.unwritten.is_empty() {
        steps.push(format!(
            "Write {}, then run: {sync}",
            counted(survey.unwritten.len(), "handler")
        ));
    } else if !summary.is_registered {
        steps.push(format!("To register it, run: {sync}"));
    }
    steps.extend(
        summary
            .auth
            .into_iter()
            .flat_map(|auth| hosting_steps(project, auth)),
    );
    let sent = summary
        .source
        .spec
        .env
        .iter()
        .filter(|it| it.header.is_some() && settings.url.is_some());
    steps.extend(sent.map(|it| {
        format!(
            "Set {} in {client}'s environment to your own value.",
            it.name
        )
    }));
    if !summary.is_registered {
        return steps;
    }
    let added: Vec<_> = configs
        .iter()
        .filter(|it| it.old.is_none())
        .map(|it| it.file.host)
        .collect();
    let hints = added.iter().map(|host| host.hint(settings.scope));
    steps.extend(hints.filter(|hint| !hint.is_empty()).map(str::to_owned));
    if settings.url.is_some() {
        return steps;
    }
    // Bob watches its config, and a global entry changes with each build.
    let reconnects = |host| {
        host == BOB
            && (settings.scope == Scope::Global || configs.iter().any(|it| it.file.host == BOB))
    };
    for host in settings
        .clients
        .iter()
        .filter(|&&it| summary.needs_restart && !reconnects(it) && !added.contains(&it))
    {
        steps.push(format!(
            "Restart {} in {host}'s MCP settings, so that the new build runs.",
            settings.name
        ));
    }
    if let (Some(host), Some(tool), []) = (
        added.first(),
        summary.source.spec.tools.first(),
        &survey.unwritten[..],
    ) {
        let trust = if settings.scope == Scope::Project {
            " --scope project"
        } else {
            ""
        };
        steps.push(format!(
            "Ask {host} to use {}, or try it with `{}`.",
            tool.name,
            host.command_line(&format!("call {}{trust}", settings.name))
        ));
    }
    steps
}

/// How to start the HTTP server, and how the client signs in.
fn hosting_steps(project: &Project, auth: Auth) -> [String; 2] {
    let Settings {
        name,
        url,
        language,
        ..
    } = &project.settings;
    let start = match language {
        Language::Typescript => "npm start",
        Language::Rust => "cargo run",
    };
    let (folder, client) = (shell_word(&project.folder), client_name(&project.settings));
    let subject = client.replacen("each", "Each", 1);
    let (token, variable) = (hosting::TOKEN, hosting::token_variable(name));
    let reach = match (url, auth) {
        (None, _) => format!(
            "{subject} starts its own copy over stdio. Once the server is hosted, run: bob-mcp sync {folder} --url URL"
        ),
        (Some(url), Auth::OAuth) => format!("{subject} calls {url}, and asks you to sign in."),
        (Some(url), Auth::Token) => format!(
            "{subject} calls {url}. Set {variable} in {client}'s environment to the server's {token}."
        ),
    };
    let guard = match auth {
        Auth::Token => format!(", guarded by the {token} in .env"),
        Auth::OAuth => String::new(),
    };
    [
        format!("To serve HTTP{guard}, run: cd {folder} && {start}"),
        reach,
    ]
}

fn findings_json(findings: &[Diagnostic]) -> Value {
    let text = Report {
        findings,
        ..Report::default()
    }
    .render(report::Format::Json);
    serde_json::from_str::<Value>(&text).unwrap_or_default()["findings"].take()
}

fn file_lines(changes: &[Change]) -> String {
    let line = |change: &Change| match change.verb {
        Verb::Create => format!("  create {}\n", change.path),
        Verb::Update => format!("  update {}\n", change.path),
        Verb::Remove => format!("  remove {}\n", change.path),
    };
    changes.iter().map(line).collect()
}
