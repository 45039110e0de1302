//! Starts a command's program, with its arguments, its folder and a bare environment.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use serde_json::Value;
use tokio::process::Command;

use crate::action::Job;
use crate::manifest::{CommandPlan, Group, Programs};
use crate::settings::{NETWORK, Settings};
use crate::template::{Values, spread, to_text};

pub fn start(
    plan: &CommandPlan,
    program: &str,
    has_input: bool,
    job: &Job<'_>,
) -> Result<Box<dyn ChildWrapper>> {
    let Job {
        values, manifest, ..
    } = job;
    let settings = values.settings;
    let programs = manifest
        .programs
        .as_ref()
        .context("server.json has no `programs`")?;
    let cwd = plan
        .cwd
        .as_ref()
        .map(|cwd| values.text(cwd))
        .transpose()?
        .flatten();
    let cwd = settings.folder().join(cwd.unwrap_or_default());
    ensure!(cwd.is_dir(), "The folder {} does not exist.", cwd.display());
    let own_path = plan.env.iter().find(|(name, _)| name == "PATH");
    let path = match own_path
        .map(|(_, value)| values.text(value))
        .transpose()?
        .flatten()
    {
        Some(path) => path.into(),
        None => search_path(settings, programs)?,
    };
    let for_windows = || programs.windows.iter().filter(|_| cfg!(windows)).cloned();
    let extensions: String = for_windows()
        .filter_map(|(name, value)| (name == "PATHEXT").then_some(value))
        .collect();
    // A relative program lies in the project, whichever folder an argument has it run in.
    let find = |extension| {
        which::which_in(
            format!("{program}{extension}"),
            Some(&path),
            settings.folder(),
        )
        .ok()
    };
    let Some(executable) = [""].into_iter().chain(extensions.split(';')).find_map(find) else {
        bail!(
            "{program} was not found. Install it, or add its folder to MCP_PATH in the server's .env file."
        );
    };

    let mut command = Command::new(executable);
    let inherited = programs
        .inherited
        .iter()
        .filter_map(|name| Some((name, env::var_os(name)?)));
    // Programs differ in which of a setting's two names they read.
    let network = NETWORK
        .into_iter()
        .flatten()
        .filter_map(|name| Some((name, settings.network(name)?)));
    command
        .env_clear()
        .envs(for_windows())
        .envs(inherited)
        .envs(network)
        .env("PATH", path);
    for (name, value) in &plan.env {
        command.envs(values.text(value)?.map(|value| (name, value)));
    }
    for group in &plan.groups {
        command.args(expand(group, values)?);
    }
    // Given a pipe, some programs search it instead of their folder.
    let stdin = if has_input {
        Stdio::piped()
    } else {
        Stdio::null()
    };
    command
        .current_dir(cwd)
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    command
        .spawn()
        .with_context(|| format!("Could not start {program}"))
}

fn search_path(settings: &Settings, programs: &Programs) -> Result<OsString> {
    let lists = [settings.get("MCP_PATH")?, settings.get("PATH")?];
    let listed = lists.iter().flatten().flat_map(env::split_paths);
    let folders = listed.chain(programs.folders.iter().map(PathBuf::from));
    Ok(env::join_paths(
        folders.filter(|folder| folder.is_absolute()),
    )?)
}

fn expand(group: &Group, values: &Values<'_>) -> Result<Vec<String>> {
    let is_off = |name: &String| {
        matches!(
            values.arguments.get(name),
            None | Some(Value::Null | Value::Bool(false))
        )
    };
    if group.when.as_ref().is_some_and(is_off) {
        return Ok(Vec::new());
    }
    let mut words = Vec::new();
    for element in &group.elements {
        let value = values.value(&element.value)?.unwrap_or_default();
        let texts: Vec<String> = spread(&value).map(to_text).collect();
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(name) = element
            .guard
            .as_ref()
            .filter(|_| texts.iter().any(|text| text.starts_with('-')))
        {
            bail!("{name} must not start with \"-\": the program would read it as an option.");
        }
        words.extend(texts);
    }
    Ok(words)
}
