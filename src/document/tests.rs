use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

fn parse(name: &str, text: &str) -> Result<Document> {
    Document::from_source(Source::new(name, text))
}

fn error(name: &str, text: &str) -> String {
    parse(name, text).unwrap_err().to_string()
}

#[test]
fn the_three_syntaxes_agree_on_values_and_places() {
    for (name, text) in [
        ("a.YML", "tools:\n  - name: żółw\n    n: 1.5\n"),
        (
            "a.json",
            "{\"tools\": [\n{\"name\": \"żółw\", \"n\": 1.5,}]} // note",
        ),
        ("a.toml", "[[tools]]\nname = \"żółw\"\nn = 1.5\n"),
    ] {
        for name in [name, "<stdin>"] {
            let document = parse(name, text).unwrap();
            assert_eq!(
                document.value(),
                &json!({"tools": [{"name": "żółw", "n": 1.5}]})
            );
            assert_eq!(
                document.locate("/tools/0/name").text().trim_matches('"'),
                "żółw"
            );
            assert_eq!(document.locate_key("/tools/0/name").start().line, 2);
        }
    }
}

#[test]
fn yaml_merges_and_keeps_words_as_text() {
    let document = parse(
        "a.yaml",
        "a: &x {p: NO, q: 1}\nb: {<<: *x, q: 1.10, r: .inf}",
    )
    .unwrap();
    assert_eq!(
        document.value()["b"],
        json!({"q": 1.1, "r": ".inf", "p": "NO"})
    );
    assert_eq!(
        document.root().descend("/b/q").unwrap().scalar_text(),
        Some("1.10")
    );
}

#[test]
fn errors_name_their_cause() {
    assert!(error("a.yaml", "a: Use when: needed").contains("in quotes"));
    assert!(error("a.yaml", "a:\n\tb: 1").contains("tabs"));
    assert!(error("a.yaml", "a: 1\na: 2").contains("a.yaml:2:1"));
    assert!(error("a.yaml", "a: 1\n---\nb: 2").contains("second YAML document"));
    assert!(error("a.yaml", "a: &x [*x]").contains("own anchor"));
    assert!(error("a.json", "{\"a\": 1, \"a\": 2}").contains("appears twice"));
    assert!(error("a.json", "{\"a\": 1 \"b\": 2}").contains("invalid JSON"));
    assert!(error("a.json", &format!("{}{}", "[".repeat(200), "]".repeat(200))).contains("nested"));
}

#[test]
fn an_alias_bomb_is_refused() {
    let mut text = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        text += &format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{}, ", level - 1).repeat(10)
        );
    }
    assert!(error("a.yaml", &text).contains("aliases expand"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_parses_or_renders_an_error(text in "[-a1 \t\r\n:#&*<>\\[\\]{}\"'=.,|!ż\u{1b}\\\\]{0,40}") {
        for name in ["a.yaml", "a.json", "a.toml"] {
            if let Err(error) = parse(name, &text) {
                let shown = error.to_string();
                prop_assert!(shown.contains(name) && !shown.contains('\x1b'));
            }
        }
    }

    #[test]
    fn json_is_accepted_exactly_where_the_editors_parser_accepts_it(text in r#"([\[\]{},: ]|"a"|1|null|/\*\*/|x){0,9}"#) {
        let theirs = jsonc_parser::parse_to_ast(&text, &Default::default(), &json_options());
        prop_assert_eq!(parse("a.json", &text).is_ok(), theirs.is_ok());
    }

    #[test]
    fn json_means_the_same_as_yaml(key in "\\PC{0,8}", text in "\\PC{0,20}", number: i64) {
        let value = json!({ key: [text, number, null] });
        for name in ["a.json", "a.yaml"] {
            let document = parse(name, &value.to_string()).unwrap();
            prop_assert_eq!(document.value(), &value);
        }
    }
}
