//! A quiet sync, run as one step of another job.

use std::path::Path;

use super::{Options, Outcome, Summary, Ui, sync};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::hosts::Machine;

/// Shows the steps that change something, and asks nothing.
struct Quiet<'a>(&'a dyn Ui);

impl Ui for Quiet<'_> {
    fn step(&self, verb: &str, detail: &str) {
        self.0.step(verb, detail);
    }

    fn check(&self, _: &str, _: &str) {}

    fn warnings(&self, counts: &str, advice: &str) {
        self.0.warnings(counts, advice);
    }

    fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        self.0.diagnostics(diagnostics);
    }
}

/// Brings the files and the build up to date, and leaves the clients' configs alone.
pub fn run(machine: &Machine, folder: &Path, ui: &dyn Ui) -> Result<Box<Summary>> {
    let options = Options {
        no_lint: true,
        no_register: true,
        ..Options::default()
    };
    with_options(machine, folder, &options, ui)
}

pub fn with_options(
    machine: &Machine,
    folder: &Path,
    options: &Options,
    ui: &dyn Ui,
) -> Result<Box<Summary>> {
    match sync::run(machine, folder, options, &Quiet(ui)) {
        Ok(Outcome::Done(summary)) => Ok(summary),
        Ok(Outcome::Refused(_)) => {
            Err(Diagnostic::error("the spec has errors, so nothing was written").into())
        }
        Err(Error(mut faults)) => {
            // That note says how to carry on with `sync`.
            faults.pop_if(|last| last.severity == Severity::Note);
            Err(Error(faults))
        }
    }
}
