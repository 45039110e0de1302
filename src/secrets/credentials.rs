//! Recognises credentials in text, by a known token format or by the label before them.

use std::borrow::Cow;
use std::ops::Range;

use heck::ToSnakeCase;

/// The kind of a credential that is known only by what names it.
pub const UNKNOWN_KIND: &str = "a credential";
pub const REDACTED: &str = "[redacted]";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    /// Such as "a GitHub token".
    pub kind: &'static str,
    pub span: Range<usize>,
}

/// Prefixes, the fewest characters that follow one, and what the whole is.
#[rustfmt::skip]
const SHAPES: &[(&[&str], usize, &str)] = &[
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 20, "a GitHub token"),
    (&["glpat-", "glrt-", "gldt-"], 18, "a GitLab token"),
    (&["AKIA", "ASIA"], 16, "an AWS access key"),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xapp-"], 18, "a Slack token"),
    (&["sk_live_", "rk_live_", "sk_test_", "rk_test_", "whsec_"], 16, "a Stripe key"),
    (&["AIza", "GOCSPX-", "ya29."], 26, "a Google credential"),
    (&["npm_"], 34, "an npm token"),
    (&["pypi-AgE"], 40, "a PyPI token"),
    (&["hf_"], 30, "a Hugging Face token"),
    (&["SG."], 40, "a SendGrid key"),
    (&["shpat_", "shpss_", "shpca_"], 30, "a Shopify token"),
    (&["dckr_pat_"], 24, "a Docker token"),
    (&["ATATT"], 40, "an Atlassian token"),
    (&["hvs."], 24, "a Vault token"),
    (&["sk-"], 20, "an API key"),
    (&["gsk_", "xai-", "pplx-", "tvly-", "ntn_", "lin_api_", "dop_v1_", "sbp_", "figd_", "sntrys_", "r8_"], 28, "an API key"),
];

/// Words that people write where a credential would go.
const STAND_INS: &[&str] = &[
    "xxxx",
    "example",
    "your",
    "placeholder",
    "redacted",
    "changeme",
    "change_me",
    "change-me",
    "dummy",
    "sample",
    "replace",
    "insert",
    "_here",
    "-here",
    "...",
    "***",
    "000000000",
];

const SLACK_HOOKS: &str = "hooks.slack.com/services/";

pub const SHORTEST: usize = 8;
const SHORTEST_WITHOUT_DIGIT: usize = 20;

/// Every credential in `text`, in order.
pub fn find(text: &str) -> Vec<Credential> {
    let mut found = in_tokens(text);
    for (at, _) in text.match_indices([':', 'K']) {
        found.extend(url_password(text, at).or_else(|| private_key(text, at)));
    }
    found.sort_by_key(|credential| credential.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    found
}

/// True when all of `value` looks like the credential that `name` promises.
pub fn is_named_secret(name: &str, value: &str) -> bool {
    value.len() >= SHORTEST
        && value
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !b"{}<>[]".contains(&byte))
        && !value.starts_with(['$', '%', '/', '.', '~'])
        && !value.contains("://")
        && may_be_credential(value)
        && fits_name(name, value)
}

/// `text` with each credential replaced.
pub fn redact(text: &str) -> Cow<'_, str> {
    let found = find(text);
    if found.is_empty() {
        return text.into();
    }
    let (mut redacted, mut from) = (String::new(), 0);
    for Credential { span, .. } in found {
        redacted.extend([&text[from..span.start], REDACTED]);
        from = span.end;
    }
    (redacted + &text[from..]).into()
}

/// Looks at each run of token bytes that is too long for a word, or has a digit.
fn in_tokens(text: &str) -> Vec<Credential> {
    let (mut found, mut start, mut from) = (Vec::new(), 0, 0);
    for bytes in text.as_bytes().split(|&byte| !is_token_byte(byte)) {
        let run = start.max(from)..start + bytes.len();
        start = run.end + 1;
        let is_unusual = run.len() >= SHORTEST_WITHOUT_DIGIT
            || run.len() >= SHORTEST && bytes.iter().any(u8::is_ascii_digit);
        if is_unusual && let Some(credential) = in_token(text, run) {
            from = credential.span.end;
            found.push(credential);
        }
    }
    found
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_' | b'+')
}

