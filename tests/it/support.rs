//! A scratch machine to run bob-mcp on.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// An empty home folder, and an empty working folder beside it. Both have awkward names.
pub struct Sandbox {
    pub home: PathBuf,
    pub work: PathBuf,
    _root: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        let [home, work] = ["my home é", "my work"].map(|name| root.path().join(name));
        for folder in [&home, &work] {
            fs::create_dir(folder).unwrap();
        }
        // Optimising the runtime for each mix of features would take much of the suite's time.
        let quick = "profile.dev.package.bob-mcp-runtime.opt-level = 0";
        fs::create_dir(root.path().join(".cargo")).unwrap();
        fs::write(root.path().join(".cargo/config.toml"), quick).unwrap();
        Self {
            home,
            work,
            _root: root,
        }
    }

    /// Any program, in the sandbox. Only the package managers' caches and settings are the real ones.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let real_home = env::home_dir().unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(&self.work)
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home);
        command
            .env("APPDATA", self.home.join("AppData"))
            .env("LOCALAPPDATA", self.home.join("AppData/Local"))
            .env("XDG_CACHE_HOME", scratch("cache"));
        for (name, folder) in [
            ("CARGO_HOME", ".cargo"),
            ("RUSTUP_HOME", ".rustup"),
            ("npm_config_cache", ".npm"),
            ("npm_config_userconfig", ".npmrc"),
        ] {
            command.env(
                name,
                env::var_os(name).unwrap_or_else(|| real_home.join(folder).into()),
            );
        }
        for name in [
            "BOB_MCP_DIR",
            "XDG_CONFIG_HOME",
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "GEMINI_CLI_HOME",
            "GITHUB_STEP_SUMMARY",
            "CARGO_TARGET_DIR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_bob-mcp"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl Into<Vec<u8>>) -> Run {
        assert_cmd::Command::from_std(self.command(args))
            .write_stdin(input)
            .output()
            .unwrap()
            .into()
    }

    /// Writes a file below the working folder, or at an absolute path.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.work.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.work.join(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"))
            .into()
    }

    #[track_caller]
    pub fn status(self, expected: i32) -> Self {
        assert_eq!(
            self.status, expected,
            "\n--- stdout\n{}\n--- stderr\n{}",
            self.stdout, self.stderr
        );
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n--- stdout\n{}\n--- stderr\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [&output.stdout, &output.stderr]
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }
}

/// Compares `text` with a file in `tests/fixtures`, which `BOB_MCP_BLESS=1` writes anew.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let path = Path::new(REPOSITORY).join("tests/fixtures").join(name);
    if env::var_os("BOB_MCP_BLESS").is_some() {
        fs::write(&path, text).unwrap();
    }
    let snapshot = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let changed = text
        .lines()
        .zip(snapshot.lines())
        .find(|(new, old)| new != old);
    assert!(
        text == snapshot,
        "run `BOB_MCP_BLESS=1 cargo test snapshot`: {changed:#?}"
    );
}

/// A folder that outlives one test run, for what is slow to make.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// A folder of the corpus that `BOB_MCP_CORPUS` names, if it names one.
pub fn corpus(folder: &str) -> Option<PathBuf> {
    env::var_os("BOB_MCP_CORPUS").map(|root| std::path::absolute(root).unwrap().join(folder))
}

/// `tests/node`, with its packages installed: the official clients and other outside checks.
pub fn node_tools() -> PathBuf {
    let folder = Path::new(REPOSITORY).join("tests/node");
    fs::create_dir_all(scratch("")).unwrap();
    let lock = fs::File::create(scratch("node-tools.lock")).unwrap();
    lock.lock().unwrap();
    let modified = |name: &str| {
        fs::metadata(folder.join(name))
            .and_then(|file| file.modified())
            .ok()
    };
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        let npm = which::which("npm").expect("the tests need Node.js and npm");
        Run::of(
            Command::new(npm)
                .args(["ci", "--ignore-scripts"])
                .current_dir(&folder),
        )
        .status(0);
    }
    folder
}
