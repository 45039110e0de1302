use foldhash::HashMap;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Prose, is_listed};
use crate::lint::subject::Server;
use crate::spec::Tool;

pub static RULE: Rule = Rule {
    name: "usage-missing",
    severity: Severity::Note,
    summary: "A tool has a close sibling and no word on when to use which",
    why: "Where one tool's name is another's with a word added, as with `search_invoices` and \
          `search_invoices_advanced`, the model needs to be told which to pick.",
    bad: "
- name: search_invoices
  description: Finds invoices by customer name.
- name: search_invoices_advanced
  description: Finds invoices by date and total.
",
    good: "
- name: search_invoices
  description: Finds invoices by customer name.
- name: search_invoices_advanced
  description: Finds invoices by date and total. For a name, use search_invoices.
",
    check: Check::Server(check),
};

/// Words that make a variant of a tool, and not a tool for something else.
const VARIANTS: &str = "advanced simple basic full detailed quick fast deep raw v2 v3 2 legacy old \
    extended lite light smart intelligent enhanced async custom comprehensive direct auto";

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let mut first_with_key: HashMap<Vec<&str>, usize> = HashMap::default();
    for (index, (tool, name)) in server.spec.tools.iter().zip(&server.names).enumerate() {
        let words = name.words.iter().take_while(|word| name.word(word) != "by");
        let words = words.filter(|word| !is_listed(name.word(word), VARIANTS));
        let key: Vec<&str> = words.map(|word| name.word(word)).collect();
        let length = key.len();
        let first = *first_with_key.entry(key).or_insert(index);
        let other = &server.spec.tools[first];
        // `get_by_id` and `get_by_name` tell themselves apart.
        let names = [name, &server.names[first]];
        let has_variant = names.iter().any(|it| it.words.len() > length)
            && !names.iter().all(|it| it.has_any("by"));
        let guides = |own: &Tool, other: &Tool| {
            let text = own.description.as_deref().unwrap_or_default();
            Prose::new(text).has_any("when instead prefer")
                || other.name.contains(['_', '-']) && text.contains(&other.name)
        };
        if tool.name != other.name
            && length > 0
            && has_variant
            && !guides(tool, other)
            && !guides(other, tool)
        {
            let (own, other) = (excerpt(&tool.name), excerpt(&other.name));
            found.push(Finding::new(
                Place::Document(format!("{}/name", tool.pointer)),
                format!("nothing says when to use `{own}` and when `{other}`"),
                "add \"Use this when ...; otherwise use ...\"",
            ));
        }
    }
}
