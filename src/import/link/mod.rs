//! Reads a linked spec: an OpenAPI document, and the user's edits to its tools.
//!
//! The chosen operations are imported, [`origin`] gives each value its place in the document, and
//! [`merge`] lays the edits over them. The result is read as a plain spec.

mod lock;
mod merge;
mod origin;
mod settings;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::argument::Input;
use super::files::{Disk, Files, normalize};
use super::{Api, Catalogue, Imported, Operation, Options, select, translate};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::document::{Content, Document, Node, Part};
use crate::spec::{Reader, Spec};
use origin::Tracer;
use settings::Settings;

pub use lock::{Changes, Lock};
pub use settings::{KEYS, holds_credential};

/// What a linked spec has beside its [`Spec`].
pub struct Link {
    /// The spec as the user wrote it.
    pub written: Arc<Document>,
    /// The document, then the files that it refers to.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What was skipped or loosened. Its `spec` is empty.
    pub report: Imported,
    pub lock: Lock,
    /// `None` where there was no earlier lock.
    pub changes: Option<Changes>,
    /// The operations that the spec does not ask for, as an edit would name them.
    unchosen: Vec<String>,
}

impl Link {
    /// Notes in `changes` the operations that the spec leaves out, and that the copy of the
    /// document on disk lacks. A copy that cannot be read shows nothing.
    pub fn note_new_operations(&mut self, folder: &Path) {
        let written = &self.written;
        let openapi = written.root().get("openapi");
        if let Some(changes) = &mut self.changes
            && !self.unchosen.is_empty()
            && let Some(settings) =
                openapi.and_then(|it| settings::read(&mut Reader::new(written), it))
            && let Ok(api) = open(&settings, written, folder, &Disk)
            && let Ok(catalogue) = Catalogue::new(&api, &settings.options)
        {
            let known: HashSet<&str> = catalogue.operations.iter().map(called).collect();
            let new = self
                .unchosen
                .iter()
                .filter(|it| !known.contains(it.as_str()));
            changes.left_out = new.cloned().collect();
        }
    }
}

/// What an edit calls an operation.
fn called<'a>(operation: &'a Operation) -> &'a str {
    operation.operation_id.as_ref().unwrap_or(&operation.label)
}

/// An operation that becomes a tool, and the user's edit to that tool.
type Choice<'a> = (Operation<'a>, Option<Node<'a>>);

/// In an OpenAPI document, `openapi` is a version.
pub fn is_linked(document: &Document) -> bool {
    document.value()["openapi"].is_object()
}

/// A linked spec with no edits yet. `paths` has its `file`, and any `from` and `refRoot`.
pub fn write(api: &Api, mut paths: Map<String, Value>, options: &Options) -> Result<Value> {
    let name = super::server_name(options.name.as_deref(), super::title(api))?;
    paths.extend(settings::write(options));
    Ok(serde_json::json!({ "name": name, "openapi": paths }))
}

/// The plain spec that a linked one was read as. `report` is that of its [`Link`].
pub fn flatten(spec: &Spec, report: Imported) -> Imported {
    /// Unquoted YAML such as `1.10` keeps its spelling, unless a number is meant.
    fn value(node: Node, key: &str, owner: &Value) -> Value {
        let is_instance = matches!(key, "default" | "const" | "enum" | "examples");
        let is_number = ["imum", "multipleOf", "timeout"]
            .iter()
            .any(|end| key.ends_with(end))
            || is_instance && owner.get("type").is_some();
        let is_text = is_instance && node.is_yaml() && crate::schema::is_text(owner)
            || node.is_doubtful_number() && !is_number;
        match (node.value(), node.scalar_text()) {
            (_, Some(text)) if is_text => text.into(),
            (Value::Array(_), _) => node.items().map(|item| value(item, key, owner)).collect(),
            (map @ Value::Object(_), _) => node
                .entries()
                .map(|(key, child)| (key, value(child, key, map)))
                .collect(),
            (other, _) => other.clone(),
        }
    }
    Imported {
        spec: value(spec.document.root(), "", &Value::Null),
        tokens: spec.tools.iter().map(crate::spec::cost::tokens).sum(),
        auth: None,
        needs_words: Vec::new(),
        ..report
    }
}

