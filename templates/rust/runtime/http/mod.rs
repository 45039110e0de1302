//! Makes a declared HTTP request.

mod body;
mod client;
mod fields;
mod graphql;
mod notes;
mod request;
mod response;
mod select;
mod token;
mod unpack;

use anyhow::Result;
use reqwest::header::AUTHORIZATION;
use reqwest::{Request, Response, StatusCode};

use crate::action::Job;
use crate::manifest::HttpPlan;
use crate::payload::Payload;

pub async fn perform(plan: &HttpPlan, job: &Job<'_>) -> Result<Payload> {
    let request = request::build(plan, job).await?;
    let mut notes = Vec::new();
    let outcome =
        async { response::read(plan, send(plan, request, job, &mut notes).await?, job).await };
    match outcome.await {
        Ok(mut payload) => {
            payload.notes.splice(..0, notes);
            Ok(payload)
        }
        Err(error) if notes.is_empty() => Err(error),
        // A write was carried out, although reading its result failed.
        Err(error) => Err(error.context(format!("{} That failed", notes.join(" ")))),
    }
}

/// Sends the request with a token if it needs one, and once more if the API refuses that token.
async fn send(
    plan: &HttpPlan,
    request: Request,
    job: &Job<'_>,
    notes: &mut Vec<String>,
) -> Result<Response> {
    if plan.token.is_empty() {
        return client::send(request, job, notes).await;
    }
    let mut refused = None;
    loop {
        let token = token::get(&plan.token, refused.as_deref(), job).await?;
        let mut request = client::copy(&request)?;
        request
            .headers_mut()
            .insert(AUTHORIZATION, format!("Bearer {token}").parse()?);
        let response = client::send(request, job, notes).await?;
        if response.status() != StatusCode::UNAUTHORIZED || refused.is_some() || !notes.is_empty() {
            return Ok(response);
        }
        refused = Some(token);
    }
}
