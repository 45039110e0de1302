//! A tool's search terms, by the field that each comes from: name, summary, path and so on.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::lexicon::{LEXICON, has, is_common_verb};
use super::words;
use crate::schema;
use crate::spec::{Action, Piece, Tool};

/// How much of a long text is read, in bytes.
const DESCRIPTION: usize = 1000;
const ARGUMENT_DESCRIPTION: usize = 200;
/// How many schemas of a tool's arguments are read, the outermost first.
const ARGUMENTS: usize = 80;

pub const READ: &str = "read";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Name,
    /// The title and the description's first sentence.
    Summary,
    Keywords,
    /// The last fixed part of the path, which names what the request is about.
    Resource,
    /// The rest of the path, and the tags.
    Place,
    /// What the HTTP method does.
    Verb,
    Details,
    ArgumentNames,
    ArgumentTexts,
    /// What the tools with the same path say. One of them often explains the thing for all.
    Siblings,
}

/// A base form, or two of them with a space between, and how often it occurs.
pub type Terms = BTreeMap<String, u32>;

pub struct Profile<'a> {
    pub tool: &'a Tool,
    pub path: Vec<Segment<'a>>,
    /// What it seems to do: `read`, `create`, `update` or `delete`. This only ranks the tool.
    pub kind: &'static str,
    /// The same fields in the same order for every tool.
    pub fields: Vec<(Field, Terms)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment<'a> {
    Fixed(&'a str),
    Argument(&'a str),
}

pub fn all(tools: &[Tool]) -> Vec<Profile<'_>> {
    let mut profiles: Vec<Profile> = tools.par_iter().map(Profile::of).collect();
    let mut by_path: BTreeMap<Vec<&str>, Terms> = BTreeMap::new();
    for profile in profiles.iter().filter(|profile| !profile.path.is_empty()) {
        let fields = [Field::Summary, Field::Details, Field::ArgumentNames];
        let words = fields.into_iter().flat_map(|field| profile.words(field));
        let words = words.filter(|word| !is_common_verb(word));
        let shared = by_path
            .entry(profile.fixed_segments().collect())
            .or_default();
        shared.extend(words.map(|word| (word.to_owned(), 1)));
    }
    for profile in &mut profiles {
        let shared = by_path.get(&profile.fixed_segments().collect::<Vec<_>>());
        profile
            .fields
            .push((Field::Siblings, shared.cloned().unwrap_or_default()));
    }
    profiles
}

impl<'a> Profile<'a> {
    fn of(tool: &'a Tool) -> Self {
        let http = match &tool.action {
            Some(Action::Http(http)) => Some(http),
            _ => None,
        };
        let pieces = http.iter().flat_map(|http| &http.path.0);
        let path: Vec<Segment> = pieces.flat_map(segments).collect();
        let verb = match (http.map(|http| http.method.as_str()), path.last()) {
            (Some("GET"), Some(Segment::Fixed(_))) => "get, list",
            (Some("GET"), _) => "get",
            (Some("POST"), _) if !is_read_only(tool) => "create",
            (Some("PUT" | "PATCH"), _) => "update",
            (Some("DELETE"), _) => "delete",
            _ => "",
        };
        let mut place: Vec<&str> = path.iter().filter_map(Segment::fixed).collect();
        let resource = place.pop();
        place.extend(tool.tags.iter().map(String::as_str));
        let (summary, details) = first_sentence(description(tool));
        let (names, texts) = arguments(tool);
        let title = tool.title.as_deref().unwrap_or_default();
        let keywords = tool.keywords.iter().map(String::as_str).collect();
        let fields = [
            (Field::Name, vec![tool.name.as_str()]),
            (Field::Summary, vec![title, start(summary, DESCRIPTION)]),
            (Field::Keywords, keywords),
            (Field::Resource, Vec::from_iter(resource)),
            (Field::Place, place),
            (Field::Verb, vec![verb]),
            (Field::Details, vec![start(details, DESCRIPTION)]),
            (Field::ArgumentNames, names),
            (Field::ArgumentTexts, texts),
        ];
        Self {
            kind: kind(tool, verb),
            fields: fields
                .map(|(field, texts)| (field, terms(field, &texts)))
                .into(),
            tool,
            path,
        }
    }

