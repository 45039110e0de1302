//! The operations of a document, and their parameters.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::api::{Api, Remark, entries, is_true, items, reference_in, scalar_text, text_at};
use crate::spec::is_header_name;

const METHODS: [&str; 9] = [
    "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE", "QUERY",
];

const PATH_KEYS: [&str; 6] = [
    "$ref",
    "additionalOperations",
    "description",
    "parameters",
    "servers",
    "summary",
];
const OPERATION_KEYS: [&str; 15] = [
    "callbacks",
    "consumes",
    "deprecated",
    "description",
    "externalDocs",
    "operationId",
    "parameters",
    "produces",
    "requestBody",
    "responses",
    "schemes",
    "security",
    "servers",
    "summary",
    "tags",
];

/// One method on one path. Its serialized form is a row of `import --list`.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Operation<'a> {
    /// The name of its tool.
    pub tool: String,
    pub operation_id: Option<String>,
    /// In upper case.
    pub method: String,
    pub path: &'a str,
    pub tags: Vec<String>,
    pub deprecated: bool,
    /// As in `GET /pets`.
    #[serde(skip)]
    pub label: String,
    /// True where the API's owner says that it should be no tool.
    #[serde(skip)]
    pub disabled: bool,
    /// The arguments that a linked spec hides.
    #[serde(skip)]
    pub(super) hidden: Vec<&'a str>,
    #[serde(skip)]
    pub(super) value: &'a Value,
    #[serde(skip)]
    pub(super) path_item: &'a Value,
}

/// Where a value travels. Of two with one name, the earlier keeps it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
    Form,
    Body,
}

pub struct Parameter<'a> {
    pub name: String,
    pub place: Place,
    pub required: bool,
    pub description: Option<&'a str>,
    pub value: &'a Value,
}

impl Place {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.trim().to_ascii_lowercase().as_str() {
            "path" => Self::Path,
            "query" => Self::Query,
            "header" => Self::Header,
            "cookie" => Self::Cookie,
            "formdata" => Self::Form,
            "body" => Self::Body,
            _ => return None,
        })
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Form | Self::Body => "body",
        }
    }

    /// The key of a spec's `http` that holds such fields.
    pub fn section(self) -> &'static str {
        match self {
            Self::Header => "headers",
            Self::Cookie => "cookies",
            _ => self.word(),
        }
    }

    /// What tells one field from another: header names have no case.
    pub fn key(self, name: &str) -> (Self, String) {
        match self {
            Self::Header => (self, name.to_ascii_lowercase()),
            _ => (self, name.to_owned()),
        }
    }

    /// True for a `style` or a `collectionFormat` that a value here can have.
    pub fn has_style(self, word: &str) -> bool {
        match word {
            "simple" => matches!(self, Self::Path | Self::Header),
            "label" | "matrix" => self == Self::Path,
            "form" | "spaceDelimited" | "pipeDelimited" | "deepObject" => true,
            _ => matches!(word, "csv" | "ssv" | "tsv" | "pipes" | "multi"),
        }
    }

    /// False for a name that HTTP does not allow here.
    pub fn allows(self, name: &str) -> bool {
        !matches!(self, Self::Header | Self::Cookie) || is_header_name(name)
    }
}

