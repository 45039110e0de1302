//! An OpenAPI document together with the files that it refers to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::files::{Files, normalize};
use crate::diagnostic::{Diagnostic, Error, Location, Result};
use crate::document::Cut;
use crate::document::{Document, Node, Syntax};
use crate::schema;

/// The longest chain of `$ref`s that is followed.
pub const MOST_HOPS: usize = 64;

const VERSION_KEYS: [&str; 3] = ["openapi", "swagger", "swaggerVersion"];
const MOST_FILES: usize = 10_000;
const OUTSIDE: &str = "is outside the document's folder; `--ref-root` allows a wider one";

/// Tells one value of a document from every other, even an equal one.
pub type Identity = *const Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Swagger2,
    OpenApi30,
    /// 3.1 or later, whose schemas are JSON Schema.
    OpenApi31,
}

pub struct Api {
    pub(super) version: Version,
    /// The document itself comes first.
    documents: Vec<Document>,
    /// The path and the bytes of each.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The document that a reference leads to, or why it cannot. The rest stay in the first.
    links: HashMap<Identity, Result<usize, String>>,
}

/// Something to say about a value. It is given its line once the import is over.
pub struct Remark<'a> {
    pub at: &'a Value,
    pub message: String,
}

impl<'a> Remark<'a> {
    pub fn new(at: &'a Value, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { at, message }
    }
}

impl Api {
    /// A document that was parsed from `bytes`, and lies at the absolute `path` among `files`.
    /// References may lead to files below `ref_root`, or else below the document's own folder.
    pub fn open(
        document: Document,
        bytes: Vec<u8>,
        path: PathBuf,
        ref_root: Option<PathBuf>,
        files: &dyn Files,
    ) -> Result<Self> {
        let document = with_spelling(document);
        let root = ref_root.unwrap_or_else(|| path.parent().unwrap_or(&path).to_owned());
        let mut api = Self {
            version: version(&document)?,
            documents: vec![document],
            files: vec![(path, bytes)],
            links: HashMap::new(),
        };
        api.link(&root, files);
        Ok(api)
    }

    pub(super) fn root(&self) -> &Value {
        self.documents[0].value()
    }

    /// The map that OpenAPI 3 keeps under `components`, and Swagger 2 under another name.
    pub(super) fn components(&self, name: &str, swagger_name: &str) -> &Value {
        match self.version {
            Version::Swagger2 => &self.root()[swagger_name],
            _ => &self.root()["components"][name],
        }
    }

    /// What the text of a `$ref` names.
    pub(super) fn target<'a>(&'a self, reference: &'a Value) -> Result<&'a Value, Remark<'a>> {
        let text = reference.as_str().unwrap_or_default();
        let fault = |why: &str| Remark::new(reference, format!("`{text}` {why}"));
        let index = match self.links.get(&Identity::from(reference)) {
            Some(link) => *link.as_ref().map_err(|why| fault(why))?,
            None => 0,
        };
        let pointer = text.split_once('#').map_or("", |(_, pointer)| pointer);
        let root = self.documents[index].value();
        root.pointer(&percent_decode_str(pointer).decode_utf8_lossy())
            .or_else(|| root.pointer(pointer))
            .ok_or_else(|| fault("names nothing"))
    }

    /// `value`, or what it refers to if it is a reference.
    pub(super) fn resolve<'a>(&'a self, mut value: &'a Value) -> Result<&'a Value, Remark<'a>> {
        for _ in 0..MOST_HOPS {
            match reference_in(value) {
                Some(reference) => value = self.target(reference)?,
                None => return Ok(value),
            }
        }
        Err(Remark::new(value, "its `$ref`s go round in a circle"))
    }

    /// Every value of every file, in the order written.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let mut pending: Vec<Node> = self.documents.iter().rev().map(Document::root).collect();
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let start = pending.len();
            pending.extend(node.entries().map(|(_, child)| child).chain(node.items()));
            pending[start..].reverse();
            Some(node)
        })
    }

    /// A warning for each summary or description that an unquoted ` #` ends early.
    pub(super) fn cut_texts(&self) -> Vec<Diagnostic> {
        let texts = self
            .nodes()
            .flat_map(|node| ["summary", "description"].map(|key| node.get(key)));
        let warning = |cut: Cut| {
            let warning = Diagnostic::warning(cut.message).help(Cut::HELP);
            warning.at(cut.comment).without_snippet()
        };
        texts
            .flatten()
            .filter_map(Cut::after)
            .map(warning)
            .collect()
    }

    /// Where each of `values` stands, found in one pass over the files.
    pub(super) fn locate(&self, values: &HashSet<Identity>) -> HashMap<Identity, Location> {
        let wanted = self
            .nodes()
            .filter(|node| values.contains(&Identity::from(node.value())));
        let place = |node: Node| (Identity::from(node.value()), node.key_location());
        wanted.take(values.len()).map(place).collect()
    }

    /// Reads every file that a reference names, and those that they name.
    fn link(&mut self, root: &Path, files: &dyn Files) {
        let mut opened = HashMap::from([(self.files[0].0.clone(), Ok(0))]);
        let mut index = 0;
        while index < self.documents.len() {
            let mut references = Vec::new();
            each_reference(self.documents[index].value(), &mut |reference, file| {
                if index > 0 || !file.is_empty() {
                    references.push((Identity::from(reference), file.to_owned()));
                }
            });
            for (reference, file) in references {
                let file = percent_decode_str(&file).decode_utf8_lossy();
                let link = match &*file {
                    "" => Ok(index),
                    _ => confined_path(&self.files[index].0, &file, root).and_then(|path| {
                        let name = Path::new(self.documents[index].source().name());
                        let name = normalize(&name.with_file_name(&*file));
                        let link = opened.entry(path.clone());
                        link.or_insert_with(|| self.add(&name, path, root, files))
                            .clone()
                    }),
                };
                self.links.insert(reference, link);
            }
            index += 1;
        }
    }

    /// The index of a further file, or why it cannot be read.
    fn add(
        &mut self,
        name: &Path,
        path: PathBuf,
        root: &Path,
        files: &dyn Files,
    ) -> Result<usize, String> {
        if self.files.len() >= MOST_FILES {
            return Err(format!("is past the limit of {MOST_FILES} files"));
        }
        if files.strays(&path, root) {
            return Err(OUTSIDE.to_owned());
        }
        let unreadable = |error: Error| {
            let fault = &error.0[0];
            let line = fault
                .location
                .as_ref()
                .map(|at| format!(" at line {}", at.start().line));
            format!(
                "cannot be read{}: {}",
                line.unwrap_or_default(),
                fault.message
            )
        };
        let bytes = files.read(&path).map_err(unreadable)?;
        let document = Document::decode(name.to_string_lossy(), &bytes).map_err(unreadable)?;
        self.documents.push(with_spelling(document));
        self.files.push((path, bytes));
        Ok(self.files.len() - 1)
    }
}

