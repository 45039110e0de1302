//! Lists a server's tools, including those behind tool search.

use serde_json::Value;

use crate::search::{CATALOG_CURSOR, Offer};

pub struct Tools {
    /// What a client sees.
    pub listed: Vec<Value>,
    /// Of a generated server that uses search, every tool but the four.
    pub catalog: Option<Vec<Value>>,
}

impl Tools {
    /// The cursor with which `tools/list` gives the catalog, if the server has one.
    pub(super) fn catalog_cursor(listed: &[Value]) -> Option<Value> {
        let mut cursors = listed.iter().map(|tool| &tool["_meta"][CATALOG_CURSOR]);
        cursors.find(|cursor| cursor.is_string()).cloned()
    }

    /// The tools that the server's author wrote.
    pub fn real(self) -> Vec<Value> {
        self.catalog.unwrap_or(self.listed)
    }

    /// All that can be called. A listed tool may come twice.
    pub fn callable(self) -> Vec<Value> {
        [self.listed, self.catalog.unwrap_or_default()].concat()
    }

    pub fn offer(&self) -> Offer {
        let names = |tools: &Vec<Value>| {
            let names = tools.iter().filter_map(|tool| tool["name"].as_str());
            names.map(str::to_owned).collect()
        };
        Offer {
            listed: names(&self.listed),
            catalog: self.catalog.as_ref().map(names),
        }
    }
}