fn in_token(text: &str, run: Range<usize>) -> Option<Credential> {
    let whole = text[run.clone()].trim_end_matches('.');
    if whole.len() < 16 && !may_be_credential(whole)
        || text[run.clone()].contains("...")
        || text[run.end..].starts_with(['…', '*'])
    {
        return None;
    }
    let before = &text[text.floor_char_boundary(run.start.saturating_sub(48))..run.start];
    let span = run.start..run.start + whole.len();
    // A shape may follow a slash, or the letter of an escape such as `\n`.
    let escape = before.ends_with('\\').then_some(1);
    let starts = whole
        .match_indices('/')
        .map(|(at, _)| at + 1)
        .take(16)
        .chain(escape);
    for start in std::iter::once(0).chain(starts) {
        let token = whole[start..].split('/').next().unwrap_or_default();
        if let Some(kind) =
            shape(token).filter(|_| !is_stand_in(token) && !is_illustration(before, token))
        {
            return Some(Credential {
                kind,
                span: span.start + start..span.end,
            });
        }
    }
    if whole.contains(SLACK_HOOKS)
        && let Some((_, path)) = whole.split_once(SLACK_HOOKS)
    {
        let span = span.end - path.len()..span.end;
        return (path.len() >= 40 && !is_stand_in(path)).then_some(Credential {
            kind: "a Slack webhook",
            span,
        });
    }
    let kind = introduced(before, whole).filter(|_| !is_illustration(before, whole))?;
    let length = text[span.end..]
        .bytes()
        .take_while(|byte| is_token_byte(*byte) || b"=!@#$%^*~".contains(byte))
        .count();
    let end = span.end
        + text[span.end..span.end + length]
            .trim_end_matches('.')
            .len();
    Some(Credential {
        kind,
        span: span.start..end,
    })
}

fn shape(token: &str) -> Option<&'static str> {
    if token.len() < 20 {
        return None;
    }
    if token.starts_with("eyJ") {
        let parts: Vec<&str> = token.split('.').collect();
        let is_signed = matches!(parts[..], [_, claims, signature] if claims.starts_with("eyJ") && signature.len() >= 16);
        return is_signed.then_some("a JSON Web Token");
    }
    SHAPES.iter().find_map(|&(prefixes, shortest, kind)| {
        let rest = prefixes
            .iter()
            .find_map(|prefix| token.strip_prefix(prefix))?;
        let fits = if kind.contains("AWS") {
            rest.len() == shortest
                && rest
                    .bytes()
                    .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        } else {
            rest.len() >= shortest && is_random(rest)
        };
        fits.then_some(kind)
    })
}

/// The kind of a token that follows `Bearer`, `api_key=` or "the password is".
fn introduced(before: &str, token: &str) -> Option<&'static str> {
    let is_quote = |c: char| matches!(c, ' ' | '"' | '\'' | '`' | '\\');
    let before = before.trim_end_matches(is_quote);
    let lead = before
        .strip_suffix([':', '='])
        .or(before.strip_suffix(" is"));
    let name = lead.unwrap_or(before).trim_end_matches(is_quote);
    let mut words = name.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let (last, previous) = (words.next()?, words.next().unwrap_or_default());
    if last.eq_ignore_ascii_case("bearer") || last == "Basic" {
        return (token.len() >= 16 && is_random(token) && !is_stand_in(token))
            .then_some("an authorization value");
    }
    let is_assigned = lead.is_some() || token.len() >= 24;
    (is_assigned && may_be_credential(token) && fits_name(&format!("{previous}_{last}"), token))
        .then_some(UNKNOWN_KIND)
}

/// A quick test that spares most words a look at what names them.
fn may_be_credential(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
        || value.len() >= 20 && is_random(value)
}

