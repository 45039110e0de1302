//! `new`: settles the name, the folder and the spec of a project that may not exist yet.

use std::fs;
use std::path::{Path, PathBuf};

use super::pipeline::Job;
use super::{Flags, summary, wizard};
use crate::bob::Bob;
use crate::cli::{Outcome, output};
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Syntax;
use crate::files::is_temporary;
use crate::generate::{self, Language};
use crate::project::{self, Local, Project, Settings, SpecSource};
use crate::spec::{FILE_STEM, check_server_name};

#[derive(clap::Args)]
pub struct Args {
    /// The server's name [default: the spec's; with neither, a terminal asks for both]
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

pub fn run(mut args: Args) -> Result<Outcome> {
    let asks = args.name.is_none() && args.spec.is_none() && output::can_prompt();
    if asks {
        args.name = Some(wizard::name()?);
        args.lang = Some(args.lang.map_or_else(wizard::language, Ok)?);
        args.flags.scope = Some(args.flags.scope.map_or_else(wizard::scope, Ok)?);
    }
    let given = args.spec.as_deref().map(SpecSource::read).transpose()?;
    let name = name(&args, given.as_ref())?;
    let bob = Bob::locate()?;
    let parent = match &args.dir {
        Some(parent) => project::absolute(parent)?,
        None => bob.mcp_directory(args.flags.scope.unwrap_or_default())?,
    };
    let mut project = open(&parent.join(&name), &args)?;
    let before = (project.settings.scope, project.local.config.clone());
    project.settings.name.clone_from(&name);
    project.settings.language = args.lang.unwrap_or(project.settings.language);
    project.local.is_unfinished = true;
    args.flags.choose(&mut project)?;
    project.join_workspace(&bob)?;

    let source = match given {
        Some(source) => source,
        None if !project.spec_files().is_empty() => project.read_spec()?,
        None => {
            let text = if asks {
                wizard::spec(&name)?
            } else {
                generate::starter_spec(&name)?
            };
            SpecSource::from_bytes(Path::new(&format!("{FILE_STEM}.yaml")), text.into())?
        }
    };
    let spec_path = args.spec.as_deref().map(project::absolute).transpose()?;
    let lint_folder = spec_path
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&project.folder)
        .to_owned();
    Job {
        project,
        source,
        bob,
        flags: &args.flags,
        before,
        lint_folder,
    }
    .run()
}

fn name(args: &Args, source: Option<&SpecSource>) -> Result<String> {
    let Some(name) = args.name.clone().or_else(|| source?.spec.name.clone()) else {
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
fn open(folder: &Path, args: &Args) -> Result<Project> {
    let local = Local::read(folder);
    let is_allowed = args.flags.force || local.is_unfinished;
    let (fault, help) = match Project::at(folder)? {
        Some(project) if is_allowed => return Ok(project),
        None if is_allowed || is_free(folder, args.spec.as_deref()) => {
            let scope = args.flags.scope.unwrap_or_default();
            let settings = Settings {
                scope,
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
            let sync = format!("bob-mcp sync {}", summary::shell_word(folder));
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

/// True if the folder holds nothing but the spec itself, and what a killed run left.
fn is_free(folder: &Path, spec: Option<&Path>) -> bool {
    let spec = spec.and_then(|spec| project::absolute(spec).ok());
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.all(|file| {
        let name = file.file_name();
        Some(file.path()) == spec || name == project::LOCAL_FOLDER || is_temporary(&name)
    })
}
