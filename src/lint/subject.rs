//! A server and each of its tools, as the rules see them.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use heck::ToSnakeCase;
use serde_json::Value;

use super::Config;
use super::finding::Place;
use super::params::{self, Param};
use super::prose::{Class, Mention, Phrases, Prose, Sentence, Stem, Word, notable_mentions};
use super::schemas::Subschema;
use crate::schema;
use crate::schema::list;
use crate::spec::{Spec, Tool};

pub struct Server<'a> {
    pub spec: &'a Spec,
    pub config: &'a Config,
    /// Each tool's name as words, in the order of the tools.
    pub names: Vec<Prose<'a>>,
    pub tools_by_name: HashMap<&'a str, &'a Tool>,
    /// By a tool's pointer, a tool of another name that has the same description.
    twins: HashMap<&'a str, &'a Tool>,
    name_stems: OnceLock<HashSet<Stem>>,
    name_endings: OnceLock<HashSet<String>>,
    vocabulary: OnceLock<HashSet<String>>,
}

pub struct Subject<'a> {
    pub server: &'a Server<'a>,
    pub tool: &'a Tool,
    pub name: &'a Prose<'a>,
    /// Empty when the tool has none.
    pub description: Prose<'a>,
    pub sentences: Vec<Sentence>,
    pub is_english: bool,
    pub schemas: Vec<Subschema<'a>>,
    pub params: Vec<Param<'a>>,
    /// The names that stand out, each with the index of the parameter whose text holds it.
    mentions: Vec<(Mention<'a>, Option<usize>)>,
    own_names: OnceLock<HashSet<String>>,
}

impl<'a> Server<'a> {
    pub fn new(spec: &'a Spec, config: &'a Config) -> Self {
        let mut by_description: HashMap<String, Vec<&Tool>> = HashMap::default();
        for tool in &spec.tools {
            by_description
                .entry(description_key(tool))
                .or_default()
                .push(tool);
        }
        by_description.remove("");
        let twins = by_description.values().flat_map(|group| {
            let other = group.iter().find(|it| it.name != group[0].name);
            group.iter().filter_map(move |tool| {
                let twin = if tool.name == group[0].name {
                    other?
                } else {
                    &group[0]
                };
                Some((tool.pointer.as_str(), *twin))
            })
        });
        Self {
            spec,
            config,
            twins: twins.collect(),
            names: spec
                .tools
                .iter()
                .map(|tool| name_words(&tool.name))
                .collect(),
            tools_by_name: spec
                .tools
                .iter()
                .map(|tool| (tool.name.as_str(), tool))
                .collect(),
            name_stems: OnceLock::new(),
            name_endings: OnceLock::new(),
            vocabulary: OnceLock::new(),
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.config
            .server_name
            .as_deref()
            .or(self.spec.name.as_deref())
    }

    /// A tool of another name that has the same description.
    pub fn twin_of(&self, tool: &Tool) -> Option<&'a Tool> {
        self.twins.get(tool.pointer.as_str()).copied()
    }

    /// True when the word is part of some tool's name.
    pub fn names_use(&self, stem: Stem) -> bool {
        let all = || {
            self.names
                .iter()
                .flat_map(|name| &name.words)
                .map(|word| word.stem)
                .collect()
        };
        self.name_stems.get_or_init(all).contains(&stem)
    }

    /// True for a tool's name, with or without the prefix that a server or a client puts before it.
    pub fn has_tool(&self, name: &str) -> bool {
        let all = || {
            let endings = self.names.iter().flat_map(|name| {
                name.words
                    .iter()
                    .skip(1)
                    .take(2)
                    .map(|word| &name.text[word.start..])
            });
            endings.map(str::to_owned).collect()
        };
        let unprefixed = match name.contains("__") {
            true => name.rsplit("__").next().unwrap_or(name),
            false => name,
        };
        self.tools_by_name.contains_key(unprefixed)
            || self.name_endings.get_or_init(all).contains(name)
    }

    /// True for a property or a listed value of any tool, and for a prompt's or resource's name.
    pub fn knows(&self, name: &str) -> bool {
        self.vocabulary().contains(name)
    }

    fn vocabulary(&self) -> &HashSet<String> {
        let all = || {
            let prompts = self.spec.prompts.iter().map(|prompt| prompt.name.as_str());
            let mut names: HashSet<&str> = prompts
                .chain(
                    self.spec
                        .resources
                        .iter()
                        .map(|resource| resource.name.as_str()),
                )
                .collect();
            for root in self.spec.tools.iter().flat_map(|tool| {
                tool.output_schema
                    .as_deref()
                    .into_iter()
                    .chain([&*tool.input_schema])
            }) {
                schema::walk(root, &mut |_, schema| names.extend(vocabulary(schema)));
            }
            names.into_iter().map(str::to_owned).collect()
        };
        self.vocabulary.get_or_init(all)
    }
}

impl<'a> Subject<'a> {
    pub fn new(server: &'a Server<'a>, index: usize) -> Self {
        let tool = &server.spec.tools[index];
        let description = Prose::new(tool.description.as_deref().unwrap_or_default());
        let schemas = Subschema::all(tool);
        let params = params::all(&schemas, description.text);
        let texts = params
            .iter()
            .enumerate()
            .filter_map(|(index, param)| Some((param.description.as_ref()?, Some(index))));
        let mut names = Vec::new();
        for (prose, index) in std::iter::once((&description, None)).chain(texts) {
            names.extend(notable_mentions(prose.text).map(|mention| (mention, index)));
        }
        Self {
            server,
            tool,
            name: &server.names[index],
            sentences: description.sentences(),
            is_english: description.is_english(),
            params,
            mentions: names,
            own_names: OnceLock::new(),
            description,
            schemas,
        }
    }

