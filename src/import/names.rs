//! Names for the server, its tools and their arguments.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use sha2::{Digest, Sha256};

use super::Operation;
use crate::spec::check_server_name;
use crate::spec::limits::{BOB_SERVER_AND_TOOL, CLAUDE_PROPERTY_KEY, is_name_character};

/// Kept free for the server's name even when it is shorter, since `new` can rename it.
const SERVER_NAME_ROOM: usize = 12;
const LONGEST_DERIVED_SERVER_NAME: usize = 16;

/// Words that a long name loses first.
const MINOR_WORDS: &[&str] = &[
    "a",
    "an",
    "and",
    "api",
    "by",
    "controller",
    "for",
    "from",
    "id",
    "in",
    "of",
    "on",
    "service",
    "the",
    "to",
    "using",
    "with",
];
/// Words that say what an operation does, wherever they stand in its name.
const MAJOR_WORDS: &[&str] = &[
    "add", "cancel", "create", "delete", "disable", "enable", "get", "list", "no", "non", "not",
    "patch", "post", "put", "read", "remove", "replace", "search", "set", "start", "stop",
    "update", "watch", "without",
];

/// Words of a title that say nothing of which API it is.
const FILLER: &[&str] = &[
    "api",
    "apis",
    "docs",
    "documentation",
    "for",
    "http",
    "mcp",
    "openapi",
    "public",
    "reference",
    "rest",
    "restful",
    "server",
    "spec",
    "specification",
    "swagger",
    "the",
];

/// Hands out each name once.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    pub fn claim(&mut self, name: &str) -> bool {
        self.0.insert(name.to_owned())
    }

    /// `name`, or else it with a number.
    pub fn claim_numbered(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        // Counting starts past the crowd, so that thousands of one name take linear time.
        let mut numbers = (2..10).chain(self.0.len().max(10)..);
        while !self.claim(&candidate) {
            candidate = format!("{name}_{}", numbers.next().unwrap_or_default());
        }
        candidate
    }
}

/// A short name for a server, from its title.
pub fn server(title: &str) -> String {
    let is_version = |word: &str| {
        word.trim_start_matches('v')
            .chars()
            .all(|c| c.is_ascii_digit())
    };
    let title = title.to_lowercase().replace("'s ", " ");
    let words = title.split(|c: char| !c.is_alphanumeric());
    let mut name = String::new();
    for word in words.filter(|word| word.is_ascii() && !FILLER.contains(word) && !is_version(word))
    {
        if name.is_empty() {
            name.extend(word.chars().take(LONGEST_DERIVED_SERVER_NAME));
        } else if name.len() + word.len() < LONGEST_DERIVED_SERVER_NAME {
            name.extend(["-", word]);
        } else {
            break;
        }
    }
    check_server_name(&name).map_or_else(|_| "api".to_owned(), |()| name)
}

/// Names every operation of a document, so that choosing among them changes no name. One that
/// has a name keeps it. A `reserved` name goes to none but the operation with that label.
pub fn name_tools(operations: &mut [Operation], server: &str, reserved: &[(&str, Option<String>)]) {
    let limit = BOB_SERVER_AND_TOOL - server.len().max(SERVER_NAME_ROOM);
    let mut taken = Taken::default();
    let mut wishes: Vec<(String, &mut Operation)> = operations
        .iter_mut()
        .filter(|operation| operation.tool.is_empty() || !taken.claim(&operation.tool))
        .map(|operation| (full_name(operation), operation))
        .collect();
    // A contested name goes by the operations themselves, never by their order in the file.
    wishes.sort_by_cached_key(|(name, operation)| {
        let is_long = name.len() > limit;
        (
            operation.deprecated,
            is_long,
            operation.path.len(),
            operation.label.clone(),
        )
    });
    let names: Vec<&str> = wishes.iter().map(|(name, _)| name.as_str()).collect();
    let telling = telling_words(&names, limit);
    let mut wishes: Vec<_> = wishes.into_iter().zip(telling).collect();
    wishes.retain_mut(|((name, operation), telling)| {
        operation.tool = shorten(name, limit, telling);
        let is_anothers = |(name, owner): &(&str, Option<String>)| {
            *name == operation.tool && owner.as_ref() != Some(&operation.label)
        };
        reserved.iter().any(is_anothers) || !taken.claim(&operation.tool)
    });
    for ((name, operation), telling) in wishes {
        let mut digest = Sha256::digest(&operation.label);
        loop {
            let suffix = format!("_{:02x}{:02x}{:02x}", digest[0], digest[1], digest[2]);
            operation.tool = shorten(&name, limit - suffix.len(), &telling) + &suffix;
            if taken.claim(&operation.tool) {
                break;
            }
            digest = Sha256::digest(digest);
        }
    }
}

/// For each name, the words that it must keep to stay apart from others that are as short.
fn telling_words(names: &[&str], limit: usize) -> Vec<HashSet<String>> {
    /// Keeping one word drops another, which may bring two other names together.
    const ROUNDS: usize = 4;
    let mut telling = vec![HashSet::new(); names.len()];
    for _ in 0..ROUNDS {
        let mut rivals: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            rivals
                .entry(shorten(name, limit, &telling[index]))
                .or_default()
                .push(index);
        }
        for group in rivals.values().filter(|group| group.len() > 1) {
            let words = |index: usize| names[index].split('_').collect::<HashSet<_>>();
            let shared = group
                .iter()
                .map(|index| words(*index))
                .reduce(|a, b| &a & &b);
            let shared = shared.unwrap_or_default();
            for &index in group {
                telling[index].extend(
                    words(index)
                        .difference(&shared)
                        .map(|word| (*word).to_owned()),
                );
            }
        }
    }
    telling
}

