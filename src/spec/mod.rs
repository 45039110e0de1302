//! The typed model of a spec: one server, its tools, resources and prompts.

mod action;
pub mod cost;
pub mod limits;
mod read;
mod template;
mod test;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::diagnostic::{Diagnostic, Result};
use crate::document::{Address, Document, Syntax, child_pointer, pointer_keys};

pub use action::{Body, BodyValue, Command, CommandItem, Field, FieldValue, Http, Part, Style};
pub(crate) use read::Reader;
pub use template::{Piece, Template};
pub use test::{Expect, Reply, Test};

/// The JSON Schema of a spec, for editors.
pub const JSON_SCHEMA: &str = include_str!("spec.schema.json");

/// A project keeps its spec under this name, with the extension of its syntax.
pub const FILE_STEM: &str = "mcp-tools";

/// The most values that one tool may hold.
pub const MOST_TOOL_VALUES: usize = 50_000;

#[derive(Debug)]
pub struct Spec {
    /// What the spec was read from. Every `pointer` in the model is a JSON Pointer into it.
    pub document: Arc<Document>,
    pub name: Option<String>,
    pub title: Option<String>,
    pub version: Option<String>,
    pub description: Option<String>,
    pub instructions: Option<String>,
    pub env: Vec<EnvVar>,
    pub oauth: Option<OAuth>,
    /// `None` leaves the choice to the size of the tool list.
    pub discovery: Option<Discovery>,
    /// True if the user writes a `setup` whose result every handler gets.
    pub setup: bool,
    pub tools: Vec<Tool>,
    pub resources: Vec<Resource>,
    pub resource_templates: Vec<ResourceTemplate>,
    pub prompts: Vec<Prompt>,
    /// Oddities that did not stop the reading.
    pub warnings: Vec<Diagnostic>,
}

/// The variables that clients pass to every server, as the official SDK's stdio client does.
pub const INHERITED_ON_UNIX: &str = "HOME LOGNAME PATH SHELL TERM USER";
pub const INHERITED_ON_WINDOWS: &str = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH \
    PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE";

#[derive(Clone, Debug)]
pub struct EnvVar {
    pub name: String,
    pub description: Option<String>,
    pub secret: bool,
    pub default: Option<String>,
    /// False when the server can do without it: whatever holds it is then left out.
    pub required: bool,
    /// On a hosted server, the request header in which each caller sends their own value.
    pub header: Option<String>,
}

impl EnvVar {
    pub fn needs_value(&self) -> bool {
        self.required && self.default.is_none()
    }
}

/// Makes the HTTP transport an OAuth 2.1 resource server.
#[derive(Debug)]
pub struct OAuth {
    pub issuer: String,
    pub audience: String,
}

/// How a model learns of the tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Discovery {
    /// `tools/list` has every tool.
    List,
    /// `tools/list` has four tools that find, describe and call the others.
    Search,
}

#[derive(Debug)]
pub struct Tool {
    pub pointer: String,
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// As published: built from `parameters`, or the given `inputSchema` after its repairs.
    pub input_schema: Schema,
    pub output_schema: Option<Schema>,
    /// `annotations`, `icons` and `_meta`, published as they stand.
    pub passed_through: Map<String, Value>,
    pub action: Option<Action>,
    /// True when the user writes the code: with no action, or with `handler: true` around one.
    pub has_handler: bool,
    pub timeout_seconds: f64,
    pub max_bytes: u64,
    /// OAuth scopes that a caller needs.
    pub scopes: Vec<String>,
    /// True for a tool that stays in the list of a server that uses search.
    pub listed: bool,
    /// More words that find the tool.
    pub keywords: Vec<String>,
    /// The groups in which the tool can be browsed.
    pub tags: Vec<String>,
    pub tests: Vec<Test>,
    /// In a linked spec, what an edit calls the tool's operation.
    pub operation: Option<String>,
    /// The parameters that have left `input_schema`.
    pub fixed: Vec<Fixed>,
    unfixed_schema: Option<Value>,
    inputs: Inputs,
}

