//! One server's entry in a client's config, in that client's own format.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::host::Host;
use super::launch::{Transport, holds_rules};
use super::machine::Machine;
use crate::diagnostic::Result;
use crate::document::child_pointer;
use crate::secrets::setting::option_before;

/// The fields are in the order written. Those that bob-mcp does not know are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub host: &'static Host,
    pub fields: Map<String, Value>,
}

/// The two lists of tool names in an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolList {
    Approved,
    Disabled,
}

/// What a string in an entry is for, whatever the client calls its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Command,
    Argument,
    Cwd,
    Env,
    Url,
    Header,
    Other,
}

/// A string in an entry.
pub struct Text<'a> {
    /// Below the entry.
    pub pointer: String,
    pub field: Field,
    /// Its key, or the option that it follows.
    pub name: &'a str,
    pub text: &'a str,
}

impl ToolList {
    pub fn key(self, host: &Host) -> Option<&'static str> {
        match self {
            Self::Approved => host.approved_tools_key,
            Self::Disabled => host.disabled_tools_key,
        }
    }
}

impl Entry {
    /// A value that is not an object is an entry with no fields.
    pub fn new(host: &'static Host, value: &Value) -> Self {
        let fields = value.as_object().cloned().unwrap_or_default();
        Self { host, fields }
    }

    /// `None` for an entry with neither a command nor a URL.
    pub fn transport(&self) -> Option<Transport> {
        let declared = self.text("type").unwrap_or_default();
        let is = |transport| self.host.types.contains(&(declared, transport));
        let is_remote = is(Transport::Sse) || is(Transport::StreamableHttp);
        if self.command().is_some() && (declared.is_empty() || !is_remote || self.url().is_none()) {
            return Some(Transport::Stdio);
        }
        self.url()?;
        let is_sse = is(Transport::Sse) && (!is(Transport::StreamableHttp) || self.has_sse_path());
        Some(if is_sse {
            Transport::Sse
        } else {
            Transport::StreamableHttp
        })
    }

    pub fn has_sse_path(&self) -> bool {
        let path = self.url().and_then(|url| url.split('?').next());
        path.is_some_and(|path| path.trim_end_matches('/').ends_with("/sse"))
    }

    /// The command and its arguments.
    pub fn words(&self) -> Vec<&str> {
        match self.host.has_command_list {
            true => self.list("command").collect(),
            false => self
                .text("command")
                .into_iter()
                .chain(self.list("args"))
                .collect(),
        }
    }

    pub fn command(&self) -> Option<&str> {
        match self.host.has_command_list {
            true => self.list("command").next(),
            false => self.text("command"),
        }
    }

    pub fn cwd(&self) -> Option<&str> {
        self.text("cwd").filter(|_| self.host.has_cwd)
    }

    pub fn url(&self) -> Option<&str> {
        self.host.url_keys.iter().find_map(|key| self.text(key))
    }

