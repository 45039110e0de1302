//! One operation as a tool.

use serde_json::{Map, Value, json};

use super::api::{Api, Remark, entries, text_at};
use super::argument::{Argument, Input, Role};
use super::gate::Gate;
use super::operation::Operation;
use super::schema::{Detail, Direction, Shapes, Writer, fit};
use super::security::{Credentials, Security};
use super::{Options, media, request, text};
use crate::lint::texts::fault;

/// A tool that lacks only what depends on the others: its `baseUrl` and `auth`.
pub struct Draft<'a> {
    pub inputs: Vec<Input<'a>>,
    pub fields: Map<String, Value>,
    pub http: Map<String, Value>,
    pub credentials: Credentials,
    pub needs_words: bool,
    /// True when one of its objects was left open for lying too deep.
    pub is_cut: bool,
    pub is_shortened: bool,
}

impl Draft<'_> {
    /// Moves the `body` of `auth` into the request's own, and returns the rest as the tool's `auth`.
    pub fn take_body_secrets(&mut self, mut auth: Map<String, Value>) -> Value {
        if let Some(Value::Object(secrets)) = auth.shift_remove("body") {
            let key = ["form", "multipart"]
                .into_iter()
                .find(|key| self.http.contains_key(*key));
            let body = self
                .http
                .entry(key.unwrap_or("body"))
                .or_insert(Value::Null);
            secrets
                .into_iter()
                .for_each(|(name, secret)| body[name] = secret);
        }
        if auth.is_empty() {
            "none".into()
        } else {
            auth.into()
        }
    }
}

pub fn draft<'a>(
    api: &'a Api,
    shapes: &mut Shapes<'a>,
    security: &mut Security<'a>,
    operation: &Operation<'a>,
    options: &Options,
) -> Result<Draft<'a>, Remark<'a>> {
    operation.check(api, &mut shapes.remarks)?;
    let parameters = operation.parameters(api, &mut shapes.remarks)?;
    let mut request = request::build(api, shapes, security, operation, parameters)?;
    let responses = operation.successes(api, &mut shapes.remarks);

    let mut gate = Gate::new(&operation.tool);
    let [summary, details] = text::summary_and_description(operation);
    let returns = responses.first().and_then(|it| text_at(it, "description"));
    // What the owner wrote for a model is the whole description.
    let returns =
        returns.filter(|_| text_at(&operation.value["x-speakeasy-mcp"], "description").is_none());
    let parts = [summary, details, text::plain(returns.unwrap_or_default())];
    let lead = if operation.deprecated {
        "Deprecated. "
    } else {
        ""
    };
    let description = gate.description(lead, parts, &operation.label);

    let mut fields = Map::new();
    fields.insert("name".into(), operation.tool.as_str().into());
    fields.insert("description".into(), description.into());
    let tags = operation.tags.iter().map(|tag| text::visible(tag));
    let tags: Vec<_> = tags
        .filter(|tag| !tag.trim().is_empty() && fault("", tag, &Value::Null).is_none())
        .collect();
    if !tags.is_empty() {
        fields.insert("tags".into(), tags.into());
    }
    fields.insert("annotations".into(), annotations(&operation.method));
    let defaults: Vec<_> = request
        .arguments
        .iter_mut()
        .map(|argument| default_to_send(shapes, argument))
        .collect();
    let roots = request.arguments.iter().map(|argument| argument.schema.id);
    let mut writer = Writer::new(shapes, Direction::Request, roots, options.detail);
    let mut parameters: Map<_, _> = request
        .arguments
        .iter()
        .map(|argument| (argument.name.clone(), parameter(&mut writer, argument)))
        .collect();
    let definitions = writer.definitions();
    let (is_cut, is_shortened) = (writer.has_cut, writer.has_shortened);
    for (argument, default) in request.arguments.iter().zip(defaults) {
        let Some((written, default)) = default else {
            continue;
        };
        let schema = &mut parameters[&argument.name];
        if jsonschema::validator_for(&json!({ "allOf": [schema], "$defs": definitions }))
            .is_ok_and(|validator| validator.is_valid(&default))
        {
            schema["default"] = default;
        } else {
            let message = format!(
                "this default does not fit `{}`, so every call must give a value",
                argument.wire_name
            );
            shapes.remarks.push(Remark::new(written, message));
        }
    }
    for (key, schemas) in [("parameters", parameters), ("$defs", definitions)] {
        if !schemas.is_empty() {
            fields.insert(key.into(), schemas.into());
        }
    }
    if options.output_schemas {
        let schema = output_schema(shapes, &responses, options.detail);
        fields.extend(schema.map(|schema| ("outputSchema".into(), schema)));
    }
    let remark = |message| Remark::new(operation.value, message);
    gate.tool(&mut fields, &request.http).map_err(remark)?;
    shapes.remarks.extend(gate.losses.into_iter().map(remark));
    Ok(Draft {
        inputs: request.inputs,
        fields,
        http: request.http,
        credentials: request.credentials,
        needs_words: gate.needs_words,
        is_cut,
        is_shortened,
    })
}

