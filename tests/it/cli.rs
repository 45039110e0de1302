//! What holds for the command line as a whole.

use crate::support::Sandbox;

#[test]
fn every_help_page_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).status(0).says("Example").stdout;
    let listing = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let commands = listing
        .lines()
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        sandbox
            .run(&[command, "--help"])
            .status(0)
            .says("Example")
            .says(&format!("  bob-mcp {command}"));
    }
}

#[test]
fn schema_and_completions_print_to_stdout() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run(&["schema"]).status(0).json()["title"],
        "bob-mcp spec"
    );
    assert!(
        sandbox
            .run(&["completions", "zsh"])
            .status(0)
            .stdout
            .starts_with("#compdef bob-mcp")
    );
}
