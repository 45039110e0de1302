//! `import`: writes a spec from an OpenAPI document, a linked spec or a running server.

use std::path::{Path, PathBuf};

use crate::client::Listing;
use crate::diagnostic::{Diagnostic, Error, Result, display_name};
use crate::document::{Document, Syntax};
use crate::files::absolute;
use crate::files::{self, Access};
use crate::import::files::Disk;
use crate::import::{self, Api, Imported, Options, link};
use crate::project::original::{Copy, Origin};
use crate::project::read_spec;

pub struct Request {
    pub input: Input,
    pub options: Options,
    /// Where to write. Without it, the spec is only returned.
    pub target: Option<Target>,
    /// For a spec that has no target.
    pub syntax: Syntax,
}

pub enum Input {
    Document {
        /// A path, a URL, or `-`.
        path: PathBuf,
        ref_root: Option<PathBuf>,
        /// True to write a spec that follows the document.
        link: bool,
    },
    Server(Box<Listing>),
}

/// A file that may be written.
pub struct Target {
    pub path: PathBuf,
    syntax: Syntax,
    force: bool,
}

pub struct Outcome {
    pub imported: Imported,
    pub text: String,
    /// The copy of a document that was fetched for a linked spec.
    pub copy: Option<PathBuf>,
}

impl Target {
    /// `input` is the file being imported, if it is one.
    pub fn new(path: &Path, input: Option<&Path>, force: bool) -> Result<Self> {
        let name = display_name(path);
        let syntax = Syntax::of_path(path).ok_or_else(|| {
            Diagnostic::error(format!(
                "the name {name} does not say which syntax to write"
            ))
            .help("end it with .yaml, .json or .toml")
        })?;
        let input = input.and_then(|file| file.canonicalize().ok());
        if input.is_some() && input == path.canonicalize().ok() {
            let fault = Diagnostic::error(format!("{name} is the document being imported"));
            return Err(fault.help("give `-o` another name").into());
        }
        check_free(path, force)?;
        Ok(Self {
            path: path.to_owned(),
            syntax,
            force,
        })
    }
}

/// The document at a path or URL.
pub fn open(path: &Path, ref_root: Option<&Path>) -> Result<Api> {
    let origin = Origin::parse(path, Path::new(""))?;
    origin.open(origin.load()?, ref_root)
}

pub fn run(request: Request) -> Result<Outcome> {
    let Request {
        input,
        options,
        target,
        syntax,
    } = request;
    let (imported, linked) = match input {
        Input::Server(server) => {
            let name = options.name.as_deref();
            (
                import::from_server(name, &server.name, &server.greeting, server.tools)?,
                None,
            )
        }
        Input::Document {
            path,
            ref_root,
            link,
        } => {
            let origin = Origin::parse(&path, Path::new(""))?;
            match origin.load()? {
                (spec, _) if link::is_linked(&spec) && matches!(origin, Origin::Path(_)) => (
                    flatten(spec, &path, link || ref_root.is_some(), &options)?,
                    None,
                ),
                loaded => {
                    let api = origin.open(loaded, ref_root.as_deref())?;
                    let options = origin.complete(&api, options);
                    let linked =
                        link.then(|| linked_spec(&origin, &api, &options, target.as_ref()));
                    (import::from_openapi(&api, &options)?, linked.transpose()?)
                }
            }
        }
    };
    check_not_empty(&imported)?;
    let spec = linked.as_ref().map_or(&imported.spec, |(spec, _)| spec);
    let text = import::write(spec, target.as_ref().map_or(syntax, |target| target.syntax))?;
    let mut outcome = Outcome {
        imported,
        text,
        copy: None,
    };
    if let Some(target) = target {
        if let Some((_, copy)) = linked.filter(|(_, copy)| !copy.files.is_empty()) {
            outcome.copy = Some(save_copy(&copy, &target)?);
        }
        files::write(&target.path, outcome.text.as_bytes(), Access::Ordinary)?;
    }
    Ok(outcome)
}

/// The plain spec that a linked one stands for.
fn flatten(
    document: Document,
    path: &Path,
    has_flags: bool,
    options: &Options,
) -> Result<Imported> {
    if has_flags || *options != Options::default() {
        return Err(
            Diagnostic::error("a linked spec has its own filters and options")
                .help("set them under `openapi` in the spec, and leave the flags out")
                .into(),
        );
    }
    let (spec, link) = read_spec(document, path, &Disk)?;
    Ok(link::flatten(
        &spec,
        link.map(|link| link.report).unwrap_or_default(),
    ))
}

/// A local document is named where it is. Any other needs a copy beside the spec.
fn linked_spec(
    origin: &Origin,
    api: &Api,
    options: &Options,
    target: Option<&Target>,
) -> Result<(serde_json::Value, Copy)> {
    let folder = target
        .and_then(|target| target.path.parent())
        .unwrap_or(Path::new(""));
    let folder = absolute(&Path::new(".").join(folder))?;
    let copy = match (origin.file(), target) {
        (Some(_), _) => Copy::in_place(&api.files, &folder),
        (None, Some(_)) => Copy::of(&api.files),
        (None, None) => {
            let fault = Diagnostic::error("a linked spec needs a copy of this document beside it");
            return Err(fault.help("say where with `-o mcp-tools.yaml`").into());
        }
    };
    Ok((origin.linked_spec(api, &copy, &folder, options)?, copy))
}

/// Writes nothing unless every file may be written. Returns the path of the document's copy.
fn save_copy(copy: &Copy, target: &Target) -> Result<PathBuf> {
    for (name, bytes) in &copy.files {
        let path = target.path.with_file_name(name);
        if path == target.path {
            let fault = Diagnostic::error(format!("the document's copy needs the name {name}"));
            return Err(fault.help("give `-o` another name").into());
        }
        if files::read_if_present(&path)?.as_ref() != Some(bytes) {
            check_free(&path, target.force)?;
        }
    }
    for (name, bytes) in &copy.files {
        files::write(&target.path.with_file_name(name), bytes, Access::Ordinary)?;
    }
    Ok(target.path.with_file_name(&copy.file))
}

fn check_free(path: &Path, force: bool) -> Result<()> {
    if force || !path.exists() {
        return Ok(());
    }
    Err(
        Diagnostic::error(format!("{} already exists", display_name(path)))
            .help("add `--force` to replace it, with any edits made to it")
            .into(),
    )
}

fn check_not_empty(imported: &Imported) -> Result<()> {
    let help = if !imported.tools().is_empty() {
        return Ok(());
    } else if imported.deprecated > 0 {
        "add `--include-deprecated` for the deprecated operations"
    } else if imported.disabled > 0 {
        "the document marks these operations as no tools; name one with `--operation` to have it all the same"
    } else if !imported.skipped.is_empty() {
        "every operation was skipped, for the reasons above"
    } else {
        "check that this is the right source, and that the filters do not rule each other out"
    };
    let fault = Diagnostic::error("there is no tool to write").help(help);
    Err(Error([&imported.skipped[..], &[fault]].concat()))
}
