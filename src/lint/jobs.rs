//! Runs the rules over a spec, as independent jobs that share the processor's cores.

use std::ops::Range;

use super::finding::Finding;
use super::placement::{Placed, place};
use super::rules::{Check, Rule};
use super::secrets::{self, Secret};
use super::subject::{Server, Subject};
use super::{ToolScore, cost, strings};
use crate::parallel;
use crate::spec::Tool;

/// Tools are handed to threads this many at a time.
const BATCH: usize = 64;

/// What the rules made of a spec, or of one job's share of it.
#[derive(Default)]
pub struct Harvest {
    pub findings: Vec<Placed>,
    pub scores: Vec<ToolScore>,
    /// Found whether or not their rule is on, as no output may repeat them.
    pub secrets: Vec<Secret>,
}

enum Job<'r> {
    Indexes,
    Server(&'r Rule),
    OutsideTools,
    Tools(Range<usize>),
}

struct Worker<'w, 'a> {
    server: &'a Server<'a>,
    rules: &'w [&'w Rule],
    harvest: Harvest,
}

pub fn run(server: &Server<'_>, rules: &[&Rule]) -> Harvest {
    let tools = server.spec.tools.len();
    let batches = (0..tools)
        .step_by(BATCH)
        .map(|first| Job::Tools(first..tools.min(first + BATCH)));
    let threads = batches.len();
    let jobs: Vec<Job<'_>> = (threads > 1)
        .then_some(Job::Indexes)
        .into_iter()
        .chain(rules.iter().map(|rule| Job::Server(rule)))
        .chain([Job::OutsideTools])
        .chain(batches)
        .collect();
    let worker = || Worker {
        server,
        rules,
        harvest: Harvest::default(),
    };
    let shares = parallel::map(&jobs, threads, |job| worker().run(job));
    worker().gather(shares)
}

impl<'a> Worker<'_, 'a> {
    fn run(mut self, job: &Job<'_>) -> Harvest {
        match job {
            Job::Indexes => self.server.build_indexes(),
            Job::Server(rule) => self.check_server(rule),
            Job::OutsideTools => self.check_strings(None),
            Job::Tools(indexes) => indexes.clone().for_each(|index| self.check_tool(index)),
        }
        self.harvest
    }

    /// Joins the jobs' shares, and runs the rules that need them all.
    fn gather(mut self, shares: Vec<Harvest>) -> Harvest {
        let count = shares.iter().map(|share| share.findings.len()).sum();
        self.harvest.findings.reserve(count);
        let mut secrets = Vec::new();
        for share in shares {
            self.harvest.findings.extend(share.findings);
            self.harvest.scores.extend(share.scores);
            secrets.extend(share.secrets);
        }
        let commented = secrets::in_comments(&self.server.spec.document, &secrets);
        secrets.extend(commented);
        for rule in self.rules {
            let mut found = Vec::new();
            match rule.check {
                Check::Secret(check) => found.extend(secrets.iter().map(check)),
                Check::Totals(check) => check(self.server, &self.harvest.scores, &mut found),
                _ => continue,
            }
            self.keep(rule, None, found);
        }
        Harvest {
            secrets,
            ..self.harvest
        }
    }

    fn check_server(&mut self, rule: &Rule) {
        if let Check::Server(check) = rule.check {
            let mut found = Vec::new();
            check(self.server, &mut found);
            self.keep(rule, None, found);
        }
    }

    fn check_tool(&mut self, index: usize) {
        let tool = &self.server.spec.tools[index];
        self.check_strings(Some(tool));
        let subject = Subject::new(self.server, index);
        let mut found = Vec::new();
        for rule in self.rules {
            match rule.check {
                Check::Tool(check) => check(&subject, &mut found),
                Check::Param(check) => {
                    let params = subject.params.iter();
                    found.extend(params.filter_map(|param| check(&subject, param)));
                }
                Check::Schema(check) => {
                    let schemas = subject.schemas.iter();
                    schemas.for_each(|schema| check(schema, &mut found));
                }
                _ => continue,
            }
            self.keep(rule, Some(index), found.drain(..));
        }
        self.harvest.scores.push(ToolScore {
            name: tool.name.clone(),
            score: subject.score,
            tokens: cost::tokens(tool),
            earlier: None,
        });
    }

    fn check_strings(&mut self, tool: Option<&'a Tool>) {
        let checks = self.rules.iter().filter_map(|rule| match rule.check {
            Check::Text(check) => Some((*rule, check)),
            _ => None,
        });
        let checks: Vec<_> = checks.collect();
        strings::walk(self.server.spec, tool, |text| {
            secrets::in_text(text, &mut self.harvest.secrets);
            for (rule, check) in &checks {
                if let Some(finding) = check(text) {
                    self.keep(rule, None, [finding]);
                }
            }
        });
    }

    fn keep(&mut self, rule: &Rule, tool: Option<usize>, found: impl IntoIterator<Item = Finding>) {
        for finding in found {
            let placed = place(self.server, rule, tool, finding);
            self.harvest.findings.push(placed);
        }
    }
}
