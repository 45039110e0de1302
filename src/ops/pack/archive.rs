//! The two archive formats. The same files always give the same bytes.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// The time that `npm pack` gives every file, in October 1985.
const NPM_TIME: u64 = 499_162_500;

/// By their paths in the archive, with forward slashes.
pub type Files = BTreeMap<String, File>;

#[derive(Clone)]
pub struct File {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl File {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            bytes: text.into().into_bytes(),
            is_executable: false,
        }
    }

    fn mode(&self) -> u32 {
        if self.is_executable { 0o755 } else { 0o644 }
    }
}

pub fn npm_tarball(files: &Files) -> io::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, file) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        header.set_mode(file.mode());
        header.set_mtime(NPM_TIME);
        header.set_entry_type(tar::EntryType::Regular);
        tar.append_data(
            &mut header,
            format!("package/{path}"),
            file.bytes.as_slice(),
        )?;
    }
    tar.into_inner()?.finish()
}

pub fn zip(files: &Files) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in files {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::Deflated)
            .unix_permissions(file.mode());
        zip.start_file(path, options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn unzip(bytes: &[u8], folder: &Path) -> io::Result<()> {
    Ok(ZipArchive::new(Cursor::new(bytes))?.extract(folder)?)
}
