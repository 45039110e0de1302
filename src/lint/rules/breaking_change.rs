use foldhash::HashSet;
use serde_json::Value;

use super::{Change, Check, Rule};
use crate::diagnostic::Severity;
use crate::document::child_pointer;
use crate::lint::finding::{Finding, Place, excerpt, listing};
use crate::lint::schemas::spelling;
use crate::schema;
use crate::schema::{are_equal, list};

pub static RULE: Rule = Rule {
    name: "breaking-change",
    severity: Severity::Error,
    summary: "A call that worked before would now fail",
    why: "Prompts, skills and `alwaysAllow` lists name tools and arguments. With `--against`, the \
          rule reports a tool or parameter that is gone, a parameter that is newly required, and a \
          narrower type, `enum`, bound, pattern or format, at any depth; also a field that the \
          `outputSchema` no longer has. A tool that moved to another linted file is not gone.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., maximum: 50 }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., maximum: 100 }
",
    check: Check::Change(check),
};

const HELP: &str =
    "keep the old form working, or ignore this rule for the tool in the nearest bob-mcp.toml";
const LOWER_BOUNDS: [&str; 5] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
];
const UPPER_BOUNDS: [&str; 5] = [
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
];

fn check(change: &Change<'_>, found: &mut Vec<Finding>) {
    let before = change.before;
    let Some(after) = change.after else {
        let finding = Finding::new(
            Place::Document("/tools".to_owned()),
            format!(
                "the tool `{}` was removed or renamed",
                excerpt(&before.name)
            ),
            HELP,
        );
        let last_seen = || {
            change
                .earlier
                .document
                .locate(&format!("{}/name", before.pointer))
        };
        found.push(
            finding.on(change
                .spec
                .map_or_else(last_seen, |spec| spec.document.locate_key("/tools"))),
        );
        return;
    };
    let roots = [&*before.input_schema, &*after.input_schema];
    Comparison {
        roots,
        visited: HashSet::default(),
        found,
    }
    .compare(roots, "", "");
    if let Some(old) = &before.output_schema {
        let is_kept = |name: &str| {
            after
                .output_schema
                .as_ref()
                .is_some_and(|new| new["properties"].get(name).is_some())
        };
        let lost: Vec<&str> = schema::properties(old)
            .map(|(name, _)| name)
            .filter(|name| !is_kept(name))
            .collect();
        if !lost.is_empty() {
            found.push(
                Finding::new(
                    Place::Output(String::new()),
                    format!("the result no longer has {}", listing(&lost)),
                    HELP,
                )
                .on_key(),
            );
        }
    }
}

