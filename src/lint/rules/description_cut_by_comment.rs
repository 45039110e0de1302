use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::Syntax;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, Prose};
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
    let (document, source) = (value.document, value.document.source());
    if document.syntax() != Syntax::Yaml
        || value.is_key
        || !matches!(
            value.keys().next(),
            Some("description" | "title" | "instructions")
        )
    {
        return None;
    }
    let written = document.locate(&value.pointer());
    let rest = source.text()[written.span.end..].lines().next()?;
    let comment = rest.trim_start().strip_prefix('#')?;
    let is_plain =
        !written.text().starts_with(['"', '\'', '|', '>']) && !written.text().ends_with('\n');
    (is_plain && is_cut(value.text, rest, comment)).then(|| {
        let start = written.span.end + rest.len() - comment.len() - 1;
        let message = format!(
            "YAML reads \"#{}\" as a comment, so the text ends before it",
            excerpt(comment)
        );
        Finding::new(
            Place::Document(value.pointer()),
            message,
            "put the whole text in quotes",
        )
        .on(source.location(start..written.span.end + rest.len()))
    })
}

fn is_cut(kept: &str, rest: &str, comment: &str) -> bool {
    let is_set_apart = rest.starts_with("  ") || rest.starts_with('\t');
    let is_note = ["TODO", "FIXME", "NOTE", "noqa", "yamllint"]
        .iter()
        .any(|mark| comment.trim_start().starts_with(mark));
    if is_set_apart || is_note {
        return false;
    }
    let is_finished = kept.ends_with(['.', '!', '?', '。']) && !kept.ends_with("e.g.");
    let hangs = kept.ends_with([',', ':', '('])
        || kept.ends_with("e.g.")
        || Prose::new(kept)
            .words
            .last()
            .is_some_and(|word| word.class.is(Class::FUNCTION));
    let goes_on = [" of ", " and ", " or "]
        .iter()
        .any(|word| comment.starts_with(word))
        || comment.trim_end().ends_with('.')
            && !comment.trim_start().starts_with(char::is_uppercase);
    !comment.is_empty() && !comment.starts_with([' ', '#']) || !is_finished && (hangs || goes_on)
}
