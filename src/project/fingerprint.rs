//! Checksums of the files that an install or a build depends on.

use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

use super::is_source;
use crate::files::files_below;
use crate::text::hex;

/// Larger files are data, and only their size counts.
const LARGEST_HASHED_FILE: u64 = 16 << 20;

pub fn of_install(folder: &Path) -> String {
    of_files(
        folder,
        &["package.json", "package-lock.json"].map(|name| folder.join(name)),
    )
}

/// Covers only code and its settings, as files that a running server writes must not count.
pub fn of_build(folder: &Path) -> String {
    const EXTENSIONS: [&str; 8] = ["rs", "ts", "mts", "js", "mjs", "json", "toml", "lock"];
    let mut files = files_below(folder, is_source);
    files.retain(|path| {
        path.starts_with(folder.join("src"))
            || EXTENSIONS
                .iter()
                .any(|it| path.extension().unwrap_or_default() == *it)
    });
    of_files(folder, &files)
}

pub fn of_files(folder: &Path, files: &[PathBuf]) -> String {
    let mut digest = Sha256::new()
        .chain_update(env::consts::OS)
        .chain_update(env::consts::ARCH);
    for path in files {
        let size = fs::metadata(path).map_or(0, |file| file.len());
        let relative = path.strip_prefix(folder).unwrap_or(path);
        digest.update(relative.as_os_str().as_encoded_bytes());
        digest.update(size.to_le_bytes());
        if size <= LARGEST_HASHED_FILE {
            digest.update(fs::read(path).unwrap_or_default());
        }
    }
    hex(&digest.finalize()[..8])
}
