//! `new`: settles the name, the folder and the spec of a project that may not exist yet.

use std::fs;
use std::path::{Path, PathBuf};

use super::Flags;
use super::pipeline::Job;
use crate::bob::{Bob, Scope};
use crate::cli::Outcome;
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::{self, Language};
use crate::project::{self, Local, Project, Settings, SpecSource};
use crate::spec::{FILE_STEM, check_server_name};

#[derive(clap::Args)]
pub struct Args {
    /// The server's name [default: the spec's]
    name: Option<String>,
    /// A spec or saved tool list in YAML, JSON or TOML; - is standard input [default: a starter]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The language of the project [default: typescript]
    #[arg(long, ignore_case = true)]
    lang: Option<Language>,
    /// Create the project in PARENT/NAME [default: Bob's MCP directory]
    #[arg(long, value_name = "PARENT")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let given = args.spec.as_deref().map(SpecSource::read).transpose()?;
    let name = name(args, given.as_ref())?;
    let bob = Bob::locate()?;
    let parent = match &args.dir {
        Some(parent) => project::absolute(parent)?,
        None => bob.mcp_directory(args.flags.scope.unwrap_or_default())?,
    };
    let mut project = open(&parent.join(&name), args)?;
    let is_fresh = project.settings.name.is_empty();
    let old_scope = if is_fresh {
        args.flags.scope.unwrap_or_default()
    } else {
        project.settings.scope
    };
    let before = (old_scope, project.local.config.clone());
    project.settings.name.clone_from(&name);
    project.settings.language = args.lang.unwrap_or(project.settings.language);
    project.local.is_unfinished = true;
    args.flags.choose(&mut project)?;
    if project.settings.scope == Scope::Project {
        let nearest = Bob::locate_from(&parent)?;
        project.local.workspace = Some(bob.project_root().to_owned()).filter(|root| {
            root != nearest.project_root() && !parent.starts_with(root.join(".bob"))
        });
    }

    let starter = generate::starter_spec(&name)?;
    let source = match given {
        Some(source) => source,
        None if project.spec_files().is_empty() => SpecSource::from_bytes(
            Path::new(&format!("{FILE_STEM}.yaml")),
            starter.clone().into(),
        )?,
        None => project.read_spec()?,
    };
    let spec_folder = args.spec.as_deref().map(project::absolute).transpose()?;
    let lint_folder = spec_folder
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&project.folder)
        .to_owned();
    let is_starter = source.bytes == starter.as_bytes();
    Job {
        project,
        source,
        bob,
        flags: &args.flags,
        before,
        lint_folder,
        is_starter,
    }
    .run()
}

fn name(args: &Args, source: Option<&SpecSource>) -> Result<String> {
    let Some(name) = args.name.clone().or_else(|| source?.spec.name.clone()) else {
        let help = if source.is_some() {
            "give one, as in `bob-mcp new NAME --spec FILE`, or add `name` to the spec"
        } else {
            "give one, as in `bob-mcp new hello`"
        };
        return Err(Diagnostic::error("the server has no name")
            .help(help)
            .into());
    };
    check_server_name(&name).map_err(|fault| {
        match crate::document::Syntax::of_path(Path::new(&name)) {
            Some(_) => fault.help(format!("to use it as the spec, write `--spec {name}`")),
            None => *fault,
        }
    })?;
    Ok(name)
}

/// The project to carry on with, or a new one if the folder is free.
fn open(folder: &Path, args: &Args) -> Result<Project> {
    let local = Local::read(folder);
    let is_allowed = args.flags.force || local.is_unfinished;
    let shown = folder.display();
    let is_own = |file: &fs::DirEntry| {
        let is_the_spec = args
            .spec
            .as_deref()
            .is_some_and(|spec| project::absolute(spec).is_ok_and(|spec| spec == file.path()));
        is_the_spec || file.file_name() == project::LOCAL_FOLDER
    };
    let fault = match Project::at(folder)? {
        Some(project) if is_allowed => return Ok(project),
        Some(_) => Diagnostic::error(format!("{shown} is a project already"))
            .help(format!("edit its spec and run `bob-mcp sync {}`; `--force` replaces the spec and keeps the handlers", super::summary::shell_word(folder))),
        None if is_allowed || fs::read_dir(folder).into_iter().flatten().flatten().all(|file| is_own(&file)) => {
            return Ok(Project { folder: folder.to_owned(), settings: Settings::default(), local });
        }
        None => Diagnostic::error(format!("{shown} is not empty")).help("choose another name or `--dir`, or add the project to its files with `--force`"),
    };
    Err(fault.into())
}
