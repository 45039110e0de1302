use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::Finding;
use crate::lint::params::{Param, Statement, group};
use crate::lint::prose::{Class, Phrases, mentions};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-example",
    severity: Severity::Note,
    summary: "An opaque ID has no example and no source",
    why: "A model cannot work out what an ID looks like, and will make one up. An example, a \
          `format`, a `pattern` or a word on where the ID comes from is enough.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list.
      examples: [cus_4821]
",
    check: Check::Tool(check),
};

static SOURCE: Phrases = Phrases::new("id-source");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let opaque = subject
        .arguments()
        .filter(|param| is_opaque(subject, param));
    let message = "nothing says what the ID in {} looks like, or where to get it";
    let help = "add `examples`, or name the tool that returns one";
    found.extend(group(opaque, message, help));
}

fn is_opaque(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let names_tool =
        |text| mentions(text).any(|it| it.is_identifier() && subject.server.has_tool(it.name));
    let tells = |said: Statement<'_, '_>| {
        !said.prose.may_be_english()
            || said.prose.has(Class::FORMAT | Class::NUMBER)
            || mentions(said.prose.text).any(|it| it.is_identifier() && it.name != param.name)
    };
    param.ends_with("id ids uid uuid guid gid slug arn sha")
        && param.is_required
        && param.statements().next().is_some()
        && !param.has_any(&["format", "pattern"])
        && !param.shows_example()
        && !param.says(&SOURCE)
        && !param.statements().any(tells)
        && !names_tool(subject.description.text)
        && !subject.description.has(Class::FOREIGN)
        && (param.has_type("string") || !is_listed_by_tool(subject, param))
}

/// True for `invoice_id` on a server with a tool that is named after invoices.
fn is_listed_by_tool(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let thing = param.words.words.iter().rev().nth(1);
    thing.is_none_or(|thing| subject.server.names_use(thing.stem))
}
