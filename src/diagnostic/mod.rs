//! The one type for everything that bob-mcp has to say: lint findings, warnings and fatal errors.

mod render;
mod source;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use render::{defuse, printable};
pub use source::{Location, Position, Source, display_name, read_bytes};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The rule or check that spoke, if one did.
    pub rule: Option<&'static str>,
    /// A short lowercase phrase that names the fault.
    pub message: String,
    /// The next step.
    pub help: Option<String>,
    pub location: Option<Location>,
    /// False where the source line may hold a secret.
    pub show_snippet: bool,
    pub tool: Option<String>,
    /// The JSON Pointer of the value in its document.
    pub pointer: Option<String>,
}

/// Why a job could not be done: every fault found in one run.
#[derive(Clone, Debug)]
pub struct Error(pub Vec<Diagnostic>);

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            rule: None,
            message: message.into(),
            help: None,
            location: None,
            show_snippet: true,
            tool: None,
            pointer: None,
        }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A failed file operation, such as "could not read a.yaml: ...".
    pub fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let diagnostic = Self::error(format!("could not {verb} {}: {error}", display_name(path)));
        match error.kind() {
            NotFound | NotADirectory => diagnostic.help("check the path"),
            IsADirectory => diagnostic.help("name a file, not a folder"),
            PermissionDenied | ReadOnlyFilesystem => diagnostic.help("check its permissions"),
            StorageFull => diagnostic.help("free some disk space and run the command again"),
            _ => diagnostic,
        }
    }

    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn rule(mut self, rule: &'static str) -> Self {
        self.rule = Some(rule);
        self
    }

    pub fn without_snippet(mut self) -> Self {
        self.show_snippet = false;
        self
    }

    /// Helps with the closest of `known` to `word`, or else with the list of them.
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 20;
        let known: Vec<&str> = known.into_iter().collect();
        match closest(word, known.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if (1..=MOST_LISTED).contains(&known.len()) => {
                self.help(format!("expected one of: {}", known.join(", ")))
            }
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let word = fold(word);
    let length = word.chars().count();
    let allowed = (length / 3).clamp(1, 3);
    // Each edit changes the length by one at most, and the set of letters by two.
    let letters = |text: &str| {
        let letters = text.chars().filter(|c| !matches!(c, '_' | '-'));
        letters.fold((0_usize, 0_u32), |(count, set), c| {
            (count + 1, set | 1 << (c as u32 % 32))
        })
    };
    let (_, own_set) = letters(&word);
    let may_be_near = |candidate: &&str| {
        let (count, set) = letters(candidate);
        count.abs_diff(length) <= allowed && (set ^ own_set).count_ones() as usize <= 2 * allowed
    };
    candidates
        .into_iter()
        .filter(may_be_near)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|diagnostic| writeln!(f, "{}", diagnostic.render(false)))
    }
}

impl std::error::Error for Error {}
