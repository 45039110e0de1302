//! `lint` and `explain`.

mod git;
mod inputs;

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::config::selector::Selector;
use super::{Outcome, output};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::lint::{self, Checked, rules};
use crate::parallel;
use crate::report::{Format, Report, RuleSummary, Scores};
use git::Baseline;
use inputs::Inputs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the descriptions and schemas of specs or a running server
    #[command(after_help = "Example:
  bob-mcp lint
  bob-mcp lint --against origin/main --format github
  bob-mcp lint -- node build/index.js")]
    Lint(Box<Args>),
    /// Show a lint rule's documentation, or list the rules
    #[command(after_help = "Example:\n  bob-mcp explain description-vague")]
    Explain {
        /// The rule's name, as a finding shows it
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
    #[arg(long, value_name = "REF", conflicts_with_all = ["server", "url", "command"])]
    against: Option<String>,
    /// How to report; `github` also writes the job's step summary
    #[arg(long, default_value = "text")]
    format: Format,
    /// The least severity that fails the run
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    /// Show the notes, and every tool's score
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
        Command::Explain { rule: Some(name) } => {
            rules::find(&name).map_err(|fault| *fault)?.explanation()
        }
        Command::Explain { rule: None } => rules::index(),
    };
    output::result(&text).map(|()| Outcome::Clean)
}

fn lint(args: &Args) -> Result<Outcome> {
    // GitHub finds a file by its path from the repository's root.
    let from_root = matches!(args.format, Format::Github | Format::Sarif);
    // A credential that the linter recognises is left for it to report, and to hide.
    let is_unknown = |value: &str| crate::secrets::credentials::find(value).is_empty();
    let inputs = match args.selector.list(is_unknown)? {
        Some(listing) => Inputs::of_server(&listing)?,
        None => Inputs::read(&args.paths, from_root)?,
    };
    let baseline = args
        .against
        .as_deref()
        .map(|reference| Baseline::read(reference, &inputs))
        .transpose()?;
    let specs: Vec<_> = inputs
        .specs
        .iter()
        .map(|input| (&input.spec, &input.config))
        .collect();
    let mut checked = match &baseline {
        Some(baseline) => lint::check_since(&specs, &baseline.specs),
        None => parallel::map(&specs, specs.len(), |(spec, config)| {
            lint::check(spec, config)
        }),
    };

    let unused = unused_ignores(&inputs, &checked, baseline.as_ref());
    let places: Vec<String> = checked
        .iter_mut()
        .flat_map(|checked| checked.places.drain(..))
        .collect();
    let findings: Vec<Diagnostic> = checked
        .iter_mut()
        .flat_map(|checked| checked.findings.drain(..))
        .chain(unused)
        .collect();
    let scores: Vec<Scores<'_>> = specs
        .iter()
        .zip(&checked)
        .map(|((spec, _), checked)| Scores {
            file: spec.document.source().name(),
            checked,
        })
        .collect();
    let report = Report {
        findings: &findings,
        rules: &if args.format == Format::Sarif {
            summaries()
        } else {
            Vec::new()
        },
        places: &places,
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
    let fails = findings
        .iter()
        .any(|finding| args.fail_on.includes(finding.severity));
    // The process is about to end, and freeing a large document takes a fifth of the run.
    std::mem::forget((findings, places, checked, baseline));
    std::mem::forget(inputs);
    Ok(if fails {
        Outcome::Findings
    } else {
        Outcome::Clean
    })
}

fn unused_ignores(
    inputs: &Inputs,
    checked: &[Checked],
    baseline: Option<&Baseline>,
) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (file, config) in &inputs.settings {
        let governed = inputs
            .specs
            .iter()
            .zip(checked)
            .filter(|(input, _)| input.settings_file.as_ref() == Some(file));
        let checked: Vec<&Checked> = governed.map(|(_, checked)| checked).collect();
        let unused = config.unused_ignores(
            &checked,
            baseline.map(|baseline| baseline.config(file)).as_ref(),
        );
        if !unused.is_empty() && inputs.has_every_spec_of(file) {
            findings.extend(unused);
        }
    }
    findings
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
