//! `lint`, `explain`, the reports and the GitHub Action.

mod action;
mod against;
mod cases;
mod command;
mod corpus;
mod defects;
mod fix;
mod hand_written;
mod large;
mod reports;
mod rules;
mod score;

use bob_mcp::diagnostic::Source;
use bob_mcp::document::Document;
use bob_mcp::lint::{self, Checked, Config};
use bob_mcp::spec::Spec;
use serde_json::Value;

use crate::support::{Run, Sandbox};

/// A tool in the manner of the good example in Bob's guide.
const SOUND: &str = "
  - name: get_user_profile
    description: >-
      Retrieves one user's profile by their ID. Returns the user's name, email, role and account status.
      Requires a valid authentication token.
    parameters:
      user_id: { type: string, description: Whose profile to read., examples: [usr_4821] }
";
const VAGUE: &str = "
  - name: list_invoices
    description: Gets data
";

fn spec_of(tools: &[&str]) -> String {
    let tools: String = tools.iter().map(|tool| &tool[1..]).collect();
    format!("name: billing\ntools:\n{tools}")
}

fn document(name: &str, text: &str) -> Document {
    Document::from_source(Source::new(name, text)).unwrap_or_else(|error| panic!("{error}"))
}

fn read(name: &str, text: &str) -> Spec {
    Spec::from_document(document(name, text)).unwrap_or_else(|error| panic!("{error}"))
}

fn check_tools(tools: Value) -> Checked {
    lint::check(&read("tools.json", &tools.to_string()), &Config::default())
}

/// Each error and warning of a JSON report, as "rule tool".
fn faults(run: &Run) -> Vec<String> {
    let report = run.json();
    let serious = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] != "note");
    serious
        .map(|finding| {
            format!(
                "{} {}",
                finding["rule"].as_str().unwrap(),
                finding["tool"].as_str().unwrap_or("-")
            )
        })
        .collect()
}

fn git(sandbox: &Sandbox, args: &[&str]) -> String {
    let identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "init.defaultBranch=main",
    ];
    Run::of(sandbox.program("git").args(identity).args(args))
        .status(0)
        .stdout
        .trim()
        .to_owned()
}

fn commit(sandbox: &Sandbox) -> String {
    git(sandbox, &["add", "--all"]);
    git(sandbox, &["commit", "--quiet", "--message", "change"]);
    git(sandbox, &["rev-parse", "HEAD"])
}