/// `folder` is the spec's, as an absolute path, and `earlier` the lock of the last `sync`.
pub fn read(
    document: Document,
    folder: &Path,
    files: &dyn Files,
    earlier: Option<&Lock>,
) -> Result<(Spec, Link)> {
    let written = Arc::new(document);
    let root = written.root();
    let openapi = root.descend("/openapi").unwrap_or(root);
    let mut reader = Reader::new(&written);
    let settings = settings::read(&mut reader, openapi);
    let name = reader.text_at(root, "name");
    reader.finish()?;
    let mut settings = settings.expect("a missing setting is reported");
    // The reader of the merged spec reports a faulty name.
    settings.options.name = name.filter(|name| crate::spec::check_server_name(name).is_ok());

    let api =
        open(&settings, &written, folder, files).map_err(|error| at(error, openapi, "file"))?;
    let mut reader = Reader::new(&written);
    let (edits, own): (Vec<_>, Vec<_>) =
        (reader.items(root.get("tools"))).partition(|tool| tool.get("operation").is_some());
    let mut catalogue = Catalogue::new(&api, &settings.options)?;
    if let Some(lock) = earlier {
        lock.restore_names(&mut catalogue.operations);
    }
    catalogue.name_tools(&reserved_names(root, &catalogue.operations));
    let (choices, left_out) = choose(
        &mut reader,
        root,
        &settings,
        &edits,
        &catalogue.operations,
        earlier,
    );
    let operations: Vec<_> = choices.iter().map(|(operation, _)| operation).collect();
    let chosen: HashSet<&str> = operations.iter().map(|it| &*it.label).collect();
    let unchosen = (catalogue.operations.iter())
        .filter(|it| !chosen.contains(&*it.label))
        .map(|it| called(it).to_owned())
        .collect();
    let (mut report, inputs) = translate(&api, catalogue, &operations, &settings.options)
        .map_err(|error| at(error, openapi, "auth"))?;
    (report.deprecated, report.disabled) = (left_out.deprecated, left_out.disabled);

    let mut kept = Vec::new();
    for (choice, inputs) in choices.iter().zip(inputs) {
        match (inputs, choice.1) {
            (Ok(inputs), _) => kept.push((choice, inputs)),
            (Err(why), Some(edit)) => reader.error(
                edit.get("operation").unwrap_or(edit),
                format!("{} cannot be a tool: {why}", choice.0.label),
                "remove this edit, or write the tool by hand",
            ),
            (Err(_), None) => {}
        }
    }
    let merged = compose(
        &mut reader,
        &api,
        report.spec.take(),
        root,
        &kept,
        &own,
        earlier,
    );
    let merged = written.extended(merged);
    let mut spec = match (reader.finish(), Spec::from_document(merged)) {
        (Ok(_), spec) => spec?,
        // What follows from a faulty edit would only confuse.
        (Err(error), _) => return Err(error),
    };
    if spec.tools.is_empty() {
        let fault = Diagnostic::error("no operation becomes a tool").at(openapi.key_location());
        let help = "add `include: all`, or name an `operation` under `tools`; check that the filters do not rule each other out";
        return Err(Error([report.skipped, vec![fault.help(help)]].concat()));
    }
    let operations: Vec<_> = kept.iter().map(|((operation, _), _)| operation).collect();
    for (tool, operation) in spec.tools.iter_mut().zip(&operations) {
        tool.operation = Some(called(operation).to_owned());
    }
    let lock = Lock::of(&spec, &operations);
    let changes = earlier.map(|earlier| lock.changes_since(earlier, &spec));
    let link = Link {
        written: Arc::clone(&written),
        files: api.files,
        report,
        lock,
        changes,
        unchosen,
    };
    Ok((spec, link))
}

