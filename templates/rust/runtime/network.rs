//! Proxy and certificate settings, which the client's entry passes on.

use super::settings;

/// Each standard variable, and the other name that it may arrive under.
const NAMES: [(&str, &str); 5] = [
    ("HTTP_PROXY", "http_proxy"),
    ("HTTPS_PROXY", "https_proxy"),
    ("NO_PROXY", "no_proxy"),
    ("SSL_CERT_FILE", "MCP_CA_FILE"),
    ("NODE_EXTRA_CA_CERTS", "MCP_EXTRA_CA_FILE"),
];

pub fn setting(standard_name: &str) -> Option<String> {
    let (_, other) = NAMES.iter().find(|(name, _)| *name == standard_name)?;
    settings::get(standard_name).or_else(|| settings::get(other))
}

/// The settings under both names, as programs differ in which they read.
pub fn environment() -> impl Iterator<Item = (&'static str, String)> {
    let names = NAMES
        .into_iter()
        .flat_map(|(name, other)| [(name, name), (name, other)]);
    names.filter_map(|(standard_name, name)| Some((name, setting(standard_name)?)))
}
