//! Lays out a command, so that a runtime only has to start it.

use serde_json::Value;

use super::model::{CommandPlan, Element, Group, Programs};
use super::template;
use crate::schema;
use crate::spec::{Command, EnvVar, Piece, Template, Tool};

const INHERITED: &str = "HOME LOGNAME USER SHELL TERM LANG LC_ALL TZ TMPDIR APPDATA LOCALAPPDATA COMSPEC \
    PATHEXT PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE";
const WINDOWS_DEFAULTS: [(&str, &str); 2] = [
    ("PATHEXT", ".COM;.EXE;.BAT;.CMD"),
    ("PROGRAMDATA", r"C:\ProgramData"),
];
/// Where a runtime looks for a program, beside its PATH.
pub const USUAL_FOLDERS: [&str; 4] = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"];

pub fn programs() -> Programs {
    Programs {
        inherited: INHERITED.split_whitespace().map(Into::into).collect(),
        windows: WINDOWS_DEFAULTS
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
        folders: USUAL_FOLDERS.map(Into::into).into(),
    }
}

pub fn plan(command: &Command, tool: &Tool, variables: &[EnvVar]) -> CommandPlan {
    let mut options_ended = false;
    let groups = command.items.iter().map(|item| {
        // A `--` that may be dropped with its group protects only that group.
        let always_passed = item.when.is_none()
            && item
                .elements
                .iter()
                .all(|element| element.as_text().is_some());
        let mut ended = options_ended;
        let elements = item.elements.iter().map(|element| {
            let guard = leading_free_text(element, tool, variables).filter(|_| !ended);
            ended |= matches!(element.as_text(), Some("--" | "--end-of-options"));
            Element {
                value: template(element),
                guard: guard.cloned(),
            }
        });
        let group = Group {
            when: item.when.clone(),
            elements: elements.collect(),
        };
        options_ended |= ended && always_passed;
        group
    });
    CommandPlan {
        program: template(&command.program),
        groups: groups.collect(),
        cwd: command.cwd.as_ref().map(template),
        stdin: command.stdin.as_ref().map(template),
        env: command
            .env
            .iter()
            .map(|(name, value)| (name.clone(), template(value)))
            .collect(),
        success_codes: command.success_codes.clone(),
    }
}

/// The argument or caller's variable that could make an element start with `-`.
fn leading_free_text<'a>(
    element: &'a Template,
    tool: &Tool,
    variables: &[EnvVar],
) -> Option<&'a String> {
    let is_callers =
        |name: &str| (variables.iter()).any(|it| it.name == name && it.header.is_some());
    let is_free = |name: &String| match tool.fixed.iter().find(|fixed| fixed.name == *name) {
        Some(fixed) => fixed.value.env_names().any(is_callers),
        None => is_free_text(&tool.input_schema["properties"][name]),
    };
    let mut leading = element.0.iter().map_while(|piece| match piece {
        Piece::Arg(name) => Some((name, is_free(name))),
        Piece::Env(name) => is_callers(name).then_some((name, true)),
        Piece::Text(_) => None,
    });
    leading.find_map(|(name, is_free)| is_free.then_some(name))
}

fn is_free_text(node: &Value) -> bool {
    let mut types = schema::types(node).peekable();
    let is_listed = node.get("enum").or(node.get("const")).is_some();
    let is_untyped = types.peek().is_none();
    !is_listed
        && (is_untyped
            || types
                .any(|name| name == "string" || (name == "array" && is_free_text(&node["items"]))))
}