/// Walks an earlier input schema and the present one side by side. Pairs are `[before, after]`.
struct Comparison<'a, 'f> {
    roots: [&'a Value; 2],
    /// Schemas may be recursive.
    visited: HashSet<[*const Value; 2]>,
    found: &'f mut Vec<Finding>,
}

impl<'a> Comparison<'a, '_> {
    fn compare(&mut self, written: [&'a Value; 2], pointer: &str, path: &str) {
        const DEEPEST_POINTER: usize = 4096;
        let [old, new] = [0, 1].map(|side| schema::unwrap(self.roots[side], written[side]));
        if pointer.len() > DEEPEST_POINTER
            || !self.visited.insert([old, new].map(std::ptr::from_ref))
        {
            return;
        }
        for (keyword, loss) in self.losses(written, [old, new]) {
            let subject = if path.is_empty() {
                "the tool".to_owned()
            } else {
                format!("`{}`", excerpt(path))
            };
            self.report(format!("{pointer}/{keyword}"), format!("{subject} {loss}"));
        }
        let path_of = |name: &str| {
            if path.is_empty() {
                name.to_owned()
            } else {
                format!("{path}.{name}")
            }
        };
        let pointer_of = |name: &str| child_pointer(&format!("{pointer}/properties"), name);
        for (name, before) in schema::properties(old) {
            match new["properties"].get(name) {
                Some(after) => self.compare([before, after], &pointer_of(name), &path_of(name)),
                // A nested object that became a union or free-form may still take it.
                None if !path.is_empty() && new.get("properties").is_none() => {}
                None => self.report(
                    pointer_of(name),
                    format!(
                        "the parameter `{}` was removed or renamed",
                        excerpt(&path_of(name))
                    ),
                ),
            }
        }
        let was_required: HashSet<&Value> = list(old, "required").iter().collect();
        for name in list(new, "required")
            .iter()
            .filter(|name| !was_required.contains(name))
            .filter_map(Value::as_str)
        {
            self.report(
                pointer_of(name),
                format!(
                    "the parameter `{}` is newly required",
                    excerpt(&path_of(name))
                ),
            );
        }
        if let [Some(before), Some(after)] = [old, new].map(|side| side.get("items")) {
            self.compare(
                [before, after],
                &format!("{pointer}/items"),
                &format!("{path}[]"),
            );
        }
    }

    /// Each keyword that refuses what was accepted, with the loss in words.
    fn losses(
        &self,
        written: [&'a Value; 2],
        inner: [&'a Value; 2],
    ) -> Vec<(&'static str, String)> {
        let both = |keyword: &str| {
            [0, 1].map(|side| written[side].get(keyword).or(inner[side].get(keyword)))
        };
        let mut losses = Vec::new();
        let [old, new] = [0, 1].map(|side| schema::accepted_types(self.roots[side], written[side]));
        let choices = |side: usize| {
            both("enum")[side]
                .and_then(Value::as_array)
                .map(Vec::as_slice)
                .or(both("const")[side].map(std::slice::from_ref))
        };
        let took_text = old.as_ref().is_none_or(|old| old.contains(&"string"));
        if let Some(new) = new {
            let is_lost = |name: &&str| {
                !(new.contains(name) || *name == "integer" && new.contains(&"number"))
            };
            match old.map(|old| old.into_iter().filter(is_lost).collect::<Vec<_>>()) {
                Some(lost) if !lost.is_empty() => {
                    return vec![(
                        "type",
                        format!("no longer accepts the type {}", listing(&lost)),
                    )];
                }
                None if choices(0).is_none() => losses.push((
                    "type",
                    format!("now accepts only the type {}", listing(&new)),
                )),
                _ => {}
            }
        }
        match (choices(0), choices(1)) {
            (Some(old), Some(new)) => {
                let kept: HashSet<&Value> = new.iter().collect();
                let is_kept = |value: &Value| {
                    kept.contains(value)
                        || value.is_number() && new.iter().any(|other| are_equal(value, other))
                };
                let lost: Vec<String> = old
                    .iter()
                    .filter(|value| !is_kept(value))
                    .map(spelling)
                    .collect();
                losses.extend(
                    (!lost.is_empty())
                        .then(|| ("enum", format!("no longer accepts {}", listing(&lost)))),
                );
            }
            (None, Some(new)) => losses.push((
                "enum",
                format!(
                    "now accepts only {}",
                    listing(&new.iter().map(spelling).collect::<Vec<_>>())
                ),
            )),
            (_, None) => {}
        }
        for (keywords, sign) in [(LOWER_BOUNDS, 1.0), (UPPER_BOUNDS, -1.0)] {
            for keyword in keywords {
                // An inclusive bound in place of an exclusive one takes nothing away.
                let exclusive = (keyword == keywords[0])
                    .then(|| both(keywords[1])[0])
                    .flatten();
                let [old, new] = [both(keyword)[0].or(exclusive), both(keyword)[1]]
                    .map(|bound| bound.and_then(Value::as_f64));
                let old = old.or(LOWER_BOUNDS[2..].contains(&keyword).then_some(0.0));
                if let Some(new) = new.filter(|new| old.is_none_or(|old| new * sign > old * sign)) {
                    losses.push((keyword, format!("has a tighter `{keyword}`, now {new}")));
                }
            }
        }
        for keyword in ["pattern", "format", "multipleOf", "uniqueItems"] {
            if let [old, Some(new)] = both(keyword)
                && old != Some(new)
                && new != false
                && (took_text || !matches!(keyword, "pattern" | "format"))
            {
                losses.push((
                    keyword,
                    format!("must now fit `{keyword}: {}`", excerpt(&spelling(new))),
                ));
            }
        }
        // At the top, arguments that no parameter names never did anything.
        let is_closed =
            |side: usize| both("additionalProperties")[side].is_some_and(|extra| extra == false);
        if is_closed(1) && !is_closed(0) && !std::ptr::eq(written[1], self.roots[1]) {
            losses.push((
                "additionalProperties",
                "no longer accepts other properties".to_owned(),
            ));
        }
        losses
    }

    fn report(&mut self, pointer: String, message: String) {
        self.found
            .push(Finding::new(Place::Input(pointer), message, HELP).on_key());
    }
}
