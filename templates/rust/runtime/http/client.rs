//! Sends a request: redirects and retries.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use reqwest::header::{
    ACCEPT, ACCEPT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HeaderValue, LOCATION, RETRY_AFTER,
    USER_AGENT,
};
use reqwest::{Method, Request, Response, Url};

use crate::action::Job;
use crate::agent;
use crate::settings::TEST_API;

const MOST_REDIRECTS: usize = 5;
const SAFE_METHODS: [&str; 4] = ["GET", "HEAD", "OPTIONS", "QUERY"];
const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// `notes` gets a line if the reply is to another request than this one.
pub async fn send(
    mut request: Request,
    job: &Job<'_>,
    notes: &mut Vec<String>,
) -> Result<Response> {
    for _ in 0..=MOST_REDIRECTS {
        let response = send_patiently(&request, job).await?;
        let (status @ (301..=303 | 307 | 308), Some(location)) =
            (response.status().as_u16(), response.headers().get(LOCATION))
        else {
            return Ok(response);
        };
        let location = String::from_utf8_lossy(location.as_bytes());
        let url = request
            .url()
            .join(&location)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.with_context(|| {
            format!(
                "HTTP {status}: the API redirected to {location}, which is not an HTTP address."
            )
        })?;
        if !is_safe(&request) && status < 307 {
            notes.push(redirected_write(request.method(), status, &url)?);
        }
        redirect(&mut request, status, url, job)?;
    }
    bail!("The API redirected more than {MOST_REDIRECTS} times.")
}

/// Only a 303 says that a write was carried out, and where its result is.
fn redirected_write(method: &Method, status: u16, url: &Url) -> Result<String> {
    match status {
        303 => Ok(format!(
            "The API answered the {method} with HTTP 303, so {url} was read for its result."
        )),
        301 => {
            bail!("HTTP 301: the {method} was not carried out, as its address has moved to {url}")
        }
        _ => bail!(
            "HTTP 302: the API redirected the {method} to {url}\n\
             It does not say whether the {method} was carried out. Check before you repeat it."
        ),
    }
}

async fn send_patiently(request: &Request, job: &Job<'_>) -> Result<Response> {
    for usual_wait in RETRY_WAITS.into_iter().filter(|_| is_safe(request)) {
        let response = send_once(request, job).await?;
        let wait = retry_after(&response).unwrap_or(usual_wait);
        if !matches!(response.status().as_u16(), 429 | 503) || wait > LONGEST_WAIT {
            return Ok(response);
        }
        tokio::time::sleep(wait).await;
    }
    send_once(request, job).await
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

pub async fn send_once(request: &Request, job: &Job<'_>) -> Result<Response> {
    let origin = || request.url().origin().ascii_serialization();
    let attempt = async || -> Result<_> {
        let mut request = copy(request)?;
        if let Ok(origin) = std::env::var(TEST_API) {
            let mut url = Url::parse(&origin)?;
            url.set_path(request.url().path());
            url.set_query(request.url().query());
            *request.url_mut() = url;
        }
        let headers = request.headers_mut();
        headers
            .entry(ACCEPT_ENCODING)
            .or_insert(HeaderValue::from_static("gzip"));
        headers
            .entry(USER_AGENT)
            .or_insert(job.manifest.name().parse()?);
        Ok(agent::client(job.values.settings)?.execute(request).await)
    };
    let mut outcome = attempt().await?;
    // The connection was open, and closed before the reply came.
    if outcome
        .as_ref()
        .is_err_and(|error| error.is_request() && !error.is_connect())
    {
        agent::drop_idle_connections();
        ensure!(
            is_safe(request),
            "{} closed the connection without a reply. The {} may have been carried out. Check before you repeat it.",
            origin(),
            request.method()
        );
        outcome = attempt().await?;
    }
    outcome
        .map_err(reqwest::Error::without_url)
        .with_context(|| format!("Could not reach {}", origin()))
}

fn redirect(
    request: &mut Request,
    status: u16,
    mut url: Url,
    Job { secrets, .. }: &Job<'_>,
) -> Result<()> {
    if status == 303 && request.method() != Method::HEAD {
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
            .filter(|pair| !secrets.are_in(pair))
            .collect::<Vec<_>>()
            .join("&");
        url.set_query((!query.is_empty()).then_some(&query));
        ensure!(
            request.body().is_none() && !secrets.are_in(url.as_str()),
            "The API redirected to {}, which is not sent this request's body or secrets.",
            url.origin().ascii_serialization()
        );
    }
    *request.url_mut() = url;
    Ok(())
}

fn is_safe(request: &Request) -> bool {
    SAFE_METHODS.contains(&request.method().as_str())
}

pub fn copy(request: &Request) -> Result<Request> {
    request
        .try_clone()
        .context("the request's body is not in memory")
}
