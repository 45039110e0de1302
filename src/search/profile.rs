//! A tool's search terms, by the field that each comes from: name, summary, path and so on.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::kind::Kind;
use super::lexicon::{LEXICON, Word, is_common_verb};
use super::path::{Segment, segments};
use super::words;
use crate::schema;
use crate::spec::{Action, Tool};

/// How much of a long text is read, in bytes.
const DESCRIPTION: usize = 1000;
const ARGUMENT_DESCRIPTION: usize = 200;
/// How many schemas of a tool's arguments are read, the outermost first.
const ARGUMENTS: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Name,
    /// The title and the description's first sentence.
    Summary,
    Keywords,
    /// The last fixed part of the path, which names what the request is about.
    Resource,
    /// The rest of the path.
    Place,
    Tags,
    /// What the HTTP method does.
    Verb,
    Details,
    ArgumentNames,
    ArgumentTexts,
    /// The values that arguments allow. They often name the things that a general tool handles.
    Choices,
    /// What the tools with the same path say. One of them often explains the thing for all.
    Siblings,
}

/// A base form, or two of them with a space between, and how often it occurs.
pub type Terms = HashMap<Word, u32>;

pub struct Profile<'a> {
    pub tool: &'a Tool,
    pub path: Vec<Segment<'a>>,
    pub kind: Kind,
    /// The same fields in the same order for every tool.
    pub fields: Vec<(Field, Arc<Terms>)>,
}

pub fn all(tools: &[Tool]) -> Vec<Profile<'_>> {
    let mut profiles: Vec<Profile> = tools.par_iter().map(Profile::of).collect();
    let mut by_path: HashMap<Vec<&str>, Arc<Terms>> = HashMap::default();
    for profile in profiles.iter().filter(|profile| !profile.path.is_empty()) {
        let fields = [Field::Summary, Field::Details, Field::ArgumentNames];
        let words = fields.into_iter().flat_map(|field| profile.terms(field));
        let words = words.filter(|word| !word.contains(' ') && !is_common_verb(word));
        let shared = by_path
            .entry(profile.fixed_segments().collect())
            .or_default();
        Arc::make_mut(shared).extend(words.map(|word| (word.clone(), 1)));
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
        let method = http.map(|http| http.method.as_str());
        let verb = match (method, path.last()) {
            (Some("GET"), Some(Segment::Fixed(_))) => "get, list",
            (Some("GET"), _) => "get",
            (Some("POST"), _) if !is_read_only(tool) => "create",
            (Some("PUT" | "PATCH"), _) => "update",
            (Some("DELETE"), _) => "delete",
            _ => "",
        };
        let mut place: Vec<&str> = path.iter().filter_map(Segment::fixed).collect();
        let resource = place.pop();
        let tags = tool.tags.iter().map(String::as_str).collect();
        let (summary, details) = split_sentence(description(tool));
        let [names, texts, choices] = arguments(tool);
        let summary = without_method(start(summary, DESCRIPTION), method);
        let title = tool.title.as_deref().unwrap_or_default();
        let keywords = tool.keywords.iter().map(String::as_str).collect();
        let fields = [
            (Field::Name, vec![without_method(&tool.name, method)]),
            (Field::Summary, vec![title, summary]),
            (Field::Keywords, keywords),
            (Field::Resource, Vec::from_iter(resource)),
            (Field::Place, place),
            (Field::Tags, tags),
            (Field::Verb, vec![verb]),
            (Field::Details, vec![start(details, DESCRIPTION)]),
            (Field::ArgumentNames, names),
            (Field::ArgumentTexts, texts),
            (Field::Choices, choices),
        ];
        Self {
            kind: Kind::of(&tool.name, is_read_only(tool), method, &path),
            fields: fields
                .map(|(field, texts)| (field, terms(field, &texts).into()))
                .into(),
            tool,
            path,
        }
    }

    fn terms(&self, wanted: Field) -> impl Iterator<Item = &Word> {
        let fields = self
            .fields
            .iter()
            .filter(move |(field, _)| *field == wanted);
        fields.flat_map(|(_, terms)| terms.keys())
    }

    /// A field's single words, in the order of the alphabet.
    pub fn words(&self, field: Field) -> impl Iterator<Item = &str> {
        let terms = self.terms(field).map(|term| &**term);
        let mut words: Vec<&str> = terms.filter(|term| !term.contains(' ')).collect();
        words.sort_unstable();
        words.into_iter()
    }

    pub fn fixed_segments(&self) -> impl Iterator<Item = &'a str> {
        self.path.iter().filter_map(Segment::fixed)
    }

    pub fn is_deprecated(&self) -> bool {
        let opening = words::split(start(description(self.tool), 20));
        opening.first().is_some_and(|word| word == "deprecated")
    }
}

