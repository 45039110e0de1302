//! What `new` and `sync` say when they end.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Flags;
use crate::bob::{self, Scope};
use crate::cli::{Format, output};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::generate::Language;
use crate::project::hosting::{self, Auth};
use crate::project::{Change, Project, Settings, SpecSource, Survey, Verb};
use crate::report::{self, Report, counted};

const MOST_LISTED: usize = 8;

#[derive(Default)]
pub struct Summary {
    folder: PathBuf,
    settings: Settings,
    spec_file: PathBuf,
    tools: Vec<String>,
    findings: Vec<Diagnostic>,
    is_dry_run: bool,
    skips_lint: bool,
    pub is_built: bool,
    pub is_registered: bool,
    /// True if a server that is running now is out of date.
    pub needs_restart: bool,
    pub configs: Vec<bob::Change>,
    /// Where the user's displaced files were copied.
    pub copies: Option<PathBuf>,
    pub unset: Vec<String>,
    /// Present if the project serves HTTP.
    pub auth: Option<Auth>,
}

impl Summary {
    pub fn new(
        project: &Project,
        source: &SpecSource,
        findings: &[Diagnostic],
        flags: &Flags,
    ) -> Self {
        Self {
            folder: project.folder.clone(),
            settings: project.settings.clone(),
            spec_file: project.folder.join(&source.file_name),
            tools: source
                .spec
                .tools
                .iter()
                .map(|tool| tool.name.clone())
                .collect(),
            findings: findings.to_vec(),
            is_dry_run: flags.dry_run,
            skips_lint: flags.no_lint,
            ..Self::default()
        }
    }

    pub fn print(&self, survey: &Survey, format: Format) -> Result<()> {
        match format {
            Format::Json => output::json(&self.json(survey)),
            Format::Text if self.is_dry_run => {
                let diffs: String = self.configs.iter().map(bob::Change::diff).collect();
                let files = file_lines(&survey.changes);
                output::result(&printable(&format!(
                    "In {}:\n{files}{diffs}This was a dry run: nothing was changed.\n",
                    self.folder.display()
                )))
            }
            Format::Text => output::result(&printable(&self.text(survey))),
        }
    }

    fn json(&self, survey: &Survey) -> Value {
        json!({
            "name": self.settings.name,
            "project": self.folder.to_string_lossy(),
            "spec": self.spec_file.to_string_lossy(),
            "language": self.settings.language,
            "scope": self.settings.scope,
            "transport": self.settings.transport,
            "url": self.settings.url,
            "auth": self.auth,
            "tools": self.tools,
            "dryRun": self.is_dry_run,
            "built": self.is_built,
            "registered": self.is_registered,
            "files": survey.changes,
            "configs": self.configs.iter().map(|change| change.file.path.to_string_lossy()).collect::<Value>(),
            "unwritten": survey.unwritten,
            "orphans": survey.orphans,
            "unsetVariables": self.unset,
            "findings": findings_json(&self.findings),
            "next": self.next_steps(survey),
        })
    }

    fn text(&self, survey: &Survey) -> String {
        let state = match (self.is_registered, self.is_built) {
            (true, _) => "is registered in Bob",
            (_, true) => "is built and answers, but is not registered",
            _ => "is written, but not built or registered",
        };
        let mut text = format!(
            "\n{} {state} ({}).\n\n",
            self.settings.name,
            counted(self.tools.len(), "tool")
        );
        let mut row = |label: &str, value: String| text += &format!("  {label:<9}{value}\n");
        row("Project", self.folder.display().to_string());
        if survey
            .changes
            .iter()
            .any(|change| self.spec_file.ends_with(&change.path))
        {
            row(
                "Spec",
                format!("{} (from now on, edit this copy)", self.spec_file.display()),
            );
        }
        for change in &self.configs {
            row("Config", change.file.path.display().to_string());
        }
        if let Some(copies) = &self.copies {
            row(
                "Replaced",
                format!("your earlier files are in {}", copies.display()),
            );
        }
        for path in survey.unwritten.iter().take(MOST_LISTED) {
            row("To write", path.clone());
        }
        if survey.unwritten.len() > MOST_LISTED {
            row(
                "",
                format!("and {} more", survey.unwritten.len() - MOST_LISTED),
            );
        }
        let steps: String = self
            .next_steps(survey)
            .iter()
            .map(|step| format!("  {step}\n"))
            .collect();
        if steps.is_empty() {
            text
        } else {
            format!("{text}\nNext:\n{steps}")
        }
    }

