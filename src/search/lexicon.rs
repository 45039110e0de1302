//! What the index knows of English: word forms, synonyms and stop words.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// `delete deleted deleting:remove7 erase6`: a word, its forms, and its neighbours with their
/// similarity in tenths. scripts/related-words.py writes it, and words/NOTICE has the credits.
const RELATED: &str = include_str!("words/related.txt");
const SYNONYMS: &str = include_str!("words/synonyms.txt");

/// They say nothing about a tool, though some have synonyms that do.
const STOP_WORDS: &str = "a about all also am an and any are as at be been by can could currently \
    did do does for from had has have he help her his how i if in into is it its just let like may \
    me might must my need no not now of off on or our out please right s she should so some t than \
    that the their them then there these they this those to up us use using via want was we were \
    what when where which who will with would you your";
/// A request that opens with one of these wants a tool that reads.
pub const ASKING: &str = "are check count did display do does download fetch find get has have how \
    is list look read retrieve search see show tell view was were what when where which who whom \
    whose why";
/// One that opens with a synonym of these wants a tool that writes.
const ACTING: &str = "approve archive assign ban close copy create delete disable enable invite \
    merge move publish reject restart restore revert send share start stop subscribe unsubscribe \
    update upload";
/// Nearly every tool has one of these, so a request's nouns count for more.
const COMMON_VERBS: &str = "add change create delete edit fetch get insert list modify new patch \
    post read remove replace retrieve set update";

/// How well a synonym stands for a word, where 1 is the word itself.
const SYNONYM: f64 = 0.8;
const REVERSED_SYNONYM: f64 = 0.4;
const NEIGHBOURS_SYNONYM: f64 = 0.6;

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::read);

pub struct Lexicon {
    /// By base form.
    entries: HashMap<&'static str, Entry>,
    bases: HashMap<&'static str, &'static str>,
    stop_words: HashSet<&'static str>,
    /// What each word or phrase stands for in an API.
    synonyms: BTreeMap<String, BTreeSet<String>>,
}

struct Entry {
    forms: &'static str,
    neighbours: &'static str,
}

/// A word or phrase of a request, a term that it finds, and how well it stands for that term.
pub type Relation = (String, String, f64);

impl Lexicon {
    fn read() -> Self {
        let mut lexicon = Self {
            entries: HashMap::default(),
            bases: HashMap::default(),
            stop_words: STOP_WORDS.split(' ').collect(),
            synonyms: BTreeMap::new(),
        };
        for (forms, neighbours) in RELATED.lines().filter_map(|line| line.split_once(':')) {
            let base = forms.split_once(' ').map_or(forms, |(base, _)| base);
            lexicon.entries.insert(base, Entry { forms, neighbours });
            let each = forms.split(' ').map(|form| (form, base));
            lexicon.bases.extend(each);
        }
        let lines = SYNONYMS.lines().filter(|line| !line.starts_with('#'));
        for (terms, everyday) in lines.filter_map(|line| line.split_once(':')) {
            let terms = lexicon.phrases(terms);
            for word in lexicon.phrases(everyday).into_iter().chain(terms.clone()) {
                lexicon
                    .synonyms
                    .entry(word)
                    .or_default()
                    .extend(terms.clone());
            }
        }
        lexicon
    }

    fn phrases(&self, list: &str) -> Vec<String> {
        let phrase = |written: &str| {
            let bases: Vec<&str> = written.split('_').map(|word| self.base(word)).collect();
            bases.join(" ")
        };
        list.split_whitespace().map(phrase).collect()
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    pub fn knows(&self, word: &str) -> bool {
        self.bases.contains_key(word) || self.is_stop_word(word)
    }

    pub fn known_words(&self) -> impl Iterator<Item = &'static str> {
        self.bases.keys().chain(&self.stop_words).copied()
    }

    /// `issue` for `issues`. Of an unknown word's endings, only the English plural is removed.
    pub fn base<'a>(&self, word: &'a str) -> &'a str {
        let is_stem =
            |stem: &&str| stem.len() > 2 && stem.is_ascii() && !stem.ends_with(['s', 'u', 'i']);
        match self.bases.get(word) {
            _ if self.is_stop_word(word) => word,
            Some(base) => base,
            None => word.strip_suffix('s').filter(is_stem).unwrap_or(word),
        }
    }

    /// The ways to write a base form, itself first.
    pub fn forms(&self, base: &str) -> Vec<String> {
        match self.entries.get(base) {
            _ if self.is_stop_word(base) || !base.is_ascii() => vec![base.to_owned()],
            Some(entry) => entry.forms.split(' ').map(str::to_owned).collect(),
            None => vec![base.to_owned(), format!("{base}s")],
        }
    }

    /// Every way in which a word leads to one of the terms, other than by being it.
    pub fn relations(&self, is_term: impl Fn(&str) -> bool) -> Vec<Relation> {
        let mut found = Vec::new();
        let mut relate = |word: &str, term: &str, share: f64| {
            if is_term(term) {
                found.push((word.to_owned(), term.to_owned(), share));
            }
        };
        for (word, terms) in &self.synonyms {
            // A word with many senses is a weaker sign of each.
            let focus = f64::min(1.0, (terms.len() as f64 / 3.0).powf(-0.1));
            for term in terms {
                relate(word, term, SYNONYM * focus);
                if !is_common_verb(term) {
                    relate(term, word, REVERSED_SYNONYM);
                }
            }
        }
        for (word, entry) in self
            .entries
            .iter()
            .filter(|(word, _)| !self.is_stop_word(word))
        {
            for neighbour in entry.neighbours.split_terminator(' ') {
                let (near, tenths) = neighbour.split_at(neighbour.len() - 1);
                let similarity = (tenths.parse().unwrap_or(0.0) + 0.5) / 10.0;
                // A similarity of 0.3 is chance.
                relate(word, near, f64::min(0.9, (similarity - 0.3) / 0.45));
                let further = self.synonyms.get(near).filter(|_| similarity > 0.6);
                for term in further.into_iter().flatten() {
                    relate(word, term, NEIGHBOURS_SYNONYM * similarity);
                }
            }
        }
        found
    }

    /// The words and phrases with which a request for a change opens, each with what it stands for.
    pub fn acting_words(&self) -> impl Iterator<Item = (&String, &BTreeSet<String>)> {
        self.synonyms.iter().filter(|(word, terms)| {
            terms.iter().any(|term| has(ACTING, term))
                && !has(ASKING, word)
                && !self.is_stop_word(word)
        })
    }

    pub fn stop_words(&self) -> impl Iterator<Item = &'static str> {
        self.stop_words.iter().copied()
    }
}

pub fn is_common_verb(word: &str) -> bool {
    has(COMMON_VERBS, word)
}

/// True if `word` is in a list of words.
pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
