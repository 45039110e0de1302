//! What `new` and `sync` give back.

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::hosts::Change;
use crate::project::hosting::Auth;
use crate::project::{Project, SpecSource, Survey};

pub enum Outcome {
    Done(Box<Summary>),
    /// The linter found errors, so nothing was written. These are its errors and warnings.
    Refused(Vec<Diagnostic>),
}

pub struct Summary {
    pub project: Project,
    pub source: SpecSource,
    /// The changes to the project's files.
    pub survey: Survey,
    /// The changes to clients' configs.
    pub configs: Vec<Change>,
    /// The linter's warnings.
    pub findings: Vec<Diagnostic>,
    pub is_built: bool,
    pub is_registered: bool,
    /// True if a server that is running now is out of date.
    pub needs_restart: bool,
    /// Where the user's replaced files were copied.
    pub copies: Option<PathBuf>,
    /// The required variables that have no stored value.
    pub unset: Vec<String>,
    /// Present if the project serves HTTP.
    pub auth: Option<Auth>,
}
