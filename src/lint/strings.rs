//! Visits every string in a document, keys included.

use serde_json::Value;

use super::finding::{Finding, Place};
use crate::document::child_pointer;

pub struct Text<'a, 'p> {
    pub text: &'a str,
    pub is_key: bool,
    path: &'p [Step<'a>],
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub fn walk<'a>(value: &'a Value, visit: &mut impl FnMut(&Text<'a, '_>)) {
    walk_from(value, &mut Vec::new(), visit);
}

fn walk_from<'a>(
    value: &'a Value,
    path: &mut Vec<Step<'a>>,
    visit: &mut impl FnMut(&Text<'a, '_>),
) {
    match value {
        Value::String(text) => visit(&Text {
            text,
            is_key: false,
            path,
        }),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                path.push(Step::Index(index));
                walk_from(item, path, visit);
                path.pop();
            }
        }
        Value::Object(entries) => {
            for (key, inner) in entries {
                path.push(Step::Key(key));
                visit(&Text {
                    text: key,
                    is_key: true,
                    path,
                });
                walk_from(inner, path, visit);
                path.pop();
            }
        }
        _ => {}
    }
}

impl<'a> Text<'a, '_> {
    /// The keys that lead here, nearest first.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.path.iter().rev().filter_map(|step| match step {
            Step::Key(key) => Some(*key),
            Step::Index(_) => None,
        })
    }

    pub fn pointer(&self) -> String {
        self.path
            .iter()
            .fold(String::new(), |pointer, step| match step {
                Step::Key(key) => child_pointer(&pointer, key),
                Step::Index(index) => format!("{pointer}/{index}"),
            })
    }

    /// A finding on some `words` of this text.
    pub fn finding(&self, words: &str, message: String, help: &'static str) -> Finding {
        let finding = Finding::new(Place::Document(self.pointer()), message, help);
        if self.is_key {
            finding.on_key()
        } else {
            finding.on_words(words)
        }
    }
}
