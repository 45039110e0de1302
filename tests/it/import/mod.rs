//! `import`: each test writes a small document and reads the spec that comes of it.

mod command;
pub mod corpus;
mod gate;
mod hazards;
mod requests;
mod schemas;
mod security;

use bob_mcp::diagnostic::{Diagnostic, Error, Source};
use bob_mcp::document::Document;
use bob_mcp::lint;
use bob_mcp::spec::Spec;
use serde_json::Value;

use crate::support::{Run, Sandbox};

const HEADING: &str = "info: { title: Zoo API, version: '1' }\n";

/// A document of that version with these further top-level keys.
fn document(version: &str, rest: &str) -> String {
    let key = if version == "2.0" {
        "swagger"
    } else {
        "openapi"
    };
    format!("{key}: '{version}'\n{HEADING}{rest}")
}

/// What `import` wrote to stdout, which must be a spec that `new` accepts.
struct Imported {
    spec: Spec,
    run: Run,
}

impl Imported {
    #[track_caller]
    fn new(version: &str, rest: &str, flags: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("api.yaml", document(version, rest));
        Self::of(sandbox.run(&[&["import", "api.yaml"], flags].concat()))
    }

    #[track_caller]
    fn of(run: Run) -> Self {
        let run = run.status(0);
        let spec = Document::from_source(Source::new("spec", &run.stdout))
            .and_then(Spec::from_document)
            .unwrap_or_else(|error| panic!("{error}"));
        assert_passes_gate(&spec);
        Self { spec, run }
    }

    /// The spec as written.
    fn written(&self) -> &Value {
        self.spec.document.value()
    }

    fn tool(&self, index: usize) -> &Value {
        &self.written()["tools"][index]
    }

    fn names(&self) -> Vec<&str> {
        self.spec.tools.iter().map(|tool| &*tool.name).collect()
    }

    /// Whether the first tool takes these arguments, given as YAML.
    fn accepts(&self, arguments: &str) -> bool {
        jsonschema::is_valid(&self.spec.tools[0].input_schema, &yaml(arguments))
    }

    #[track_caller]
    fn says(&self, text: &str) {
        assert!(
            self.run.stderr.contains(text),
            "no {text:?} in\n{}",
            self.run.stderr
        );
    }
}

/// `new` lints with the default settings, and stops at any error.
#[track_caller]
pub fn assert_passes_gate(spec: &Spec) {
    let mut errors = lint::check(spec, &lint::Config::default()).findings;
    errors.retain(Diagnostic::is_error);
    assert!(errors.is_empty(), "{}", Error(errors));
}

fn yaml(text: &str) -> Value {
    Document::from_source(Source::new("expected.yaml", text))
        .unwrap()
        .value()
        .clone()
}
