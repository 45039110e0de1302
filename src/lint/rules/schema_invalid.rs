use std::collections::HashSet;

use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::child_pointer;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::schemas::Subschema;
use crate::schema;
use crate::schema::text;
use crate::text::closest;

pub static RULE: Rule = Rule {
    name: "schema-invalid",
    severity: Severity::Error,
    summary: "An input or output schema is not valid JSON Schema",
    why: "Clients compile a tool's schemas, and one that fails can cost the server its whole tool \
          list. A schema is read as draft 2020-12 unless its `$schema` names another draft. Its \
          root must be an object, and each `pattern` must be a JavaScript regular expression in \
          Unicode mode; look-around is fine.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns each one's number and total.
  parameters:
    limit: { type: int, description: Most invoices to return. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns each one's number and total.
  parameters:
    limit: { type: integer, description: Most invoices to return. }
",
    check: Check::Schema(check),
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Draft {
    Four,
    Seven,
    Of2019,
    Of2020,
}

/// A fault below a keyword: the pointer from there, a message and a help.
type Fault = (String, String, String);

// The metaschemas are applied keyword by keyword: compiling one costs more than a whole small run,
// and its errors name no fix. A test holds this to the jsonschema crate.
fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let draft = text(schema.root, "$schema")
        .and_then(draft_of)
        .unwrap_or(Draft::Of2020);
    for (keyword, value) in schema.value.as_object().into_iter().flatten() {
        if let Some((within, message, help)) = fault(schema, draft, keyword, value) {
            let place = schema.place(&(child_pointer("", keyword) + &within));
            found.push(Finding::new(place, message, help));
        }
    }
}

fn draft_of(uri: &str) -> Option<Draft> {
    let path = uri
        .strip_prefix("http://")
        .or(uri.strip_prefix("https://"))?;
    match path
        .trim_end_matches('#')
        .strip_prefix("json-schema.org/")?
    {
        "draft-04/schema" => Some(Draft::Four),
        "draft-06/schema" | "draft-07/schema" => Some(Draft::Seven),
        "draft/2019-09/schema" => Some(Draft::Of2019),
        "draft/2020-12/schema" | "schema" => Some(Draft::Of2020),
        _ => None,
    }
}

fn fault(schema: &Subschema<'_>, draft: Draft, keyword: &str, value: &Value) -> Option<Fault> {
    let here =
        |message: &str, help: &str| Some((String::new(), message.to_owned(), help.to_owned()));
    let expect = |is_sound: bool, kind: &str| {
        (!is_sound).then(|| {
            let help = match value {
                Value::Null => "give it a value, or remove it".to_owned(),
                Value::String(text) if text.parse::<Value>().is_ok() => {
                    "write it without quotes".to_owned()
                }
                _ => format!("write {kind} here, or remove `{keyword}`"),
            };
            (
                String::new(),
                format!(
                    "`{keyword}` must be {kind}, not `{}`",
                    excerpt(&value.to_string())
                ),
                help,
            )
        })
    };
    match keyword {
        "description" | "title" | "format" | "$ref" | "$comment" | "contentEncoding"
        | "contentMediaType" | "$dynamicRef" => expect(value.is_string(), "text"),
        "type" => types(value).or_else(|| {
            let is_sound = !schema.pointer.is_empty() || value == "object";
            (!is_sound).then(|| {
                here(
                    "a tool's schema must have the type `object`",
                    "make this a property of an object schema",
                )
            })?
        }),
        "required" if value.is_boolean() => here(
            "`required` must be a list of names",
            "remove it, and name this property in the `required` list of the object that holds it",
        ),
        "required" => expect(is_name_list(value), "a list of distinct names"),
        "enum" | "examples" => expect(value.is_array(), "a list"),
        "exclusiveMinimum" | "exclusiveMaximum" if draft == Draft::Four => {
            expect(value.is_boolean(), "true or false")
        }
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
            expect(value.is_number(), "a number")
        }
        "multipleOf" => expect(
            value.as_f64().is_some_and(|step| step > 0.0),
            "a number above zero",
        ),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties"
        | "minContains" | "maxContains" => expect(
            value
                .as_f64()
                .is_some_and(|count| count >= 0.0 && count.fract() == 0.0),
            "a whole number from zero",
        ),
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => {
            expect(value.is_boolean(), "true or false")
        }
        "$schema" => expect(
            value.as_str().and_then(draft_of).is_some(),
            "the address of a JSON Schema draft",
        ),
        "$id" => expect(
            value.as_str().is_some_and(|id| is_id(id, draft)),
            "a URI with no fragment",
        ),
        "$anchor" | "$dynamicAnchor" => {
            expect(value.as_str().is_some_and(is_anchor), "a plain name")
        }
        "pattern" => value.as_str().map_or_else(
            || expect(false, "text"),
            |text| pattern(String::new(), text),
        ),
        "items" if value.is_array() && draft == Draft::Of2020 => here(
            "`items` is a list, which draft 2020-12 does not allow",
            "rename it to `prefixItems`, or give one schema for every item",
        ),
        "items" if !value.is_array() => not_a_schema(String::new(), value),
        "items" | "prefixItems" | "allOf" | "anyOf" | "oneOf" => match value.as_array() {
            Some(list) if !list.is_empty() => {
                let (index, item) = list.iter().enumerate().find(|(_, item)| !is_schema(item))?;
                not_a_schema(format!("/{index}"), item)
            }
            _ => expect(false, "a list of one or more schemas"),
        },
        "dependentRequired" => expect(
            value
                .as_object()
                .is_some_and(|map| map.values().all(is_name_list)),
            "a map of lists of names",
        ),
        "default" | "const" => None,
        _ if schema::NAMED.contains(&keyword) => match value.as_object() {
            Some(map) => map.iter().find_map(|(name, inner)| match keyword {
                "dependencies" if is_name_list(inner) => None,
                _ if !is_schema(inner) => not_a_schema(child_pointer("", name), inner),
                "patternProperties" => pattern(child_pointer("", name), name),
                _ => None,
            }),
            None => expect(false, "a map from names to schemas"),
        },
        _ if schema::NESTED.contains(&keyword) => not_a_schema(String::new(), value),
        _ => None,
    }
}

