use std::sync::LazyLock;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, Mention, Prose, Stem, Word, is_listed, mentions, stem};
use crate::lint::subject::Server;
use crate::schema;
use crate::spec::Tool;

pub static RULE: Rule = Rule {
    name: "confusable-tools",
    severity: Severity::Note,
    summary: "Two tools seem to do the same, and neither mentions the other",
    why: "Between `get_invoice` and `fetch_invoice` a model picks at random. The rule compares \
          names, the opening sentences of descriptions, and parameters, and takes synonyms for one \
          word. Opposites, a singular beside a plural, and a name with a word that the other tool \
          never uses, are not confusable. A name that only adds `_v2`, `_list` after a plural, a \
          word such as `large`, `_for_mentions`, or `_by_sender` to a tool that has a `sender`, \
          is. In a long list, a tool is compared with the 60 before it.",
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

const MOST_COMPARED: usize = 60;
const SYNONYMS: [&str; 12] = [
    "get fetch retrieve read load show view obtain return check",
    "search find query lookup",
    "list enumerate",
    "create add make insert",
    "delete remove destroy erase drop",
    "update edit modify change patch",
    "run execute exec invoke evaluate eval",
    "send post",
    "directory folder dir",
    "repository repo",
    "stats statistics",
    "info information details",
];
static MEANINGS: LazyLock<HashMap<Stem, Stem>> = LazyLock::new(|| {
    let stems = |group: &'static str| group.split(' ').map(move |word| (stem(word), stem(group)));
    SYNONYMS.into_iter().flat_map(stems).collect()
});
/// What `by`, `for` and `list` stand for.
static JOINS: LazyLock<[Stem; 3]> =
    LazyLock::new(|| [stem("by"), stem("for"), MEANINGS[&stem("list")]]);
static EDITIONS: LazyLock<[Stem; 7]> = LazyLock::new(|| {
    [
        "v2", "v3", "advanced", "enhanced", "simple", "basic", "smart",
    ]
    .map(stem)
});

/// What a tool is compared by. Its words have synonyms replaced and empty words left out.
struct Outline<'a> {
    tool: &'a Tool,
    verb: Option<Stem>,
    changes: bool,
    /// The name's words, in their order.
    name: Vec<Stem>,
    /// Those that say what the tool works on.
    nouns: Vec<Stem>,
    plurals: usize,
    sentence: &'a str,
    opening: Vec<Stem>,
    /// The start of the description, which may go past its opening sentence.
    text: Vec<Stem>,
    params: Vec<Stem>,
    required: &'a [Value],
}

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let tools = server.spec.tools.par_iter().zip(&server.names);
    let outlines: Vec<Outline<'_>> = tools.map(|(tool, name)| Outline::new(tool, name)).collect();
    let pairs = outlines.par_iter().enumerate().filter_map(|(index, own)| {
        let earlier = &outlines[index.saturating_sub(MOST_COMPARED)..index];
        earlier.iter().find_map(|other| {
            let likeness = own.likeness(other)?;
            let is_told = own.names(other) || other.names(own) || own.tool.name == other.tool.name;
            let is_reported = likeness != "names" && server.twin_of(own.tool).is_some();
            (!is_told && !is_reported).then_some((own.tool, other.tool, likeness))
        })
    });
    for (tool, other, likeness) in pairs.collect::<Vec<_>>() {
        let (own, other) = (excerpt(&tool.name), excerpt(&other.name));
        found.push(Finding::new(
            Place::Document(format!("{}/name", tool.pointer)),
            format!("`{own}` and `{other}` are alike in their {likeness}, and neither says when to use which"),
            "say first what sets each apart, or say in one when to use the other",
        ));
    }
}

impl<'a> Outline<'a> {
    fn new(tool: &'a Tool, name: &Prose<'_>) -> Self {
        let text = tool.description.as_deref().unwrap_or_default().trim();
        let text = Prose::new(&text[..text.floor_char_boundary(400)]);
        let line = text.text.split(['\n', '。']).next().unwrap_or_default();
        let end = line.find(". ").unwrap_or(line.len());
        let meanings = |end: usize| {
            let words = text.words.iter().take_while(|word| word.start < end);
            let words = words.filter(|it| !it.class.is(Class::EMPTY) || it.class.is(Class::ACTION));
            let mut words: Vec<Stem> = words.map(meaning).collect();
            words.sort_unstable();
            words.dedup();
            words
        };
        let verb = name.first_verb().or(text.first_verb());
        let nouns = name.words.iter().filter(|word| {
            !word.class.is(Class::FUNCTION | Class::HOLLOW)
                && name.word(word) != "status"
                && verb.is_none_or(|it| it.stem != word.stem)
        });
        let params = schema::properties(&tool.input_schema).take(40);
        Self {
            tool,
            verb: verb.map(meaning),
            changes: verb.is_some_and(|verb| verb.class.is(Class::WRITES)),
            name: name.words.iter().map(meaning).collect(),
            plurals: nouns
                .clone()
                .filter(|it| name.word(it).ends_with('s') || is_listed(name.word(it), "batch bulk"))
                .count(),
            nouns: nouns.map(meaning).collect(),
            sentence: line[..end].trim_end_matches('.'),
            opening: meanings(end),
            text: meanings(usize::MAX),
            required: schema::list(&tool.input_schema, "required"),
            params: params.map(|(name, _)| stem(name)).collect(),
        }
    }

