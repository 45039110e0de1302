//! Keeps what the linter calls an error out of a spec, so that `new` accepts every import.
//!
//! Names and schemas are valid by construction. A document's own texts and values go through the
//! linter's checks here, so a false positive removes only the flagged words.

use std::ops::Range;

use serde_json::{Map, Value};

use super::text;
use crate::lint::texts::{Wording, fault};
use crate::secrets::credentials;
use crate::spec::MOST_TOOL_VALUES;

/// A description that is still faulty after this many repairs is left out.
const MOST_REPAIRS: usize = 16;
/// Room for a tool's `baseUrl` and `auth`, which are added later.
const LATER_VALUES: usize = 100;

/// Repairs one tool, or the settings outside the tools.
pub struct Gate<'t> {
    wording: Wording<'t>,
    /// True when a description was missing, vague or a placeholder.
    pub needs_words: bool,
    /// What was removed for another reason.
    pub losses: Vec<String>,
}

impl<'t> Gate<'t> {
    pub fn new(tool: &'t str) -> Self {
        Self {
            wording: Wording::new(tool),
            needs_words: false,
            losses: Vec::new(),
        }
    }

    /// A tool's description, from the operation's summary, its description and that of its success
    /// response. It opens with `lead`. The `label`, as in `GET /pets`, makes up for poor words.
    pub fn description(&mut self, lead: &str, parts: [String; 3], label: &str) -> String {
        let [summary, details, returns] = parts.map(|part| self.prose(part, None));
        let purpose = text::purpose(summary, details);
        let returns = text::returns(returns, &purpose);
        let with_returns = |text: &str| match &returns {
            Some(returns) => text::with_sentence(text.to_owned(), returns),
            None => text.to_owned(),
        };
        self.needs_words |= purpose.is_empty();
        let label = text::visible(label);
        let request = format!("Sends the HTTP request {label}.");
        let candidates = [
            with_returns(if purpose.is_empty() { &label } else { &purpose }),
            with_returns(&text::with_sentence(purpose.clone(), &request)),
        ];
        for candidate in candidates {
            let candidate = self.prose(format!("{lead}{candidate}"), None);
            if !self.wording.says_nothing(&candidate) {
                return candidate;
            }
            self.needs_words = true;
        }
        format!("{lead}Sends an HTTP request.")
    }

    /// Repairs a tool's schemas. Fails, with the reason, if the tool has a fault elsewhere.
    pub fn tool(
        &mut self,
        fields: &mut Map<String, Value>,
        http: &Map<String, Value>,
    ) -> Result<(), String> {
        let unusable = |what| format!("a name or a constant in it holds {what}");
        for (key, value) in fields.iter_mut() {
            match (key.as_str(), value) {
                ("parameters" | "$defs", Value::Object(schemas)) => {
                    for (name, schema) in schemas {
                        fault(key, name, &Value::Null)
                            .map(unusable)
                            .map_or(Ok(()), Err)?;
                        self.schema(schema, name);
                    }
                }
                ("outputSchema", schema) => self.schema(schema, "the result"),
                (_, value) => fault("", key, value).map(unusable).map_or(Ok(()), Err)?,
            }
        }
        if let Some(what) = http
            .iter()
            .find_map(|(key, value)| fault("http", key, value))
        {
            return Err(unusable(what));
        }
        let values: usize = fields.values().chain(http.values()).map(count).sum();
        if values + LATER_VALUES > MOST_TOOL_VALUES {
            return Err(format!(
                "its tool would hold over {MOST_TOOL_VALUES} values; try a lower `--depth`"
            ));
        }
        Ok(())
    }

    /// Repairs the schema of `name`, or any other map with a `description`. What it loses only
    /// lets it accept more.
    pub fn schema(&mut self, schema: &mut Value, name: &str) {
        let Value::Object(keywords) = schema else {
            return;
        };
        let mut has_lost_property = false;
        keywords.retain(|keyword, value| match (keyword.as_str(), value) {
            ("description", Value::String(text)) => {
                *text = self.prose(std::mem::take(text), Some(name));
                !text.is_empty()
            }
            ("properties" | "$defs", Value::Object(schemas)) => {
                schemas.retain(|property, inner| {
                    let is_kept =
                        self.keeps(name, "a field", fault(keyword, property, &Value::Null));
                    has_lost_property |= !is_kept;
                    self.schema(inner, property);
                    is_kept
                });
                true
            }
            ("items" | "additionalProperties", inner) => {
                self.schema(inner, name);
                true
            }
            ("anyOf", Value::Array(branches)) => {
                branches
                    .iter_mut()
                    .for_each(|branch| self.schema(branch, name));
                true
            }
            (_, value) => match fault(name, keyword, value) {
                None => true,
                found => self.keeps(name, &format!("the `{keyword}`"), found),
            },
        });
        if has_lost_property {
            keywords.shift_remove("additionalProperties");
        }
    }

    fn keeps(&mut self, name: &str, part: &str, fault: Option<&str>) -> bool {
        let loss = |what| format!("{part} of `{name}` holds {what}, and is left out");
        self.losses.extend(fault.map(loss));
        fault.is_none()
    }

    /// `text` with no hidden character, credential or placeholder.
    fn prose(&mut self, mut text: String, parameter: Option<&str>) -> String {
        // Each repair brings other words together, so the tests start again.
        for _ in 0..MOST_REPAIRS {
            text = text::visible(&text);
            if !credentials::find(&text).is_empty() {
                text = credentials::redact(&text).into_owned();
                let loss = "a description holds what looks like a credential, which is redacted";
                self.losses.push(loss.to_owned());
            } else if let Some(placeholder) = self.wording.placeholder(&text, parameter) {
                text = without_sentence(&text, placeholder);
                self.needs_words = true;
            } else {
                return text;
            }
        }
        String::new()
    }
}

/// `text` less the sentence around `words`. After a mark such as `TODO:`, only the rest of it goes.
fn without_sentence(text: &str, words: Range<usize>) -> String {
    let (before, after) = (&text[..words.start], &text[words.end..]);
    let ends = ["\n", ". ", "。"];
    let start = if after.starts_with([':', '(']) {
        before
            .trim_end_matches([' ', '(', '[', '<', '#', '@', '/', '-'])
            .len()
    } else {
        let starts = ends
            .iter()
            .filter_map(|end| Some(before.rfind(end)? + end.len()));
        starts.max().unwrap_or(0)
    };
    let rests = ends
        .iter()
        .filter_map(|end| Some(after.find(end)? + end.len()));
    let rest = rests.min().map_or("", |at| &after[at..]);
    let kept = text[..start].trim_end_matches(' ');
    let gap = if kept.ends_with('\n') || rest.starts_with('\n') {
        ""
    } else {
        " "
    };
    [kept, gap, rest].concat().trim().to_owned()
}

fn count(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count).sum(),
        Value::Object(entries) => entries.values().map(count).sum(),
        _ => 0,
    }
}
