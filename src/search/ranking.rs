//! The numbers that a runtime adds up. A tool's score has four parts:
//!
//! - for each word of the request, the best `share² * points` among the terms that it finds
//!   (BM25F, with related words counting for a share);
//! - for each term that was found, `share * coverage`, which favours a tool whose own name and
//!   summary the request covers;
//! - what the request's opening words say for the tool's kind (words/intents.txt);
//! - the tool's bias, which favours an API's plain operations.
//!
//! The weights were fitted together, by gradient descent on the right tool's share in a softmax over
//! the scores, for 1,200 model-labelled requests to 36 APIs. So a point is about a factor of e in a
//! tool's odds. They were then rounded, and moved a little towards what suits LiveMCPBench's long
//! requests. Those for keywords, stems and deprecated tools were chosen, as the requests say too
//! little about them.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::kind::Kind;
use super::lexicon::{LEXICON, Word, is_common_verb};
use super::profile::{Field, Profile};
use super::words;

/// A point of score is `POINT * PERCENT` in whole numbers.
const POINT: f64 = 20.0;
const PERCENT: f64 = 100.0;

/// BM25's `k1` and `b`.
const SATURATION: f64 = 0.55;
const LENGTH_EFFECT: f64 = 0.5;
/// How much more a field has of a term that it repeats.
const REPEATED: f64 = 2.2;
/// The points for covering a whole field, and a common verb's part in that beside a noun's.
const COVERAGE: [(Field, f64); 2] = [(Field::Name, 2.4), (Field::Summary, 1.8)];
const VERB_COVERAGE: f64 = 0.45;
/// What is left of a word's odds for related terms when the API uses the word itself in a name.
const TAKEN: f64 = 0.42;
/// A weaker link is left out, unless the word has none that is much better.
const LEAST_SHARE: f64 = 0.3;
const NEAR_BEST: f64 = 0.65;
/// The share of a word that has lost its ending.
const STEM: f64 = 0.7;
/// A match that is worth fewer points, such as a parameter that every tool has, is left out.
const LEAST_POINTS: f64 = 0.4;
/// One of this strength stays, as in a small server every term is common.
const LEAST_KEPT: u32 = 35;

pub struct Term<'a> {
    text: &'a str,
    /// Each tool's position, the term's points there, and its coverage.
    pub postings: Vec<[u32; 3]>,
}

/// A term's position, and a word's share for it. That is the root of how well the word stands for
/// the term, as even a loosely related word goes far to cover one.
pub type Link = [u32; 2];

fn field_weight(field: Field) -> f64 {
    match field {
        Field::Keywords => 2.0,
        Field::Name => 1.0,
        Field::Tags | Field::Choices => 0.8,
        Field::Place => 0.65,
        Field::Summary | Field::Resource | Field::Verb => 0.52,
        Field::ArgumentNames => 0.4,
        Field::Details => 0.26,
        Field::ArgumentTexts | Field::Siblings => 0.18,
    }
}

/// What a term is worth, given the share of the tools that have it.
fn points(term: &str, frequency: f64) -> f64 {
    let worth = if is_common_verb(term) {
        1.0
    } else if term.contains(' ') && !term.starts_with(words::stands_alone) {
        // A phrase only adds to what its words score. In Chinese, the pair is the word.
        0.38
    } else {
        1.8
    };
    worth * (-frequency.min(0.999).ln()).powf(0.8)
}

/// What is added to the score of a tool that a request finds. An API's main operations have short
/// names, and resources of one word.
pub fn bias(profile: &Profile) -> i32 {
    let length = |field| (profile.words(field).count() as f64).ln_1p();
    let lengths = 0.3 * length(Field::Name) + 0.9 * length(Field::Resource);
    let age = if profile.is_deprecated() { 1.0 } else { 0.0 };
    // The intents favour the kinds that are often wanted, but those have more tools to share that.
    let kind = match profile.kind {
        Kind::List => -0.6,
        Kind::Get => -0.3,
        Kind::Act | Kind::Undo | Kind::Unknown => 0.3,
        Kind::Create | Kind::Update | Kind::Delete => 0.0,
    };
    ((kind - lengths - age) * POINT * PERCENT).round() as i32
}

fn whole(number: f64) -> u32 {
    number.round() as u32
}

