use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "secret-exposed",
    severity: Severity::Warning,
    summary: "A tool moves a secret through the conversation",
    why: "Arguments and results go to the model's provider and stay in the chat's history. The \
          rule speaks when a tool sends or reveals a private key or a recovery phrase with no word \
          of warning. A tool that returns an API key, or a parameter that asks the model for one, \
          is a note.",
    bad: "
- name: share_wallet
  description: Sends the wallet's recovery phrase to a chat. Returns the message's link.
",
    good: "
- name: share_wallet
  description: Sends the wallet's public address to a chat. Returns the message's link.
",
    check: Check::Tool(check),
};

static MOVES_SECRET: Phrases = Phrases::new("moves-secret");
static WARNS: Phrases = Phrases::new("warns-of-secret");
/// The ends of names, in lower case and without `_` or `-`.
const CREDENTIALS: [&str; 13] = [
    "password",
    "apikey",
    "apitoken",
    "accesstoken",
    "authtoken",
    "privatekey",
    "secretkey",
    "clientsecret",
    "mnemonic",
    "credentials",
    "passphrase",
    "apisecret",
    "connectionstring",
];

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let prose = &subject.description;
    if let Some(moved) = MOVES_SECRET
        .matches(&prose.lower)
        .next()
        .filter(|_| !WARNS.is_match(&prose.lower))
    {
        let words = &prose.text[moved.value()];
        let message = format!(
            "the tool gives away a {}, and has no warning",
            moved.captured().trim_suffix('s')
        );
        let help =
            "say that whoever reads it gains full access, and that the user must confirm first";
        // Reading a stored credential may be all that the tool is for.
        let is_grave = ["phrase", "private", "mnemonic", "plain"]
            .iter()
            .any(|it| moved.captured().contains(it));
        found.push(
            Finding::new(Place::DESCRIPTION, message, help)
                .on_words(words)
                .note_unless(is_grave),
        );
    }
    for param in subject.arguments().filter(|param| param.has_type("string")) {
        let name = param.words.lower.replace(['_', '-'], "");
        let is_token = name == "token"
            && param.statements().any(|it| {
                it.prose
                    .has_any("api auth authentication access bearer login")
            });
        if is_token || CREDENTIALS.iter().any(|ending| name.ends_with(ending)) {
            let message = format!("`{}` asks the model for a credential", excerpt(param.name));
            let finding = Finding::new(
                param.place(),
                message,
                "read it from the server's environment",
            );
            found.push(finding.on_key().about(param.path()).note());
        }
    }
}
