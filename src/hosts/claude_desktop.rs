//! Claude Desktop. Its file holds only stdio servers, and it expands no variables.

use std::path::PathBuf;

use super::host::Host;
use super::machine::Machine;

const FILE: &str = "Claude/claude_desktop_config.json";

pub(super) const HOST: Host = Host {
    id: "claude-desktop",
    title: "Claude Desktop",
    global,
    global_hint: "Restart Claude Desktop, which reads its config only when it starts.",
    ..Host::USUAL
};

/// On Windows, the Store's build has a private copy of the application data.
fn global(machine: &Machine) -> Vec<PathBuf> {
    let local = machine.folder_or("LOCALAPPDATA", "AppData/Local");
    let store = local.join("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming");
    let folder = if store.is_dir() {
        store
    } else {
        machine.application_data()
    };
    vec![folder.join(FILE)]
}
