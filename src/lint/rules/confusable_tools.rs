use foldhash::HashMap;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::mentions;
use crate::lint::subject::Server;

pub static RULE: Rule = Rule {
    name: "confusable-tools",
    severity: Severity::Note,
    summary: "Two names differ only by synonyms, and neither tool mentions the other",
    why: "Between `get_invoice` and `fetch_invoice` a model picks at random. Opposites, and a \
          singular beside a plural, are not confusable.",
    bad: "
- name: get_invoice
  description: Reads one invoice by its number.
- name: fetch_invoice
  description: Downloads one invoice as a PDF.
",
    good: "
- name: get_invoice
  description: Reads one invoice by its number.
- name: print_invoice
  description: Downloads one invoice as a PDF.
",
    check: Check::Server(check),
};

const SYNONYMS: &[&[&str]] = &[
    &[
        "get", "fetch", "retrieve", "read", "load", "show", "view", "obtain",
    ],
    &["search", "find", "query", "lookup"],
    &["list", "enumerate"],
    &["create", "add", "make", "new", "insert"],
    &["delete", "remove", "destroy", "erase", "drop"],
    &["update", "edit", "modify", "change", "patch"],
    &["run", "execute", "exec", "invoke"],
    &["info", "information", "details", "detail"],
    &["directory", "folder", "dir"],
    &["repository", "repo"],
];

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let first_synonyms: HashMap<&str, &str> = SYNONYMS
        .iter()
        .flat_map(|group| group.iter().map(|word| (*word, group[0])))
        .collect();
    let mut first_with_meaning: HashMap<Vec<&str>, usize> = HashMap::default();
    for (index, name) in server.names.iter().enumerate() {
        let mut meaning: Vec<&str> = name
            .words
            .iter()
            .map(|word| name.word(word))
            .map(|word| *first_synonyms.get(word).unwrap_or(&word))
            .collect();
        // `user_get` is `get_user`, but `a_to_b` is not `b_to_a`.
        if meaning.len() == 2 {
            meaning.sort_unstable();
        }
        let first = *first_with_meaning.entry(meaning).or_insert(index);
        let pair = [&server.spec.tools[index], &server.spec.tools[first]];
        let names_other = |own: usize| {
            mentions(pair[own].description.as_deref().unwrap_or_default())
                .any(|mention| mention.name == pair[1 - own].name)
        };
        if pair[0].name == pair[1].name || name.words.is_empty() || names_other(0) || names_other(1)
        {
            continue;
        }
        for [tool, other] in [pair, [pair[1], pair[0]]] {
            let message = format!(
                "`{}` is easily taken for `{}`",
                excerpt(&tool.name),
                excerpt(&other.name)
            );
            let finding = Finding::new(
                Place::Document(format!("{}/name", tool.pointer)),
                message,
                "name each for what sets it apart, or say in one when to use the other",
            );
            found.push(finding);
        }
    }
}
