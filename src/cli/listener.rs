//! Shows a server's logs and progress on stderr, and puts its questions to the user.

use inquire::validator::Validation;
use inquire::{Confirm, MultiSelect, Select, Text};
use serde_json::{Map, Value};

use super::output;
use crate::client::{Answer, Listener};
use crate::text::printable;

use super::terminal::Terminal;

impl Listener for Terminal {
    fn log(&self, line: &str) {
        output::step("Log", line);
    }

    fn progress(&self, done: f64, total: Option<f64>, message: &str) {
        let total = total.map_or(String::new(), |total| format!("/{total}"));
        output::step("Progress", format!("{done}{total} {message}").trim_end());
    }

    fn can_answer(&self) -> bool {
        output::can_prompt()
    }

    fn answer(&self, message: &str, schema: &Value) -> Answer {
        let fields = schema["properties"].as_object();
        let answer = match fields.filter(|fields| !fields.is_empty()) {
            Some(fields) => {
                output::step("Question", message);
                form(fields, &schema["required"]).map(Answer::Accept)
            }
            None => confirm(&printable(message), false).map(|is_accepted| match is_accepted {
                true => Answer::Accept(Map::new()),
                false => Answer::Decline,
            }),
        };
        answer.unwrap_or(Answer::Cancel)
    }
}

fn confirm(question: &str, default: bool) -> Option<bool> {
    Confirm::new(question).with_default(default).prompt().ok()
}

/// `None` if the user gives up.
fn form(fields: &Map<String, Value>, required: &Value) -> Option<Map<String, Value>> {
    let mut content = Map::new();
    for (name, schema) in fields {
        let is_required = (required.as_array().into_iter().flatten()).any(|it| it == name);
        let label = ["description", "title"]
            .iter()
            .find_map(|key| schema[key].as_str());
        let label = label.map_or(format!("{name}:"), |label| format!("{name} ({label}):"));
        let value = field(&printable(&label), schema, is_required)?;
        if !value.is_null() {
            content.insert(name.clone(), value);
        }
    }
    Some(content)
}

/// `null` for an optional field that is left empty.
fn field(label: &str, schema: &Value, is_required: bool) -> Option<Value> {
    if schema["type"] == "boolean" {
        return confirm(label, schema["default"] == true).map(Value::from);
    }
    let (mut values, mut titles) = choices(schema.get("items").unwrap_or(schema));
    if schema["type"] == "array" {
        let chosen = MultiSelect::new(label, titles).raw_prompt().ok()?;
        return Some(chosen.iter().map(|it| values[it.index].clone()).collect());
    }
    if values.is_empty() {
        return typed(label, schema, is_required);
    }
    if !is_required {
        values.push(Value::Null);
        titles.push("(none)".to_owned());
    }
    let default = values.iter().position(|value| *value == schema["default"]);
    let select = Select::new(label, titles).with_starting_cursor(default.unwrap_or(0));
    Some(values.swap_remove(select.raw_prompt().ok()?.index))
}

/// The allowed values, and what to show for each.
fn choices(schema: &Value) -> (Vec<Value>, Vec<String>) {
    let items = |key: &str| schema[key].as_array().into_iter().flatten();
    let titled = items("oneOf").chain(items("anyOf"));
    let titled = titled.map(|it| (&it["const"], it.get("title").unwrap_or(&it["const"])));
    (items("enum").map(|value| (value, value)).chain(titled))
        .map(|(value, title)| (value.clone(), printable(&plain(title)).into()))
        .unzip()
}

fn typed(label: &str, schema: &Value, is_required: bool) -> Option<Value> {
    let is_text = schema["type"] != "number" && schema["type"] != "integer";
    let read = move |text: &str| match text {
        "" => Value::Null,
        _ if is_text => text.into(),
        _ => text.trim().parse().map_or(text.into(), Value::Number),
    };
    let validator = jsonschema::options()
        .should_validate_formats(true)
        .build(schema)
        .ok();
    let check = move |text: &str| {
        let fault = match read(text) {
            Value::Null => is_required.then(|| "this field is required".to_owned()),
            value => {
                (validator.as_ref()).and_then(|it| Some(it.validate(&value).err()?.to_string()))
            }
        };
        Ok(fault.map_or(Validation::Valid, |fault| {
            Validation::Invalid(printable(&fault).into())
        }))
    };
    let default = schema.get("default").map(plain).unwrap_or_default();
    let default = printable(&default);
    let prompt = Text::new(label).with_initial_value(&default);
    Some(read(&prompt.with_validator(check).prompt().ok()?))
}

fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
