//! How a server is started or reached, independent of any client's format.

use std::path::Path;

use super::variables::{Part, Template};
use crate::secrets::{Redactor, is_secret_name, setting};

/// Where a server that uses search is told which tools are off.
pub(super) const RULES_VARIABLE: &str = "MCP_DISABLED_TOOLS";
pub(super) const RULES_HEADER: &str = "Mcp-Disabled-Tools";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    StreamableHttp,
    Sse,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub transport: Transport,
    /// The program, or the URL of a remote server.
    pub target: Template,
    pub args: Vec<Template>,
    pub cwd: Option<Template>,
    /// A program's environment variables, or a remote server's headers.
    pub values: Vec<(String, Template)>,
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::StreamableHttp => "streamable-http",
            Self::Sse => "sse",
        }
    }
}

impl Launch {
    pub fn new(transport: Transport, target: Template) -> Self {
        Self {
            transport,
            target,
            args: Vec::new(),
            cwd: None,
            values: Vec::new(),
        }
    }

    pub fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        let values = self.values.iter_mut().map(|(_, value)| value);
        [&mut self.target]
            .into_iter()
            .chain(&mut self.args)
            .chain(&mut self.cwd)
            .chain(values)
    }

    /// True if a secret is passed, be it written out or taken from a variable.
    pub fn passes_secret(&self) -> bool {
        self.settings().any(|(name, template)| {
            !setting::find(&name, &template.to_string()).is_empty()
                || template.0.iter().any(is_secret_variable)
        })
    }

    /// What to mask in all that the server says. That includes every literal variable and
    /// header, since a name need not show that it holds a secret.
    pub fn secrets(&self, workspace: &Path) -> Redactor {
        let mut found = Vec::new();
        for (name, template) in self.settings() {
            let text = template.expand(workspace);
            let named = setting::find(&name, &text)
                .into_iter()
                .map(|secret| secret.span);
            // A path's random folder is no secret, and says where a fault lies.
            let random = setting::random_words(&text).filter(|_| !setting::is_path(&text));
            found.extend(named.chain(random).map(|span| text[span].to_owned()));
            let variables = template.0.iter().filter(|part| is_secret_variable(part));
            found.extend(variables.map(|part| part.expand(workspace)));
        }
        for (_, template) in self.values.iter().filter(|(name, _)| !holds_rules(name)) {
            let text = template.expand(workspace);
            let is_switch = ["true", "false"].contains(&text.to_lowercase().as_str());
            let value = &text[setting::after_scheme(&text, 0..text.len())];
            if template.is_literal() && !is_switch || value.len() < text.len() {
                found.push(value.to_owned());
            }
        }
        found
            .iter()
            .flat_map(|value| setting::with_parts(value))
            .collect()
    }

    /// Each text, with its key or the option that it follows.
    fn settings(&self) -> impl Iterator<Item = (String, &Template)> {
        let previous = [&self.target].into_iter().chain(&self.args);
        let args = previous.zip(&self.args).map(|(previous, arg)| {
            (
                setting::option_before(&previous.to_string(), &arg.to_string()).to_owned(),
                arg,
            )
        });
        let values = self
            .values
            .iter()
            .filter(|(name, _)| !holds_rules(name))
            .map(|(name, value)| (name.clone(), value));
        [(String::new(), &self.target)]
            .into_iter()
            .chain(args)
            .chain(values)
    }
}

/// True for that variable and that header, whose values are no secrets.
pub(super) fn holds_rules(name: &str) -> bool {
    name == RULES_VARIABLE || name.eq_ignore_ascii_case(RULES_HEADER)
}

fn is_secret_variable(part: &Part) -> bool {
    matches!(part, Part::Env { name, .. } if is_secret_name(name))
}