    /// What the two tools have in common, if it is enough to mistake one for the other.
    fn likeness(&self, other: &Self) -> Option<&'static str> {
        let is_same_call = self.params == other.params;
        if is_same_call && self.opening.len() > 2 && self.sentence == other.sentence {
            return Some("opening sentences");
        }
        if self.extends(other) || other.extends(self) {
            return Some("names and scope");
        }
        if self.verb != other.verb || self.plurals != other.plurals {
            let is_mutual = || self.covers(&self.text, other) && other.covers(&other.text, self);
            let both_read = !self.changes && !other.changes && self.plurals == other.plurals;
            return (is_same_call && self.params.len() > 2 && both_read && is_mutual())
                .then_some("purpose and parameters");
        }
        // `user_get` is `get_user`, but `a_to_b` is not `b_to_a`.
        let is_reversed = self.name.len() == 2 && self.name.iter().eq(other.name.iter().rev());
        if self.name == other.name || is_reversed {
            return Some("names");
        }
        if self.narrows(other) || other.narrows(self) {
            return Some("names and parameters");
        }
        if self.restates(other) {
            return Some("opening sentences");
        }
        // A word of one name that the other tool never uses is what tells the two apart.
        let is_mutual = self.covers(&self.opening, other) && other.covers(&other.opening, self);
        if !is_mutual || !is_same_call || self.opening.is_empty() {
            return None;
        }
        let fewer = self.opening.len().min(other.opening.len());
        if self.nouns.last() == other.nouns.last()
            && shared(&self.opening, &other.opening) * 2 >= fewer
        {
            return Some("purpose");
        }
        (self.params.len() > 2 && shared(&self.nouns, &other.nouns) == 0)
            .then_some("purpose and parameters")
    }

    /// True when this name is the other's with an ending that does not set the two apart: `_v2`,
    /// `_list` after a plural, or `_by_sender` where the other has a `sender` parameter.
    fn extends(&self, other: &Self) -> bool {
        if self.name.len() <= other.name.len() || other.nouns.is_empty() {
            return false;
        }
        let [by, purpose, list] = *JOINS;
        match self.name.strip_prefix(&other.name[..]) {
            Some([first, key @ ..]) if *first == by && !key.is_empty() => {
                let is_key = |name: &str| {
                    let name = Prose::new(name);
                    name.words.iter().map(meaning).eq(key.iter().copied())
                };
                let mut params = schema::properties(&other.tool.input_schema).take(40);
                params.any(|(name, _)| is_key(name))
            }
            Some([first, _]) if *first == purpose => self.required == other.required,
            Some([last]) => {
                *last == list && other.tool.name.ends_with('s') || EDITIONS.contains(last)
            }
            _ => false,
        }
    }

    /// True for `write_large_file` beside `write_file`, when both need the same two arguments.
    fn narrows(&self, other: &Self) -> bool {
        self.name.len() == other.name.len() + 1
            && self.name.last() == other.name.last()
            && self.required.len() > 1
            && self.required == other.required
            && shared(&other.name, &self.name) == other.name.len()
    }

    /// True for two tools that read, open with nearly the same words, and take the same call.
    fn restates(&self, other: &Self) -> bool {
        let (fewer, more) = match self.params.len() <= other.params.len() {
            true => (self, other),
            false => (other, self),
        };
        let is_alike = || {
            let common = shared(&self.opening, &other.opening);
            common >= 5 && common * 4 >= self.opening.len().max(other.opening.len()) * 3
        };
        !self.changes
            && self.nouns.last() == other.nouns.last()
            && !fewer.params.is_empty()
            && (self.covers(&self.opening, other) || other.covers(&other.opening, self))
            && self.nouns.len() == other.nouns.len()
            && shared(&fewer.params, &more.params) == fewer.params.len()
            && is_alike()
    }

    /// True when this tool's name and its `words` have every noun of the other's name.
    fn covers(&self, words: &[Stem], other: &Self) -> bool {
        let has = |noun: &Stem| self.name.contains(noun) || words.binary_search(noun).is_ok();
        other.nouns.iter().all(has)
    }

    fn names(&self, other: &Self) -> bool {
        let text = self.tool.description.as_deref().unwrap_or_default();
        let is_code =
            |it: &Mention<'_>| it.is_identifier() || it.is_quoted() || it.name.contains('-');
        mentions(text).any(|it| it.name == other.tool.name && is_code(&it))
    }
}

fn meaning(word: &Word) -> Stem {
    *MEANINGS.get(&word.stem).unwrap_or(&word.stem)
}

fn shared<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().filter(|it| b.contains(it)).count()
}
