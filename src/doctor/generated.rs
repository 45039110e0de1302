//! What is known of a server that bob-mcp generated, without starting it.

use std::path::PathBuf;

use super::checks::{BUILD_STALE, PROJECT_STALE};
use crate::client::Endpoint;
use crate::diagnostic::{Diagnostic, Error, Result, display_name};
use crate::hosts::Server;
use crate::project::env_file::EnvFile;
use crate::project::{self, Project, SpecSource, build};
use crate::search::Offer;

/// The project that an entry starts, if it starts one that can be read.
pub fn project(server: &Server) -> Option<Project> {
    Project::at(&project::started_by(&server.entry, &server.workspace)?).ok()?
}

/// A registered server, with its project and spec if bob-mcp generated it.
pub struct Inspection<'a> {
    pub server: &'a Server,
    generated: Option<(PathBuf, Result<(Project, SpecSource)>)>,
}

impl<'a> Inspection<'a> {
    pub fn of(server: &'a Server) -> Self {
        let read = |folder: PathBuf| {
            let project = Project::at(&folder).transpose()?;
            let both = project.and_then(|it| it.read_spec().map(|source| (it, source)));
            Some((folder, both))
        };
        let generated = project::started_by(&server.entry, &server.workspace).and_then(read);
        Self { server, generated }
    }

    /// The names in the server's spec, if it has one that can be read.
    pub fn known_tools(&self) -> Option<Offer> {
        let (_, source) = self.generated.as_ref()?.1.as_ref().ok()?;
        Some(Offer::of(&source.spec))
    }

    /// What the client would start or call. A generated server's own secrets are masked too.
    pub fn endpoint(&self) -> Result<Endpoint> {
        let Server {
            entry, workspace, ..
        } = self.server;
        let mut endpoint = entry.endpoint(workspace)?;
        if let Some((folder, Ok((_, SpecSource { spec, .. })))) = &self.generated {
            let stored = EnvFile::read(folder).map(|file| file.secrets(spec));
            endpoint.secrets.extend(stored.unwrap_or_default());
            for (name, value) in entry.launch()?.values {
                if spec.env.iter().any(|it| it.secret && it.name == name) {
                    endpoint.secrets.add(&value.expand(workspace));
                }
            }
        }
        Ok(endpoint)
    }

    /// Warns if the server that would run is older than its project's spec or code.
    pub fn staleness(&self) -> Option<Diagnostic> {
        let (folder, read) = self.generated.as_ref()?;
        let unreadable = |error: &Error| {
            let cause = &error.0.first()?.message;
            Some((
                PROJECT_STALE,
                format!("the project cannot be read: {cause}"),
            ))
        };
        let (check, message) = match read {
            Err(error) => unreadable(error)?,
            Ok((project, source)) => match has_drifted(project, source) {
                Err(error) => unreadable(&error)?,
                Ok(true) => (
                    PROJECT_STALE,
                    "the project is out of step with its spec, so its build is stale".to_owned(),
                ),
                Ok(false) if build::is_stale(project) => (
                    BUILD_STALE,
                    "the build is stale: the project's code has changed since".to_owned(),
                ),
                Ok(false) => return None,
            },
        };
        let help = format!("run `bob-mcp sync` in {}", display_name(folder));
        Some(check.at(self.server, "", message).help(help))
    }
}

fn has_drifted(project: &Project, source: &SpecSource) -> Result<bool> {
    crate::lint::refuse_blockers(&source.spec)?;
    let survey = project.survey(source, &project.plan(source)?)?;
    Ok(survey.has_drifted(project))
}