fn fits_name(name: &str, value: &str) -> bool {
    let name = name.to_snake_case();
    let words: Vec<&str> = name.split('_').collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let fits = match words[..] {
        [.., "password" | "passwd" | "passphrase" | "pwd" | "pass"] => {
            !value.to_ascii_lowercase().contains("passw") && !is_sequence(value)
        }
        // Cursors and blockchain assets are called tokens too.
        [.., "token"]
            if value.starts_with("0x")
                || has(&[
                    "page",
                    "next",
                    "continuation",
                    "pagination",
                    "sync",
                    "cursor",
                    "resume",
                    "mint",
                    "input",
                    "output",
                    "base",
                    "quote",
                    "from",
                    "to",
                ]) =>
        {
            false
        }
        [
            ..,
            "token" | "secret" | "apikey" | "pat" | "authorization" | "credential" | "credentials",
        ]
        | [
            ..,
            "api" | "secret" | "access" | "private" | "auth" | "license" | "subscription" | "app"
            | "admin",
            "key",
        ] => value.len() >= 16 && is_random(value),
        _ => false,
    };
    fits && !is_stand_in(value)
}

fn url_password(text: &str, at: usize) -> Option<Credential> {
    let rest = text[at..].strip_prefix("://")?;
    let authority = rest
        .split(|c: char| c.is_whitespace() || "/\"'".contains(c))
        .next()?;
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    let lower = password.to_ascii_lowercase();
    let is_real = password.len() >= 6
        && password != user
        && !password.contains(['{', '<', '['])
        && !password.starts_with('$')
        && ![
            "pass", "secret", "pwd", "token", "mypass", "mysecret", "my_", "db_", "dbpass",
            "postgres",
        ]
        .iter()
        .any(|word| lower.starts_with(word))
        && password.contains(|c: char| !c.is_ascii_alphabetic() && c != '_' && c != '-')
        && !is_stand_in(password)
        && !is_sequence(password);
    let start = at + "://".len() + user.len() + 1;
    is_real.then_some(Credential {
        kind: "a password in a URL",
        span: start..start + password.len(),
    })
}

fn private_key(text: &str, at: usize) -> Option<Credential> {
    let start = at + "KEY-----".len();
    if !text[..at].ends_with("PRIVATE ") || !text[at..].starts_with("KEY-----") {
        return None;
    }
    let body = text[start..].split("-----").next()?;
    let first = body
        .split(|c: char| c.is_whitespace() || c == '\\')
        .find(|line| line.len() > 1)?;
    let is_real = first.len() >= 24
        && first
            .bytes()
            .all(|byte| is_token_byte(byte) || byte == b'=')
        && !is_stand_in(first);
    is_real.then_some(Credential {
        kind: "a private key",
        span: start..start + body.len(),
    })
}

/// True for what no one would choose as a name: letters and digits, or both cases, that keep alternating.
fn is_random(token: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = token.as_bytes().windows(2).filter(|pair| {
        let starts_word = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric)
            && class(pair[0]) != class(pair[1])
            && !starts_word
    });
    let longest_part = token
        .split(['-', '_', '.', '/'])
        .map(str::len)
        .max()
        .unwrap_or(0);
    let has_digit = token.bytes().any(|byte| byte.is_ascii_digit());
    match changes.count() {
        changes if has_digit => changes >= 4 || longest_part >= 20,
        changes => changes * 5 > token.len(),
    }
}

fn is_stand_in(token: &str) -> bool {
    let lower = token.to_ascii_lowercase();
    STAND_INS.iter().any(|word| lower.contains(word))
}

fn is_sequence(token: &str) -> bool {
    let lower = token.to_ascii_lowercase();
    ["123456", "abcdef", "abc123"]
        .iter()
        .any(|run| lower.contains(run))
}

/// True for a counted-out value that the text offers as an example.
fn is_illustration(before: &str, token: &str) -> bool {
    let before = before.to_ascii_lowercase();
    is_sequence(token)
        && ["e.g", "example", "like", "such as", "format"]
            .iter()
            .any(|cue| before.contains(cue))
}
