use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::ToolScore;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Server;
use crate::search;
use crate::spec::{Discovery, limits};

pub static RULE: Rule = Rule {
    name: "token-budget",
    severity: Severity::Note,
    summary: "The tool list takes too much of the model's context",
    why: "Every tool is sent with every request, whether it is used or not. The estimate is a \
          token for every four bytes of names, descriptions and input schemas; `token-budget` in \
          `[lint]` moves the limit from 10,000. The rule also speaks past the 128 tools that VS \
          Code allows, and of one tool that costs over 2,500 tokens and a quarter of the budget.",
    bad: "
# [lint] token-budget = 60
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_refunds
  description: Lists the refunds of the last 90 days. Returns their dates and amounts.
",
    good: "
# [lint] token-budget = 60
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Totals(check),
};

/// The tokens past which one tool is reported, if it also takes a quarter of the budget.
const LARGE_TOOL: usize = 2500;

fn check(server: &Server<'_>, scores: &[ToolScore], found: &mut Vec<Finding>) {
    let budget = server.config.token_budget;
    // A tool behind a search costs nothing until it is found.
    let searches = search::discovery(server.spec) == Discovery::Search;
    let all = scores
        .iter()
        .map(|score| score.tokens)
        .zip(&server.spec.tools);
    let tools: Vec<_> = all.filter(|(_, tool)| tool.listed || !searches).collect();
    let costs = || tools.iter().map(|&(cost, _)| cost);
    let Some((most, dearest)) = tools.iter().max_by_key(|(cost, _)| cost) else {
        return;
    };
    for (cost, tool) in tools
        .iter()
        .filter(|(cost, _)| *cost > LARGE_TOOL.max(budget / 4))
    {
        let message = format!(
            "`{}` alone costs about {cost} tokens, and is hard to fill in",
            excerpt(&tool.name)
        );
        let place = Place::Document(format!("{}/name", tool.pointer));
        found.push(Finding::new(
            place,
            message,
            "split it, or flatten its schema",
        ));
    }
    let message = match costs().sum::<usize>() {
        total if total > budget => {
            format!("the tool list costs about {total} tokens, and the budget is {budget}")
        }
        _ if tools.len() > limits::VS_CODE_TOOLS => format!(
            "the server has {} tools, and VS Code takes {}",
            tools.len(),
            limits::VS_CODE_TOOLS
        ),
        _ => return,
    };
    let help = format!(
        "drop tools, or set `discovery: search`; the largest is `{}`, at about {most} tokens",
        excerpt(&dearest.name)
    );
    let pointer = dearest
        .pointer
        .rsplit_once('/')
        .map_or("", |(parent, _)| parent);
    found.push(Finding::new(Place::Document(pointer.to_owned()), message, help).on_key());
}
