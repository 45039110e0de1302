//! Fetches an OpenAPI document.

use std::time::Duration;

use url::Url;

use super::http::{client_for, root_cause};
use crate::diagnostic::{Diagnostic, MAX_FILE_BYTES, Result};

const TIMEOUT: Duration = Duration::from_secs(60);

/// An address without the parts that may hold a credential.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

pub fn get(url: &Url) -> Result<Vec<u8>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let outcome = (runtime.map_err(Into::into)).and_then(|runtime| runtime.block_on(fetch(url)));
    outcome.map_err(|error| {
        let cause = root_cause(&*error);
        Diagnostic::error(format!("could not fetch {}: {cause}", shown(url)))
            .help("check the address, or download the document yourself and name the file")
            .into()
    })
}

async fn fetch(url: &Url) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let builder = client_for(url)
        .https_only(url.scheme() == "https")
        .timeout(TIMEOUT);
    let request = builder.build()?.get(url.clone());
    let request = request.header("accept", "application/json, application/yaml, */*;q=0.5");
    let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response
        .chunk()
        .await
        .map_err(reqwest::Error::without_url)?
    {
        bytes.extend_from_slice(&chunk);
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(format!("it is over {} MiB", MAX_FILE_BYTES >> 20).into());
        }
    }
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err("it is a web page, not JSON or YAML".into());
    }
    Ok(bytes)
}
