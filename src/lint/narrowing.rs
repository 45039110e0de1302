//! Finds what an input schema no longer accepts, however the two schemas are written.

use foldhash::HashMap;
use serde_json::Value;

use super::finding::{excerpt, listing};
use super::prose::Prose;
use super::schemas::spelling;
use crate::document::child_pointer;
use crate::schema::{self, list};

/// Each bound, with the types that it applies to. Lower bounds have the sign 1.
const BOUNDS: [(&str, f64, &[&str]); 8] = [
    ("minimum", 1.0, &["number", "integer"]),
    ("maximum", -1.0, &["number", "integer"]),
    ("minLength", 1.0, &["string"]),
    ("maxLength", -1.0, &["string"]),
    ("minItems", 1.0, &["array"]),
    ("maxItems", -1.0, &["array"]),
    ("minProperties", 1.0, &["object"]),
    ("maxProperties", -1.0, &["object"]),
];
const MOST_LOSSES: usize = 50;
const DEEPEST: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loss {
    /// Into the new schema.
    pub pointer: String,
    /// Such as `.filter.status`.
    pub path: String,
    /// Such as "no longer accepts `open`".
    pub words: String,
    /// True when a parameter is gone or newly required.
    pub is_of_name: bool,
    /// True when the earlier description already ruled out what is now refused.
    pub was_documented: bool,
}

/// The schemas that all apply to one form of a value.
struct Form<'a>(Vec<&'a Value>);

/// Pairs are `[before, after]`.
struct Comparison<'a> {
    roots: [&'a Value; 2],
    /// Empty while a pair is being compared, since schemas may be recursive.
    known: HashMap<[*const Value; 2], Vec<Loss>>,
}

pub fn losses(before: &Value, after: &Value) -> Vec<Loss> {
    if before == after {
        return Vec::new();
    }
    let [before, after] = [before, after].map(schema::normalize);
    let roots = [&*before, &*after];
    Comparison {
        roots,
        known: HashMap::default(),
    }
    .compare(roots, 0)
}

