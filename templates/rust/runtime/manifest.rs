//! The server as its spec describes it, read from `server.json`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use rmcp::model::{Implementation, Prompt, Resource, ResourceContents};
use serde::Deserialize;
use serde_json::Value;

use super::template::{Arguments, Template};
use crate::generated::tools::Action;

pub static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../server.json")).expect("server.json is generated")
});

#[derive(Deserialize)]
pub struct Manifest {
    pub info: Implementation,
    pub instructions: Option<String>,
    /// Where the HTTP server is hosted.
    pub url: Option<String>,
    pub oauth: Option<OAuth>,
    pub variables: BTreeMap<String, Variable>,
    pub tools: Vec<Tool>,
    pub resources: Vec<DeclaredResource>,
    pub prompts: Vec<DeclaredPrompt>,
}

#[derive(Deserialize)]
pub struct OAuth {
    pub issuer: String,
    pub audience: String,
}

#[derive(Deserialize)]
pub struct Variable {
    pub description: Option<String>,
    pub default: Option<String>,
    pub secret: bool,
    pub required: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub definition: Value,
    pub timeout_seconds: f64,
    pub max_bytes: usize,
    #[serde(default)]
    pub scopes: Vec<String>,
    pub action: Option<Action>,
    /// The schemas in draft 2020-12, where the published ones would be read differently.
    input_check: Option<Value>,
    output_check: Option<Value>,
    #[serde(skip)]
    pub input_validator: OnceLock<jsonschema::Validator>,
    #[serde(skip)]
    pub output_validator: OnceLock<jsonschema::Validator>,
}

#[derive(Deserialize)]
pub struct DeclaredResource {
    pub definition: Resource,
    pub contents: ResourceContents,
}

#[derive(Deserialize)]
pub struct DeclaredPrompt {
    pub definition: Prompt,
    pub defaults: Arguments,
    pub template: Template,
}

impl Manifest {
    pub fn definitions(&self) -> Value {
        self.tools
            .iter()
            .map(|tool| tool.definition.clone())
            .collect()
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name() == name)
    }
}

impl Tool {
    pub fn name(&self) -> &str {
        self.definition["name"].as_str().unwrap_or_default()
    }

    pub fn input_schema(&self) -> &Value {
        self.input_check
            .as_ref()
            .unwrap_or(&self.definition["inputSchema"])
    }

    pub fn output_schema(&self) -> Option<&Value> {
        self.output_check
            .as_ref()
            .or(self.definition.get("outputSchema"))
    }
}
