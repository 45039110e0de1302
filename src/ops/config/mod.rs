//! The jobs on servers in clients' configs, whoever wrote them.

mod add;
mod change;
mod start;

use super::Ui;
use crate::diagnostic::Result;
use crate::hosts::{Change, Edit, Machine, Selection};

pub use add::{Source, add};
pub use change::{Settings, remove, set, switch};
pub use start::{Running, audit, endpoint, list_tools, target};

/// The entry that an edit is about.
pub struct Request {
    pub name: String,
    pub selection: Selection,
    /// Give the changes, and write nothing.
    pub dry_run: bool,
}

impl Request {
    /// The server, as a report names it.
    fn subject(&self) -> String {
        format!("`{}`", self.name)
    }

    /// Runs the editor, and reports each file.
    fn apply(
        &self,
        machine: &Machine,
        edits: &[Edit<'_>],
        verb: &str,
        subject: &str,
        ui: &dyn Ui,
    ) -> Result<Vec<Change>> {
        let changes = machine.edit(edits, self.dry_run)?;
        if changes.is_empty() {
            ui.step("Unchanged", &format!("`{}` is already so", self.name));
        }
        for change in changes.iter().filter(|_| !self.dry_run) {
            let file = change.file.path.display();
            ui.step(verb, &format!("{subject} in {file}"));
        }
        report_notes(machine, &changes, ui);
        Ok(changes)
    }
}

/// Says once what several files have in common.
pub(super) fn report_notes(machine: &Machine, changes: &[Change], ui: &dyn Ui) {
    let mut notes: Vec<_> = changes.iter().flat_map(|it| it.notes(machine)).collect();
    notes.dedup();
    notes
        .iter()
        .for_each(|(verb, detail)| ui.step(verb, detail));
    ui.diagnostics(&Vec::from_iter(
        changes.iter().filter_map(|it| it.file.beyond_json()),
    ));
}
