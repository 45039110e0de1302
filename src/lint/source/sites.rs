//! Finds where the code names each tool, and where it declares the tool's parameters.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;

use super::code::{Code, keys};
use crate::schema;
use crate::spec::{Spec, Tool};

/// Words that define a type or a constant, which may hold a tool's schema.
const DEFINING: [&str; 8] = [
    "class",
    "struct",
    "const",
    "let",
    "var",
    "type",
    "interface",
    "static",
];
const ITEMS: [&str; 9] = [
    "def", "async", "class", "function", "export", "fn", "pub", "func", "impl",
];
const LONGEST_REGION: usize = 3000;
const LONGEST_SIGNATURE: usize = 200;
const MOST_REGIONS: usize = 40;

/// One tool in the code. Positions are indexes of words.
pub struct Site<'c> {
    code: &'c Code,
    pub name: Option<Range<usize>>,
    pub description: Option<usize>,
    /// The name of the Python function whose docstring the description is.
    function: Option<usize>,
    /// The tool's own code and the definitions that it refers to, those with most parameters first.
    regions: Vec<Range<usize>>,
}

/// A site for each tool of the spec.
pub fn sites<'c>(spec: &Spec, code: &'c Code) -> Vec<Site<'c>> {
    let mut sites: Vec<Site<'c>> = spec
        .tools
        .iter()
        .map(|tool| Site::new(tool, code))
        .collect();
    let mut starts: Vec<(usize, usize)> = Vec::new();
    for (index, site) in sites.iter().enumerate() {
        starts.extend(site.starts().map(|start| (start, index)));
    }
    starts.sort_unstable();
    for (index, (site, tool)) in sites.iter_mut().zip(&spec.tools).enumerate() {
        // A tool's own code ends where another tool's starts, or the file's next function or class.
        let region = |start: usize| {
            let mut later = starts[starts.partition_point(|(other, _)| *other <= start)..].iter();
            let next = later
                .find(|(_, other)| *other != index)
                .map_or(usize::MAX, |(next, _)| *next);
            let end = next.min(code.file_end(start)).min(start + LONGEST_REGION);
            let starts_item =
                |at: &usize| code.before(*at).ends_with('\n') && ITEMS.contains(&code.text(*at));
            start..(start + 1..end).find(starts_item).unwrap_or(end)
        };
        site.regions = site.starts().map(region).collect();
        site.follow_definitions();
        let names: Vec<&str> = schema::properties(&tool.input_schema)
            .map(|(name, _)| name)
            .collect();
        let declared = |region: &Range<usize>| {
            names
                .iter()
                .filter(|name| declarations(code, region, name).next().is_some())
                .count()
        };
        site.regions
            .sort_by_cached_key(|region| Reverse(declared(region)));
    }
    sites
}

impl<'c> Site<'c> {
    fn new(tool: &Tool, code: &'c Code) -> Self {
        let text = keys(tool.description.as_deref().unwrap_or_default());
        let describe = |near: Option<usize>| code.find(&text, 0, near).map(|run| run.at);
        let name = |near: Option<usize>| {
            let ranked = namings(code, &tool.name).into_iter();
            let best = ranked.min_by_key(|(words, is_definition)| {
                (
                    code.is_copy(words.start),
                    !is_definition,
                    code.distance(words.start, near),
                )
            });
            best.map(|(words, _)| words)
        };
        // Either may stand in several places, so each is sought near the other.
        let start = |words: &Option<Range<usize>>| words.as_ref().map(|words| words.start);
        let name = name(describe(start(&name(None))));
        let description = describe(start(&name));
        // A name that the code computes is not found, but a docstring still has its function's.
        let function = |text: usize| {
            let before = text.saturating_sub(LONGEST_SIGNATURE)..text;
            let at = before.rev().find(|at| {
                code.text(*at) == "def" && code.distance(*at, Some(text)) < usize::MAX
            })?;
            Some(at + 1)
        };
        Self {
            code,
            description,
            function: description
                .filter(|at| code.before(*at).trim_end().ends_with("\"\"\""))
                .and_then(function),
            name,
            regions: Vec::new(),
        }
    }

    fn starts(&self) -> impl Iterator<Item = usize> + use<> {
        self.name
            .as_ref()
            .map(|name| name.start)
            .into_iter()
            .chain(self.function.filter(|_| self.name.is_none()))
            .chain(self.description)
    }

    /// The tool's name, or else its description.
    pub fn anchor(&self) -> Option<usize> {
        self.starts().next()
    }

