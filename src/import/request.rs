//! An operation's arguments, and where each goes in the request.

use std::collections::HashSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use super::api::{Api, Remark, entries, text_at};
use super::argument::{self, Argument};
use super::body;
use super::operation::{Operation, Parameter, Place, leave_out};
use super::schema::Shapes;
use crate::spec::Template;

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

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Request<'a> {
    pub arguments: Vec<Argument<'a>>,
    /// The tool's `http`, less its `baseUrl` and `auth`.
    pub http: Map<String, Value>,
}

/// A key of `paths`, taken apart. Some hold a query, or a fragment that only makes them unique.
struct Route<'a> {
    path: &'a str,
    query: &'a str,
}

impl<'a> Route<'a> {
    fn parse(key: &'a str) -> Self {
        let key = key.split('#').next().unwrap_or_default().trim();
        match key.split_once("{?") {
            Some((path, _)) => Self { path, query: "" },
            None => {
                let (path, query) = key.split_once('?').unwrap_or((key, ""));
                Self { path, query }
            }
        }
    }

    /// The path as pairs of text and the placeholder after it, if any.
    fn pieces(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        self.path.split_inclusive('}').map(|piece| {
            match piece
                .strip_suffix('}')
                .and_then(|open| open.rsplit_once('{'))
            {
                Some((text, name)) => (text, Some(bare(name))),
                None => (piece, None),
            }
        })
    }

    /// The query's constant fields. A field that holds a placeholder becomes a query parameter.
    fn settle_query(&self, parameters: &mut Vec<Parameter<'a>>) -> Map<String, Value> {
        let mut constants = Map::new();
        for (name, value) in url::form_urlencoded::parse(self.query.as_bytes()) {
            let Some(placeholder) = value
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'))
            else {
                // A bare `?name` only says that the parameter is there.
                parameters.retain(|own| {
                    value.is_empty() || own.place != Place::Query || own.name != name
                });
                constants.insert(name.into_owned(), Template::escape(&value).into());
                continue;
            };
            let is_it = |own: &Parameter| {
                own.place <= Place::Query
                    && (own.name == placeholder || (own.place == Place::Query && own.name == name))
            };
            let declared = parameters
                .iter()
                .position(is_it)
                .map(|at| parameters.remove(at));
            let undeclared = Parameter {
                name: String::new(),
                place: Place::Query,
                required: false,
                description: None,
                value: &Value::Null,
            };
            parameters.push(Parameter {
                name: name.into_owned(),
                place: Place::Query,
                ..declared.unwrap_or(undeclared)
            });
        }
        constants
    }
}

/// A placeholder's name without the marks of `{+path}`, `{proxy+}` or `{id:[0-9]+}`.
fn bare(name: &str) -> &str {
    let pattern_start = name
        .find(['[', '\\', '('])
        .and_then(|at| name[..at].find(':'));
    name[..pattern_start.unwrap_or(name.len())].trim_matches(['+', '*', ' '])
}

pub fn build<'a>(
    api: &'a Api,
    shapes: &mut Shapes<'a>,
    operation: &Operation<'a>,
    parameters: Vec<Parameter<'a>>,
) -> Result<Request<'a>, Remark<'a>> {
    let route = Route::parse(operation.path);
    let (in_body, mut parameters): (Vec<_>, Vec<_>) = parameters
        .into_iter()
        .partition(|parameter| parameter.place >= Place::Form);
    let constants = route.settle_query(&mut parameters);
    parameters.retain(|parameter| {
        let is_own = |name: &&str| name.eq_ignore_ascii_case(&parameter.name);
        parameter.place != Place::Header || !OWN_HEADERS.iter().any(is_own)
    });

    let mut arguments = path_arguments(shapes, &route, &parameters)?;
    let path_count = arguments.len();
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
    argument::name_all(&mut arguments);

    let mut http = Map::new();
    http.insert("method".into(), operation.method.as_str().into());
    http.insert(
        "path".into(),
        path(&route, &arguments[..path_count], &parameters).into(),
    );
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
    Ok(Request { arguments, http })
}