/// Every operation in the document's order, with no tool names yet.
pub fn all<'a>(
    api: &'a Api,
    skips: &mut Vec<Remark<'a>>,
    remarks: &mut Vec<Remark<'a>>,
) -> Vec<Operation<'a>> {
    let root = api.root();
    let mut operations = Vec::new();
    let paths = entries(&root["paths"]).chain(entries(&root["x-ms-paths"]));
    for (path, written) in paths.filter(|(path, _)| !path.starts_with("x-")) {
        let mut path_items = vec![written];
        if reference_in(written).is_some() {
            match api.resolve(written) {
                Ok(target) => path_items.push(target),
                Err(fault) => skips.push(skipped(path, fault)),
            }
        }
        for path_item in path_items {
            if !path_item.is_object() {
                skips.push(skipped(
                    path,
                    Remark::new(path_item, "the path is not a map"),
                ));
            }
            remarks.extend(unknown_keys(path_item, |key| {
                PATH_KEYS.contains(&key) || is_method(key)
            }));
            let known = entries(path_item).filter(|(key, _)| is_method(key));
            for (method, value) in known.chain(entries(&path_item["additionalOperations"])) {
                // One that does not resolve stays a reference, and is skipped when its turn comes.
                let value = api.resolve(value).unwrap_or(value);
                operations.push(Operation {
                    tool: String::new(),
                    operation_id: scalar_text(&value["operationId"]),
                    method: method.to_ascii_uppercase(),
                    path,
                    tags: items(&value["tags"])
                        .iter()
                        .filter_map(scalar_text)
                        .collect(),
                    deprecated: is_true(&value["deprecated"]),
                    label: format!("{} {path}", method.to_ascii_uppercase()),
                    disabled: is_disabled([value, path_item, root]),
                    hidden: Vec::new(),
                    value,
                    path_item,
                });
            }
        }
    }
    for key in ["webhooks", "x-webhooks"] {
        if entries(&root[key]).next().is_some() {
            let message = "webhooks are left out: they are requests that the API sends";
            remarks.push(Remark::new(&root[key], message));
        }
    }
    operations
}

/// Reads `x-mcp: false` and Speakeasy's `disabled`. The first of the `owners` to say either decides.
fn is_disabled(owners: [&Value; 3]) -> bool {
    let flag = |value: &Value| scalar_text(value).map(|_| is_true(value));
    let verdict = |owner: &Value| {
        let is_off = flag(&owner["x-mcp"]).map(|is_on| !is_on);
        is_off.max(flag(&owner["x-speakeasy-mcp"]["disabled"]))
    };
    owners.into_iter().find_map(verdict).unwrap_or(false)
}

/// A misspelt key may be a whole operation, or all of one's parameters.
fn unknown_keys(map: &Value, is_known: fn(&str) -> bool) -> impl Iterator<Item = Remark<'_>> {
    // API Gateway's catch-all is an operation, unlike other extensions.
    let is_extension = |key: &str| key.starts_with("x-") && !key.ends_with("-any-method");
    entries(map)
        .filter(move |(key, _)| !is_known(key) && !is_extension(key))
        .map(|(key, value)| {
            Remark::new(value, format!("`{key}` is not known here, and is left out"))
        })
}

pub fn is_method(word: &str) -> bool {
    METHODS.iter().any(|name| name.eq_ignore_ascii_case(word))
}

pub fn skipped<'a>(what: &str, fault: Remark<'a>) -> Remark<'a> {
    Remark::new(fault.at, format!("skipped {what}: {}", fault.message))
}

/// A part of a request that cannot be sent costs the operation only if it is required.
pub fn leave_out<'a>(
    mut fault: Remark<'a>,
    required: bool,
    remarks: &mut Vec<Remark<'a>>,
) -> Result<(), Remark<'a>> {
    if required {
        return Err(fault);
    }
    fault.message.push_str("; it is optional, and is left out");
    remarks.push(fault);
    Ok(())
}

impl<'a> Operation<'a> {
    /// The name that the API's owner chose for the tool, or else the operation's ID.
    pub fn given_name(&self) -> Option<&str> {
        text_at(&self.value["x-speakeasy-mcp"], "name").or(self.operation_id.as_deref())
    }

    /// True for its ID, and for its method and path.
    pub fn is_called(&self, text: &str) -> bool {
        let is_label = |(method, path): (&str, &str)| {
            method.eq_ignore_ascii_case(&self.method) && path.trim() == self.path
        };
        self.operation_id.as_deref() == Some(text) || text.split_once(' ').is_some_and(is_label)
    }

