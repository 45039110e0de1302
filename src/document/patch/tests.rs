//! Properties of the rewriter, over objects in any layout.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::json::rewrite;
use super::*;

const COMMENTS: [&str; 2] = ["// a, \"b\" }", "/* c,\n // ] */"];

fn trivia() -> impl Strategy<Value = String> {
    let pieces = [
        "",
        " ",
        "\t",
        "\n",
        "\r\n",
        "\n    ",
        "// a, \"b\" }\n",
        "// a, \"b\" }\r\n",
        COMMENTS[1],
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..3).prop_map(|pieces| pieces.concat())
}

/// An object with the keys k0, k1..., and each member's text.
fn object() -> impl Strategy<Value = (String, Vec<String>)> {
    let values = [
        "1e3",
        "\"//\\u0041\"",
        "[]",
        "[ 1,\n2, ]",
        "{}",
        "{\n\"x\": [1]\n}",
        "{\"x\":null}",
    ];
    let member = (trivia(), select(values.to_vec()), trivia());
    (prop::collection::vec(member, 0..4), any::<bool>(), trivia()).prop_map(
        |(members, comma, tail)| {
            let (mut padded, mut texts) = (Vec::new(), Vec::new());
            for (index, (before, value, after)) in members.into_iter().enumerate() {
                let text = format!("\"k{index}\": {value}");
                padded.push(format!("{before}{text}{after}"));
                texts.push(text);
            }
            let comma = if comma && !texts.is_empty() { "," } else { "" };
            (format!("{{{}{comma}{tail}}}", padded.join(",")), texts)
        },
    )
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<i8>().prop_map(Value::from),
        "(?s).{0,4}".prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec(("[xy\"]", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn read(text: &str) -> Document {
    Document::parse(Source::new("test", text), Syntax::Json).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn removal_undoes_an_addition((text, _) in object(), key in "(?s)[^k]{0,4}", added in value()) {
        let original = read(&text);
        let mut wanted = original.value().clone();
        wanted[key] = added;
        let grown = read(&rewrite(&original, &wanted).unwrap());
        prop_assert_eq!(grown.value(), &wanted);
        prop_assert_eq!(rewrite(&grown, original.value()).unwrap(), text, "{}", grown.source().text());
    }

    #[test]
    fn an_edit_keeps_other_members_and_all_comments(
        (text, members) in object(),
        index in 0..4usize,
        new in prop::option::of(value()),
    ) {
        let original = read(&text);
        let mut wanted = original.value().clone();
        let key = format!("k{index}");
        match new {
            Some(new) => wanted[key] = json!(new),
            None => drop(wanted.as_object_mut().unwrap().shift_remove(&key)),
        }
        let edited = rewrite(&original, &wanted).unwrap();
        prop_assert_eq!(read(&edited).value().clone(), wanted);
        for (_, member) in members.iter().enumerate().filter(|&(other, _)| other != index) {
            prop_assert!(edited.contains(member), "{edited}");
        }
        for comment in COMMENTS {
            prop_assert_eq!(edited.matches(comment).count(), text.matches(comment).count());
        }
    }
}
