//! The `lint` job: reads the inputs and the baseline, and runs the rules.

mod fix;
mod git;
mod inputs;
mod server;

use std::path::PathBuf;

use rayon::prelude::*;

use crate::client::Listing;
use crate::diagnostic::{Diagnostic, Result};
use crate::lint::{self, Checked};
use git::Baseline;
use inputs::Inputs;

pub use server::Snapshot;

pub enum Target {
    /// Specs, saved tool lists or folders. None means the current folder.
    Files(Vec<PathBuf>),
    /// A running server. Its source is sought in the current folder's repository.
    Server(Listing, Option<Snapshot>),
}

impl Default for Target {
    fn default() -> Self {
        Self::Files(Vec::new())
    }
}

#[derive(Default)]
pub struct Request {
    pub target: Target,
    /// A git ref. Only what is new since then is reported.
    pub against: Option<String>,
    /// True to name files by their path from the repository's root.
    pub name_from_root: bool,
    /// Clients whose limits apply, beside those in the settings.
    pub clients: Vec<String>,
    /// True to first make the edits that have one right answer.
    pub fix: bool,
}

pub struct Linted {
    pub findings: Vec<Diagnostic>,
    /// For each finding, its place within its tool.
    pub places: Vec<String>,
    /// Each spec's name, with its scores and context cost.
    pub specs: Vec<(String, Checked)>,
    /// How many edits `fix` made.
    pub fixed: usize,
}

pub fn run(request: &Request) -> Result<Linted> {
    // One edit can make room for another, as quoting a text does for cleaning it.
    const MOST_PASSES: usize = 4;
    let (mut inputs, mut fixed) = (read(request)?, 0);
    for _ in (0..MOST_PASSES).filter(|_| request.fix) {
        match fix::apply(&inputs)? {
            0 => break,
            count => (inputs, fixed) = (read(request)?, fixed + count),
        }
    }
    let against = request.against.as_deref();
    let of_files = against.filter(|_| matches!(request.target, Target::Files(_)));
    let baseline = of_files
        .map(|reference| Baseline::read(reference, &inputs))
        .transpose()?;
    let specs = inputs.specs.iter();
    let specs: Vec<_> = specs.map(|input| (&input.spec, &input.config)).collect();
    let mut checked = match (&request.target, &baseline) {
        (Target::Server(listing, snapshot), _) => {
            vec![server::check(&inputs, listing, against, snapshot.as_ref())?]
        }
        (_, Some(baseline)) => lint::check_since(&specs, &baseline.specs),
        (_, None) => specs
            .par_iter()
            .map(|(spec, config)| lint::check(spec, config))
            .collect(),
    };
    let (mut findings, mut places) = (Vec::new(), Vec::new());
    for spec in &mut checked {
        findings.append(&mut spec.findings);
        places.append(&mut spec.places);
    }
    findings.extend(unused_ignores(&inputs, &checked, baseline.as_ref()));
    let names = specs
        .iter()
        .map(|(spec, _)| spec.document.source().name().to_owned());
    Ok(Linted {
        findings,
        places,
        specs: names.zip(checked).collect(),
        fixed,
    })
}

fn read(request: &Request) -> Result<Inputs> {
    let mut inputs = match &request.target {
        Target::Server(listing, _) => Inputs::of_server(listing, request.name_from_root)?,
        Target::Files(paths) => Inputs::read(paths, request.name_from_root)?,
    };
    for input in &mut inputs.specs {
        input.config.clients.extend(request.clients.iter().cloned());
    }
    Ok(inputs)
}

fn unused_ignores(
    inputs: &Inputs,
    checked: &[Checked],
    baseline: Option<&Baseline>,
) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (file, config) in &inputs.settings {
        let governed = inputs
            .specs
            .iter()
            .zip(checked)
            .filter(|(input, _)| input.settings_file.as_ref() == Some(file));
        let checked: Vec<&Checked> = governed.map(|(_, checked)| checked).collect();
        let unused = config.unused_ignores(
            &checked,
            baseline.map(|baseline| baseline.config(file)).as_ref(),
        );
        if !unused.is_empty() && inputs.has_every_spec_of(file) {
            findings.extend(unused);
        }
    }
    findings
}
