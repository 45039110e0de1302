//! The list of checks.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::Severity::{self, Error, Note, Warning};
use crate::hosts::{ConfigFile, Machine, Server};

pub struct Check {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
}

macro_rules! checks {
    ($($constant:ident $name:literal $severity:ident $summary:literal)*) => {
        $(pub const $constant: Check = Check { name: $name, severity: $severity, summary: $summary };)*
        pub const ALL: &[Check] = &[$($constant),*];
    };
}

checks! {
    CONFIG_INVALID "config-invalid" Error "The file does not parse, or is not an object of servers."
    JSON_NONSTANDARD "json-nonstandard" Warning "The file has a comment, a trailing comma or a byte order mark."
    FILE_UNREAD "file-unread" Warning "An entry is only in a file that the installed client is not known to read."
    ENTRY_INVALID "entry-invalid" Error "An entry has no command or URL, or a field has the wrong type or form."
    DIALECT_FOREIGN "dialect-foreign" Warning "A field or `type` belongs to another client, or is misspelt."
    TYPE_MISSING "type-missing" Warning "An entry lacks the `type` by which its client chooses the transport."
    SSE_DEPRECATED "sse-deprecated" Note "The server uses SSE, which Bob Shell 2 refuses."
    NAME_UNSAFE "name-unsafe" Note "The server's name does not fit into the client's tool names."
    TIMEOUT_UNIT "timeout-unit" Warning "A timeout looks like another unit, or suits only one generation of Bob."
    VARIABLE_UNEXPANDED "variable-unexpanded" Error "A variable is written in a way that the client does not expand."
    SECRET_COMMITTED "secret-committed" Error "A shared file holds a credential."
    HTTP_PLAINTEXT "http-plaintext" Error "Credentials go over plain HTTP to a remote host."
    TLS_DISABLED "tls-disabled" Warning "Certificate checks are switched off."
    PATH_PERSONAL "path-personal" Warning "A shared file holds a path of one person's machine."
    PATH_RELATIVE "path-relative" Warning "A relative path has no `cwd` to start from."
    COMMAND_MISSING "command-missing" Error "The command, its script or its `cwd` is not there."
    COMMAND_FRAGILE "command-fragile" Warning "A shell finds the command, but a client started from the desktop may not."
    PROJECT_STALE "project-stale" Warning "A generated project is out of step with its spec."
    BUILD_STALE "build-stale" Warning "A generated project's code has changed since its last build."
    CONNECT_FAILED "connect-failed" Error "The server does not start, or does not list its tools."
    CONNECT_SKIPPED "connect-skipped" Warning "A project's server was not started, because you did not agree to it."
    PROTOCOL_NEWER "protocol-newer" Warning "The server speaks only revision 2026-07-28, which Bob does not."
    STDOUT_NOISE "stdout-noise" Warning "The server prints more than the protocol on stdout."
    LIST_TOO_LARGE "list-too-large" Error "The tool list is larger than Bob accepts."
    DISABLE_IGNORED "disable-ignored" Error "A tool behind a search is disabled, but the server is not told."
    TOOL_STALE "tool-stale" Warning "A tool is approved or disabled, but the server lacks it."
    APPROVAL_DESTRUCTIVE "approval-destructive" Warning "A tool that destroys data is approved automatically."
}

impl Check {
    /// A finding at a JSON Pointer within a server's entry.
    pub fn at(&self, server: &Server, within: &str, message: impl Into<String>) -> Diagnostic {
        self.adopt(server, within, Diagnostic::error(message))
    }

    /// Like [`Self::at`], for a fault that something else has worded.
    pub fn adopt(&self, server: &Server, within: &str, fault: Diagnostic) -> Diagnostic {
        let mut finding = self.claim(fault).at(server.locate(within));
        finding.message = format!("`{}`: {}", server.name, finding.message);
        finding.pointer = Some(server.pointer(within));
        finding
    }

    pub fn in_file(&self, file: &ConfigFile, pointer: &str, message: String) -> Diagnostic {
        let mut finding = self.claim(Diagnostic::error(message));
        finding.pointer = Some(pointer.to_owned());
        finding.at(file.document.locate_key(pointer))
    }

    /// No finding shows its source line, which may hold a secret.
    pub fn claim(&self, mut fault: Diagnostic) -> Diagnostic {
        fault.severity = fault.severity.min(self.severity);
        fault.rule(self.name).without_snippet()
    }
}

/// A server that is being checked.
pub(super) struct Case<'a> {
    pub machine: &'a Machine,
    pub server: &'a Server,
    /// True when other people use the file too.
    pub is_shared: bool,
}
