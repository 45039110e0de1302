//! Where each operation's requests go.

use std::collections::HashMap;

use serde_json::{Value, json};
use url::Url;

use super::Operation;
use super::api::{Api, Remark, Version, entries, items, scalar_text, text_at};
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Result};

/// An address as the document gives it. It may be relative, empty, or hold `{placeholders}`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Address {
    written: String,
    /// With the placeholders' defaults filled in.
    filled: String,
}

/// Checks the user's own base URL, which the spec will hold for all to read.
pub fn check_base_url(text: &str) -> Result<()> {
    if is_base_url(text) {
        return Ok(());
    }
    Err(
        Diagnostic::error("`--base-url` is not an HTTP address with no query and no credentials")
            .help("write it as in `https://api.example.com/v1`")
            .into(),
    )
}

/// The `baseUrl` of each operation: a variable, so that it can be set at run time.
pub fn base_urls<'a>(
    api: &'a Api,
    operations: &[&Operation<'a>],
    chosen: Option<&str>,
    variables: &mut Variables,
    remarks: &mut Vec<Remark<'a>>,
) -> Vec<String> {
    let root = api.root();
    let general = general_address(api);
    let place = ["servers", "basePath", "host"]
        .iter()
        .find_map(|key| root.get(key))
        .unwrap_or(root);
    if let Some(host) = root
        .get("x-ms-parameterized-host")
        .filter(|_| chosen.is_none())
    {
        let message = "this host is not read: give the API's address with `--base-url`";
        remarks.push(Remark::new(host, message));
    }
    if let Some(chosen) = chosen {
        let chosen = Address::of(chosen.to_owned());
        if chosen.path().is_empty() && !general.path().is_empty() {
            let message = format!(
                "`--base-url` replaces the whole address, so requests will not start with {}",
                general.path()
            );
            remarks.push(Remark::new(place, message));
        }
        return vec![variables.declare("base url", chosen.settings()); operations.len()];
    }

    let addresses: Vec<Address> = operations
        .iter()
        .map(|operation| {
            let mut own = [operation.value, operation.path_item].into_iter();
            let own = own.find_map(|owner| first_address(&owner["servers"]));
            own.map_or_else(|| general.clone(), |own| own.against(&general))
        })
        .collect();
    let mut placeholders = HashMap::new();
    // The document's own server gets the plain name.
    for address in addresses
        .iter()
        .find(|address| **address == general)
        .into_iter()
        .chain(&addresses)
    {
        placeholders
            .entry(address)
            .or_insert_with(|| variables.declare("base url", address.settings()));
    }
    addresses
        .iter()
        .map(|address| placeholders[address].clone())
        .collect()
}

/// The API's address, for a document that was fetched from `url` and gives it relative to that.
pub fn base_url_beside(api: &Api, url: &Url) -> Option<String> {
    let own = general_address(api).filled;
    let joined = url.join(if own.is_empty() { "/" } else { &own }).ok()?;
    let joined = joined.as_str().trim_end_matches('/');
    (!own.contains("://") && !own.contains('{') && is_base_url(joined)).then(|| joined.to_owned())
}

/// An address in the document, such as an issuer's, which may be relative to the API's own.
pub fn absolute(api: &Api, address: &str) -> Option<String> {
    let base = Url::parse(&format!("{}/", general_address(api).filled)).ok();
    let url = Url::options().base_url(base.as_ref()).parse(address).ok()?;
    Some(url.to_string()).filter(|url| is_base_url(url) && !address.contains('{'))
}

pub fn is_google(api: &Api) -> bool {
    let url = Url::parse(&general_address(api).filled);
    url.is_ok_and(|url| {
        url.domain()
            .is_some_and(|host| host.ends_with(".googleapis.com"))
    })
}

fn general_address(api: &Api) -> Address {
    match api.version {
        Version::Swagger2 => swagger_address(api.root()),
        _ => first_address(&api.root()["servers"]).unwrap_or_else(|| Address::of(String::new())),
    }
}

impl Address {
    fn of(text: String) -> Self {
        let text = text.trim().trim_end_matches('/');
        let written = match text.strip_prefix("//") {
            Some(rest) => format!("https://{rest}"),
            None => text.to_owned(),
        };
        Self {
            filled: written.clone(),
            written,
        }
    }

    /// A relative address takes the host of the document's own server.
    fn against(self, general: &Self) -> Self {
        let is_relative = self.filled.is_empty() || self.filled.starts_with('/');
        match Url::parse(&general.filled).and_then(|base| base.join(&self.filled)) {
            Ok(joined) if is_relative => Self::of(joined.into()),
            _ => self,
        }
    }

    fn path(&self) -> &str {
        let after_scheme = self
            .filled
            .split_once("://")
            .map_or(&*self.filled, |(_, rest)| rest);
        after_scheme.find('/').map_or("", |at| &after_scheme[at..])
    }

    fn settings(&self) -> Value {
        let is_usable = is_base_url(&self.filled);
        let description = if self.written != self.filled || self.written.contains('{') {
            format!("Address of the API, in the form {}.", self.written)
        } else if is_usable {
            "Address of the API.".to_owned()
        } else {
            let path = self.path().split(['?', '#']).next().unwrap_or_default();
            format!("Address of the API, as in https://host{path}.")
        };
        let mut settings = json!({ "description": super::text::plain(&description) });
        if is_usable {
            settings["default"] = self.filled.as_str().into();
        }
        settings
    }
}

pub fn is_base_url(text: &str) -> bool {
    !text.contains(|c: char| "{}?#".contains(c) || c.is_whitespace() || c.is_control())
        && Url::parse(text).is_ok_and(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().is_none()
        })
}

/// The first of `servers`, over HTTPS if that is on offer: credentials will travel to it.
fn first_address(servers: &Value) -> Option<Address> {
    let addresses: Vec<Address> = items(servers)
        .iter()
        .filter_map(|server| {
            let mut address = Address::of(server["url"].as_str()?.to_owned());
            for (name, variable) in entries(&server["variables"]) {
                if let Some(default) = scalar_text(&variable["default"]) {
                    address.filled = address.filled.replace(&format!("{{{name}}}"), &default);
                }
            }
            address
                .filled
                .truncate(address.filled.trim_end_matches('/').len());
            Some(address)
        })
        .collect();
    let first = addresses.first()?;
    let secure = first.filled.replacen("http://", "https://", 1);
    Some(
        addresses
            .iter()
            .find(|address| address.filled == secure)
            .unwrap_or(first)
            .clone(),
    )
}

fn swagger_address(root: &Value) -> Address {
    let path = text_at(root, "basePath")
        .unwrap_or_default()
        .trim_start_matches('/');
    let offers = |name: &str| items(&root["schemes"]).iter().any(|scheme| scheme == name);
    let scheme = if offers("http") && !offers("https") {
        "http"
    } else {
        "https"
    };
    Address::of(
        match text_at(root, "host").map(|host| host.trim_end_matches('/')) {
            Some(host) if host.contains("://") => format!("{host}/{path}"),
            Some(host) => format!("{scheme}://{host}/{path}"),
            None => format!("/{path}"),
        },
    )
}
