use foldhash::HashMap;
use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::{Severity, closest};
use crate::lint::finding::{Finding, excerpt};
use crate::lint::schemas::{Subschema, field, list, text};
use crate::lint::subject::Subject;
use crate::spec::schema;

pub static RULE: Rule = Rule {
    name: "ref-unresolved",
    severity: Severity::Error,
    summary: "A `$ref` leads to no schema",
    why: "A client sees one tool's schema and nothing else, so a reference must lead to a schema \
          inside it. Clients that compile schemas fail on any other, and some then drop the whole \
          tool list. A reference to another file or to a URL is never fetched. A schema may refer to \
          itself only from inside a value, as under `properties` or `items`: through `anyOf` or \
          the like alone, a validator would never finish. At most 64 references and combinators \
          may follow one another.",
    bad: r##"
- name: create_invoice
  description: Creates a draft invoice for one customer. Returns the invoice's number.
  parameters:
    address: { $ref: "#/$defs/Address", description: Where the invoice is posted. }
"##,
    good: r##"
- name: create_invoice
  description: Creates a draft invoice for one customer. Returns the invoice's number.
  parameters:
    address: { $ref: "#/$defs/Address", description: Where the invoice is posted. }
  $defs:
    Address: { type: string, maxLength: 200 }
"##,
    check: Check::Tool(check),
};

/// The most `$ref`s and combinators that may apply to one value in a chain.
const LONGEST_CHAIN: usize = 64;

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let mut chains = Chains::default();
    for schema in &subject.schemas {
        let Some(reference) = text(schema.value, "$ref") else {
            continue;
        };
        check_target(schema, reference, found);
        let (culprit, fault) = match chains.length(schema.root, schema.value, schema.value, 0) {
            Ok(_) => continue,
            Err(Endless::Loop(culprit)) => (culprit, "leads back to itself".to_owned()),
            Err(Endless::TooLong) => (
                schema.value,
                format!("starts a chain of over {LONGEST_CHAIN} references and combinators"),
            ),
        };
        let mut schemas = subject.schemas.iter();
        let culprit = schemas.find(|other| std::ptr::eq(other.value, culprit));
        let culprit = culprit.unwrap_or(schema);
        let shown = excerpt(text(culprit.value, "$ref").unwrap_or_default());
        found.push(Finding::new(
            culprit.place("/$ref"),
            format!("`{shown}` {fault}"),
            "refer to a schema that has content of its own; recursion must pass through \
                `properties` or `items`",
        ));
    }
}

fn check_target(schema: &Subschema<'_>, reference: &str, found: &mut Vec<Finding>) {
    let shown = excerpt(reference);
    let (message, help) = match schema::resolve(schema.root, reference) {
        Some(Value::Bool(_) | Value::Object(_)) => return,
        Some(_) => (
            format!("`{shown}` is not a schema"),
            "refer to the map that holds it".to_owned(),
        ),
        None if !reference.starts_with('#') => (
            format!("`{shown}` is outside the tool's schema"),
            "copy that schema into the tool's `$defs`, and refer to it as \
                `#/$defs/Name`"
                .to_owned(),
        ),
        None => (
            format!("`{shown}` leads nowhere"),
            suggestion(schema.root, reference),
        ),
    };
    found.push(Finding::new(schema.place("/$ref"), message, help));
}

/// Follows what a validator applies to one value, without moving into that value.
#[derive(Default)]
struct Chains {
    /// The longest chain from each schema, or `None` while it is being followed.
    lengths: HashMap<*const Value, Option<usize>>,
}

enum Endless<'a> {
    /// With the schema whose `$ref` is the last of the loop.
    Loop(&'a Value),
    TooLong,
}

impl Chains {
    fn length<'a>(
        &mut self,
        root: &'a Value,
        node: &'a Value,
        referrer: &'a Value,
        depth: usize,
    ) -> Result<usize, Endless<'a>> {
        let key = std::ptr::from_ref(node);
        match self.lengths.get(&key).copied() {
            Some(None) => return Err(Endless::Loop(referrer)),
            known if depth + known.flatten().unwrap_or(0) > LONGEST_CHAIN => {
                return Err(Endless::TooLong);
            }
            Some(Some(length)) => return Ok(length),
            None => self.lengths.insert(key, None),
        };
        let target = text(node, "$ref").and_then(|reference| schema::resolve(root, reference));
        let steps = target.map(|target| (target, node)).into_iter();
        let mut steps = steps.chain(applied_in_place(node).map(|inner| (inner, referrer)));
        let longest = steps.try_fold(0, |longest: usize, (next, referrer)| {
            Ok(longest.max(self.length(root, next, referrer, depth + 1)? + 1))
        });
        // A faulty chain counts as none from here on, so that it is reported once.
        let length = longest.as_ref().map_or(0, |length| *length);
        self.lengths.insert(key, Some(length));
        longest
    }
}

fn applied_in_place(node: &Value) -> impl Iterator<Item = &Value> {
    let listed = ["allOf", "anyOf", "oneOf"].map(|keyword| list(node, keyword));
    let single = ["not", "if", "then", "else"].map(|keyword| field(node, keyword));
    let named = ["dependentSchemas", "dependencies"].map(|key| field(node, key)?.as_object());
    let named = named.into_iter().flatten().flat_map(|map| map.values());
    let listed = listed.into_iter().flatten();
    listed.chain(single.into_iter().flatten()).chain(named)
}

fn suggestion(root: &Value, reference: &str) -> String {
    const MOST_COMPARED: usize = 200;
    let wanted = reference.rsplit('/').next().unwrap_or_default();
    let near = ["$defs", "definitions"].into_iter().find_map(|keyword| {
        let names = field(root, keyword)?
            .as_object()?
            .keys()
            .take(MOST_COMPARED);
        let name = closest(wanted, names.map(String::as_str))?;
        Some(format!("did you mean `#/{keyword}/{name}`?"))
    });
    near.unwrap_or_else(|| {
        "define it in the tool's `$defs`, or write the schema in place".to_owned()
    })
}
