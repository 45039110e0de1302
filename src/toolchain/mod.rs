//! Runs the build tools of each language. It knows folders, and nothing of specs or projects.

pub mod cargo;
pub mod npm;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::children;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, plain_text};

const MOST_OUTPUT_LINES: usize = 60;

fn program(name: &str, remedy: &str) -> Result<PathBuf> {
    let found = which::which(name)
        .map_err(|_| Diagnostic::error(format!("{name} was not found on PATH")).help(remedy))?;
    files::absolute(&found)
}

/// The command's stdout, or an error with what it printed.
fn run(command: &mut Command, label: &str) -> Result<String> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = children::spawn(command)
        .and_then(|(child, _watched)| child.wait_with_output())
        .map_err(|error| Diagnostic::error(format!("could not start `{label}`: {error}")))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| plain_text(bytes));
    if output.status.success() {
        return Ok(stdout);
    }
    let lines = stdout
        .lines()
        .filter(|line| !line.starts_with("{\"reason\""))
        .chain(stderr.lines());
    let mut lines: Vec<&str> = lines.collect();
    // Warnings can bury the first error, which is the one to read.
    let first_error = lines
        .iter()
        .position(|line| line.to_lowercase().contains("error"))
        .unwrap_or(0);
    lines.drain(..first_error.min(lines.len().saturating_sub(MOST_OUTPUT_LINES)));
    lines.truncate(MOST_OUTPUT_LINES);
    let printed = anstream::adapter::strip_str(&lines.join("\n"))
        .to_string()
        .replace("generated/../", "");
    Err(Diagnostic::error(format!(
        "`{label}` failed ({})\n{}",
        output.status,
        printed.trim_end()
    ))
    .into())
}
