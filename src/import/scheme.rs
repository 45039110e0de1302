//! One security scheme: where a request carries it, and the variables that hold its secret.

use serde_json::{Map, Value, json};

use super::api::{Api, text_at};
use super::operation::Place;
use super::variables::Variables;
use super::{servers, text};
use crate::lint::texts::fault;

/// Words in the name of a key that goes with a credential, and is none itself.
const AUXILIARY: [&str; 3] = ["impersonat", "otp", "sudo"];

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Bearer,
    /// OAuth's client credentials, with the scopes that one operation needs.
    Client {
        token_url: String,
        scopes: Vec<String>,
    },
    Key(Place, String),
    /// Another HTTP scheme whose credentials are a fixed text after this word.
    Named(String),
    Basic,
}

pub struct Scheme<'a> {
    pub name: String,
    pub kind: Kind,
    pub description: Option<&'a str>,
}

impl Kind {
    pub fn of(scheme: &Value) -> Option<Self> {
        let lower = |key| {
            text_at(scheme, key)
                .unwrap_or_default()
                .to_ascii_lowercase()
        };
        let flow = if lower("flow") == "application" {
            scheme
        } else {
            &scheme["flows"]["clientCredentials"]
        };
        if let Some(url) = text_at(flow, "tokenUrl").filter(|_| lower("type") == "oauth2") {
            return Some(Self::Client {
                token_url: url.trim().to_owned(),
                scopes: Vec::new(),
            });
        }
        match (lower("type").as_str(), lower("scheme").as_str()) {
            ("oauth2" | "openidconnect", _) | ("http", "bearer") => Some(Self::Bearer),
            ("basic", _) | ("http", "basic") => Some(Self::Basic),
            ("http", "digest" | "negotiate" | "ntlm") => None,
            ("http", _) => {
                let word = text_at(scheme, "scheme").filter(|word| is_usable(Place::Header, word));
                word.map(|word| Self::Named(word.to_owned()))
            }
            ("apikey", _) => Self::key(Place::parse(&lower("in"))?, text_at(scheme, "name")?),
            _ => None,
        }
    }

    /// A scheme that the user adds: `bearer`, `basic` or `header:NAME`.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "bearer" => Some(Self::Bearer),
            "basic" => Some(Self::Basic),
            _ => Self::key(Place::Header, word.strip_prefix("header:")?),
        }
    }

    fn key(place: Place, name: &str) -> Option<Self> {
        let is_field = matches!(place, Place::Query | Place::Header | Place::Cookie);
        (is_field && is_usable(place, name.trim()))
            .then(|| Self::Key(place, name.trim().to_owned()))
    }

    /// Lower is better. A secret in the query ends up in logs.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Key(_, name)
                if AUXILIARY
                    .iter()
                    .any(|word| name.to_lowercase().contains(word)) =>
            {
                7
            }
            Self::Bearer => 0,
            Self::Client { .. } => 1,
            Self::Key(..) if self.slot() == Self::Bearer.slot() => 1,
            Self::Key(Place::Header, _) => 2,
            Self::Named(_) => 3,
            Self::Basic => 4,
            Self::Key(Place::Cookie, _) => 5,
            Self::Key(..) => 6,
        }
    }

    /// The part of a request that it fills.
    pub fn slot(&self) -> (Place, String) {
        match self {
            Self::Key(place, name) => place.key(name),
            _ => Place::Header.key("Authorization"),
        }
    }

    pub fn purpose(&self) -> &'static str {
        match self {
            Self::Bearer | Self::Named(_) => "token",
            Self::Key(..) => "api key",
            Self::Basic | Self::Client { .. } => "",
        }
    }

    /// Adds itself to a tool's `auth`, with what [`Scheme::declare`] returned.
    pub fn write(&self, secret: &Value, auth: &mut Map<String, Value>) {
        let (section, name, value) = match self {
            Self::Bearer => return drop(auth.insert("bearer".into(), secret.clone())),
            Self::Basic => return drop(auth.insert("basic".into(), secret.clone())),
            Self::Client { scopes, .. } => {
                let mut settings = secret.clone();
                if !scopes.is_empty() {
                    settings["scopes"] = json!(scopes);
                }
                return drop(auth.insert("clientCredentials".into(), settings));
            }
            Self::Key(place, name) => (place.section(), name.as_str(), secret.clone()),
            Self::Named(word) => {
                let value = format!("{word} {}", secret.as_str().unwrap_or_default());
                ("headers", "Authorization", value.into())
            }
        };
        auth.entry(section).or_insert(Value::Null)[name] = value;
    }
}

fn is_usable(place: Place, name: &str) -> bool {
    place.allows(name) && fault("", name, &Value::Null).is_none()
}

impl Scheme<'_> {
    /// Declares the scheme's variables, and returns its placeholder, or a map of them where it has several.
    pub fn declare(
        &self,
        api: &Api,
        purpose: &str,
        is_required: bool,
        variables: &mut Variables,
    ) -> Value {
        let own_words = text::plain(self.description.unwrap_or_default());
        let own_words = own_words
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .replace('\n', " ");
        let mut declare = |suffix: &str, what: &str, is_secret: bool, is_required: bool| {
            let mut settings = json!({ "description": format!("{what} {own_words}").trim_end() });
            if is_secret {
                settings["secret"] = true.into();
            }
            if !is_required {
                settings["required"] = false.into();
            }
            variables.declare(&format!("{purpose} {suffix}"), settings)
        };
        let what = match &self.kind {
            Kind::Bearer => "Bearer token.".to_owned(),
            Kind::Key(place, name) => {
                format!("The whole value of the {} field {name}.", place.word())
            }
            Kind::Named(word) => format!("What follows `{word}` in the Authorization header."),
            Kind::Client { token_url, .. } => {
                let id = declare("client id", "ID of the OAuth client.", false, is_required);
                let secret = declare(
                    "client secret",
                    "Secret of the OAuth client.",
                    true,
                    is_required,
                );
                let mut settings = json!({ "description": "Address that issues OAuth tokens." });
                if let Some(url) = servers::absolute(api, token_url) {
                    settings["default"] = url.into();
                } else if !is_required {
                    settings["required"] = false.into();
                }
                let url = variables.declare(&format!("{purpose} token url"), settings);
                return json!({ "tokenUrl": url, "clientId": id, "clientSecret": secret });
            }
            Kind::Basic => {
                // Some APIs take their key as the user name. Any other must stay readable in results.
                let lower = own_words.to_lowercase();
                let may_be_key = lower.contains("key") || lower.contains("token");
                let what =
                    "Password for HTTP Basic, unless the user name is a key that needs none.";
                return json!({
                    "username": declare("username", "User name for HTTP Basic.", may_be_key, is_required),
                    "password": declare("password", what, true, false),
                });
            }
        };
        declare("", &what, true, is_required).into()
    }
}
