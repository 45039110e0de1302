//! Compares what a call did with what its test expects.

use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde_json::Value;

use super::stand_in::Request;
use crate::client::Exact;
use crate::spec::Expect;

#[derive(Serialize)]
pub struct Failure {
    /// The key of the test that was not met, as in `expect/json`. Empty for the test as a whole.
    pub key: &'static str,
    /// That key's file and line.
    pub place: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
}

impl Failure {
    pub fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self {
            key,
            place: String::new(),
            message: message.into(),
            expected: None,
            actual: None,
        }
    }

    fn actual(mut self, actual: impl Into<String>) -> Self {
        self.actual = Some(actual.into());
        self
    }

    fn expected(mut self, expected: impl Into<String>) -> Self {
        self.expected = Some(expected.into());
        self
    }
}

pub fn check(expect: &Expect, result: &Exact, requests: &[Request]) -> Vec<Failure> {
    let mut failures = check_result(expect, result);
    if let Some(expected) = &expect.requests {
        failures.extend(check_requests(expected, requests));
    }
    if let Some(expected) = &expect.body {
        let body = requests
            .last()
            .map(|last| String::from_utf8_lossy(&last.body));
        failures.extend(check_json(
            "expect/body",
            "the request's body",
            expected,
            &body.unwrap_or_default(),
        ));
    }
    failures
}

fn check_result(expect: &Expect, result: &Exact) -> Vec<Failure> {
    let texts = result.texts();
    let text = texts.join("\n");
    match (&expect.error, result.value["isError"] == true) {
        // Whatever else differs follows from this.
        (None, true) => return vec![Failure::new("", "the call failed").actual(text)],
        (Some(_), false) => {
            return vec![Failure::new("expect/error", "the call did not fail").actual(text)];
        }
        _ => {}
    }
    let errors = expect
        .error
        .iter()
        .map(|part| ("expect/error", "the error", part));
    let parts = expect
        .contains
        .iter()
        .map(|part| ("expect/contains", "the result", part));
    let mut failures: Vec<Failure> = (errors.chain(parts))
        .filter(|(_, _, part)| !text.contains(part.as_str()))
        .map(|(key, subject, part)| {
            Failure::new(key, format!("{subject} does not contain `{part}`")).actual(&text)
        })
        .collect();
    if let Some(expected) = &expect.json {
        // A note, such as that of a next page, may stand beside the JSON.
        let is_json = |text: &&String| serde_json::from_str::<Value>(text).is_ok();
        let structured = result.field("structuredContent").map(|it| it.pretty());
        let actual = structured
            .as_ref()
            .or(texts.iter().find(is_json))
            .unwrap_or(&text);
        failures.extend(check_json("expect/json", "the result", expected, actual));
    }
    failures
}

fn check_json(key: &'static str, subject: &str, expected: &Value, text: &str) -> Option<Failure> {
    let Ok(actual) = serde_json::from_str::<Value>(text) else {
        return Some(Failure::new(key, format!("{subject} is not JSON")).actual(text));
    };
    let (expected, actual) = (canonical(expected.clone()), canonical(actual));
    let failure = Failure::new(key, format!("{subject} differs"));
    (expected != actual).then(|| {
        failure
            .expected(format!("{expected:#}"))
            .actual(format!("{actual:#}"))
    })
}

/// With sorted keys, and with `1` for `1.0`.
fn canonical(value: Value) -> Value {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    match value {
        Value::Object(mut fields) => {
            fields.sort_keys();
            fields
                .into_iter()
                .map(|(key, field)| (key, canonical(field)))
                .collect()
        }
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Number(number) => match number.as_f64() {
            Some(float) if float.fract() == 0.0 && float.abs() < LARGEST_EXACT => {
                (float as i64).into()
            }
            _ => number.into(),
        },
        other => other,
    }
}

fn check_requests(expected: &[String], requests: &[Request]) -> Option<Failure> {
    let line = |(index, request): (usize, &Request)| {
        let actual = format!("{} {}", request.method, request.target);
        let same = expected
            .get(index)
            .filter(|expected| matches(expected, &actual));
        same.cloned().unwrap_or(actual)
    };
    let actual: Vec<String> = requests.iter().enumerate().map(line).collect();
    let message = match actual.len() {
        0 => "the tool made no request",
        1 => "the request differs",
        _ => "the requests differ",
    };
    let failure = Failure::new("expect/request", message).expected(expected.join("\n"));
    (actual != expected).then(|| failure.actual(actual.join("\n")))
}

/// Percent-encoding and the order of parameters do not count, nor does a query that is not expected.
fn matches(expected: &str, actual: &str) -> bool {
    let parts = |line: &str| {
        let (path, query) = line.split_once('?').unwrap_or((line, ""));
        let segments = path
            .split('/')
            .map(|it| Vec::from_iter(percent_decode_str(it)));
        let mut pairs = Vec::from_iter(url::form_urlencoded::parse(query.as_bytes()).into_owned());
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        (Vec::from_iter(segments), pairs)
    };
    let (wanted, sent) = (parts(expected), parts(actual));
    wanted.0 == sent.0 && (wanted.1 == sent.1 || !expected.contains('?'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_match_by_meaning() {
        for (expected, actual, is_same) in [
            ("GET /a b/ż", "GET /a%20b/%C5%BC?page=1", true),
            ("GET /a?y=1 2&x=3", "GET /a?x=3&y=1%202", true),
            ("GET /a/b", "GET /a%2Fb", false),
            ("GET /a?x=1", "GET /a?x=1&y=2", false),
            ("GET /a?x=1&x=2", "GET /a?x=2&x=1", false),
            ("GET /a?", "GET /a?x=1", false),
            ("GET /a", "POST /a", false),
        ] {
            assert_eq!(matches(expected, actual), is_same, "{expected}, {actual}");
        }
    }

    #[test]
    fn json_differs_by_value_and_not_by_spelling() {
        let differs = |expected: &str, actual| {
            check_json("", "", &serde_json::from_str(expected).unwrap(), actual).is_some()
        };
        assert!(!differs(r#"{"a": 1.0, "b": [2]}"#, r#"{"b":[2],"a":1}"#));
        assert!(differs(r#"{"a": 1}"#, r#"{"a":1,"b":2}"#));
        assert!(differs("9007199254740993", "9007199254740992"));
        assert!(differs("1", r#""1""#));
    }
}