    /// The tool's description and those of its parameters.
    pub fn texts(&self) -> impl Iterator<Item = (&Prose<'a>, Option<&Param<'a>>)> {
        let params = self
            .params
            .iter()
            .filter_map(|param| Some((param.description.as_ref()?, Some(param))));
        std::iter::once((&self.description, None)).chain(params)
    }

    /// True when one of `phrases` is in any of [`Self::texts`].
    pub fn says(&self, phrases: &Phrases) -> bool {
        let mut texts = self.texts();
        texts.any(|(prose, _)| phrases.is_match(&prose.lower))
    }

    /// The parameters that a caller writes: the outermost ones, or those inside them if all are
    /// mere wrappers, such as `params` or `body`.
    pub fn arguments(&self) -> impl Iterator<Item = &Param<'a>> + Clone {
        let outermost = &self.params[..self.params.partition_point(Param::is_top_level)];
        let wraps = |param: &Param<'_>| param.get("properties").is_some();
        let is_wrapped = outermost.len() <= 4 && outermost.iter().all(wraps);
        self.params.iter().filter(move |param| match is_wrapped {
            true => outermost
                .iter()
                .any(|it| std::ptr::eq(param.owner, it.inner)),
            false => param.is_top_level(),
        })
    }

    /// Every possible name in [`Self::texts`].
    pub fn mentions(&self) -> impl Iterator<Item = (Mention<'a>, Option<&Param<'a>>)> {
        let with_param = |&(mention, index): &(Mention<'a>, Option<usize>)| {
            (mention, index.map(|index| &self.params[index]))
        };
        self.mentions.iter().map(with_param)
    }

    /// True for one of the tool's own properties or listed values, in or out.
    pub fn has_name(&self, name: &str) -> bool {
        let all = || {
            let names = self
                .schemas
                .iter()
                .flat_map(|schema| vocabulary(schema.value));
            names
                .flat_map(|own| {
                    // The manuals of APIs with `PascalCase` fields often write them in `snake_case`.
                    let snake_case = own
                        .starts_with(char::is_uppercase)
                        .then(|| own.to_snake_case());
                    snake_case.into_iter().chain([own.to_lowercase()])
                })
                .collect()
        };
        self.own_names
            .get_or_init(all)
            .contains(&name.to_lowercase())
    }

    pub fn is_vague(&self) -> bool {
        is_vague(self.name, &self.description)
    }

    /// True for an English description that is worth giving advice on.
    pub fn takes_advice(&self) -> bool {
        self.is_english && !self.is_vague()
    }

    /// The class of the first verb in the tool's name.
    pub fn name_verb(&self) -> Class {
        self.name
            .first_verb()
            .map_or(Class::NONE, |verb| verb.class)
    }
}

/// True when a description is only words that could describe any tool.
pub fn is_vague(name: &Prose<'_>, prose: &Prose<'_>) -> bool {
    let is_named = |word: &Word| {
        let is_the_verb = name.first_verb().is_some_and(|verb| verb.stem == word.stem)
            && !word.class.is(Class::PLAIN);
        // `config` stands for "configuration".
        let is_spelt_out = name.words.iter().any(|part| {
            part.class.is(Class::PLAIN) && prose.word(word).starts_with(name.word(part))
        });
        !word.class.is(Class::FUNCTION | Class::HOLLOW)
            && (name.has_stem(word.stem) || is_spelt_out)
            && !is_the_verb
    };
    let is_proper_noun = |word: &Word| {
        let follows_word = prose.text[..word.start]
            .trim_end_matches(' ')
            .ends_with(|c: char| c.is_ascii_lowercase());
        follows_word
            && prose.is_capital(word)
            && prose.words.iter().any(|other| !prose.is_capital(other))
            && !word.class.is(Class::HOLLOW | Class::CUE)
    };
    let is_lone_letter = |word: &Word| prose.word(word).len() == 1;
    let says_something = |word: &Word| {
        word.is_specific()
            || word.class.is(Class::TECHNICAL)
                && (!word.class.is(Class::GENERIC)
                    || word.class.is(Class::PLAIN)
                    || prose.word(word).ends_with("ed"))
                && !prose.lower[..word.end].ends_with("for the user")
            || word.class.is(Class::FOREIGN)
            || prose.lower[..word.end].ends_with("available tools")
            || is_named(word)
            || is_proper_noun(word)
    };
    !prose.words.is_empty()
        && !prose
            .words
            .iter()
            .any(|word| !is_lone_letter(word) && says_something(word))
}

/// A description without its letter case, spacing, articles and final full stop.
fn description_key(tool: &Tool) -> String {
    let text = tool
        .description
        .as_deref()
        .unwrap_or_default()
        .trim()
        .trim_end_matches('.')
        .to_lowercase();
    text.split_whitespace()
        .filter(|word| !["a", "an", "the"].contains(word))
        .collect()
}

/// The place of a text from [`Subject::texts`].
pub fn text_place(param: Option<&Param<'_>>) -> Place {
    param.map_or(Place::DESCRIPTION, Param::description_place)
}

/// Rules compare every word of a description with these, so an absurd name must not add to them.
pub fn name_words(name: &str) -> Prose<'_> {
    const MOST_WORDS: usize = 32;
    let mut prose = Prose::new(name);
    prose.words.truncate(MOST_WORDS);
    prose
}

fn vocabulary(schema: &Value) -> impl Iterator<Item = &str> {
    let properties = schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(|map| map.keys());
    let values = list(schema, "enum")
        .iter()
        .chain(list(schema, "examples"))
        .chain(schema.get("const"))
        .chain(schema.get("default"));
    properties
        .map(String::as_str)
        .chain(values.filter_map(Value::as_str))
}