    fn next_steps(&self, survey: &Survey) -> Vec<String> {
        let flag = if self.skips_lint { " --no-lint" } else { "" };
        let sync = format!("bob-mcp sync {}{flag}", shell_word(&self.folder));
        let mut steps = Vec::new();
        if !self.unset.is_empty() {
            let names = self.unset.join(", ");
            steps.push(format!(
                "Unless Bob's environment has {names}, run this in a terminal to be asked: {sync}"
            ));
        }
        if !survey.unwritten.is_empty() {
            steps.push(format!(
                "Write {}, then run: {sync}",
                counted(survey.unwritten.len(), "handler")
            ));
        } else if !self.is_registered {
            steps.push(format!("To register it, run: {sync}"));
        }
        if let Some(auth) = self.auth {
            steps.extend(self.hosting_steps(auth));
        }
        if self.settings.url.is_some() {
            return steps;
        }
        let is_new = self.configs.iter().any(|change| change.old.is_none());
        if self.is_registered
            && self.needs_restart
            && self.configs.is_empty()
            && self.settings.scope == Scope::Project
        {
            steps.push(format!(
                "Restart {} in Bob's MCP settings, so that the new build runs.",
                self.settings.name
            ));
        } else if let Some(tool) = self
            .tools
            .first()
            .filter(|_| self.is_registered && is_new && survey.unwritten.is_empty())
        {
            steps.push(format!(
                "Ask Bob to use {tool}, or try it with `bob-mcp call`."
            ));
        }
        steps
    }

    /// How to start the HTTP server, and how Bob gets in.
    fn hosting_steps(&self, auth: Auth) -> [String; 2] {
        let Settings { name, url, .. } = &self.settings;
        let start = match self.settings.language {
            Language::Typescript => "npm start",
            Language::Rust => "cargo run",
        };
        let folder = shell_word(&self.folder);
        let (token, variable) = (hosting::TOKEN, hosting::token_variable(name));
        let reach = match (url, auth) {
            (None, _) => format!(
                "Bob starts its own copy over stdio. Once the server is hosted, run: bob-mcp sync {folder} --url URL"
            ),
            (Some(url), Auth::OAuth) => format!("Bob calls {url}, and asks you to sign in."),
            (Some(url), Auth::Token) => format!(
                "Bob calls {url}. Set {variable} in Bob's environment to the server's {token}."
            ),
        };
        let guard = match auth {
            Auth::Token => format!(", guarded by the {token} in .env"),
            Auth::OAuth => String::new(),
        };
        [
            format!("To serve HTTP{guard}, run: cd {folder} && {start}"),
            reach,
        ]
    }
}

pub fn findings_json(findings: &[Diagnostic]) -> Value {
    let text = Report {
        findings,
        ..Report::default()
    }
    .render(report::Format::Json);
    serde_json::from_str::<Value>(&text).unwrap_or_default()["findings"].take()
}

pub fn file_lines(changes: &[Change]) -> String {
    let line = |change: &Change| match change.verb {
        Verb::Create => format!("  create {}\n", change.path),
        Verb::Update => format!("  update {}\n", change.path),
        Verb::Remove => format!("  remove {}\n", change.path),
    };
    changes.iter().map(line).collect()
}

pub fn orphans(survey: &Survey) -> Vec<Diagnostic> {
    let warning = |path: &String| {
        Diagnostic::warning(format!(
            "{path} has no tool in the spec, and is left out of the build"
        ))
        .help("if the tool was renamed, move its code to the new handler; else delete it")
    };
    survey.orphans.iter().map(warning).collect()
}

/// A path as it can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain =
        |c: char| c.is_alphanumeric() || "/._-:".contains(c) || (cfg!(windows) && c == '\\');
    match text.chars().all(is_plain) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', "'\\''")),
    }
}
