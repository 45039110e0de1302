use anyhow::Result;
use serde_json::{Value, json};

use crate::generated::types::fixed_in_handler::{Args, Output};
use crate::generated::{Context, Reply};

pub async fn handle(_: Args, context: Context) -> Result<Output> {
    let reply = context.run(&json!({ "region": "us" })).await?;
    Reply::json(&reply.json::<Value>()?)
}
