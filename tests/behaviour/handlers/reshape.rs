use anyhow::Result;
use serde_json::{Value, json};

use crate::generated::types::reshape::{Args, Output};
use crate::generated::{Context, Reply};

pub async fn handle(args: Args, context: Context) -> Result<Output> {
    let item: Value = context.run(&args).await?.json()?;
    Reply::json(&json!({ "only": item["id"] }))
}
