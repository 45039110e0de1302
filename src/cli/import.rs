//! The `import` command: its flags and its summary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::config::selector::Selector;
use super::{Format, Outcome, output};
use crate::diagnostic::{Diagnostic, Result, display_name};
use crate::document::Syntax;
use crate::import::{self, Detail, Facet, Imported, Operation, Options, Selection};
use crate::ops::{
    self,
    import::{Input, Request, Target},
};
use crate::report::counted;
use crate::text::printable;

/// The most tool names in one line of the summary.
const MOST_NAMED: usize = 10;
/// With more warnings than this, only the first few of each kind are printed.
const FEW_WARNINGS: usize = 12;
const MOST_OF_A_KIND: usize = 2;
const MOST_WARNINGS: usize = 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a spec from an OpenAPI document or a running server
    #[command(after_help = "\
Example:
  bob-mcp import openapi.yaml --list
  bob-mcp import openapi.yaml --tag pets --exclude-method DELETE -o pets.yaml
  bob-mcp import openapi.yaml --tag pets --link -o pets.yaml
  bob-mcp import -o snapshot.yaml -- node server.js")]
    Import(Box<Import>),
}

#[derive(clap::Args)]
pub struct Import {
    /// A file or URL with Swagger 2.0 or OpenAPI 3, or a linked spec; - is standard input
    #[arg(conflicts_with_all = ["server", "url", "command"])]
    file: Option<PathBuf>,
    /// Write to this .yaml, .json or .toml file, not to stdout
    #[arg(short, long, value_name = "SPEC")]
    output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// The server's name [default: made from its title]
    #[arg(long)]
    name: Option<String>,
    /// Print every warning, however many are alike
    #[arg(long)]
    all_warnings: bool,
    /// How to print the list, the spec or, with -o, the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    translation: Translation,
    #[command(flatten)]
    selector: Selector,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing operations (each may be repeated; * is any text)")]
#[group(conflicts_with_all = ["server", "url", "command"])]
struct Choice {
    /// Show the operations and write nothing
    #[arg(long, conflicts_with = "output")]
    list: bool,
    /// Only those with this tag
    #[arg(long)]
    tag: Vec<String>,
    /// Only those at or below this path
    #[arg(long)]
    path: Vec<String>,
    /// Only those with this method
    #[arg(long, value_delimiter = ',')]
    method: Vec<String>,
    /// Only those with this operation ID or tool name
    #[arg(long, value_name = "ID")]
    operation: Vec<String>,
    /// None with this tag
    #[arg(long, value_name = "TAG")]
    exclude_tag: Vec<String>,
    /// None at or below this path
    #[arg(long, value_name = "PATH")]
    exclude_path: Vec<String>,
    /// None with this method
    #[arg(long, value_name = "METHOD", value_delimiter = ',')]
    exclude_method: Vec<String>,
    /// None with this operation ID or tool name
    #[arg(long, value_name = "ID")]
    exclude_operation: Vec<String>,
    /// Keep the deprecated ones
    #[arg(long)]
    include_deprecated: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a document")]
#[group(conflicts_with_all = ["server", "url", "command"])]
struct Translation {
    /// Write a short spec that follows the document, in place of a copy of its operations
    #[arg(long, conflicts_with = "list")]
    link: bool,
    /// The API's address, in place of every server's
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// A security scheme to use where there is a choice, or bearer, basic or header:NAME to add one
    #[arg(long, value_name = "SCHEME")]
    auth: Vec<String>,
    /// Levels of objects to spell out in an argument [default: 3, fewer in very large tools]
    #[arg(long, value_name = "N",  value_parser = clap::value_parser!(u8).range(0..=16))]
    depth: Option<u8>,
    /// Keep all that is said of nested fields, not only its opening
    #[arg(long)]
    full_descriptions: bool,
    /// Describe results too, which costs context
    #[arg(long)]
    output_schemas: bool,
    /// Let a $ref name any file below this folder [default: the document's]
    #[arg(long, value_name = "DIR")]
    ref_root: Option<PathBuf>,
}

pub fn run(Command::Import(args): Command) -> Result<Outcome> {
    let options = args.options();
    let ref_root = args.translation.ref_root.clone();
    if let Some(file) = args.file.as_ref().filter(|_| args.choice.list) {
        let api = ops::import::open(file, ref_root.as_deref())?;
        return list(&import::list(&api, &options)?, args.format);
    }
    let path = args
        .output
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let target = path.map(|path| Target::new(path, args.file.as_deref(), args.force));
    let target = target.transpose()?;
    let input = match args.file.clone() {
        Some(path) => Input::Document {
            path,
            ref_root,
            link: args.translation.link,
        },
        None => Input::Server(Box::new(args.selector.list(|_| true)?.ok_or_else(
            || {
                Diagnostic::error("there is nothing to import").help(
                "name an OpenAPI document, or a server with `--server`, `--url` or `-- COMMAND`",
            )
            },
        )?)),
    };
    let is_json = args.format == Format::Json;
    let syntax = if is_json { Syntax::Json } else { Syntax::Yaml };
    let outcome = ops::import::run(Request {
        input,
        options,
        target,
        syntax,
    })?;

    let imported = &outcome.imported;
    print_warnings(&imported.warnings, args.all_warnings);
    // Every skipped operation is named, however many there are.
    imported.skipped.chunks(1).for_each(output::diagnostics);
    if let Some(copy) = &outcome.copy {
        output::step("Saved", &format!("the document as {}", display_name(copy)));
    }
    if path.is_none() {
        output::result(&outcome.text)?;
    }
    match path {
        Some(path) if is_json => output::json(&report(imported, path))?,
        _ => summarize(imported, path),
    }
    Ok(Outcome::Clean)
}

impl Import {
    fn options(&self) -> Options {
        let patterns = |lists: [&Vec<String>; 4]| {
            let facets = [Facet::Tag, Facet::Path, Facet::Method, Facet::Operation];
            let lists = facets.into_iter().zip(lists);
            lists
                .flat_map(|(facet, list)| list.iter().map(move |text| (facet, text.clone())))
                .collect()
        };
        let Self {
            choice,
            translation,
            ..
        } = self;
        Options {
            name: self.name.clone(),
            base_url: translation.base_url.clone(),
            auth: translation.auth.clone(),
            selection: Selection {
                include: patterns([&choice.tag, &choice.path, &choice.method, &choice.operation]),
                exclude: patterns([
                    &choice.exclude_tag,
                    &choice.exclude_path,
                    &choice.exclude_method,
                    &choice.exclude_operation,
                ]),
                deprecated: choice.include_deprecated,
            },
            detail: Detail {
                depth: translation.depth.map(usize::from),
                full_descriptions: translation.full_descriptions,
            },
            output_schemas: translation.output_schemas,
        }
    }
}

fn list(operations: &[Operation], format: Format) -> Result<Outcome> {
    if format == Format::Json {
        return output::json(&json!({ "operations": operations })).map(|()| Outcome::Clean);
    }
    let width = operations
        .iter()
        .map(|operation| operation.tool.len())
        .max()
        .unwrap_or_default();
    let line = |operation: &Operation| {
        let Operation {
            tool, method, path, ..
        } = operation;
        let mut line = format!("{tool:width$}  {method:7} {path}");
        if !operation.tags.is_empty() {
            line += &format!("  [{}]", operation.tags.join(", "));
        }
        if operation.deprecated {
            line += "  (deprecated)";
        }
        printable(&line).replace('\n', " ") + "\n"
    };
    output::result(&operations.iter().map(line).collect::<String>())?;
    output::step("Listed", &counted(operations.len(), "operation"));
    Ok(Outcome::Clean)
}

fn print_warnings(warnings: &[Diagnostic], shows_all: bool) {
    let mut shown: Vec<_> = warnings.iter().collect();
    if !shows_all && warnings.len() > FEW_WARNINGS {
        let mut counts: HashMap<String, usize> = HashMap::new();
        shown.retain(|warning| {
            let without_names = warning.message.split('`').step_by(2).collect();
            let count = counts.entry(without_names).or_default();
            *count += 1;
            *count <= MOST_OF_A_KIND
        });
        shown.truncate(MOST_WARNINGS);
    }
    shown.iter().copied().for_each(output::diagnostic_line);
    if shown.len() < warnings.len() {
        let count = counted(warnings.len() - shown.len(), "more warning");
        output::step("Not shown", &format!("{count}; see --all-warnings"));
    }
}

/// The first few of `names`.
fn some_of(names: &[String]) -> String {
    let (named, rest) = names.split_at(names.len().min(MOST_NAMED));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

fn summarize(imported: &Imported, target: Option<&Path>) {
    let (tools, tokens) = (imported.tools().len(), imported.tokens);
    let place = target
        .map(|path| format!(" into {}", display_name(path)))
        .unwrap_or_default();
    output::step(
        "Imported",
        &format!(
            "{}{place}, about {tokens} tokens of context",
            counted(tools, "tool")
        ),
    );
    if !imported.skipped.is_empty() {
        output::step(
            "Skipped",
            &format!(
                "{}, for the reasons above",
                counted(imported.skipped.len(), "operation")
            ),
        );
    }
    if imported.deprecated > 0 {
        let count = counted(imported.deprecated, "deprecated operation");
        output::step("Left out", &format!("{count}; see --include-deprecated"));
    }
    if imported.disabled > 0 {
        let count = counted(imported.disabled, "operation");
        output::step(
            "Left out",
            &format!("{count} that `x-mcp` or `x-speakeasy-mcp` switches off"),
        );
    }
    if !imported.cut.is_empty() {
        let count = counted(imported.cut.len(), "tool");
        output::step(
            "Left open",
            &format!("the deepest objects of {count}; see --depth"),
        );
    }
    if imported.shortened > 0 {
        let count = counted(imported.shortened, "tool");
        output::step(
            "Shortened",
            &format!("nested fields' text in {count}; see --full-descriptions"),
        );
    }
    if !imported.needs_words.is_empty() {
        output::step("Needs words", &some_of(&imported.needs_words));
    }
    match imported.auth.as_deref() {
        Some([]) => output::step(
            "No auth",
            "the document names no security scheme for these tools, so no token is sent; \
             add one with `--auth bearer`, `--auth basic` or `--auth header:NAME`",
        ),
        Some(used) if !imported.other_auth.is_empty() => {
            let (used, others) = (some_of(used), some_of(&imported.other_auth));
            output::step(
                "Auth",
                &format!("{used}; `--auth NAME` chooses from {others}"),
            );
        }
        _ => {}
    }
    for (name, settings) in imported.spec["env"].as_object().into_iter().flatten() {
        let state = match &settings["default"] {
            Value::String(default) => format!("is {default} unless set"),
            _ if settings["required"] == false => "may be set".to_owned(),
            _ => "must be set".to_owned(),
        };
        let kind = if settings["secret"] == true {
            "Secret"
        } else {
            "Variable"
        };
        output::step(kind, &format!("{name} {state}"));
    }
    if imported.is_too_large() {
        let warning = Diagnostic::warning("as one list, this is more than a model handles well");
        let help = "keep what you need, with `--tag`, `--path`, `--method` or `--operation` for a document\n\
            or set `discovery: search`, which is the default once the list takes 100,000 bytes";
        output::diagnostics(&[warning.help(help)]);
    }
}

fn report(imported: &Imported, path: &Path) -> Value {
    let entries = |diagnostics: &[Diagnostic]| -> Value {
        let entry = |diagnostic: &Diagnostic| {
            let at = diagnostic.location.as_ref();
            json!({
                "message": diagnostic.message,
                "file": at.map(|at| at.source.name()),
                "line": at.map(|at| at.start().line),
                "column": at.map(|at| at.start().column),
            })
        };
        diagnostics.iter().map(entry).collect()
    };
    json!({
        "file": display_name(path),
        "tools": imported.tools().len(),
        "tokens": imported.tokens,
        "tooLarge": imported.is_too_large(),
        "deprecated": imported.deprecated,
        "disabled": imported.disabled,
        "auth": imported.auth,
        "otherAuth": imported.other_auth,
        "needsWords": imported.needs_words,
        "leftOpen": imported.cut,
        "shortened": imported.shortened,
        "skipped": entries(&imported.skipped),
        "warnings": entries(&imported.warnings),
    })
}