    /// A field's single words.
    pub fn words(&self, wanted: Field) -> impl Iterator<Item = &str> {
        let fields = self
            .fields
            .iter()
            .filter(move |(field, _)| *field == wanted);
        let terms = fields.flat_map(|(_, terms)| terms.keys());
        terms.map(String::as_str).filter(|term| !term.contains(' '))
    }

    pub fn fixed_segments(&self) -> impl Iterator<Item = &'a str> {
        self.path.iter().filter_map(Segment::fixed)
    }

    pub fn is_deprecated(&self) -> bool {
        let opening = words::split(start(description(self.tool), 20));
        opening.first().is_some_and(|word| word == "deprecated")
    }
}

impl<'a> Segment<'a> {
    pub fn fixed(&self) -> Option<&'a str> {
        match self {
            Self::Fixed(text) => Some(text),
            Self::Argument(_) => None,
        }
    }
}

/// From the hint, or else the name's first verb, or else the HTTP method's.
fn kind(tool: &Tool, method_verb: &str) -> &'static str {
    const VERBS: [(&str, &str); 4] = [
        (READ, "get list search find read fetch retrieve"),
        ("create", "create add"),
        ("update", "update edit modify patch set replace"),
        ("delete", "delete remove destroy trash"),
    ];
    let words = words::split(&format!("{} {method_verb}", tool.name));
    let named = words
        .iter()
        .find_map(|word| VERBS.iter().find(|(_, verbs)| has(verbs, word)));
    match named {
        _ if is_read_only(tool) => READ,
        Some((kind, _)) => kind,
        None => "create",
    }
}

pub fn is_read_only(tool: &Tool) -> bool {
    tool.annotation("readOnlyHint")
        .is_some_and(|hint| hint == true)
}

pub fn description(tool: &Tool) -> &str {
    tool.description.as_deref().unwrap_or_default().trim()
}

/// The first sentence that says something, and the rest.
pub fn first_sentence(text: &str) -> (&str, &str) {
    let skipped = text.len() - text.trim_start_matches("Deprecated. ").len();
    let ends = [". ", ".\n", "\n\n", "。"].map(|end| text[skipped..].find(end));
    let end = ends.into_iter().flatten().min();
    text.split_at(end.map_or(text.len(), |end| skipped + end))
}

fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn segments(piece: &Piece) -> Vec<Segment<'_>> {
    match piece {
        Piece::Arg(name) => vec![Segment::Argument(name)],
        Piece::Env(_) => Vec::new(),
        Piece::Text(text) => {
            let parts = text.split('/').map(|part| part.trim_end_matches(".json"));
            let parts = parts.filter(|part| part.contains(char::is_alphabetic));
            parts.map(Segment::Fixed).collect()
        }
    }
}

/// The arguments' names with the values that they allow, and their descriptions.
fn arguments(tool: &Tool) -> (Vec<&str>, Vec<&str>) {
    let root = &*tool.input_schema;
    let (mut names, mut texts) = (Vec::new(), Vec::new());
    let mut schemas = vec![root];
    for next in 0..ARGUMENTS {
        let Some(&outer) = schemas.get(next) else {
            break;
        };
        let text = schema::text(outer, "description");
        texts.extend(text.map(|text| start(text, ARGUMENT_DESCRIPTION)));
        for part in schema::reachable(root, outer) {
            let values = schema::list(part, "enum").iter().take(20);
            names.extend(values.filter_map(|value| value.as_str()));
            schemas.extend(part.get("items"));
            for (name, inner) in schema::properties(part) {
                names.push(name);
                schemas.push(inner);
            }
        }
    }
    (names, texts)
}

fn terms(field: Field, texts: &[&str]) -> Terms {
    let has_phrases = matches!(
        field,
        Field::Name | Field::Summary | Field::Keywords | Field::Resource
    );
    let mut terms = Terms::new();
    for text in texts {
        let mut previous: Option<&str> = None;
        let words = words::split(text);
        for word in &words {
            if LEXICON.is_stop_word(word) || word.bytes().all(|byte| byte.is_ascii_digit()) {
                previous = None;
                continue;
            }
            let base = LEXICON.base(word);
            *terms.entry(base.to_owned()).or_default() += 1;
            // Most Chinese words are two characters.
            let pairs = has_phrases || base.starts_with(words::stands_alone);
            if let Some(previous) = previous.replace(base).filter(|_| pairs) {
                *terms.entry(format!("{previous} {base}")).or_default() += 1;
            }
        }
    }
    terms
}
