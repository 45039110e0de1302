//! Linked specs in a project: starting one, moving one, and updating its document.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::original::{Copy, Mirror, Origin};
use super::source::{SpecSource, folder_of};
use crate::diagnostic::{Diagnostic, Error, Result, Source, display_name};
use crate::document::{Document, Syntax};
use crate::import::files::{Disk, Files, normalize, relative};
use crate::import::{self, Api, Options};

/// What reports call the spec that `new` writes for a document.
pub const NEW_SPEC: &str = "<linked spec>";

/// Files that are not written yet, by their absolute paths.
struct Unwritten(BTreeMap<PathBuf, Vec<u8>>);

impl Files for Unwritten {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let missing = || Diagnostic::io("read", path, &std::io::ErrorKind::NotFound.into());
        Ok(self.0.get(path).cloned().ok_or_else(missing)?)
    }
}

/// Notes a file that the project has and its origin no longer gives. Reading on without it would
/// replace the copy with one whose tools check less, or are gone.
struct Renewal<'a> {
    mirror: Mirror<'a>,
    failure: RefCell<Option<Error>>,
}

impl Files for Renewal<'_> {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.mirror.read(path).inspect_err(|error| {
            if path != self.mirror.copy && path.exists() {
                self.failure.replace(Some(Error(error.0.clone())));
            }
        })
    }

    fn strays(&self, path: &Path, folder: &Path) -> bool {
        self.mirror.strays(path, folder)
    }
}

impl SpecSource {
    /// What `new --spec` was given: a spec, or an OpenAPI document at a path or URL. For a document,
    /// this is a linked spec that includes all of it, with the `name` if there is one.
    pub fn given(path: &Path, name: Option<&str>) -> Result<Self> {
        let origin = Origin::parse(path, Path::new(""))?;
        let (document, bytes) = origin.load()?;
        if import::is_document(&document) || matches!(origin, Origin::Url(_)) {
            return Self::following(&origin, &origin.open((document, bytes), None)?, name);
        }
        let file = document.value()["openapi"]["file"].as_str();
        let lacks_copy = file.is_some_and(|file| !path.with_file_name(file).exists());
        if lacks_copy && document.value()["openapi"]["from"].is_string() {
            return Self::renewing(path, bytes, document);
        }
        Self::from_document(path, bytes, document, &Disk)
    }

    /// The spec at `path`, with a fresh copy of its document. Nothing is written.
    pub fn renewed(path: &Path) -> Result<Self> {
        let bytes = crate::diagnostic::read_bytes(path)?;
        let document = Document::decode(display_name(path), &bytes)?;
        let outside = document.locate("/openapi/file");
        let mut source = Self::renewing(path, bytes, document)?;
        if source.copies().is_empty() {
            let fault =
                Diagnostic::error("the document lies outside the project, so it is not replaced");
            return Err(fault
                .at(outside)
                .help("run `sync` without `--update`, or name a file in the project")
                .into());
        }
        if let Some(link) = &mut source.link {
            link.note_new_operations(&source.folder);
        }
        Ok(source)
    }

    fn renewing(path: &Path, bytes: Vec<u8>, document: Document) -> Result<Self> {
        let openapi = &document.value()["openapi"];
        let (Some(file), Some(from)) = (openapi["file"].as_str(), openapi["from"].as_str()) else {
            return Err(Diagnostic::error(
                "the spec does not say where its OpenAPI document comes from",
            )
            .at(document.locate_key("/openapi"))
            .help("give `openapi` a `file`, and a `from` with the URL or path of the original")
            .into());
        };
        let folder = folder_of(path)?;
        let origin = match Origin::parse(Path::new(from), &folder)? {
            Origin::Path(path) if !path.exists() => {
                let fault = Diagnostic::error(format!(
                    "could not read {}, which does not exist",
                    normalize(&path).display()
                ));
                let help = "give `from` a URL, or a path that everyone who shares the project has";
                return Err(fault.at(document.locate("/openapi/from")).help(help).into());
            }
            Origin::Path(path) => Origin::Path(normalize(&path)),
            url => url,
        };
        let mirror = Mirror {
            copy: &normalize(&folder.join(file)),
            origin: &origin,
        };
        let renewal = Renewal {
            mirror,
            failure: RefCell::default(),
        };
        let source = Self::from_document(path, bytes, document, &renewal);
        renewal.failure.into_inner().map_or(source, Err)
    }

