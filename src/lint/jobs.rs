//! Runs the rules over a spec: first on each tool, in parallel, then on the whole server.

use rayon::prelude::*;

use super::finding::Finding;
use super::placement::{Placed, place};
use super::rules::{Check, Rule};
use super::secrets::{self, Secret};
use super::subject::{Server, Subject};
use super::{ToolScore, score, strings};
use crate::spec::{Tool, cost};

#[derive(Default)]
pub struct Results {
    pub findings: Vec<Placed>,
    pub scores: Vec<ToolScore>,
    /// Found whether or not their rule is on, as no output may repeat them.
    pub secrets: Vec<Secret>,
}

pub fn run(server: &Server<'_>, rules: &[&Rule], is_scored: bool) -> Results {
    let tools = (0..server.spec.tools.len()).into_par_iter();
    let tools: Vec<Results> = tools
        .map(|index| check_tool(server, rules, index, is_scored))
        .collect();
    let mut all = check_strings(server, rules, None);
    for tool in tools {
        all.findings.extend(tool.findings);
        all.scores.extend(tool.scores);
        all.secrets.extend(tool.secrets);
    }
    let commented = secrets::in_comments(&server.spec.document, &all.secrets);
    all.secrets.extend(commented);
    let placed = rules.par_iter().flat_map_iter(|rule| {
        let mut found = Vec::new();
        match rule.check {
            Check::Server(check) => check(server, &mut found),
            Check::Secret(check) => found.extend(all.secrets.iter().map(check)),
            Check::Totals(check) => check(server, &all.scores, &mut found),
            _ => {}
        }
        found.into_iter().map(|it| place(server, rule, None, it))
    });
    let placed: Vec<Placed> = placed.collect();
    all.findings.extend(placed);
    all
}

fn check_tool(server: &Server<'_>, rules: &[&Rule], index: usize, is_scored: bool) -> Results {
    let subject = Subject::new(server, index);
    let mut results = check_strings(server, rules, Some(subject.tool));
    for rule in rules {
        let mut found: Vec<Finding> = Vec::new();
        match rule.check {
            Check::Tool(check) => check(&subject, &mut found),
            Check::Param(check) => {
                found.extend(subject.params.iter().filter_map(|it| check(&subject, it)))
            }
            Check::Schema(check) => subject.schemas.iter().for_each(|it| check(it, &mut found)),
            _ => {}
        }
        let placed = found
            .into_iter()
            .map(|it| place(server, rule, Some(index), it));
        results.findings.extend(placed);
    }
    results.scores.extend(is_scored.then(|| ToolScore {
        name: subject.tool.name.clone(),
        tokens: cost::tokens(subject.tool),
        score: score::of(&subject),
        earlier: None,
    }));
    results
}

/// With no `tool`, checks the strings outside every tool.
fn check_strings(server: &Server<'_>, rules: &[&Rule], tool: Option<&Tool>) -> Results {
    let mut results = Results::default();
    strings::walk(server.spec, tool, |text| {
        secrets::in_text(text, &mut results.secrets);
        for rule in rules {
            if let Check::Text(check) = rule.check {
                let placed = check(text).map(|it| place(server, rule, None, it));
                results.findings.extend(placed);
            }
        }
    });
    results
}
