//! The HTTP server's settings. A wrong one stops it before it listens.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;

use super::auth::Guard;
use crate::manifest::OAuth;
use crate::runtime::Runtime;
use crate::settings::Settings;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Config {
    pub host: String,
    pub port: u16,
    pub guard: Guard,
    /// Where clients reach the server, if that is known.
    pub public_url: Option<Url>,
    hosts: Vec<Url>,
    origins: Vec<Url>,
    pub max_body_bytes: usize,
    pub max_calls: usize,
    pub read_timeout: Duration,
}

impl Config {
    pub fn read(
        Runtime {
            manifest, settings, ..
        }: &Runtime,
    ) -> Result<Self> {
        let given = settings
            .get("MCP_PUBLIC_URL")?
            .or_else(|| manifest.url.clone());
        Ok(Self {
            host: settings.get("HOST")?.unwrap_or_else(|| "127.0.0.1".into()),
            port: integer(settings, "PORT", 3000, 0..=65535)?.try_into()?,
            guard: read_guard(settings, manifest.oauth.as_ref())?,
            public_url: given.map(|text| url("MCP_PUBLIC_URL", &text)).transpose()?,
            hosts: urls(settings, "MCP_ALLOWED_HOSTS")?,
            origins: urls(settings, "MCP_ALLOWED_ORIGINS")?,
            max_body_bytes: integer(settings, "MCP_MAX_BODY_BYTES", 4 << 20, 1..=1 << 28)?,
            max_calls: integer(settings, "MCP_MAX_CALLS", 256, 1..=4096)?,
            read_timeout: Duration::from_secs(
                integer(settings, "MCP_READ_TIMEOUT", 10, 1..=60)?.try_into()?,
            ),
        })
    }

    pub fn allows_host(&self, url: &Url) -> bool {
        let mut listed = self.hosts.iter().chain(&self.public_url);
        is_loopback(url) || listed.any(|known| known.host() == url.host())
    }

    pub fn allows_origin(&self, url: &Url) -> bool {
        let mut listed = self.origins.iter().chain(&self.public_url);
        is_loopback(url) || listed.any(|known| known.origin() == url.origin())
    }
}

/// OAuth turns the shared token off, so that a leftover one is no way round the scopes.
fn read_guard(settings: &Settings, oauth: Option<&OAuth>) -> Result<Guard> {
    let token = settings.get("MCP_AUTH_TOKEN")?.unwrap_or_default();
    let token = token.trim();
    let issuer = settings
        .get("MCP_OAUTH_ISSUER")?
        .or_else(|| Some(oauth?.issuer.clone()));
    let audience = settings
        .get("MCP_OAUTH_AUDIENCE")?
        .or_else(|| Some(oauth?.audience.clone()));
    match (issuer, audience) {
        (Some(issuer), Some(audience)) => {
            secure_url("The OAuth issuer", &issuer)?;
            Ok(Guard::oauth(issuer, audience, settings))
        }
        (None, None) if !token.is_empty() => Ok(Guard::token(token)),
        (None, None) => bail!(
            "The server would be open to anyone. \
             Set MCP_AUTH_TOKEN, or MCP_OAUTH_ISSUER and MCP_OAUTH_AUDIENCE."
        ),
        _ => bail!("OAuth needs both MCP_OAUTH_ISSUER and MCP_OAUTH_AUDIENCE."),
    }
}

/// Whoever could change the issuer's keys on their way here could sign any token.
pub fn secure_url(name: &str, text: &str) -> Result<Url> {
    let url = url(name, text)?;
    ensure!(
        url.scheme() == "https" || is_loopback(&url),
        "{name} must use https."
    );
    Ok(url)
}

fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|host| LOOPBACK.contains(&host))
}

fn url(name: &str, text: &str) -> Result<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('*'))
        .with_context(|| format!("{name} is not a valid address."))
}

/// A list with commas. An item with no scheme is taken as https.
fn urls(settings: &Settings, name: &str) -> Result<Vec<Url>> {
    let list = settings.get(name)?.unwrap_or_default().replace(',', " ");
    let parse = |item: &str| {
        let scheme = if item.contains("://") { "" } else { "https://" };
        url(name, &format!("{scheme}{item}"))
    };
    list.split_whitespace().map(parse).collect()
}

fn integer(
    settings: &Settings,
    name: &str,
    usual: usize,
    range: RangeInclusive<usize>,
) -> Result<usize> {
    let (least, most) = (range.start(), range.end());
    settings
        .get(name)?
        .map_or(Some(usual), |text| text.trim().parse().ok())
        .filter(|value| range.contains(value))
        .with_context(|| format!("{name} must be a whole number from {least} to {most}."))
}
