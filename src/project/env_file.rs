//! The project's `.env`: secrets and this machine's settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
#[cfg(unix)]
use std::{fs, os::unix::fs::MetadataExt, os::unix::fs::PermissionsExt};

use super::ignore_file::with_lines;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{self, Access, forward_slashes, in_style_of, plain_text};
use crate::secrets::is_secret_name;
use crate::spec::Spec;

// The Rust runtime's own reader, so that what is written here is what a server reads.
#[path = "../../templates/rust/runtime/dotenv.rs"]
mod dotenv;

pub const NAME: &str = ".env";

pub struct EnvFile {
    pub path: PathBuf,
    bytes: Vec<u8>,
    text: String,
}

impl EnvFile {
    pub fn read(project: &Path) -> Result<Self> {
        let path = project.join(NAME);
        let bytes = files::read_if_present(&path)?.unwrap_or_default();
        let name = path.display().to_string();
        let text = Source::decode(&name, &bytes)?
            .text()
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        if let Some((at, message)) = first_fault(&text) {
            let place = Source::new(name, &text).location(at..at);
            let fault = Diagnostic::error(message).at(place).without_snippet();
            return Err(fault
                .help("put one pair of quotes around the whole value")
                .into());
        }
        Ok(Self { path, bytes, text })
    }

    /// The variables that have a value.
    pub fn values(&self) -> BTreeMap<String, String> {
        let mut values: BTreeMap<_, _> = dotenv::parse(&self.text)
            .into_iter()
            .map(|found| (found.name, found.value))
            .collect();
        values.retain(|_, value| !value.is_empty());
        values
    }

    /// The stored values to keep out of whatever a failing server prints.
    pub fn secrets(&self, spec: &Spec) -> Vec<String> {
        let is_declared = |name: &str| spec.env.iter().any(|it| it.secret && it.name == name);
        (self.values().into_iter())
            .filter(|(name, _)| is_declared(name) || is_secret_name(name))
            .map(|(_, value)| value)
            .collect()
    }

    /// Replaces the value that counts, or adds one at the end. Every other line stays.
    pub fn set(&mut self, name: &str, value: &str) {
        let line = format!("{name}={}", quote(value));
        match dotenv::parse(&self.text)
            .into_iter()
            .rfind(|found| found.name == name)
        {
            Some(found) if found.value == value => {}
            Some(found) => {
                let gap = if self.text[found.span.end..].starts_with('#') {
                    " "
                } else {
                    ""
                };
                self.text.replace_range(found.span, &(line + gap));
            }
            None if self.text.is_empty() || self.text.ends_with('\n') => {
                self.text += &format!("{line}\n")
            }
            None => self.text += &format!("\n{line}\n"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Writes the file if it changed or is not UTF-8, which is all that servers read.
    pub fn save(&self) -> Result<bool> {
        #[cfg(unix)]
        if fs::metadata(&self.path).is_ok_and(|file| file.mode() & 0o077 != 0) {
            let owner_only = fs::Permissions::from_mode(0o600);
            fs::set_permissions(&self.path, owner_only)
                .map_err(|error| Diagnostic::io("protect", &self.path, &error))?;
        }
        if self.text == plain_text(&self.bytes) && str::from_utf8(&self.bytes).is_ok() {
            return Ok(false);
        }
        files::write(
            &self.path,
            &in_style_of(&self.bytes, &self.text),
            Access::OwnerOnly,
        )?;
        Ok(true)
    }

    /// Lists the file and its copies in an ignore file in a folder above it.
    pub fn hide(&self, ignore_file: &Path) -> Result<()> {
        let Some(relative) = ignore_file
            .parent()
            .and_then(|folder| self.path.strip_prefix(folder).ok())
        else {
            return Ok(());
        };
        let escape = |c: char| ["*?[#!".contains(c).then_some('\\'), Some(c)];
        let pattern: String = forward_slashes(relative)
            .chars()
            .flat_map(escape)
            .flatten()
            .collect();
        let old = files::read_if_present(ignore_file)?.unwrap_or_default();
        let new = with_lines(&old, &format!("{pattern}\n{pattern}*"));
        if new == old {
            Ok(())
        } else {
            files::write(ignore_file, &new, Access::Ordinary)
        }
    }
}

/// The start of the first assignment that a server would read wrongly, and why.
fn first_fault(text: &str) -> Option<(usize, String)> {
    dotenv::parse(text).iter().find_map(|found| {
        let name = &found.name;
        let message = if found.has_stray_quote {
            format!("the quotes in {name} do not match")
        } else if found.is_broken {
            format!("the value of {name} runs over several lines, but has no quotes")
        } else {
            return None;
        };
        Some((found.span.start, message))
    })
}

fn quote(value: &str) -> String {
    if value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-./:@+=,%".contains(c))
    {
        value.to_owned()
    } else if !value.contains(['\'', '\n', '\r']) {
        format!("'{value}'")
    } else {
        format!(
            "\"{}\"",
            value
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\n")
                .replace('\r', "\\r")
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_value_survives_and_no_other_line_changes(first in "[a \"'#$=\\\\\r\nnż]{1,12}", second in "\\PC{1,12}") {
            let others = "# note\nexport KEPT = 'two\nlines' # why\n";
            let mut file = EnvFile { path: PathBuf::new(), bytes: Vec::new(), text: format!("{others}A= # first") };
            file.set("A", &first);
            file.set("B", &first);
            file.set("B", &second);
            let expected = [("A", first.as_str()), ("B", &second), ("KEPT", "two\nlines")];
            prop_assert_eq!(file.values(), expected.map(|(name, value)| (name.to_owned(), value.to_owned())).into());
            prop_assert!(file.text.starts_with(others) && file.text.contains(" # first\n"));
        }
    }
}
