//! For an argument that is an ID, the tool that finds such IDs.

use std::collections::BTreeMap;

use super::lexicon::{LEXICON, has, is_common_verb};
use super::path::Segment;
use super::profile::{Field, Profile};
use super::words;
use crate::schema;

/// The last word of an argument whose value a user rarely knows.
const ID_WORDS: &str = "id gid sid uid uuid guid key sha";
const SEARCH_WORDS: &str = "search find lookup query";

/// For each tool, its arguments' finders by name. The last is for what the tool is about.
pub fn all<'a>(profiles: &'a [Profile]) -> Vec<Vec<(&'a str, &'a str)>> {
    let mut by_noun: BTreeMap<&str, Vec<&Profile>> = BTreeMap::new();
    for profile in profiles
        .iter()
        .filter(|tool| tool.kind.reads() && !tool.is_deprecated())
    {
        for noun in nouns(profile) {
            by_noun.entry(noun).or_default().push(profile);
        }
    }
    let finders = |profile: &'a Profile| {
        let pairs = required(profile).filter_map(|argument| {
            let noun = identified(profile, argument)?;
            let candidates = by_noun.get(noun.as_str())?.iter();
            let fits =
                candidates.filter_map(|other| Some((fit(profile, argument, &noun, other)?, other)));
            let (_, best) = fits.min_by_key(|(fit, _)| *fit)?;
            Some((argument, best.tool.name.as_str()))
        });
        pairs.collect()
    };
    profiles.iter().map(finders).collect()
}

fn required<'a>(profile: &Profile<'a>) -> impl Iterator<Item = &'a str> {
    let root = &*profile.tool.input_schema;
    let names = schema::properties(root).map(|(name, _)| name);
    names.filter(|name| schema::is_required(root, name))
}

/// What a tool is about.
fn nouns<'a>(profile: &'a Profile) -> Vec<&'a str> {
    let is_noun = |word: &&str| !is_common_verb(word) && !has(SEARCH_WORDS, word);
    let resource: Vec<&str> = profile.words(Field::Resource).filter(is_noun).collect();
    if resource.is_empty() {
        return profile.words(Field::Name).filter(is_noun).collect();
    }
    resource
}

fn is_id(argument: &str) -> bool {
    words::split(argument)
        .last()
        .is_some_and(|word| has(ID_WORDS, word))
}

/// `movie` for `movie_id`, and for the `id` in `/movies/{id}`.
fn identified(profile: &Profile, argument: &str) -> Option<String> {
    let mut words = words::split(argument);
    words.pop().filter(|_| is_id(argument))?;
    let from_path = || words::split(collection(profile, argument)?.last()?.fixed()?).pop();
    Some(LEXICON.base(&words.pop().or_else(from_path)?).into_owned())
}

/// The path that leads up to an argument.
fn collection<'a>(profile: &'a Profile, argument: &str) -> Option<&'a [Segment<'a>]> {
    let at = profile
        .path
        .iter()
        .position(|part| *part == Segment::Argument(argument))?;
    Some(&profile.path[..at])
}

/// How well `other` finds the argument's values. Less is better.
fn fit(profile: &Profile, argument: &str, noun: &str, other: &Profile) -> Option<(u8, usize)> {
    let needs_same =
        |name: &str| is_id(name) && identified(other, name).is_some_and(|own| own == noun);
    if required(other).any(needs_same) {
        return None;
    }
    let is_collection = collection(profile, argument).is_some_and(|path| {
        path.iter()
            .map(Segment::fixed)
            .eq(other.path.iter().map(Segment::fixed))
    });
    let name_has = |list: &str| {
        other
            .words(Field::Name)
            .chain(other.words(Field::Resource))
            .any(|word| has(list, word))
    };
    let is_about_it = nouns(other).len() == 1;
    // What has a path of its own may be listed only by its owner, as in `/sites/{site}/networks`.
    let is_owners_list = collection(profile, argument).is_some_and(|path| {
        matches!((path, &other.path[..]), ([own], [_, Segment::Argument(_), last]) if own == last)
    });
    // A tool that needs other IDs lists only what belongs to something else.
    let is_shared = |name: &str| required(profile).any(|own| own == name);
    let is_enough = is_collection || required(other).all(|name| !is_id(name) || is_shared(name));
    let rank = match () {
        () if is_enough && name_has(SEARCH_WORDS) && is_about_it => 0,
        () if is_collection => 1,
        () if is_enough && (name_has(SEARCH_WORDS) || name_has("list")) => 2,
        () if is_owners_list => 3,
        () => return None,
    };
    Some((rank, other.words(Field::Name).count()))
}
