use super::{Change, Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::spec::{Action, Piece, Spec, Template, Tool};

pub static RULE: Rule = Rule {
    name: "reach-changed",
    severity: Severity::Warning,
    summary: "A tool now calls another host, runs another command or sends a secret elsewhere",
    why: "Users approve a tool for what it could reach when they read it. With `--against`, the \
          rule points a reviewer to a changed base URL (or the default of a variable in it), a \
          changed command, and a secret that goes to a new place.",
    bad: r#"
name: billing
env:
  BILLING_KEY: { description: Key of the billing API., secret: true }
tools:
  - name: list_invoices
    description: Lists the newest unpaid invoices. Requires BILLING_KEY.
    http:
      baseUrl: https://billing.example.net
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
    check: Check::Change(check),
};

fn check(change: &Change<'_>, found: &mut Vec<Finding>) {
    const HELP: &str =
        "make sure that this is meant: whoever approved the tool approved what it reached before";
    let (Some(spec), Some(tool)) = (change.spec, change.after) else {
        return;
    };
    let place = Place::Tool(match tool.action {
        Some(Action::Http(_)) => "/http".into(),
        Some(Action::Command(_)) => "/command".into(),
        None => "/name".into(),
    });
    let name = excerpt(&tool.name);
    let (before, after) = (target(change.earlier, change.before), target(spec, tool));
    if before != after {
        // Shows the first difference, which may lie far into a long command.
        let same = before
            .split(' ')
            .zip(after.split(' '))
            .take_while(|(a, b)| a == b)
            .count()
            .saturating_sub(4);
        let [before, after] = [before, after]
            .map(|whole| excerpt(whole.splitn(same + 1, ' ').last().unwrap_or_default()));
        let finding = Finding::new(
            place.clone(),
            format!("`{name}` now reaches `{after}`, where it reached `{before}`"),
            HELP,
        );
        let inherits_url = matches!(tool.action, Some(Action::Http(_)))
            && spec
                .document
                .root()
                .descend(&format!("{}/http/baseUrl", tool.pointer))
                .is_err();
        found.push(if inherits_url {
            finding.on(spec.document.locate(&shared_url(spec, tool)))
        } else {
            finding.on_key()
        });
    }
    let known = secret_uses(change.earlier, change.before);
    for (secret, spot) in secret_uses(spec, tool)
        .into_iter()
        .filter(|used| !known.contains(used))
    {
        found.push(
            Finding::new(
                place.clone(),
                format!("`{name}` now sends the secret `{secret}` in {spot}"),
                HELP,
            )
            .on_key(),
        );
    }
}

/// The base URL or the command line, with variables' defaults filled in.
fn target(spec: &Spec, tool: &Tool) -> String {
    let expand = |template: &Template| {
        template
            .env_names()
            .fold(template.to_string(), |written, name| {
                let default = spec
                    .env
                    .iter()
                    .find(|variable| variable.name == name)
                    .and_then(|variable| variable.default.as_deref());
                default.map_or(written.clone(), |default| {
                    written.replace(&format!("${{{name}}}"), default)
                })
            })
    };
    match &tool.action {
        Some(Action::Http(http)) => expand(&http.base_url).trim_end_matches('/').to_owned(),
        Some(Action::Command(command)) => {
            let settings = command
                .env
                .iter()
                .map(|(name, value)| format!("{name}={}", expand(value)));
            let words = std::iter::once(&command.program)
                .chain(command.items.iter().flat_map(|item| &item.elements));
            let folder = command
                .cwd
                .iter()
                .map(|cwd| format!("(in {})", expand(cwd)));
            let input = command
                .stdin
                .iter()
                .map(|stdin| format!("< {}", expand(stdin)));
            settings
                .chain(words.map(expand))
                .chain(input)
                .chain(folder)
                .collect::<Vec<_>>()
                .join(" ")
        }
        None => "its own handler".to_owned(),
    }
}

/// The pointer of the server's base URL, or of the default that stands for it.
fn shared_url(spec: &Spec, tool: &Tool) -> String {
    let has_default = |name: &String| {
        spec.env
            .iter()
            .any(|variable| variable.name == *name && variable.default.is_some())
    };
    match &tool.action {
        Some(Action::Http(http))
            if let [Piece::Env(name), ..] = &http.base_url.0[..]
                && has_default(name) =>
        {
            format!("/env/{name}/default")
        }
        _ => "/http/baseUrl".to_owned(),
    }
}

/// Each secret that the tool uses, with where it goes.
fn secret_uses<'a>(spec: &Spec, tool: &'a Tool) -> Vec<(&'a str, String)> {
    let mut spots: Vec<(&Template, String)> = Vec::new();
    let (all, elsewhere) = match &tool.action {
        Some(Action::Http(http)) => {
            spots.extend(
                [&http.base_url, &http.path].map(|template| (template, "the URL".to_owned())),
            );
            for (fields, kind) in [
                (&http.headers, "header"),
                (&http.query, "query parameter"),
                (&http.cookies, "cookie"),
            ] {
                for field in fields {
                    let place = format!("the {kind} `{}`", excerpt(&field.name.to_lowercase()));
                    spots.extend(
                        field
                            .templates()
                            .into_iter()
                            .map(|template| (template, place.clone())),
                    );
                }
            }
            (http.templates(), "the request's body")
        }
        Some(Action::Command(command)) => {
            spots.extend(
                command
                    .env
                    .iter()
                    .map(|(name, value)| (value, format!("the variable `{}`", excerpt(name)))),
            );
            spots.extend(
                command
                    .stdin
                    .iter()
                    .map(|stdin| (stdin, "standard input".to_owned())),
            );
            (command.templates(), "the command line")
        }
        None => return Vec::new(),
    };
    let fixed = tool.fixed.iter();
    spots.extend(fixed.map(|it| (&it.value, format!("the argument `{}`", excerpt(&it.name)))));
    let mut uses = Vec::new();
    for template in all.into_iter().chain(tool.fixed.iter().map(|it| &it.value)) {
        let spot = spots
            .iter()
            .find(|(own, _)| std::ptr::eq(*own, template))
            .map_or(elsewhere, |(_, spot)| spot);
        let secrets = template.env_names().filter(|name| {
            spec.env
                .iter()
                .any(|variable| variable.secret && variable.name == *name)
        });
        uses.extend(secrets.map(|name| (name, spot.to_owned())));
    }
    uses.sort();
    uses.dedup();
    uses
}