    pub fn env(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs(self.host.env_key)
    }

    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs(self.host.headers_key)
    }

    pub fn tools(&self, list: ToolList) -> Vec<&str> {
        list.key(self.host)
            .into_iter()
            .flat_map(|key| self.list(key))
            .collect()
    }

    pub fn is_disabled(&self) -> bool {
        (self.host.switch).is_some_and(|(key, off)| self.fields.get(key) == Some(&json!(off)))
    }

    /// In the client's unit.
    pub fn timeout(&self) -> Option<f64> {
        self.fields.get(self.host.timeout?.key)?.as_f64()
    }

    pub fn timeout_seconds(&self, machine: &Machine) -> Option<f64> {
        Some(self.timeout()? / f64::from((self.host.timeout?.unit)(machine).per_second()))
    }

    pub fn set_words(&mut self, words: &[String]) {
        match words.split_first().filter(|_| !self.host.has_command_list) {
            Some((command, args)) => {
                self.set("command", json!(command));
                self.set("args", json!(args));
            }
            None => self.set("command", json!(words)),
        }
    }

    pub fn set_timeout(&mut self, machine: &Machine, seconds: u32) -> Result<()> {
        let timeout = self
            .host
            .timeout
            .ok_or_else(|| self.host.lacks("a timeout"))?;
        let per_second = (timeout.unit)(machine).per_second();
        self.set(
            timeout.key,
            json!(u64::from(seconds) * u64::from(per_second)),
        );
        Ok(())
    }

    pub fn set_disabled(&mut self, disabled: bool) -> Result<()> {
        let (key, off) =
            (self.host.switch).ok_or_else(|| self.host.lacks("switching a server off"))?;
        if disabled || self.fields.contains_key(key) {
            self.set(key, json!(disabled == off));
        }
        Ok(())
    }

    /// Puts a tool on a list, or takes it off.
    pub fn set_listed(&mut self, list: ToolList, tool: &str, listed: bool) -> Result<()> {
        let key = list.key(self.host).ok_or_else(|| {
            self.host.lacks(match list {
                ToolList::Approved => "approving a tool",
                ToolList::Disabled => "switching a tool off",
            })
        })?;
        let mut tools = self.tools(list);
        if tools.contains(&tool) != listed {
            tools.retain(|&name| name != tool);
            tools.extend(listed.then_some(tool));
            self.set(key, json!(tools));
        }
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.fields.insert(key.to_owned(), value);
    }

    /// Sets a value in the object under `key`.
    pub fn set_pair(&mut self, key: &str, name: &str, value: &str) {
        match self.fields.get_mut(key) {
            Some(Value::Object(pairs)) => drop(pairs.insert(name.to_owned(), json!(value))),
            _ => self.set(key, json!({ name: value })),
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields
            .get(key)?
            .as_str()
            .filter(|text| !text.is_empty())
    }

    pub(super) fn list(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let items = self.fields.get(key).and_then(Value::as_array);
        items.into_iter().flatten().filter_map(Value::as_str)
    }

    pub(super) fn pairs(&self, key: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let pairs = self
            .fields
            .get(key)
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        pairs.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)))
    }

    /// Every string at any depth, apart from those that only name tools or a variable to pass on.
    pub fn texts(&self) -> Vec<Text<'_>> {
        let host = self.host;
        let mut found = Vec::new();
        for (key, value) in &self.fields {
            let field = match key.as_str() {
                "command" => Field::Command,
                "args" => Field::Argument,
                "cwd" => Field::Cwd,
                key if key == host.env_key => Field::Env,
                key if key == host.headers_key => Field::Header,
                key if host.url_keys.contains(&key) => Field::Url,
                key if host.forwarding.is_some_and(|it| it.headers_key == key) => continue,
                _ => Field::Other,
            };
            collect_texts(value, child_pointer("", key), field, key, &mut found);
        }
        found.retain(|text| !holds_rules(text.name));
        found
    }

    /// Each known field whose value has the wrong type: its key, and the type that it needs.
    pub fn mistyped_fields(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let host = self.host;
        self.fields.iter().filter_map(move |(key, value)| {
            let key = key.as_str();
            let is_list = key == "args"
                || key == "command" && host.has_command_list
                || [host.approved_tools_key, host.disabled_tools_key].contains(&Some(key));
            let (is_right, needed) = if is_list {
                let items = value.as_array();
                (
                    items.is_some_and(|it| it.iter().all(Value::is_string)),
                    "a list of strings",
                )
            } else if ["type", "command", "cwd", "url"].contains(&key) {
                (value.is_string(), "a string")
            } else if [host.env_key, host.headers_key].contains(&key) {
                let pairs = value.as_object();
                (
                    pairs.is_some_and(|it| it.values().all(Value::is_string)),
                    "an object of strings",
                )
            } else if host.switch.is_some_and(|(switch, _)| switch == key) {
                (value.is_boolean(), "true or false")
            } else {
                (value.is_number() || host.timeout?.key != key, "a number")
            };
            (!is_right && !value.is_null()).then_some((key, needed))
        })
    }
}

fn collect_texts<'a>(
    value: &'a Value,
    pointer: String,
    field: Field,
    name: &'a str,
    found: &mut Vec<Text<'a>>,
) {
    match value {
        Value::String(text) => found.push(Text {
            pointer,
            field,
            name,
            text,
        }),
        Value::Array(items) => {
            let mut previous = "";
            for (index, item) in items.iter().enumerate() {
                let text = item.as_str().unwrap_or_default();
                let field = if field == Field::Command && index > 0 {
                    Field::Argument
                } else {
                    field
                };
                collect_texts(
                    item,
                    format!("{pointer}/{index}"),
                    field,
                    option_before(previous, text),
                    found,
                );
                previous = text;
            }
        }
        Value::Object(fields) => {
            for (key, inner) in fields {
                collect_texts(inner, child_pointer(&pointer, key), field, key, found);
            }
        }
        _ => {}
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields.serialize(serializer)
    }
}
