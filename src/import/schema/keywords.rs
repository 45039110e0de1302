//! Merges the keywords that hold no schema, and repairs what real documents get wrong in them.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::unused::not_checked;
use super::{Shape, pattern};
use crate::import::api::{Remark, entries, items, scalar_text};

/// Beyond this, JSON numbers are not exact in every language, and a bound means "no limit".
const LARGEST_BOUND: f64 = 9e15;
/// Each pair of limits on a size, and the type that it applies to.
const SIZES: [(&str, &str, &str); 3] = [
    ("minLength", "maxLength", "string"),
    ("minItems", "maxItems", "array"),
    ("minProperties", "maxProperties", "object"),
];

/// Fills in `shape` from the schemas that a value must satisfy together. Where they contradict
/// each other the last wins, as authors use `allOf` to override.
pub fn merge<'a>(shape: &mut Shape<'a>, schemas: &[&'a Value], remarks: &mut Vec<Remark<'a>>) {
    let all = |key: &'static str| schemas.iter().filter_map(move |schema| schema.get(key));
    let format = all("format").filter_map(Value::as_str).next_back();
    shape.types = types(schemas, remarks);
    if format == Some("int-or-string") {
        shape.types = vec!["string", "integer"];
    }
    if let Some(values) = allowed_values(schemas, &mut shape.types) {
        // Every other limit is implied.
        shape.keywords.insert("enum".into(), values.into());
        return;
    }
    let is_listed = |value: &&Value| items(value).iter().any(|item| !item.is_null());
    remarks.extend(
        all("enum")
            .rfind(is_listed)
            .map(|list| not_checked("enum", list)),
    );
    if shape.is("integer") || shape.is("number") && matches!(format, Some("int64" | "uint64")) {
        shape.wide_format = wide_format(schemas, format);
    }
    let may_be = |name| shape.types.is_empty() || shape.types.contains(&name);
    let keywords = &mut shape.keywords;

    if may_be("string") {
        let is_encoded = all("contentEncoding").any(|name| name == "base64");
        let is_opaque = |media: &Value| {
            media
                .as_str()
                .is_some_and(|media| !media.contains("json") && !media.starts_with("text/"))
        };
        shape.is_binary = matches!(format, Some("binary" | "file"))
            || all("type").any(|name| name == "file")
            || (!is_encoded && all("contentMediaType").any(is_opaque));
        match format {
            _ if shape.is_binary => return,
            _ if is_encoded => drop(keywords.insert("contentEncoding".into(), "base64".into())),
            Some("byte" | "base64") => {
                drop(keywords.insert("contentEncoding".into(), "base64".into()))
            }
            None | Some("" | "string" | "int-or-string") => {}
            Some(format) => drop(keywords.insert("format".into(), format.into())),
        }
        if let Some(written) = all("pattern").rfind(|pattern| pattern.is_string()) {
            match written.as_str().and_then(pattern::portable) {
                Some(pattern) => drop(keywords.insert("pattern".into(), pattern.into())),
                None => remarks.push(Remark::new(
                    written,
                    "this pattern is not ECMAScript, so it is not checked",
                )),
            }
        }
    }
    if may_be("number") || may_be("integer") {
        range(schemas, keywords, remarks);
        // With a fraction, rounding makes validators refuse true multiples.
        if let Some(step) = all("multipleOf")
            .filter_map(Value::as_u64)
            .rfind(|step| *step > 1)
        {
            keywords.insert("multipleOf".into(), step.into());
        }
    }
    for (least_key, most_key, _) in SIZES.into_iter().filter(|(_, _, name)| may_be(name)) {
        let least = all(least_key)
            .filter_map(Value::as_u64)
            .max()
            .filter(|size| *size > 0);
        let most = all(most_key)
            .filter_map(Value::as_u64)
            .min()
            .filter(|size| *size < i32::MAX as u64);
        if least.unwrap_or(0) <= most.unwrap_or(u32::MAX.into()) {
            keywords.extend(least.map(|size| (least_key.into(), size.into())));
            keywords.extend(most.map(|size| (most_key.into(), size.into())));
        } else {
            remarks.extend(all(least_key).map(|size| not_checked(least_key, size)));
        }
    }
    if may_be("array") && all("uniqueItems").any(|flag| flag == true) {
        keywords.insert("uniqueItems".into(), true.into());
    }
}

