//! `--ci`: a GitHub workflow for a project.

use super::Ui;
use crate::diagnostic::Result;
use crate::files::{self, Access, forward_slashes};
use crate::generate;
use crate::hosts::{Machine, Scope};
use crate::project::Project;

/// Writes it where GitHub looks: at the top of the repository that holds the project, or will.
pub fn add(project: &Project, machine: &Machine, ui: &dyn Ui) -> Result<()> {
    let Project {
        folder, settings, ..
    } = project;
    let repository = machine
        .folders_above(folder)
        .find(|it| it.join(".git").exists());
    let workspace = Some(machine.root.as_path())
        .filter(|root| settings.scope == Scope::Project && folder.starts_with(root));
    let root = repository.or(workspace).unwrap_or(folder);
    let name = generate::package_name(&settings.name);
    let path = root.join(format!(".github/workflows/{name}.yml"));
    if path.exists() {
        ui.step("Kept", &path.display().to_string());
        return Ok(());
    }
    let below = forward_slashes(folder.strip_prefix(root).unwrap_or(folder));
    let text = generate::workflow(&name, settings.language, &format!("./{below}"))?;
    files::write(&path, text.as_bytes(), Access::Ordinary)?;
    ui.step("Wrote", &path.display().to_string());
    ui.step(
        "",
        "in GitHub, set the variable BOB_MCP_GIT to bob-mcp's git URL",
    );
    Ok(())
}
