//! The index as text: `KEY<tab>JSON` lines in the order of their keys' bytes, so that a runtime
//! finds a line by binary search and parses no other. The `ranking` module explains the numbers.
//!
//! | Key | Value |
//! |---|---|
//! | `names` | every tool's name; its position there is its number |
//! | `groups` | `[name, [tool, ...]]` for each group |
//! | `card TOOL` | what a search shows of a tool |
//! | `word WORD`, `word WORD WORD` | `term, share` for each term that it finds, in one list |
//! | `term TERM` | `tool, points, coverage` for each tool that has it, likewise |
//! | `biases` | `kind, bias` for each tool, likewise |
//! | `any` | what any request says for each kind of tool, in tenths |
//! | `hint WORD` | the same for a request that has the word |
//! | `lead WORD`, `lead WORD WORD` | the same for its verb, and that with a later word; `null` is a filler |

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::json;

use super::groups::Group;
use super::lexicon::{LEXICON, Word};
use super::profile::Profile;
use super::ranking::{self, Link};
use super::{card, finder, words};

/// The `any`, `hint` and `lead` lines, which scripts/search-words.py learns from examples.
const INTENTS: &str = include_str!("words/intents.txt");

pub fn write(profiles: &[Profile], groups: &[Group]) -> String {
    let (tools, words) = rayon::join(|| tool_lines(profiles, groups), || word_lines(profiles));
    let lines = tools.iter().chain(&words).map(String::as_str);
    let mut lines: Vec<&str> = lines.chain(INTENTS.lines()).collect();
    // A tab comes before any character of a key, so whole lines sort as their keys do.
    lines.par_sort_unstable();
    lines.join("\n") + "\n"
}

fn tool_lines(profiles: &[Profile], groups: &[Group]) -> Vec<String> {
    let names: Vec<&str> = profiles.iter().map(|profile| &*profile.tool.name).collect();
    let groups: Vec<_> = groups
        .iter()
        .map(|group| (&group.name, &group.tools))
        .collect();
    let biases: Vec<_> = profiles
        .iter()
        .map(|profile| [profile.kind as i32, ranking::bias(profile)])
        .collect();
    let mut lines = vec![
        format!("names\t{}", json!(names)),
        format!("groups\t{}", json!(groups)),
        format!("biases\t{}", json!(biases.as_flattened())),
    ];
    let cards = profiles.par_iter().zip(finder::all(profiles)).enumerate();
    lines.par_extend(cards.map(|(id, (profile, finders))| {
        format!("card {id}\t{}", card::write(profile.tool, &finders))
    }));
    lines
}

fn word_lines(profiles: &[Profile]) -> Vec<String> {
    let terms = ranking::terms(profiles);
    let links = ranking::links(&terms, profiles);
    let words = spell_out(&links).into_iter();
    let words = words.map(|(word, links)| format!("word {word}\t{}", flat(links)));
    let postings = terms.iter().enumerate();
    let postings = postings.map(|(id, term)| format!("term {id}\t{}", flat(&term.postings)));
    words.chain(postings).collect()
}

fn flat<const N: usize>(rows: &[[u32; N]]) -> String {
    serde_json::to_string(rows.as_flattened()).unwrap_or_default()
}

/// Adds the forms that a runtime would not reach by dropping an ending, and an empty entry for
/// each English word that it would mistake for another: `listen` is no form of `list`.
fn spell_out(links: &HashMap<Word, Vec<Link>>) -> HashMap<Cow<'_, str>, &[Link]> {
    let mut wanted: HashMap<Cow<str>, &[Link]> = HashMap::default();
    wanted.extend(LEXICON.known_words().map(|word| (word.into(), &[][..])));
    // Where two words have a form in common, the same one must always get it.
    let mut sorted = Vec::from_iter(links);
    sorted.sort_unstable_by_key(|(phrase, _)| *phrase);
    for (phrase, links) in sorted {
        let spellings = match phrase.split_once(' ') {
            None => LEXICON.forms(phrase),
            Some((first, second)) => {
                let firsts = LEXICON.forms(first).into_iter();
                let pairs = firsts.flat_map(|first| {
                    let seconds = LEXICON.forms(second).into_iter();
                    seconds.map(move |second| format!("{first} {second}").into())
                });
                pairs.collect()
            }
        };
        let is_own = |form: &Cow<str>| {
            form.contains(' ') || LEXICON.base(form) == *phrase || !LEXICON.knows(form)
        };
        wanted.extend(
            spellings
                .into_iter()
                .filter(is_own)
                .map(|form| (form, &links[..])),
        );
    }
    wanted.extend(
        links
            .iter()
            .filter(|(word, _)| !LEXICON.knows(word))
            .map(|(word, links)| (Cow::from(&**word), &links[..])),
    );
    // In this order a word comes after its stems.
    let mut wanted = Vec::from_iter(wanted);
    wanted.sort_unstable_by_key(|(phrase, _)| phrase.len());
    let mut written: HashMap<Cow<str>, &[Link]> = HashMap::default();
    for (phrase, links) in wanted {
        let last = phrase.find(' ').map_or(0, |space| space + 1);
        let found = words::stems(&phrase[last..])
            .find_map(|stem| written.get(&phrase[..last + stem.len()]));
        if found.copied().unwrap_or_default() != links {
            written.insert(phrase, links);
        }
    }
    written
}