fn open(settings: &Settings, spec: &Document, folder: &Path, files: &dyn Files) -> Result<Api> {
    let path = normalize(&folder.join(settings.file));
    let name = normalize(&Path::new(spec.source().name()).with_file_name(settings.file));
    let root = settings.ref_root.map(|root| normalize(&folder.join(root)));
    let bytes = files.read(&path)?;
    let document = Document::decode(name.to_string_lossy(), &bytes)?;
    Api::open(document, bytes, path, root, files)
}

/// Puts the faults that have no place at a key of `openapi`.
fn at(mut error: Error, openapi: Node, key: &str) -> Error {
    for fault in error.0.iter_mut().filter(|fault| fault.location.is_none()) {
        fault.location = Some(
            openapi
                .get(key)
                .map_or(openapi.key_location(), Node::location),
        );
    }
    error
}

/// The names that the user gave, each with the operation that may have it. A new operation must not take one.
fn reserved_names<'a>(root: Node<'a>, operations: &[Operation]) -> Vec<(&'a str, Option<String>)> {
    let tools = root.get("tools").into_iter().flat_map(Node::items);
    let reserve = |tool: Node<'a>| {
        let wanted = tool.get("operation").and_then(Node::scalar_text);
        let owner = wanted.and_then(|wanted| operations.iter().find(|it| it.is_called(wanted)));
        Some((
            tool.get("name")?.scalar_text()?,
            owner.map(|it| it.label.clone()),
        ))
    };
    tools.filter_map(reserve).collect()
}

/// The operations that `include` or an edit asks for, in the document's order. Each edit makes a tool.
fn choose<'a>(
    reader: &mut Reader,
    root: Node<'a>,
    settings: &Settings,
    edits: &[Node<'a>],
    operations: &[Operation<'a>],
    earlier: Option<&Lock>,
) -> (Vec<Choice<'a>>, select::LeftOut) {
    for (facet, text, at) in &settings.patterns {
        if let Err(error) = select::Filter::new(*facet, text, operations) {
            error
                .0
                .into_iter()
                .for_each(|fault| reader.report(fault.at(at.location())));
        }
    }
    let selection = &settings.options.selection;
    let included = selection
        .apply(operations)
        .ok()
        .filter(|_| settings.has_include);
    let (included, left_out) = selection.keep_current(included.unwrap_or_default());
    let included: HashSet<&str> = included.iter().map(|operation| &*operation.label).collect();
    let edits: Vec<_> = (edits.iter())
        .filter_map(|edit| {
            Some((
                find(reader, edit.get("operation")?, operations, earlier)?,
                *edit,
            ))
        })
        .collect();
    let mut choices = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let count = choices.len();
        for (_, edit) in edits.iter().filter(|(own, _)| *own == index) {
            let is_fixed = |name: &str| {
                [root, *edit]
                    .iter()
                    .any(|it| it.value()["fixed"].get(name).is_some())
            };
            let parameters = edit.get("parameters").into_iter().flat_map(Node::entries);
            let hidden = parameters.filter(|(name, edit)| edit.value() == false && !is_fixed(name));
            let hidden = hidden.map(|(name, _)| name).collect();
            choices.push((
                Operation {
                    hidden,
                    ..operation.clone()
                },
                Some(*edit),
            ));
        }
        if choices.len() == count && included.contains(&*operation.label) {
            choices.push((operation.clone(), None));
        }
    }
    (choices, left_out)
}

