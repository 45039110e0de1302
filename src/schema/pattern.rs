//! The regular expressions of `pattern`, which must work in JavaScript and in Rust.

use serde_json::json;

/// Why `pattern` does not compile, if it does not.
pub fn pattern_fault(pattern: &str) -> Option<String> {
    let read = unicode_pattern(pattern);
    match regress::Regex::with_flags(&read, "u") {
        Err(error) => Some(error.to_string().to_lowercase()),
        Ok(_) => jsonschema::validator_for(&json!({ "pattern": read }))
            .err()
            .map(|_| "Rust's validator cannot read it".to_owned()),
    }
}

/// A pattern as the validators read it: ECMAScript in Unicode mode, which refuses some escapes
/// that other dialects allow.
pub fn unicode_pattern(pattern: &str) -> String {
    let mut repaired = String::with_capacity(pattern.len());
    let mut characters = pattern.chars().peekable();
    let mut in_class = false;
    while let Some(c) = characters.next() {
        if c != '\\' {
            in_class = (in_class || c == '[') && c != ']';
            repaired.push(c);
            continue;
        }
        let Some(escaped) = characters.next() else {
            return repaired + "\\";
        };
        match escaped {
            'A' if !in_class => repaired.push('^'),
            'Z' | 'z' if !in_class => repaired.push('$'),
            c @ ('d' | 's' | 'w') if in_class && characters.next_if_eq(&'-').is_some() => {
                repaired.extend(['\\', c, '\\', '-']);
            }
            c if c.is_ascii_alphanumeric()
                || r"^$\.*+?()[]{}|/".contains(c)
                || (in_class && c == '-') =>
            {
                repaired.extend(['\\', c]);
            }
            c => repaired.push(c),
        }
    }
    repaired
}
