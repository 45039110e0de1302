//! Chooses operations by tag, path, method or ID.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};

use super::Operation;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Tag,
    Path,
    Method,
    /// An operation's ID, its tool's name, or its method and path.
    Operation,
}

/// Patterns have no letter case, and `*` in them stands for any text.
#[derive(Default, PartialEq)]
pub struct Selection {
    /// An operation must match a pattern of every facet that has any.
    pub include: Vec<(Facet, String)>,
    pub exclude: Vec<(Facet, String)>,
    pub deprecated: bool,
}

impl Facet {
    fn of<'o>(self, operation: &'o Operation) -> Vec<&'o str> {
        match self {
            Self::Tag => operation.tags.iter().map(String::as_str).collect(),
            Self::Path => vec![operation.path],
            Self::Method => vec![&operation.method],
            Self::Operation => {
                let names = operation.operation_id.iter().chain([&operation.tool]);
                names
                    .chain([&operation.label])
                    .map(String::as_str)
                    .collect()
            }
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Path => "path",
            Self::Method => "method",
            Self::Operation => "ID",
        }
    }
}

pub struct Filter {
    facet: Facet,
    pattern: Regex,
}

impl Filter {
    pub fn new(facet: Facet, text: &str, operations: &[Operation]) -> Result<Self> {
        let glob = |text: &str| regex::escape(text).replace(r"\*", ".*");
        let pattern = match facet {
            // A path stands for those below it too.
            Facet::Path => format!("^/?{}([/?#].*)?$", glob(text.trim_matches('/'))),
            _ => format!("^{}$", glob(text)),
        };
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let pattern = pattern.map_err(|_| Diagnostic::error("a pattern is too long"))?;
        let filter = Self { facet, pattern };
        // A misspelt exclusion would quietly let in what it was meant to keep out. A method that
        // the API does not use is no misspelling.
        let is_method = facet == Facet::Method && super::operation::is_method(text);
        if is_method || operations.iter().any(|operation| filter.matches(operation)) {
            return Ok(filter);
        }
        let known: BTreeSet<&str> = operations.iter().flat_map(|each| facet.of(each)).collect();
        Err(
            Diagnostic::error(format!("no operation has the {} `{text}`", facet.word()))
                .help("`bob-mcp import DOCUMENT --list` shows what there is")
                .suggest(text, known)
                .into(),
        )
    }

    fn matches(&self, operation: &Operation) -> bool {
        let texts = self.facet.of(operation);
        texts.iter().any(|text| self.pattern.is_match(text))
    }
}

/// How many chosen operations become no tool, by the reason.
#[derive(Default)]
pub struct LeftOut {
    pub deprecated: usize,
    pub disabled: usize,
}

impl Selection {
    /// The operations that the patterns choose, deprecated or not.
    pub(super) fn apply<'a>(&self, operations: &[Operation<'a>]) -> Result<Vec<Operation<'a>>> {
        let compile = |patterns: &[(Facet, String)]| -> Result<Vec<Filter>> {
            let patterns = patterns.iter();
            patterns
                .map(|(facet, text)| Filter::new(*facet, text, operations))
                .collect()
        };
        let (include, exclude) = (compile(&self.include)?, compile(&self.exclude)?);
        let chosen = operations.iter().filter(|operation| {
            let matched = include.iter().filter(|filter| filter.matches(operation));
            let matched: Vec<Facet> = matched.map(|filter| filter.facet).collect();
            include.iter().all(|filter| matched.contains(&filter.facet))
                && !exclude.iter().any(|filter| filter.matches(operation))
        });
        Ok(chosen.cloned().collect())
    }

    /// Drops the deprecated and the disabled operations that were not asked for by name.
    pub(super) fn keep_current<'a>(
        &self,
        mut operations: Vec<Operation<'a>>,
    ) -> (Vec<Operation<'a>>, LeftOut) {
        let mut left_out = LeftOut::default();
        operations.retain(|operation| {
            let names_it = |(facet, text): &(Facet, String)| {
                let names = facet.of(operation);
                *facet == Facet::Operation
                    && names.iter().any(|name| name.eq_ignore_ascii_case(text))
            };
            let count = match operation {
                _ if self.include.iter().any(names_it) => return true,
                Operation { disabled: true, .. } => &mut left_out.disabled,
                Operation {
                    deprecated: true, ..
                } if !self.deprecated => &mut left_out.deprecated,
                _ => return true,
            };
            *count += 1;
            false
        });
        (operations, left_out)
    }
}
