//! The shipped lock files: one for each language and set of features.

use super::{Features, File, Language, Owner, templates};

/// The package that the shipped lock files were made for.
const PLACEHOLDER: &str = "mcp-lock";

/// `None` only while the lock files are being made anew.
pub fn file(language: Language, features: Features, package: &str) -> Option<File> {
    let name = format!(
        "{}.lock",
        [vec!["base"], features.names()].concat().join("-")
    );
    let (_, text) = shipped(language)
        .into_iter()
        .find(|(path, _)| *path == name)?;
    let path = match language {
        Language::Typescript => "package-lock.json",
        Language::Rust => "Cargo.lock",
    };
    Some(File::new(path, for_package(text, package), Owner::Lock))
}

/// True for a lock file that holds nothing of the user's.
pub fn is_shipped(language: Language, package: &str, content: &str) -> bool {
    shipped(language)
        .iter()
        .any(|(_, text)| for_package(text, package) == content)
}

fn shipped(language: Language) -> Vec<(String, &'static str)> {
    templates::below(&format!("{}/locks", language.name()))
}

/// Cargo sorts packages by name, and every name with the `mcp-` prefix sorts into the same place.
fn for_package(text: &str, package: &str) -> String {
    text.replace(&format!("\"{PLACEHOLDER}\""), &format!("\"{package}\""))
}
