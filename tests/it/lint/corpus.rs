//! Measures the linter on real tools. These run when `BOB_MCP_CORPUS` is set; `--nocapture` shows the figures.

use std::collections::BTreeMap;
use std::fs;

use bob_mcp::diagnostic::Severity;
use bob_mcp::lint::{self, Config};
use bob_mcp::spec::Spec;
use serde_json::Value;

use super::defects::{cases, draws, plant};
use super::score::{PADDING, points};
use crate::support::corpus;

fn servers() -> Option<Vec<Spec>> {
    let mut paths: Vec<_> = fs::read_dir(corpus("tools")?)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    });
    paths.sort();
    Some(paths.iter().map(|path| Spec::read(path).unwrap()).collect())
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn real_servers_draw_few_findings_and_github_no_error() {
    let Some(servers) = servers() else { return };
    let (mut tools, mut serious) = (0, 0);
    for spec in &servers {
        let findings = lint::check(spec, &Config::default()).findings;
        tools += spec.tools.len();
        serious += findings
            .iter()
            .filter(|finding| finding.severity > Severity::Note)
            .count();
        if spec.document.source().name().ends_with("github.json") {
            assert!(!findings.iter().any(|finding| finding.is_error()));
            assert!(
                findings
                    .iter()
                    .any(|finding| finding.rule == Some("unknown-tool")
                        && finding.message.contains("`update_issue`"))
            );
        }
    }
    println!("{serious} errors and warnings on {tools} tools");
    assert!(serious <= tools);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn defects_planted_in_real_tools_are_caught() {
    const HOSTS_A_CASE: usize = 8;
    let Some(servers) = servers() else { return };
    let tools = servers
        .iter()
        .flat_map(|spec| &spec.tools)
        .filter(|tool| tool.description.is_some() && tool.input_schema.get("properties").is_some());
    let hosts: Vec<Value> = tools.map(|tool| tool.definition()).collect();
    let mut spread = hosts.iter().cycle().step_by(37);
    let mut tally: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (rule, case) in cases("caught") {
        let is_free = |host: &&Value| !draws(&rule, [(*host).clone()].into_iter().collect());
        let planted = spread.by_ref().filter(is_free).take(HOSTS_A_CASE);
        let caught = planted
            .filter(|host| draws(&rule, plant(host, &case)))
            .count();
        let counts = tally.entry(rule).or_default();
        *counts = (counts.0 + caught, counts.1 + HOSTS_A_CASE);
    }
    let (caught, planted) = tally
        .values()
        .fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    println!("caught {caught} of {planted}: {tally:?}");
    assert!(caught * 10 >= planted * 9);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn scores_follow_the_labels_and_resist_padding() {
    let Some(folder) = corpus("scored") else {
        return;
    };
    let rows: Vec<Value> = fs::read_to_string(folder.join("descriptions.jsonl"))
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let text = |row: &Value, key: &str| row[key].as_str().unwrap().to_owned();
    let score = |row: &Value, padding: &str| {
        f64::from(points(
            &text(row, "name"),
            &(text(row, "description") + padding),
        ))
    };
    let label = |row: &Value| {
        row["scores"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(Value::as_f64)
            .sum()
    };

    let mut names: Vec<String> = rows.iter().map(|row| text(row, "server")).collect();
    names.sort();
    names.dedup();
    for (part, halves) in [
        ("all servers", [0, 1]),
        ("even servers", [0, 0]),
        ("odd servers", [1, 1]),
    ] {
        let rows: Vec<&Value> = rows
            .iter()
            .filter(|row| {
                halves.contains(&(names.binary_search(&text(row, "server")).unwrap() % 2))
            })
            .collect();
        let agreement = |measure: &dyn Fn(&Value) -> f64| {
            spearman(rows.iter().map(|row| [measure(row), label(row)]).collect())
        };
        let ours = agreement(&|row| score(row, ""));
        println!(
            "{part}: score {ours:.3}, length {:.3}",
            agreement(&|row| text(row, "description").chars().count() as f64)
        );
        assert!(ours >= 0.75 || halves != [0, 1]);
    }

    let gains = |padding: &&str| {
        rows.iter()
            .filter(|row| score(row, &format!(" {padding}")) > score(row, "") + 2.0)
            .count()
    };
    let gains: Vec<usize> = PADDING.iter().map(gains).collect();
    println!(
        "of {} descriptions, each padding lifts by more than 2 points: {gains:?}",
        rows.len()
    );
    assert!(gains.iter().sum::<usize>() * 20 <= rows.len() * PADDING.len());
}

fn spearman(pairs: Vec<[f64; 2]>) -> f64 {
    // Ranks counted from the middle one, with ties sharing theirs.
    let rank = |pair: &[f64; 2], side: usize| {
        pairs
            .iter()
            .map(|other| f64::from(pair[side].total_cmp(&other[side]) as i8))
            .sum::<f64>()
    };
    let ranks: Vec<[f64; 2]> = pairs
        .iter()
        .map(|pair| [rank(pair, 0), rank(pair, 1)])
        .collect();
    let product = |a: usize, b: usize| ranks.iter().map(|rank| rank[a] * rank[b]).sum::<f64>();
    product(0, 1) / (product(0, 0) * product(1, 1)).sqrt()
}
