//! What holds for the command line as a whole.

use crate::support::{Run, Sandbox, assert_snapshot};

/// The main help page, then each command's, with the command's name.
fn help_pages() -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    let page = |args: &[&str]| {
        let printed = Run::of(sandbox.command(args).env("COLUMNS", "100")).status(0);
        printed.stdout.replace("bob-mcp.exe", "bob-mcp")
    };
    let main = page(&["--help"]);
    let listing = main.split("Commands:\n").nth(1).unwrap().lines();
    let commands = (listing.take_while(|line| !line.is_empty()))
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|command| *command != "help");
    let mut pages = vec![(String::new(), main.clone())];
    pages.extend(commands.map(|command| (command.to_owned(), page(&[command, "--help"]))));
    pages
}

#[test]
fn every_help_page_has_an_example() {
    for (command, page) in help_pages() {
        let examples = page.split("\nExample").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("  bob-mcp {command}")), "{page}");
    }
}

#[test]
fn the_help_text_matches_its_snapshot() {
    let section = |(command, page): (String, String)| {
        format!(
            "$ {} --help\n{page}",
            format!("bob-mcp {command}").trim_end()
        )
    };
    let text = Vec::from_iter(help_pages().into_iter().map(section)).join("\n");
    assert_snapshot("help.txt", &text);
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