/// The index of the operation that an edit names.
fn find(
    reader: &mut Reader,
    named: Node,
    operations: &[Operation],
    earlier: Option<&Lock>,
) -> Option<usize> {
    let wanted = reader.text(named)?;
    let mut found = (0..operations.len()).filter(|index| operations[*index].is_called(wanted));
    match (found.next(), found.next()) {
        (Some(only), None) => return Some(only),
        (Some(first), Some(_)) => reader.error(
            named,
            format!("several operations have the ID `{wanted}`"),
            format!(
                "name one by its method and path, as in `{}`",
                operations[first].label
            ),
        ),
        (None, _) => {
            let method_of = |called: &str| earlier?.method_of(called);
            // A write is no successor to a read.
            let method = method_of(wanted).unwrap_or_default();
            let known = operations
                .iter()
                .filter(|operation| operation.label.starts_with(method))
                .map(|operation| match &operation.operation_id {
                    Some(id) if !wanted.contains(" /") => id.as_str(),
                    _ => &operation.label,
                });
            let had = |called: &str| method_of(called).is_some();
            let known = merge::successors(wanted, known, had);
            let message = format!("the document has no operation `{wanted}`");
            reader.error(named, message, merge::nearest(wanted, known));
        }
    }
    None
}

/// The `imported` spec, with the edits of the linked one at `root` and the user's `own` tools.
fn compose<'a>(
    reader: &mut Reader,
    api: &'a Api,
    imported: Value,
    root: Node<'a>,
    kept: &[(&Choice<'a>, Vec<Input<'a>>)],
    own: &[Node<'a>],
    earlier: Option<&Lock>,
) -> Part<'a> {
    let Value::Object(mut imported) = imported else {
        unreachable!("a spec is a map");
    };
    let mut tracer = Tracer::new(api);
    let mut drafts = imported.shift_remove("tools").unwrap_or_default();
    let mut tools = Vec::new();
    for (draft, ((operation, edit), inputs)) in
        drafts.as_array_mut().into_iter().flatten().zip(kept)
    {
        if let Some(http) = draft["http"].as_object_mut() {
            http.retain(|key, _| {
                !merge::OVERRIDING.contains(&&**key) || root.value()["http"][key].is_null()
            });
        }
        let mut tool = tracer.tool(draft.take(), operation, inputs);
        edit.inspect(|edit| tool.move_to(*edit));
        let fields = tool.entries().expect("a tool is a map");
        let had = |name: &str| earlier.is_some_and(|lock| lock.has_parameter(operation, name));
        for (key, value) in edit.iter().flat_map(|edit| edit.entries()) {
            match key {
                "operation" => {}
                "parameters" => merge::parameters(reader, fields, value, inputs, had),
                _ => merge::key(reader, fields, key, value),
            }
        }
        tools.push(tool);
    }
    tools.extend(own.iter().copied().map(Part::written));

    let place = |(key, value): (String, Value)| {
        let part = tracer.setting(&key, value);
        (key, part)
    };
    let mut spec: IndexMap<_, _> = imported.into_iter().map(place).collect();
    let mut list = Part::new(Content::List(tools), root);
    list.move_to(root.get("tools").or(root.get("openapi")).unwrap_or(root));
    spec.insert("tools".into(), list);
    for (key, value) in root.entries() {
        if !matches!(key, "openapi" | "tools") && !value.value().is_null() {
            merge::key(reader, &mut spec, key, value);
        }
    }
    // The user is not asked for a variable whose every use the edits have replaced.
    let names = spec.get_mut("env").and_then(Part::entries);
    let mut unused: Vec<String> = names
        .into_iter()
        .flat_map(|env| env.keys().cloned())
        .collect();
    unused.retain(|name| {
        let placeholder = format!("${{{name}}}");
        root.value()["env"].get(name).is_none()
            && !spec
                .values()
                .any(|part| merge::mentions(part, &placeholder))
    });
    if let Some(env) = spec.get_mut("env").and_then(Part::entries) {
        env.retain(|name, _| !unused.contains(name));
    }
    let mut spec = Part::new(Content::Map(spec), root);
    spec.move_to(root);
    spec
}
