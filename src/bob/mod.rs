//! Bob's paths and entry format, and the one editor of its config files.

mod config;
mod edit;
pub mod entry;
mod launch;
mod patch;
mod paths;
pub mod secrets;

pub use config::{ConfigFile, SERVERS, Server, Standing};
pub use edit::Change;
pub use entry::{Entry, ToolList, Transport};
pub use launch::{Reference, bare_environment, expand, launch, references, workspace_path};
pub use patch::rewrite as rewrite_json;
pub use paths::{Bob, Scope, TimeoutUnit};
