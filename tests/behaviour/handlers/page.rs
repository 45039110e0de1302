use anyhow::Result;
use serde_json::json;

use crate::generated::types::page::{Args, Output};
use crate::generated::{Context, Reply};

pub async fn handle(args: Args, context: Context) -> Result<Output> {
    let reply = context.run(&args).await?;
    let media_type = reply.headers.get("content-type");
    Reply::json(&json!({ "id": args.id, "status": reply.status, "type": media_type }))
}
