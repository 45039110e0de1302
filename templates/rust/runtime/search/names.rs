//! Compares tools' names.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The tools that are off.
pub struct Disabled<'a>(Vec<Vec<&'a str>>);

impl<'a> Disabled<'a> {
    /// Each list has names, `*` patterns and `!` exceptions, with commas between.
    pub fn new(lists: &[&'a str]) -> Self {
        let rules = |list: &&'a str| list.split(',').map(str::trim).collect();
        Self(lists.iter().map(rules).collect())
    }

    /// In each list the last match decides. A tool is off if any list says so.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|rules| {
            let last = rules
                .iter()
                .rfind(|rule| matches(rule.trim_start_matches('!'), name));
            last.is_some_and(|rule| !rule.starts_with('!'))
        })
    }
}

pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let mut parts = others.split('*');
    let last = parts.next_back().unwrap_or_default();
    let rest = parts.fold(name.strip_prefix(first), |rest, part| {
        Some(rest?.split_once(part)?.1)
    });
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The five names that share the most pairs of letters with a wrong one.
pub fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let wanted = pairs(wrong);
    let likeness = |name| {
        let own = pairs(name);
        2000 * own.intersection(&wanted).count() / (own.len() + wanted.len() + 1)
    };
    let scored = names.map(|name| (name, likeness(name)));
    let mut scored: Vec<_> = scored.filter(|(_, likeness)| *likeness >= 300).collect();
    scored.sort_by_key(|(_, likeness)| Reverse(*likeness));
    scored.into_iter().take(5).map(|(name, _)| name).collect()
}

fn pairs(name: &str) -> BTreeSet<(u8, u8)> {
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
    let letters = letters.map(|letter| letter.to_ascii_lowercase());
    letters.clone().zip(letters.skip(1)).collect()
}
