//! Derives from an input schema how a runtime treats arguments: nulls, JSON in text, and defaults.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::model::Rule;
use crate::schema;

/// Unions of recursive schemas can combine without end. Values beyond this are only checked.
const MOST_RULES: usize = 20_000;

/// A schema that a value may have to fit, and whether it surely has to. Only then do its
/// defaults count.
type Source<'a> = (&'a Value, bool);

struct Table<'a> {
    root: &'a Value,
    rules: Vec<Rule>,
    known: HashMap<Vec<(*const Value, bool)>, usize>,
    /// Rules that have no inner ones and no default. Equal ones are shared.
    leaves: Vec<usize>,
    /// Rules whose inner rules are still to be made, with all the schemas that apply there.
    open: Vec<(usize, Vec<Source<'a>>)>,
}

pub fn of(root: &Value) -> Vec<Rule> {
    let mut table = Table {
        root,
        rules: Vec::new(),
        known: HashMap::new(),
        leaves: Vec::new(),
        open: Vec::new(),
    };
    table.add(vec![(root, true)]);
    while let Some((index, parts)) = table.open.pop().filter(|_| table.rules.len() < MOST_RULES) {
        table.fill(index, &parts);
    }
    table.rules
}

impl<'a> Table<'a> {
    fn add(&mut self, sources: Vec<Source<'a>>) -> usize {
        let key: Vec<_> = sources
            .iter()
            .map(|&(node, is_sure)| (std::ptr::from_ref(node), is_sure))
            .collect();
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        let parts: Vec<Source<'a>> = sources
            .iter()
            .flat_map(|&source| self.parts(source))
            .collect();
        let rule = self.own_rule(&sources, &parts);
        let has_inner = |(part, _): &Source<'_>| {
            ["properties", "items", "additionalProperties"]
                .iter()
                .any(|keyword| part[keyword].is_object())
        };
        let is_leaf = !parts.iter().any(has_inner);
        let is_shared = is_leaf && rule.default.is_none();
        let same = self
            .leaves
            .iter()
            .copied()
            .find(|&index| is_shared && self.rules[index] == rule);
        let index = same.unwrap_or(self.rules.len());
        if same.is_none() {
            self.rules.push(rule);
            self.leaves.extend(is_shared.then_some(index));
            self.open.extend((!is_leaf).then_some((index, parts)));
        }
        self.known.insert(key, index);
        index
    }

    fn parts(&self, (node, is_sure): Source<'a>) -> Vec<Source<'a>> {
        let root = self.root;
        let sure = [node, schema::unwrap(root, node)]
            .map(|node| schema::object_parts(node, root))
            .concat();
        let applies = |part| is_sure && sure.iter().any(|other| std::ptr::eq(*other, part));
        schema::reachable(root, node)
            .into_iter()
            .map(|part| (part, applies(part)))
            .collect()
    }

    fn own_rule(&self, sources: &[Source<'a>], parts: &[Source<'a>]) -> Rule {
        let accepted = sources
            .iter()
            .map(|&(node, is_sure)| (schema::accepted_types(self.root, node), is_sure));
        let is_open = accepted
            .clone()
            .any(|(types, is_sure)| types.is_none() && !is_sure);
        let types: Vec<&str> = accepted
            .filter_map(|(types, _)| types)
            .flatten()
            .filter(|_| !is_open)
            .collect();
        let allows = |name| types.contains(&name);
        let lists_no_null = |(node, _): &Source<'_>| {
            schema::allowed_values(schema::unwrap(self.root, node))
                .is_some_and(|values| !values.contains(&&Value::Null))
        };
        // A 64-bit ID may come as a string of digits, since many clients round it as a number.
        let is_id = allows("integer")
            && parts
                .iter()
                .any(|(part, _)| matches!(schema::text(part, "format"), Some("int64" | "uint64")));
        let defaults = sources
            .iter()
            .filter(|(_, is_sure)| *is_sure)
            .map(|(node, _)| &node["default"]);
        Rule {
            nullable: allows("null") || (types.is_empty() && !sources.iter().all(lists_no_null)),
            parses: is_id
                || (!allows("string")
                    && ["integer", "number", "array", "object"]
                        .into_iter()
                        .any(allows)),
            default: defaults
                .into_iter()
                .find(|default| !default.is_null())
                .map(Value::to_string),
            ..Rule::default()
        }
    }

    fn fill(&mut self, index: usize, parts: &[Source<'a>]) {
        let mut properties: IndexMap<&str, Vec<Source<'a>>> = IndexMap::new();
        for &(part, is_sure) in parts {
            for (name, node) in schema::properties(part) {
                properties.entry(name).or_default().push((node, is_sure));
            }
        }
        self.rules[index].properties = properties
            .into_iter()
            .map(|(name, sources)| (name.to_owned(), self.add(sources)))
            .collect();
        // A rule for all items or values would not fit those that have a schema of their own.
        let mut inner = |keyword: &str, unless: &str| {
            let sources = parts
                .iter()
                .map(|&(part, is_sure)| (&part[keyword], is_sure));
            let sources: Vec<Source<'a>> = sources.filter(|(node, _)| node.is_object()).collect();
            let is_mixed = parts.iter().any(|(part, _)| part.get(unless).is_some());
            (!sources.is_empty() && !is_mixed).then(|| self.add(sources))
        };
        let (items, values) = (
            inner("items", "prefixItems"),
            inner("additionalProperties", "patternProperties"),
        );
        (self.rules[index].items, self.rules[index].values) = (items, values);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn property<'a>(rules: &'a [Rule], owner: &Rule, name: &str) -> &'a Rule {
        &rules[owner
            .properties
            .iter()
            .find(|(key, _)| key == name)
            .unwrap()
            .1]
    }

    #[test]
    fn text_is_parsed_only_where_no_string_fits() {
        let rules = of(
            &json!({ "$defs": { "filter": { "type": "object" } }, "properties": {
            "filter": { "$ref": "#/$defs/filter" },
            "either": { "anyOf": [{ "type": "object" }, { "type": "string" }] },
            "id": { "type": ["integer", "string"], "format": "int64" },
            "anything": {},
        } }),
        );
        let parses = ["filter", "either", "id", "anything"]
            .map(|name| property(&rules, &rules[0], name).parses);
        assert_eq!(parses, [true, false, true, false]);
    }

    #[test]
    fn a_default_in_one_of_several_forms_is_not_filled_in() {
        let form = json!({ "type": "object", "properties": { "size": { "type": "integer", "default": 1 } } });
        let rules = of(&json!({ "properties": {
            "only": { "anyOf": [form, { "type": "null" }] },
            "several": { "anyOf": [form, { "type": "object" }] },
        } }));
        let default = |name| {
            property(&rules, property(&rules, &rules[0], name), "size")
                .default
                .as_deref()
        };
        assert_eq!([default("only"), default("several")], [Some("1"), None]);
    }

    #[test]
    fn a_free_form_object_does_not_get_its_parents_rule() {
        let inner =
            json!({ "size": { "type": "integer", "default": 1 }, "free": { "type": "object" } });
        let rules =
            of(&json!({ "properties": { "options": { "type": "object", "properties": inner } } }));
        assert_eq!(
            property(&rules, property(&rules, &rules[0], "options"), "free").properties,
            []
        );
    }

    #[test]
    fn a_recursive_schema_gives_a_loop_of_rules() {
        let rules = of(&json!({ "type": "object", "properties": { "child": { "$ref": "#" } } }));
        assert_eq!(rules.len(), 2);
        assert_eq!(rules[1].properties, [("child".to_owned(), 1)]);
    }
}
