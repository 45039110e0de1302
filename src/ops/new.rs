//! `new`: decides the name, the folder and the spec of a project that may not exist yet.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Options, Outcome, Ui, pipeline};
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Syntax;
use crate::files::{absolute, is_temporary, shell_word};
use crate::generate::{self, Language};
use crate::hosts::{BOB, Machine, bob};
use crate::project::{self, Local, Project, Settings, SpecSource};
use crate::spec::{FILE_STEM, check_server_name};

/// Gives the text of a spec for a server of this name.
pub type WriteSpec = fn(&str) -> Result<String>;

#[derive(Default)]
pub struct Request {
    /// `None` for the spec's.
    pub name: Option<String>,
    /// A file, the URL of an OpenAPI document, or `-` for standard input.
    pub spec: Option<PathBuf>,
    /// Used if there is no spec, in place of the starter.
    pub write_spec: Option<WriteSpec>,
    pub language: Option<Language>,
    /// The project's parent folder. `None` for Bob's MCP directory.
    pub parent: Option<PathBuf>,
    pub options: Options,
}

pub fn run(machine: &Machine, request: &Request, ui: &dyn Ui) -> Result<Outcome> {
    let options = &request.options;
    let read = |path| SpecSource::given(path, request.name.as_deref());
    let given = request.spec.as_deref().map(read).transpose()?;
    let name = name(request, given.as_ref())?;
    let parent = match &request.parent {
        Some(parent) => absolute(&machine.folder.join(parent))?,
        None => bob::mcp_directory(machine, options.scope.unwrap_or_default())?,
    };
    let mut project = open(&parent.join(&name), request, given.as_ref())?;
    project.settings.name.clone_from(&name);
    project.settings.language = request.language.unwrap_or(project.settings.language);
    project.local.is_unfinished = true;
    options.apply(&mut project, machine, ui)?;
    project.join_workspace(machine);

    let mut source = match given {
        Some(source) => source,
        None if !project.spec_files().is_empty() => project.read_spec()?,
        None => {
            let text = request.write_spec.unwrap_or(generate::starter_spec)(&name)?;
            SpecSource::from_bytes(Path::new(&format!("{FILE_STEM}.yaml")), text.into())?
        }
    };
    source.move_to(&project.folder, &machine.folder)?;
    project.local.spec_name.clone_from(&source.spec.name);
    let spec_path = request.spec.as_deref().map(absolute).transpose()?;
    let lint_folder = spec_path
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&project.folder)
        .to_owned();
    pipeline::run(project, source, &lint_folder, machine, options, ui)
}

fn name(request: &Request, source: Option<&SpecSource>) -> Result<String> {
    let Some(name) = request.name.clone().or_else(|| source?.spec.name.clone()) else {
        let help = match source {
            Some(_) => "add `name` to the spec, or give one: `bob-mcp new NAME --spec FILE`",
            None => "give one, as in `bob-mcp new hello`",
        };
        return Err(Diagnostic::error("the server has no name")
            .help(help)
            .into());
    };
    check_server_name(&name).map_err(|fault| match Syntax::of_path(Path::new(&name)) {
        Some(_) => fault.help(format!("to use it as the spec, write `--spec {name}`")),
        None => *fault,
    })?;
    Ok(name)
}

/// The project to carry on with, or a new one if the folder is free.
fn open(folder: &Path, request: &Request, given: Option<&SpecSource>) -> Result<Project> {
    let local = Local::read(folder);
    let is_allowed = request.options.force || local.is_unfinished;
    let (fault, help) = match Project::at(folder)? {
        Some(project) if is_allowed => return Ok(project),
        None if is_allowed || is_free(folder, request.spec.as_deref(), given) => {
            let scope = request.options.scope.unwrap_or_default();
            let settings = Settings {
                scope,
                clients: Vec::from_iter(request.options.clients.is_empty().then_some(BOB)),
                ..Settings::default()
            };
            let folder = folder.to_owned();
            return Ok(Project {
                folder,
                settings,
                local,
            });
        }
        Some(_) => {
            let sync = format!("bob-mcp sync {}", shell_word(folder));
            let help = format!("edit it and run `{sync}`, or replace its spec with `--force`");
            ("is a project already", help)
        }
        None => {
            let help = "choose another name or `--dir`, or add to its files with `--force`";
            ("is not empty", help.to_owned())
        }
    };
    let message = format!("{} {fault}", folder.display());
    Err(Diagnostic::error(message).help(help).into())
}

/// True if the folder holds nothing but the spec itself, its document, and what a killed run left.
fn is_free(folder: &Path, spec: Option<&Path>, given: Option<&SpecSource>) -> bool {
    let linked = given
        .and_then(|source| source.link.as_ref())
        .map_or(&[][..], |link| &link.files);
    let spec = spec.and_then(|spec| absolute(spec).ok());
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.all(|file| {
        let name = file.file_name();
        Some(file.path()) == spec
            || linked.iter().any(|(path, _)| path.starts_with(file.path()))
            || name == project::LOCAL_FOLDER
            || is_temporary(&name)
    })
}
