//! An operation's arguments, and where each goes in the request.

use serde_json::{Map, Value};

use super::api::{Api, Remark, entries};
use super::argument::{self, Argument, Input, Role};
use super::body;
use super::operation::{Operation, Parameter, Place, leave_out};
use super::route::Route;
use super::schema::Shapes;
use super::security::{Credentials, Security};

/// Headers that follow from the request itself.
const OWN_HEADERS: [&str; 7] = [
    "accept-encoding",
    "connection",
    "content-length",
    "content-type",
    "expect",
    "host",
    "transfer-encoding",
];

pub struct Request<'a> {
    pub arguments: Vec<Argument<'a>>,
    /// The tool's `http`, less its `baseUrl` and `auth`.
    pub http: Map<String, Value>,
    pub credentials: Credentials,
    pub inputs: Vec<Input<'a>>,
}

pub fn build<'a>(
    api: &'a Api,
    shapes: &mut Shapes<'a>,
    security: &mut Security<'a>,
    operation: &Operation<'a>,
    parameters: Vec<Parameter<'a>>,
) -> Result<Request<'a>, Remark<'a>> {
    let route = Route::parse(operation.path, &parameters);
    let (in_body, mut parameters): (Vec<_>, Vec<_>) = parameters
        .into_iter()
        .partition(|parameter| parameter.place >= Place::Form);
    let constants = route.settle_query(&mut parameters);
    if constants
        .values()
        .any(|text| text.to_string().contains("${env:"))
    {
        return Err(Remark::new(
            operation.value,
            "a spec cannot hold the text `${env:`",
        ));
    }
    parameters.retain(|parameter| {
        let is_own = |name: &&str| name.eq_ignore_ascii_case(&parameter.name);
        let is_own = parameter.place == Place::Header && OWN_HEADERS.iter().any(is_own);
        if is_own {
            let message = format!(
                "the request sets `{}` itself, so that parameter is left out",
                parameter.name
            );
            shapes.remarks.push(Remark::new(parameter.value, message));
        }
        !is_own
    });

    let mut arguments = route.arguments(api, shapes, &parameters)?;
    for parameter in parameters
        .iter()
        .filter(|parameter| parameter.place != Place::Path)
    {
        if parameter.place.allows(&parameter.name) {
            arguments.push(argument::of_parameter(shapes, parameter));
            continue;
        }
        let fault = format!(
            "`{}` cannot be the name of a {}",
            parameter.name,
            parameter.place.word()
        );
        leave_out(
            Remark::new(parameter.value, fault),
            parameter.required,
            &mut shapes.remarks,
        )?;
    }
    let body = body::read(api, shapes, operation, &in_body, &mut arguments)?;
    let credentials = security.credentials(shapes, operation, &mut arguments);
    argument::name_all(&mut arguments, route.lookalikes());
    let inputs = hide(&mut arguments, &operation.hidden);

    let mut http = Map::new();
    http.insert("method".into(), operation.method.as_str().into());
    http.insert("path".into(), route.write(&arguments).into());
    let mut headers = Map::new();
    let is_accept = |argument: &Argument| {
        argument.place == Place::Header && argument.wire_name.eq_ignore_ascii_case("accept")
    };
    if must_ask_for_json(api, operation) && !arguments.iter().any(is_accept) {
        headers.insert("Accept".into(), "application/json".into());
    }
    let query_is_implied = body.is_none() && !body::takes_leftovers(&operation.method);
    for (place, mut section) in [
        (Place::Query, constants),
        (Place::Header, headers),
        (Place::Cookie, Map::new()),
    ] {
        for argument in arguments.iter().filter(|argument| argument.place == place) {
            let is_implied = place == Place::Query && query_is_implied && argument.is_plain();
            if !is_implied || section.contains_key(&argument.wire_name) {
                section.insert(argument.wire_name.clone(), argument.field());
            }
        }
        if !section.is_empty() {
            http.insert(place.section().into(), section.into());
        }
    }
    if let Some(body) = body {
        body.write(&operation.method, &arguments, &mut http);
    }
    Ok(Request {
        arguments,
        http,
        credentials,
        inputs,
    })
}

/// Removes the optional arguments that are `hidden`, and lists all that there were.
fn hide<'a>(arguments: &mut Vec<Argument<'a>>, hidden: &[&str]) -> Vec<Input<'a>> {
    let mut inputs = Vec::new();
    let mut is_gone = false;
    arguments.retain(|argument| {
        let is_hidden = hidden.contains(&argument.name.as_str());
        inputs.push(Input {
            name: argument.name.clone(),
            wire_name: argument.wire_name.clone(),
            source: argument.source,
            is_kept: is_hidden && argument.required,
        });
        // A file's name goes with the file before it.
        is_gone = is_hidden && !argument.required || is_gone && argument.role == Role::FileName;
        !is_gone
    });
    inputs
}

/// True when the API can answer in JSON and might answer otherwise if not asked.
fn must_ask_for_json(api: &Api, operation: &Operation) -> bool {
    let mut offered = operation.media_types(api, "produces");
    for response in operation.successes(api, &mut Vec::new()) {
        offered.extend(entries(&response["content"]).map(|(media_type, _)| media_type));
    }
    let is_document = |media_type: &&str| media_type.contains("xml") || media_type.contains("html");
    offered.contains(&"application/json") && offered.iter().any(is_document)
}
