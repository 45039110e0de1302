use foldhash::HashMap;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Prose, Stem, Word, mentions, stem};
use crate::lint::subject::Server;

pub static RULE: Rule = Rule {
    name: "confusable-tools",
    severity: Severity::Note,
    summary: "Two tools differ only by synonyms, and neither mentions the other",
    why: "Between `get_invoice` and `fetch_invoice` a model picks at random. The rule compares \
          names, and the opening sentences of descriptions. Opposites, and a singular beside a \
          plural, are not confusable.",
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

const PADDING: &str = "a an the specific specified given existing this tool detailed";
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
    let synonyms = SYNONYMS
        .iter()
        .flat_map(|group| group.iter().map(|word| (stem(word), group[0])));
    let synonyms: HashMap<Stem, &str> = synonyms.collect();
    let meaning = |prose: &Prose<'_>| -> Vec<String> {
        let is_padding = |word: &&Word| {
            PADDING
                .split(' ')
                .any(|padding| padding == prose.word(word))
        };
        let words = prose.words.iter().filter(|word| !is_padding(word));
        words
            .map(|word| {
                synonyms
                    .get(&word.stem)
                    .copied()
                    .unwrap_or(prose.word(word))
                    .to_owned()
            })
            .collect()
    };
    let tools = &server.spec.tools;
    let text = |index: usize| tools[index].description.as_deref().unwrap_or_default();
    let mut first_with_meaning: HashMap<(&str, Vec<String>), usize> = HashMap::default();
    for (index, name) in server.names.iter().enumerate() {
        let mut name = meaning(name);
        // `user_get` is `get_user`, but `a_to_b` is not `b_to_a`.
        if name.len() == 2 {
            name.sort_unstable();
        }
        let opening = text(index)
            .trim()
            .split(['\n', '.'])
            .next()
            .unwrap_or_default();
        let keys = [
            ("name", name),
            ("description", meaning(&Prose::new(opening))),
        ];
        let keys = keys
            .into_iter()
            .filter(|(key, words)| words.len() > if *key == "name" { 0 } else { 2 });
        let firsts: Vec<_> = keys
            .map(|key| (key.0, *first_with_meaning.entry(key).or_insert(index)))
            .collect();
        let names =
            |own: usize, other: usize| mentions(text(own)).any(|it| it.name == tools[other].name);
        let is_confusable = |&(key, first): &(&str, usize)| {
            tools[first].name != tools[index].name
                && (key == "name" || server.twin_of(&tools[index]).is_none())
                && !names(index, first)
                && !names(first, index)
        };
        let Some((key, first)) = firsts.into_iter().find(is_confusable) else {
            continue;
        };
        for (tool, other) in [
            (&tools[index], &tools[first]),
            (&tools[first], &tools[index]),
        ] {
            let (own, other) = (excerpt(&tool.name), excerpt(&other.name));
            found.push(Finding::new(
                Place::Document(format!("{}/{key}", tool.pointer)),
                format!("by its {key}, `{own}` is easily taken for `{other}`"),
                "say first what sets each apart, or say in one when to use the other",
            ));
        }
    }
}
