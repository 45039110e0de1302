//! Checks that credentials stay private.

use url::Url;

use super::checks::{Case, HTTP_PLAINTEXT, SECRET_COMMITTED, TLS_DISABLED};
use crate::client::is_loopback;
use crate::diagnostic::{Diagnostic, Severity};
use crate::hosts::{Server, secrets};

/// Bob writes this header itself, for a server on the same machine.
const MARKETPLACE_TOKEN: &str = "/headers/Bob-Marketplace-Token";

pub fn check(case: &Case<'_>, findings: &mut Vec<Diagnostic>) {
    if case.is_shared {
        findings.extend(committed(case.server));
    }
    findings.extend(plaintext(case.server));
    findings.extend(tls_disabled(case.server));
}

fn committed(server: &Server) -> impl Iterator<Item = Diagnostic> {
    secrets::literals(&server.entry).into_iter().map(|literal| {
        let field = literal.pointer.trim_start_matches('/').replace('/', ".");
        let message = format!("`{field}` holds a credential, and the file is shared");
        let mut finding = SECRET_COMMITTED.at(server, &literal.pointer, message);
        if literal.pointer == MARKETPLACE_TOKEN {
            finding.severity = Severity::Warning;
            return finding.help("the entry works on one machine only: keep it out of commits");
        }
        finding.help(format!(
            "{}; if it was ever committed, revoke it",
            literal.advice
        ))
    })
}

fn plaintext(server: &Server) -> Option<Diagnostic> {
    let url = Url::parse(server.entry.url()?).ok()?;
    let is_remote = !is_loopback(&url) && !url.host_str()?.contains('$');
    let has_credentials = server.entry.launch().is_ok_and(|it| it.passes_secret());
    (url.scheme() == "http" && is_remote && has_credentials).then(|| {
        let message = "credentials go unencrypted to a remote host";
        HTTP_PLAINTEXT
            .at(server, "/url", message)
            .help("use an https:// URL")
    })
}

fn tls_disabled(server: &Server) -> impl Iterator<Item = Diagnostic> {
    let texts = server.entry.texts().into_iter();
    texts.filter_map(|found| {
        let (name, value) = found
            .text
            .split_once('=')
            .unwrap_or((found.name, found.text));
        let switch = match found.text {
            flag @ ("--insecure" | "--insecure-skip-tls-verify" | "--no-verify-ssl") => flag,
            _ if turns_checks_off(name, value) => name,
            _ => return None,
        };
        let message = format!("`{switch}` switches certificate checks off");
        Some(TLS_DISABLED.at(server, &found.pointer, message).help(
            "remove it, and trust your CA with NODE_EXTRA_CA_CERTS or SSL_CERT_FILE in `env`",
        ))
    })
}

fn turns_checks_off(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let is_about_checks = has(&["TLS", "SSL", "HTTPS"]) && has(&["VERIF", "REJECT", "INSECURE"]);
    let off = match has(&["SKIP", "NO_VERIFY", "INSECURE", "DISABLE"]) {
        true => ["1", "true"],
        false => ["0", "false"],
    };
    is_about_checks && off.iter().any(|it| value.eq_ignore_ascii_case(it))
}