fn full_name(operation: &Operation) -> String {
    let id = operation.given_name().unwrap_or_default();
    // A name that was chosen for the tool keeps its spelling.
    let is_sound = id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_sound && operation.value["x-speakeasy-mcp"]["name"] == id {
        return id.to_owned();
    }
    // What is left of an ID in another script would mislead.
    let is_readable = id.chars().all(|c| c.is_ascii() || !c.is_alphabetic());
    match snake(id) {
        name if !is_readable || name.is_empty() => {
            let path = operation.path.replace('{', "/by/");
            snake(&format!("{} {path}", operation.method))
        }
        name if name.starts_with(|c: char| c.is_ascii_digit()) => {
            snake(&format!("{} {name}", operation.method))
        }
        name => name,
    }
}

/// ASCII snake case. The `s` of a plural such as `IDs` stays with its word, and `V1API` is two.
pub fn snake(text: &str) -> String {
    let mut bytes: Vec<u8> = text.replace("OAuth", "Oauth").into_bytes();
    for at in 2..bytes.len() {
        let ends_word = !bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if bytes[at] == b's' && ends_word && bytes[at - 2..at].iter().all(u8::is_ascii_uppercase) {
            bytes[at] = b'S';
        }
    }
    let mut spaced = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        if byte.is_ascii_uppercase() && matches!(bytes[..at], [.., b'V', b'0'..=b'9']) {
            spaced.push(' ');
        }
        spaced.push(if byte.is_ascii() { byte as char } else { ' ' });
    }
    spaced.to_snake_case()
}

/// Drops whole words, the least useful and then the earliest first: a name ends with what is
/// particular to it. Only a word that is too long by itself is cut.
fn shorten(name: &str, limit: usize, telling: &HashSet<String>) -> String {
    if name.len() <= limit {
        return name.to_owned();
    }
    let words: Vec<&str> = name.split('_').collect();
    let last_places: HashMap<&str, usize> = words.iter().copied().zip(0..).collect();
    let worth = |at: usize| match words[at] {
        word if MAJOR_WORDS.contains(&word) && (at == 0 || last_places[word] == at) => 4,
        word if at > 0 && last_places[word] > at => 0,
        word if telling.contains(word) => 3,
        word if MINOR_WORDS.contains(&word) => 0,
        _ if at == 0 || at == words.len() - 1 => 2,
        _ => 1,
    };
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by_key(|at| worth(*at));
    let mut length = name.len();
    let mut is_kept = vec![true; words.len()];
    for &at in &order[..order.len() - 1] {
        if length > limit {
            is_kept[at] = false;
            length -= words[at].len() + 1;
        }
    }
    let kept = words.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
    let mut name = kept.map(|(word, _)| *word).collect::<Vec<_>>().join("_");
    name.truncate(limit);
    name
}

/// True for a property name that every client accepts.
pub fn is_portable(name: &str) -> bool {
    (1..=CLAUDE_PROPERTY_KEY).contains(&name.len())
        && name.chars().all(is_name_character)
        && name != "__proto__"
}

/// The nearest portable name, with room left for a prefix and a number.
pub fn portable(name: &str) -> String {
    let spelt = [
        ("<=", "_lte"),
        (">=", "_gte"),
        ("<", "_lt"),
        (">", "_gt"),
        ("!", "_not"),
    ]
    .iter()
    .fold(name.to_owned(), |name, (sign, word)| {
        name.replace(sign, word)
    });
    let words = spelt.split(|c| c == '_' || !is_name_character(c));
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    let name = shorten(
        &name,
        CLAUDE_PROPERTY_KEY - "header__9999999".len(),
        &HashSet::new(),
    );
    if name.is_empty() {
        "field".to_owned()
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_read_as_a_person_would_write_them() {
        assert_eq!(server("Swagger Petstore - OpenAPI 3.0"), "petstore");
        assert_eq!(server("Redocly Museum API v2"), "redocly-museum");
        assert_eq!(server("GitHub's official OpenAPI spec"), "github-official");
        assert_eq!(server("天气"), "api");
        assert_eq!(snake("listUserIDsByURL"), "list_user_ids_by_url");
        assert_eq!(snake("getV1APIGroup"), "get_v1_api_group");
        assert_eq!(portable("page[size]"), "page_size");
        assert_eq!(portable("DateSent<"), "DateSent_lt");
    }

    proptest! {
        #![proptest_config(super::super::seeded())]

        #[test]
        fn any_text_gives_a_legal_name(text in "(\\PC|[a-zA-Z_ ]){0,200}", limit in 2..45usize) {
            let name = shorten(&snake(&text), limit, &HashSet::new());
            prop_assert!(name.len() <= limit && !name.contains("__") && !name.ends_with('_'));
            prop_assert!(is_portable(&portable(&text)));
            prop_assert!(check_server_name(&server(&text)).is_ok());
        }
    }
}
