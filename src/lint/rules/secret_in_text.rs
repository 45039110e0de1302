use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::secrets::Secret;

pub static RULE: Rule = Rule {
    name: "secret-in-text",
    severity: Severity::Error,
    summary: "The spec holds a real-looking credential",
    why: "A spec is committed, and its descriptions and defaults go to the model's provider. The \
          rule knows the shapes of common tokens, private keys, passwords in URLs, and \
          random-looking values named as a key, token or password; comments are read too. \
          Stand-ins such as `YOUR_API_KEY` are spared, and a value of no known shape in a block \
          of code is a note. No output repeats the credential, even with \
          this rule switched off.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  http:
    baseUrl: https://billing.example.com
    path: /invoices
    headers: { X-Api-Key: q7Rw2LxV9dKp4TzB8mNc }
",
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
    check: Check::Secret(check),
};

fn check(secret: &Secret) -> Finding {
    const HELP: &str = "revoke it; declare a variable under `env` with `secret: true`, and write \
        `${NAME}` where it is sent";

    let message = format!("this looks like {}", secret.kind);
    let finding = Finding::new(Place::Document(secret.pointer.clone()), message, HELP)
        .on(secret.location.clone())
        .about(&secret.text);
    if secret.is_doubtful {
        finding.note()
    } else {
        finding
    }
}
