use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::subject::Subject;
use crate::spec::limits;

pub static RULE: Rule = Rule {
    name: "name-portable",
    severity: Severity::Warning,
    summary: "A legal name that some clients refuse or cut",
    why: "Bob calls a tool `mcp__SERVER__TOOL` and cuts that at 64 characters, which leaves 57 for \
          the two names; a doubled underscore makes it ambiguous (a note). OpenAI allows 64 \
          characters, and Claude allows no dot.",
    bad: "
- name: invoices.list
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let name = &subject.tool.name;
    if name.len() > limits::MCP_NAME || !name.chars().all(limits::is_name_character) {
        return;
    }
    // A saved tool list does not name its server, whose name has at least one character.
    let server = subject.server.name();
    let room = limits::BOB_SERVER_AND_TOOL.saturating_sub(server.map_or(1, str::len));
    let (message, help) = if name.contains('.') {
        (
            format!("Claude refuses the dot in `{name}`"),
            format!("write `{}`", name.replace('.', "_")),
        )
    } else if name.len() > room {
        let full = format!("mcp__{}__{name}", server.unwrap_or("SERVER"));
        (
            format!("Bob cuts `{full}` at {} characters", limits::OPENAI_NAME),
            format!("keep the tool's name within {room} characters, or shorten the server's"),
        )
    } else if name.contains("__") {
        (
            format!("`{name}` holds the `__` that Bob puts between server and tool"),
            format!("write `{}`", name.replace("__", "_")),
        )
    } else {
        return;
    };
    let finding = Finding::new(Place::NAME, message, help);
    // No one has reported a failure over the doubled underscore.
    found.push(if name.contains('.') || name.len() > room {
        finding
    } else {
        finding.note()
    });
}
