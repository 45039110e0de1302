//! What the index knows of English: word forms, related words and stop words.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// `delete deleted deleting:erase8 get_rid7`: a term, its forms, and the words and phrases that
/// find it, each with its share in tenths. scripts/search-words.py writes it, and words/NOTICE has
/// the credits.
const RELATED: &str = include_str!("words/related.txt");
/// They say nothing about a tool, though some find terms that do.
const STOP_WORDS: &str = include_str!("words/stop.txt");
/// Nearly every tool has one of these, so a request's nouns count for more.
const COMMON_VERBS: &str = "add change create delete edit fetch get insert list modify new patch \
    post read remove replace retrieve set update";
const SHORTEST_PART: usize = 3;

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::read);

pub struct Lexicon {
    /// By base form.
    entries: HashMap<&'static str, Entry>,
    bases: HashMap<&'static str, &'static str>,
    stop_words: HashSet<&'static str>,
}

struct Entry {
    forms: &'static str,
    finders: &'static str,
}

/// Mostly a word of the table, which needs no copy.
pub type Word = Cow<'static, str>;

impl Lexicon {
    fn read() -> Self {
        let (mut entries, mut bases) = (HashMap::default(), HashMap::default());
        for (forms, finders) in RELATED.lines().filter_map(|line| line.split_once(':')) {
            let base = forms.split_once(' ').map_or(forms, |(base, _)| base);
            entries.insert(base, Entry { forms, finders });
            if !base.contains('_') {
                bases.extend(forms.split(' ').map(|form| (form, base)));
            }
        }
        let stop_words: HashSet<&str> = STOP_WORDS.split_whitespace().collect();
        bases.extend(stop_words.iter().map(|word| (*word, *word)));
        Self {
            entries,
            bases,
            stop_words,
        }
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    pub fn knows(&self, word: &str) -> bool {
        self.bases.contains_key(word)
    }

    pub fn known_words(&self) -> impl Iterator<Item = &'static str> {
        self.bases.keys().copied()
    }

    /// `issue` for `issues`. Of an unknown word's endings, only the English plural is removed.
    pub fn base(&self, word: &str) -> Word {
        let is_stem =
            |stem: &&str| stem.len() > 2 && stem.is_ascii() && !stem.ends_with(['s', 'u', 'i']);
        match self.bases.get(word) {
            Some(base) => Cow::Borrowed(base),
            None => Cow::Owned(
                word.strip_suffix('s')
                    .filter(is_stem)
                    .unwrap_or(word)
                    .into(),
            ),
        }
    }

    /// `remote` and `link` for the unknown word `remotelink`.
    pub fn parts(&self, word: &str) -> Option<[&'static str; 2]> {
        if self.knows(word) || !word.is_ascii() {
            return None;
        }
        let cuts = SHORTEST_PART..=word.len().saturating_sub(SHORTEST_PART);
        let base = |part: &str| self.bases.get(part).copied();
        let known = cuts.filter_map(|at| Some([base(&word[..at])?, base(&word[at..])?]));
        known.max_by_key(|[first, second]| first.len().min(second.len()))
    }

    /// The ways to write a base form, itself first.
    pub fn forms<'a>(&self, base: &'a str) -> Vec<Cow<'a, str>> {
        match self.entries.get(base) {
            _ if self.is_stop_word(base) || !base.is_ascii() => vec![base.into()],
            Some(entry) => entry.forms.split(' ').map(Cow::from).collect(),
            None => vec![base.into(), format!("{base}s").into()],
        }
    }

    /// The other words and phrases that find a term, and how well each stands for it.
    pub fn finders(&self, term: &str) -> impl Iterator<Item = (Word, f64)> + use<> {
        let entry = self.entries.get(&*term.replace(' ', "_"));
        let finders = entry.map_or("", |entry| entry.finders);
        finders.split_terminator(' ').map(|finder| {
            let (word, tenths) = finder.split_at(finder.len() - 1);
            let word = if word.contains('_') {
                word.replace('_', " ").into()
            } else {
                word.into()
            };
            (
                word,
                (f64::from(tenths.parse().unwrap_or(0u8)) + 0.5) / 10.0,
            )
        })
    }
}

pub fn is_common_verb(word: &str) -> bool {
    static VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON_VERBS.split(' ').collect());
    VERBS.contains(word)
}

/// True if `word` is in a list of words.
pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
