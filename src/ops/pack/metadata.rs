//! What the packages say about themselves, from the spec and from `package.json` or `Cargo.toml`.

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};
use crate::document::{Document, Node};
use crate::generate::Language;
use crate::project::Project;
use crate::spec::Spec;

/// A namespace that is reserved for examples, so that nobody publishes under it by mistake.
pub const PLACEHOLDER_NAMESPACE: &str = "com.example";

pub struct Metadata {
    /// The server's name.
    pub name: String,
    /// The npm or Cargo package's.
    pub package: String,
    /// The MCP registry's, as in `io.github.owner/name`.
    pub registry_name: String,
    pub version: String,
    pub description: String,
    pub author: Option<String>,
    pub license: Option<String>,
    /// `OWNER/REPOSITORY`, for a project on GitHub.
    pub github: Option<String>,
    /// Patterns for the project's files that the server needs when it runs.
    pub files: Vec<String>,
    pub package_file: Document,
}

impl Metadata {
    pub fn read(project: &Project, spec: &Spec) -> Result<Self> {
        let name = project.settings.name.clone();
        let (file, table, name_key, files_key) = match project.settings.language {
            Language::Typescript => ("package.json", "", "/mcpName", "/files"),
            Language::Rust => (
                "Cargo.toml",
                "/package",
                "/metadata/mcp/name",
                "/metadata/mcp/files",
            ),
        };
        let package_file = Document::read(&project.folder.join(file))?;
        let at = |key: &str| package_file.root().descend(&format!("{table}{key}")).ok();
        let text = |keys: &[&str]| {
            (keys.iter()).find_map(|key| at(key)?.value().as_str().map(str::to_owned))
        };

        let github =
            text(&["/repository", "/repository/url"]).and_then(|it| github_repository(&it));
        let registry_name = match (
            at(name_key),
            github.as_ref().and_then(|it| it.split_once('/')),
        ) {
            (Some(node), _) => registry_name(node)?,
            (None, Some((owner, _))) => format!("io.github.{owner}/{name}"),
            (None, None) => format!("{PLACEHOLDER_NAMESPACE}/{name}"),
        };
        let version = (spec.version.clone().into_iter().chain(text(&["/version"])))
            .find(|version| semver::Version::parse(version).is_ok());
        let lacks = |what: &str| {
            let fault = Diagnostic::error(format!("{file} has no {what}"));
            fault
                .at(package_file.locate(table))
                .without_snippet()
                .help("add one")
        };
        let description = [
            spec.description.clone(),
            text(&["/description"]),
            spec.title.clone(),
        ];
        Ok(Self {
            package: text(&["/name"]).ok_or_else(|| lacks("`name`"))?,
            registry_name,
            version: version.ok_or_else(|| lacks("`version` such as 1.0.0"))?,
            description: (description.into_iter().flatten())
                .find(|text| !text.trim().is_empty())
                .unwrap_or_else(|| format!("The {name} MCP server")),
            author: text(&["/author", "/author/name", "/authors/0"])
                .and_then(|author| Some(author.split(['<', '(']).next()?.trim().to_owned())),
            license: text(&["/license"]),
            github,
            files: at(files_key).map(patterns).transpose()?.unwrap_or_default(),
            name,
            package_file,
        })
    }

    /// The package's name as `npm pack` puts it in a file's.
    pub fn file_stem(&self) -> String {
        let package = self
            .package
            .trim_start_matches('@')
            .replace(['/', '\\'], "-");
        format!("{package}-{}", self.version)
    }
}

fn registry_name(node: Node<'_>) -> Result<String> {
    let is_word = |text: &str, marks: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let name = node.value().as_str().unwrap_or_default();
    match name.split_once('/') {
        Some((namespace, own))
            if is_word(namespace, ".-") && is_word(own, "._-") && name.len() <= 200 =>
        {
            Ok(name.to_owned())
        }
        _ => Err(Diagnostic::error("this is not a name for the MCP registry")
            .at(node.location())
            .help("write a namespace and a name, as in `io.github.OWNER/NAME`")
            .into()),
    }
}

fn patterns(node: Node<'_>) -> Result<Vec<String>> {
    serde_json::from_value::<Vec<String>>(Value::clone(node.value())).map_err(|_| {
        let fault = Diagnostic::error("`files` is not a list of paths").at(node.location());
        fault
            .help(r#"write it as in ["scripts", "data/*.csv"]"#)
            .into()
    })
}

/// Reads a URL, an SSH address, or npm's `github:OWNER/REPOSITORY`.
fn github_repository(address: &str) -> Option<String> {
    let path = match address.split_once("github.com") {
        Some((_, path)) => path.strip_prefix([':', '/'])?,
        None => Some(address.trim_start_matches("github:")).filter(|it| !it.contains(':'))?,
    };
    let mut names = path.split(['/', '#']);
    let (owner, repository) = (names.next()?, names.next()?.trim_end_matches(".git"));
    let is_owner =
        !owner.is_empty() && owner.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_owner.then(|| format!("{owner}/{repository}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_github_repository_is_found_in_each_spelling() {
        for address in [
            "o/r",
            "github:o/r",
            "git@github.com:o/r.git",
            "git+https://token@github.com/o/r.git#main",
        ] {
            assert_eq!(
                github_repository(address).as_deref(),
                Some("o/r"),
                "{address}"
            );
        }
        for address in ["gitlab:o/r", "https://github.company.example/o/r", "../r"] {
            assert_eq!(github_repository(address), None, "{address}");
        }
    }
}
