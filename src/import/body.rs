//! A request's body: its media type, and the arguments that fill it.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::api::{Api, Remark, entries, is_true, text_at};
use super::argument::{self, Argument, Role};
use super::fields::{self, Field, requires_a_field};
use super::media::{Encoding, FORM, JSON, Offer, choose, content_type, is_file, is_json};
use super::multipart::add_part;
use super::names;
use super::operation::{Operation, Parameter, Place, leave_out};
use super::schema::{Others, Shapes, Use};

pub struct Body {
    encoding: Encoding,
    /// Absent where the encoding implies it.
    content_type: Option<String>,
    /// True when one argument is the whole body, and false when each field is one.
    is_whole: bool,
    required: bool,
}

/// True for a method whose unplaced arguments go to the body, not to the query.
pub fn takes_leftovers(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "DELETE" | "OPTIONS")
}

/// Adds the arguments of the operation's body, if it has one. `swagger` are its parameters there.
pub fn read<'a>(
    api: &'a Api,
    shapes: &mut Shapes<'a>,
    operation: &Operation<'a>,
    swagger: &[Parameter<'a>],
    arguments: &mut Vec<Argument<'a>>,
) -> Result<Option<Body>, Remark<'a>> {
    let request_body = api.resolve(&operation.value["requestBody"])?;
    let owner = swagger
        .first()
        .map_or(request_body, |parameter| parameter.value);
    let required =
        is_true(&owner["required"]) || swagger.iter().any(|parameter| parameter.required);
    if swagger.is_empty() && entries(&owner["content"]).next().is_none() {
        if !owner.is_null() && !owner["content"].is_object() {
            let message = "this body has no `content`, so none is sent";
            shapes.remarks.push(Remark::new(owner, message));
        }
        return Ok(None);
    }
    let unsendable = |shapes: &mut Shapes<'a>, what: &str| {
        let fault = Remark::new(owner, format!("a tool cannot send {what}"));
        leave_out(fault, required, &mut shapes.remarks).map(|()| None)
    };
    if matches!(operation.method.as_str(), "GET" | "HEAD") {
        let is_empty = |(_, media): (&str, &'a Value)| {
            let schema = shapes.of(&media["schema"]);
            let shape = shapes.get(schema.id);
            shape.properties.is_empty() && matches!(shape.others, Others::Refused)
        };
        if swagger.is_empty() && entries(&owner["content"]).all(is_empty) {
            return Ok(None);
        }
        return unsendable(shapes, &format!("a body with {}", operation.method));
    }
    let consumes = operation.media_types(api, "consumes");
    let (owner, offers): (_, Vec<Offer>) = match swagger
        .iter()
        .find(|parameter| parameter.place == Place::Body)
    {
        Some(parameter) => {
            for extra in swagger
                .iter()
                .filter(|parameter| parameter.place == Place::Form)
            {
                shapes.remarks.push(Remark::new(
                    extra.value,
                    "a form field cannot go with a body parameter, and is left out",
                ));
            }
            let media_types = if consumes.is_empty() {
                vec![JSON]
            } else {
                consumes
            };
            let offer = |media_type| Offer {
                media_type,
                schema: &parameter.value["schema"],
                field_settings: &Value::Null,
            };
            (
                parameter.value,
                media_types.into_iter().map(offer).collect(),
            )
        }
        None if !swagger.is_empty() => {
            return Ok(Some(swagger_form(shapes, swagger, &consumes, arguments)));
        }
        None => {
            let offer = |(media_type, media): (_, &'a Value)| {
                let media = api.resolve(media)?;
                Ok(Offer {
                    media_type,
                    schema: &media["schema"],
                    field_settings: &media["encoding"],
                })
            };
            (
                owner,
                entries(&owner["content"])
                    .map(offer)
                    .collect::<Result<_, _>>()?,
            )
        }
    };
    let Some((encoding, offer)) = choose(shapes, offers) else {
        return Ok(None);
    };
    let schema = shapes.of(offer.schema);
    // Many authors and generators never say that a body is required, only that its fields are.
    let is_implied = owner.get("required").is_none() && requires_a_field(shapes, &schema);
    let mut body = Body {
        encoding,
        content_type: content_type(encoding, offer.media_type),
        is_whole: true,
        required: required || is_implied,
    };
    let description =
        text_at(&operation.value["requestBody"], "description").or(text_at(owner, "description"));
    match body.fields(shapes, &schema, &operation.method, arguments) {
        Some(fields) if encoding == Encoding::Multipart && fields.is_empty() => {
            return unsendable(shapes, "a multipart body that names no parts");
        }
        Some(fields) => {
            let is_open = matches!(shapes.get(schema.id).others, Others::Invited(_));
            if is_open {
                let message = "a tool sends only the fields that this form lists";
                shapes.remarks.push(Remark::new(offer.schema, message));
            }
            if !shapes.get(schema.id).alternatives.is_empty() {
                let message = "this body's alternatives are merged, so which fields go together is not checked";
                shapes.remarks.push(Remark::new(offer.schema, message));
            }
            body.is_whole = false;
            body.add_fields(shapes, fields, &offer, arguments);
        }
        None => body.add_whole(shapes, schema.described(description), &offer, arguments),
    }
    Ok(Some(body))
}

