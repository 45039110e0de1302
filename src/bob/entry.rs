//! One server's entry in `mcpServers`.

use serde::Serialize;
use serde_json::{Map, Value, json};

/// The fields of an entry, in the order written. Those that bob-mcp does not know are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry(pub Map<String, Value>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    StreamableHttp,
    Sse,
}

/// The two lists of tool names in an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolList {
    AlwaysAllow,
    Disabled,
}

/// The fields that Bob is known to read.
pub const FIELDS: [&str; 14] = [
    "type",
    "command",
    "args",
    "cwd",
    "env",
    "url",
    "headers",
    "alwaysAllow",
    "disabledTools",
    "disabled",
    "timeout",
    "groups",
    "oauth",
    "watchPaths",
];

/// The fields that say how a server is reached, apart from `env` and `headers`.
const CONNECTION: [&str; 6] = ["type", "command", "args", "cwd", "url", "httpURL"];

impl Transport {
    /// As written in `type`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::StreamableHttp => "streamable-http",
            Self::Sse => "sse",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Stdio, Self::StreamableHttp, Self::Sse]
            .into_iter()
            .find(|transport| transport.name() == name)
    }
}

impl ToolList {
    pub fn key(self) -> &'static str {
        match self {
            Self::AlwaysAllow => "alwaysAllow",
            Self::Disabled => "disabledTools",
        }
    }
}

impl Entry {
    pub fn stdio(command: &str, args: &[String], env: &[(String, String)]) -> Self {
        let mut entry = Self::default();
        entry.set("command", Some(json!(command)));
        entry.set("args", Some(json!(args)));
        entry.set_pairs("env", env);
        entry
    }

    /// A Streamable HTTP entry.
    pub fn http(url: &str, headers: &[(String, String)]) -> Self {
        Self::remote(Transport::StreamableHttp, url, headers)
    }

    pub fn sse(url: &str, headers: &[(String, String)]) -> Self {
        Self::remote(Transport::Sse, url, headers)
    }

    fn remote(transport: Transport, url: &str, headers: &[(String, String)]) -> Self {
        let mut entry = Self::default();
        entry.set("type", Some(json!(transport.name())));
        entry.set("url", Some(json!(url)));
        entry.set_pairs("headers", headers);
        entry
    }

    /// `None` for an entry with neither a command nor a URL.
    pub fn transport(&self) -> Option<Transport> {
        let named = self.declared_type().and_then(Transport::named);
        match (named, self.command(), self.url()) {
            (Some(remote @ (Transport::StreamableHttp | Transport::Sse)), _, Some(_)) => {
                Some(remote)
            }
            (_, Some(_), _) => Some(Transport::Stdio),
            (_, _, Some(_)) => Some(Transport::StreamableHttp),
            _ => None,
        }
    }

    /// As written, which may be no [`Transport`].
    pub fn declared_type(&self) -> Option<&str> {
        self.text("type")
    }

    pub fn command(&self) -> Option<&str> {
        self.text("command")
    }

    pub fn args(&self) -> impl Iterator<Item = &str> {
        self.texts("args")
    }

    pub fn cwd(&self) -> Option<&str> {
        self.text("cwd")
    }

    pub fn url(&self) -> Option<&str> {
        self.text("url").or_else(|| self.text("httpURL"))
    }

