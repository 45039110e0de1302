//! `test`: runs the spec's tests against the built server.

mod environment;
mod expect;
mod runner;
mod stand_in;

use std::path::Path;

use super::{Summary, Ui, rebuild};
use crate::client::Process;
use crate::diagnostic::Result;
use crate::hosts::Machine;
use crate::project::build;
use crate::project::env_file::EnvFile;

pub use expect::Failure;
pub(super) use runner::Runner;
pub use runner::{Status, Verdict};

/// With `live`, a test that has no `reply` uses the real API and the real secrets.
pub fn run(machine: &Machine, folder: &Path, live: bool, ui: &dyn Ui) -> Result<Vec<Verdict>> {
    run_built(&*rebuild::run(machine, folder, ui)?, live)
}

pub(super) fn run_built(
    Summary {
        project, source, ..
    }: &Summary,
    live: bool,
) -> Result<Vec<Verdict>> {
    let runner = Runner {
        spec: &source.spec,
        process: Process::bare(build::command(project)?, &project.folder),
        env: &EnvFile::read(&project.folder)?,
        live,
    };
    runner.run_all()
}
