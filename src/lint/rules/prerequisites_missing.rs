use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt, listing};
use crate::lint::prose::{Class, Phrases};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "prerequisites-missing",
    severity: Severity::Note,
    summary: "A tool needs a secret or an earlier call, and does not say so",
    why: "A model that knows which credential a tool needs can tell the user what to set when a \
          call is refused. The rule sees the secrets that a tool's `http` or `command` uses, and \
          its OAuth scopes. It also speaks, once, when a tool such as `connect` or `start_browser` \
          opens a session and no description says that the other tools need one.",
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

static OPENS_SESSION: Phrases = Phrases::new("opens-session");
static STATES_ORDER: Phrases = Phrases::new("states-order");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    found.extend(unmentioned_session(subject));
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

fn unmentioned_session(subject: &Subject<'_>) -> Option<Finding> {
    /// A longer list is of several services, of which a session opens only one.
    const MOST_TOOLS: usize = 100;
    let (own, tools) = (&subject.tool.name, &subject.server.spec.tools);
    if tools.len() > MOST_TOOLS
        || !OPENS_SESSION.is_match(&subject.name.spaced())
        || STATES_ORDER.is_match(&subject.description.lower)
    {
        return None;
    }
    let is_silent =
        |text: &str| !text.contains(own) && !STATES_ORDER.is_match(&text.to_ascii_lowercase());
    let others = tools.iter().filter(|tool| tool.name != *own);
    let silent = others.filter(|tool| is_silent(tool.description.as_deref().unwrap_or_default()));
    let silent: Vec<&str> = silent.map(|tool| tool.name.as_str()).collect();
    (silent.len() > 2 && silent.len() * 3 > tools.len() * 2).then(|| {
        let message = format!(
            "nothing says whether `{}` must be called before {}",
            excerpt(own),
            listing(&silent)
        );
        Finding::new(
            Place::DESCRIPTION,
            message,
            "say so here, and in each tool that needs it",
        )
    })
}