/// The `post` of `post_messages` is not the word that a request means by it.
fn without_method<'a>(text: &'a str, method: Option<&str>) -> &'a str {
    let method = method.filter(|method| ["POST", "PUT", "PATCH"].contains(method));
    let rest = method.and_then(|method| {
        let (first, rest) = text.split_at_checked(method.len())?;
        first.eq_ignore_ascii_case(method).then_some(rest)
    });
    rest.filter(|rest| !rest.starts_with(char::is_lowercase))
        .unwrap_or(text)
}

pub fn is_read_only(tool: &Tool) -> bool {
    tool.annotation("readOnlyHint")
        .is_some_and(|hint| hint == true)
}

pub fn description(tool: &Tool) -> &str {
    tool.description.as_deref().unwrap_or_default().trim()
}

/// The first sentence that says something, and the rest.
pub fn split_sentence(text: &str) -> (&str, &str) {
    let skipped = text.len() - text.trim_start_matches("Deprecated. ").len();
    let ends = [". ", ".\n", "\n\n", "。"].map(|end| text[skipped..].find(end));
    let end = ends.into_iter().flatten().min();
    text.split_at(end.map_or(text.len(), |end| skipped + end))
}

fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The arguments' names, their descriptions, and the values that they allow.
fn arguments(tool: &Tool) -> [Vec<&str>; 3] {
    let root = &*tool.input_schema;
    let (mut names, mut texts, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    let mut schemas = vec![root];
    for next in 0..ARGUMENTS {
        let Some(&outer) = schemas.get(next) else {
            break;
        };
        let text = schema::text(outer, "description");
        texts.extend(text.map(|text| start(text, ARGUMENT_DESCRIPTION)));
        for part in schema::reachable(root, outer) {
            let values = schema::list(part, "enum").iter().take(20);
            choices.extend(values.filter_map(|value| value.as_str()));
            schemas.extend(part.get("items"));
            for (name, inner) in schema::properties(part) {
                names.push(name);
                schemas.push(inner);
            }
        }
    }
    [names, texts, choices]
}

fn terms(field: Field, texts: &[&str]) -> Terms {
    let has_phrases = matches!(
        field,
        Field::Name | Field::Summary | Field::Keywords | Field::Resource
    );
    let mut terms = Terms::default();
    for text in texts {
        let mut previous: Option<Word> = None;
        for word in &words::split(text) {
            if LEXICON.is_stop_word(word) || word.bytes().all(|byte| byte.is_ascii_digit()) {
                previous = None;
                continue;
            }
            let base = LEXICON.base(word);
            // Most Chinese words are two characters.
            let pairs = has_phrases || base.starts_with(words::stands_alone);
            let first = previous.replace(base.clone()).filter(|_| pairs);
            let phrase = first.map(|first| format!("{first} {base}").into());
            let parts = has_phrases.then(|| LEXICON.parts(word)).flatten();
            let parts = parts
                .into_iter()
                .flatten()
                .filter(|part| !LEXICON.is_stop_word(part));
            for term in parts.map(Word::from).chain(phrase).chain([base]) {
                *terms.entry(term).or_default() += 1;
            }
        }
    }
    terms
}
