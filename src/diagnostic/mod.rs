//! One type for lint findings, warnings and fatal errors.

mod render;
mod source;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::text::closest;
pub use source::{Location, MAX_FILE_BYTES, Position, Source, display_name, read_bytes};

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
    pub edit: Option<Box<Edit>>,
}

/// A change to a source that would put a finding right.
#[derive(Clone, Debug)]
pub struct Edit {
    pub location: Location,
    /// What to write in its place.
    pub text: String,
    /// Set when the edit is the one right answer: where a value's key starts in the source, and what that
    /// value must be afterwards.
    pub outcome: Option<(usize, serde_json::Value)>,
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
            edit: None,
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

/// A user's text made fit for a message: short, on one line, with no credential.
pub fn excerpt(text: &str) -> String {
    const LONGEST_QUOTE: usize = 60;
    let text = crate::secrets::credentials::redact(text);
    let mut short = String::with_capacity(text.len().min(2 * LONGEST_QUOTE));
    for word in text.split_whitespace() {
        short.extend([if short.is_empty() { "" } else { " " }, word]);
        if short.len() > LONGEST_QUOTE
            && let Some((cut, _)) = short.char_indices().nth(LONGEST_QUOTE)
        {
            short.truncate(cut);
            return short + "...";
        }
    }
    short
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