/// The format of an integer whose bounds do not keep it exact as a JSON number.
fn wide_format(schemas: &[&Value], format: Option<&str>) -> Option<&'static str> {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    let bounds = |keys: [&'static str; 2]| {
        schemas
            .iter()
            .flat_map(move |schema| keys.map(|key| schema[key].as_f64()))
            .flatten()
    };
    let highest = bounds(["maximum", "exclusiveMaximum"]).reduce(f64::min);
    let lowest = bounds(["minimum", "exclusiveMinimum"]).reduce(f64::max);
    let is_long = matches!(format, Some("int64" | "uint64"))
        || schemas.iter().any(|schema| schema["type"] == "long");
    let is_wide = highest.map_or(is_long, |highest| highest > LARGEST_EXACT)
        || lowest.is_some_and(|lowest| lowest < -LARGEST_EXACT);
    let is_unsigned = format == Some("uint64") || highest.is_some_and(|it| it > i64::MAX as f64);
    is_wide.then_some(if is_unsigned { "uint64" } else { "int64" })
}

/// `value` as one of `types`. YAML authors leave `1` unquoted in a string's enum, and the reverse.
pub fn fit(value: &Value, types: &[&str]) -> Option<Value> {
    let fits = |value: &Value| {
        types.is_empty()
            || types.contains(&type_of(value))
            || (value.is_number() && types.contains(&"number"))
    };
    if fits(value) {
        return Some(value.clone());
    }
    match value {
        Value::String(text) => text.parse().ok().filter(fits),
        _ => scalar_text(value).map(Value::from).filter(fits),
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => {
            "integer"
        }
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn types<'a>(schemas: &[&'a Value], remarks: &mut Vec<Remark<'a>>) -> Vec<&'static str> {
    let mut merged = Vec::new();
    for schema in schemas {
        let named: Option<Vec<_>> = crate::schema::types(schema).map(known_type).collect();
        if named.is_none() && schema["type"] != "any" {
            remarks.push(not_checked("type", &schema["type"]));
        }
        let mut own = named.unwrap_or_default();
        if own.len() > 1 {
            let mut seen = HashSet::from(["null"]);
            own.retain(|name| seen.insert(*name));
        }
        if own.is_empty() {
            continue;
        }
        let shared: Vec<_> = own
            .iter()
            .copied()
            .filter(|name| merged.contains(name))
            .collect();
        merged = if shared.is_empty() { own } else { shared };
    }
    let has = |key| {
        schemas
            .iter()
            .any(|schema| entries(&schema[key]).next().is_some())
    };
    match merged.as_slice() {
        [] if has("properties") || has("additionalProperties") => vec!["object"],
        [] if has("items") => vec!["array"],
        _ => merged,
    }
}

fn known_type(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().as_str() {
        "string" | "file" => "string",
        "integer" | "int" | "long" => "integer",
        "number" | "float" | "double" => "number",
        "boolean" | "bool" => "boolean",
        "array" => "array",
        "object" => "object",
        "null" => "null",
        _ => return None,
    })
}

/// The last `enum` or `const`, less `null`. It gives its types to a schema that has none.
fn allowed_values(schemas: &[&Value], types: &mut Vec<&'static str>) -> Option<Vec<Value>> {
    let listed = schemas.iter().rev().find_map(|schema| {
        let constant = schema.get("const").map(std::slice::from_ref);
        constant.or(Some(items(&schema["enum"])).filter(|values| !values.is_empty()))
    })?;
    let mut seen = HashSet::new();
    let listed = listed.iter().filter(|value| !value.is_null());
    let mut values: Vec<Value> = listed
        .map(|value| fit(value, types))
        .collect::<Option<_>>()?;
    values.retain(|value| seen.insert(value.clone()));
    if types.is_empty() {
        let mut seen = HashSet::new();
        types.extend(values.iter().map(type_of).filter(|name| seen.insert(*name)));
    }
    (!values.is_empty()).then_some(values)
}

/// The tightest bounds, with the boolean `exclusiveMinimum` of OpenAPI 3.0 made a number.
fn range<'a>(
    schemas: &[&'a Value],
    keywords: &mut Map<String, Value>,
    remarks: &mut Vec<Remark<'a>>,
) {
    let tightest = |inclusive: &'static str, exclusive: &'static str, sign: f64| {
        let bounds = schemas.iter().flat_map(|schema| {
            let key = if schema[exclusive] == true {
                exclusive
            } else {
                inclusive
            };
            [(key, &schema[inclusive]), (exclusive, &schema[exclusive])]
        });
        bounds
            .filter_map(|(key, bound)| Some((key, bound, bound.as_f64()?)))
            .filter(|(_, _, number)| number.abs() < LARGEST_BOUND)
            .max_by(|a, b| (sign * a.2).total_cmp(&(sign * b.2)))
    };
    let low = tightest("minimum", "exclusiveMinimum", 1.0);
    let high = tightest("maximum", "exclusiveMaximum", -1.0);
    let is_empty = low.zip(high).is_some_and(|(low, high)| {
        low.2 > high.2 || (low.2 == high.2 && (low.0, high.0) != ("minimum", "maximum"))
    });
    for (key, bound, _) in low.into_iter().chain(high) {
        if is_empty {
            remarks.push(not_checked(key, bound));
        } else {
            keywords.insert(key.into(), bound.clone());
        }
    }
}
