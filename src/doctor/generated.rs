//! What is known of a server that bob-mcp generated, without starting it.

use super::checks::{BUILD_STALE, PROJECT_STALE};
use crate::client::Endpoint;
use crate::diagnostic::{Diagnostic, Result, display_name};
use crate::hosts::Server;
use crate::project::env_file::EnvFile;
use crate::project::{self, Project, SpecSource, build};
use crate::search::Offer;

/// The project that an entry starts, if it starts one that can be read.
pub fn project(server: &Server) -> Option<Project> {
    Project::at(&project::started_by(&server.entry, &server.workspace)?).ok()?
}

/// The names in the server's spec, if it has one that can be read.
pub fn known_tools(server: &Server) -> Option<Offer> {
    let source = project(server)?.read_spec().ok()?;
    Some(Offer::of(&source.spec))
}

/// What the client would start or call. A generated server's own secrets are masked too.
pub fn endpoint(server: &Server) -> Result<Endpoint> {
    let mut endpoint = server.entry.endpoint(&server.workspace)?;
    if let Some(project) = project(server)
        && let Ok(SpecSource { spec, .. }) = project.read_spec()
    {
        let stored = EnvFile::read(&project.folder).map(|file| file.secrets(&spec));
        endpoint.secrets.extend(stored.unwrap_or_default());
        for (name, value) in server.entry.launch()?.values {
            if spec.env.iter().any(|it| it.secret && it.name == name) {
                endpoint.secrets.add(&value.expand(&server.workspace));
            }
        }
    }
    Ok(endpoint)
}

/// Warns if the server that would run is older than its project's spec or code.
pub fn staleness(server: &Server) -> Option<Diagnostic> {
    let folder = project::started_by(&server.entry, &server.workspace)?;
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
        } else if build::is_stale(&project) {
            Self::StaleBuild
        } else {
            Self::Current
        })
    }
}
