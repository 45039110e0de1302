//! A spec together with the bytes that a project keeps of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Error, Result, Source, display_name, read_bytes};
use crate::document::Document;
use crate::files::{absolute, read_if_present};
use crate::import::files::{Disk, Files};
use crate::import::link::{self, Link, Lock};
use crate::spec::{FILE_STEM, ResourceContent, Spec, is_spec_file};

pub const LOCK_FILE: &str = "mcp-tools.lock";
/// Resources are embedded in the server, and clients refuse much larger messages.
const MAX_RESOURCE_BYTES: usize = 5 * 1024 * 1024;

pub struct SpecSource {
    pub spec: Spec,
    /// The spec's name in a project.
    pub file_name: String,
    pub bytes: Vec<u8>,
    /// The files that resources name, by their path from the spec's folder.
    pub resource_files: BTreeMap<String, Vec<u8>>,
    pub link: Option<Link>,
    /// The absolute folder that the paths in a linked spec start from.
    pub(super) folder: PathBuf,
}

impl SpecSource {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(path, read_bytes(path)?)
    }

    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let document = Document::decode(display_name(path), &bytes)?;
        Self::from_document(path, bytes, document, &Disk)
    }

    /// A linked spec's document is read from among `files`.
    pub(super) fn from_document(
        path: &Path,
        bytes: Vec<u8>,
        document: Document,
        files: &dyn Files,
    ) -> Result<Self> {
        let (spec, link) = read_spec(document, path, files)?;
        let file_name = match path.file_name().filter(|_| is_spec_file(path)) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => format!("{FILE_STEM}.{}", spec.document.syntax().extension()),
        };
        let resource_files =
            read_resources(&spec, &path.parent().map(PathBuf::from).unwrap_or_default())?;
        Ok(Self {
            spec,
            file_name,
            bytes,
            resource_files,
            link,
            folder: folder_of(path)?,
        })
    }

    /// An error at the place where the spec names a resource's file.
    pub fn resource_error(&self, file: &str, message: String) -> Diagnostic {
        let names_it = |content: &ResourceContent| match content {
            ResourceContent::File(path) => path == file,
            ResourceContent::Text(_) => false,
        };
        let resource = self
            .spec
            .resources
            .iter()
            .find(|resource| names_it(&resource.content));
        let pointer = resource.map_or(String::new(), |resource| {
            format!("{}/file", resource.pointer)
        });
        Diagnostic::error(message).at(self.spec.document.locate(&pointer))
    }
}

/// Reads the spec at `path`, linked or plain, with any document from among `files`.
pub fn read_spec(
    document: Document,
    path: &Path,
    files: &dyn Files,
) -> Result<(Spec, Option<Link>)> {
    if !link::is_linked(&document) {
        return Ok((Spec::from_document(document)?, None));
    }
    let lock = lock_path(path)
        .map(|path| read_lock(&path))
        .transpose()?
        .flatten();
    let (spec, link) = link::read(document, &folder_of(path)?, files, lock.as_ref())?;
    Ok((spec, Some(link)))
}

/// Only a project's own spec has a lock.
pub fn lock_path(spec: &Path) -> Option<PathBuf> {
    is_spec_file(spec).then(|| spec.with_file_name(LOCK_FILE))
}

fn read_lock(path: &Path) -> Result<Option<Lock>> {
    let parse = |bytes: Vec<u8>| Lock::parse(&Source::decode(display_name(path), &bytes)?);
    read_if_present(path)?.map(parse).transpose()
}

pub(super) fn folder_of(spec: &Path) -> Result<PathBuf> {
    absolute(&Path::new(".").join(spec.parent().unwrap_or(spec)))
}

/// The files that a spec's resources name, from the spec's `folder`.
pub fn read_resources(spec: &Spec, folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut faults) = (BTreeMap::new(), Vec::new());
    for resource in &spec.resources {
        let ResourceContent::File(path) = &resource.content else {
            continue;
        };
        let place = spec.document.locate(&format!("{}/file", resource.pointer));
        match read_bytes(&folder.join(".").join(path)) {
            Ok(bytes) if bytes.len() <= MAX_RESOURCE_BYTES => {
                drop(files.insert(path.clone(), bytes))
            }
            Ok(_) => {
                let fault =
                    Diagnostic::error(format!("{path} is over {} MiB", MAX_RESOURCE_BYTES >> 20));
                faults.push(
                    fault
                        .at(place)
                        .help("split it, or serve it in parts through a tool"),
                );
            }
            Err(error) => faults.extend(error.0.into_iter().map(|fault| fault.at(place.clone()))),
        }
    }
    if faults.is_empty() {
        Ok(files)
    } else {
        Err(Error(faults))
    }
}
