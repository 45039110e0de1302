//! The OAuth issuer's public keys, cached.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, DecodingKey, Header};
use reqwest::Url;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, RwLock};
use tokio::time::{Instant, sleep_until};

use super::config::secure_url;
use super::refusal::Refusal;
use crate::settings::Settings;
use crate::{agent, logs};

const FRESH: Duration = Duration::from_secs(600);
/// While the issuer is down its last keys stay in use, and it is asked again this often.
const RETRY: Duration = Duration::from_secs(60);
/// Made-up key IDs must not become a flood of requests to the issuer.
const PAUSE: Duration = Duration::from_secs(1);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Keys {
    pub issuer: String,
    settings: Settings,
    cache: RwLock<Option<Cache>>,
    /// When the last fetch ended. It is held during one, so that all who wait share it.
    tried: Mutex<Option<Instant>>,
}

struct Cache {
    keys: Vec<Key>,
    stale_at: Instant,
}

struct Key {
    id: Option<String>,
    algorithm: Option<Algorithm>,
    key: DecodingKey,
}

impl Keys {
    pub fn new(issuer: String, settings: Settings) -> Self {
        Self {
            issuer,
            settings,
            cache: RwLock::default(),
            tried: Mutex::default(),
        }
    }

    /// Finds a token's key. One that is unknown may be new, so the keys are fetched again.
    pub async fn find(self: &Arc<Self>, header: &Header) -> Result<Option<DecodingKey>, Refusal> {
        let asked = Instant::now();
        if let Some(cache) = &*self.cache.read().await
            && asked < cache.stale_at
            && let Some(key) = cache.find(header)
        {
            return Ok(Some(key));
        }
        // In a task of its own, so that a client who leaves does not cancel it.
        let _ = tokio::spawn(Arc::clone(self).refresh(asked)).await;
        match &*self.cache.read().await {
            Some(cache) => Ok(cache.find(header)),
            None => Err(Refusal::unavailable(
                "The OAuth issuer's keys could not be fetched.",
            )),
        }
    }

    async fn refresh(self: Arc<Self>, asked: Instant) {
        let mut tried = self.tried.lock().await;
        match *tried {
            Some(last) if last >= asked => return,
            Some(last) => sleep_until(last + PAUSE).await,
            None => {}
        }
        let fetched = fetch_keys(&self.issuer, &self.settings).await;
        let now = Instant::now();
        *tried = Some(now);
        let mut cache = self.cache.write().await;
        match fetched {
            Ok(keys) => {
                *cache = Some(Cache {
                    keys,
                    stale_at: now + FRESH,
                })
            }
            Err(error) => {
                logs::log(&format!("Could not fetch the issuer's keys: {error:#}"));
                if let Some(cache) = &mut *cache {
                    cache.stale_at = now + RETRY;
                }
            }
        }
    }
}

impl Cache {
    fn find(&self, header: &Header) -> Option<DecodingKey> {
        let fits = |key: &&Key| {
            (header.kid.is_none() || header.kid == key.id)
                && key.algorithm.is_none_or(|only| only == header.alg)
                && key.key.family().algorithms().contains(&header.alg)
        };
        self.keys.iter().find(fits).map(|found| found.key.clone())
    }
}

impl Key {
    /// `None` for a key that is not for signatures, or of a kind that is not known here.
    fn read(fields: &Value) -> Option<Self> {
        if fields.get("use").is_some_and(|purpose| purpose != "sig") {
            return None;
        }
        Some(Self {
            id: fields["kid"].as_str().map(str::to_owned),
            algorithm: Option::deserialize(&fields["alg"]).ok()?,
            key: DecodingKey::from_jwk(&Jwk::deserialize(fields).ok()?).ok()?,
        })
    }
}

async fn fetch_keys(issuer: &str, settings: &Settings) -> Result<Vec<Key>> {
    let url = Url::parse(issuer)?;
    let origin = url.origin().ascii_serialization();
    let path = url.path().trim_end_matches('/');
    let oauth = format!("{origin}/.well-known/oauth-authorization-server{path}");
    let metadata = match fetch_json(&oauth, settings).await {
        Ok(metadata) => metadata,
        Err(_) => {
            fetch_json(
                &format!("{origin}{path}/.well-known/openid-configuration"),
                settings,
            )
            .await?
        }
    };
    let address = metadata["jwks_uri"]
        .as_str()
        .context("its metadata has no jwks_uri")?;
    ensure!(
        metadata["issuer"] == issuer,
        "it calls itself {}",
        metadata["issuer"]
    );
    let set = fetch_json(secure_url("Its jwks_uri", address)?.as_str(), settings).await?;
    let keys = set["keys"].as_array().context("they are not a key set")?;
    Ok(keys.iter().filter_map(Key::read).collect())
}

async fn fetch_json(address: &str, settings: &Settings) -> Result<Value> {
    let response = agent::client(settings)?
        .get(address)
        .timeout(FETCH_TIMEOUT)
        .send()
        .await?;
    ensure!(
        response.status() == 200,
        "{address} answered {}",
        response.status()
    );
    Ok(serde_json::from_slice(&response.bytes().await?)?)
}
