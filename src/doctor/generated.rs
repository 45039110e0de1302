//! What is known of a server that bob-mcp generated, without starting it.

use std::path::{Path, PathBuf};

use super::checks::{BUILD_STALE, PROJECT_STALE};
use crate::bob::{self, Bob, Server};
use crate::client::Endpoint;
use crate::diagnostic::{Diagnostic, Result, display_name};
use crate::project::env_file::EnvFile;
use crate::project::{Project, SETTINGS_FILE, SpecSource, last_build};

/// The names in the server's spec, if it has one that can be read.
pub fn known_tools(bob: &Bob, server: &Server) -> Option<Vec<String>> {
    let source = project(bob, server)?.read_spec().ok()?;
    Some(source.spec.tools.into_iter().map(|it| it.name).collect())
}

/// What Bob would start or call. A generated server's own secrets are masked too.
pub fn endpoint(bob: &Bob, server: &Server) -> Result<Endpoint> {
    let workspace = bob.workspace_of(&server.file.path);
    let mut endpoint = bob::launch(&server.entry, &workspace)?;
    if let Some(project) = project(bob, server)
        && let Ok(SpecSource { spec, .. }) = project.read_spec()
    {
        let stored = EnvFile::read(&project.folder).map(|file| file.secrets(&spec));
        endpoint.secrets.extend(stored.unwrap_or_default());
        let is_secret = |name: &str| spec.env.iter().any(|it| it.secret && it.name == name);
        let passed = server.entry.env().filter(|(name, _)| is_secret(name));
        (endpoint.secrets).extend(passed.map(|(_, value)| bob::expand(value, &workspace)));
    }
    Ok(endpoint)
}

/// Warns if the server that would run is older than its project's spec or code.
pub fn staleness(bob: &Bob, server: &Server) -> Option<Diagnostic> {
    let folder = folder(bob, server)?;
    let (check, message) = match Project::at(&folder).transpose()?.and_then(State::of) {
        Ok(State::Current) => return None,
        Ok(State::Drifted) => (
            PROJECT_STALE,
            "the project is out of step with its spec, so its build is stale".to_owned(),
        ),
        Ok(State::StaleBuild) => (
            BUILD_STALE,
            "the build is stale: the project's code has changed since".to_owned(),
        ),
        Err(error) => (
            PROJECT_STALE,
            format!("the project cannot be read: {}", error.0.first()?.message),
        ),
    };
    let help = format!("run `bob-mcp sync` in {}", display_name(&folder));
    Some(check.at(server, "", message).help(help))
}

enum State {
    Current,
    Drifted,
    StaleBuild,
}

impl State {
    fn of(project: Project) -> Result<Self> {
        let source = project.read_spec()?;
        crate::lint::refuse_blockers(&source.spec)?;
        let survey = project.survey(&source, &project.plan(&source)?)?;
        Ok(if survey.has_drifted(&project) {
            Self::Drifted
        } else if last_build::is_stale(&project) {
            Self::StaleBuild
        } else {
            Self::Current
        })
    }
}

fn project(bob: &Bob, server: &Server) -> Option<Project> {
    Project::at(&folder(bob, server)?).ok()?
}

/// A generated server runs from its project's `dist`.
fn folder(bob: &Bob, server: &Server) -> Option<PathBuf> {
    let workspace = bob.workspace_of(&server.file.path);
    let entry = &server.entry;
    let mut words = entry.command().into_iter().chain(entry.args());
    words.find_map(|word| {
        let artifact = PathBuf::from(bob::expand(word, &workspace));
        let dist = artifact.parent().filter(|it| it.ends_with("dist"))?;
        dist.parent()
            .filter(|it| it.is_absolute() && it.join(SETTINGS_FILE).is_file())
            .map(Path::to_owned)
    })
}
