//! Whether a schema's `pattern` compiles, both in JavaScript and in Rust.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::json;

use crate::spec::schema::unicode_pattern;

/// Servers repeat a few patterns in many tools.
static VERDICTS: LazyLock<Mutex<HashMap<String, Option<String>>>> = LazyLock::new(Mutex::default);

/// Why `pattern` does not compile, if it does not.
pub fn fault(pattern: &str) -> Option<String> {
    let verdicts = || VERDICTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = verdicts().get(pattern) {
        return known.clone();
    }
    let read = unicode_pattern(pattern);
    let verdict = match regress::Regex::with_flags(&read, "u") {
        Err(error) => Some(error.to_string().to_lowercase()),
        Ok(_) => jsonschema::validator_for(&json!({ "pattern": read }))
            .err()
            .map(|_| "Rust's validator cannot read it".to_owned()),
    };
    verdicts().insert(pattern.to_owned(), verdict.clone());
    verdict
}

/// True when `pattern` compiles and `text` does not match it.
pub(super) fn refuses(pattern: &str, text: &str) -> bool {
    jsonschema::validator_for(&json!({ "pattern": unicode_pattern(pattern) }))
        .is_ok_and(|validator| !validator.is_valid(&json!(text)))
}
