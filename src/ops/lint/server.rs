//! Lints a running server beside its source code and its committed tool list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Commit;
use super::inputs::{Inputs, is_source_name};
use crate::client::Listing;
use crate::diagnostic::{Diagnostic, Result, Source, display_name};
use crate::document::{Document, Syntax};
use crate::files::{self, Access};
use crate::lint::{self, Checked, Code, Earlier, rules};
use crate::secrets::credentials;
use crate::spec::Spec;

/// A larger file is generated or minified.
const LARGEST_SOURCE: u64 = 1 << 20;
/// The search for source files ends here, in case the folder is a whole home directory.
const MOST_ENTRIES: usize = 100_000;

/// A tool list that is kept in the repository.
pub struct Snapshot {
    pub file: PathBuf,
    /// True to write the server's list to the file.
    pub update: bool,
}

pub fn check(
    inputs: &Inputs,
    listing: &Listing,
    against: Option<&str>,
    snapshot: Option<&Snapshot>,
) -> Result<Checked> {
    let (spec, config) = (&inputs.specs[0].spec, &inputs.specs[0].config);
    let commit = against
        .map(|reference| Commit::of(&inputs.here, reference))
        .transpose()?;
    let outdated = snapshot
        .map(|snapshot| snapshot.compare(inputs, listing))
        .transpose()?
        .flatten();
    let earlier_list = match (snapshot, &commit) {
        (Some(snapshot), Some(commit)) => {
            let path = snapshot.path(inputs);
            commit
                .files(|file| file == path)?
                .pop()
                .map(|(_, bytes)| bytes)
        }
        (Some(snapshot), None) => files::read_if_present(&snapshot.file)?,
        (None, _) => None,
    };
    let earlier_list = earlier_list.and_then(|bytes| read_list(&bytes));
    // An earlier list tells exactly what is new. Without one, the earlier source code has to.
    let earlier_code = match commit.as_ref().filter(|_| earlier_list.is_none()) {
        Some(commit) => Some(code_of(inputs, commit.files(is_source_name)?)),
        None => None,
    };
    let mut checked = match earlier_list {
        Some(earlier) => {
            let earlier = Earlier {
                spec: earlier,
                successor: Some(0),
                is_gone: false,
                is_missed: false,
            };
            let since = lint::check_since(&[(spec, config)], &[earlier]).remove(0);
            if commit.is_some() {
                since
            } else {
                lint::check(spec, config).with_changes_of(since)
            }
        }
        None => lint::check(spec, config),
    };
    lint::place_in_source(
        spec,
        &mut checked,
        &code_of(inputs, source_files(&inputs.repository())),
        earlier_code.as_ref(),
    );
    checked.findings.extend(
        outdated.and_then(|finding| config.apply(&rules::snapshot_outdated::RULE, finding)),
    );
    Ok(checked)
}

impl Snapshot {
    fn path(&self, inputs: &Inputs) -> PathBuf {
        std::fs::canonicalize(&self.file).unwrap_or_else(|_| inputs.here.join(&self.file))
    }

    /// Writes the file, or else gives a finding if it is not the server's list.
    fn compare(&self, inputs: &Inputs, listing: &Listing) -> Result<Option<Diagnostic>> {
        let (name, list) = (inputs.name_of(&self.path(inputs)), listing.to_json());
        let list = credentials::redact(&list);
        let bytes = files::read_if_present(&self.file)?;
        let saved = bytes
            .as_ref()
            .map(|bytes| Document::parse(Source::decode(&name, bytes)?, Syntax::Json));
        if !self.update {
            let live = Document::parse(Source::new(&name, list), Syntax::Json)?;
            return Ok(rules::snapshot_outdated::check(
                saved.transpose()?.as_ref(),
                live.value(),
                &display_name(&self.file),
            ));
        }
        let is_list = |document: &Document| {
            document
                .value()
                .as_object()
                .is_some_and(|map| map.keys().eq(["tools"]))
        };
        // A merge conflict leaves a list that no longer parses, and rewriting it is the cure.
        let is_other_file = match saved {
            Some(Ok(document)) => !is_list(&document) && !document.value().is_null(),
            Some(Err(_)) => Syntax::of_path(&self.file) != Some(Syntax::Json),
            None => false,
        };
        if is_other_file {
            let fault = Diagnostic::error(format!(
                "{name} is not a saved tool list, and was left as it is"
            ));
            return Err(fault
                .help("give `--snapshot` a new file, such as tools.json")
                .into());
        }
        let bytes = files::in_style_of(&bytes.unwrap_or_default(), &list);
        files::write(&self.file, &bytes, Access::Ordinary).map(|()| None)
    }
}

fn read_list(bytes: &[u8]) -> Option<Spec> {
    let document = Document::parse(Source::decode("snapshot", bytes).ok()?, Syntax::Json);
    document.and_then(Spec::from_document).ok()
}

/// The source files below a folder, less those that git ignores and those of installed packages.
fn source_files(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false)
        .require_git(false)
        .max_filesize(Some(LARGEST_SOURCE))
        .sort_by_file_name(Ord::cmp);
    let foreign = [".git", "node_modules", ".venv", "site-packages", "target"];
    walk.filter_entry(move |entry| !foreign.iter().any(|name| entry.file_name() == *name));
    let entries = walk.build().take(MOST_ENTRIES).flatten();
    let files = entries.filter(|entry| {
        is_source_name(entry.path()) && entry.file_type().is_some_and(|kind| kind.is_file())
    });
    files
        .filter_map(|entry| Some((entry.path().to_owned(), std::fs::read(entry.path()).ok()?)))
        .collect()
}

fn code_of(inputs: &Inputs, files: Vec<(PathBuf, Vec<u8>)>) -> Code {
    let decode = |(path, bytes): (PathBuf, Vec<u8>)| -> Option<Arc<Source>> {
        (bytes.len() as u64 <= LARGEST_SOURCE)
            .then(|| Source::decode(inputs.name_of(&path), &bytes).ok())?
    };
    Code::new(files.into_iter().filter_map(decode).collect())
}
