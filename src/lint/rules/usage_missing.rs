use foldhash::HashMap;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, Prose, Stem};
use crate::lint::subject::Server;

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
const VARIANTS: &[&str] = &[
    "advanced", "simple", "basic", "full", "detailed", "details", "detail", "info", "quick",
    "fast", "deep", "raw", "v2", "v3", "2", "new", "legacy", "old", "extended", "lite", "smart",
    "enhanced", "async",
];

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let key = |name: &Prose<'_>| -> Vec<Stem> {
        name.words
            .iter()
            .filter(|word| !VARIANTS.contains(&name.word(word)))
            .map(|word| word.stem)
            .collect()
    };
    let keys: Vec<Vec<Stem>> = server.names.iter().map(key).collect();
    let is_base = |index: &usize| keys[*index].len() == server.names[*index].words.len();
    let bases: HashMap<&[Stem], usize> = (0..keys.len())
        .filter(is_base)
        .map(|index| (keys[index].as_slice(), index))
        .collect();
    for index in (0..keys.len()).filter(|index| !is_base(index) && !keys[*index].is_empty()) {
        let Some(&base) = bases.get(keys[index].as_slice()) else {
            continue;
        };
        let (tool, base) = (&server.spec.tools[index], &server.spec.tools[base]);
        let [own, other] =
            [tool, base].map(|tool| Prose::new(tool.description.as_deref().unwrap_or_default()));
        if own.is_english()
            && !own.has(Class::USE)
            && !own.text.contains(&base.name)
            && !other.text.contains(&tool.name)
        {
            let message = format!(
                "nothing says when to use `{}` and when `{}`",
                excerpt(&tool.name),
                excerpt(&base.name)
            );
            found.push(Finding::new(
                Place::Document(format!("{}/description", tool.pointer)),
                message,
                "add \"Use this when ...; otherwise use ...\"",
            ));
        }
    }
}
