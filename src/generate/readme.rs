//! The lists of tools and variables in a project's README.

use serde_json::{Value, json};

use crate::spec::{EnvVar, Spec, Tool};
use crate::text::{first_sentence, hidden, one_line};

const MOST_TOOLS: usize = 50;
const START: &str = "<!-- `bob-mcp pack` writes these lists anew in the copy that it packs. -->";
const END: &str = "<!-- End of the lists. -->";

/// What the template is given.
pub fn values(spec: &Spec) -> Value {
    let needed = spec.env.iter().filter(|it| it.needs_value());
    json!({
        "env_flags": env_flags(needed.map(|it| &it.name)),
        "lists": lists(spec),
    })
}

/// The flags with which `bob-mcp add` sets these variables, each after a space.
pub fn env_flags<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.map(|name| format!(" --env {name}=VALUE")).collect()
}

/// The README with the spec's present lists, unless the user has taken out their marks.
pub fn refreshed(readme: &str, spec: &Spec) -> Option<String> {
    let (before, rest) = readme.split_once(START)?;
    let (_, after) = rest.split_once(END)?;
    Some([before, &lists(spec), after].concat())
}

fn lists(spec: &Spec) -> String {
    let tool = |tool: &Tool| {
        let summary = first_sentence(tool.description.as_deref().unwrap_or_default());
        item(&tool.name, "", &summary)
    };
    let mut tools = Vec::from_iter(spec.tools.iter().take(MOST_TOOLS).map(tool));
    if spec.tools.len() > MOST_TOOLS {
        let more = spec.tools.len() - MOST_TOOLS;
        tools.push(format!("and {more} more, which `bob-mcp call` lists"));
    }
    let variables = spec.env.iter().map(variable).collect();
    let mut text = format!("{START}\n\n");
    for (title, items) in [("Tools", tools), ("Variables", variables)] {
        if !items.is_empty() {
            text += &format!("## {title}\n\n- {}\n\n", items.join("\n- "));
        }
    }
    text + END
}

fn variable(variable: &EnvVar) -> String {
    let traits = match (variable.secret, variable.needs_value()) {
        (true, true) => " (secret, required)",
        (true, false) => " (secret)",
        (false, true) => " (required)",
        (false, false) => "",
    };
    item(
        &variable.name,
        traits,
        variable.description.as_deref().unwrap_or_default(),
    )
}

fn item(name: &str, traits: &str, description: &str) -> String {
    let label = format!("`{}`{traits}", one_line(&name.replace('`', "'")));
    match escape(&one_line(&hidden::strip(description))) {
        text if text.is_empty() => label,
        text => format!("{label}: {text}"),
    }
}

/// Keeps text from becoming a link, an image, HTML or emphasis.
fn escape(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_letter = |index: Option<usize>| {
        index
            .and_then(|it| chars.get(it))
            .is_some_and(|c| c.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let is_inside_word = is_letter(index.checked_sub(1)) && is_letter(Some(index + 1));
        if "\\`*[]<~".contains(c) || c == '_' && !is_inside_word {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
