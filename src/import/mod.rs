//! Makes a spec of an OpenAPI document, or of a running server's tool list.
//!
//! Each chosen operation becomes a [`tool`]: its [`request`] decides the arguments and where they
//! go, [`schema`] spells out their types, and [`gate`] removes what the linter would refuse.
//! [`servers`] and [`security`] then look across all the tools to declare variables, and what most
//! tools share moves to the top of the spec.

mod api;
mod argument;
mod body;
mod credential;
mod fields;
pub mod files;
mod gate;
pub mod link;
mod media;
mod multipart;
mod names;
mod operation;
mod request;
mod route;
mod schema;
mod scheme;
mod security;
mod select;
mod servers;
mod snapshot;
mod text;
mod tool;
mod variables;
mod write;

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::diagnostic::{Diagnostic, Result};
use crate::lint;
use crate::spec::check_server_name;
use crate::spec::{cost, limits};
use api::{Identity, Remark, scalar_text, text_at};
use argument::Input;
use gate::Gate;
use schema::Shapes;
use security::Security;
use tool::Draft;
use variables::Variables;

pub use api::{Api, is_document};
pub use operation::Operation;
pub use schema::Detail;
pub use select::{Facet, Selection};
pub use servers::base_url_beside;
pub use snapshot::from_server;
pub use write::write;

/// Past this, a spec would soon be too large to read back.
const MOST_TOKENS: usize = 8_000_000;

#[derive(Default, PartialEq)]
pub struct Options {
    /// The server's name, in place of one made from the document's title.
    pub name: Option<String>,
    pub base_url: Option<String>,
    /// The security schemes to use wherever the API offers a choice, or to add.
    pub auth: Vec<String>,
    pub selection: Selection,
    pub detail: Detail,
    pub output_schemas: bool,
}

#[derive(Default)]
pub struct Imported {
    /// The spec, ready for [`write`]. It may have no tools.
    pub spec: Value,
    /// The estimated context cost of its tools.
    pub tokens: usize,
    /// The operations that cannot be expressed, each with its reason and place.
    pub skipped: Vec<Diagnostic>,
    /// Whatever else was left out or loosened.
    pub warnings: Vec<Diagnostic>,
    /// How many operations were left out for being deprecated.
    pub deprecated: usize,
    /// How many the document itself marks as no tools.
    pub disabled: usize,
    /// The security schemes that the tools use. `None` for a running server.
    pub auth: Option<Vec<String>>,
    /// Those that the document offers in their place.
    pub other_auth: Vec<String>,
    /// The tools with a description that was missing, vague or a placeholder.
    pub needs_words: Vec<String>,
    /// The tools that have an object left open for lying too deep.
    pub cut: Vec<String>,
    /// How many tools have a nested field whose description was shortened.
    pub shortened: usize,
}

impl Imported {
    pub fn tools(&self) -> &[Value] {
        api::items(&self.spec["tools"])
    }

    /// True past the limits that the linter's `token-budget` has by default.
    pub fn is_too_large(&self) -> bool {
        self.tokens > lint::Config::default().token_budget
            || self.tools().len() > limits::VS_CODE_TOOLS
    }
}

/// Every operation of a document, and what was noticed in finding them.
struct Catalogue<'a> {
    server: String,
    operations: Vec<Operation<'a>>,
    skipped: Vec<Remark<'a>>,
    remarks: Vec<Remark<'a>>,
}

/// For each operation, the arguments of its tool or the reason why it was skipped.
type Outcomes<'a> = Vec<Result<Vec<Input<'a>>, String>>;

impl<'a> Catalogue<'a> {
    fn new(api: &'a Api, options: &Options) -> Result<Self> {
        let (mut skipped, mut remarks) = (Vec::new(), Vec::new());
        Ok(Self {
            server: server_name(options.name.as_deref(), title(api))?,
            operations: operation::all(api, &mut skipped, &mut remarks),
            skipped,
            remarks,
        })
    }

    fn name_tools(&mut self, reserved: &[(&str, Option<String>)]) {
        names::name_tools(&mut self.operations, &self.server, reserved);
    }
}

/// The operations that the options choose, deprecated ones included, each with its tool's name.
pub fn list<'a>(api: &'a Api, options: &Options) -> Result<Vec<Operation<'a>>> {
    let mut catalogue = Catalogue::new(api, options)?;
    catalogue.name_tools(&[]);
    options.selection.apply(&catalogue.operations)
}

pub fn from_openapi(api: &Api, options: &Options) -> Result<Imported> {
    (options.base_url.as_deref()).map_or(Ok(()), servers::check_base_url)?;
    let mut catalogue = Catalogue::new(api, options)?;
    catalogue.name_tools(&[]);
    let chosen = options.selection.apply(&catalogue.operations)?;
    let (chosen, left_out) = options.selection.keep_current(chosen);
    let (imported, _) = translate(api, catalogue, &Vec::from_iter(&chosen), options)?;
    Ok(Imported {
        deprecated: left_out.deprecated,
        disabled: left_out.disabled,
        ..imported
    })
}

