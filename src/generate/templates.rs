//! The files embedded from `templates/`.

use handlebars::Handlebars;
use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::{Features, Language};
use crate::diagnostic::{Diagnostic, Result};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Renders templates, each compiled on first use.
pub struct Templates {
    engine: Handlebars<'static>,
    /// What every template is given.
    shared: Value,
}

impl Templates {
    pub fn new(shared: Value) -> Self {
        let mut engine = Handlebars::new();
        engine.set_strict_mode(true);
        // Values arrive escaped for the language that they land in.
        engine.register_escape_fn(handlebars::no_escape);
        Self { engine, shared }
    }

    pub fn render(&mut self, path: &str, mut values: Value) -> Result<String> {
        let broken =
            |error: String| Diagnostic::error(format!("the template {path} is broken: {error}"));
        if !self.engine.has_template(path) {
            self.engine
                .register_template_string(path, text(path))
                .map_err(|error| broken(error.to_string()))?;
        }
        for (key, value) in self.shared.as_object().into_iter().flatten() {
            values[key] = value.clone();
        }
        Ok(self
            .engine
            .render(path, &values)
            .map_err(|error| broken(error.to_string()))?)
    }
}

pub fn text(path: &str) -> &'static str {
    FILES
        .get_file(path)
        .and_then(include_dir::File::contents_utf8)
        .expect("templates are embedded at build time")
}

/// Each file below a folder, by its forward-slash path from there, in order.
pub fn below(folder: &str) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    for entry in FILES.get_dir(folder).map(Dir::entries).unwrap_or_default() {
        let name = entry
            .path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let path = format!("{folder}/{name}");
        match entry.as_file() {
            Some(_) => found.push((name.into_owned(), text(&path))),
            None => found.extend(
                below(&path)
                    .into_iter()
                    .map(|(inner, text)| (format!("{name}/{inner}"), text)),
            ),
        }
    }
    found.sort();
    found
}

/// The part of a language's runtime that `features` need, without its own tests.
pub fn runtime(language: Language, features: Features) -> Vec<(String, &'static str)> {
    let mut files = below(&format!("{}/runtime", language.name()));
    files.retain(|(path, _)| {
        !path.ends_with(".test.ts")
            && path
                .split(['/', '.'])
                .next()
                .is_some_and(|stem| features.wants(stem))
    });
    for (_, text) in &mut files {
        *text = text
            .split_once("\n#[cfg(test)]\nmod tests")
            .map_or(text, |(code, _)| code);
    }
    files
}

/// The instructions with which Bob drives bob-mcp.
pub fn skill() -> String {
    super::seal::apply("SKILL.md", text("common/SKILL.md"))
}
