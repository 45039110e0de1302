//! Every identifier and file name that comes from a spec is made here, for both languages.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::spec::is_windows_device;

/// Short enough that no line with a name on it needs wrapping.
const LONGEST_STEM: usize = 48;
const LONGEST_FIELD: usize = 48;
const LONGEST_TYPE: usize = 32;

const RUST_KEYWORDS: &str = "\
    abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";
/// What generated type files import or rely on.
const TAKEN_TYPES: &str = "\
    ActionContext Args BTreeMap Box Clone Context Copy Debug Deserialize Eq Handler Option \
    Output PartialEq Promise Record Reply Result Self Serialize String Value Vec";

/// Names in one namespace, each handed out once.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    /// The last number given to each name that was wanted twice.
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn of_types() -> Self {
        Self {
            taken: TAKEN_TYPES.split_whitespace().map(str::to_owned).collect(),
            ..Self::default()
        }
    }

    /// `words` as a type's name, with its parent's before it if it is taken.
    pub fn type_name(&mut self, words: &str, parent: &str) -> String {
        let own = camel(words, "Item");
        let name = if self.taken.contains(&own) {
            camel(&format!("{parent} {own}"), "Item")
        } else {
            own
        };
        self.claim(name, "")
    }

    pub fn variant(&mut self, value: &str) -> String {
        let signed = match value.split_at_checked(1) {
            Some(("+", rest)) => format!("plus {rest}"),
            Some(("-", rest)) => format!("minus {rest}"),
            _ => value.to_owned(),
        };
        let name = camel(&signed, if value.is_empty() { "Empty" } else { "Value" });
        self.claim(
            if name == "Self" {
                "Itself".to_owned()
            } else {
                name
            },
            "",
        )
    }

    /// A Rust identifier for each of `names`. One that is such already keeps it.
    pub fn fields(&mut self, names: &[&str]) -> Vec<String> {
        self.claim_all(names, |name| snake(name, "field", LONGEST_FIELD), |_| None)
    }

    fn claim_all(
        &mut self,
        names: &[&str],
        spell: impl Fn(&str) -> String,
        pinned: impl Fn(&str) -> Option<String>,
    ) -> Vec<String> {
        let mut settled: Vec<Option<String>> = names
            .iter()
            .map(|name| pinned(name).filter(|pin| self.taken.insert(pin.clone())))
            .collect();
        for (name, slot) in names
            .iter()
            .zip(&mut settled)
            .filter(|(_, slot)| slot.is_none())
        {
            *slot =
                Some(spell(name)).filter(|spelt| spelt == name && self.taken.insert(spelt.clone()));
        }
        let rest = names.iter().zip(settled);
        rest.map(|(name, slot)| slot.unwrap_or_else(|| self.claim(spell(name), "_")))
            .collect()
    }

    fn claim(&mut self, wanted: String, joint: &str) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{}{joint}{number}", wanted.trim_end_matches('_'));
        }
        name
    }
}

/// A file stem for each tool that is a Rust module's name too, and distinct in any letter case.
/// A tool in `pinned` keeps its stem, so that adding one never hands it another's code.
pub fn handler_stems(tools: &[&str], pinned: &BTreeMap<String, String>) -> Vec<String> {
    let is_plain = |stem: &&String| {
        stem.starts_with(|c: char| c.is_ascii_lowercase())
            && stem
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
    };
    Scope::default().claim_all(tools, stem, |tool| {
        pinned.get(tool).filter(is_plain).cloned()
    })
}

fn stem(tool: &str) -> String {
    let name = snake(tool, "tool", LONGEST_STEM);
    let name = name.trim_end_matches('_');
    let is_special =
        is_keyword(name) || is_windows_device(name) || matches!(name, "lib" | "main" | "types");
    if is_special {
        format!("{name}_tool")
    } else {
        name.to_owned()
    }
}

fn snake(text: &str, filler: &str, longest: usize) -> String {
    let mut name = deunicode::deunicode(text).to_snake_case();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name = format!("{filler}_{name}");
    }
    name.truncate(longest);
    let name = name.trim_end_matches('_');
    if is_keyword(name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

fn camel(text: &str, filler: &str) -> String {
    let mut name = deunicode::deunicode(text).to_upper_camel_case();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, filler);
    }
    name.truncate(LONGEST_TYPE);
    name
}

fn is_keyword(name: &str) -> bool {
    RUST_KEYWORDS
        .split_whitespace()
        .any(|keyword| keyword == name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn awkward_fields_get_distinct_identifiers() {
        let names = [
            "userId",
            "user_id",
            "self",
            "type",
            "2fa",
            "__proto__",
            "żółw",
            "$",
        ];
        let expected = [
            "user_id_2",
            "user_id",
            "self_",
            "type_",
            "field_2fa",
            "proto",
            "zolw",
            "field",
        ];
        assert_eq!(Scope::default().fields(&names), expected);
    }

    #[test]
    fn a_new_tool_never_takes_an_old_tools_file() {
        let pinned = BTreeMap::from([("getUser".to_owned(), "get_user".to_owned())]);
        let stems = handler_stems(&["get_user", "getUser", "mod", "CON"], &pinned);
        assert_eq!(stems, ["get_user_2", "get_user", "mod_tool", "con_tool"]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn stems_are_distinct_identifiers(names in prop::collection::vec("[aA_2./ż$]{0,3}|\\PC{0,60}", 0..12)) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let stems = handler_stems(&names, &BTreeMap::new());
            prop_assert_eq!(stems.iter().collect::<HashSet<_>>().len(), names.len());
            let identifier = regex::Regex::new("^[a-z][a-z0-9]*(_[a-z0-9]+)*$").unwrap();
            prop_assert!(stems.iter().all(|stem| identifier.is_match(stem)), "{:?}", stems);
        }
    }
}
