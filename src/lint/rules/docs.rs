//! The rules' documentation, as `explain` prints it and as Markdown.

use std::fmt::Write;

use super::{ALL, Rule};

const WIDTH: usize = 80;

/// Every rule on a line of its own.
pub fn index() -> String {
    let mut text = String::new();
    for rule in ALL {
        let _ = writeln!(
            text,
            "{:<27}{:<9}{}",
            rule.name,
            rule.severity.to_string(),
            rule.summary
        );
    }
    text + "\n`bob-mcp explain RULE` tells why, and `bob-mcp explain score` how tools are scored.\n"
}

/// The page `docs/rules.md`.
pub fn reference() -> String {
    let mut page = String::from(
        "# Lint rules\n\n\
         <!-- Made from src/lint/rules by `BOB_MCP_BLESS=1 cargo test rule_reference`. -->\n\n\
         An error is certainly wrong, a warning is probably a fault, and a note is advice. \
         `bob-mcp explain RULE` prints\n\
         the same text, and [Linting](lint.md#settings) shows how to change a level or ignore a \
         finding. An example that\n\
         starts with `-` is the content of a `tools` list; a `# [lint]` line in one is a setting \
         in `bob-mcp.toml`.\n\n\
         | Rule | Level | Fault |\n|---|---|---|\n",
    );
    for Rule {
        name,
        severity,
        summary,
        ..
    } in ALL
    {
        let _ = writeln!(page, "| [{name}](#{name}) | {severity} | {summary} |");
    }
    for rule in ALL {
        let _ = write!(
            page,
            "\n## {}\n\n{} ({}).\n\n{}",
            rule.name,
            rule.summary,
            rule.severity,
            rule.markdown()
        );
    }
    page
}

impl Rule {
    pub fn explanation(&self) -> String {
        let mut text = format!(
            "{} ({})\n\n{}\n{}",
            self.name,
            self.severity,
            wrap(&format!("{}.", self.summary)),
            wrap(self.why)
        );
        for (label, example) in self.examples() {
            let _ = writeln!(
                text,
                "\n{label}:{}",
                example.trim_end().replace('\n', "\n    ")
            );
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut text = wrap(self.why);
        for (label, example) in self.examples() {
            let _ = writeln!(text, "\n{label}:\n\n```yaml{example}```");
        }
        text
    }

    fn examples(&self) -> [(&str, &str); 2] {
        if self.needs_baseline() {
            [("Before", self.good), ("After", self.bad)]
        } else {
            [("Bad", self.bad), ("Good", self.good)]
        }
    }
}

fn wrap(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < WIDTH)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}
