//! Patterns, which authors write in the dialect of their API's own language.

use crate::schema;

/// `pattern` as ECMAScript in Unicode mode, if it can be read that way with its meaning intact.
pub fn portable(pattern: &str) -> Option<String> {
    // The delimiters of a literal are often left on, and sometimes its flags.
    let literal = pattern
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'));
    let pattern = match literal.filter(|(inner, _)| {
        inner.starts_with('^') || inner.ends_with('$') || inner.starts_with('[')
    }) {
        Some((inner, "" | "g" | "u")) => inner,
        Some(_) => return None,
        None => pattern,
    };
    // These compile, but as something other than a POSIX class or an intersection.
    if pattern.contains("[[:") || pattern.contains("&&") {
        return None;
    }
    let repaired = schema::unicode_pattern(pattern);
    schema::pattern_fault(&repaired)
        .is_none()
        .then_some(repaired)
}

#[cfg(test)]
mod tests {
    use super::portable;

    #[test]
    fn other_dialects_are_translated_or_given_up() {
        for (written, expected) in [
            (r"^\d+\-\_[a\-z]$", Some(r"^\d+-_[a\-z]$")),
            (r"\A[\w-.]+\z", Some(r"^[\w\-.]+$")),
            ("/^[a-z]+$/", Some("^[a-z]+$")),
            ("/users/[0-9]+/", Some("/users/[0-9]+/")),
            ("/^[a-z]+$/i", None),
            ("(?i)^abc$", None),
            ("^[[:alpha:]]+$", None),
        ] {
            assert_eq!(portable(written).as_deref(), expected, "{written}");
        }
    }
}
