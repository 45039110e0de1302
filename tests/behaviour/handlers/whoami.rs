use anyhow::Result;
use serde_json::json;

use crate::generated::Context;
use crate::generated::types::whoami::{Args, Output};

pub async fn handle(_args: Args, context: Context) -> Result<Output> {
    let Some(caller) = context.caller else {
        return Ok("nobody".into());
    };
    let team = &caller.claims["team"];
    let seen = json!([caller.subject, caller.client_id, caller.scopes, team]);
    Ok(seen.to_string().into())
}
