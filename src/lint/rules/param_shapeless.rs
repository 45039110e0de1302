use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::Finding;
use crate::lint::params::{Param, group};
use crate::lint::prose::Prose;
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "param-shapeless",
    severity: Severity::Note,
    summary: "An object does not say which keys it takes",
    why: "With no `properties` and no `examples`, the model has to invent the object's shape, and \
          nothing refuses a wrong one. The same goes for JSON inside a string. \
          Maps of free pairs, such as headers, are spared.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    filter: { type: object, description: Which invoices to list. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    filter: { type: object, description: Which invoices to list., examples: [{ town: Oslo }] }
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let open = subject.params.iter().filter(|it| is_open(subject, it));
    let (hinted, bare) = open.partition::<Vec<_>, _>(|param| {
        param.shows_example()
            || param
                .statements()
                .any(|it| it.prose.text.contains(['{', '[']))
    });
    let message = "nothing says which keys or items go in {}";
    found.extend(group(bare, message, "add `properties`, or show an example"));
    let encoded = subject.arguments().filter(|it| is_bare_json(subject, it));
    let message = "nothing says which keys go in the JSON of {}";
    found.extend(group(
        encoded,
        message,
        "make it an object with `properties`, or show an example",
    ));
    // An example shows one shape, and the model cannot tell which others there are.
    let needed = hinted
        .into_iter()
        .filter(|it| it.is_required || it.has_type("array"));
    let message = "the schema takes anything in {}, whose shape is only in the text";
    found.extend(group(
        needed,
        message,
        "add `properties`, or a `type` for the items",
    ));
}

fn is_open(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let items = param.get("items");
    let items = items.map(|items| schema::unwrap(&subject.tool.input_schema, items));
    let value = items.unwrap_or(param.inner);
    let is_any = items.is_some_and(|items| items.as_object().is_some_and(|map| map.is_empty()));
    let shapes = ["anyOf", "oneOf", "allOf", "patternProperties", "examples"];
    (value["type"] == "object" || is_any)
        && schema::properties(value).next().is_none()
        && (items.is_some() || value["additionalProperties"].get("type").is_none())
        && shapes.iter().all(|key| value.get(key).is_none())
        && !param.has_any(&["examples"])
        && !param.ends_with("headers metadata env variables labels")
        && !param
            .statements()
            .any(|it| it.prose.has_any("arbitrary any pair"))
}

/// True for a string whose texts say little more than that it holds JSON.
fn is_bare_json(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    const MOST_WORDS: usize = 8;
    let is_bare = |prose: &Prose<'_>| {
        prose.words.len() <= MOST_WORDS && !prose.text.contains(['{', '[', ':', ','])
    };
    param.ends_with("body payload query params parameters options config settings")
        && param.is_free_text()
        && param.statements().any(|it| it.prose.has_any("json"))
        && param.statements().all(|it| is_bare(it.prose))
        && !param.shows_example()
        && !subject.description.text.contains('{')
}
