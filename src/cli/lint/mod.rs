//! `lint` and `explain`.

use super::Outcome;
use crate::diagnostic::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<Outcome> {
    match command {}
}