/// A POST may do anything, so it keeps the protocol's cautious defaults.
fn annotations(method: &str) -> Value {
    match method {
        "POST" => json!({ "readOnlyHint": false }),
        "PATCH" => json!({ "readOnlyHint": false, "destructiveHint": true }),
        "PUT" | "DELETE" => {
            json!({ "readOnlyHint": false, "destructiveHint": true, "idempotentHint": true })
        }
        _ => json!({ "readOnlyHint": true }),
    }
}

/// The default of a required argument, as written and in its type. The API insists on a value and
/// has named the usual one, so a call may leave it out.
fn default_to_send<'a>(
    shapes: &mut Shapes<'a>,
    argument: &mut Argument<'a>,
) -> Option<(&'a Value, Value)> {
    let shape = shapes.get(argument.schema.id);
    let written = argument.schema.notes.default.or(shape.notes.default)?;
    // Generators write an empty value where there is no default.
    let is_empty = matches!(written.to_string().as_str(), "\"\"" | "[]" | "{}");
    if !argument.required || is_empty || argument.role == Role::File {
        return None;
    }
    argument.schema.notes.sends_default = true;
    Some((
        written,
        fit(written, &shape.types).unwrap_or_else(|| written.clone()),
    ))
}

/// An entry of the `parameters` shorthand.
fn parameter<'a>(writer: &mut Writer<'_, 'a>, argument: &Argument<'a>) -> Value {
    let mut schema = match argument.role {
        Role::File => writer.inline(
            &argument.schema.clone().noting("Give the bytes in base64."),
            &argument.name,
        ),
        _ => writer.argument(&argument.schema, &argument.name),
    };
    // Letters outside ASCII cannot be in a name, and may be all that it says.
    if !argument.wire_name.is_ascii() && argument.role != Role::FileName {
        schema.insert("title".into(), text::plain(&argument.wire_name).into());
    }
    match argument.role {
        Role::FileName => schema.insert("default".into(), "upload".into()),
        _ if argument.required => None,
        _ if schema.contains_key("required") => schema.insert("optional".into(), true.into()),
        _ => schema.insert("required".into(), false.into()),
    };
    schema.into()
}

/// The schema of the result, where every success is the same JSON object.
fn output_schema<'a>(
    shapes: &mut Shapes<'a>,
    responses: &[&'a Value],
    detail: Detail,
) -> Option<Value> {
    let mut schemas = responses.iter().map(|response| {
        let json = entries(&response["content"])
            .find(|(media_type, _)| media::is_json(media_type) || *media_type == "*/*");
        json.map_or(*response, |(_, media)| media).get("schema")
    });
    let schema = schemas.next()??;
    let root = shapes.of(schema);
    if !schemas.all(|other| other == Some(schema)) || !shapes.get(root.id).is("object") {
        let message = "not every success is this one JSON object, so the result is not described";
        shapes.remarks.push(Remark::new(schema, message));
        return None;
    }

    let mut writer = Writer::new(shapes, Direction::Response, [root.id].into_iter(), detail);
    let mut schema = writer.inline(&root, "result");
    schema.shift_remove("anyOf");
    schema.insert("type".into(), "object".into());
    let definitions = writer.definitions();
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    Some(schema.into())
}
