//! `lint` and `explain`.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::config::selector::Selector;
use super::{Outcome, output};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::lint::{self, rules};
use crate::ops;
use crate::ops::lint::{Request, Snapshot, Target};
use crate::report::{Format, Report, RuleSummary, Scores, counted};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the descriptions and schemas of specs or a running server
    #[command(after_help = "Example:
  bob-mcp lint
  bob-mcp lint --fix --client gemini
  bob-mcp lint --against origin/main --format github
  bob-mcp lint --against origin/main -- python server.py")]
    Lint(Box<Args>),
    /// Show a lint rule's documentation, or list the rules
    #[command(after_help = "Example:\n  bob-mcp explain description-vague")]
    Explain {
        /// The rule's name, as a finding shows it, or `score`
        rule: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Args {
    /// Specs, saved tool lists or folders; `-` is standard input
    /// [default: every mcp-tools.* below the current folder]
    #[arg(value_name = "PATH", conflicts_with_all = ["server", "url", "command"])]
    paths: Vec<PathBuf>,
    /// Report only what is new since a git ref, and breaking changes
    #[arg(long, value_name = "REF")]
    against: Option<String>,
    /// Make the repairs that have one right answer, keeping comments and layout
    #[arg(long, conflicts_with_all = ["server", "url", "command"])]
    fix: bool,
    /// A running server's committed tool list, for finding breaking changes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "fix"])]
    snapshot: Option<PathBuf>,
    /// Rewrite the snapshot
    #[arg(long, requires = "snapshot")]
    update: bool,
    /// How to report; `github` also writes the job's step summary
    #[arg(long, default_value = "text")]
    format: Format,
    /// The least severity that fails the run
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    /// Show every finding, and what each sentence scored
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    selector: Selector,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

pub fn run(command: Command) -> Result<Outcome> {
    let text = match command {
        Command::Lint(args) => return lint(&args).map_err(|error| failure(error, args.format)),
        Command::Explain { rule: Some(name) } if name == "score" => {
            lint::SCORE_EXPLANATION.to_owned()
        }
        Command::Explain { rule: Some(name) } => {
            rules::find(&name).map_err(|fault| *fault)?.explanation()
        }
        Command::Explain { rule: None } => rules::index(),
    };
    output::result(&text).map(|()| Outcome::Clean)
}

fn lint(args: &Args) -> Result<Outcome> {
    // A credential that the linter recognises is left for it to report, and to hide.
    let is_unknown = |value: &str| crate::secrets::credentials::find(value).is_empty();
    let target = match args.selector.list(is_unknown)? {
        Some(listing) => {
            let snapshot = args.snapshot.clone().map(|file| Snapshot {
                file,
                update: args.update,
            });
            Target::Server(listing, snapshot)
        }
        None if args.snapshot.is_some() => {
            let fault = Diagnostic::error("`--snapshot` is the tool list of a running server");
            return Err(fault.help("add `-- COMMAND`, `--url` or `--server`").into());
        }
        None => Target::Files(args.paths.clone()),
    };
    let linted = ops::lint::run(&Request {
        target,
        against: args.against.clone(),
        // GitHub finds a file by its path from the repository's root.
        name_from_root: matches!(args.format, Format::Github | Format::Sarif),
        clients: args.selector.clients().map(str::to_owned).collect(),
        fix: args.fix,
    })?;
    if args.fix {
        output::step("Fixed", &counted(linted.fixed, "finding"));
    }
    let scores = linted.specs.iter();
    let scores: Vec<Scores<'_>> = scores
        .map(|(file, checked)| Scores { file, checked })
        .collect();
    let report = Report {
        findings: &linted.findings,
        rules: &if args.format == Format::Sarif {
            summaries()
        } else {
            Vec::new()
        },
        places: &linted.places,
        scores: &scores,
        is_brief: !args.verbose && args.fail_on != FailOn::Note,
        is_styled: output::is_styled(),
    };
    output::result(&report.render(args.format))?;
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
        .filter(|path| args.format == Format::Github && !path.is_empty())
    {
        append(Path::new(&path), &report.summary())?;
    }
    let fails = |finding: &Diagnostic| args.fail_on.includes(finding.severity);
    Ok(if linted.findings.iter().any(fails) {
        Outcome::Findings
    } else {
        Outcome::Clean
    })
}

fn summaries() -> Vec<RuleSummary> {
    let summary = |rule: &&rules::Rule| RuleSummary {
        name: rule.name,
        severity: rule.severity,
        summary: rule.summary,
        documentation: Some(rule.markdown()),
    };
    rules::ALL.iter().map(summary).collect()
}

fn append(path: &Path, text: &str) -> Result<()> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| Diagnostic::io("write", path, &error).into())
}

/// Keeps credentials out of a fatal error, and shows it on the pull request too.
fn failure(mut error: Error, format: Format) -> Error {
    error.0.iter_mut().for_each(lint::conceal);
    if format == Format::Github {
        let _ = output::result(
            &Report {
                findings: &error.0,
                ..Report::default()
            }
            .render(format),
        );
    }
    error
}

impl FailOn {
    fn includes(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}