impl<'a> Comparison<'a> {
    fn compare(&mut self, pair: [&'a Value; 2], depth: usize) -> Vec<Loss> {
        let key = pair.map(std::ptr::from_ref);
        if depth > DEEPEST || self.known.contains_key(&key) {
            return self.known.get(&key).cloned().unwrap_or_default();
        }
        self.known.insert(key, Vec::new());
        let [olds, news] = [0, 1].map(|side| {
            let forms = schema::forms(self.roots[side], pair[side]);
            forms.into_iter().map(Form).collect::<Vec<_>>()
        });
        let (mut losses, mut lost_types, mut lost_values) = (Vec::new(), Vec::new(), Vec::new());
        for old in &olds {
            if let Some(values) = old.values() {
                let is_lost = |value: &&Value| {
                    old.accepts(value) && !news.iter().any(|new| new.accepts(value))
                };
                lost_values.extend(values.iter().filter(is_lost).map(spelling));
                continue;
            }
            // Every integer is a number, so a form that takes numbers is compared once.
            for name in schema::TYPES
                .into_iter()
                .filter(|name| old.takes(name) && !(*name == "integer" && old.takes("number")))
            {
                let each = news
                    .iter()
                    .filter(|new| new.takes(name))
                    .map(|new| self.narrowed([old, new], name, depth));
                match each.min_by_key(Vec::len) {
                    Some(fewest) => losses.extend(fewest),
                    None => lost_types.push(name),
                }
            }
        }
        if !lost_types.is_empty() {
            losses = vec![Loss::of(
                "type",
                format!("no longer accepts the type {}", listing(&lost_types)),
            )];
        }
        if !lost_values.is_empty() {
            losses.push(Loss::of(
                "enum",
                format!("no longer accepts {}", listing(&lost_values)),
            ));
        }
        let mut distinct: Vec<Loss> = Vec::new();
        for loss in losses {
            if distinct.len() < MOST_LOSSES && !distinct.contains(&loss) {
                distinct.push(loss);
            }
        }
        self.known.insert(key, distinct.clone());
        distinct
    }

    /// What the new form refuses of the old one's values of one type.
    fn narrowed(&mut self, [old, new]: [&Form<'a>; 2], name: &str, depth: usize) -> Vec<Loss> {
        let said = Prose::new(
            old.get("description")
                .and_then(Value::as_str)
                .unwrap_or_default(),
        );
        let was_said = |value: &str| said.lower.replace(',', "").contains(&value.to_lowercase());
        let mut losses = Vec::new();
        if let Some(values) = new
            .values()
            .filter(|values| name != "null" && (name != "boolean" || values.len() < 2))
        {
            let values: Vec<String> = values.iter().map(spelling).collect();
            let was_documented = values.len() > 1 && values.iter().all(|value| was_said(value));
            return vec![Loss {
                was_documented,
                ..Loss::of("enum", format!("now accepts only {}", listing(&values)))
            }];
        }
        for (keyword, sign, _) in BOUNDS
            .into_iter()
            .filter(|(.., types)| types.contains(&name))
        {
            let [before, after] =
                [old, new].map(|form| form.bound(keyword, sign, name == "integer"));
            let before = before.or((sign > 0.0 && keyword != "minimum").then_some(0.0));
            // Libraries write the largest safe integer for "no bound".
            if let Some(after) = after.filter(|after| {
                after.abs() < 9e15 && before.is_none_or(|before| after * sign > before * sign)
            }) {
                let shown = (after * 1e9).round() / 1e9;
                let loss = Loss::of(keyword, format!("has a tighter `{keyword}`, now {shown}"));
                losses.push(Loss {
                    was_documented: before.is_none() && said.has_any(&shown.to_string()),
                    ..loss
                });
            }
        }
        let constraints = [
            ("pattern", "string"),
            ("format", "string"),
            ("multipleOf", "number"),
            ("multipleOf", "integer"),
            ("uniqueItems", "array"),
        ];
        for (keyword, _) in constraints.into_iter().filter(|(_, own)| *own == name) {
            let Some(after) = new
                .get(keyword)
                .filter(|after| **after != false && old.get(keyword) != Some(after))
            else {
                continue;
            };
            let step = old
                .get(keyword)
                .and_then(Value::as_f64)
                .or((name == "integer").then_some(1.0));
            if step
                .zip(after.as_f64())
                .is_none_or(|(before, after)| before % after != 0.0)
            {
                losses.push(Loss::of(
                    keyword,
                    format!("must now fit `{keyword}: {}`", excerpt(&spelling(after))),
                ));
            }
        }
        if let ("array", Some(after)) = (name, new.get("items")) {
            let inner = self.compare(
                [old.get("items").unwrap_or(&Value::Bool(true)), after],
                depth + 1,
            );
            // An array with no `items` was an error, and adding them is the repair.
            let was_documented = old.get("items").is_none();
            losses.extend(inner.into_iter().map(|loss| Loss {
                was_documented: was_documented || loss.was_documented,
                ..loss.under("/items", "[]")
            }));
        }
        if name == "object" {
            losses.extend(self.properties([old, new], depth));
        }
        losses
    }

    fn properties(&mut self, [old, new]: [&Form<'a>; 2], depth: usize) -> Vec<Loss> {
        let under = |loss: Loss, name: &str| {
            loss.under(&child_pointer("/properties", name), &format!(".{name}"))
        };
        let of_name = |name: &str, words: &str| {
            under(
                Loss {
                    words: words.to_owned(),
                    is_of_name: true,
                    ..Loss::default()
                },
                name,
            )
        };
        let is_closed = |form: &Form<'_>| {
            form.get("additionalProperties")
                .is_some_and(|extra| extra == false)
        };
        let mut losses = Vec::new();
        for (name, before) in old.0.iter().flat_map(|part| schema::properties(part)) {
            match new.0.iter().find_map(|part| part["properties"].get(name)) {
                Some(after) => losses.extend(
                    self.compare([before, after], depth + 1)
                        .into_iter()
                        .map(|loss| under(loss, name)),
                ),
                // A nested object that became free-form still takes it.
                None if depth > 0 && new.get("properties").is_none() && !is_closed(new) => {}
                None => losses.push(of_name(name, "was removed or renamed")),
            }
        }
        let was_required: foldhash::HashSet<&str> = old.required().collect();
        losses.extend(
            new.required()
                .filter(|name| !was_required.contains(name))
                .map(|name| of_name(name, "is newly required")),
        );
        // At the top, arguments that no parameter names never did anything.
        if depth > 0 && is_closed(new) && !is_closed(old) {
            losses.push(Loss::of(
                "additionalProperties",
                "no longer accepts other properties".to_owned(),
            ));
        }
        losses
    }
}

impl<'a> Form<'a> {
    fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.0.iter().find_map(|part| part.get(keyword))
    }

    fn takes(&self, name: &str) -> bool {
        let fits = |own: &str| own == name || own == "number" && name == "integer";
        self.0.iter().all(|part| {
            **part != false && (part.get("type").is_none() || schema::types(part).any(fits))
        })
    }

    fn accepts(&self, value: &Value) -> bool {
        self.0.iter().all(|part| schema::accepts(part, value))
    }

    fn values(&self) -> Option<&'a [Value]> {
        let listed = self
            .get("enum")
            .and_then(Value::as_array)
            .map(Vec::as_slice);
        listed.or(self.get("const").map(std::slice::from_ref))
    }

    fn required(&self) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .flat_map(|part| list(part, "required"))
            .filter_map(Value::as_str)
    }

    /// The last value that the bounds let through, so that `exclusiveMinimum: 0` on an integer is 1.
    fn bound(&self, keyword: &str, sign: f64, is_integer: bool) -> Option<f64> {
        let exclusive = [
            ("minimum", "exclusiveMinimum"),
            ("maximum", "exclusiveMaximum"),
        ];
        let exclusive = exclusive
            .iter()
            .find(|(own, _)| *own == keyword)
            .map_or("", |(_, name)| name);
        let limits = self.0.iter().flat_map(|part| {
            let [closed, open] = [keyword, exclusive].map(|name| Some(part[name].as_f64()? * sign));
            closed.into_iter().chain(open.map(f64::next_up))
        });
        let tightest = limits.max_by(f64::total_cmp)?;
        Some(
            if is_integer {
                tightest.ceil()
            } else {
                tightest
            } * sign
                + 0.0,
        )
    }
}

impl Loss {
    fn of(keyword: &str, words: String) -> Self {
        Self {
            pointer: format!("/{keyword}"),
            words,
            ..Self::default()
        }
    }

    fn under(self, pointer: &str, path: &str) -> Self {
        Self {
            pointer: format!("{pointer}{}", self.pointer),
            path: format!("{path}{}", self.path),
            ..self
        }
    }
}
