//! The original of an OpenAPI document, at a path or URL, and how a project keeps a copy of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};
use url::Url;

use super::absolute;
use crate::client::download;
use crate::diagnostic::{Diagnostic, Result, Source, display_name, read_bytes};
use crate::document::{Document, Syntax};
use crate::import::files::{Disk, Files, normalize, relative};
use crate::import::{self, Api, Options, link};
use crate::spec::FILE_STEM;

/// Holds the copy of a document that is split over several files.
const FOLDER: &str = "openapi";

/// Where a user says that a document is. The path `-` is standard input.
#[derive(Clone)]
pub enum Origin {
    Url(Url),
    Path(PathBuf),
}

/// Reads from the `origin` in place of its `copy`, and so for the files around that.
pub struct Mirror<'a> {
    pub copy: &'a Path,
    pub origin: &'a Origin,
}

/// A document and the files that it refers to, as they are laid out beside a spec.
pub struct Copy {
    pub file: String,
    /// The folder that holds them all.
    pub root: String,
    /// By their paths from the spec's folder.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Origin {
    /// A relative path starts from `folder`.
    pub fn parse(text: &Path, folder: &Path) -> Result<Self> {
        let is_url = |text: &&str| {
            let scheme = text
                .split_once("://")
                .map(|(scheme, _)| scheme.to_ascii_lowercase());
            matches!(scheme.as_deref(), Some("http" | "https"))
        };
        match text.to_str().filter(is_url).map(Url::parse) {
            None => Ok(Self::Path(folder.join(text))),
            Some(Ok(url)) => Ok(Self::Url(url)),
            Some(Err(error)) => Err(Diagnostic::error(format!("the URL is not valid: {error}"))
                .help("write it in full, as in https://api.example.com/openapi.json")
                .into()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Url(url) => download::shown(url),
            Self::Path(path) => display_name(path),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::Url(url) => download::get(url),
            Self::Path(path) => read_bytes(path),
        }
    }

    /// What lies here, parsed and as it is.
    pub fn load(&self) -> Result<(Document, Vec<u8>)> {
        let bytes = self.read()?;
        Ok((Document::decode(self.name(), &bytes)?, bytes))
    }

    /// The path of a file that has a name which a linked spec can use.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Path(path) if Syntax::of_path(path).is_some() => Some(path),
            _ => None,
        }
    }

    /// The document that was loaded from here, with the files that it refers to.
    pub fn open(
        &self,
        (document, bytes): (Document, Vec<u8>),
        ref_root: Option<&Path>,
    ) -> Result<Api> {
        let path = match self {
            Self::Url(url) => Path::new(
                url.path()
                    .rsplit('/')
                    .find(|name| !name.is_empty())
                    .unwrap_or(FOLDER),
            ),
            Self::Path(path) => path,
        };
        let (copy, ref_root) = (absolute(path)?, ref_root.map(absolute).transpose()?);
        let mirror = Mirror {
            copy: &copy,
            origin: self,
        };
        Api::open(document, bytes, copy.clone(), ref_root, &mirror)
    }

    /// `options`, with the API's address if the document gives it relative to its own URL.
    pub fn complete(&self, api: &Api, mut options: Options) -> Options {
        if let (Self::Url(url), None) = (self, &options.base_url) {
            options.base_url = import::base_url_beside(api, url);
        }
        options
    }

    /// A linked spec for the absolute `folder`, whose document is `copy`.
    pub fn linked_spec(
        &self,
        api: &Api,
        copy: &Copy,
        folder: &Path,
        options: &Options,
    ) -> Result<Value> {
        let from = match self {
            Self::Url(url) => Some(url.to_string()).filter(|url| !link::holds_credential(url)),
            Self::Path(path) => path.is_file().then(|| relative(&api.files[0].0, folder)),
        };
        let is_wider = Path::new(&copy.file).parent() != Some(&normalize(Path::new(&copy.root)));
        let mut paths = Map::from_iter([("file".into(), copy.file.as_str().into())]);
        paths.extend(from.map(|from| ("from".into(), from.into())));
        paths.extend(is_wider.then(|| ("refRoot".into(), copy.root.as_str().into())));
        link::write(api, paths, options)
    }

    /// What lies at the relative `path` from here.
    fn beside(&self, path: &str) -> Self {
        match self {
            Self::Path(own) => Self::Path(normalize(&own.with_file_name(path))),
            Self::Url(own) => {
                const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC
                    .remove(b'/')
                    .remove(b'.')
                    .remove(b'-')
                    .remove(b'_');
                let path = utf8_percent_encode(path, ESCAPED).to_string();
                Self::Url(
                    own.join(&format!("./{path}"))
                        .unwrap_or_else(|_| own.clone()),
                )
            }
        }
    }
}

impl Mirror<'_> {
    fn origin_of(&self, path: &Path) -> Origin {
        match self.copy.parent() {
            Some(folder) if path != self.copy => self.origin.beside(&relative(path, folder)),
            _ => self.origin.clone(),
        }
    }
}

impl Files for Mirror<'_> {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.origin_of(path).read()
    }

    fn strays(&self, path: &Path, folder: &Path) -> bool {
        match (self.origin_of(path), self.origin_of(folder)) {
            (Origin::Path(path), Origin::Path(folder)) => {
                Disk.strays(&path, &Path::new(".").join(folder))
            }
            _ => false,
        }
    }
}

impl Copy {
    /// Lays out `files`, of which the first is the document.
    pub fn of(files: &[(PathBuf, Vec<u8>)]) -> Self {
        let (document, bytes) = &files[0];
        let shared = shared_folder(files);
        let prefix = if files.len() == 1 {
            String::new()
        } else {
            format!("{FOLDER}/")
        };
        let place = |path: &Path| format!("{prefix}{}", relative(path, shared));
        let mut copies: BTreeMap<_, _> = files
            .iter()
            .map(|(path, bytes)| (place(path), bytes.clone()))
            .collect();
        let mut file = place(document);
        let is_named_well =
            Syntax::of_path(document).is_some() && !file.to_lowercase().starts_with(FILE_STEM);
        if !is_named_well {
            let syntax = Source::decode("", bytes).map(|source| Syntax::of_text(source.text()));
            let name = format!("openapi.{}", syntax.unwrap_or(Syntax::Yaml).extension());
            let renamed = place(&document.with_file_name(name));
            copies.remove(&file);
            copies.insert(renamed.clone(), bytes.clone());
            file = renamed;
        }
        let root = if files.len() == 1 { "." } else { FOLDER };
        Self {
            file,
            root: root.to_owned(),
            files: copies,
        }
    }

    /// No copy: a spec in `folder` names the `files` where they are.
    pub fn in_place(files: &[(PathBuf, Vec<u8>)], folder: &Path) -> Self {
        Self {
            file: relative(&files[0].0, folder),
            root: relative(shared_folder(files), folder),
            files: BTreeMap::new(),
        }
    }
}

fn shared_folder(files: &[(PathBuf, Vec<u8>)]) -> &Path {
    let holds_all = |folder: &&Path| files.iter().all(|(path, _)| path.starts_with(folder));
    files[0]
        .0
        .ancestors()
        .skip(1)
        .find(holds_all)
        .unwrap_or(Path::new(""))
}
