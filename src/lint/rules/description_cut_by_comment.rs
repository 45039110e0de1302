use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::Cut;
use crate::document::Syntax;
use crate::lint::finding::{Finding, Place, Repair};
use crate::lint::strings::Text;

pub static RULE: Rule = Rule {
    name: "description-cut-by-comment",
    severity: Severity::Warning,
    summary: "A ` #` in unquoted YAML ends a description early",
    why: "In YAML a space and `#` start a comment, even in the middle of a sentence, so the model \
          never sees the rest. A comment after a finished sentence is spared.",
    bad: "
- name: post_alert
  description: Posts an alert to the #incidents channel. Returns its link.
",
    good: r#"
- name: post_alert
  description: "Posts an alert to the #incidents channel. Returns its link."
"#,
    check: Check::Text(check),
};

fn check(value: &Text<'_, '_>) -> Option<Finding> {
    let document = value.document;
    if document.syntax() != Syntax::Yaml
        || value.is_key
        || !matches!(
            value.keys().next(),
            Some("description" | "title" | "instructions")
        )
    {
        return None;
    }
    let pointer = value.pointer();
    let Cut { message, comment } = Cut::after(document.root().descend(&pointer).ok()?)?;
    Some(
        Finding::new(Place::Document(pointer), message, Cut::HELP)
            .on(comment)
            .repair(Repair::Quote),
    )
}
