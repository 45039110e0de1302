//! Tests of `new` and `sync`, and of the servers that they build.

mod behaviour;
mod corpus;
mod entry;
pub mod examples;
mod first_run;
mod pack;
#[cfg(target_os = "linux")]
mod real_clients;
mod remote;
mod search;
mod spec_tests;
mod stock;
mod sync;
mod upgrade;
mod upkeep;

use std::path::{Path, PathBuf};

use crate::support::{REPOSITORY, Run, Sandbox, node_tools};

/// A target language: its name for `--lang`, and its files' extension.
#[derive(Clone, Copy, PartialEq)]
pub struct Language {
    pub name: &'static str,
    pub extension: &'static str,
}

pub const TYPESCRIPT: Language = Language {
    name: "typescript",
    extension: "ts",
};
pub const RUST: Language = Language {
    name: "rust",
    extension: "rs",
};

/// Runs a test function once for each language.
/// With `slow`, the Rust one needs a cold build of its own mix of features, and runs on request.
macro_rules! in_both_languages {
    (slow: $($test:ident),+) => {$(
        mod $test {
            #[test]
            fn typescript() {
                super::$test($crate::project::TYPESCRIPT);
            }

            #[test]
            #[ignore = "builds another mix of Rust features"]
            fn slow_rust() {
                super::$test($crate::project::RUST);
            }
        }
    )+};
    ($($test:ident),+) => {$(
        mod $test {
            #[test]
            fn typescript() {
                super::$test($crate::project::TYPESCRIPT);
            }

            #[test]
            fn rust() {
                super::$test($crate::project::RUST);
            }
        }
    )+};
}
pub(crate) use in_both_languages;

pub fn in_repository(path: &str) -> String {
    Path::new(REPOSITORY).join(path).display().to_string()
}

impl Sandbox {
    /// Where `new` puts a project by default.
    pub fn project(&self, name: &str) -> PathBuf {
        self.home.join(".bob/mcp-servers").join(name)
    }

    pub fn global_config(&self) -> PathBuf {
        self.home.join(".bob/settings/mcp.json")
    }

    /// Runs one of the scripts in `tests/node`.
    pub fn node_script(&self, script: &str, args: &[&str]) -> Run {
        Run::of(
            self.program("node")
                .arg("--test-timeout=300000")
                .arg(node_tools().join(script))
                .args(args),
        )
    }

    pub fn call(&self, server: &str, tool: &str, arguments: &serde_json::Value) -> Run {
        self.run(&["call", server, tool, "--args", &arguments.to_string()])
    }

    /// Every project that is checked this way has a name of its own, so they can share a cache.
    #[track_caller]
    pub fn cargo(&self, project: &Path, args: &[&str]) -> Run {
        let mut command = self.program("cargo");
        command.env(
            "CARGO_BUILD_BUILD_DIR",
            crate::support::scratch("cache/bob-mcp/cargo"),
        );
        Run::of(command.current_dir(project).args(args)).status(0)
    }

    /// Holds a generated project to its language's formatter and linter, and runs its own tests.
    pub fn assert_well_made(&self, project: &Path, language: Language) {
        if language == RUST {
            self.cargo(project, &["fmt", "--check"]);
            self.cargo(
                project,
                &[
                    "clippy",
                    "--locked",
                    "--all-targets",
                    "--",
                    "-D",
                    "warnings",
                ],
            );
            self.cargo(project, &["test", "--locked", "--test", "server"])
                .says("2 passed");
            return;
        }
        let run = |program: PathBuf, args: &[&str]| {
            Run::of(self.program(program).current_dir(project).args(args)).status(0)
        };
        let tool = |name: &str| {
            which::which_in(name, Some(node_tools().join("node_modules/.bin")), project).unwrap()
        };
        run(tool("prettier"), &["--check", "."]);
        run(tool("oxlint"), &["--deny-warnings", "src", "test"]);
        run(which::which("npm").unwrap(), &["test"]).says("fail 0");
    }
}

/// Every file below a folder, leaving out what builds put there.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        !["node_modules", "target"]
            .iter()
            .any(|name| entry.file_name() == *name)
    });
    walk.build()
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.is_file())
        .collect()
}

/// Writes the project `s` from a spec, without building it.
fn create(sandbox: &Sandbox, language: Language, spec: &str, flags: &[&str]) {
    sandbox.write("spec.yaml", spec);
    let new = [
        "new",
        "s",
        "--spec",
        "spec.yaml",
        "--dir",
        ".",
        "--no-lint",
        "--no-build",
        "--lang",
        language.name,
    ];
    sandbox.run(&[&new, flags].concat()).status(0);
}
