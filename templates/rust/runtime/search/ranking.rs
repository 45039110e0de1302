//! Ranks tools by the index that the generator built: it looks words up and adds whole numbers.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::words::{split, stems};

const MOST_WORDS: usize = 100;
/// A query's first words tell what it wants, unless it is so long that it has several steps.
const OPENING_WORDS: usize = 12;
const MOST_FOR_INTENT: usize = 20;
const INTENT_WEIGHT: i32 = 160;

/// Tools are known by their position in `names`.
pub struct Index {
    /// `KEY<tab>JSON`, in the order of their keys' bytes.
    lines: &'static str,
    pub names: Vec<String>,
    /// The lists of numbers that have been parsed, by key.
    lists: Mutex<HashMap<String, Arc<[i32]>>>,
}

impl Index {
    pub fn new(lines: &'static str) -> Self {
        Self {
            lines,
            names: get(lines, "names").unwrap_or_default(),
            lists: Mutex::default(),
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
        let least_share = 55.min(3 * words.len() as i32);
        let mut scores = vec![0; self.names.len()];
        let mut shares: BTreeMap<i32, i32> = BTreeMap::new();
        for links in self.links(&words, lead) {
            let mut best = vec![0; scores.len()];
            for &[term, share] in links.as_chunks().0 {
                if share < least_share {
                    continue;
                }
                let known = shares.entry(term).or_default();
                *known = share.max(*known);
                for &[tool, points, _] in self.postings(term).as_chunks().0 {
                    let tool = tool as usize;
                    let gain = share * share / 100 * points - best[tool];
                    if gain > 0 {
                        best[tool] += gain;
                        scores[tool] += gain;
                    }
                }
            }
        }
        for (term, share) in shares {
            for &[tool, _, coverage] in self.postings(term).as_chunks().0 {
                scores[tool as usize] += share * coverage;
            }
        }

        let intent = self.intent(&words, lead);
        let biases = self.list("biases".into()).unwrap_or_default();
        let mut found: Vec<usize> = (0..scores.len()).filter(|&tool| scores[tool] > 0).collect();
        found.sort_by_cached_key(|&tool| {
            let (kind, bias) = (biases[2 * tool] as usize, biases[2 * tool + 1]);
            -(scores[tool] + bias + INTENT_WEIGHT * intent.get(kind).unwrap_or(&0))
        });
        found
    }

    /// What each word finds: alone, after the one before, and after the verb ("turn it off").
    fn links(&self, words: &[String], lead: usize) -> Vec<Arc<[i32]>> {
        let mut phrases = BTreeMap::new();
        for (at, word) in words.iter().enumerate() {
            let partners = [at.checked_sub(1), (lead + 1 < at).then_some(lead)];
            let partners = partners
                .into_iter()
                .flatten()
                .map(|other| format!("{} ", words[other]));
            for before in partners.chain([String::new()]) {
                let find = |stem| self.list(format!("word {before}{stem}"));
                phrases.insert(format!("{before}{word}"), stems(word).find_map(find));
            }
        }
        phrases.into_values().flatten().collect()
    }

    fn postings(&self, term: i32) -> Arc<[i32]> {
        self.list(format!("term {term}")).unwrap_or_default()
    }

    /// What the query says for each kind of tool. A later word can change the verb: "get rid".
    fn intent(&self, words: &[String], lead: usize) -> Vec<i32> {
        let mut intent = Vec::new();
        if words.len() > MOST_FOR_INTENT {
            return intent;
        }
        let mut cues = BTreeSet::from(["any".to_owned()]);
        for (at, word) in words.iter().take(OPENING_WORDS).enumerate() {
            cues.insert(format!("hint {word}"));
            if at == lead {
                cues.insert(format!("lead {word}"));
            } else if at > lead {
                cues.insert(format!("lead {} {word}", words[lead]));
            }
        }
        for row in cues.into_iter().filter_map(|cue| self.list(cue)) {
            intent.resize(row.len(), 0);
            for (sum, value) in intent.iter_mut().zip(row.iter()) {
                *sum += value;
            }
        }
        intent
    }

    fn list(&self, key: String) -> Option<Arc<[i32]>> {
        let mut cache = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(list) = cache.get(&key) {
            return Some(Arc::clone(list));
        }
        let list: Vec<i32> = get(self.lines, &key)?;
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
