//! Which shapes a tool uses, how often, and which lie too deep to spell out.

use std::collections::{HashMap, VecDeque};

use super::{Direction, Id, Shapes};

const USUAL_DEPTH: usize = 3;
/// A tool with more nested fields than this gives up a level.
const MOST_FIELDS: usize = 300;
/// Schemas of any kind inside one another. This keeps a spec within what its reader allows.
const DEEPEST_NESTING: usize = 40;

#[derive(Default)]
pub struct Reach {
    /// How many of its properties are written.
    fields: usize,
    pub uses: usize,
    pub is_cut: bool,
    pub definition: Option<String>,
}

/// Finds every shape that `roots` lead to. With no `depth` given, a large tool gets a lesser one.
pub fn plan(
    shapes: &mut Shapes,
    direction: Direction,
    roots: &[Id],
    depth: Option<usize>,
) -> HashMap<Id, Reach> {
    let mut levels = depth.unwrap_or(USUAL_DEPTH);
    loop {
        let reach = plan_to(shapes, direction, roots, levels);
        let fields: usize = reach.values().map(|shape| shape.fields).sum();
        if depth.is_some() || levels == 1 || fields <= MOST_FIELDS {
            return reach;
        }
        levels -= 1;
    }
}

fn plan_to(
    shapes: &mut Shapes,
    direction: Direction,
    roots: &[Id],
    depth: usize,
) -> HashMap<Id, Reach> {
    let mut reach: HashMap<Id, Reach> = HashMap::new();
    let mut queue: VecDeque<_> = roots.iter().map(|id| (*id, 0, 0)).collect();
    while let Some((id, objects, nesting)) = queue.pop_front() {
        let known = reach.entry(id).or_default();
        known.uses += 1;
        if known.uses > 1 {
            continue;
        }
        let shape = shapes.get(id);
        known.is_cut =
            (objects >= depth && !shape.properties.is_empty()) || nesting >= DEEPEST_NESTING;
        if known.is_cut {
            continue;
        }
        // Shallower shapes go first, so each is met at its least depth.
        shape
            .parts()
            .for_each(|part| queue.push_front((part.id, objects, nesting + 1)));
        for property in shape.properties.values() {
            if shapes.travels(property, direction) {
                known.fields += 1;
                queue.push_back((property.id, objects + 1, nesting + 1));
            }
        }
    }
    reach
}
