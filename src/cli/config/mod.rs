//! The commands that manage, audit and call the servers in Bob's config.

pub(in crate::cli) mod selector;

use super::Outcome;
use crate::diagnostic::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<Outcome> {
    match command {}
}
