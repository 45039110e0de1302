//! The parts of a multipart body.

use serde_json::Value;

use super::api::{Remark, text_at};
use super::argument::{Argument, Role};
use super::media::{concrete, is_file};
use super::names;
use super::operation::Place;
use super::schema::Shapes;

/// Adds the argument for a part, and after a file one more for its name. `settings` is
/// its entry in `encoding`, or its Swagger parameter.
pub fn add_part<'a>(
    shapes: &mut Shapes<'a>,
    mut part: Argument<'a>,
    settings: &'a Value,
    arguments: &mut Vec<Argument<'a>>,
) {
    let holds_file = is_file(shapes, &part.schema);
    let is_deep = part
        .options
        .get("style")
        .is_some_and(|style| style == "deepObject");
    let is_object = shapes.get(part.schema.id).is("object");
    let asks_for_style = !part.options.is_empty() || is_object && settings.get("style").is_some();
    let mut remark = |at, message: &str| shapes.remarks.push(Remark::new(at, message));
    if asks_for_style && !is_deep && !holds_file {
        remark(
            settings,
            "a part cannot have this style: a list is sent as several parts, and an object as JSON",
        );
    }
    if let Some(headers) = settings.get("headers") {
        remark(headers, "a part's own headers are left out");
    }
    part.options.clear();
    if is_deep && !holds_file {
        part.options.insert("style".into(), "deepObject".into());
    } else if let Some(media_type) = text_at(settings, "contentType").and_then(concrete) {
        part.options.insert("contentType".into(), media_type.into());
    }
    if !holds_file {
        return arguments.push(part);
    }
    // Where a file or something else will do, the file is what a part can carry.
    let shape = shapes.get(part.schema.id);
    let mut files = shape.alternatives.clone();
    files.retain(|choice| is_file(shapes, choice));
    if files.len() < shape.alternatives.len() {
        let notes = part.schema.notes.clone().or(&shape.notes);
        part.schema = shapes.either(files).described(notes.description);
    }
    part.role = Role::File;
    part.options.insert("encoding".into(), "base64".into());
    let name_schema = shapes.plain(Some("string")).noting(format!(
        "Name of the file in `{}`, with its extension.",
        names::portable(&part.wire_name)
    ));
    // A leading space keeps this from taking the name of a real field.
    let mut name = Argument::new(
        &format!(" {}_filename", part.wire_name),
        Place::Form,
        name_schema,
        false,
    );
    name.role = Role::FileName;
    arguments.extend([part, name]);
}
