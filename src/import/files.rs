//! Where a document and the files that it refers to are read from.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Result, read_bytes};

/// The disk, an earlier commit, or the place that a copy is renewed from. Paths are absolute.
pub trait Files {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// True if a link leads from `path` out of `folder`, or to something that is not a file.
    fn strays(&self, _path: &Path, _folder: &Path) -> bool {
        false
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_bytes(path)
    }

    fn strays(&self, path: &Path, folder: &Path) -> bool {
        let folder = folder.canonicalize().unwrap_or_default();
        (path.canonicalize()).is_ok_and(|path| !path.starts_with(folder) || !path.is_file())
    }
}

/// `path` with each `.` and `..` resolved as in a URL, without a look at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            Component::ParentDir if plain.has_root() => {}
            other => plain.push(other),
        }
    }
    plain
}

/// The way from `folder` to `path`, with forward slashes. Both are absolute and normalized.
pub fn relative(path: &Path, folder: &Path) -> String {
    for (ups, ancestor) in folder.ancestors().enumerate() {
        if let Ok(rest) = path.strip_prefix(ancestor) {
            let ups = std::iter::repeat_n("..".into(), ups);
            let steps: Vec<_> = ups
                .chain(rest.iter().map(|it| it.to_string_lossy()))
                .collect();
            return if steps.is_empty() {
                ".".to_owned()
            } else {
                steps.join("/")
            };
        }
    }
    // No way leads to another drive.
    path.display().to_string()
}
