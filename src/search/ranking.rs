//! The numbers that a runtime adds up. A tool's score has three parts:
//!
//! - for each word of the request, the best `weight * strength` among the terms that it finds
//!   (BM25F, with related words counting for a share);
//! - for each term that was found, `share * coverage`, which favours a tool whose own name and
//!   summary the request covers;
//! - a bias, from whether the request wants to read or to change something.

use std::collections::BTreeMap;

use super::lexicon::{self, LEXICON};
use super::profile::{Field, Profile, READ};
use super::words;

/// A point of score is `POINT * PERCENT` in whole numbers.
const POINT: f64 = 20.0;
const PERCENT: f64 = 100.0;

/// BM25's `k1` and `b`.
const SATURATION: f64 = 0.6;
const LENGTH_EFFECT: f64 = 0.4;
/// The points for covering a whole field.
const COVERAGE: [(Field, f64); 2] = [(Field::Name, 1.7), (Field::Summary, 0.9)];
/// A match that is worth fewer points, such as a parameter that every tool has, is left out.
const LEAST_POINTS: f64 = 0.15;

pub struct Term {
    /// Its position among all terms.
    pub id: usize,
    /// The share of the tools that have it.
    frequency: f64,
    /// Each tool's position, the term's strength there, and its coverage.
    pub postings: Vec<[u32; 3]>,
}

/// A term's position, and a word's weight and share for it.
pub type Link = [u32; 3];

fn field_weight(field: Field) -> f64 {
    match field {
        Field::Keywords => 2.0,
        Field::Name | Field::Summary => 1.0,
        Field::Resource => 0.8,
        Field::Verb => 0.7,
        Field::Place => 0.5,
        Field::Details => 0.4,
        Field::ArgumentNames => 0.3,
        Field::ArgumentTexts => 0.25,
        Field::Siblings => 0.15,
    }
}

fn rarity(frequency: f64) -> f64 {
    (-frequency.min(0.999).ln()).powf(0.7)
}

fn whole(number: f64) -> u32 {
    number.round() as u32
}

pub fn terms<'a>(profiles: &'a [Profile]) -> BTreeMap<&'a str, Term> {
    let count = profiles.len() as f64;
    let mut usual_lengths = Vec::new();
    for profile in profiles {
        usual_lengths.resize(profile.fields.len(), 0.0);
        for (usual, (_, terms)) in usual_lengths.iter_mut().zip(&profile.fields) {
            *usual += f64::from(terms.values().sum::<u32>()) / count;
        }
    }
    let mut found: BTreeMap<&str, (f64, Vec<[u32; 3]>)> = BTreeMap::new();
    for (tool, profile) in (0..).zip(profiles) {
        for (term, (amount, coverage)) in amounts(profile, &usual_lengths) {
            let (tools, postings) = found.entry(term).or_default();
            // A passing mention does not make a term common.
            *tools += amount.clamp(0.1, 1.0);
            let strength = amount / (amount + SATURATION);
            postings.push([tool, whole(strength * PERCENT), whole(coverage * POINT)]);
        }
    }
    let term = |id, (tools, mut postings): (f64, Vec<[u32; 3]>)| {
        let frequency = (tools + 0.5) / (count + 1.0);
        let least = whole(LEAST_POINTS * PERCENT / rarity(frequency));
        postings.retain(|&[_, strength, coverage]| coverage > 0 || strength >= least.min(40));
        Term {
            id,
            frequency,
            postings,
        }
    };
    let numbered = found.into_iter().enumerate();
    numbered
        .map(|(id, (text, found))| (text, term(id, found)))
        .collect()
}

/// How much of each term a tool has, and the points for covering that term.
fn amounts<'a>(profile: &'a Profile, usual_lengths: &[f64]) -> BTreeMap<&'a str, (f64, f64)> {
    let mut amounts: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for ((field, terms), usual) in profile.fields.iter().zip(usual_lengths) {
        let length = match field {
            // Few tools have keywords, and more of them must not weaken each.
            Field::Keywords => 1.0,
            _ => f64::max(0.5, f64::from(terms.values().sum::<u32>()) / usual.max(1.0)),
        };
        let weight = field_weight(*field) / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
        for (term, count) in terms {
            // A phrase only adds to what its words score. In Chinese, the pair is the word.
            let kind = match (term.contains(' '), term.starts_with(words::stands_alone)) {
                (false, false) | (true, true) => 1.0,
                _ => 0.25,
            };
            amounts.entry(term).or_default().0 +=
                weight * kind * if *count > 1 { 1.3 } else { 1.0 };
        }
    }
    for (field, points) in COVERAGE {
        let count = profile.words(field).count() as f64;
        for word in profile.words(field) {
            amounts.entry(word).or_default().1 += points / count;
        }
    }
    amounts
}