/// An argument whose value comes from the spec, never from a call.
#[derive(Debug)]
pub struct Fixed {
    pub name: String,
    /// It holds no argument.
    pub value: Template,
    /// True when the text is JSON for the value, and not the value itself.
    pub is_json: bool,
}

/// A schema as it is published. One that needs no repair stays in its document: copies would
/// take a third of the time and memory of reading a large tool list.
pub enum Schema {
    Made(Value),
    Written(Arc<Document>, Address),
}

/// How a tool's arguments were written.
#[derive(Debug)]
enum Inputs {
    Schema,
    ParameterMap,
    /// Each parameter's name, in the order of the list.
    ParameterList(Vec<String>),
}

#[derive(Debug)]
pub enum Action {
    Http(Box<Http>),
    Command(Command),
}

#[derive(Debug)]
pub struct Resource {
    pub pointer: String,
    pub uri: String,
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub mime_type: Option<String>,
    pub content: ResourceContent,
}

/// Resources that are read like a tool, with the arguments taken from their URI.
#[derive(Debug)]
pub struct ResourceTemplate {
    /// The `uriTemplate` as it is written.
    pub uri_text: String,
    pub uri: Template,
    /// The arguments written `{+name}`, whose values may hold `/`.
    pub segmented: Vec<String>,
    pub mime_type: Option<String>,
    pub tool: Tool,
}

#[derive(Debug)]
pub enum ResourceContent {
    Text(String),
    /// A forward-slash path below the spec's folder.
    File(String),
}

#[derive(Debug)]
pub struct Prompt {
    pub pointer: String,
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub arguments: Vec<PromptArgument>,
    pub template: Template,
}

#[derive(Debug)]
pub struct PromptArgument {
    pub name: String,
    pub description: Option<String>,
    pub default: Option<String>,
    pub required: bool,
}

impl Spec {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_document(Document::read(path)?)
    }

    /// Fails with every fault in the document. Faults inside schemas are left to the linter.
    pub fn from_document(document: Document) -> Result<Self> {
        read::spec(document)
    }

    /// The tools, and then those behind the resource templates.
    pub fn callables(&self) -> impl Iterator<Item = &Tool> + Clone {
        let hidden = self
            .resource_templates
            .iter()
            .map(|template| &template.tool);
        self.tools.iter().chain(hidden)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.callables().filter_map(|tool| match &tool.action {
            Some(Action::Command(command)) => Some(command),
            _ => None,
        })
    }

    pub fn longest_timeout_seconds(&self) -> f64 {
        self.callables()
            .map(|tool| tool.timeout_seconds)
            .fold(0.0, f64::max)
    }
}

impl Deref for Schema {
    type Target = Value;

    fn deref(&self) -> &Value {
        match self {
            Self::Made(schema) => schema,
            Self::Written(document, address) => document.value_at(address),
        }
    }
}

impl std::fmt::Debug for Schema {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Value::fmt(self, f)
    }
}

impl EnvVar {
    /// True when the variable may have no value at all.
    pub fn is_optional(&self) -> bool {
        !self.required && self.default.is_none()
    }
}

impl Tool {
    pub fn annotation(&self, name: &str) -> Option<&Value> {
        self.passed_through.get("annotations")?.get(name)
    }

    /// The schema of all that an action or a handler gets, the fixed arguments included.
    pub fn argument_schema(&self) -> &Value {
        self.unfixed_schema.as_ref().unwrap_or(&self.input_schema)
    }