/// The text of `value`'s `$ref`. A property that happens to be called `$ref` is not one.
pub fn reference_in(value: &Value) -> Option<&Value> {
    value.get("$ref").filter(|text| text.is_string())
}

/// A map's entries; nothing for other values.
pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = value.as_object().into_iter().flatten();
    entries.map(|(key, value)| (key.as_str(), value))
}

/// A list's items; nothing for other values.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A field's text, unless it is blank.
pub fn text_at<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value[key].as_str().filter(|text| !text.trim().is_empty())
}

/// A string, number or boolean as text, since YAML lets each go unquoted.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn is_true(value: &Value) -> bool {
    let is_word = |text: &str| {
        ["true", "yes"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
    };
    value == true || value.as_str().is_some_and(is_word)
}

/// With YAML's unquoted `007` and `1.10` as text wherever OpenAPI wants text.
fn with_spelling(mut document: Document) -> Document {
    document.keep_spelling(|key, map| match key {
        "name" | "version" | "operationId" | "summary" | "title" | "description" | "tags" => true,
        "required" => map[key].is_array(),
        "enum" | "const" | "default" | "example" | "examples" => schema::is_text(map),
        _ => false,
    });
    document
}

/// True for an OpenAPI document of any version. A linked spec is none.
pub fn is_document(document: &Document) -> bool {
    let root = document.value();
    root.get("tools").is_none()
        && VERSION_KEYS
            .iter()
            .filter_map(|key| scalar_text(&root[key]))
            .any(|version| version.trim().starts_with(|c: char| c.is_ascii_digit()))
}

fn version(document: &Document) -> Result<Version> {
    let root = document.root();
    let declared = VERSION_KEYS.iter().find_map(|key| root.get(key));
    let declared = declared.filter(|node| !node.value().is_object());
    let Some(declared) = declared else {
        let help = if root.get("tools").or(root.get("openapi")).is_some() {
            "it is a spec already: give it to `bob-mcp new --spec`"
        } else {
            "name the file that has `openapi: 3.x` or `swagger: \"2.0\"` at its top"
        };
        let fault = Diagnostic::error("this is not an OpenAPI document").at(root.location());
        return Err(fault.without_snippet().help(help).into());
    };
    let mut numbers = declared.scalar_text().unwrap_or_default().trim().split('.');
    match (numbers.next(), numbers.next()) {
        (Some("2"), _) => Ok(Version::Swagger2),
        (Some("3"), None | Some("0")) => Ok(Version::OpenApi30),
        (Some("3"), _) => Ok(Version::OpenApi31),
        _ => Err(
            Diagnostic::error("this version of OpenAPI cannot be imported")
                .at(declared.location())
                .help("convert the document to Swagger 2.0, or OpenAPI 3.0 or 3.1")
                .into(),
        ),
    }
}

/// Visits each reference with the file that it names, which is empty for its own.
fn each_reference<'a>(value: &'a Value, visit: &mut impl FnMut(&'a Value, &'a str)) {
    fn file(text: &str) -> &str {
        text.split_once('#').map_or(text, |(file, _)| file)
    }
    for (key, child) in entries(value) {
        match (key, child) {
            ("$ref", Value::String(text)) => visit(child, file(text)),
            ("discriminator", _) => {
                for (_, subtype) in entries(&child["mapping"]) {
                    visit(subtype, file(subtype.as_str().unwrap_or_default()));
                }
            }
            _ => {}
        }
        each_reference(child, visit);
    }
    for item in items(value) {
        each_reference(item, visit);
    }
}

/// A stranger's document must not copy any file that it likes into a spec.
fn confined_path(from: &Path, file: &str, root: &Path) -> Result<PathBuf, String> {
    if file.contains(':') || file.starts_with(['/', '\\']) {
        return Err("is not a relative path, and nothing is fetched".to_owned());
    }
    if Syntax::of_path(Path::new(file)).is_none() {
        return Err("is not a YAML or JSON file".to_owned());
    }
    let path = normalize(&from.with_file_name(file));
    if !path.starts_with(root) {
        return Err(OUTSIDE.to_owned());
    }
    Ok(path)
}
