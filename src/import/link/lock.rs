//! `mcp-tools.lock`: the tools that a linked spec had at the last `sync`. It keeps their names
//! when the document changes, and shows which of them changed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::import::Operation;
use crate::schema;
use crate::spec::{Action, Spec, Tool};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Lock {
    /// A digest of the variables and the shared `http` settings.
    server: String,
    tools: Vec<Entry>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    name: String,
    #[serde(flatten)]
    source: Option<Named>,
    digest: String,
    /// Whether each parameter is required.
    #[serde(default)]
    parameters: BTreeMap<String, bool>,
}

/// An operation, and the name that its tool has unless the spec gives one.
#[derive(PartialEq, Serialize, Deserialize)]
struct Named {
    operation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    imported: String,
}

/// How the tools differ from those of the last `sync`.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    pub added: Vec<Added>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    /// By tool, the changes of parameters that can break a call, as in "needs season".
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub breaking: BTreeMap<String, String>,
    /// True when the variables or the settings that all requests share have changed.
    pub settings_changed: bool,
    /// After an update, the document's new operations that the spec does not include.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Added {
    pub name: String,
    pub effect: Effect,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Reads,
    Writes,
    Deletes,
}

impl Lock {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        serde_json::from_str(source.text()).map_err(|error| {
            let lines = source.text().split_inclusive('\n');
            let start = lines
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            Diagnostic::error(format!(
                "the record of the tools' names is damaged: {error}"
            ))
            .at(source.location(start..start))
            .help("restore it from git, or delete it and run `bob-mcp sync`")
            .into()
        })
    }

    /// The first of the spec's tools are those of `operations`.
    pub(super) fn of(spec: &Spec, operations: &[&Operation]) -> Self {
        let root = spec.document.value();
        let entry = |(index, tool): (usize, &Tool)| Entry {
            name: tool.name.clone(),
            source: operations.get(index).map(|operation| Named {
                operation: operation.label.clone(),
                id: operation.given_name().map(str::to_owned),
                imported: operation.tool.clone(),
            }),
            digest: digest(&[&root["tools"][index]]),
            parameters: schema::properties(&tool.input_schema)
                .map(|(name, _)| {
                    (
                        name.to_owned(),
                        schema::is_required(&tool.input_schema, name),
                    )
                })
                .collect(),
        };
        Self {
            server: digest(&[&root["env"], &root["http"], &root["fixed"]]),
            tools: spec.tools.iter().enumerate().map(entry).collect(),
        }
    }

    /// JSON with a line for each tool, which keeps diffs short.
    pub fn write(&self) -> String {
        let line = |entry| format!("    {}", serde_json::json!(entry));
        let tools: Vec<String> = self.tools.iter().map(line).collect();
        format!(
            "{{\n  \"note\": \"Written by bob-mcp sync. Commit it: it keeps the tools' names stable.\",\n  \
             \"server\": \"{}\",\n  \"tools\": [\n{}\n  ]\n}}\n",
            self.server,
            tools.join(",\n")
        )
    }

    /// Gives back its name to each operation that has kept its ID, or with none its method and path.
    pub(super) fn restore_names(&self, operations: &mut [Operation]) {
        let mut by_id: HashMap<Option<&str>, Vec<&Named>> = HashMap::new();
        for named in self.tools.iter().filter_map(|entry| entry.source.as_ref()) {
            by_id.entry(named.id.as_deref()).or_default().push(named);
        }
        let mut counts: HashMap<String, usize> = HashMap::new();
        for id in operations.iter().filter_map(Operation::given_name) {
            *counts.entry(id.to_owned()).or_default() += 1;
        }
        for operation in operations {
            let id = operation.given_name();
            let is_unique = id.is_some_and(|id| counts[id] == 1);
            let known = by_id.get(&id).map_or(&[][..], Vec::as_slice);
            let same = known
                .iter()
                .find(|named| named.operation == operation.label);
            if let Some(named) = same.or(known.first().filter(|_| is_unique)) {
                operation.tool = named.imported.clone();
            }
        }
    }

    /// The method of the operation with this ID, or this method and path, if a tool was made of it.
    pub(super) fn method_of(&self, called: &str) -> Option<&str> {
        let mut all = self.tools.iter().filter_map(|entry| entry.source.as_ref());
        let named = all.find(|it| it.operation == called || it.id.as_deref() == Some(called))?;
        named.operation.split(' ').next()
    }

    /// True if a tool that was made of the operation had this parameter.
    pub(super) fn has_parameter(&self, operation: &Operation, name: &str) -> bool {
        let is_own = |named: &Named| {
            named.operation == operation.label
                || named.id.is_some() && named.id.as_deref() == operation.given_name()
        };
        self.tools.iter().any(|entry| {
            entry.source.as_ref().is_some_and(is_own) && entry.parameters.contains_key(name)
        })
    }

    /// `self` is the lock of `spec`.
    pub(super) fn changes_since(&self, old: &Self, spec: &Spec) -> Changes {
        let mut before: HashMap<&str, &Entry> = old
            .tools
            .iter()
            .map(|entry| (&*entry.name, entry))
            .collect();
        let mut changes = Changes {
            settings_changed: self.server != old.server,
            ..Changes::default()
        };
        for (entry, tool) in self.tools.iter().zip(&spec.tools) {
            let name = entry.name.clone();
            match before.remove(&*name) {
                None => changes.added.push(Added {
                    name,
                    effect: Effect::of(tool),
                }),
                Some(old) if old.digest != entry.digest => {
                    changes
                        .breaking
                        .extend(entry.breaks(old).map(|how| (name.clone(), how)));
                    changes.changed.push(name);
                }
                Some(_) => {}
            }
        }
        let removed = old
            .tools
            .iter()
            .filter(|entry| before.contains_key(&*entry.name));
        changes.removed = removed.map(|entry| entry.name.clone()).collect();
        changes
    }
}

