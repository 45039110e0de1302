//! What is known of a server that bob-mcp generated.

use super::Case;
use crate::bob::{Bob, Server};
use crate::diagnostic::Diagnostic;

pub fn known_tools(_: &Bob, _: &Server) -> Option<Vec<String>> {
    None
}

pub fn check(_: &Case<'_>, _: &mut Vec<Diagnostic>) {}
