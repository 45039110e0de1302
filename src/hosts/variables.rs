//! Text with variables in it, and how each client writes them.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fmt};

use regex::{Captures, Regex};

/// Whatever some client takes for a variable.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{([^${}]+)\}|\{((?:env|file):[^{}]+)\}|\$([A-Za-z_][A-Za-z0-9_]*)")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `${env:NAME}` and `${workspaceFolder}`. bob-mcp's own flags use it too.
    Bob,
    /// Those two, `${userHome}`, `${input:ID}` and more of the editor's own.
    Editor,
    /// `${NAME}` and `${NAME:-default}`.
    Braces,
    /// Those two, and `$NAME`.
    Shell,
    /// `{env:NAME}` and `{file:PATH}`.
    NoDollar,
    /// Text is never expanded.
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Literal(String),
    Env {
        name: String,
        default: Option<String>,
    },
    Workspace,
    Home,
    /// A value that the editor asks the user for, by its ID.
    Input(String),
    /// Something that only this client can fill in, as written.
    Other(String),
}

/// Text with variables, in no client's notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(pub Vec<Part>);

/// Each `${...}`, `{env:...}` and `{file:...}`, whether or not a client expands it.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    (PLACEHOLDER.captures_iter(text)).filter_map(|found| {
        Some((
            found.get_match().range(),
            found.get(1).or(found.get(2))?.as_str(),
        ))
    })
}

impl Notation {
    /// The variables that a client with this notation expands.
    pub fn references(self, text: &str) -> impl Iterator<Item = (Range<usize>, Part)> {
        (PLACEHOLDER.captures_iter(text))
            .filter_map(move |found| Some((found.get_match().range(), self.read(&found)?)))
    }

    fn read(self, found: &Captures<'_>) -> Option<Part> {
        const EDITORS_OWN: [&str; 6] = [
            "workspaceFolder",
            "pathSeparator",
            "/",
            "cwd",
            "config:",
            "command:",
        ];
        let other = || Part::Other(found[0].to_owned());
        let [braced, no_dollar, bare] =
            [1, 2, 3].map(|group| found.get(group).map(|it| it.as_str()));
        match self {
            Self::Bob | Self::Editor => match (braced?, braced?.split_once(':')) {
                ("workspaceFolder", _) => Some(Part::Workspace),
                (_, Some(("env", name))) => Some(Part::env(name)),
                _ if self == Self::Bob => None,
                ("userHome", _) => Some(Part::Home),
                (_, Some(("input", id))) => Some(Part::Input(id.to_owned())),
                (inner, _) => EDITORS_OWN
                    .iter()
                    .any(|it| inner.starts_with(it))
                    .then(other),
            },
            Self::Braces | Self::Shell => {
                let inner = braced.or(bare.filter(|_| self == Self::Shell))?;
                let (name, default) = inner.split_once(":-").unzip();
                let name = name.unwrap_or(inner);
                (name != "workspaceFolder" && !name.contains(':')).then(|| Part::Env {
                    name: name.to_owned(),
                    default: default.map(str::to_owned),
                })
            }
            // The `$` of `${env:NAME}` stays in the text, so that form is never right.
            Self::NoDollar => Some(
                no_dollar?
                    .strip_prefix("env:")
                    .map_or_else(other, Part::env),
            ),
            Self::Plain => None,
        }
    }

    pub fn parse(self, text: &str) -> Template {
        let (mut parts, mut done) = (Vec::new(), 0);
        for (span, part) in self.references(text) {
            parts.extend([Part::Literal(text[done..span.start].to_owned()), part]);
            done = span.end;
        }
        parts.push(Part::Literal(text[done..].to_owned()));
        parts.retain(|part| *part != Part::Literal(String::new()));
        Template(parts)
    }

    /// `None` for a part that this notation cannot express, or would take for something else.
    pub fn write(self, part: &Part) -> Option<String> {
        Some(match (part, self) {
            (Part::Literal(text), Self::NoDollar) if text.contains("{env:") => return None,
            (Part::Literal(text), _) => self
                .references(text)
                .next()
                .is_none()
                .then(|| text.clone())?,
            (_, Self::Plain) => return None,
            (
                Part::Env {
                    name,
                    default: Some(default),
                },
                Self::Braces | Self::Shell,
            ) => {
                format!("${{{name}:-{default}}}")
            }
            (
                Part::Env {
                    default: Some(default),
                    ..
                },
                _,
            ) if !default.is_empty() => return None,
            (Part::Env { name, .. }, Self::Bob | Self::Editor) => format!("${{env:{name}}}"),
            (Part::Env { name, .. }, Self::Braces | Self::Shell) => format!("${{{name}}}"),
            (Part::Env { name, .. }, Self::NoDollar) => format!("{{env:{name}}}"),
            (Part::Workspace, Self::Bob | Self::Editor) => "${workspaceFolder}".to_owned(),
            (Part::Home, Self::Editor) => "${userHome}".to_owned(),
            (Part::Home, _) => self.write(&Part::env(if cfg!(windows) {
                "USERPROFILE"
            } else {
                "HOME"
            }))?,
            (Part::Input(id), Self::Editor) => format!("${{input:{id}}}"),
            (Part::Other(text), _) => self.references(text).next().map(|_| text.clone())?,
            (Part::Workspace | Part::Input(_), _) => return None,
        })
    }
}

impl Part {
    pub fn env(name: &str) -> Self {
        Self::Env {
            name: name.to_owned(),
            default: None,
        }
    }

    /// A variable that is empty if it is not set, even in a client that would leave it as text.
    pub fn optional_env(name: &str) -> Self {
        Self::Env {
            name: name.to_owned(),
            default: Some(String::new()),
        }
    }

    /// An unset variable is empty.
    pub fn expand(&self, workspace: &Path) -> String {
        match self {
            Self::Env { name, default } => {
                let value = env::var_os(name).filter(|it| !it.is_empty());
                let value = value.map(|it| it.to_string_lossy().into_owned());
                value.or_else(|| default.clone()).unwrap_or_default()
            }
            Self::Workspace => workspace.display().to_string(),
            Self::Home => env::home_dir().unwrap_or_default().display().to_string(),
            Self::Literal(_) | Self::Input(_) | Self::Other(_) => self.to_string(),
        }
    }
}

impl Template {
    pub fn literal(text: impl Into<String>) -> Self {
        Self(vec![Part::Literal(text.into())])
    }

    /// A path inside the workspace, in a form that is the same on every machine.
    pub fn in_workspace(path: &Path, workspace: &Path) -> Option<Self> {
        let below = path.strip_prefix(workspace).ok()?.iter();
        let below: String = below.map(|name| format!("/{}", name.display())).collect();
        let rest = (!below.is_empty()).then_some(Part::Literal(below));
        Some(Self([Part::Workspace].into_iter().chain(rest).collect()))
    }

    pub fn is_literal(&self) -> bool {
        self.0.iter().all(|part| matches!(part, Part::Literal(_)))
    }

    pub fn expand(&self, workspace: &Path) -> String {
        self.0.iter().map(|part| part.expand(workspace)).collect()
    }
}

/// As a message shows it. A default is left out, as it may be a secret.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) | Self::Other(text) => f.write_str(text),
            Self::Env { name, .. } => write!(f, "${{env:{name}}}"),
            _ => f.write_str(&Notation::Editor.write(self).unwrap_or_default()),
        }
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| part.fmt(f))
    }
}
