//! The parts of a multipart body.

use super::argument::{Argument, Role};
use super::media::{concrete, is_file};
use super::names;
use super::operation::Place;
use super::schema::Shapes;

/// Adds the argument for a part, and after a file one more for its name.
pub fn add_part<'a>(
    shapes: &mut Shapes<'a>,
    mut part: Argument<'a>,
    media_types: Option<&str>,
    arguments: &mut Vec<Argument<'a>>,
) {
    part.options.clear();
    part.options.extend(
        media_types
            .and_then(concrete)
            .map(|media_type| ("contentType".into(), media_type.into())),
    );
    if !is_file(shapes, &part.schema) {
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