/// Every term, in the order of their texts.
pub fn terms<'a>(profiles: &'a [Profile]) -> Vec<Term<'a>> {
    let count = profiles.len() as f64;
    let mut usual_lengths = Vec::new();
    for profile in profiles {
        usual_lengths.resize(profile.fields.len(), 0.0);
        for (usual, (_, terms)) in usual_lengths.iter_mut().zip(&profile.fields) {
            *usual += f64::from(terms.values().sum::<u32>()) / count;
        }
    }
    let each = profiles.par_iter().map(|one| amounts(one, &usual_lengths));
    let mut found: HashMap<&str, (f64, Vec<[u32; 3]>)> = HashMap::default();
    for (tool, amounts) in (0..).zip(each.collect::<Vec<_>>()) {
        for (term, (amount, coverage)) in amounts {
            let (tools, postings) = found.entry(term).or_default();
            // A passing mention does not make a term common.
            *tools += amount.clamp(0.1, 1.0);
            let strength = amount / (amount + SATURATION);
            postings.push([tool, whole(strength * PERCENT), whole(coverage * POINT)]);
        }
    }
    let term = |(text, (tools, mut postings)): (&'a str, (f64, Vec<[u32; 3]>))| {
        let points = points(text, (tools + 0.5) / (count + 1.0));
        let least = whole(LEAST_POINTS * PERCENT / points).min(LEAST_KEPT);
        postings.retain(|&[_, strength, coverage]| coverage > 0 || strength >= least);
        for [_, strength, _] in &mut postings {
            *strength = whole(points * f64::from(*strength) / PERCENT * POINT).max(1);
        }
        Term { text, postings }
    };
    let mut terms: Vec<Term> = found.into_iter().map(term).collect();
    terms.sort_unstable_by_key(|term| term.text);
    terms
}

/// How much of each term a tool has, and the points for covering that term.
fn amounts<'a>(profile: &'a Profile, usual_lengths: &[f64]) -> HashMap<&'a str, (f64, f64)> {
    let mut amounts: HashMap<&str, (f64, f64)> = HashMap::default();
    for ((field, terms), usual) in profile.fields.iter().zip(usual_lengths) {
        let length = match field {
            // Few tools have keywords, and more of them must not weaken each.
            Field::Keywords => 1.0,
            _ => f64::max(0.5, f64::from(terms.values().sum::<u32>()) / usual.max(1.0)),
        };
        let weight = field_weight(*field) / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
        for (term, count) in terms.iter() {
            amounts.entry(term).or_default().0 += weight * if *count > 1 { REPEATED } else { 1.0 };
        }
    }
    let part = |word| {
        if is_common_verb(word) {
            VERB_COVERAGE
        } else {
            1.0
        }
    };
    for (field, points) in COVERAGE {
        let total: f64 = profile.words(field).map(part).sum();
        for word in profile.words(field) {
            amounts.entry(word).or_default().1 += points * part(word) / total;
        }
    }
    amounts
}

/// What each base form or phrase of a request finds.
pub fn links(terms: &[Term], profiles: &[Profile]) -> HashMap<Word, Vec<Link>> {
    let names = profiles.iter().flat_map(|one| one.words(Field::Name));
    let taken: HashSet<&str> = names.collect();
    let mut shares: HashMap<Word, Vec<(usize, f64)>> = HashMap::default();
    for (id, term) in terms.iter().enumerate() {
        let related = LEXICON.finders(term.text).map(|(word, share)| {
            let odds = if taken.contains(&*word) { TAKEN } else { 1.0 } * share / (1.0 - share);
            (word, odds / (1.0 + odds))
        });
        for (word, share) in spellings(term.text).into_iter().chain(related) {
            shares.entry(word).or_default().push((id, share));
        }
    }
    let weigh = |(word, own): (&Word, &Vec<(usize, f64)>)| {
        // A word that the lexicon lacks also finds what its stems find: `faktura` finds `faktury`.
        let stems = words::stems(word).filter(|stem| is_foreign(word) && is_foreign(stem));
        let inherited = stems.filter_map(|stem| shares.get(stem)).flatten();
        let inherited = inherited.map(|&(id, share)| (id, share.min(STEM)));
        let mut found: Vec<_> = own.iter().copied().chain(inherited).collect();
        found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by_key(|(id, _)| *id);
        let best = found.iter().map(|(_, share)| *share).fold(0.0, f64::max);
        found.retain(|(_, share)| *share >= LEAST_SHARE.min(NEAR_BEST * best));
        let link = |(id, share): (usize, f64)| [id as u32, whole(share.sqrt() * PERCENT)];
        (word.clone(), found.into_iter().map(link).collect())
    };
    shares.iter().map(weigh).collect()
}

fn is_foreign(word: &str) -> bool {
    !word.contains(' ') && !LEXICON.knows(word)
}

/// A term, and the other ways in which a request may spell it.
fn spellings(term: &str) -> Vec<(Word, f64)> {
    let mut found = vec![(term.to_owned().into(), 1.0)];
    if term.is_ascii() && term.contains(' ') {
        found.push((term.replace(' ', "").into(), 1.0));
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
            found.extend(stems.map(|(stem, share)| (stem.to_owned().into(), share)));
        }
    }
    found
}