/// What each base form or phrase of a request finds.
pub fn links(terms: &BTreeMap<&str, Term>) -> BTreeMap<String, Vec<Link>> {
    let mut relations = LEXICON.relations(|term| terms.contains_key(term));
    relations.extend(terms.keys().flat_map(|term| spellings(term)));
    let mut shares: BTreeMap<String, BTreeMap<&str, f64>> = BTreeMap::new();
    for (word, term, share) in relations {
        if let Some((term, _)) = terms.get_key_value(term.as_str()) {
            let best = shares.entry(word).or_default().entry(term).or_default();
            *best = best.max(share);
        }
    }
    // A word that the lexicon lacks also finds what its stems find: `faktura` finds `faktury`.
    let unknown = shares.keys().filter(|word| is_foreign(word)).cloned();
    for word in unknown.collect::<Vec<_>>() {
        let stems = words::stems(&word).filter(|stem| is_foreign(stem));
        let inherited = stems.filter_map(|stem| shares.get(stem)).flatten();
        for (term, share) in inherited.map(|(t, s)| (*t, *s)).collect::<Vec<_>>() {
            let own = shares.entry(word.clone()).or_default();
            own.entry(term).or_insert(share.min(STEM));
        }
    }
    let each = shares.into_iter();
    each.map(|(word, shares)| (word, weigh(&shares, terms)))
        .collect()
}

/// The share of a word that has lost its ending.
const STEM: f64 = 0.7;

fn is_foreign(word: &str) -> bool {
    !word.contains(' ') && !LEXICON.knows(word)
}

/// A term, and the other ways in which a request may spell it.
fn spellings(term: &str) -> Vec<lexicon::Relation> {
    let mut found = vec![(term.to_owned(), 1.0)];
    if term.is_ascii() && term.contains(' ') {
        found.push((term.replace(' ', ""), 1.0));
    }
    if is_foreign(term) && !term.starts_with(words::stands_alone) {
        let unaccented = deunicode::deunicode(term).to_lowercase();
        let is_word = words::split(&unaccented) == [unaccented.as_str()];
        for spelling in [term].into_iter().chain(is_word.then_some(&*unaccented)) {
            // The last letters of a long word are an ending. Those of a short one are its meaning.
            let stems = words::stems(spelling).take(4).zip([1.0, STEM, STEM, STEM]);
            let stems = stems.filter(|(stem, share)| {
                !LEXICON.knows(stem)
                    || !term.is_ascii()
                    || *share > STEM
                    || stem.len() + 1 == term.len()
            });
            found.extend(stems.map(|(stem, share)| (stem.to_owned(), share)));
        }
    }
    let relation = |(word, share)| (word, term.to_owned(), share);
    found.into_iter().map(relation).collect()
}

fn weigh(shares: &BTreeMap<&str, f64>, terms: &BTreeMap<&str, Term>) -> Vec<Link> {
    let best = shares.values().copied().fold(0.0, f64::max);
    let frequencies = shares
        .iter()
        .map(|(term, share)| terms[term].frequency * (share / best).powi(2));
    let own_rarity = rarity(frequencies.sum());
    let link = |(text, share): (&&str, &f64)| {
        let term = &terms[text];
        // A rare synonym of a common word must not outscore the word.
        let rarity = rarity(term.frequency).midpoint(own_rarity.min(rarity(term.frequency)));
        let kind = if lexicon::is_common_verb(text) {
            0.6
        } else {
            1.0
        };
        let weight = whole(share * rarity * kind * POINT).max(1);
        [term.id as u32, weight, whole(share * PERCENT)]
    };
    shares.iter().map(link).collect()
}

/// What is added to the score of each tool that a request finds. `mood` is `plain`, `asks`, or
/// `acts` followed by the kinds of change that the request may mean.
pub fn bias(profile: &Profile, mood: &str) -> i32 {
    let fit = match profile.kind {
        READ if mood == "asks" => 1.0,
        READ => 0.0,
        kind if lexicon::has(mood, kind) => 2.0,
        _ if lexicon::has(mood, "acts") => 1.5,
        _ => 0.0,
    };
    // An API's main things have the shortest paths.
    let depth = 0.15 * profile.fixed_segments().count() as f64;
    let age = if profile.is_deprecated() { 1.0 } else { 0.0 };
    ((fit - depth - age) * POINT * PERCENT).round() as i32
}
