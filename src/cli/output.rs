//! Results go to stdout and progress to stderr. Colour is dropped where it is not wanted.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::text::printable;

const STEP: Style = AnsiColor::Green.on_default().bold();
/// The most diagnostics shown for one failure.
const MOST_SHOWN: usize = 100;

/// Writes to stdout. The caller passes users' text through [`printable`] first.
/// A reader that has gone, such as `head`, is no failure.
pub fn result(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("could not write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value)
        .map_err(|error| Diagnostic::error(format!("could not write the report: {error}")))?;
    json_text(&text)
}

pub fn json_text(text: &str) -> Result<()> {
    // JSON allows a bare DEL, which a terminal would obey.
    result(&(text.replace('\x7f', "\\u007f") + "\n"))
}

/// One line of progress, as cargo prints them.
pub fn step(verb: &str, detail: &str) {
    let _ = writeln!(
        anstream::stderr(),
        "{STEP}{verb:>12}{STEP:#} {}",
        printable(detail)
    );
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    let is_terminal = std::io::stderr().is_terminal();
    let mut stderr = anstream::stderr().lock();
    for mut diagnostic in diagnostics.iter().take(MOST_SHOWN).cloned() {
        crate::lint::conceal(&mut diagnostic);
        let gap = if diagnostic.location.is_some() {
            "\n"
        } else {
            ""
        };
        let _ = writeln!(stderr, "{}{gap}", diagnostic.render(is_terminal));
    }
    if diagnostics.len() > MOST_SHOWN {
        let _ = writeln!(stderr, "... and {} more", diagnostics.len() - MOST_SHOWN);
    }
}

/// A diagnostic as one line, with no source.
pub fn diagnostic_line(diagnostic: &Diagnostic) {
    let mut diagnostic = diagnostic.clone();
    crate::lint::conceal(&mut diagnostic);
    let _ = write!(
        anstream::stderr(),
        "{}",
        crate::report::short_form(&diagnostic)
    );
}

/// True when stdout shows colour.
pub fn is_styled() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// True when there is someone to answer a question.
pub fn can_prompt() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}
