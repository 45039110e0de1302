//! `sync`: brings an existing project up to date with its spec, or checks that it is.

use std::path::Path;

use super::{Options, Outcome, Ui, pipeline};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::shell_word;
use crate::hosts::{Machine, Scope};
use crate::lint;
use crate::project::{
    LOCK_FILE, Project, SETTINGS_FILE, Settings, SpecSource, Survey, registration,
};
use crate::spec::{Spec, check_server_name};

/// `folder` is the project's, or one inside it.
pub fn run(machine: &Machine, folder: &Path, options: &Options, ui: &dyn Ui) -> Result<Outcome> {
    let mut project = open(machine, folder)?;
    let (old_scope, old_clients) = (project.settings.scope, project.settings.clients.clone());
    options.apply(&mut project, machine, ui)?;
    let Settings {
        scope,
        clients,
        shared,
        ..
    } = &project.settings;
    if shared.is_none() && (*scope, clients) != (old_scope, &old_clients) {
        ui.step(
            "Note",
            &format!("this choice goes in {SETTINGS_FILE}, which a team shares"),
        );
        ui.step("", "`--local --client NAME` keeps one on this machine");
    }
    if project.settings.is_from_a_newer_version() && !options.force {
        let message = format!(
            "bob-mcp {} wrote this project, and this one is older",
            project.settings.generator
        );
        let help = "upgrade bob-mcp, or go back to this version's runtime with `--force`";
        return Err(Diagnostic::error(message).help(help).into());
    }
    // A server that moves to project scope joins the project that the user works in.
    if (old_scope, project.settings.scope) == (Scope::Global, Scope::Project) {
        project.join_workspace(machine);
    }
    let source = read_spec(&project, options)?;
    ui.diagnostics(renamed(&project, &source.spec).as_slice());
    let (machine, folder) = (project.locate(machine), project.folder.clone());
    registration::find_left_behind(&mut project, &machine);
    pipeline::run(project, source, &folder, &machine, options, ui)
}

/// What [`run`] would do to the project's files. Nothing is written, installed or built.
pub fn check(
    machine: &Machine,
    folder: &Path,
    options: &Options,
    ui: &dyn Ui,
) -> Result<(Project, Survey)> {
    let mut project = open(machine, folder)?;
    options.apply(&mut project, machine, ui)?;
    let source = read_spec(&project, options)?;
    lint::refuse_blockers(&source.spec)?;
    super::review::show_changes(&source, ui);
    let survey = project.survey(&source, &project.plan(&source)?)?;
    Ok((project, survey))
}

fn read_spec(project: &Project, options: &Options) -> Result<SpecSource> {
    let (source, note) = if options.update {
        let note =
            "the project keeps its old copy: once this is corrected, run `sync --update` again";
        (SpecSource::renewed(&project.spec_file()?), note)
    } else if project.folder.join(LOCK_FILE).exists() {
        let note = "if the spec is written for a newer version of the API, run `sync --update`";
        (project.read_spec(), note)
    } else {
        return project.read_spec();
    };
    source.map_err(|mut error| {
        error.0.push(Diagnostic::new(Severity::Note, note));
        error
    })
}

pub(super) fn open(machine: &Machine, folder: &Path) -> Result<Project> {
    let path = machine.folder.join(folder);
    path.metadata()
        .map_err(|error| Diagnostic::io("open", folder, &error))?;
    Project::around(&path)?.ok_or_else(|| {
        let message = format!(
            "found no {SETTINGS_FILE} of a project in {} or above it",
            folder.display()
        );
        let help = "name the project's folder, as in `bob-mcp sync .bob/mcp-servers/NAME`";
        Diagnostic::error(message).help(help).into()
    })
}

/// A new `name` in the spec does not rename the server, since `new` may have been given another.
fn renamed(project: &Project, spec: &Spec) -> Option<Diagnostic> {
    let (current, folder) = (&project.settings.name, shell_word(&project.folder));
    let name = spec
        .name
        .as_ref()
        .filter(|&name| name != current && spec.name != project.local.spec_name)?;
    check_server_name(name).ok()?;
    let message =
        format!("the spec's name is `{name}`, but the server is still called `{current}`");
    let help = format!(
        "to rename it, run `bob-mcp sync {folder} --name {name}`; else write `{current}` in the spec"
    );
    Some(
        Diagnostic::warning(message)
            .at(spec.document.locate("/name"))
            .help(help),
    )
}
