//! The fields of a body, with those of its alternatives.

use indexmap::IndexMap;

use super::schema::{Direction, Shapes, Use};

/// The most alternatives, at any depth, that are searched for a form's fields.
const MOST_ALTERNATIVES: usize = 256;

pub struct Field<'a> {
    pub schema: Use<'a>,
    pub required: bool,
}

/// An object's fields. Those of its alternatives are required only if all of them agree.
pub fn of<'a>(shapes: &mut Shapes<'a>, schema: &Use<'a>) -> IndexMap<&'a str, Field<'a>> {
    fields_of(shapes, schema, &mut { MOST_ALTERNATIVES })
}

/// True when `{}` would not do.
pub fn requires_a_field<'a>(shapes: &mut Shapes<'a>, schema: &Use<'a>) -> bool {
    let shape = shapes.get(schema.id);
    let mut requires = |schema: &Use<'a>| of(shapes, schema).values().any(|field| field.required);
    requires(schema) || !shape.alternatives.is_empty() && shape.alternatives.iter().all(requires)
}

fn fields_of<'a>(
    shapes: &mut Shapes<'a>,
    schema: &Use<'a>,
    budget: &mut usize,
) -> IndexMap<&'a str, Field<'a>> {
    let shape = shapes.get(schema.id);
    let mut fields = IndexMap::new();
    for (name, property) in &shape.properties {
        if shapes.travels(property, Direction::Request) {
            fields.insert(
                *name,
                Field {
                    schema: property.clone(),
                    required: false,
                },
            );
        }
    }
    let mut choices: IndexMap<&str, (Vec<Use>, usize)> = IndexMap::new();
    for alternative in &shape.alternatives {
        let Some(left) = budget.checked_sub(1) else {
            break;
        };
        *budget = left;
        for (name, field) in fields_of(shapes, alternative, budget) {
            let (schemas, requirers) = choices.entry(name).or_default();
            schemas.push(field.schema);
            *requirers += usize::from(field.required);
        }
    }
    for (name, (schemas, requirers)) in choices {
        if !shape.properties.contains_key(name) {
            fields.insert(
                name,
                Field {
                    schema: shapes.either(schemas),
                    required: false,
                },
            );
        }
        fields
            .entry(name)
            .and_modify(|field| field.required = requirers == shape.alternatives.len());
    }
    for name in &shape.required {
        if !shape.properties.contains_key(name) && !fields.contains_key(name) {
            fields.insert(
                name,
                Field {
                    schema: shapes.plain(None),
                    required: false,
                },
            );
        }
        fields.entry(name).and_modify(|field| field.required = true);
    }
    fields
}
