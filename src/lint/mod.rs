//! Judges a spec's descriptions and schemas. Pure: a spec goes in, findings and scores come out.

mod baseline;
mod claims;
mod config;
pub mod cost;
pub mod credentials;
mod finding;
pub mod limits;
mod parallel;
mod params;
pub mod patterns;
mod prose;
pub mod rules;
mod schemas;
mod score;
mod secrets;
mod strings;
mod subject;

use crate::diagnostic::Diagnostic;
use crate::spec::{Spec, Tool};
use finding::{Finding, Mark, Place};
use rules::{Check, Rule};
use secrets::Censor;
use subject::{Server, Subject};

pub use baseline::{Earlier, check_since};
pub use config::Config;
pub use score::{Part, Score};
pub use secrets::conceal;

/// Tools are handed to threads this many at a time.
const BATCH: usize = 64;

/// What the linter made of one spec.
#[derive(Debug, Default)]
pub struct Checked {
    /// In the order of the file.
    pub findings: Vec<Diagnostic>,
    /// For each finding, its place within its tool, which survives moves.
    pub places: Vec<String>,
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

/// A finding with its place in the source.
struct Placed {
    diagnostic: Diagnostic,
    tool: Option<usize>,
    place: String,
    subjects: Vec<String>,
}

/// A spec's findings before its ignores apply and its secrets are hidden.
struct Draft<'a> {
    server: Server<'a>,
    findings: Vec<Placed>,
    scores: Vec<ToolScore>,
}

/// Runs every rule.
pub fn check(spec: &Spec, config: &Config) -> Checked {
    Draft::new(spec, config, rules::ALL).finish()
}

/// Only the faults over which no server can be generated.
pub fn blockers(spec: &Spec) -> Vec<Diagnostic> {
    Draft::new(spec, &Config::default(), rules::BLOCKERS)
        .finish()
        .findings
}

impl<'a> Draft<'a> {
    fn new(spec: &'a Spec, config: &'a Config, rules: &[&'static Rule]) -> Self {
        let server = Server::new(spec, config);
        let rules: Vec<&Rule> = rules
            .iter()
            .copied()
            .filter(|rule| config.level(rule) != Some(None))
            .collect();
        let batches = spec.tools.len().div_ceil(BATCH);
        let outcomes = parallel::map(rules.len() + batches, batches, |job| match rules.get(job) {
            Some(rule) => {
                if batches > 1 && rule.name == "unknown-tool" {
                    server.build_indexes();
                }
                (check_server(&server, rule), Vec::new())
            }
            None => check_tools(&server, &rules, (job - rules.len()) * BATCH),
        });
        let (mut findings, mut scores) = (Vec::new(), Vec::new());
        for (more_findings, more_scores) in outcomes {
            findings.extend(more_findings);
            scores.extend(more_scores);
        }
        Self {
            server,
            findings,
            scores,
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
            server,
            mut findings,
            mut scores,
        } = self;
        if let Some(censor) = Censor::new(server.secrets()) {
            findings
                .iter_mut()
                .for_each(|placed| censor.apply(&mut placed.diagnostic));
            scores
                .iter_mut()
                .for_each(|score| censor.redact(&mut score.name));
        }
        findings.sort_by_cached_key(|placed| {
            placed
                .diagnostic
                .location
                .as_ref()
                .map(|location| location.span.start)
        });
        let (findings, places) = findings
            .into_iter()
            .map(|placed| (placed.diagnostic, placed.place))
            .unzip();
        let tokens = scores.iter().map(|score| score.tokens).sum();
        Checked {
            findings,
            places,
            scores,
            tokens,
            ignores_used,
            ..Checked::default()
        }
    }
}

fn check_server(server: &Server<'_>, rule: &Rule) -> Vec<Placed> {
    let mut found = Vec::new();
    if let Check::Server(check) = rule.check {
        check(server, &mut found);
    }
    found
        .into_iter()
        .map(|finding| place(server, rule, None, finding))
        .collect()
}

fn check_tools(
    server: &Server<'_>,
    rules: &[&Rule],
    first: usize,
) -> (Vec<Placed>, Vec<ToolScore>) {
    let (mut findings, mut scores, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for (index, tool) in server.spec.tools.iter().enumerate().skip(first).take(BATCH) {
        let subject = Subject::new(server, index);
        for rule in rules {
            match rule.check {
                Check::Tool(check) => check(&subject, &mut found),
                Check::Param(check) => found.extend(
                    subject
                        .params
                        .iter()
                        .filter_map(|param| check(&subject, param)),
                ),
                Check::Schema(check) => subject
                    .schemas
                    .iter()
                    .for_each(|schema| check(schema, &mut found)),
                Check::Server(_) | Check::Change(_) | Check::Config => {}
            }
            findings.extend(
                found
                    .drain(..)
                    .map(|finding| place(server, rule, Some(index), finding)),
            );
        }
        scores.push(ToolScore {
            name: tool.name.clone(),
            score: subject.score,
            tokens: server.costs()[index],
            earlier: None,
        });
    }
    (findings, scores)
}

/// Turns a rule's pointer into a span of the source. `tool` is the one that the rule was given.
fn place(server: &Server<'_>, rule: &Rule, tool: Option<usize>, finding: Finding) -> Placed {
    let Spec {
        document, tools, ..
    } = server.spec;
    let own = || &tools[tool.expect("only a rule about a tool names a place in one")];
    let (pointer, place) = match finding.place {
        Place::Tool(within) => (format!("{}{within}", own().pointer), within.into_owned()),
        Place::Input(within) => (own().input_pointer(&within), within),
        Place::Output(within) => (
            format!("{}/outputSchema{within}", own().pointer),
            format!("/output{within}"),
        ),
        Place::Document(pointer) => (pointer.clone(), pointer),
    };
    let tool = tool.or_else(|| tool_at(tools, &pointer));
    let within_tool = tool
        .and_then(|index| place.strip_prefix(&tools[index].pointer))
        .unwrap_or(&place);
    let place = within_tool
        .split('/')
        .filter(|key| key.parse::<usize>().is_err())
        .flat_map(|key| [key, "/"])
        .collect();
    let location = match finding.mark {
        Mark::Value => document.locate(&pointer),
        Mark::Key => document.locate_key(&pointer),
        Mark::Words(words) => finding::narrow(document.locate(&pointer), &words),
        Mark::Exactly(location) => location,
    };
    let severity = server
        .config
        .level(rule)
        .flatten()
        .or(finding.severity)
        .unwrap_or(rule.severity);
    let mut diagnostic = Diagnostic::new(severity, finding.message)
        .rule(rule.name)
        .help(finding.help)
        .at(location);
    diagnostic.tool = tool.map(|index| tools[index].name.clone());
    diagnostic.pointer = Some(pointer);
    Placed {
        diagnostic,
        tool,
        place,
        subjects: finding.subjects,
    }
}

/// The index of the tool that a pointer leads into.
fn tool_at(tools: &[Tool], pointer: &str) -> Option<usize> {
    let list = tools.first()?.pointer.strip_suffix('0')?;
    let index = pointer
        .strip_prefix(list)?
        .split('/')
        .next()?
        .parse()
        .ok()?;
    (index < tools.len()).then_some(index)
}