    pub fn env(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs("env")
    }

    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs("headers")
    }

    pub fn tools(&self, list: ToolList) -> impl Iterator<Item = &str> {
        self.texts(list.key())
    }

    pub fn is_disabled(&self) -> bool {
        self.0.get("disabled") == Some(&Value::Bool(true))
    }

    /// In the installed Bob's unit.
    pub fn timeout(&self) -> Option<f64> {
        self.0.get("timeout")?.as_f64()
    }

    pub fn set_cwd(&mut self, cwd: &str) {
        self.set("cwd", Some(json!(cwd)));
    }

    pub fn set_timeout(&mut self, timeout: u64) {
        self.set("timeout", Some(json!(timeout)));
    }

    pub fn set_disabled(&mut self, disabled: bool) {
        if disabled || self.0.contains_key("disabled") {
            self.set("disabled", Some(json!(disabled)));
        }
    }

    /// Puts a tool on a list, or takes it off.
    pub fn set_listed(&mut self, list: ToolList, tool: &str, listed: bool) {
        if self.tools(list).any(|name| name == tool) == listed {
            return;
        }
        let mut tools: Vec<&str> = self.tools(list).filter(|&name| name != tool).collect();
        tools.extend(listed.then_some(tool));
        self.set(list.key(), Some(json!(tools)));
    }

    /// Sets a variable in `env`, or takes it out.
    pub fn set_env(&mut self, name: &str, value: Option<&str>) {
        match (self.0.get_mut("env").and_then(Value::as_object_mut), value) {
            (Some(env), Some(value)) => drop(env.insert(name.to_owned(), json!(value))),
            (Some(env), None) => drop(env.shift_remove(name)),
            (None, Some(value)) => self.set("env", Some(json!({ name: value }))),
            (None, None) => {}
        }
    }

    /// Takes a header out, if it has this very value.
    pub fn remove_header(&mut self, name: &str, value: &str) {
        if let Some(Value::Object(headers)) = self.0.get_mut("headers")
            && headers.get(name).is_some_and(|given| given == value)
        {
            headers.shift_remove(name);
            if headers.is_empty() {
                self.set("headers", None);
            }
        }
    }

    /// Takes `new`'s command or URL, and keeps what the user chose: approvals, the timeout,
    /// unknown fields, and, while the kind of transport stays, `env`, `headers` and `cwd`.
    /// Of `new`'s variables, only those that are missing are added.
    pub fn repoint(&mut self, new: &Self) {
        let is_local = |entry: &Self| entry.transport() == Some(Transport::Stdio);
        let same_kind = is_local(self) == is_local(new);
        for key in CONNECTION.into_iter().chain(["env", "headers"]) {
            match (new.0.get(key), self.0.get_mut(key)) {
                (Some(Value::Object(added)), Some(Value::Object(kept))) => {
                    for (name, value) in added {
                        kept.entry(name).or_insert_with(|| value.clone());
                    }
                }
                (None, _) if same_kind && key != "args" => {}
                (value, _) => self.set(key, value.cloned()),
            }
        }
    }

    fn set(&mut self, key: &str, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert(key.to_owned(), value),
            None => self.0.shift_remove(key),
        };
    }

    fn set_pairs(&mut self, key: &str, pairs: &[(String, String)]) {
        let object = (!pairs.is_empty()).then(|| pairs.iter().cloned().collect());
        self.set(key, object);
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    fn texts(&self, key: &str) -> impl Iterator<Item = &str> {
        let items = self.0.get(key).and_then(Value::as_array);
        items.into_iter().flatten().filter_map(Value::as_str)
    }

    fn pairs(&self, key: &str) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.0.get(key).and_then(Value::as_object);
        pairs
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)))
    }

    /// Each known field whose value has the wrong type: its key, and the type that it needs.
    pub fn mistyped_fields(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.0.iter().filter_map(|(key, value)| {
            let (is_right, needed) = match key.as_str() {
                "type" | "command" | "cwd" | "url" => (value.is_string(), "a string"),
                "args" | "alwaysAllow" | "disabledTools" => (
                    (value.as_array()).is_some_and(|items| items.iter().all(Value::is_string)),
                    "a list of strings",
                ),
                "env" | "headers" => (
                    (value.as_object()).is_some_and(|map| map.values().all(Value::is_string)),
                    "an object of strings",
                ),
                "disabled" => (value.is_boolean(), "true or false"),
                "timeout" => (value.is_number(), "a number"),
                _ => return None,
            };
            (!is_right && !value.is_null()).then_some((key.as_str(), needed))
        })
    }
}
