//! Visits every string in a spec, keys included: those of one tool, or all the others.

use serde_json::Value;

use super::finding::{Finding, Place};
use crate::document::{Document, child_pointer};
use crate::spec::{Spec, Tool};

pub struct Text<'a, 'p> {
    pub text: &'a str,
    pub is_key: bool,
    pub document: &'a Document,
    /// The pointer of the value that `path` starts from.
    base: &'a str,
    path: &'p [Step<'a>],
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

struct Walk<'a, F> {
    document: &'a Document,
    base: &'a str,
    path: Vec<Step<'a>>,
    skipped: Option<&'a Value>,
    visit: F,
}

/// With no `tool`, visits the strings that stand outside every tool.
pub fn walk<'a>(spec: &'a Spec, tool: Option<&'a Tool>, visit: impl FnMut(&Text<'a, '_>)) {
    let document = &*spec.document;
    let value_at = |pointer| Some(document.root().descend(pointer).ok()?.value());
    let tool_list = || value_at(spec.tools.first()?.pointer.rsplit_once('/')?.0);
    let base = tool.map_or("", |tool| &tool.pointer);
    let mut walk = Walk {
        document,
        base,
        path: Vec::with_capacity(16),
        skipped: tool.is_none().then(tool_list).flatten(),
        visit,
    };
    walk.value(value_at(base).expect("a tool stands in its own document"));
}

impl<'a, F: FnMut(&Text<'a, '_>)> Walk<'a, F> {
    fn value(&mut self, value: &'a Value) {
        match value {
            Value::String(text) => self.text(text, false),
            Value::Array(_) if self.skipped.is_some_and(|list| std::ptr::eq(list, value)) => {}
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.path.push(Step::Index(index));
                    self.value(item);
                    self.path.pop();
                }
            }
            Value::Object(entries) => {
                for (key, inner) in entries {
                    self.path.push(Step::Key(key));
                    self.text(key, true);
                    self.value(inner);
                    self.path.pop();
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &'a str, is_key: bool) {
        (self.visit)(&Text {
            text,
            is_key,
            document: self.document,
            base: self.base,
            path: &self.path,
        });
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
            .fold(self.base.to_owned(), |pointer, step| match step {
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
