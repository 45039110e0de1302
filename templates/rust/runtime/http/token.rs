//! Gets a bearer token from its issuer, and keeps it until shortly before it expires.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use parking_lot::Mutex;
use reqwest::Request;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{client, request, unpack};
use crate::action::Job;
use crate::logs;
use crate::manifest::HttpPlan;

const LONGEST_REPLY_BYTES: usize = 64 * 1024;
/// For an issuer that does not say.
const USUAL_SECONDS: f64 = 3600.0;
/// The part of its life for which a token is used.
const USED_PART: f64 = 0.8;

/// One token request, which all the calls that wait for it share.
#[derive(Default)]
struct Slot {
    /// Which way to ask comes first: the one that worked last time.
    first: usize,
    outcome: OnceCell<Result<Token, String>>,
}

struct Token {
    text: String,
    renew_at: Instant,
    way: usize,
}

/// By the request's content, so that callers with different credentials never share a token.
static SLOTS: Mutex<BTreeMap<Vec<u8>, Arc<Slot>>> = Mutex::new(BTreeMap::new());

/// `refused` is a token that the API no longer takes.
pub async fn get(plans: &[HttpPlan], refused: Option<&str>, job: &Job<'_>) -> Result<String> {
    let mut ways = Vec::new();
    for plan in plans {
        ways.push(request::build(plan, job).await?);
    }
    let slot = slot(&ways, refused);
    let fetched = async || {
        fetch(&ways, slot.first, job)
            .await
            .map_err(|error| format!("{error:#}"))
    };
    let token = slot
        .outcome
        .get_or_init(fetched)
        .await
        .as_ref()
        .map_err(|message| anyhow!("{message}"))?;
    job.secrets.add(&token.text);
    logs::hide(&token.text);
    Ok(token.text.clone())
}

fn slot(ways: &[Request], refused: Option<&str>) -> Arc<Slot> {
    let content = |way: &Request| {
        [
            way.url().as_str().as_bytes(),
            way.body()
                .and_then(|body| body.as_bytes())
                .unwrap_or_default(),
        ]
        .join(&0)
    };
    let key: Vec<u8> = ways.iter().flat_map(content).collect();
    let is_usable = |slot: &Slot| match slot.outcome.get() {
        Some(Ok(token)) => Instant::now() < token.renew_at && refused != Some(&token.text),
        Some(Err(_)) => false,
        None => true,
    };
    let mut slots = SLOTS.lock();
    let last = slots.get(&key).cloned();
    if let Some(slot) = last.clone().filter(|slot| is_usable(slot)) {
        return slot;
    }
    slots.retain(|_, slot| is_usable(slot));
    let first = last
        .and_then(|slot| Some(slot.outcome.get()?.as_ref().ok()?.way))
        .unwrap_or(0);
    Arc::clone(slots.entry(key).or_insert(Arc::new(Slot {
        first,
        ..Slot::default()
    })))
}

async fn fetch(ways: &[Request], first: usize, job: &Job<'_>) -> Result<Token> {
    let mut refusals = Vec::new();
    for way in (0..ways.len()).map(|offset| (first + offset) % ways.len()) {
        let asked = Instant::now();
        let response = client::send_once(&ways[way], job)
            .await
            .context("The token request failed")?;
        let status = response.status().as_u16();
        let body = unpack::read_body(response, LONGEST_REPLY_BYTES)
            .await?
            .bytes;
        if status < 300 {
            return read(&body, asked, way);
        }
        refusals.push(format!(
            "HTTP {status}\n{}",
            String::from_utf8_lossy(&body).trim()
        ));
        if !matches!(status, 400 | 401 | 403) {
            break;
        }
    }
    refusals.dedup();
    bail!("The issuer gave no token: {}", refusals.join("\n"))
}

fn read(body: &[u8], asked: Instant, way: usize) -> Result<Token> {
    let reply: Value = serde_json::from_slice(body).unwrap_or_default();
    let Some(text) = reply["access_token"]
        .as_str()
        .filter(|text| !text.is_empty())
    else {
        // The rest of such a reply may hold a token under another name.
        let reason = reply["error_description"]
            .as_str()
            .or(reply["error"].as_str());
        bail!(
            "The issuer gave no token: {}",
            reason.unwrap_or("its reply has no access_token.")
        );
    };
    let given = &reply["expires_in"];
    let seconds = given
        .as_f64()
        .or_else(|| given.as_str()?.parse().ok())
        .filter(|seconds| *seconds > 0.0);
    let life = Duration::from_secs_f64(seconds.unwrap_or(USUAL_SECONDS).min(1e9) * USED_PART);
    Ok(Token {
        text: text.to_owned(),
        renew_at: asked + life,
        way,
    })
}
