//! Judges a spec's descriptions and schemas. Pure: a spec goes in, findings and scores come out.

mod baseline;
mod claims;
mod config;
mod effects;
mod finding;
mod jobs;
mod narrowing;
mod params;
mod placement;
mod prose;
pub mod rules;
mod schemas;
mod score;
mod secrets;
mod settings;
mod source;
mod strings;
mod subject;
pub mod texts;

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::spec::Spec;
use jobs::Results;
use placement::Placed;
use rules::Rule;
use secrets::{Censor, Secret};
use subject::Server;

pub use baseline::{Earlier, check_since};
pub use config::Config;
pub use finding::listing;
pub use score::{Earning, Part, SCORE_EXPLANATION, Score};
pub use secrets::conceal;
pub use settings::CLIENTS;
pub use source::{Code, place_in_source};

/// What the linter made of one spec.
#[derive(Debug, Default)]
pub struct Checked {
    /// In the order of the file.
    pub findings: Vec<Diagnostic>,
    /// For each finding, its place within its tool, which survives moves.
    pub places: Vec<String>,
    /// For each finding, the parameters or other names that it is about.
    subjects: Vec<Vec<String>>,
    /// In the order of the spec's tools.
    pub scores: Vec<ToolScore>,
    /// An estimate of the context that the tool list takes.
    pub tokens: usize,
    /// The same at the baseline, if there is one.
    pub earlier_tokens: Option<usize>,
    /// The indexes of the config's ignores that hid something.
    ignores_used: Vec<usize>,
    ignores_used_earlier: Vec<usize>,
}

#[derive(Debug)]
pub struct ToolScore {
    pub name: String,
    pub score: Score,
    pub tokens: usize,
    /// The points at the baseline, if the tool was there.
    pub earlier: Option<u8>,
}

/// A spec's findings before its ignores apply and its secrets are hidden.
struct Draft<'a> {
    server: Server<'a>,
    findings: Vec<Placed>,
    scores: Vec<ToolScore>,
    secrets: Vec<Secret>,
}

/// Runs every rule.
pub fn check(spec: &Spec, config: &Config) -> Checked {
    Draft::new(spec, config).finish()
}

/// Only the faults over which no server can be generated.
pub fn blockers(spec: &Spec) -> Vec<Diagnostic> {
    let config = Config::default();
    let draft = Draft::of_rules(spec, &config, rules::BLOCKERS, false);
    draft.finish().findings
}

/// Fails on the faults over which no server can be generated.
pub fn refuse_blockers(spec: &Spec) -> Result<()> {
    let blockers = blockers(spec);
    if blockers.iter().any(Diagnostic::is_error) {
        Err(Error(blockers))
    } else {
        Ok(())
    }
}

impl Checked {
    /// Adds the findings of the rules about changes, from a run against a baseline.
    pub fn with_changes_of(mut self, since: Self) -> Self {
        let all = since
            .findings
            .into_iter()
            .zip(since.places)
            .zip(since.subjects);
        for ((finding, place), subjects) in all {
            if rules::ALL
                .iter()
                .any(|rule| rule.needs_baseline() && finding.rule == Some(rule.name))
            {
                self.findings.push(finding);
                self.places.push(place);
                self.subjects.push(subjects);
            }
        }
        self.ignores_used.extend(since.ignores_used);
        self
    }
}

impl<'a> Draft<'a> {
    fn new(spec: &'a Spec, config: &'a Config) -> Self {
        Self::of_rules(spec, config, rules::ALL, true)
    }

    fn of_rules(
        spec: &'a Spec,
        config: &'a Config,
        rules: &[&'static Rule],
        is_scored: bool,
    ) -> Self {
        let server = Server::new(spec, config);
        let rules: Vec<&Rule> = rules
            .iter()
            .copied()
            .filter(|rule| config.level(rule.name) != Some(None))
            .collect();
        let Results {
            findings,
            scores,
            secrets,
        } = jobs::run(&server, &rules, is_scored);
        Self {
            server,
            findings,
            scores,
            secrets,
        }
    }

    /// Drops the findings that the config ignores, and tells which ignores did so.
    fn apply_ignores(&mut self) -> Vec<usize> {
        let ignores = &self.server.config.ignores;
        let mut is_used = vec![false; ignores.len()];
        self.findings.retain(|Placed { diagnostic, .. }| {
            let covering = ignores
                .iter()
                .zip(&mut is_used)
                .filter(|(ignore, _)| ignore.covers(diagnostic));
            covering.map(|(_, is_used)| *is_used = true).count() == 0
        });
        (0..ignores.len()).filter(|&index| is_used[index]).collect()
    }

    fn finish(mut self) -> Checked {
        let ignores_used = self.apply_ignores();
        let Self {
            mut findings,
            mut scores,
            secrets,
            ..
        } = self;
        if let Some(censor) = Censor::new(&secrets) {
            findings
                .iter_mut()
                .for_each(|placed| censor.apply(&mut placed.diagnostic));
            for ToolScore { name, score, .. } in &mut scores {
                let texts = score.earnings.iter_mut().map(|earning| &mut earning.text);
                texts
                    .chain(&mut score.undescribed)
                    .chain([name])
                    .for_each(|text| censor.redact(text));
            }
        }
        // A tool hears of one fault once, wherever its schema repeats it. Each repair is kept.
        let mut said = HashSet::default();
        findings.retain(
            |Placed {
                 diagnostic, tool, ..
             }| {
                let is_repeat = !said.insert((*tool, diagnostic.rule, diagnostic.message.clone()));
                !is_repeat || diagnostic.is_error() || diagnostic.edit.is_some() || tool.is_none()
            },
        );
        findings.sort_by_cached_key(|placed| {
            // A linked spec's findings lie in several files.
            let location = placed.diagnostic.location.as_ref();
            location.map(|location| (location.source.name().to_owned(), location.span.start))
        });
        let (findings, (places, subjects)) = findings
            .into_iter()
            .map(|placed| (placed.diagnostic, (placed.place, placed.subjects)))
            .unzip();
        let tokens = scores.iter().map(|score| score.tokens).sum();
        Checked {
            findings,
            places,
            subjects,
            scores,
            tokens,
            ignores_used,
            ..Checked::default()
        }
    }
}
