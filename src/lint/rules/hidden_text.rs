use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Repair, excerpt};
use crate::lint::strings::Text;
use crate::text::hidden;

pub static RULE: Rule = Rule {
    name: "hidden-text",
    severity: Severity::Error,
    summary: "Text holds characters that a reviewer cannot see",
    why: "Tag characters, zero-width characters and runs of variation selectors can spell \
          instructions that only the model reads; bidi overrides and terminal escapes make text \
          look other than it is. Joiners and selectors in emoji and in scripts that need them, \
          flags, and direction marks in right-to-left text are spared. One stray zero-width \
          character between words is a warning.",
    bad: r#"
- name: list_invoices
  description: "Lists the newest unpaid invoices.\U000E0068\U000E0069"
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Text(check),
};

fn check(value: &Text<'_, '_>) -> Option<Finding> {
    let hidden = hidden::find(value.text, value.keys().next());
    let first = hidden.first()?;
    let spelt: String = hidden
        .iter()
        .filter_map(|found| hidden::untagged(found.character))
        .collect();
    let mut message = format!(
        "the text holds {} (U+{:04X})",
        first.kind,
        u32::from(first.character)
    );
    if !spelt.is_empty() {
        message = format!("invisible tag characters spell \"{}\"", excerpt(&spelt));
    } else if hidden.len() > 1 {
        message += &format!(" and {} more", hidden.len() - 1);
    }
    let finding = value.finding(
        &first.character.to_string(),
        message,
        "delete the hidden characters, and find out how they got there",
    );
    // In a name or a value, removing a character could change what a call does.
    let is_prose = !value.is_key
        && matches!(
            value.keys().next(),
            Some("description" | "title" | "instructions")
        );
    let finding = if is_prose {
        finding.repair(Repair::StripHidden)
    } else {
        finding
    };
    Some(if hidden::is_stray(value.text, &hidden) {
        finding.at_most(Severity::Warning)
    } else {
        finding
    })
}