fn types(value: &Value) -> Option<Fault> {
    let names = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let Some(wrong) = names.iter().find(|name| {
        !name
            .as_str()
            .is_some_and(|name| schema::TYPES.contains(&name))
    }) else {
        let message = "`type` must name each type once, and at least one";
        return (names.is_empty() || !are_distinct(names)).then(|| {
            (
                String::new(),
                message.to_owned(),
                "write it as in `[string, \"null\"]`".to_owned(),
            )
        });
    };
    let written = wrong
        .as_str()
        .map_or_else(|| wrong.to_string(), str::to_owned);
    let meant = match written.to_lowercase().as_str() {
        "int" | "long" | "int32" | "int64" => Some("integer"),
        "float" | "double" | "decimal" => Some("number"),
        "str" | "text" | "date" | "datetime" | "uuid" | "enum" => Some("string"),
        "bool" => Some("boolean"),
        "list" | "tuple" => Some("array"),
        "dict" | "map" => Some("object"),
        other => closest(other, schema::TYPES),
    };
    let help = match meant {
        Some(meant) => format!("write `\"{meant}\"`"),
        None => format!(
            "write one of {}; leave `type` out to allow any value",
            schema::TYPES.join(", ")
        ),
    };
    Some((
        String::new(),
        format!("`{}` is not a JSON Schema type", excerpt(&written)),
        help,
    ))
}

fn pattern(within: String, pattern: &str) -> Option<Fault> {
    let cause = schema::pattern_fault(pattern)?;
    let help = "write a JavaScript regular expression: no inline flags or `(?P<`, and a backslash \
        only before a special character";
    Some((
        within,
        format!("the pattern does not compile: {cause}"),
        help.to_owned(),
    ))
}

fn not_a_schema(within: String, value: &Value) -> Option<Fault> {
    (!is_schema(value)).then(|| {
        let message = format!(
            "`{}` stands where a schema belongs",
            excerpt(&value.to_string())
        );
        (
            within,
            message,
            "write a map, such as `{ type: string }`".to_owned(),
        )
    })
}

fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}

fn is_name_list(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|names| names.iter().all(Value::is_string) && are_distinct(names))
}

fn are_distinct(values: &[Value]) -> bool {
    values.iter().collect::<HashSet<_>>().len() == values.len()
}

fn is_id(id: &str, draft: Draft) -> bool {
    !id.contains([' ', '<', '>', '{', '}', '\\', '"'])
        && (draft <= Draft::Seven || !id.trim_end_matches('#').contains('#'))
}

fn is_anchor(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
