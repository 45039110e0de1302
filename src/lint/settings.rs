//! Reads the `[lint]` table of `bob-mcp.toml`, and applies it to the rules.

use super::Checked;
use super::config::{Config, Ignore};
use super::rules::{self, Rule};
use crate::diagnostic::{Diagnostic, Error, Location, Result, Severity};
use crate::document::{Document, Node};

const KEYS: &[&str] = &[
    "clients",
    "max-list-bytes",
    "min-score",
    "token-budget",
    "rules",
    "ignore",
];
/// The clients that a project can name.
pub const CLIENTS: [&str; 8] = [
    "bob",
    "claude-code",
    "claude-desktop",
    "codex",
    "cursor",
    "gemini",
    "opencode",
    "vscode",
];
const IGNORE_KEYS: &[&str] = &["rule", "tool", "reason"];
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("note", Some(Severity::Note)),
    ("off", None),
];

impl Config {
    /// Reads `[lint]`, and the clients that a project is registered with.
    pub fn from_document(document: &Document) -> Result<Self> {
        let mut reader = Reader::default();
        let registered = crate::schema::list(document.value(), "clients").iter();
        reader.config.clients = registered
            .filter_map(|name| Some(name.as_str()?.to_owned()))
            .collect();
        if let Some(table) = document.root().get("lint") {
            reader.lint(table);
        }
        if reader.faults.is_empty() {
            Ok(reader.config)
        } else {
            Err(Error(reader.faults))
        }
    }

    /// A finding for each ignore that hid nothing in the specs `checked` under these settings.
    /// With the baseline's settings, only for those that this is new of.
    pub fn unused_ignores(&self, checked: &[&Checked], earlier: Option<&Self>) -> Vec<Diagnostic> {
        rules::unused_ignore::check(self, checked, earlier)
    }

    /// True when these settings may hide a fault over which no server can be generated.
    pub fn may_hide_blockers(&self) -> bool {
        let is_ignored = |rule: &Rule| self.ignores.iter().any(|ignore| ignore.rule == rule.name);
        rules::BLOCKERS
            .iter()
            .any(|rule| self.level(rule.name).is_some() || is_ignored(rule))
    }

    /// A finding of a rule that runs outside [`super::check`], at its level. `None` if it is off.
    pub fn apply(&self, rule: &Rule, finding: Diagnostic) -> Option<Diagnostic> {
        let severity = self.level(rule.name).unwrap_or(Some(rule.severity))?;
        Some(
            Diagnostic {
                severity,
                ..finding
            }
            .rule(rule.name),
        )
    }
}

#[derive(Default)]
struct Reader {
    config: Config,
    faults: Vec<Diagnostic>,
}

impl Reader {
    fn lint(&mut self, table: Node<'_>) {
        self.table(table, Some(KEYS), "write it as `[lint]`");
        if let Some(clients) = table.get("clients") {
            self.clients(clients);
        }
        if let Some(score) = self.number(table, "min-score", 100) {
            self.config.min_score = score as u8;
        }
        if let Some(bytes) = self.number(table, "max-list-bytes", 100_000_000) {
            self.config.max_list_bytes = bytes as usize;
        }
        if let Some(tokens) = self.number(table, "token-budget", 10_000_000) {
            self.config.token_budget = tokens as usize;
        }
        if let Some(levels) = table.get("rules") {
            self.table(
                levels,
                None,
                "write `[lint.rules]`, then lines such as `param-example = \"off\"`",
            );
            levels
                .entries()
                .for_each(|(name, level)| self.level(name, level));
        }
        match table.get("ignore") {
            Some(list) if list.value().is_array() => {
                list.items().for_each(|entry| self.ignore(entry))
            }
            Some(other) => self.fault(
                other,
                "`ignore` is a list of tables",
                "start each with `[[lint.ignore]]`",
            ),
            None => {}
        }
    }

    fn clients(&mut self, list: Node<'_>) {
        if !list.value().is_array() {
            self.fault(
                list,
                "`clients` is a list",
                "write it as in `clients = [\"gemini\"]`",
            );
        }
        for item in list.items() {
            let name = item.scalar_text().unwrap_or_default().to_ascii_lowercase();
            if !CLIENTS.contains(&name.as_str()) {
                let fault =
                    Diagnostic::error(format!("there is no client `{name}`")).at(item.location());
                self.faults.push(fault.suggest(&name, CLIENTS));
            }
            self.config.clients.push(name);
        }
    }

    fn level(&mut self, name: &str, node: Node<'_>) {
        let rule = self.rule(name, node.key_location());
        let word = node.scalar_text().unwrap_or_default();
        match LEVELS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(word))
        {
            Some(&(_, level)) => self
                .config
                .levels
                .extend(rule.map(|rule| (rule.name, level))),
            None => self.fault(
                node,
                "this is not a level",
                "write \"error\", \"warning\", \"note\" or \"off\"",
            ),
        }
    }

    fn ignore(&mut self, entry: Node<'_>) {
        const HELP: &str = "an ignore has a `rule`, a `reason` and, to narrow it, a `tool`";
        if !self.table(entry, Some(IGNORE_KEYS), HELP) {
            return;
        }
        let [rule, tool, _] = ["rule", "tool", "reason"].map(|key| {
            let node = entry.get(key);
            let text = node
                .and_then(|node| node.value().as_str())
                .filter(|text| !text.trim().is_empty());
            match node {
                None if key != "tool" => {
                    self.fault(entry, format!("the ignore has no `{key}`"), HELP)
                }
                Some(node) if text.is_none() => {
                    self.fault(node, format!("`{key}` needs one text in quotes"), HELP)
                }
                _ => {}
            }
            text.zip(node)
        });
        if let Some((name, node)) = rule
            && let Some(rule) = self.rule(name, node.location())
        {
            let tool = tool.map(|(name, _)| name.to_owned());
            self.config.ignores.push(Ignore {
                rule: rule.name,
                tool,
                location: node.location(),
            });
        }
    }

    fn rule(&mut self, name: &str, location: Location) -> Option<&'static Rule> {
        rules::find(name)
            .map_err(|fault| self.faults.push(fault.at(location)))
            .ok()
    }

    fn table(&mut self, node: Node<'_>, keys: Option<&[&str]>, help: &str) -> bool {
        if !node.value().is_object() {
            self.fault(node, "expected a table", help);
        }
        for (key, value) in node.entries() {
            if let Some(keys) = keys.filter(|keys| !keys.contains(&key)) {
                let fault =
                    Diagnostic::error(format!("unknown key `{key}`")).at(value.key_location());
                self.faults.push(fault.suggest(key, keys.iter().copied()));
            }
        }
        node.value().is_object()
    }

    fn number(&mut self, table: Node<'_>, key: &str, most: u64) -> Option<u64> {
        let node = table.get(key)?;
        let number = node.value().as_u64().filter(|number| *number <= most);
        if number.is_none() {
            self.fault(
                node,
                format!("`{key}` is a whole number from 0 to {most}"),
                "write it without quotes",
            );
        }
        number
    }

    fn fault(&mut self, node: Node<'_>, message: impl Into<String>, help: &str) {
        self.faults
            .push(Diagnostic::error(message).at(node.location()).help(help));
    }
}
