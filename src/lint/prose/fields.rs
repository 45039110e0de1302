//! Knows that "humidity" belongs with "forecast", for the fields that tools are most often about.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Stem, stem};

/// A set of fields, each a paragraph of `fields.txt`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fields(u64);

static FIELDS: LazyLock<HashMap<Stem, Fields>> = LazyLock::new(|| {
    let mut fields: HashMap<Stem, Fields> = HashMap::default();
    let mut field = 0;
    for line in include_str!("fields.txt").lines().skip(1) {
        field += u32::from(line.is_empty());
        for word in line.split_ascii_whitespace() {
            fields.entry(stem(word)).or_default().0 |= 1 << field;
        }
    }
    fields
});

impl Fields {
    pub fn of(stems: impl IntoIterator<Item = Stem>) -> Self {
        let known = stems.into_iter().filter_map(|stem| FIELDS.get(&stem));
        Self(known.fold(0, |all, fields| all | fields.0))
    }

    pub fn has(self, stem: Stem) -> bool {
        self.0 != 0 && self.0 & Self::of([stem]).0 != 0
    }
}
