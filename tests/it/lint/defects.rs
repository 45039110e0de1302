//! Plants the cases of `defects.yaml` in tools, and sees which are caught.

use serde_json::{Value, json};

use super::{check_tools, document};

/// Each case with its rule, from the `caught` or the `spared` lists.
pub fn cases(list: &str) -> Vec<(String, Value)> {
    let text = include_str!("defects.yaml");
    let table = document("defects.yaml", text).value().clone();
    let mut cases = Vec::new();
    for (rule, lists) in table.as_object().unwrap() {
        for case in lists[list].as_array().into_iter().flatten() {
            let joined = if rule == "secret-in-text" {
                case.to_string().replace('|', "")
            } else {
                case.to_string()
            };
            cases.push((rule.clone(), joined.parse().unwrap()));
        }
    }
    cases
}

/// A tool list: `host` with the case in it, and the case's sibling.
pub fn plant(host: &Value, case: &Value) -> Value {
    let case = if case.is_string() {
        json!({ "append": case })
    } else {
        case.clone()
    };
    let mut tool = host.clone();
    for (key, value) in case.as_object().unwrap() {
        match key.as_str() {
            "append" => {
                let own = tool["description"]
                    .as_str()
                    .unwrap()
                    .trim_end()
                    .trim_end_matches('.');
                tool["description"] = format!("{own}. {}", value.as_str().unwrap()).into();
            }
            "param" => tool["inputSchema"]["properties"]["planted"] = value.clone(),
            "required" => tool["inputSchema"]["required"] = json!(["planted"]),
            "input" => merge(&mut tool["inputSchema"], value),
            "sibling" => {}
            _ => tool[key] = value.clone(),
        }
    }
    [tool]
        .into_iter()
        .chain(case.get("sibling").cloned())
        .collect()
}

fn merge(target: &mut Value, patch: &Value) {
    match patch.as_object().filter(|_| target.is_object()) {
        Some(fields) => fields
            .iter()
            .for_each(|(key, value)| merge(&mut target[key], value)),
        None => *target = patch.clone(),
    }
}

pub fn draws(rule: &str, tools: Value) -> bool {
    check_tools(tools)
        .findings
        .iter()
        .any(|finding| finding.rule == Some(rule))
}

fn host() -> Value {
    json!({
        "name": "read_harvest",
        "description": "Reads the weight of one farm's last harvest. Returns the tonnes of each crop.",
        "inputSchema": { "type": "object", "properties": { "farm": { "type": "string", "description": "Whose harvest to weigh." } } },
    })
}

fn wrong(list: &str, is_expected: bool) -> String {
    let wrong = cases(list)
        .into_iter()
        .filter(|(rule, case)| draws(rule, plant(&host(), case)) != is_expected);
    wrong
        .map(|(rule, case)| format!("{rule}: {case}\n"))
        .collect()
}

#[test]
fn the_host_draws_nothing() {
    assert!(check_tools(json!([host()])).findings.is_empty());
}

#[test]
fn every_wording_is_caught() {
    let missed = wrong("caught", true);
    assert!(missed.is_empty(), "{missed}");
}

#[test]
fn look_alikes_are_spared() {
    let accused = wrong("spared", false);
    assert!(accused.is_empty(), "{accused}");
}