fn swagger_form<'a>(
    shapes: &mut Shapes<'a>,
    parameters: &[Parameter<'a>],
    consumes: &[&str],
    arguments: &mut Vec<Argument<'a>>,
) -> Body {
    let fields: Vec<_> = parameters
        .iter()
        .map(|parameter| argument::of_parameter(shapes, parameter))
        .collect();
    let offers = |prefix: &str| {
        consumes
            .iter()
            .any(|media_type| media_type.starts_with(prefix))
    };
    let is_multipart = fields.iter().any(|field| is_file(shapes, &field.schema))
        || (offers("multipart/") && !offers(FORM));
    for field in fields {
        if is_multipart {
            let settings = field.source.unwrap_or(&Value::Null);
            add_part(shapes, field, settings, arguments);
        } else {
            arguments.push(field);
        }
    }
    Body {
        encoding: if is_multipart {
            Encoding::Multipart
        } else {
            Encoding::Form
        },
        content_type: None,
        is_whole: false,
        required: true,
    }
}

impl Body {
    /// The fields that become arguments, or `None` if that would shut out some valid bodies.
    fn fields<'a>(
        &self,
        shapes: &mut Shapes<'a>,
        schema: &Use<'a>,
        method: &str,
        others: &[Argument],
    ) -> Option<IndexMap<&'a str, Field<'a>>> {
        let shape = shapes.get(schema.id);
        let is_open = matches!(shape.others, Others::Invited(_));
        let fields = fields::of(shapes, schema);
        let is_fit = match self.encoding {
            Encoding::Multipart => true,
            Encoding::Form => !fields.is_empty(),
            Encoding::Json => {
                let is_object = shape.is("object") || shape.types.is_empty();
                let is_empty =
                    shape.properties.is_empty() && !matches!(shape.others, Others::Refused);
                let only_constrains = |choice: &Use| {
                    let choice = shapes.get(choice.id);
                    !choice.is_scalar()
                        && choice.items.is_none()
                        && choice.alternatives.is_empty()
                        && choice
                            .properties
                            .keys()
                            .all(|name| shape.properties.contains_key(name))
                };
                // A body that names its fields is always sent, which an optional one may forbid.
                let must_name = !takes_leftovers(method)
                    || fields.keys().any(|name| {
                        !names::is_portable(name)
                            || others.iter().any(|other| other.wire_name == *name)
                    });
                let would_send_part =
                    !self.required && must_name && fields.values().any(|field| field.required);
                is_object
                    && !is_open
                    && !is_empty
                    && !would_send_part
                    && shape.alternatives.iter().all(only_constrains)
            }
            Encoding::Text | Encoding::Bytes => false,
        };
        is_fit.then_some(fields)
    }

    fn add_fields<'a>(
        &self,
        shapes: &mut Shapes<'a>,
        fields: IndexMap<&'a str, Field<'a>>,
        offer: &Offer<'a>,
        arguments: &mut Vec<Argument<'a>>,
    ) {
        for (
            name,
            Field {
                mut schema,
                required,
            },
        ) in fields
        {
            if required && !self.required {
                schema = schema.noting("Needed whenever a body is sent.");
            }
            let mut field = Argument::new(name, Place::Body, schema, required && self.required);
            let settings = &offer.field_settings[name];
            let media_types = text_at(settings, "contentType");
            let has_style = settings.get("style").or(settings.get("explode")).is_some();
            match self.encoding {
                Encoding::Multipart => {
                    if has_style {
                        field.set_style(settings, shapes);
                    }
                    add_part(shapes, field, settings, arguments);
                    continue;
                }
                Encoding::Form => {
                    // With no style, a form carries an object as JSON.
                    let shape = shapes.get(field.schema.id);
                    if !has_style
                        && !shape.is("string")
                        && media_types.map_or(shape.is("object"), is_json)
                    {
                        field.options.insert("style".into(), "json".into());
                    } else {
                        field.set_style(settings, shapes);
                    }
                }
                _ => {}
            }
            arguments.push(field);
        }
    }

    fn add_whole<'a>(
        &self,
        shapes: &mut Shapes<'a>,
        mut schema: Use<'a>,
        offer: &Offer<'a>,
        arguments: &mut Vec<Argument<'a>>,
    ) {
        let shape = shapes.get(schema.id);
        let is_raw = self.encoding >= Encoding::Text;
        if is_raw && !(shape.is("string") && self.encoding == Encoding::Text) {
            if !shape.properties.is_empty() {
                let message = format!(
                    "a body of type {} is passed as it is, without this schema",
                    offer.media_type
                );
                shapes.remarks.push(Remark::new(offer.schema, message));
            }
            schema = shapes
                .plain(Some("string"))
                .described(schema.notes.or(&shape.notes).description);
        }
        if is_raw {
            schema = schema.noting(format!("The request's body, of type {}.", offer.media_type));
        }
        let mut whole = Argument::new("body", Place::Body, schema, self.required);
        if self.encoding == Encoding::Bytes {
            whole.role = Role::File;
            whole.options.insert("encoding".into(), "base64".into());
        }
        arguments.push(whole);
    }

    /// Adds the body's keys to a tool's `http`, naming only the fields that need it.
    pub fn write(self, method: &str, arguments: &[Argument], http: &mut Map<String, Value>) {
        let arguments: Vec<_> = arguments
            .iter()
            .filter(|argument| argument.place >= Place::Form)
            .collect();
        if self.is_whole && arguments.is_empty() {
            return;
        }
        let mut fields = Map::new();
        for (index, argument) in arguments.iter().enumerate() {
            let is_implied = argument.is_plain() && takes_leftovers(method) && !self.is_whole;
            if is_implied || argument.role == Role::FileName {
                continue;
            }
            let mut field = argument.field();
            if let Some(name) = arguments
                .get(index + 1)
                .filter(|next| next.role == Role::FileName)
            {
                field["filename"] = name.placeholder().into();
            }
            fields.insert(argument.wire_name.clone(), field);
        }
        // Without `body: {}`, a call with no field would send no body.
        let needs_no_key =
            fields.is_empty() && (!self.required || arguments.iter().any(|field| field.required));
        let entry = match self.encoding {
            Encoding::Json if self.is_whole => Some(("body", fields["body"].take())),
            Encoding::Json if needs_no_key => None,
            Encoding::Json => Some(("body", fields.into())),
            Encoding::Form => Some(("form", fields.into())),
            Encoding::Multipart => Some(("multipart", fields.into())),
            Encoding::Text | Encoding::Bytes => Some(("raw", fields["body"].take())),
        };
        http.extend(entry.map(|(key, value)| (key.into(), value)));
        http.extend(
            self.content_type
                .map(|media_type| ("contentType".into(), media_type.into())),
        );
    }
}