impl Entry {
    fn breaks(&self, old: &Self) -> Option<String> {
        let is_newly_required =
            |name: &&String| self.parameters[*name] && old.parameters.get(*name) != Some(&true);
        let needed = self
            .parameters
            .keys()
            .filter(is_newly_required)
            .map(|name| format!("needs {name}"));
        let lost = (old.parameters.keys()).filter(|name| !self.parameters.contains_key(*name));
        let lost = Vec::from_iter(lost.map(|name| format!("lost {name}")));
        // A parameter that came as another went may be the same one, renamed.
        let may_be_renamed = !lost.is_empty();
        let gained = (self.parameters.iter())
            .filter(|&(name, is_required)| {
                may_be_renamed && !is_required && !old.parameters.contains_key(name)
            })
            .map(|(name, _)| format!("gained {name}"));
        let all: Vec<String> = needed.chain(lost).chain(gained).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }
}

impl Changes {
    /// A verb and its tools, for each kind of change that there is.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let added = self
            .added
            .iter()
            .map(|Added { name, effect }| match effect {
                Effect::Reads => name.clone(),
                Effect::Writes => format!("{name} (writes)"),
                Effect::Deletes => format!("{name} (deletes)"),
            });
        let changed = self
            .changed
            .iter()
            .map(|name| match self.breaking.get(name) {
                Some(how) => format!("{name} ({how})"),
                None => name.clone(),
            });
        let settings = "the variables or the settings that all requests share";
        let lines = [
            ("Added", added.collect::<Vec<_>>().join(", ")),
            ("Removed", self.removed.join(", ")),
            ("Changed", changed.collect::<Vec<_>>().join(", ")),
            (
                "Changed",
                if self.settings_changed { settings } else { "" }.to_owned(),
            ),
        ];
        lines
            .into_iter()
            .filter(|(_, tools)| !tools.is_empty())
            .collect()
    }
}

impl Effect {
    fn of(tool: &Tool) -> Self {
        match &tool.action {
            _ if tool.annotation("readOnlyHint") == Some(&Value::Bool(true)) => Self::Reads,
            Some(Action::Http(http)) if http.method == "DELETE" => Self::Deletes,
            _ => Self::Writes,
        }
    }
}

fn digest(values: &[&Value]) -> String {
    let digest = Sha256::digest(serde_json::to_vec(values).unwrap_or_default());
    crate::text::hex(&digest[..6])
}
