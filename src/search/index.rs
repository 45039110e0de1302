//! The index as text: `KEY<tab>JSON` lines in the order of their keys' bytes, so that a runtime
//! finds a line by binary search and parses no other. A mood is what a request wants: `asks` to
//! read, or `acts` to change something. The `ranking` module explains the numbers.
//!
//! | Key | Value |
//! |---|---|
//! | `names` | every tool's name; its position there is its number |
//! | `groups` | `[name, [tool, ...]]` for each group |
//! | `card TOOL` | what a search shows of a tool |
//! | `word WORD`, `word WORD WORD` | `[term, weight, share]` for each term that it finds |
//! | `term TERM` | `[tool, strength, coverage]` for each tool that has it |
//! | `lead WORD`, `lead WORD WORD` | the mood of a request that opens with it; `null` skips it |
//! | `bias MOOD` | a number for each tool |

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde_json::json;

use super::groups::Group;
use super::lexicon::{ASKING, LEXICON};
use super::profile::{Field, Profile, READ};
use super::ranking::{self, Link};
use super::{card, finder, words};

pub fn write(profiles: &[Profile], groups: &[Group]) -> String {
    let (mut lines, mut words) =
        rayon::join(|| tool_lines(profiles, groups), || word_lines(profiles));
    lines.append(&mut words);
    let lines = lines
        .iter()
        .flat_map(|(key, value)| [key, "\t", value, "\n"]);
    lines.collect()
}

fn tool_lines(profiles: &[Profile], groups: &[Group]) -> BTreeMap<String, String> {
    let mut lines = BTreeMap::new();
    let names: Vec<&str> = profiles.iter().map(|profile| &*profile.tool.name).collect();
    lines.insert("names".into(), json!(names).to_string());
    let groups: Vec<_> = groups
        .iter()
        .map(|group| (&group.name, &group.tools))
        .collect();
    lines.insert("groups".into(), json!(groups).to_string());
    for (id, (profile, finders)) in profiles.iter().zip(finder::all(profiles)).enumerate() {
        lines.insert(format!("card {id}"), card::write(profile.tool, &finders));
    }
    let leads = leads(profiles);
    let moods = leads.values().flatten().map(String::as_str);
    for mood in moods.chain(["plain"]).collect::<BTreeSet<_>>() {
        let biases: Vec<i32> = profiles
            .iter()
            .map(|tool| ranking::bias(tool, mood))
            .collect();
        lines.insert(format!("bias {mood}"), json!(biases).to_string());
    }
    for (word, mood) in leads {
        lines.insert(format!("lead {word}"), json!(mood).to_string());
    }
    lines
}

fn word_lines(profiles: &[Profile]) -> BTreeMap<String, String> {
    let terms = ranking::terms(profiles);
    let links = ranking::links(&terms);
    let words = spell_out(&links).into_iter();
    let words = words.map(|(word, links)| (format!("word {word}"), triples(links)));
    let postings = terms
        .values()
        .map(|term| (format!("term {}", term.id), triples(&term.postings)));
    words.chain(postings).collect()
}

fn triples(triples: &[[u32; 3]]) -> String {
    serde_json::to_string(triples).unwrap_or_default()
}

fn leads(profiles: &[Profile]) -> BTreeMap<String, Option<String>> {
    // "log entries" asks for no change where logs are something to read.
    let readers = profiles.iter().filter(|profile| profile.kind == READ);
    let nouns: BTreeSet<&str> = readers
        .flat_map(|profile| profile.words(Field::Resource))
        .collect();
    let mut leads: BTreeMap<_, _> = LEXICON
        .stop_words()
        .map(|word| (word.into(), None))
        .collect();
    for (word, meanings) in LEXICON.acting_words() {
        let kinds = ["create", "update", "delete"]
            .into_iter()
            .filter(|kind| meanings.contains(*kind));
        if !nouns.contains(word.as_str()) {
            let mood: Vec<&str> = ["acts"].into_iter().chain(kinds).collect();
            leads.insert(word.clone(), Some(mood.join(" ")));
        }
    }
    leads.extend(
        ASKING
            .split(' ')
            .map(|word| (word.into(), Some("asks".into()))),
    );
    leads
}

/// Adds the forms that a runtime would not reach by dropping an ending, and an empty entry for
/// each English word that it would mistake for another: `listen` is no form of `list`.
fn spell_out(links: &BTreeMap<String, Vec<Link>>) -> HashMap<String, &[Link]> {
    let mut wanted: HashMap<String, &[Link]> = HashMap::default();
    wanted.extend(LEXICON.known_words().map(|word| (word.into(), &[][..])));
    for (phrase, links) in links {
        let spellings = match phrase.split_once(' ') {
            None => LEXICON.forms(phrase),
            Some((first, second)) => {
                let firsts = LEXICON.forms(first).into_iter();
                let pairs = firsts.flat_map(|first| {
                    let seconds = LEXICON.forms(second).into_iter();
                    seconds.map(move |second| format!("{first} {second}"))
                });
                pairs.collect()
            }
        };
        let is_own = |form: &String| {
            form.contains(' ') || LEXICON.base(form) == phrase || !LEXICON.knows(form)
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
            .map(|(word, links)| (word.clone(), &links[..])),
    );
    // In this order a word comes after its stems.
    let mut wanted = Vec::from_iter(wanted);
    wanted.sort_unstable_by_key(|(phrase, _)| phrase.len());
    let mut written: HashMap<String, &[Link]> = HashMap::default();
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