/// Makes a spec of the `chosen` operations.
fn translate<'a>(
    api: &'a Api,
    catalogue: Catalogue<'a>,
    chosen: &[&Operation<'a>],
    options: &Options,
) -> Result<(Imported, Outcomes<'a>)> {
    let Catalogue {
        server: name,
        operations,
        mut skipped,
        mut remarks,
    } = catalogue;
    let mut security = Security::new(api, &operations, &options.auth)?;
    let mut imported = Imported::default();
    let mut shapes = Shapes::new(api);
    let (mut kept, mut drafts, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
    for &operation in chosen {
        match tool::draft(api, &mut shapes, &mut security, operation, options) {
            Ok(mut draft) => {
                outcomes.push(Ok(std::mem::take(&mut draft.inputs)));
                imported
                    .needs_words
                    .extend(draft.needs_words.then(|| operation.tool.clone()));
                imported
                    .cut
                    .extend(draft.is_cut.then(|| operation.tool.clone()));
                imported.shortened += usize::from(draft.is_shortened);
                imported.tokens += tokens(&draft.fields);
                kept.push(operation);
                drafts.push(draft);
            }
            Err(fault) => {
                outcomes.push(Err(fault.message.clone()));
                skipped.push(operation::skipped(&operation.label, fault));
            }
        }
        if imported.tokens > MOST_TOKENS {
            let fault = Diagnostic::error(format!(
                "the tools would cost over {MOST_TOKENS} tokens of context"
            ));
            return Err(fault
                .help("choose some with `--tag` or `--path`; `--list` shows what there is")
                .into());
        }
    }

    let mut variables = Variables::new(&name);
    let base_urls = servers::base_urls(
        api,
        &kept,
        options.base_url.as_deref(),
        &mut variables,
        &mut remarks,
    );
    let credentials: Vec<_> = drafts.iter().map(|draft| &draft.credentials).collect();
    let (used, others) = security.names(&credentials);
    (imported.auth, imported.other_auth) = (Some(used), others);
    let auths = security.declare(&credentials, &mut variables);
    let auths = auths.into_iter().zip(&mut drafts);
    let auths = auths
        .map(|(auth, draft)| draft.take_body_secrets(auth))
        .collect();
    let mut shared = Map::new();
    share(
        "baseUrl",
        base_urls.into_iter().map(Value::from).collect(),
        &mut drafts,
        &mut shared,
    );
    share("auth", auths, &mut drafts, &mut shared);
    shared.retain(|_, value| value != "none");

    let mut gate = Gate::new("");
    let mut heading = heading(api);
    gate.schema(&mut heading, "info");
    for (name, settings) in &mut variables.declared {
        gate.schema(settings, name);
    }
    let info = api.root().get("info").unwrap_or(api.root());
    remarks.extend(gate.losses.into_iter().map(|loss| Remark::new(info, loss)));

    let mut spec = Map::from_iter([("name".into(), name.into())]);
    spec.extend(api::entries(&heading).map(|(key, text)| (key.into(), text.clone())));
    spec.insert("env".into(), variables.declared.into());
    spec.insert("http".into(), shared.into());
    let tools = drafts.into_iter().map(|mut draft| {
        draft.fields.insert("http".into(), draft.http.into());
        draft.fields
    });
    spec.insert("tools".into(), tools.collect());
    imported.spec = spec.into();

    remarks.extend(security.remarks.into_iter().chain(shapes.remarks));
    imported.skipped = place(api, skipped);
    imported.warnings = place(api, remarks);
    imported.warnings.extend(api.cut_texts());
    Ok((imported, outcomes))
}

/// The context cost of a tool as a spec writes it.
fn tokens(tool: &Map<String, Value>) -> usize {
    let text = |key| tool.get(key).and_then(Value::as_str).unwrap_or_default();
    let schemas = ["parameters", "$defs", "inputSchema", "outputSchema"]
        .map(|key| tool.get(key).unwrap_or(&Value::Null));
    cost::estimate(text("name"), text("description"), &schemas)
}

fn title(api: &Api) -> &str {
    text_at(&api.root()["info"], "title").unwrap_or_default()
}

fn server_name(chosen: Option<&str>, title: &str) -> Result<String> {
    let name = chosen.map_or_else(
        || names::server(&deunicode::deunicode(title)),
        str::to_owned,
    );
    check_server_name(&name).map_err(|fault| *fault)?;
    Ok(name)
}

fn heading(api: &Api) -> Value {
    let info = &api.root()["info"];
    // The rest of an API's introduction is often a whole manual.
    let about = text::plain(
        text_at(info, "summary")
            .or(text_at(info, "description"))
            .unwrap_or_default(),
    );
    let about = about
        .split("\n\n")
        .find(|paragraph| !paragraph.starts_with('#'));
    let fields = [
        ("title", text::plain(title(api)).replace('\n', " ")),
        (
            "version",
            text::plain(&scalar_text(&info["version"]).unwrap_or_default()),
        ),
        ("description", about.unwrap_or_default().replace('\n', " ")),
    ];
    fields
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .collect()
}

/// Puts the commonest of the tools' `values` in `shared`, and each other on its own tool.
fn share(key: &str, values: Vec<Value>, drafts: &mut [Draft], shared: &mut Map<String, Value>) {
    let mut counts: IndexMap<&Value, usize> = IndexMap::new();
    values
        .iter()
        .for_each(|value| *counts.entry(value).or_default() += 1);
    let Some((commonest, _)) = counts.into_iter().rev().max_by_key(|(_, count)| *count) else {
        return;
    };
    for (draft, value) in drafts
        .iter_mut()
        .zip(&values)
        .filter(|(_, value)| *value != commonest)
    {
        draft.http.insert(key.into(), value.clone());
    }
    shared.insert(key.into(), commonest.clone());
}

/// Remarks as warnings that know their lines, each said once.
fn place(api: &Api, mut remarks: Vec<Remark>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    remarks.retain(|remark| seen.insert((Identity::from(remark.at), remark.message.clone())));
    let locations = api.locate(&seen.into_iter().map(|(at, _)| at).collect());
    let warning = |remark: Remark| Diagnostic {
        location: locations.get(&Identity::from(remark.at)).cloned(),
        ..Diagnostic::warning(remark.message).without_snippet()
    };
    remarks.into_iter().map(warning).collect()
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
