//! A request's `graphql`, and bodies that were meant to be one.

use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Severity};
use crate::document::Node;
use crate::spec::{Body, BodyValue, Http, Template};

/// The query as it is written, with the arguments that nothing else places as its variables.
pub fn body(
    reader: &mut Reader,
    query: Node<'_>,
    request: &Http,
    arguments: &[&str],
) -> Option<Body> {
    let text = reader.text(query)?;
    if request.body.is_some() || matches!(request.method.as_str(), "GET" | "HEAD") {
        reader.error(
            query,
            "`graphql` is the body of a POST",
            "remove the request's `method` and its other body",
        );
    }
    let placed: Vec<&str> = request
        .templates()
        .into_iter()
        .flat_map(Template::arg_names)
        .collect();
    let words = |rest: &'_ str| {
        rest.split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .map(str::to_owned)
    };
    let declared: Vec<String> = text.split('$').skip(1).filter_map(words).collect();
    let is_declared = |name: &str| declared.iter().any(|variable| variable == name);
    if let Some(name) = arguments
        .iter()
        .find(|name| !is_declared(name) && !placed.contains(name))
    {
        let help = format!("declare it, as in `query(${name}: String)`, or remove the parameter");
        reader.error(
            query,
            format!("the query has no variable `${name}`, so that argument would do nothing"),
            help,
        );
    }
    let variables = arguments.iter().filter(|name| is_declared(name));
    let variables = variables.map(|&name| {
        (
            name.to_owned(),
            BodyValue::Template(Template::argument(name)),
        )
    });
    Some(Body::Json(BodyValue::Object(vec![
        (
            "query".to_owned(),
            BodyValue::Template(Template::text(text)),
        ),
        (
            "variables".to_owned(),
            BodyValue::Object(variables.collect()),
        ),
    ])))
}

/// In a hand-written query, the selection `{name}` reads as a placeholder.
pub fn warn_of_placeholders(reader: &mut Reader, request: Node<'_>, arguments: &[&str]) {
    let Some(query) = request
        .get("body")
        .and_then(|body| body.get("query"))
        .or(request.get("raw"))
    else {
        return;
    };
    let text = query.value().as_str().unwrap_or_default();
    let template = Template::parse(text, |name| arguments.contains(&name));
    let start = template
        .0
        .first()
        .and_then(|piece| piece.as_text())
        .unwrap_or_default()
        .trim_start();
    let is_json = start
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'));
    let is_graphql = !is_json
        && text.trim_end().ends_with('}')
        && ["query", "mutation", "{"]
            .iter()
            .any(|word| start.starts_with(word));
    if let Some(name) = template.arg_names().next().filter(|_| is_graphql) {
        let message =
            format!("this looks like GraphQL, and `{{{name}}}` is taken as a placeholder");
        let warning = Diagnostic::new(Severity::Warning, message).at(query.location());
        reader.report(warning.help("put the query under `graphql`, which sends it as written with the arguments as its variables"));
    }
}
