//! Whole jobs, callable as a library: a plain request goes in, and an outcome comes out.
//!
//! Nothing here prints or prompts. A job reports progress and asks questions through [`Ui`].

mod advice;
pub mod config;
pub mod import;
pub mod lint;
pub mod new;
mod options;
mod outcome;
pub mod pack;
mod pipeline;
mod rebuild;
mod review;
pub mod sync;
pub mod test;
mod variables;
pub mod watch;
mod workflow;

use crate::diagnostic::{Diagnostic, Result};
use crate::spec::EnvVar;

pub use options::Options;
pub use outcome::{Outcome, Summary};

/// Whoever runs a job. By default nothing is shown, and every question goes unanswered.
pub trait Ui {
    /// One line of progress, such as "Building" and the project's name.
    fn step(&self, _verb: &str, _detail: &str) {}

    /// A step that changes nothing, such as "Linting".
    fn check(&self, verb: &str, detail: &str) {
        self.step(verb, detail);
    }

    /// How many warnings each rule gave, and how to read them.
    fn warnings(&self, counts: &str, advice: &str) {
        self.step("Warnings", counts);
        self.step("", advice);
    }

    fn diagnostics(&self, _diagnostics: &[Diagnostic]) {}

    /// The value of a required variable that is not stored yet.
    fn ask(&self, _variable: &EnvVar) -> Result<Option<String>> {
        Ok(None)
    }

    /// True only if the user says yes, after reading `context`.
    fn confirm(&self, _context: &str, _question: &str) -> bool {
        false
    }
}

pub struct Silent;

impl Ui for Silent {}