    /// Fails if no request can be made of the operation, whatever its parameters.
    pub(super) fn check(
        &self,
        api: &'a Api,
        remarks: &mut Vec<Remark<'a>>,
    ) -> Result<(), Remark<'a>> {
        let fault = |message: &str| Err(Remark::new(self.value, message));
        if !api.resolve(self.value)?.is_object() {
            return fault("the operation is not a map");
        } else if self.method == "TRACE" || !is_method(&self.method) {
            return fault("a tool cannot use this method");
        }
        remarks.extend(unknown_keys(self.value, |key| {
            OPERATION_KEYS.contains(&key)
        }));
        let callbacks = &self.value["callbacks"];
        if entries(callbacks).next().is_some() {
            let message = "callbacks are left out: they are requests that the API sends";
            remarks.push(Remark::new(callbacks, message));
        }
        Ok(())
    }

    /// The path's parameters and the operation's own, which replace those of the same name.
    pub(super) fn parameters(
        &self,
        api: &'a Api,
        remarks: &mut Vec<Remark<'a>>,
    ) -> Result<Vec<Parameter<'a>>, Remark<'a>> {
        let mut parameters = IndexMap::new();
        for list in [&self.path_item["parameters"], &self.value["parameters"]] {
            let list = api.resolve(list)?;
            if !list.is_array() && !list.is_null() {
                return Err(Remark::new(list, "`parameters` is not a list"));
            }
            let mut listed = HashMap::new();
            for written in items(list) {
                let value = api.resolve(written)?;
                match parameter(written, value) {
                    Ok(parameter) => {
                        let key = parameter.place.key(&parameter.name);
                        if let Some(earlier) =
                            listed.insert(key.clone(), value).filter(|it| *it != value)
                        {
                            let message = format!(
                                "`{}` is listed again, and only the last is used",
                                parameter.name
                            );
                            remarks.push(Remark::new(earlier, message));
                        }
                        parameters.insert(key, parameter);
                    }
                    Err(fault) => leave_out(
                        fault,
                        is_true(&value["required"]) || !value.is_object(),
                        remarks,
                    )?,
                }
            }
        }
        Ok(parameters.into_values().collect())
    }

    /// The responses with a 2xx status, lowest first.
    pub(super) fn successes(&self, api: &'a Api, remarks: &mut Vec<Remark<'a>>) -> Vec<&'a Value> {
        let mut responses: Vec<_> = entries(&self.value["responses"])
            .filter(|(status, _)| status.starts_with('2'))
            .collect();
        responses.sort_by_key(|(status, _)| *status);
        let resolve = |(_, response)| {
            let mut left_out = |mut fault: Remark<'a>| {
                fault
                    .message
                    .push_str(", so that response is not described");
                remarks.push(fault);
            };
            api.resolve(response).map_err(&mut left_out).ok()
        };
        responses.into_iter().filter_map(resolve).collect()
    }

    /// Swagger 2's `consumes` or `produces`: the operation's own, or else the document's.
    pub(super) fn media_types(&self, api: &'a Api, key: &str) -> Vec<&'a str> {
        let list = self.value.get(key).unwrap_or(&api.root()[key]);
        items(list).iter().filter_map(Value::as_str).collect()
    }
}

fn parameter<'a>(written: &'a Value, value: &'a Value) -> Result<Parameter<'a>, Remark<'a>> {
    let place = text_at(value, "in").and_then(Place::parse).ok_or_else(|| {
        let message = "a parameter's `in` is not path, query, header, cookie, formData or body";
        Remark::new(value, message)
    })?;
    let name = match scalar_text(&value["name"]) {
        _ if place == Place::Body => "body".to_owned(),
        Some(name) if !name.trim().is_empty() => name.trim().to_owned(),
        _ => return Err(Remark::new(value, "a parameter has no `name`")),
    };
    Ok(Parameter {
        name,
        place,
        required: place == Place::Path || is_true(&value["required"]),
        description: text_at(written, "description").or(text_at(value, "description")),
        value,
    })
}
