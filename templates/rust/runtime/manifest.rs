//! The form of `server.json`, in which the generator has settled all that it can.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Text with places for arguments and variables.
pub type Template = Vec<Piece>;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Piece {
    Arg(String),
    Env(String),
    #[serde(untagged)]
    Text(String),
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// A checksum of the spec that this was written from.
    #[serde(rename = "$spec")]
    pub spec: String,
    pub info: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// Where the HTTP server is hosted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oauth: Option<OAuth>,
    /// The longest timeout of any call, also of a tool behind the search.
    #[serde(rename = "longestCallSeconds")]
    pub longest_call_seconds: f64,
    pub variables: Vec<Variable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub programs: Option<Programs>,
    pub tools: Vec<Tool>,
    pub resources: Vec<Resource>,
    pub templates: Vec<ResourceTemplate>,
    pub prompts: Vec<Prompt>,
}

#[derive(Serialize, Deserialize)]
pub struct OAuth {
    pub issuer: String,
    pub audience: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    pub secret: bool,
    pub required: bool,
    /// True for a name that clients set for every server, such as USER.
    #[serde(default, skip_serializing_if = "is_false")]
    pub inherited: bool,
    /// On HTTP, the request header in which each caller sends their own value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
}

/// What every command is started with.
#[derive(Serialize, Deserialize)]
pub struct Programs {
    /// The variables that programs need. Any other may be a secret.
    pub inherited: Vec<String>,
    /// Values for those that Windows programs need and some clients strip.
    pub windows: Vec<(String, String)>,
    /// Searched after PATH, which is short in a client started from the desktop.
    pub folders: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub definition: Value,
    pub timeout_seconds: f64,
    pub max_bytes: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<Fixed>,
    /// How to prepare the arguments. The first rule is for the whole object.
    pub rules: Vec<Rule>,
    /// Ends a validation error, for a tool whose schema the model may not have seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<String>,
    /// The schemas in draft 2020-12, where the published ones would be read differently.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_check: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_check: Option<Value>,
}

/// An argument whose value comes from the spec, whatever a call says.
#[derive(Serialize, Deserialize)]
pub struct Fixed {
    pub name: String,
    pub value: Template,
    /// True if the text is JSON for the value.
    pub parses: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Scope {
    /// What a client asks the issuer for.
    pub name: String,
    /// What a token may call it.
    pub claims: Vec<String>,
}

/// What to do with one value. The numbers are positions among the tool's rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    #[serde(skip_serializing_if = "is_false")]
    pub nullable: bool,
    /// True if text here is JSON for a number, an array or an object.
    #[serde(skip_serializing_if = "is_false")]
    pub parses: bool,
    /// JSON text, in which no number is rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, usize)>,
    /// The rule for an array's items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<usize>,
    /// The rule for an object's other properties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Http(Box<HttpPlan>),
    Command(CommandPlan),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HttpPlan {
    pub method: String,
    pub base_url: Template,
    /// Its text is percent-encoded already.
    pub path: Template,
    /// The arguments in the path whose values may hold `/`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segmented: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub query: Vec<Field>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<Field>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cookies: Vec<Field>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    /// The requests that can get a bearer token. If the issuer refuses one, the next is tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub token: Vec<HttpPlan>,
    /// True if the reply is GraphQL's `data` and `errors`.
    #[serde(skip_serializing_if = "is_false")]
    pub graphql: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub select: Vec<String>,
    #[serde(skip_serializing_if = "Selection::is_all")]
    pub fields: Selection,
    /// Reply headers to show beside the usual ones, in lower case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reply_headers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub value: Template,
    pub layout: Layout,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// `name=a&name=b`, and an object's own keys as names.
    Explode,
    /// `name[key]=a`.
    Deep,
    Json,
    /// One value, with this between its items.
    Join(String),
    /// HTTP Basic credentials: the value is the user's name, and this the password.
    Basic(Template),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    Json(Shape),
    /// JSON that the spec does not ask for, which is sent only if it holds an argument.
    Implied(Shape),
    Form(Vec<Field>),
    Multipart(Vec<Part>),
    Raw {
        value: Template,
        base64: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// JSON text.
    Constant(String),
    Template(Template),
    Array(Vec<Shape>),
    Object(Vec<(String, Shape)>),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Part {
    pub name: String,
    pub value: Template,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<Template>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub base64: bool,
    /// True to send an object as one part for each value, named `name[key]`.
    #[serde(skip_serializing_if = "is_false")]
    pub deep: bool,
}

/// The keys to keep, each with what to keep inside it. An empty one keeps everything.
#[derive(Default, Serialize, Deserialize)]
pub struct Selection(pub Vec<(String, Selection)>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandPlan {
    pub program: Template,
    pub groups: Vec<Group>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<Template>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<Template>,
    pub env: Vec<(String, Template)>,
    pub success_codes: Vec<i32>,
}

/// Elements that are passed together or not at all.
#[derive(Serialize, Deserialize)]
pub struct Group {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    pub elements: Vec<Element>,
}

#[derive(Serialize, Deserialize)]
pub struct Element {
    pub value: Template,
    /// The argument whose free text starts the element, where an option could stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Resource {
    pub definition: Value,
    pub contents: Value,
}

/// Resources that are read by calling a tool which no client sees.
#[derive(Serialize, Deserialize)]
pub struct ResourceTemplate {
    pub definition: Value,
    /// A regular expression for the URIs, with one group for each of `arguments`.
    pub pattern: String,
    pub arguments: Vec<String>,
    pub tool: Tool,
}

#[derive(Serialize, Deserialize)]
pub struct Prompt {
    pub definition: Value,
    pub defaults: Map<String, Value>,
    pub template: Template,
}

impl Manifest {
    pub fn name(&self) -> &str {
        self.info["name"].as_str().unwrap_or_default()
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

impl Selection {
    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}
