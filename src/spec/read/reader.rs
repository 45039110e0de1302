//! Typed access to a document's values. A wrong one is recorded and the reading goes on.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::document::{Document, Node};
use crate::spec::{Piece, Template};
use crate::text::closest;

pub struct Reader {
    pub document: Arc<Document>,
    diagnostics: Vec<Diagnostic>,
    variables: BTreeSet<String>,
    /// Those of them that each caller sends in a header.
    callers_variables: BTreeSet<String>,
}

impl Reader {
    pub fn new(document: &Arc<Document>) -> Self {
        Self {
            document: Arc::clone(document),
            diagnostics: Vec::new(),
            variables: BTreeSet::new(),
            callers_variables: BTreeSet::new(),
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn error(&mut self, node: Node<'_>, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(message).at(node.location()).help(help));
    }

    /// The warnings, or every diagnostic if one is an error.
    pub fn finish(mut self) -> Result<Vec<Diagnostic>> {
        let start = |diagnostic: &Diagnostic| diagnostic.location.as_ref().map(|at| at.span.start);
        self.diagnostics.sort_by_key(start);
        // What an alias repeats is wrong only once.
        self.diagnostics
            .dedup_by(|a, b| start(a) == start(b) && a.message == b.message);
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            Err(Error(self.diagnostics))
        } else {
            Ok(self.diagnostics)
        }
    }

    pub fn mismatch(&mut self, node: Node<'_>, expected: &str) {
        let found = match node.value() {
            Value::Null => "nothing",
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::String(_) => "text",
            Value::Array(_) => "a list",
            Value::Object(_) => "a map",
        };
        let help = match node.location().text().chars().next() {
            Some('{' | '[') if node.is_yaml() && expected == "text" => {
                "put text that starts with a brace or bracket in quotes".to_owned()
            }
            _ => format!("write {expected} here"),
        };
        self.error(node, format!("expected {expected}, found {found}"), help);
    }

    /// A value that no schema gives a type.
    pub fn untyped(&mut self, node: Node<'_>) -> Value {
        let value = node.value();
        if node.is_doubtful_number() {
            let message = format!(
                "`{}` would be read as the number {value}",
                node.location().text()
            );
            self.error(
                node,
                message,
                format!("put it in quotes if it is text, or write {value}"),
            );
        }
        value.clone()
    }

    /// True if `node` is a map. Any key outside `known` is an error.
    pub fn map(&mut self, node: Node<'_>, known: &[&str]) -> bool {
        if !node.value().is_object() {
            self.mismatch(node, "a map");
        }
        self.unknown_keys(node, known, |_| false);
        node.value().is_object()
    }

    pub fn unknown_keys(
        &mut self,
        node: Node<'_>,
        known: &[&str],
        is_spared: impl Fn(&str) -> bool,
    ) {
        for (key, value) in node
            .entries()
            .filter(|(key, _)| !known.contains(key) && !is_spared(key))
        {
            self.unknown_key(Severity::Error, key, value, known);
        }
    }

    pub fn unknown_key(&mut self, severity: Severity, key: &str, value: Node<'_>, known: &[&str]) {
        let mut fault = Diagnostic::new(severity, format!("unknown key `{key}`"))
            .rule("unknown-key")
            .at(value.key_location());
        fault = fault.suggest(key, known.iter().copied());
        if value.is_yaml()
            && value.value().is_null()
            && closest(key, known.iter().copied()).is_none()
        {
            fault =
                fault.help("inside `{ }` a comma ends the text before it: put that text in quotes");
        } else if fault.help.is_none() {
            fault = fault.help("remove it, or start its name with `x-`");
        }
        self.report(fault);
    }

    pub fn text<'a>(&mut self, node: Node<'a>) -> Option<&'a str> {
        let text = node.scalar_text();
        if text.is_none() {
            self.mismatch(node, "text");
        }
        text
    }

    pub fn text_at(&mut self, parent: Node<'_>, key: &str) -> Option<String> {
        self.text(parent.get(key)?).map(str::to_owned)
    }

    pub fn required<'a>(&mut self, parent: Node<'a>, key: &str) -> Option<Node<'a>> {
        let node = parent.get(key);
        if node.is_none() {
            let fault =
                Diagnostic::error(format!("`{key}` is missing")).help(format!("add `{key}` here"));
            self.report(fault.at(parent.key_location()));
        }
        node
    }

    pub fn required_text(&mut self, parent: Node<'_>, key: &str) -> Option<String> {
        self.required(parent, key)?;
        self.text_at(parent, key)
    }

    pub fn texts_at(&mut self, parent: Node<'_>, key: &str) -> Vec<String> {
        self.items(parent.get(key))
            .filter_map(|item| self.text(item).map(str::to_owned))
            .collect()
    }

    pub fn flag_at(&mut self, parent: Node<'_>, key: &str) -> Option<bool> {
        let node = parent.get(key)?;
        if !node.value().is_boolean() {
            self.mismatch(node, "true or false");
        }
        node.value().as_bool()
    }

    /// One of a fixed set of words, in any letter case.
    pub fn choice_at<T: Copy>(
        &mut self,
        parent: Node<'_>,
        key: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let node = parent.get(key)?;
        let word = self.text(node)?;
        let chosen = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        if chosen.is_none() {
            let fault = Diagnostic::error(format!("unknown {key} `{word}`")).at(node.location());
            self.report(fault.suggest(word, choices.iter().map(|(name, _)| *name)));
        }
        chosen.map(|(_, value)| *value)
    }

    pub fn entries_at<'a>(
        &mut self,
        parent: Node<'a>,
        key: &str,
    ) -> impl Iterator<Item = (&'a str, Node<'a>)> + use<'a> {
        let node = parent.get(key);
        if let Some(node) = node.filter(|node| !node.value().is_object()) {
            self.mismatch(node, "a map");
        }
        node.into_iter().flat_map(Node::entries)
    }

    pub fn items<'a>(
        &mut self,
        list: Option<Node<'a>>,
    ) -> impl Iterator<Item = Node<'a>> + use<'a> {
        if let Some(node) = list.filter(|node| !node.value().is_array()) {
            self.mismatch(node, "a list");
        }
        list.into_iter().flat_map(Node::items)
    }

    /// Reads each item of a list, given its JSON Pointer.
    pub fn each<'a, T>(
        &mut self,
        list: Option<Node<'a>>,
        pointer: &str,
        read: impl Fn(&mut Self, Node<'a>, String) -> Option<T>,
    ) -> Vec<T> {
        let items = self.items(list).enumerate();
        items
            .filter_map(|(index, item)| read(self, item, format!("{pointer}/{index}")))
            .collect()
    }

    /// The entries of a map, or of a list whose items each have a `name`.
    pub fn named_entries<'a>(&mut self, node: Option<Node<'a>>) -> Vec<(&'a str, Node<'a>)> {
        if let Some(map) = node.filter(|node| node.value().is_object()) {
            return map.entries().collect();
        }
        let mut seen = BTreeSet::new();
        let mut entries = Vec::new();
        for item in self.items(node) {
            let Some(name_node) = self.required(item, "name") else {
                continue;
            };
            let Some(name) = self.text(name_node) else {
                continue;
            };
            if !seen.insert(name) {
                self.error(
                    name_node,
                    format!("`{name}` appears twice"),
                    "rename or remove one",
                );
            }
            entries.push((name, item));
        }
        entries
    }

    pub fn declare_variable(&mut self, name: &str) {
        self.variables.insert(name.to_owned());
    }

    /// `node` is the value of the key `name`.
    pub fn check_declared(&mut self, name: &str, node: Node<'_>) {
        if !self.variables.contains(name) {
            let fault = Diagnostic::error(format!("`{name}` is not a declared variable"))
                .at(node.key_location())
                .help("declare it under `env` at the top of the spec")
                .suggest(name, self.variables.iter().map(String::as_str));
            self.report(fault);
        }
    }

    pub fn declare_callers_variable(&mut self, name: &str) {
        self.callers_variables.insert(name.to_owned());
    }

    /// Refuses a `template` that would let a caller choose `what`, as in "the program".
    pub fn refuse_callers_choice(&mut self, node: Node<'_>, template: &Template, what: &str) {
        if template.arg_names().next().is_some() {
            self.error(
                node,
                format!("an argument cannot choose {what}"),
                "write the value here, or use a `${VARIABLE}`",
            );
        } else if let Some(name) = template
            .env_names()
            .find(|name| self.callers_variables.contains(*name))
        {
            let message = format!("each caller sends `{name}`, so it cannot choose {what}");
            self.error(node, message, "use a variable that has no `header`");
        }
    }

    pub fn check_variable_name(&mut self, name: &str, node: Node<'_>) {
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if !starts_well || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let fault =
                Diagnostic::error(format!("`{name}` cannot be an environment variable's name"))
                    .help("use letters, digits and `_`, as in `API_TOKEN`");
            self.report(fault.at(node.key_location()));
        }
    }

    /// Finds `$NAME` for a declared variable at or below `node`, where no shell would expand it.
    pub fn refuse_bare_variables(&mut self, node: Node<'_>) {
        let after_marks = node.value().as_str().unwrap_or_default().split('$').skip(1);
        for name in after_marks.filter_map(|rest| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        }) {
            if self.variables.contains(name) {
                let help = format!("did you mean `${{{name}}}`?");
                self.error(node, format!("`${name}` is not a placeholder"), help);
            }
        }
        node.entries()
            .for_each(|(_, child)| self.refuse_bare_variables(child));
    }

    pub fn check_url(&mut self, node: Node<'_>, text: &str) {
        if !url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            self.error(
                node,
                "this is not an HTTP address",
                "write it in full, as in `https://api.example.com`",
            );
        }
    }

    /// Reads text with placeholders, each of which must name one of `arguments` or a variable.
    pub fn template(&mut self, node: Node<'_>, arguments: &[&str]) -> Option<Template> {
        let text = self.text(node)?;
        Some(self.template_in(node, text, arguments))
    }

    /// As [`Self::template`], for a `text` that was derived from `node`.
    pub fn template_in(&mut self, node: Node<'_>, text: &str, arguments: &[&str]) -> Template {
        if let Some((name, _)) = text
            .split_once("${env:")
            .and_then(|(_, rest)| rest.split_once('}'))
        {
            self.error(
                node,
                "`${env:...}` belongs in Bob's config",
                format!("in a spec, write `${{{name}}}`"),
            );
        }
        let template = Template::parse(text, |name| arguments.contains(&name));
        for piece in &template.0 {
            let (message, near, fallback) = match piece {
                Piece::Arg(name) if !arguments.contains(&name.as_str()) => (
                    format!("`{{{name}}}` is not an argument here"),
                    closest(name, arguments.iter().copied()).map(|near| format!("{{{near}}}")),
                    format!(
                        "declare it as a parameter, or write `{{{{{name}}}}}` to keep the braces"
                    ),
                ),
                Piece::Env(name) if !self.variables.contains(name) => (
                    format!("`${{{name}}}` is not a declared variable"),
                    closest(name, self.variables.iter().map(String::as_str))
                        .map(|near| format!("${{{near}}}")),
                    format!(
                        "declare it under `env`, or write `${{{{{name}}}}}` for the text itself"
                    ),
                ),
                _ => continue,
            };
            self.error(
                node,
                message,
                near.map_or(fallback, |near| format!("did you mean `{near}`?")),
            );
        }
        template
    }

    pub fn template_at(
        &mut self,
        parent: Node<'_>,
        key: &str,
        arguments: &[&str],
    ) -> Option<Template> {
        self.template(parent.get(key)?, arguments)
    }
}