    /// The tool as `tools/list` shows it.
    pub fn definition(&self) -> Value {
        let mut fields = Map::new();
        fields.insert("name".into(), self.name.clone().into());
        fields.extend(
            self.title
                .clone()
                .map(|title| ("title".into(), title.into())),
        );
        fields.extend(
            self.description
                .clone()
                .map(|text| ("description".into(), text.into())),
        );
        fields.insert("inputSchema".into(), self.input_schema.clone());
        fields.extend(
            self.output_schema
                .as_deref()
                .map(|schema| ("outputSchema".into(), schema.clone())),
        );
        fields.extend(self.passed_through.clone());
        Value::Object(fields)
    }

    /// Turns a pointer into `input_schema` into the pointer of what was written in the document.
    pub fn input_pointer(&self, within_schema: &str) -> String {
        let tool = &self.pointer;
        let parameters = format!("{tool}/parameters");
        match (&self.inputs, within_schema.strip_prefix("/properties")) {
            (Inputs::Schema, _) => format!("{tool}/inputSchema{within_schema}"),
            (_, None) if within_schema.starts_with("/$defs") => format!("{tool}{within_schema}"),
            (_, None) => parameters,
            (Inputs::ParameterMap, Some(rest)) => parameters + rest,
            (Inputs::ParameterList(names), Some(rest)) => {
                let mut keys = pointer_keys(rest);
                let index = keys
                    .next()
                    .and_then(|key| names.iter().position(|name| *name == key));
                let keys = index
                    .map(|index| index.to_string().into())
                    .into_iter()
                    .chain(keys);
                keys.fold(parameters, |pointer, key| child_pointer(&pointer, &key))
            }
        }
    }

    /// How a linked spec overrides the value at `pointer`, which comes from its OpenAPI document.
    pub fn override_hint(&self, pointer: &str) -> Option<String> {
        let operation = self.operation.as_ref()?;
        let keys: Vec<_> = pointer_keys(pointer.strip_prefix(&self.pointer)?).collect();
        // A list is replaced whole.
        let keys = keys.iter().take_while(|key| key.parse::<usize>().is_err());
        let key = keys.map(AsRef::as_ref).collect::<Vec<&str>>().join(".");
        let change = if key.is_empty() {
            "add".to_owned()
        } else {
            format!("set `{key}` under")
        };
        Some(format!(
            "to override the document, {change} `- operation: {operation}` in the spec's `tools`"
        ))
    }

    /// The environment variables that the tool's action and fixed values use, each once.
    pub fn env_names(&self) -> Vec<&str> {
        let templates = match &self.action {
            Some(Action::Http(http)) => http.templates(),
            Some(Action::Command(command)) => command.templates(),
            None => Vec::new(),
        };
        let mut names: Vec<&str> = templates
            .into_iter()
            .chain(self.fixed.iter().map(|fixed| &fixed.value))
            .flat_map(Template::env_names)
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// True for a name under which a project keeps its spec.
pub fn is_spec_file(path: &Path) -> bool {
    path.file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case(FILE_STEM))
        && Syntax::of_path(path).is_some()
}

/// Checks a server's name, which becomes a folder, a package and a key in Bob's config.
pub fn check_server_name(name: &str) -> Result<(), Box<Diagnostic>> {
    let is_sound = name.len() <= 48
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        && !is_windows_device(name);
    if is_sound {
        return Ok(());
    }
    let help = if is_windows_device(name) {
        "Windows keeps this name for a device: choose another"
    } else {
        "use up to 48 letters, digits, `-` and `_`; start with a letter or digit"
    };
    Err(Box::new(
        Diagnostic::error(format!("`{name}` cannot be a server's name")).help(help),
    ))
}

/// True for a name that HTTP allows a header or a cookie.
pub fn is_header_name(name: &str) -> bool {
    let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    !name.is_empty() && name.chars().all(is_token)
}

/// True for the names that Windows refuses as files, whatever their extension.
pub fn is_windows_device(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    let is_port = |prefix: &str| {
        stem.strip_prefix(prefix)
            .is_some_and(|rest| matches!(rest.as_bytes(), [b'0'..=b'9']))
    };
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul") || is_port("com") || is_port("lpt")
}

#[cfg(test)]
mod tests;
