//! One operation as a tool.

use serde_json::{Map, Value, json};

use super::api::{Api, Remark, entries};
use super::argument::{Argument, Role};
use super::operation::Operation;
use super::schema::{Detail, Direction, Shapes, Writer};
use super::security::{Credentials, Security};
use super::{Options, media, request, text};

/// A tool that lacks only what depends on the others: its `baseUrl` and `auth`.
pub struct Draft {
    pub fields: Map<String, Value>,
    pub http: Map<String, Value>,
    pub credentials: Credentials,
    pub needs_words: bool,
    /// True when one of its objects was left open for lying too deep.
    pub is_cut: bool,
    pub is_shortened: bool,
}

pub fn draft<'a>(
    api: &'a Api,
    shapes: &mut Shapes<'a>,
    security: &mut Security<'a>,
    operation: &Operation<'a>,
    options: &Options,
) -> Result<Draft, Remark<'a>> {
    operation.check(api)?;
    let mut parameters = operation.parameters(api, &mut shapes.remarks)?;
    let credentials = security.credentials(operation, &mut parameters);
    let request = request::build(api, shapes, operation, parameters)?;
    let responses = operation.successes(api);

    let purpose = text::purpose(operation);
    let needs_words = purpose.is_none();
    let mut description = purpose.unwrap_or_else(|| operation.label().replace(text::is_hidden, ""));
    if operation.deprecated {
        description.insert_str(0, "Deprecated. ");
    }
    if let Some(returns) = responses
        .first()
        .and_then(|response| text::returns(response, &description))
    {
        description = text::with_sentence(description, &returns);
    }

    let mut fields = Map::new();
    fields.insert("name".into(), operation.tool.as_str().into());
    fields.insert("description".into(), description.into());
    if !operation.tags.is_empty() {
        let tags = operation.tags.iter().map(|tag| text::plain(tag));
        fields.insert("tags".into(), tags.collect());
    }
    fields.insert("annotations".into(), annotations(&operation.method));
    let roots = request.arguments.iter().map(|argument| argument.schema.id);
    let mut writer = Writer::new(shapes, Direction::Request, roots, options.detail);
    let parameters: Map<_, _> = request
        .arguments
        .iter()
        .map(|argument| (argument.name.clone(), parameter(&mut writer, argument)))
        .collect();
    for (key, schemas) in [("parameters", parameters), ("$defs", writer.definitions())] {
        if !schemas.is_empty() {
            fields.insert(key.into(), schemas.into());
        }
    }
    let (is_cut, is_shortened) = (writer.has_cut, writer.has_shortened);
    if options.output_schemas {
        let schema = output_schema(shapes, &responses, options.detail);
        fields.extend(schema.map(|schema| ("outputSchema".into(), schema)));
    }
    Ok(Draft {
        fields,
        http: request.http,
        credentials,
        needs_words,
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

/// An entry of the `parameters` shorthand.
fn parameter<'a>(writer: &mut Writer<'_, 'a>, argument: &Argument<'a>) -> Value {
    let mut schema = match argument.role {
        Role::File => writer.inline(
            &argument.schema.clone().noting("Give the bytes in base64."),
            &argument.name,
        ),
        _ => writer.schema(&argument.schema, &argument.name),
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
