use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::prose::Class;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "prerequisites-missing",
    severity: Severity::Note,
    summary: "A tool needs a secret and does not say so",
    why: "A model that knows which credential a tool needs can tell the user what to set when a \
          call is refused. The rule sees the secrets that a tool's `http` or `command` uses, and \
          its OAuth scopes.",
    bad: r#"
name: billing
env:
  BILLING_KEY: { description: Key of the billing API., secret: true }
tools:
  - name: list_invoices
    description: Lists the newest unpaid invoices.
    http:
      baseUrl: https://billing.example.com
      path: /invoices
      headers: { X-Api-Key: "${BILLING_KEY}" }
"#,
    good: r#"
name: billing
env:
  BILLING_KEY: { description: Key of the billing API., secret: true }
tools:
  - name: list_invoices
    description: Lists the newest unpaid invoices. Requires BILLING_KEY.
    http:
      baseUrl: https://billing.example.com
      path: /invoices
      headers: { X-Api-Key: "${BILLING_KEY}" }
"#,
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let is_needed_secret = |name: &&str| {
        subject
            .server
            .spec
            .env
            .iter()
            .any(|variable| variable.name == *name && variable.secret && variable.required)
    };
    let secret = subject.tool.env_names().into_iter().find(is_needed_secret);
    let Some(needed) = secret.or(subject.tool.scopes.first().map(String::as_str)) else {
        return;
    };
    let prose = &subject.description;
    if subject.takes_advice() && !prose.has(Class::CREDENTIAL) && !prose.text.contains(needed) {
        let message = format!("the tool needs `{needed}`, and the description does not say so");
        found.push(Finding::new(
            Place::DESCRIPTION,
            message,
            format!("add \"Requires {needed}.\""),
        ));
    }
}
