//! The verdicts on the specs in `cases/`.

use bob_mcp::lint::{self, Config};

use super::{faults, read};
use crate::support::{REPOSITORY, Run, Sandbox};

fn lint_case(file: &str, options: &[&str]) -> Run {
    let path = format!("{REPOSITORY}/tests/it/lint/cases/{file}");
    Sandbox::new().run(&[&["lint", &path, "--format", "json"], options].concat())
}

#[test]
fn sound_tools_draw_no_error_or_warning() {
    let run = lint_case("sound.yaml", &[]);
    assert_eq!(faults(&run), [""; 0]);
    // The notes are on a push with no annotation, and on a password in a code example.
    assert_eq!(run.json()["findings"].as_array().unwrap().len(), 2);
}

#[test]
fn each_real_fault_draws_a_warning() {
    let expected = [
        "name-conflict cancel_standing_order",
        "description-endpoint update_booking",
        "enum-in-prose export_chart",
        "enum-in-prose export_chart",
        "enum-in-prose export_chart",
        "enum-in-prose export_chart",
        "enum-missing list_alerts",
        "range-in-prose list_alerts",
        "required-default list_alerts",
        "param-format mute_channel",
        "secret-exposed post_seed_to_chat",
    ];
    assert_eq!(faults(&lint_case("missed.yaml", &[])), expected);
}

#[test]
fn a_client_limit_is_a_warning_only_for_a_named_client() {
    let general = [
        "type-conflict update_wiki_page",
        "enum-repeated list_vehicles",
    ];
    assert_eq!(
        faults(&lint_case("client-schemas.json", &["--client", "codex"])),
        general
    );
    let named = faults(&lint_case("client-schemas.json", &["--client", "gemini"]));
    assert_eq!(
        named,
        [&["client-schema set_cache_age"][..], &general].concat()
    );
}

#[test]
fn excellent_descriptions_score_well_and_bad_ones_are_capped() {
    let spec = read("score.yaml", include_str!("cases/score.yaml"));
    let scores = lint::check(&spec, &Config::default()).scores;
    let (excellent, bad) = scores.split_at(10);
    for tool in excellent {
        assert!(
            tool.score.points >= 75 && tool.score.missing.is_empty(),
            "{tool:?}"
        );
    }
    assert_eq!(
        bad.iter().map(|tool| tool.score.points).collect::<Vec<_>>(),
        [20; 3]
    );
}

#[test]
fn settings_name_clients_as_the_flag_does() {
    let mut hosts: Vec<&str> = bob_mcp::hosts::ALL.iter().map(|host| host.id).collect();
    hosts.sort_unstable();
    assert_eq!(hosts, lint::CLIENTS);
    let sandbox = Sandbox::new();
    sandbox.write("t.json", include_str!("cases/client-schemas.json"));
    sandbox.write("bob-mcp.toml", "[lint]\nclients = [\"gemini\"]\n");
    sandbox
        .run(&["lint", "t.json"])
        .says("warning[client-schema]");
}
