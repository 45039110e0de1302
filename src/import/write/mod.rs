//! Writes a spec for people to read and edit.

mod toml;
mod yaml;

use serde_json::Value;

use crate::diagnostic::Result;
use crate::document::Syntax;

pub fn write(spec: &Value, syntax: Syntax) -> Result<String> {
    match syntax {
        Syntax::Yaml => Ok(yaml::write(spec)),
        // JSON allows a bare DEL, but a terminal's colour filter would drop it.
        Syntax::Json => Ok(format!("{spec:#}\n").replace('\x7f', "\\u007f")),
        Syntax::Toml => toml::write(spec),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::diagnostic::Source;
    use crate::document::Document;

    fn text() -> impl Strategy<Value = String> {
        prop_oneof![
            "(.|[ \n\t:#'\"\\\\,{}\\[\\]-]|[a-z]){0,12}",
            "([a-z:#-]{1,9}[ \n]{1,2}){0,40}[a-z]",
            "([a-z:#-]{1,9} ){0,40}[a-z]",
            "null|true|No|~|1e3|0x1F|\\.5|<<|---|2020-01-01|k{1100}",
        ]
    }

    fn value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (-1e30..1e30f64).prop_map(Value::from),
            text().prop_map(Value::from),
        ];
        leaf.prop_recursive(4, 32, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    fn read_back(spec: &Value, syntax: Syntax) -> Value {
        let text = write(spec, syntax).unwrap();
        let document = Document::parse(Source::new("spec", &text), syntax);
        document
            .unwrap_or_else(|error| panic!("{text}\n{error}"))
            .value()
            .clone()
    }

    proptest! {
        #![proptest_config(crate::import::seeded())]

        #[test]
        fn every_syntax_reads_back_as_it_was_written(a in value(), b in value()) {
            let spec = json!({ "env": a, "tools": [{ "name": b }] });
            for syntax in [Syntax::Yaml, Syntax::Json, Syntax::Toml] {
                prop_assert_eq!(&read_back(&spec, syntax), &spec);
            }
        }
    }

    #[test]
    fn toml_says_null_in_other_words_or_refuses() {
        let spec = json!({ "a": { "enum": ["x", null], "default": null } });
        let expected = json!({ "a": { "anyOf": [{ "enum": ["x"] }, { "type": "null" }] } });
        assert_eq!(read_back(&spec, Syntax::Toml), expected);
        assert!(write(&json!({ "a": { "const": null } }), Syntax::Toml).is_err());
    }
}
