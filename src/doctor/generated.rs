//! What is known of a server that bob-mcp generated, without starting it.

use std::path::{Path, PathBuf};

use super::Case;
use super::checks::PROJECT_STALE;
use crate::bob::{self, Bob, Entry, Server};
use crate::diagnostic::{Diagnostic, Result, display_name};
use crate::project::Project;

/// The names in the server's spec, if it has one that can be read.
pub fn known_tools(bob: &Bob, server: &Server) -> Option<Vec<String>> {
    let folder = folder(&server.entry, &bob.workspace_of(&server.file.path))?;
    let source = Project::at(&folder).ok()??.read_spec().ok()?;
    Some(source.spec.tools.into_iter().map(|it| it.name).collect())
}

pub fn check(case: &Case<'_>) -> Option<Diagnostic> {
    let folder = folder(&case.server.entry, case.workspace)?;
    let message = match has_drifted(&folder) {
        Ok(false) => return None,
        Ok(true) => "the project is out of step with its spec".to_owned(),
        Err(error) => format!("the project cannot be read: {}", error.0.first()?.message),
    };
    let help = format!("run `bob-mcp sync` in {}", display_name(&folder));
    Some(PROJECT_STALE.at(case.server, "", message).help(help))
}

/// A generated server runs from its project's `dist`.
fn folder(entry: &Entry, workspace: &Path) -> Option<PathBuf> {
    let mut words = entry.command().into_iter().chain(entry.args());
    words.find_map(|word| {
        let artifact = PathBuf::from(bob::expand(word, workspace));
        let dist = artifact.parent().filter(|it| it.ends_with("dist"))?;
        dist.parent()
            .filter(|it| it.is_absolute())
            .map(Path::to_owned)
    })
}

/// False for a folder that is no generated project.
fn has_drifted(folder: &Path) -> Result<bool> {
    if !folder.is_dir() {
        return Ok(false);
    }
    let Some(project) = Project::at(folder)? else {
        return Ok(false);
    };
    let source = project.read_spec()?;
    let survey = project.survey(&source, &project.plan(&source)?)?;
    Ok(survey.has_drifted(&project))
}
