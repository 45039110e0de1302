//! A tool's `command`: an argument list, alone or with its settings.

use serde_json::Value;

use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::document::Node;
use crate::spec::{Command, CommandItem};

pub const KEYS: &[&str] = &["run", "cwd", "stdin", "env", "successCodes"];

pub fn read(reader: &mut Reader, node: Node<'_>, arguments: &[&str]) -> Option<Command> {
    let list = if node.value().is_object() && reader.map(node, KEYS) {
        reader.required(node, "run")?
    } else {
        node
    };
    let mut elements = list.items();
    let Some(first) = elements.next() else {
        let help = "no shell is involved: write each word apart, as in `[git, log, --oneline]`";
        reader.error(
            list,
            "a command is a list of the program and its arguments",
            help,
        );
        return None;
    };
    let program = reader.template(first, arguments);
    if let Some(program) = &program {
        reader.refuse_callers_choice(first, program, "the program");
    }
    let items = elements
        .map(|element| item(reader, element, arguments))
        .collect();
    let env = reader.entries_at(node, "env").filter_map(|(name, value)| {
        reader.check_variable_name(name, value);
        Some((name.to_owned(), reader.template(value, arguments)?))
    });
    Some(Command {
        env: env.collect(),
        cwd: reader.template_at(node, "cwd", arguments),
        stdin: reader.template_at(node, "stdin", arguments),
        success_codes: success_codes(reader, node),
        program: program?,
        items,
    })
}

/// 0 is always among them.
fn success_codes(reader: &mut Reader, command: Node<'_>) -> Vec<i32> {
    let mut codes = vec![0];
    for node in reader.items(command.get("successCodes")) {
        match node
            .value()
            .as_i64()
            .and_then(|code| i32::try_from(code).ok())
        {
            Some(code) => codes.extend((code != 0).then_some(code)),
            None => reader.mismatch(node, "an exit status"),
        }
    }
    codes
}

fn item(reader: &mut Reader, node: Node<'_>, arguments: &[&str]) -> CommandItem {
    let (elements, when): (Vec<Node<'_>>, _) = match (node.value(), node.get("when")) {
        (Value::Array(_), _) => (node.items().collect(), None),
        (_, Some(when)) => {
            reader.map(node, &["when", "then"]);
            let name = reader.text(when);
            if let Some(name) = name.filter(|name| !arguments.contains(name)) {
                let fault =
                    Diagnostic::error(format!("`{name}` is not a parameter")).at(when.location());
                reader.report(fault.suggest(name, arguments.iter().copied()));
            }
            let then = reader.required(node, "then");
            (reader.items(then).collect(), name.map(str::to_owned))
        }
        _ => (vec![node], None),
    };
    CommandItem {
        elements: elements
            .into_iter()
            .filter_map(|element| reader.template(element, arguments))
            .collect(),
        when,
    }
}
