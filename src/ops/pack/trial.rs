//! Unpacks a package in a temporary folder, and checks that it works there.

use std::fs;
use std::path::{Path, PathBuf};

use super::manifests::{LAUNCHER, Launch};
use super::{archive, could_not_pack};
use crate::client::{Endpoint, Process, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::Language;
use crate::ops::test::{Runner, Status};
use crate::project::env_file::EnvFile;
use crate::project::{Project, build, verify};
use crate::spec::Spec;
use crate::toolchain::npm;

pub struct Trial<'a> {
    pub project: &'a Project,
    pub spec: &'a Spec,
    pub env: &'a EnvFile,
}

impl Trial<'_> {
    pub fn tarball(&self, bytes: &[u8], package: &str) -> Result<()> {
        let folder = tempfile::tempdir().map_err(could_not_pack)?;
        let folder = folder.path();
        fs::write(folder.join("server.tgz"), bytes).map_err(could_not_pack)?;
        // It may say where the project's dependencies come from.
        let settings = self.project.folder.join(".npmrc");
        if settings.exists() {
            fs::copy(settings, folder.join(".npmrc")).map_err(could_not_pack)?;
        }
        npm::install_tarball(folder, "./server.tgz")?;
        let launcher = folder.join("node_modules").join(package).join(LAUNCHER);
        self.check("tarball", vec![npm::node()?, launcher], folder)
    }

    pub fn bundle(&self, bytes: &[u8], launch: &Launch) -> Result<()> {
        let folder = tempfile::tempdir().map_err(could_not_pack)?;
        let folder = folder.path();
        archive::unzip(bytes, folder).map_err(could_not_pack)?;
        let mut command = Vec::from_iter(launch.is_node.then(npm::node).transpose()?);
        command.push(folder.join(&launch.entry_point));
        command.extend(launch.args.iter().map(PathBuf::from));
        self.check("bundle", command, folder)
    }

    fn check(&self, kind: &str, command: Vec<PathBuf>, folder: &Path) -> Result<()> {
        let runner = |command| Runner {
            spec: self.spec,
            process: Process::bare(command, folder),
            env: self.env,
            live: false,
        };
        let packed = runner(command);
        let route = Route::Stdio(packed.process.clone());
        let secrets = self.env.secrets(self.spec).iter().collect();
        verify::tools(&Endpoint { route, secrets }, self.spec)?;

        // A test that fails in the project too says nothing about the package.
        let original = runner(build::command(self.project)?);
        for (tool, index) in packed.tests() {
            let verdict = packed.run(tool, index)?;
            if let Some(failure) = verdict.failures.first()
                && original.run(tool, index)?.status == Status::Passed
            {
                let detail = failure.actual.as_ref().unwrap_or(&failure.message);
                let message =
                    format!("this test passes in the project, but not in the {kind}: {detail}");
                let help = match self.project.settings.language {
                    Language::Typescript => {
                        "if the server needs a file, list it under `files` in package.json"
                    }
                    Language::Rust => {
                        "if the server needs a file, list it under `package.metadata.mcp.files` in Cargo.toml"
                    }
                };
                let place = self.spec.document.locate(&verdict.pointer);
                return Err(Diagnostic::error(message).at(place).help(help).into());
            }
        }
        Ok(())
    }
}