/// One argument for each placeholder, declared or not, in the path's order.
fn path_arguments<'a>(
    shapes: &mut Shapes<'a>,
    route: &Route,
    parameters: &[Parameter<'a>],
) -> Result<Vec<Argument<'a>>, Remark<'a>> {
    let mut arguments = Vec::new();
    let mut seen = HashSet::new();
    for name in route
        .pieces()
        .filter_map(|(_, name)| name)
        .filter(|name| seen.insert(*name))
    {
        let Some(parameter) = path_parameter(parameters, name) else {
            arguments.push(Argument::new(
                name,
                Place::Path,
                shapes.plain(Some("string")),
                true,
            ));
            continue;
        };
        let mut argument = argument::of_parameter(shapes, parameter);
        let is_simple = !matches!(text_at(parameter.value, "style"), Some("label" | "matrix"));
        // Only a simple list is the same whether it explodes or not.
        if is_simple && !shapes.get(argument.schema.id).is("object") {
            argument.options.shift_remove("explode");
        }
        if !argument.options.is_empty() {
            let message = format!("a path cannot hold `{name}` in the style that it asks for");
            return Err(Remark::new(parameter.value, message));
        }
        let keeps_slashes = ["allowReserved", "x-ms-skip-url-encoding"]
            .iter()
            .any(|key| parameter.value[key] == true);
        if keeps_slashes
            || [format!("{{+{name}}}"), format!("{{{name}+}}")]
                .iter()
                .any(|marked| route.path.contains(marked))
        {
            let message =
                format!("`{name}` may span several segments, but a `/` in it is sent as `%2F`");
            shapes.remarks.push(Remark::new(parameter.value, message));
        }
        argument.wire_name = name.to_owned();
        arguments.push(argument);
    }
    for parameter in parameters
        .iter()
        .filter(|parameter| parameter.place == Place::Path)
    {
        if !seen
            .iter()
            .any(|name| name.eq_ignore_ascii_case(bare(&parameter.name)))
        {
            let message = format!(
                "the path has no `{{{}}}`, so that parameter is left out",
                parameter.name
            );
            shapes.remarks.push(Remark::new(parameter.value, message));
        }
    }
    Ok(arguments)
}

fn path_parameter<'p, 'a>(
    parameters: &'p [Parameter<'a>],
    name: &str,
) -> Option<&'p Parameter<'a>> {
    let in_path = || {
        parameters
            .iter()
            .filter(|parameter| parameter.place == Place::Path)
    };
    let exact = in_path().find(|parameter| bare(&parameter.name) == name);
    exact.or_else(|| in_path().find(|parameter| bare(&parameter.name).eq_ignore_ascii_case(name)))
}

fn path(route: &Route, arguments: &[Argument], parameters: &[Parameter]) -> String {
    let mut path = String::from(if route.path.starts_with('/') { "" } else { "/" });
    for (text, name) in route.pieces() {
        path.push_str(&text.replace('{', "%7B").replace('}', "%7D"));
        let Some(argument) = arguments
            .iter()
            .find(|argument| Some(&*argument.wire_name) == name)
        else {
            continue;
        };
        match path_parameter(parameters, &argument.wire_name)
            .and_then(|parameter| text_at(parameter.value, "style"))
        {
            Some("label") => path.push('.'),
            Some("matrix") => path.extend([
                ";",
                &utf8_percent_encode(&argument.wire_name, RESERVED).to_string(),
                "=",
            ]),
            // In a template, `${` would start a variable.
            _ if path.ends_with('$') => path.replace_range(path.len() - 1.., "%24"),
            _ => {}
        }
        path.push_str(&argument.placeholder());
    }
    path
}

/// True when the API can answer in JSON and might answer otherwise if not asked.
fn must_ask_for_json(api: &Api, operation: &Operation) -> bool {
    let mut offered = operation.media_types(api, "produces");
    for response in operation.successes(api) {
        offered.extend(entries(&response["content"]).map(|(media_type, _)| media_type));
    }
    let is_document = |media_type: &&str| media_type.contains("xml") || media_type.contains("html");
    offered.contains(&"application/json") && offered.iter().any(is_document)
}
