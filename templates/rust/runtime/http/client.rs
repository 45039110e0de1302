//! Sends a request: redirects and retries.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use reqwest::{Method, Request, Response};

use crate::generated::runtime::{agent, secrets};

const MOST_REDIRECTS: usize = 5;
const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub async fn send(request: Request) -> Result<Response> {
    let retries: &[Duration] = if request.method().is_safe() {
        &RETRY_WAITS
    } else {
        &[]
    };
    for &usual_wait in retries {
        let response = follow(copy(&request)?).await?;
        let wait = retry_after(&response).unwrap_or(usual_wait);
        if !matches!(response.status().as_u16(), 429 | 503) || wait > LONGEST_WAIT {
            return Ok(response);
        }
        tokio::time::sleep(wait).await;
    }
    follow(request).await
}

fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let until_date = || {
        Some(
            httpdate::parse_http_date(text)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    text.parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(until_date)
}

async fn follow(mut request: Request) -> Result<Response> {
    for _ in 0..=MOST_REDIRECTS {
        let origin = request.url().origin().ascii_serialization();
        let sent = agent::client()?.execute(copy(&request)?).await;
        let response = sent
            .map_err(reqwest::Error::without_url)
            .with_context(|| format!("Could not reach {origin}"))?;
        match (response.status().as_u16(), response.headers().get(LOCATION)) {
            (status @ (301..=303 | 307 | 308), Some(location)) => {
                redirect(
                    &mut request,
                    status,
                    &String::from_utf8_lossy(location.as_bytes()),
                )?;
            }
            _ => return Ok(response),
        }
    }
    bail!("The API redirected more than {MOST_REDIRECTS} times.")
}

fn redirect(request: &mut Request, status: u16, location: &str) -> Result<()> {
    let mut url = request.url().join(location)?;
    if (status == 303 && request.method() != Method::HEAD)
        || (status < 303 && request.method() == Method::POST)
    {
        *request.method_mut() = Method::GET;
        *request.body_mut() = None;
        request.headers_mut().remove(CONTENT_TYPE);
        request.headers_mut().remove(CONTENT_LENGTH);
    }
    if url.origin() != request.url().origin() {
        // Any declared header may be a credential, and the API may have copied one into the query.
        let accept = request.headers_mut().remove(ACCEPT);
        *request.headers_mut() = accept.map(|value| (ACCEPT, value)).into_iter().collect();
        let pairs = url.query().into_iter().flat_map(|query| query.split('&'));
        let query = pairs
            .filter(|pair| !secrets::appears_in(pair))
            .collect::<Vec<_>>()
            .join("&");
        url.set_query((!query.is_empty()).then_some(&query));
        if request.body().is_some() || secrets::appears_in(url.as_str()) {
            let origin = url.origin().ascii_serialization();
            bail!(
                "The API redirected to {origin}, which is not sent this request's body or secrets."
            );
        }
    }
    *request.url_mut() = url;
    Ok(())
}

fn copy(request: &Request) -> Result<Request> {
    request
        .try_clone()
        .context("the request's body is not in memory")
}
