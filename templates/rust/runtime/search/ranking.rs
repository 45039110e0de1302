//! Ranks tools by the index that the generator built: it looks words up and adds whole numbers.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::words::{split, stems};

const MOST_WORDS: usize = 100;

/// A term, and a word's weight and share for it.
type Link = (usize, i32, i32);
/// A tool, and a term's strength and coverage there.
type Posting = (usize, i32, i32);

/// Tools are known by their position in `names`.
pub struct Index {
    /// `KEY<tab>JSON`, in the order of their keys' bytes.
    lines: &'static str,
    pub names: Vec<String>,
    postings: Cache<Posting>,
    links: Cache<Link>,
    biases: Cache<i32>,
}

/// Lists that have been parsed, by key.
type Cache<T> = std::sync::Mutex<HashMap<String, Arc<[T]>>>;

impl Index {
    pub fn new(lines: &'static str) -> Self {
        Self {
            lines,
            names: get(lines, "names").unwrap_or_default(),
            postings: Cache::default(),
            links: Cache::default(),
            biases: Cache::default(),
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub fn groups(&self) -> Vec<(String, Vec<usize>)> {
        get(self.lines, "groups").unwrap_or_default()
    }

    /// What a search shows of a tool.
    pub fn card(&self, tool: usize) -> Value {
        get(self.lines, &format!("card {tool}")).unwrap_or_default()
    }

    /// The tools that the query finds, best first.
    pub fn rank(&self, query: &str) -> Vec<usize> {
        let mut words = split(query);
        words.truncate(MOST_WORDS);
        // The first word that is no filler is mostly the verb.
        let is_filler = |word: &&String| get(self.lines, &format!("lead {word}")) == Some(());
        let lead = words.iter().take_while(is_filler).count();
        // A long query has words enough, and loosely related ones would only add noise.
        let least_share = 85.min(3 * words.len() as i32);
        let mut scores = vec![0; self.names.len()];
        let mut shares: BTreeMap<usize, i32> = BTreeMap::new();
        for links in self.links(&words, lead) {
            let mut best = vec![0; scores.len()];
            for &(term, weight, share) in links.iter().filter(|link| link.2 >= least_share) {
                let known = shares.entry(term).or_default();
                *known = share.max(*known);
                for &(tool, strength, _) in self.postings(term).iter() {
                    let gain = weight * strength - best[tool];
                    if gain > 0 {
                        best[tool] += gain;
                        scores[tool] += gain;
                    }
                }
            }
        }
        for (term, share) in shares {
            for &(tool, _, coverage) in self.postings(term).iter() {
                scores[tool] += share * coverage;
            }
        }

        let bias = self.bias(&words[lead..]);
        let mut found: Vec<usize> = (0..scores.len()).filter(|&tool| scores[tool] > 0).collect();
        found.sort_by_cached_key(|&tool| -(scores[tool] + bias[tool]));
        found
    }

    /// What each word finds: alone, after the one before, and after the verb ("turn it off").
    fn links(&self, words: &[String], lead: usize) -> Vec<Arc<[Link]>> {
        let mut phrases = BTreeMap::new();
        for (at, word) in words.iter().enumerate() {
            let partners = [at.checked_sub(1), (lead + 1 < at).then_some(lead)];
            let partners = partners
                .into_iter()
                .flatten()
                .map(|other| format!("{} ", words[other]));
            for before in partners.chain([String::new()]) {
                let find = |stem| self.list(&self.links, format!("word {before}{stem}"));
                phrases.insert(format!("{before}{word}"), stems(word).find_map(find));
            }
        }
        phrases.into_values().flatten().collect()
    }

    fn postings(&self, term: usize) -> Arc<[Posting]> {
        self.list(&self.postings, format!("term {term}"))
            .unwrap_or_default()
    }

    /// The verb tells whether the query asks or acts, unless a later word changes it: "get rid".
    fn bias(&self, words: &[String]) -> Arc<[i32]> {
        let mood: Option<String> = words.split_first().and_then(|(verb, rest)| {
            let phrases = rest.iter().map(|word| format!("lead {verb} {word}"));
            phrases
                .chain([format!("lead {verb}")])
                .find_map(|key| get(self.lines, &key))
        });
        let key = format!("bias {}", mood.as_deref().unwrap_or("plain"));
        self.list(&self.biases, key).unwrap_or_default()
    }

    fn list<T: DeserializeOwned>(&self, cache: &Cache<T>, key: String) -> Option<Arc<[T]>> {
        let mut cache = cache
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(list) = cache.get(&key) {
            return Some(Arc::clone(list));
        }
        let list: Vec<T> = get(self.lines, &key)?;
        Some(Arc::clone(cache.entry(key).or_insert(list.into())))
    }
}

fn get<T: DeserializeOwned>(mut lines: &str, key: &str) -> Option<T> {
    while !lines.is_empty() {
        let middle = lines.floor_char_boundary(lines.len() / 2);
        let (before, rest) = lines.split_at(lines[..middle].rfind('\n').map_or(0, |at| at + 1));
        let (line, after) = rest.split_once('\n')?;
        let (own, json) = line.split_once('\t')?;
        lines = match key.cmp(own) {
            Ordering::Equal => return serde_json::from_str(json).ok(),
            Ordering::Less => before,
            Ordering::Greater => after,
        };
    }
    None
}