    fn following(origin: &Origin, api: &Api, name: Option<&str>) -> Result<Self> {
        let options = Options {
            name: name.map(str::to_owned),
            ..Options::default()
        };
        // The spec is read as if it stood in the current folder, and is then moved.
        let (path, copy) = (Path::new(NEW_SPEC), Copy::of(&api.files));
        let folder = folder_of(path)?;
        let spec = origin.linked_spec(api, &copy, &folder, &origin.complete(api, options))?;
        let text = import::write(&spec, Syntax::Yaml)?;
        let document = Document::parse(Source::new(display_name(path), &text), Syntax::Yaml)?;
        let files = copy
            .files
            .into_iter()
            .map(|(name, bytes)| (folder.join(name), bytes));
        Self::from_document(path, text.into(), document, &Unwritten(files.collect()))
    }

    /// The document's files that belong beside the spec, by their paths from there.
    /// There are none if the spec reads its document from elsewhere.
    pub fn copies(&self) -> Vec<(String, &Vec<u8>)> {
        let files = self.link.as_ref().map_or(&[][..], |link| &link.files);
        let is_inside = files.iter().all(|(path, _)| path.starts_with(&self.folder));
        let files = files.iter().filter(|_| is_inside);
        files
            .map(|(path, bytes)| (relative(path, &self.folder), bytes))
            .collect()
    }

    /// Readies a linked spec for the project in the absolute `folder`: its document is copied there,
    /// and only the paths that would no longer hold are rewritten. The user works in `here`.
    pub fn move_to(&mut self, folder: &Path, here: &Path) -> Result<()> {
        let is_inside = !self.copies().is_empty();
        let Some(link) = self.link.as_mut().filter(|_| self.folder != folder) else {
            return Ok(());
        };
        let mut rewritten = Vec::new();
        let written = |key: &str| link.written.root().get("openapi")?.get(key);
        let is_absolute = |key| {
            written(key)
                .and_then(|it| it.scalar_text())
                .is_some_and(|it| Path::new(it).has_root())
        };
        if is_inside && !is_absolute("file") && !is_absolute("refRoot") {
            for (path, _) in &mut link.files {
                *path = folder.join(relative(path, &self.folder));
            }
        } else {
            let copy = Copy::of(&link.files);
            let mut files: Vec<_> = copy.files.into_iter().collect();
            files.sort_by_key(|(name, _)| *name != copy.file);
            link.files = files
                .into_iter()
                .map(|(name, bytes)| (folder.join(name), bytes))
                .collect();
            rewritten.extend([("file", copy.file), ("refRoot", copy.root)]);
        }
        if let Some(from) = written("from").and_then(|from| from.scalar_text())
            && let Origin::Path(from) = Origin::parse(Path::new(from), &self.folder)?
            && !is_absolute("from")
        {
            // Within one working folder, a relative path holds in a colleague's checkout too.
            let from = normalize(&from);
            let is_near = from.starts_with(here) && folder.starts_with(here);
            rewritten.push((
                "from",
                if is_near {
                    relative(&from, folder)
                } else {
                    display_name(&from)
                },
            ));
        }
        let mut changes: Vec<_> = (rewritten.into_iter())
            .filter_map(|(key, path)| {
                Some((
                    written(key)
                        .filter(|it| *it.value() != *path)?
                        .location()
                        .span,
                    path,
                ))
            })
            .collect();
        changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        if !changes.is_empty() {
            let mut text = link.written.source().text().to_owned();
            for (span, path) in changes {
                // A JSON string is one in YAML and TOML too.
                text.replace_range(span, &Value::from(path).to_string());
            }
            self.bytes = text.into();
        }
        self.folder = folder.to_owned();
        Ok(())
    }
}