    /// Adds the classes, structs and constants that the tool's code names, and those that they name.
    fn follow_definitions(&mut self) {
        let (code, mut seen, mut next) = (self.code, HashSet::default(), 0);
        while next < self.regions.len() && self.regions.len() < MOST_REGIONS {
            for at in self.regions[next].clone() {
                let word = code.text(at);
                if !word.contains(char::is_uppercase) && !word.contains("schema")
                    || !seen.insert(word)
                {
                    continue;
                }
                let key = keys(word);
                let defined = code
                    .occurrences(&key)
                    .filter(|other| code.text(*other) == word && is_definition(code, *other));
                let nearest = defined
                    .min_by_key(|other| (code.is_copy(*other), code.distance(*other, Some(at))));
                self.regions.extend(nearest.map(|start| code.block(start)));
            }
            next += 1;
        }
    }

    /// Where a parameter is declared. Failing the tool's own code, the declaration nearest to `near`.
    pub fn parameter(&self, name: &str, near: Option<usize>) -> Option<Range<usize>> {
        let (code, key) = (self.code, keys(name));
        let own = self
            .regions
            .iter()
            .find_map(|region| declarations(code, region, name).next());
        own.or_else(|| {
            let all = code
                .occurrences(&key)
                .map(|at| at..at + key.len())
                .filter(|words| is_declaration(code, words));
            let near = near.or(self.anchor());
            all.filter(|words| code.distance(words.start, near) < usize::MAX)
                .min_by_key(|words| code.distance(words.start, near))
        })
    }

    /// How often the tool's code declares or documents a name.
    pub fn count_declarations(&self, name: &str) -> usize {
        let all = self
            .regions
            .iter()
            .flat_map(|region| declarations(self.code, region, name));
        all.collect::<HashSet<_>>().len()
    }

    /// Where the tool's code has a word such as `readOnlyHint`.
    pub fn keyword(&self, keyword: &str) -> Option<usize> {
        let key = keys(keyword);
        self.code
            .occurrences(&key)
            .find(|at| self.regions.iter().any(|region| region.contains(at)))
    }
}

/// Each place that has a tool's name as a string or as a function's, and whether it defines the tool.
pub fn namings(code: &Code, name: &str) -> Vec<(Range<usize>, bool)> {
    let key = keys(name);
    let naming = |at: usize| {
        let (words, before) = (at..at + key.len(), code.before(at));
        let lead = before.trim_end_matches(['"', '\'']).trim_end();
        if ["def", "fn", "func", "function"]
            .iter()
            .any(|word| lead.ends_with(word))
        {
            return Some((words, code.text(at) == name));
        }
        let is_compared = lead.ends_with("==") || lead.ends_with("!=");
        let is_given = lead.ends_with(['(', ':', '=']) && !is_compared;
        (code.is_quoted(&words) || is_given && code.is_whole_string(&words))
            .then_some((words, is_given))
    };
    code.occurrences(&key).filter_map(naming).collect()
}

fn is_definition(code: &Code, at: usize) -> bool {
    let line = code.before(at).rsplit('\n').next().unwrap_or_default();
    let is_keyword = |word: &str| DEFINING.contains(&word);
    line.split_whitespace().next_back().is_some_and(is_keyword)
        && !line.starts_with([' ', '\t'])
        && !line.starts_with("import")
        || line.is_empty() && code.after(at).starts_with(" = ")
}

fn declarations(
    code: &Code,
    region: &Range<usize>,
    name: &str,
) -> impl Iterator<Item = Range<usize>> {
    let key = keys(name);
    let is_name = move |words: &Range<usize>| {
        !key.is_empty() && code.keys(words.clone()).eq(key.iter().copied())
    };
    let length = keys(name).len();
    region
        .clone()
        .map(move |at| at..at + length)
        .filter(is_name)
        .filter(|words| is_declaration(code, words))
}

/// True for `name: T`, `"name": {...}`, `WithString("name")`, `json:"name"` and a Python argument.
fn is_declaration(code: &Code, words: &Range<usize>) -> bool {
    let (before, after) = (code.before(words.start), code.after(words.end - 1));
    let rest = after.trim_start_matches(['"', '\'', '?']);
    // `type: "string"` and `name="tool"` are keys of the schema or of the tool itself.
    let value = rest.trim_start_matches([' ', ':', '=']);
    let is_setting = value.len() < rest.len() && value.trim_start().starts_with(['"', '\'', '`']);
    let is_argument = code.is_python(words.start)
        && before.trim_end().ends_with(['(', ','])
        && (rest.starts_with([',', ')'])
            || rest.starts_with('=')
                && before
                    .rsplit('\n')
                    .next()
                    .is_some_and(|line| line.contains("def ")));
    let is_entry = rest.starts_with(" (") && before.trim_end_matches([' ', '-']).ends_with('\n');
    let is_typed = rest.starts_with(':') && !rest.starts_with("::");
    let is_named = code.is_quoted(words)
        && before
            .trim_end_matches(['"', '\''])
            .trim_end()
            .ends_with(['(', ':'])
        && !rest.starts_with('\n');
    !before.ends_with('.') && !is_setting && (is_typed || is_named || is_argument || is_entry)
}
