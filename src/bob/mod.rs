//! Bob's paths and entry format, and the one editor of its config files.

mod config;
mod edit;
pub mod entry;
mod launch;
mod patch;
mod paths;
pub mod secrets;

pub use config::{ConfigFile, Server, Standing};
pub use edit::Change;
pub use entry::{Entry, Transport};
pub use launch::{Reference, bare_environment, expand, launch, references};
pub use patch::rewrite as rewrite_json;
pub use paths::{Bob, Scope, TimeoutUnit};
