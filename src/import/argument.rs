//! A tool's argument: its name, its schema and how it is spelt on the wire.

use serde_json::{Map, Value};

use super::api::{Remark, entries, is_true, text_at};
use super::names::{self, Taken};
use super::operation::{Parameter, Place};
use super::schema::{Notes, Shapes, Use};

pub struct Argument<'a> {
    /// What the model calls it.
    pub name: String,
    /// What the API calls it.
    pub wire_name: String,
    pub place: Place,
    pub schema: Use<'a>,
    pub required: bool,
    /// What the spec says beside the field's value, such as its `style`.
    pub options: Map<String, Value>,
    pub role: Role,
    /// The parameter that it comes from, if it does.
    pub source: Option<&'a Value>,
}

/// An argument of a tool, hidden or not, and where the document has it.
pub struct Input<'a> {
    pub name: String,
    pub wire_name: String,
    /// Its parameter, if it is one.
    pub source: Option<&'a Value>,
    /// True for one that was to be hidden, but that the API requires.
    pub is_kept: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    /// A path value that keeps its slashes.
    Segments,
    /// The bytes of a file, in base64.
    File,
    /// The name of the file in the argument before it.
    FileName,
}

impl<'a> Argument<'a> {
    pub fn new(wire_name: &str, place: Place, schema: Use<'a>, required: bool) -> Self {
        Self {
            name: String::new(),
            wire_name: wire_name.to_owned(),
            place,
            schema,
            required,
            options: Map::new(),
            role: Role::Value,
            source: None,
        }
    }

    pub fn placeholder(&self) -> String {
        let mark = if self.role == Role::Segments { "+" } else { "" };
        format!("{{{mark}{}}}", self.name)
    }

    /// Its entry in `query`, `form` and the like.
    pub fn field(&self) -> Value {
        if self.options.is_empty() {
            return self.placeholder().into();
        }
        let mut field = Map::from_iter([("value".into(), self.placeholder().into())]);
        field.extend(self.options.clone());
        field.into()
    }

    /// True when it goes to the right place, under the right name, without being mentioned.
    pub fn is_plain(&self) -> bool {
        self.name == self.wire_name && self.options.is_empty()
    }

    /// Takes `style` and `explode`, or Swagger's `collectionFormat`, from `owner`.
    pub fn set_style(&mut self, owner: &'a Value, shapes: &mut Shapes<'a>) {
        let shape = shapes.get(self.schema.id);
        if shape.is_scalar() {
            return;
        }
        for key in ["style", "collectionFormat"] {
            if let Some(word) = text_at(owner, key).filter(|word| !self.place.has_style(word)) {
                let message =
                    format!("`{word}` is no style for this value, so it is sent in the usual one");
                shapes.remarks.push(Remark::new(&owner[key], message));
            }
        }
        let is_swagger = owner.get("type").is_some();
        let (style, explode) = match text_at(owner, "collectionFormat") {
            _ if is_swagger && !shape.is("array") => return,
            Some("multi") => ("form", true),
            Some("ssv") => ("spaceDelimited", false),
            Some("tsv") => ("tabDelimited", false),
            Some("pipes") => ("pipeDelimited", false),
            _ if is_swagger => ("form", false),
            _ => {
                let known = ["spaceDelimited", "pipeDelimited", "deepObject"];
                let style = known.into_iter().find(|name| owner["style"] == *name);
                let explodes =
                    style.is_none() && !matches!(self.place, Place::Header | Place::Path);
                (
                    style.unwrap_or("form"),
                    owner.get("explode").map_or(explodes, is_true),
                )
            }
        };
        if style != "form" {
            self.options.insert("style".into(), style.into());
        }
        let by_default = style == "form" && !matches!(self.place, Place::Header | Place::Path);
        if style != "deepObject" && explode != by_default {
            self.options.insert("explode".into(), explode.into());
        }
    }
}

/// The argument for a parameter that is not a Swagger body.
pub fn of_parameter<'a>(shapes: &mut Shapes<'a>, parameter: &Parameter<'a>) -> Argument<'a> {
    let value = parameter.value;
    let content = entries(&value["content"]).next();
    let schema = content
        .map(|(_, media)| &media["schema"])
        .or(value.get("schema"));
    let mut used = match schema {
        Some(schema) => {
            let mut used = shapes.of(schema);
            used.notes = Notes::of(value).or(&used.notes);
            used
        }
        // In Swagger 2 a parameter is its own schema.
        None if ["type", "enum", "items"]
            .iter()
            .any(|key| value.get(key).is_some()) =>
        {
            shapes.of(value)
        }
        None => shapes.plain(Some("string")),
    };
    used = used.described(parameter.description);
    let mut argument = Argument::new(&parameter.name, parameter.place, used, parameter.required);
    argument.source = Some(value);
    if parameter.place == Place::Query && is_true(&value["allowReserved"]) {
        let message = "reserved characters in a query are percent-encoded all the same";
        shapes
            .remarks
            .push(Remark::new(&value["allowReserved"], message));
    }
    match content {
        Some((media_type, _)) if media_type.contains("json") => {
            drop(argument.options.insert("style".into(), "json".into()))
        }
        Some((media_type, media)) if !shapes.get(argument.schema.id).is_scalar() => {
            let message =
                format!("a parameter cannot be written as {media_type}, so it is passed as text");
            shapes.remarks.push(Remark::new(media, message));
            argument.schema = shapes
                .plain(Some("string"))
                .described(parameter.description)
                .noting(format!("Of type {media_type}."));
        }
        _ => argument.set_style(value, shapes),
    }
    argument
}

/// Names that need no change are settled first. Of two alike, the later gets its place as a prefix.
pub fn name_all<'r>(arguments: &mut [Argument], reserved: impl Iterator<Item = &'r str>) {
    let mut taken = Taken::default();
    for name in reserved {
        taken.claim(name);
    }
    for argument in arguments.iter_mut() {
        if names::is_portable(&argument.wire_name) && taken.claim(&argument.wire_name) {
            argument.name.clone_from(&argument.wire_name);
        }
    }
    for argument in arguments
        .iter_mut()
        .filter(|argument| argument.name.is_empty())
    {
        let name = names::portable(&argument.wire_name);
        argument.name = if taken.claim(&name) {
            name
        } else {
            taken.claim_numbered(&format!("{}_{name}", argument.place.word()))
        };
    }
}
