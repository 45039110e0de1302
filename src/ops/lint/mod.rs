//! The `lint` job: reads the inputs and the baseline, and runs the rules.

mod git;
mod inputs;

use std::path::PathBuf;

use rayon::prelude::*;

use crate::client::Listing;
use crate::diagnostic::{Diagnostic, Result};
use crate::lint::{self, Checked};
use git::Baseline;
use inputs::Inputs;

pub enum Target {
    /// Specs, saved tool lists or folders. None means the current folder.
    Files(Vec<PathBuf>),
    Server(Listing),
}

pub struct Request {
    pub target: Target,
    /// A git ref. Only what is new since then is reported.
    pub against: Option<String>,
    /// True to name files by their path from the repository's root.
    pub name_from_root: bool,
}

pub struct Linted {
    pub findings: Vec<Diagnostic>,
    /// For each finding, its place within its tool.
    pub places: Vec<String>,
    /// Each spec's name, with its scores and context cost.
    pub specs: Vec<(String, Checked)>,
}

pub fn run(request: &Request) -> Result<Linted> {
    let inputs = match &request.target {
        Target::Server(listing) => Inputs::of_server(listing)?,
        Target::Files(paths) => Inputs::read(paths, request.name_from_root)?,
    };
    let against = request.against.as_deref();
    let baseline = against
        .map(|reference| Baseline::read(reference, &inputs))
        .transpose()?;
    let specs = inputs.specs.iter();
    let specs: Vec<_> = specs.map(|input| (&input.spec, &input.config)).collect();
    let mut checked = match &baseline {
        Some(baseline) => lint::check_since(&specs, &baseline.specs),
        None => specs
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
    })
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
