//! `skill`: installs the instructions that tell Bob how to use bob-mcp.

use super::{Outcome, output};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Access};
use crate::generate::{self, seal};
use crate::hosts::{Machine, Scope, bob};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Install for every project, or for this one
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    scope: Scope,
    /// Replace the file even if it was edited
    #[arg(long)]
    force: bool,
    /// Print the skill, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let skill = generate::skill();
    if args.dry_run {
        output::result(&skill)?;
        return Ok(Outcome::Clean);
    }
    let folder = Machine::locate()?.base(args.scope)?.join(bob::FOLDER);
    let path = folder.join("skills").join("bob-mcp").join("SKILL.md");
    let old = files::read_if_present(&path)?;
    if !args.force
        && old.is_some_and(|old| seal::state(&files::plain_text(&old)) != seal::State::Intact)
    {
        let fault = Diagnostic::error(format!("{} was edited by hand", path.display()));
        return Err(fault.help("keep it, or replace it with `--force`").into());
    }
    files::write(&path, skill.as_bytes(), Access::Ordinary)?;
    output::result(&printable(&format!(
        "Wrote {}\nAsk Bob, in Advanced mode: \"Build me an MCP server for the Gist API.\"\n",
        path.display()
    )))?;
    Ok(Outcome::Clean)
}
