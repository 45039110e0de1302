use std::time::Duration;

use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::count::{Args, Output};

pub async fn handle(_args: Args, context: Context) -> Result<Output> {
    let message = format!("with {}", context.env.token()?);
    for done in [0, 50, 50, 100] {
        context.progress(done, 100, &message).await;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok("counted".into())
}
