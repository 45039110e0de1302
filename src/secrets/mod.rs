//! Recognises the names of secrets, and masks secrets in other programs' output.

pub mod credentials;
mod redactor;
pub mod setting;
mod spelling;

use heck::ToSnakeCase;

pub use redactor::{Redactor, mask_spans};

/// What stands in a secret's place.
pub const MASK: &str = "***";

/// True for `API_KEY`, `GH_TOKEN_RO` and `--db-password`; not for `KEY_FILE` or `MAX_TOKENS`.
pub fn is_secret_name(name: &str) -> bool {
    const ENDINGS: [&str; 6] = [
        "token",
        "secret",
        "password",
        "passwd",
        "passphrase",
        "apikey",
    ];
    /// These mark a secret only at the end of a name: `AUTH_MODE` is none.
    const LAST_WORDS: [&str; 10] = [
        "key",
        "pat",
        "pass",
        "pwd",
        "auth",
        "authorization",
        "bearer",
        "cookie",
        "credentials",
        "sig",
    ];
    /// After one of the endings, these name a fact about a secret, or about a model's tokens.
    const FACTS: &str = "address budget cache command cmd count dir enabled endpoint env expiry \
        expires file format header id ids length limit location manager mode name path policy \
        prefix provider required scope scopes source store timeout ttl type uri url usage var";
    let name = name.to_snake_case().replace("api_key", "apikey");
    let words: Vec<&str> = (name.split('_'))
        .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()))
        .filter(|word| !word.is_empty())
        .collect();
    let marks_secret = |word: &&str| ENDINGS.iter().any(|end| word.ends_with(end));
    let is_fact = |word: &&str| FACTS.split(' ').any(|fact| fact == *word);
    let is_marked = (words.iter().rposition(marks_secret))
        .is_some_and(|at| !words[at + 1..].iter().any(is_fact));
    is_marked || name != "pwd" && words.last().is_some_and(|last| LAST_WORDS.contains(last))
}

/// True for a value that ordinary text may hold by chance, such as `1234`, `test` or `production`.
pub fn is_common_word(value: &str) -> bool {
    let is_all = |class: fn(&u8) -> bool| value.as_bytes().iter().all(class);
    let is_one_kind = is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_digit);
    value.len() < 8 || value.len() < 16 && is_one_kind
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_marks_a_secret_wherever_its_word_stands() {
        for name in [
            "GH_TOKEN_RO",
            "apiKeyProd",
            "DB_PASSWORD2",
            "KEY_2",
            "--secret-value",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "TOKEN_FILE",
            "MAX_TOKENS",
            "TOKEN_TTL_SECONDS",
            "AUTH_MODE",
            "PWD",
            "",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
