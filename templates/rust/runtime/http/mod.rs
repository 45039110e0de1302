//! Makes a declared HTTP request.

mod body;
mod client;
mod fields;
mod request;
mod response;

use anyhow::Result;
use serde::Deserialize;

use super::payload::Payload;
use super::template::{Arguments, Template};
use body::Body;
use fields::Field;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    method: String,
    base_url: Template,
    /// Its text is percent-encoded already.
    path: Template,
    query: Vec<Field>,
    headers: Vec<Field>,
    cookies: Vec<Field>,
    body: Option<Body>,
    content_type: Option<String>,
    select: Vec<String>,
    fields: Vec<String>,
}

pub async fn perform(plan: &Plan, arguments: &Arguments, limit: usize) -> Result<Payload> {
    let request = request::build(plan, arguments)?;
    response::read(plan, client::send(request).await?, limit).await
}
