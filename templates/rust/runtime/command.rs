//! Runs a declared command: an argument list, never a shell.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::payload::{Payload, is_text};
use super::template::{Arguments, Template, spread, to_text};
use super::{network, settings};

/// What programs need to run. Everything else in the server's environment may be a secret.
const INHERITED: &str = "HOME LOGNAME USER SHELL TERM LANG LC_ALL TZ TMPDIR \
    APPDATA LOCALAPPDATA COMSPEC PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE";
/// A client started from the desktop has few of these on its PATH.
const USUAL_FOLDERS: [&str; 4] = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"];

#[derive(Deserialize)]
pub struct Plan {
    program: Template,
    groups: Vec<Group>,
    cwd: Option<Template>,
    stdin: Option<Template>,
    env: Vec<(String, Template)>,
}

/// Elements that are passed together or not at all.
#[derive(Deserialize)]
struct Group {
    when: Option<String>,
    elements: Vec<Element>,
}

#[derive(Deserialize)]
struct Element {
    value: Template,
    /// The argument whose free text starts the element, where an option could stand.
    guard: Option<String>,
}

/// Ends the program, and all that it started, unless it has finished.
struct Running(Option<Box<dyn ChildWrapper>>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.start_kill();
        }
    }
}

pub async fn perform(plan: &Plan, arguments: &Arguments, limit: usize) -> Result<Payload> {
    let program = plan
        .program
        .text(arguments)?
        .context("The command's program is not set.")?;
    let input = optional_text(&plan.stdin, arguments)?;
    let mut command = CommandWrap::from(prepare(plan, &program, arguments)?);
    command.command_mut().stdin(if input.is_some() {
        Stdio::piped()
    } else {
        Stdio::null()
    });
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);

    let mut running = Running(None);
    let child = running.0.insert(
        command
            .spawn()
            .with_context(|| format!("Could not start {program}"))?,
    );
    let (stdin, stdout, stderr) = (
        child.stdin().take(),
        child.stdout().take(),
        child.stderr().take(),
    );
    let feed = async {
        if let (Some(mut stdin), Some(input)) = (stdin, input) {
            // A program may finish without reading its input.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
    };
    let ((), stdout, stderr) = tokio::join!(feed, drain(stdout, limit), drain(stderr, limit));
    let (mut stdout, stderr) = (stdout?, stderr?);
    let status = child.wait().await?;
    running.0 = None;

    let ending = status
        .code()
        .map_or("a signal".to_owned(), |code| format!("exit status {code}"));
    if !status.success() {
        bail!(
            "{}",
            format!(
                "{program} ended with {ending}.\n{}\n{}",
                stderr.text().trim_end(),
                stdout.text()
            )
            .trim_end()
        );
    }
    if !is_text(&stdout.bytes) {
        stdout.binary_type = Some("application/octet-stream".to_owned());
    }
    stdout.status = ending;
    Ok(stdout)
}

fn prepare(plan: &Plan, program: &str, arguments: &Arguments) -> Result<Command> {
    let folder =
        settings::PROJECT_FOLDER.join(optional_text(&plan.cwd, arguments)?.unwrap_or_default());
    ensure!(
        folder.is_dir(),
        "The folder {} does not exist.",
        folder.display()
    );
    let path = search_path()?;
    // A relative program lies in the project, whichever folder an argument has it run in.
    let Ok(executable) = which::which_in(program, Some(&path), &*settings::PROJECT_FOLDER) else {
        bail!(
            "{program} was not found. Install it, or add its folder to MCP_PATH in the server's .env file."
        );
    };
    let mut command = Command::new(executable);
    command
        .current_dir(folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let inherited = INHERITED
        .split_whitespace()
        .filter_map(|name| Some((name, env::var_os(name)?)));
    command
        .env_clear()
        .envs(inherited)
        .envs(network::environment())
        .env("PATH", path);
    for (name, value) in &plan.env {
        command.envs(value.text(arguments)?.map(|value| (name, value)));
    }
    for group in &plan.groups {
        command.args(group.expand(arguments)?);
    }
    Ok(command)
}

impl Group {
    fn expand(&self, arguments: &Arguments) -> Result<Vec<String>> {
        let is_off = |name: &String| {
            matches!(
                arguments.get(name),
                None | Some(Value::Null | Value::Bool(false))
            )
        };
        if self.when.as_ref().is_some_and(is_off) {
            return Ok(Vec::new());
        }
        let mut words = Vec::new();
        for element in &self.elements {
            let value = element.value.value(arguments)?.unwrap_or_default();
            if spread(&value).next().is_none() {
                return Ok(Vec::new());
            }
            for word in spread(&value).map(to_text) {
                if let Some(name) = element.guard.as_ref().filter(|_| word.starts_with('-')) {
                    bail!(
                        "{name} must not start with \"-\": the program would read it as an option."
                    );
                }
                words.push(word);
            }
        }
        Ok(words)
    }
}

fn optional_text(template: &Option<Template>, arguments: &Arguments) -> Result<Option<String>> {
    template
        .as_ref()
        .map_or(Ok(None), |template| template.text(arguments))
}

fn search_path() -> Result<OsString> {
    let lists = ["MCP_PATH", "PATH"].map(|name| settings::get(name).unwrap_or_default());
    let listed = lists.iter().flat_map(env::split_paths);
    let folders = listed.chain(USUAL_FOLDERS.map(PathBuf::from));
    Ok(env::join_paths(
        folders.filter(|folder| folder.is_absolute()),
    )?)
}

/// Reads to the end, so that the program is never stopped halfway, and keeps up to `limit`.
async fn drain(pipe: Option<impl AsyncRead + Unpin>, limit: usize) -> Result<Payload> {
    let mut pipe = pipe.context("the program's output is not piped")?;
    let mut payload = Payload::default();
    let mut chunk = vec![0; 64 * 1024];
    loop {
        match pipe.read(&mut chunk).await? {
            0 => return Ok(payload),
            length => payload.append(&chunk[..length], limit),
        };
    }
}
