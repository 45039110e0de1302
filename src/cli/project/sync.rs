//! `sync`, and its drift check.

use std::path::PathBuf;

use serde_json::json;

use super::pipeline::Job;
use super::{Flags, summary};
use crate::bob::{Bob, Scope};
use crate::cli::{Format, Outcome, output};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::project::{Project, SETTINGS_FILE};

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, or one inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Write nothing, and fail if the project is out of step with its spec
    #[arg(long, conflicts_with_all = ["dry_run", "force", "env"])]
    check: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args) -> Result<Outcome> {
    std::fs::metadata(&args.dir).map_err(|error| Diagnostic::io("open", &args.dir, &error))?;
    let mut project = Project::around(&args.dir)?.ok_or_else(|| {
        Diagnostic::error(format!(
            "found no {SETTINGS_FILE} of a project in {} or above it",
            args.dir.display()
        ))
        .help("name the project's folder, as in `bob-mcp sync .bob/mcp-servers/NAME`")
    })?;
    let before = (project.settings.scope, project.local.config.clone());
    args.flags.choose(&mut project)?;
    if args.check {
        return check(&project, args.flags.format);
    }
    if project.settings.is_from_a_newer_version() && !args.flags.force {
        let fault = Diagnostic::error(format!(
            "bob-mcp {} wrote this project, and this one is older",
            project.settings.generator
        ));
        return Err(fault
            .help("upgrade bob-mcp, or go back to this version's runtime with `--force`")
            .into());
    }
    let mut bob = Bob::locate_from(&project.workspace())?;
    // A server that moves to project scope joins the project that the user stands in.
    if (before.0, project.settings.scope) == (Scope::Global, Scope::Project) {
        bob = Bob::locate()?;
        project.join_workspace(&bob)?;
    }
    Job {
        lint_folder: project.folder.clone(),
        source: project.read_spec()?,
        project,
        bob,
        flags: &args.flags,
        before,
    }
    .run()
}

fn check(project: &Project, format: Format) -> Result<Outcome> {
    let source = project.read_spec()?;
    crate::lint::refuse_blockers(&source.spec)?;
    let survey = project.survey(&source, &project.plan(&source)?)?;
    let has_drifted = survey.has_drifted(project);
    let outcome = if has_drifted {
        Outcome::Findings
    } else {
        Outcome::Clean
    };
    if format == Format::Json {
        let is_upgrade = !has_drifted && !survey.changes.is_empty();
        output::json(&json!({
            "project": project.folder.to_string_lossy(),
            "drift": has_drifted,
            "upgrade": is_upgrade,
            "files": survey.changes,
            "orphans": survey.orphans,
        }))?;
        return Ok(outcome);
    }
    output::diagnostics(&survey.hand_edits(&project.folder));
    output::diagnostics(&summary::orphans(&survey));
    let (name, folder) = (&project.settings.name, summary::shell_word(&project.folder));
    let text = if has_drifted {
        format!(
            "{}{name} is out of step with its spec. Run `bob-mcp sync {folder}`.\n",
            summary::file_lines(&survey.changes)
        )
    } else if survey.changes.is_empty() {
        format!("{name} is in step with its spec.\n")
    } else {
        format!(
            "{name} is in step with its spec, as bob-mcp {} wrote it.\n\
             `bob-mcp sync {folder}` would upgrade it.\n",
            project.settings.generator
        )
    };
    output::result(&printable(&text))?;
    Ok(outcome)
}
