//! Shows a job's progress on stderr, and asks its questions if someone is there to answer.

use super::output;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::ops::Ui;
use crate::spec::EnvVar;
use crate::text::printable;

pub struct Terminal;

impl Ui for Terminal {
    fn step(&self, verb: &str, detail: &str) {
        output::step(verb, detail);
    }

    fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        output::diagnostics(diagnostics);
    }

    fn ask(&self, variable: &EnvVar) -> Result<Option<String>> {
        if !output::can_prompt() {
            return Ok(None);
        }
        let question = format!("{}:", variable.name);
        let about = printable(variable.description.as_deref().unwrap_or_default());
        let help = format!("{about} Leave it empty to use the client's environment.");
        let answer = match variable.secret {
            true => inquire::Password::new(&question)
                .with_help_message(help.trim())
                .without_confirmation()
                .prompt(),
            false => inquire::Text::new(&question)
                .with_help_message(help.trim())
                .prompt(),
        };
        Ok(Some(answer.map_err(stopped)?.trim().to_owned()).filter(|it| !it.is_empty()))
    }

    fn confirm(&self, context: &str, question: &str) -> bool {
        if !output::can_prompt() {
            return false;
        }
        output::step("Project", context);
        let answer = inquire::Confirm::new(&printable(question))
            .with_default(false)
            .prompt();
        answer.unwrap_or(false)
    }
}

pub fn stopped(_: inquire::InquireError) -> Error {
    Diagnostic::error("stopped; nothing was written").into()
}
